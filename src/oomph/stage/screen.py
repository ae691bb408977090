"""A frame's screen effects, in the pixels of one picture, for both the C and the GLSL."""

import cmath
import copy
import functools
import math
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, Self

import numpy as np

from oomph.core.colors import Rgb
from oomph.core.space import Point, dot, moved
from oomph.stage.effect_rules import Pixel
from oomph.stage.frame import OVER_THE_HUD, SCREEN_EFFECTS, Frame, _effects_of
from oomph.stage.viewpoint import Viewpoint

LINES = 720
"""The height of the picture that sizes in a `Frame` and a `Look` refer to."""
_BLOOM_SIGMA = 18.0  # pixels of such a picture
_NEAREST = 0.35  # of its radius: a light that is closer, or behind the eye, is shown from here
_FILTER_REACH = 2.0  # pixels
_X = (1.0, 0.0, 0.0)
_REST = Frame(2)
_ROWS = [(name, rule, getattr(_REST, name)) for name, rule in SCREEN_EFFECTS.items()]
_ON_THE_PALETTE = SCREEN_EFFECTS.keys() - {"rings", "ripple", *OVER_THE_HUD}


class Screen:
    """One frame on one picture. Places are in pixels from its top left corner.

    `locate` gives the place of a point of the world, or None if it is out of sight. In 2D the
    screen effects also move the camera: give the frame's offset in whole pixels as `shift`, and
    let `locate` ignore the frame. In 3D the engine's camera has moved, so there is no `shift`.
    `crisp` is for pixel art, whose effects are dithered to the `palette` in dots of `grain` pixels.

    Lights need the `view`, unless the world's x runs along the screen. `locate_all` does for rows
    of points and their anchors what `Backend.project` does, and is quicker than `locate`.
    """

    def __init__(
        self,
        frame: Frame,
        size: tuple[int, int],
        locate: Callable[[Point], Pixel | None],
        shift: tuple[int, int] | None = None,
        crisp: bool = False,
        *,
        view: Viewpoint | None = None,
        locate_all: Callable[[Any, Any], Any] | None = None,
        palette: tuple[Rgb, ...] = (),
        grain: float = 1.0,
    ) -> None:
        self.view, self.palette, self.grain, self._locate_all = view, palette, grain, locate_all
        self.frame, self.size, self.crisp, self._locate = frame, size, crisp, locate
        self.scale = size[1] / LINES
        """Pixels of this picture to one of a 720-line picture."""
        self._shift = shift or (0, 0)
        self._roll, self._zoom = (0.0, 1.0) if shift is None else (frame.roll, frame.zoom)
        self._has_moved = False

    def after_move(self) -> Self:
        """The same, for a picture that has already been given the camera's move."""
        later = copy.copy(self)
        later._has_moved = True
        return later

    @property
    def moves(self) -> bool:
        """Whether the whole picture is shifted, turned or zoomed."""
        return not self._has_moved and bool(any(self._shift) or self._roll or self._zoom != 1.0)

    @property
    def needs_pass(self) -> bool:
        """Whether any pixel changes."""
        return self.moves or self.frame.has_post

    def project(self, point: Point) -> Pixel | None:
        """Where a point of the world ends up, or None if it is out of sight."""
        return (pixel := self._locate(point)) and self.moved(*pixel)

    def moved(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Where a pixel of the game's picture ends up. `x` and `y` may be arrays."""
        middle = complex(*self.size) / 2
        seen = x + 1j * y - complex(*self._shift) - middle
        seen = seen * cmath.rect(self._zoom, math.radians(self._roll)) + middle
        return seen.real, seen.imag

    def mirrors(self, xs: Any, ys: Any) -> bool:
        """Whether any of those places is in a strip along an edge that the move shows mirrored."""
        (width, height), turn = self.size, cmath.rect(self._zoom, math.radians(self._roll))
        corners = complex(width, height) / 2 / turn, complex(width, -height) / 2 / turn
        reaches = max(abs(at.real) for at in corners), max(abs(at.imag) for at in corners)
        for places, side, reach, shift in zip(
            (xs, ys), self.size, reaches, self._shift, strict=True
        ):
            # How far the move reaches past each end, and how near to it the places come.
            pasts = reach - side / 2 - shift, reach - side / 2 + shift
            for past, gap in zip(pasts, (places.min(), side - places.max()), strict=True):
                if past > 0 and gap < past + _FILTER_REACH:
                    return True
        return False

    def discs(self, spheres: Sequence[tuple[Point, float]]) -> list[tuple[float, ...]]:
        """How spheres in the world look: the x, y and radius of each, which are NaN if it is out of
        sight, and its distance from the eye. Last is the share of its radius by which it had to be
        moved, to be in front of the eye."""
        view, count, (rx, ry, rz) = self.view, len(spheres), self.view.right if self.view else _X
        depths = [(0.0, 0.0)] * count
        if view and view.perspective:
            spheres, eye = list(spheres), dot(view.at, view.forward)
            for index, (at, radius) in enumerate(spheres):
                depth = dot(at, view.forward) - eye
                short = max(_NEAREST * radius - depth, 0.0)
                depths[index] = depth + short, short / radius
                spheres[index] = moved(at, view.forward, short), radius
        centres = [at for at, _ in spheres]
        points = centres + [(x + r * rx, y + r * ry, z + r * rz) for (x, y, z), r in spheres]
        if self._locate_all:
            rows = np.fromiter(chain.from_iterable(points + 2 * centres), float).reshape(2, -1, 3)
            seen = self._locate_all(rows[0], rows[1]).tolist()
        else:
            seen = [self._locate(point) or (math.nan, math.nan) for point in points]
        moves, zoom = self.moves or self._has_moved, self._zoom
        return [
            (*(self.moved(*at) if moves else at), math.dist(at, rim) * zoom, *depth)
            for at, rim, depth in zip(seen, seen[count:], depths, strict=False)
        ]

    def values(self) -> dict[str, Any]:
        """The fields of `OomphEffects`, which are also the uniforms of the post shader."""
        frame, values = self.frame, _values_at_rest() | {"bloom_sigma": _BLOOM_SIGMA * self.scale}
        if self.moves:
            values |= {"offset": self._shift, "roll": self._roll, "zoom": self._zoom}
        for (name, rule, rest), value in zip(_ROWS, _effects_of(frame), strict=True):
            if value != rest:
                values |= rule.in_pixels(name, value, self)
                if self.palette and name in _ON_THE_PALETTE:
                    values["palette"], values["color_count"] = _packed(self.palette)
                    values["grain"] = max(round(self.grain), 1)
        del values["focus"], values["scene_fade"]  # a flat picture has no depth and no HUD
        return values


@functools.cache
def _values_at_rest() -> dict[str, Any]:
    values: dict[str, Any] = {"offset": (0, 0), "roll": 0.0, "zoom": 1.0}
    values |= {"palette": [], "color_count": 0, "grain": 1}
    screen = Screen(_REST, (1, 1), lambda _: None)
    for name, rule, rest in _ROWS:
        values |= rule.in_pixels(name, rest, screen)
    return values


@functools.lru_cache(4)
def _packed(palette: tuple[Rgb, ...]) -> tuple[list[int], int]:
    parts = ([round(255 * part) for part in color] for color in palette)
    return [red << 16 | green << 8 | blue for red, green, blue in parts], len(palette)
