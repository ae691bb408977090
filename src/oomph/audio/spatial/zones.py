"""Which reverb the listener is in: the zone with the highest priority, or else the game's own."""

import bisect
import math
from collections.abc import Callable
from typing import Any, TypeAlias

from oomph.audio.mixing.reverb_design import design
from oomph.audio.mixing.reverb_presets import Reverb
from oomph.audio.playback.pool import VoicePool
from oomph.base import checks
from oomph.base.listener import Listener
from oomph.base.space import Position, to_point

Region: TypeAlias = Callable[[tuple[float, ...]], object]
_CROSSFADE = 0.5


class Box:
    """The region between two opposite corners, in 2D or 3D, edges included."""

    def __init__(self, low: Position, high: Position) -> None:
        corners = zip(to_point(low, "low"), to_point(high, "high"), strict=True)
        self._spans = [sorted(pair) for pair in corners]
        if self._spans[2] == [0, 0]:  # 2D corners: any z is inside
            del self._spans[2]

    def __call__(self, point: tuple[float, ...]) -> bool:
        """Whether a point is inside."""
        return all(low <= at <= high for at, (low, high) in zip(point, self._spans, strict=False))


class Sphere:
    """The region within `radius` of a point: a circle in 2D."""

    def __init__(self, center: Position, radius: float) -> None:
        self._center, self._radius = (
            to_point(center, "center"),
            checks.number("radius", radius, 0.0),
        )

    def __call__(self, point: tuple[float, ...]) -> bool:
        """Whether a point is inside."""
        return math.dist(point, self._center[: len(point)]) <= self._radius


class Zone:
    """A region with a reverb of its own, from `Audio.reverb_zone`."""

    def __init__(
        self, zones: "Zones", region: Region, reverb: Reverb | None, priority: float
    ) -> None:
        self._zones, self._region, self._reverb, self._priority = zones, region, reverb, priority

    def remove(self) -> None:
        """Removing it twice is harmless."""
        self._zones.remove(self)


class Zones:
    def __init__(self, voices: VoicePool, listener: Listener) -> None:
        self._voices, self._connection, self._listener = voices, voices.connection, listener
        self.ranked: list[Zone] = []
        self.own: str | Reverb | None = None
        """The game's reverb, as it gave it."""
        self._outside: Reverb | None = None
        self.current: Reverb | None = None

    def set_own(self, reverb: str | Reverb | None) -> None:
        with self._connection.lock:
            self._outside, self.own = _reverb(reverb), reverb
            self.update()

    def add(self, region: Region, reverb: str | Reverb | None, priority: float) -> Zone:
        if not callable(region):
            raise checks.wrong("region", "a Box, a Sphere or a function of a position", region)
        zone = Zone(self, region, _reverb(reverb), checks.number("priority", priority))
        inside = region(self._listener.position)
        with self._connection.lock:
            ranked = self.ranked.copy()  # a region that is being asked may add a zone
            bisect.insort_left(ranked, zone, key=lambda each: -each._priority)
            self.ranked = ranked
            if inside:
                self.update()
        return zone

    def remove(self, zone: Zone) -> None:
        with self._connection.lock:
            self.ranked = [each for each in self.ranked if each is not zone]
            self.update()

    def update(self) -> None:
        at = self._listener.position
        wanted = next((zone._reverb for zone in self.ranked if zone._region(at)), self._outside)
        if wanted != self.current:
            # With no sound and no tail to disturb, the next sound gets the whole room at once.
            fade = self._connection.fade(
                _CROSSFADE if self._voices.playing or self.current else 0.0
            )
            room = None if wanted is None else design(wanted, self._connection.sample_rate)
            if self._connection.mixer.reverb(room, fade):
                self.current = wanted


def _reverb(reverb: Any) -> Reverb | None:
    if reverb is None or isinstance(reverb, Reverb):
        return reverb
    return Reverb.preset(checks.instance("reverb", reverb, str))
