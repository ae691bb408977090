"""Sparks, smoke and debris, kept in arrays.

A particle stores only how it was launched and how old it is. Where it is now follows from those in
closed form, so it takes the same path at any frame rate.

Adapters draw every style as the same shape: a capsule, `sizes` wide, from `positions` back to
`positions - tails`, which fades smoothly to nothing over the outer `softness` of its radius.
"""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from oomph.base import checks
from oomph.base.errors import unknown
from oomph.base.space import ORIGIN, Point, Position, Space, cross, normalised, to_point
from oomph.stage.frame import WHITE, Color

Floats: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.float32]]
Range: TypeAlias = float | tuple[float, float]
"""A number, or the two ends of a range that each particle draws its own from."""
Style: TypeAlias = Literal["spark", "smoke", "debris", "dot"]

DEFAULT_BUDGET = 4000
SMALLER_IN_3D = 0.4
"""A character is about 6 base units tall in a 2D game, and 2 to 4 in a 3D one."""
_LARGEST_BUDGET = 1_000_000
_LARGEST_VALUE = 1e9  # so that every product stays finite in 32 bits
_GOLDEN = (5**0.5 - 1) / 2
_LEAST_DRAG = 1e-3  # the closed form divides by the drag


class _Defaults(NamedTuple):
    """Defaults, in base units and seconds, and then how a style looks as it ages."""

    speed: Range
    lifetime: Range
    size: Range
    gravity: float
    drag: float
    colors: Sequence[Color]
    end_color: Color | None = None
    end_size: float = 0.0  # as a multiple of the first size
    opacity: float = 1.0
    softness: float = 0.0
    streak: float = 0.0  # seconds of travel that its tail covers
    tumble: float = 0.0  # the length of a turning chip, as a multiple of its size


_STYLES = {
    "spark": _Defaults(
        (25, 85), (0.2, 0.5), (0.25, 0.5), 25, 5.0, [(1, 1, 0.85), (1, 0.88, 0.4)], (1, 0.3, 0.05),
        end_size=0.2, streak=0.04,
    ),
    "smoke": _Defaults(
        (6, 26), (0.5, 1.1), (2.4, 4.4), -6, 3.5, [(0.6, 0.58, 0.56), (0.42, 0.4, 0.4)],
        end_size=2.2, opacity=0.6, softness=0.85,
    ),
    "debris": _Defaults(
        (12, 36), (0.5, 0.9), (0.3, 0.65), 70, 1.2, [(0.62, 0.5, 0.4), (0.4, 0.33, 0.28)],
        end_size=0.6, tumble=0.9,
    ),
    "dot": _Defaults((14, 44), (0.35, 0.7), (0.5, 1.1), 0, 4.0, [WHITE]),
}  # fmt: skip

# Each quantity is a row, so that numpy and the pixel kernels both read it in one sweep.
_START, _VELOCITY, _GRAVITY, _COLOR, _COOLING = (slice(row, row + 3) for row in range(0, 15, 3))
_AGE, _LIFETIME, _DRAG, _SIZE, _GROWTH, _OPACITY, _SOFTNESS, _STREAK, _TUMBLE, _SPIN = range(15, 25)
_LAUNCH_ROWS, _DRAWN_ROWS = 25, 12


class Particles:
    """Every live particle of one `Feel`. Its arrays hold until the next `emit` or update."""

    def __init__(self, space: Space, seed: int | None = None) -> None:
        self._space = checks.instance("space", space, Space)
        self._random = _generator(seed)
        self._launch: Floats = np.empty((_LAUNCH_ROWS, 0), np.float32)
        self.count = 0
        """How many are alive."""
        self._begun = 0
        self.budget = DEFAULT_BUDGET
        self.dropped = 0
        """How many particles have not fitted in the budget."""

    @property
    def budget(self) -> int:
        """The most that may be alive at once. Lowering it lets those in the air finish."""
        return self._budget

    @budget.setter
    def budget(self, budget: int) -> None:
        self._budget = checks.whole("budget", budget, 0, _LARGEST_BUDGET)
        if self._budget > self._launch.shape[1]:
            alive = self._launch[:, : self.count]
            self._launch = np.empty((_LAUNCH_ROWS, self._budget), np.float32)
            self._launch[:, : self.count] = alive
            self._drawn: Floats = np.empty((_DRAWN_ROWS, self._budget), np.float32)
            self._stale = True

    def emit(
        self,
        count: int,
        *,
        at: Position = ORIGIN,
        style: Style = "spark",
        direction: Position | None = None,
        spread: float = 90.0,
        speed: Range | None = None,
        lifetime: Range | None = None,
        size: Range | None = None,
        colors: Sequence[Color] | None = None,
        end_color: Color | None = None,
        gravity: float | None = None,
        drag: float | None = None,
        seed: int | None = None,
    ) -> int:
        """Launches particles, and returns how many fitted in the budget.

        They leave in a cone `spread` degrees wide about `direction`, or every way if there is none.
        `speed`, `size` (a diameter) and `gravity` (downward) are in the game's units, `lifetime` is
        in seconds and `drag` per second. Each takes one of `colors`, and turns to `end_color` as it
        ages. What is left out comes from the `style`.
        """
        if not isinstance(style, str) or style not in _STYLES:
            raise unknown("particle style", style, _STYLES)
        usual, space = _STYLES[style], self._space
        count = checks.whole("count", count, 0)
        start = to_point(at, "at")
        axis = None if direction is None else to_point(direction, "direction")
        spread = checks.number("spread", spread, 0.0, 360.0)
        unit = space.unit * (1.0 if space.dimensions == 2 else SMALLER_IN_3D)
        speeds = _range("speed", speed, usual.speed, unit)
        lifetimes = _range("lifetime", lifetime, usual.lifetime)
        sizes = _range("size", size, usual.size, unit)
        gravity = usual.gravity * unit if gravity is None else gravity
        gravity = checks.number("gravity", gravity, -_LARGEST_VALUE, _LARGEST_VALUE)
        drag = checks.number("drag", usual.drag if drag is None else drag, 0.0, _LARGEST_VALUE)
        if colors is None:
            colors, end_color = usual.colors, end_color or usual.end_color
        palette = _palette("colors", colors)
        last = None if end_color is None else _palette("end_color", [end_color])
        random = self._random if seed is None else _generator(seed)

        room = min(count, max(self._budget - self.count, 0))
        self.dropped += count - room
        if not room:
            return 0
        new = self._launch[:, self.count : self.count + room]
        chance = random.random((7, room), np.float32)
        # Steps of the golden ratio go evenly round a burst, where chance alone would leave gaps.
        chance[0] = (chance[0, 0] + np.arange(room) * _GOLDEN + chance[0] / room) % 1.0
        new[_START] = np.array(start)[:, None]
        new[_VELOCITY] = _cone(space, axis, spread, chance[0], chance[1]) * _mix(speeds, chance[2])
        new[_GRAVITY] = np.array(space.up)[:, None] * -gravity
        new[_COLOR] = palette[:, (chance[3] * len(colors)).astype(int)]
        new[_COOLING] = 0.0 if last is None else last - new[_COLOR]
        new[_AGE], new[_DRAG] = 0.0, max(drag, _LEAST_DRAG)
        new[_LIFETIME] = np.maximum(_mix(lifetimes, chance[4]), 1e-6)
        new[_SIZE] = _mix(sizes, chance[5])
        new[_GROWTH] = new[_SIZE] * (usual.end_size - 1.0)
        new[_OPACITY], new[_SOFTNESS], new[_STREAK] = usual.opacity, usual.softness, usual.streak
        new[_TUMBLE], new[_SPIN] = usual.tumble, _mix((-20.0, 20.0), chance[6])
        self.count += room
        self._stale = True
        return room

    def begin(self) -> None:
        """Starts a frame. What is emitted from now until `step` is not aged by it."""
        self._begun = self.count

    def step(self, dt: float, game_dt: float, menu_dt: float = 0.0) -> None:
        """Ends a frame that took `dt` real seconds and `game_dt` of the game's."""
        self._launch[_AGE, self._begun : self.count] -= dt
        self._step(dt)

    @property
    def _count(self) -> int:
        return self.count

    def _step(self, dt: float) -> None:
        """Ages every particle by `dt` seconds, and drops those whose time is up."""
        if not self.count:
            return
        alive = self._launch[:, : self.count]
        alive[_AGE] += min(checks.seconds("dt", dt), _LARGEST_VALUE)
        self._stale = True
        spent = alive[_AGE] >= alive[_LIFETIME]
        if spent.any():
            # The last survivors fill the gaps, so the work is in proportion to the deaths.
            self.count -= int(np.count_nonzero(spent))
            movers = self.count + np.flatnonzero(~spent[self.count :])
            alive[:, np.flatnonzero(spent[: self.count])] = alive[:, movers]

    def clear(self) -> None:
        self.count = 0

    @property
    def positions(self) -> Floats:
        """Shape (count, 3), in the game's units. In 2D, z is 0."""
        return self._rows()[0:3].T

    @property
    def tails(self) -> Floats:
        """Shape (count, 3): each particle reaches back from its position by this much."""
        return self._rows()[3:6].T

    @property
    def colors(self) -> Floats:
        """Shape (count, 4): red, green, blue and opacity, from 0 to 1 and not premultiplied."""
        return self._rows()[6:10].T

    @property
    def sizes(self) -> Floats:
        """Shape (count,): diameters, in the game's units."""
        return self._rows()[10, :]

    @property
    def softness(self) -> Floats:
        """Shape (count,): 0 has a crisp edge, and 1 fades all the way from the centre."""
        return self._rows()[11, :]

    def _rows(self) -> Floats:
        """All of the arrays above, as the rows of one."""
        drawn = self._drawn[:, : self.count]
        if self._stale:
            self._stale = False
            _evaluate(self._launch[:, : self.count], drawn, self._space)
        return drawn


def _evaluate(launch: Floats, drawn: Floats, space: Space) -> None:
    """Works in place where it can: at these sizes, a new array costs as much as filling it."""
    age, drag, softness = launch[_AGE], launch[_DRAG], launch[_SOFTNESS]
    color, opacity, size = drawn[6:9], drawn[9], drawn[10]
    life = age / launch[_LIFETIME]
    # A crisp particle stays much as it began until near its end. A soft one changes from the start.
    change = life * life
    change += (life - change) * softness
    np.multiply(launch[_GROWTH], change, out=size)
    size += launch[_SIZE]
    np.multiply(launch[_COOLING], change, out=color)
    color += launch[_COLOR]
    change *= change
    np.multiply(1.0 - change, launch[_OPACITY], out=opacity)
    drawn[11] = softness

    # This is 1 - exp(-age * drag). numpy has vector code for tanh, and mostly none for expm1.
    lost = np.tanh(age * drag * 0.5)
    lost /= 0.5 + 0.5 * lost
    coasted = lost / drag
    axes = space.dimensions
    velocity, gravity = launch[_VELOCITY][:axes], launch[_GRAVITY][:axes]
    position = np.multiply(velocity, coasted, out=drawn[:axes])
    position += launch[_START][:axes]
    position += gravity * ((age - coasted) / drag)
    drawn[axes:6] = 0.0
    if launch[_STREAK].max(initial=0):
        # A young spark's tail stops at the point that it came from.
        streak = np.minimum(launch[_STREAK], age)
        drawn[3 : 3 + axes] = (velocity * (1.0 - lost) + gravity * coasted) * streak
    if launch[_TUMBLE].max(initial=0):
        angle, length = launch[_SPIN] * (age + 1.0), launch[_TUMBLE] * size
        drawn[3] += np.cos(angle) * length
        drawn[5 if space.up[2] else 4] += np.sin(angle) * length


def _cone(space: Space, axis: Point | None, spread: float, tilt: Floats, turn: Floats) -> Floats:
    """Unit vectors, shape (3, count), spread evenly over a cone or, in 2D, a fan."""
    if axis and space.dimensions == 2:
        axis = (axis[0], axis[1], 0.0)
    ahead = axis and normalised(axis)
    if not ahead:
        ahead, spread = space.up, 360.0
    half = math.radians(spread) / 2
    side = normalised(cross(ahead, space.forward)) or space.right
    if space.dimensions == 2:
        angle = _mix((-half, half), tilt)
        parts = [np.cos(angle), np.sin(angle), np.zeros_like(angle)]
    else:
        along, angle = _mix((math.cos(half), 1.0), tilt), turn * math.tau
        across = np.sqrt(np.maximum(1.0 - along * along, 0.0))
        parts = [along, across * np.cos(angle), across * np.sin(angle)]
    basis = np.array([ahead, side, cross(ahead, side)], np.float32)
    directions: Floats = np.einsum("pa,pn->an", basis, parts)
    return directions


def _mix(ends: tuple[float, float], fraction: Floats) -> Floats:
    return np.float32(ends[0]) + np.float32(ends[1] - ends[0]) * fraction


def _range(name: str, given: Range | None, usual: Range, unit: float = 1.0) -> tuple[float, float]:
    value, scale = (usual, unit) if given is None else (given, 1.0)
    ends = value if isinstance(value, tuple | list) and len(value) == 2 else (value, value)
    low, high = (checks.number(name, end, 0.0, _LARGEST_VALUE) * scale for end in ends)
    return low, high


def _palette(name: str, colors: Sequence[Color]) -> Floats:
    """Shape (3, number of colours)."""
    try:
        palette = np.array(colors, np.float32)
        if palette.shape[1:] == (3,) and palette.min() >= 0 and palette.max() <= 1:
            return palette.T
    except (TypeError, ValueError):
        pass
    raise checks.wrong(name, "given as red, green and blue from 0 to 1", colors)


def _generator(seed: int | None) -> "np.random.Generator":
    return np.random.default_rng(None if seed is None else abs(checks.whole("seed", seed)))
