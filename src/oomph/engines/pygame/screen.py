"""Puts a `Frame` and the particles on a surface, by way of the pixel kernels."""

import pygame

from oomph.base import checks
from oomph.base.errors import OomphError
from oomph.engines.pygame.view import View
from oomph.native.pixels import MOST_RINGS, Painter, Picture
from oomph.stage.frame import Frame
from oomph.stage.particles import Particles

_BLOOM_SIGMA = 18


class Screen(View):
    """A view that can be painted on."""

    def __init__(self, size: tuple[int, int], *, crisp: bool, slides: bool) -> None:
        super().__init__(size, crisp=crisp, slides=slides)
        self._painter = Painter()

    def draw_particles(self, surface: pygame.Surface, particles: Particles, frame: Frame) -> None:
        left, top = self.drawing_origin(frame)
        self._painter.draw_particles(self._picture(surface), particles._rows(), left, top)

    def apply(self, surface: pygame.Surface, frame: Frame) -> None:
        offset = self.shift(frame)
        if not (any(offset) or frame.roll or frame.zoom != 1.0 or frame.has_post):
            return
        height, scale = self.size[1], self.scale
        rings = [
            (*centre, *(length * height for length in lengths))
            for at, *lengths in sorted(frame.rings, key=lambda ring: -abs(ring.strength))
            if (centre := self.project(at, frame) if at else (self.size[0] / 2, height / 2))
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
