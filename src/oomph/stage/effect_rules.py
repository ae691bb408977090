"""The kinds of row in the table of screen effects, which is the fields of `Frame`.

A rule says how copies of an effect combine, which comfort settings turn it down, and what its C and
its GLSL are given. Nearly every effect is a `Strongest`.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

from oomph.core.colors import Rgb
from oomph.core.space import Point, between

MOST_RINGS = 16  # as in native/include/pixels.h
PILE_UP = 2
"""Shockwaves and zooms add up to this many times the strongest of them."""

Pixel: TypeAlias = tuple[float, float]
"""A place on the picture, in pixels from its top left corner."""
ComfortName: TypeAlias = Literal["motion", "flash", "post"]


class Ring(NamedTuple):
    """A shockwave that bends the picture. Its lengths are in heights of the screen."""

    at: Point | None
    """Its centre in the world, or None for the centre of the screen."""
    radius: float
    width: float
    """From the middle of the ring to either edge."""
    strength: float
    """How far the middle of the ring pushes the picture outward."""


class Curtain(NamedTuple):
    """A colour with a hard edge that closes over the picture."""

    shape: Literal["iris", "wipe"]
    closed: float
    """How far it has closed, 0 to 1."""
    color: Rgb = (0.0, 0.0, 0.0)
    opacity: float = 1.0
    at: Point | None = None
    """The point in the world that an iris closes on, or None for the centre of the screen."""
    angle: float = 0.0
    """The way that a wipe closes, in degrees anticlockwise from the screen's right."""


class Picture(Protocol):
    """What a rule needs of a `Screen`."""

    size: tuple[int, int]
    scale: float
    frame: Any
    palette: tuple[Rgb, ...]

    def discs(self, spheres: Sequence[tuple[Point, float]]) -> list[tuple[float, ...]]: ...

    def project(self, point: Point) -> Pixel | None: ...


class Rule:
    """`comfort` names the settings that multiply the effect, and `brief` more that do unless it is
    held. `settings` names the fields that go with it, such as its colour. One that `only_moves`
    pixels about, and changes no colour, cannot flash."""

    unit = ""

    def __init__(
        self,
        *comfort: ComfortName,
        brief: tuple[ComfortName, ...] = (),
        settings: tuple[str, ...] = (),
        only_moves: bool = False,
    ) -> None:
        self.comfort, self.settings, self.only_moves = comfort, settings, only_moves
        # A brief change of the whole picture's colours is a flash.
        self.brief = (*brief, "flash") if (comfort or brief) and not only_moves else brief

    def combined(self, was: Any, new: Any) -> Any:
        """The value with one more copy in it. `was` itself if that copy loses."""
        raise NotImplementedError

    def scaled(self, value: Any, amount: float) -> Any:
        """The value, turned down to an amount above 0."""
        return value * amount

    def strength(self, value: Any) -> float:
        """One number for a plot: 0 at rest."""
        return float(value)

    def in_pixels(self, name: str, value: Any, picture: Picture) -> dict[str, Any]:
        """The fields of `OomphEffects`, which are also the uniforms of the post shader."""
        return {name: value}


class Strongest(Rule):
    """A number from `low` to `high`. The copy that is farthest from 0 wins, with its settings.

    With `pixels` it is a length on a 720-line picture, and the C and the GLSL get that many times
    its length on theirs. If they need more than its fields, `values` works that out.
    """

    def __init__(
        self,
        *comfort: ComfortName,
        low: float = 0.0,
        high: float = math.inf,
        pixels: float = 0.0,
        values: Callable[[float, Picture], dict[str, Any]] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(*comfort, **options)
        self._low, self._high, self._pixels, self._values = low, high, pixels, values
        self.unit = " px" if pixels else ""

    def combined(self, was: float, new: float) -> float:
        new = self._low if new < self._low else self._high if new > self._high else new
        return new if abs(new) > abs(was) else was

    def in_pixels(self, name: str, value: float, picture: Picture) -> dict[str, Any]:
        value = value * self._pixels * picture.scale if self._pixels else value
        if self._values:
            return self._values(value, picture)
        return {name: value} | {each: getattr(picture.frame, each) for each in self.settings}


class Darkest(Rule):
    """A colour that multiplies the picture. In each of red, green and blue the lowest copy wins."""

    def combined(self, was: Rgb, new: Rgb) -> Rgb:
        return min(was[0], new[0]), min(was[1], new[1]), min(was[2], new[2])

    def scaled(self, value: Rgb, amount: float) -> Rgb:
        return between((1.0, 1.0, 1.0), value, amount)

    def strength(self, value: Rgb) -> float:
        return max(abs(1 - part) for part in value)


class EveryRing(Rule):
    """The strongest `MOST_RINGS` show, and together they push twice as far as one at most."""

    def combined(self, was: list[Ring], new: Ring) -> list[Ring]:
        if new.strength:
            was = was or []  # the empty one may be shared with the frame at rest
            was.append(new)
        return was

    @staticmethod
    def bounded(value: list[Ring]) -> list[Ring]:
        """The rings to show, once every copy is in."""
        if len(value) <= PILE_UP:
            return value
        rings = sorted(value, key=lambda ring: -abs(ring.strength))[:MOST_RINGS]
        room = PILE_UP * abs(rings[0].strength) / sum(abs(ring.strength) for ring in rings)
        return [ring._replace(strength=ring.strength * min(room, 1.0)) for ring in rings]

    def scaled(self, value: list[Ring], amount: float) -> list[Ring]:
        return [ring._replace(strength=ring.strength * amount) for ring in value]

    def strength(self, value: list[Ring]) -> float:
        return sum(ring.strength for ring in value)

    def in_pixels(self, name: str, value: list[Ring], picture: Picture) -> dict[str, Any]:
        width, height = picture.size
        rings = [
            (*centre, radius * height, half * height, strength * height)
            for at, radius, half, strength in value
            if half > 0 and (centre := picture.project(at) if at else (width / 2, height / 2))
        ][:MOST_RINGS]
        return {name: rings, "ring_count": len(rings)}


class FurthestClosed(Rule):
    """The curtain that is further closed wins."""

    def combined(self, was: Curtain | None, new: Curtain) -> Curtain | None:
        return new if new.opacity and new.closed > (was.closed if was else 0.0) else was

    def strength(self, value: Curtain | None) -> float:
        return value.closed * value.opacity if value else 0.0

    def in_pixels(self, name: str, value: Curtain | None, picture: Picture) -> dict[str, Any]:
        """It covers what is further than its edge from its centre: along its way, if it has one."""
        curtain, (width, height) = value or Curtain("wipe", 0.0, opacity=0.0), picture.size
        x, y, way = width / 2, height / 2, (0.0, 0.0)
        if curtain.shape == "iris":
            x, y = (curtain.at and picture.project(curtain.at)) or (x, y)
            farthest = math.hypot(max(x, width - x), max(y, height - y))
            edge = (1 - curtain.closed) * (farthest + 1) - 0.5
        else:
            way = -math.cos(math.radians(curtain.angle)), math.sin(math.radians(curtain.angle))
            reach = (abs(way[0]) * width + abs(way[1]) * height) / 2 + 1
            edge = (1 - 2 * curtain.closed) * reach
        shape = {"curtain_centre": (x, y), "curtain_way": way, "curtain_edge": edge}
        return {name: curtain.opacity, "curtain_color": curtain.color} | shape
