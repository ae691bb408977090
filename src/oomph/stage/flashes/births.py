"""Makes new bursts smaller where there may be no large flash.

A burst grows after it is born, and would look stuck if it were stopped part of the way. So it is
measured ahead, and made a smaller copy of itself from the start.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from oomph.settings.comfort import Comfort
from oomph.stage.flashes.sources import FUTURES, SECOND, Bursts, Change

if TYPE_CHECKING:
    from oomph.native.flashes import Meter

# These are shares of a field, which is a third of the screen's width and height.
ROOM = 0.18
"""What new effects may cover, where they must not make a flash."""
_SHAKEN_ROOM = 0.1  # the same while the camera moves, since the picture's own edges add to them
_LEAST_ROOM = 0.04  # what is left of either, however many have just begun
_LARGE = 0.21  # what makes a birth a flash
_ALWAYS_SHOWN = 0.01  # of each of the first few

_ROOM_RETURNS = 0.08  # seconds in which the room that they took falls to 1/e
_TOGETHER = 0.09  # seconds within which large births are one


class Births:
    """Owns the record of where bursts have lately been born.

    Large ones in quick succession merge into a boiling mass whose mean light hardly changes, though
    every pixel of it flickers. So while a field has more than three in a second, each is small.
    """

    def __init__(self, bursts: Bursts, meter: "Meter") -> None:
        self._bursts, self._meter = bursts, meter
        self._large_at = np.full((4, meter.fields), -math.inf)
        """When each field had its last four, at whatever size, the newest first."""
        self._taken, self._taken_at = np.zeros(meter.fields), 0.0

    def admit(self, now: float, comfort: Comfort, *, shaken: bool) -> bool:
        """True if the limit shrank any, beyond what the player's `flash` asks for."""
        area, meter = self._bursts.new_area, self._meter
        if area < (_ALWAYS_SHOWN if meter.is_spent(now) or comfort.flash < 1 else _LARGE):
            return False
        if not self._bursts.newborn():
            return False
        taken = self._taken * math.exp((self._taken_at - now) / _ROOM_RETURNS)
        since = now - self._large_at
        apart = since[0] > _TOGETHER
        full = meter.spent() | (np.where(apart, since[2], since[3]) < SECOND)
        if comfort.flash < 1:
            self._fit(np.maximum(ROOM - taken, _LEAST_ROOM), comfort.flash)
        room = np.maximum((_SHAKEN_ROOM if shaken else ROOM) - taken, _LEAST_ROOM)
        whole, areas = self._fit(np.where(full & comfort.flash_limit, room, np.inf), 0.0)
        large = apart & (whole > _LARGE)
        self._taken, self._taken_at = taken + np.minimum(areas, ROOM), now
        self._large_at[1:, large] = self._large_at[:-1, large]
        self._large_at[0, large] = now
        return areas is not whole

    def _fit(self, room: np.ndarray, kept: float) -> tuple[np.ndarray, np.ndarray]:
        """`fit` for the new bursts. Returns the most that they would have covered of each field,
        and the most that they will, which is the same array if they are left as they were."""
        meter, futures = self._meter, np.empty((len(FUTURES), len(room)))
        areas_at = self._bursts.foresight(meter)

        def foresee() -> None:
            futures[:] = list(map(areas_at, FUTURES))

        meter.marked[:] = room < np.inf
        own = meter.tally(foresee)
        whole, over = futures.max(axis=0), futures / room
        # A smaller copy is largest at the same age, so only that age is measured again.
        measure = partial(areas_at, FUTURES[np.where(over > 1, over, 0).sum(axis=1).argmax()])
        areas = fit(measure, over.max(), room, own, self._bursts.newborn(), kept)
        return whole, whole if areas is None else areas


def least_size(area: float, count: int) -> float:
    """What still shows something, for one of so many things that covers that much of a field."""
    return math.sqrt(_ALWAYS_SHOWN * min(8 / count, 1.0) / max(area, 1e-9))


def fit(
    measure: Callable[[], np.ndarray],
    over: float,
    room: Any,
    own: dict[Any, float],
    sizes: list[Change],
    kept: float,
) -> np.ndarray | None:
    """Makes things that are `over` times too large smaller together, until they fit the `room` in
    each field, and then gives back `kept` of what they lost. `own` has the area of each.

    `measure` gives what they cover of each field. So does this, or None if it has changed nothing.
    """
    least = [(one, least_size(own[one.owner], len(own))) for one in sizes if one.owner in own]
    if over <= 1 or not (least := [(one, floor) for one, floor in least if floor < 1]):
        return None
    # Area is not quite the square of size, least of all beyond a field's edge.
    scale = 1.0
    for _ in range(8):
        scale *= 0.95 / math.sqrt(over)
        for one, floor in least:
            one.move(max(scale, floor))
        areas = measure()
        if (over := (areas / room).max()) <= 1 or all(scale <= floor for _, floor in least):
            break
    for one, floor in least:
        one.move(1 - (1 - max(scale, floor)) * (1 - kept))
    return areas
