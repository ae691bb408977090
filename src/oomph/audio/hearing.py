"""What the game's NPCs can hear. None of it needs a device, so it works on a server."""

from typing import Any

import msgspec

from oomph.base import checks
from oomph.base.events import Event


class Alert(msgspec.Struct, frozen=True, kw_only=True):
    """Pass it as `play(..., alert=)`, and the play also sends a `Noise` event."""

    range: float | None = None
    """How far the noise carries, in the game's units. The default is 40 base units."""
    loudness: float = 1.0
    """How loud it is where it is made. It fades to 0 at `range`."""
    source: Any = None
    """Who made it: any object of the game's."""

    def __post_init__(self) -> None:
        if self.range is not None:
            checks.number("range", self.range, 0.0)
        checks.number("loudness", self.loudness, 0.0)


class Noise(Event, frozen=True):
    """A sound played with an `Alert`, whether or not the player could hear it."""

    sound: str
    at: tuple[float, ...]
    range: float
    loudness: float
    source: Any


_DEFAULT_RANGE = 40.0  # base units


def noise_of(alert: Alert, sound: str, at: tuple[float, ...], unit: float) -> Noise:
    """The event for a play at a point, in a space with that base unit."""
    reach = _DEFAULT_RANGE * unit if alert.range is None else float(alert.range)
    return Noise(sound, at, reach, float(alert.loudness), alert.source)
