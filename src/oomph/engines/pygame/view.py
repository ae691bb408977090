"""Where each point of the world is on the game's surface."""

import cmath
import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

from oomph.base import checks
from oomph.base.space import to_point
from oomph.stage.frame import Frame

LINES = 720
"""The height of the picture that sizes in a `Frame` and a `Look` refer to."""
_BASE_UNIT = 10  # pixels, in a picture of that height

Projection: TypeAlias = Callable[[tuple[float, float]], Sequence[float] | None]
"""From a position in the world to x and y on the surface, or None if it is out of sight. A third
number, if there is one, is how many pixels one unit of the world spans there."""

Spot: TypeAlias = tuple[float, float, float]
"""x and y on the surface, and the pixels to one unit of the world there."""


class View:
    """Owns the surface's size, and the part of the world that it shows or the game's projection.

    A projection places things, but they stay upright and flat to the screen, as its sprites do.
    """

    def __init__(
        self, size: tuple[int, int], *, crisp: bool, slides: bool, unit: float = _BASE_UNIT
    ) -> None:
        self.size = size
        self.crisp = crisp
        self.slides = slides
        """Whether the camera's offset is applied to the picture, or by the game as it draws."""
        self.unit = unit
        """One base unit, in the game's units."""
        self.origin = (0.0, 0.0)
        self.extent: tuple[float, float] | None = None
        """The width and height of the world that fill the surface, if not the surface's own."""
        self.projection: Projection | None = None

    @property
    def centre(self) -> tuple[float, float]:
        """The point of the world in the middle of the view."""
        width, height = self.extent or self.size
        return self.origin[0] + width / 2, self.origin[1] + height / 2

    @property
    def scale(self) -> float:
        """The surface's height over 720."""
        return self.size[1] / LINES

    @property
    def zoom(self) -> tuple[float, float]:
        """Pixels to one unit of the world, across and down. A projection has no one figure, so
        there it is the one that gives a base unit its usual size."""
        if self.projection is not None:
            return (_BASE_UNIT * self.scale / self.unit,) * 2
        if self.extent is None:
            return 1.0, 1.0
        return self.size[0] / self.extent[0], self.size[1] / self.extent[1]

    def shift(self, frame: Frame) -> tuple[int, int]:
        """How far the camera moves the finished picture. Part of a pixel would soften it all."""
        return self._offset(frame) if self.slides else (0, 0)

    def drawing_origin(self, frame: Frame) -> tuple[float, float]:
        """With no projection, the point of the world at the top left, before any effect."""
        if self.slides:
            return self.origin
        (x, y), (across, down) = self._offset(frame), self.zoom
        return self.origin[0] + x / (across or 1), self.origin[1] + y / (down or 1)

    def drawn(
        self, point: Sequence[float], frame: Frame, anchor: Sequence[float] | None = None
    ) -> Spot | None:
        """Where to draw a point before the screen effects, or None if it is out of sight.

        A projection is asked only about the `anchor`, such as the place where a spark was born.
        """
        if self.projection is None:
            (left, top), (across, down) = self.drawing_origin(frame), self.zoom
            return (point[0] - left) * across, (point[1] - top) * down, down
        anchor = point if anchor is None else anchor
        if (found := self.projected(anchor[0], anchor[1])) is None:
            return None
        x, y, size = found
        size = size or self._stretch(anchor[0], anchor[1], (x, y))
        left, top = (0, 0) if self.slides else self._offset(frame)
        dx, dy = point[0] - anchor[0], point[1] - anchor[1]
        return x - left + dx * size, y - top + dy * size, size

    def project(
        self, point: Sequence[float], frame: Frame, anchor: Sequence[float] | None = None
    ) -> tuple[float, float] | None:
        """Where a point is on the surface once the camera has moved, or None if out of sight."""
        if (spot := self.drawn(point, frame, anchor)) is None:
            return None
        middle = complex(*self.size) / 2
        seen = complex(*spot[:2]) - complex(*self.shift(frame)) - middle
        seen = seen * cmath.rect(frame.zoom, math.radians(frame.roll)) + middle
        return seen.real, seen.imag

    def projected(self, x: float, y: float) -> Spot | None:
        """The projection's own answer, checked. The size is 0 if it gave none."""
        found = None if self.projection is None else self.projection((x, y))
        if found is None:
            return None
        spot = to_point(found, "what feel.projection returns")
        checks.number("the size that feel.projection returns", spot[2], 0.0)
        return spot

    def _stretch(self, x: float, y: float, spot: tuple[float, float]) -> float:
        """How far the projection moves for a small step, taken over both axes of the world."""
        step = self.unit / 2
        near = (self.projected(x + step, y), self.projected(x, y + step))
        moves = [math.dist(found[:2], spot) for found in near if found]
        return math.hypot(*moves) / math.sqrt(len(moves)) / step if any(moves) else self.zoom[1]

    def _offset(self, frame: Frame) -> tuple[int, int]:
        across, down = self.zoom
        return round(frame.offset[0] * across), round(frame.offset[1] * down)
