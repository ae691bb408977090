"""Puts a `Frame` and the particles on a surface, by way of the pixel kernels."""

import cmath
import math

import pygame

from oomph.base import checks
from oomph.base.errors import OomphError
from oomph.base.space import Point
from oomph.native.pixels import MOST_RINGS, Painter, Picture
from oomph.stage.frame import Frame
from oomph.stage.particles import Particles

LINES = 720
"""The height of the picture that sizes in a `Frame` and a `Look` refer to."""
_BLOOM_SIGMA = 18


class Screen:
    """The part of the world that the game's surface shows."""

    def __init__(self, size: tuple[int, int], *, crisp: bool, slides: bool) -> None:
        self.size = size
        self.origin = (0.0, 0.0)
        self.crisp = crisp
        self.slides = slides
        """Whether the camera's offset is applied here, or by the game as it draws."""
        self._painter = Painter()

    @property
    def centre(self) -> tuple[float, float]:
        return self.origin[0] + self.size[0] / 2, self.origin[1] + self.size[1] / 2

    @property
    def scale(self) -> float:
        return self.size[1] / LINES

    def project(self, point: Point, frame: Frame) -> tuple[float, float]:
        """Where a point of the world is on the surface, once the camera has moved."""
        seen = complex(*point[:2]) - complex(*self.centre) - complex(*_whole(frame.offset))
        seen *= cmath.rect(frame.zoom, math.radians(frame.roll))
        return seen.real + self.size[0] / 2, seen.imag + self.size[1] / 2

    def drawing_origin(self, frame: Frame) -> tuple[float, float]:
        """The point of the world that is drawn at the top left, before any effect."""
        if self.slides:
            return self.origin
        x, y = _whole(frame.offset)
        return self.origin[0] + x, self.origin[1] + y

    def draw_particles(self, surface: pygame.Surface, particles: Particles, frame: Frame) -> None:
        left, top = self.drawing_origin(frame)
        self._painter.draw_particles(self._picture(surface), particles._rows(), left, top)

    def apply(self, surface: pygame.Surface, frame: Frame) -> None:
        offset = _whole(frame.offset) if self.slides else (0, 0)
        if not (any(offset) or frame.roll or frame.zoom != 1.0 or frame.has_post):
            return
        height, scale = self.size[1], self.scale
        rings = [
            (
                *(self.project(at, frame) if at else (self.size[0] / 2, height / 2)),
                *(length * height for length in lengths),
            )
            for at, *lengths in sorted(frame.rings, key=lambda ring: -abs(ring.strength))
        ][:MOST_RINGS]
        effects = {
            "offset": offset,
            "roll": frame.roll,
            "zoom": frame.zoom,
            "ring_count": len(rings),
            "rings": rings,
            "chromatic": frame.chromatic * scale,
            "blur_sigma": frame.blur / 3 * scale,
            "bloom": frame.bloom,
            "bloom_threshold": frame.bloom_threshold,
            "bloom_sigma": _BLOOM_SIGMA * scale,
            "saturation": frame.saturation,
            "contrast": frame.contrast,
            "brightness": frame.brightness,
            "tint": frame.tint,
            "vignette": frame.vignette,
            "vignette_color": frame.vignette_color,
            "fade": frame.fade,
            "fade_color": frame.fade_color,
        }
        self._painter.apply(self._picture(surface), effects)

    def _picture(self, surface: pygame.Surface) -> Picture:
        rgb = tuple(shift // 8 for shift in surface.get_shifts()[:3])
        # The buffer keeps the surface locked for as long as the picture lives.
        layout = (*surface.get_size(), surface.get_pitch(), surface.get_bytesize(), rgb)
        return Picture(surface.get_buffer(), *layout, self.crisp)


def checked_size(name: str, surface: pygame.Surface) -> tuple[int, int]:
    """The size of a surface, if it is one that the kernels can draw on."""
    checks.instance(name, surface, pygame.Surface)
    if surface.get_bytesize() < 3:
        raise OomphError(
            f"{name} has {surface.get_bitsize()} bits a pixel, and screen effects need 24 or 32; "
            "draw on pygame.Surface(size, 0, 32)"
        )
    return surface.get_size()


def _whole(offset: tuple[float, ...]) -> tuple[int, int]:
    """A move by part of a pixel would soften the whole picture."""
    return round(offset[0]), round(offset[1])
