"""Floating text, with a dark rim so that it reads on any background."""

import functools
import math
import os

import pygame

from oomph.base.errors import OomphError
from oomph.engines.pygame.looks import outlined, to_byte
from oomph.engines.pygame.screen import Screen
from oomph.stage.frame import Color, Frame

_RIM = (0.07, 0.05, 0.1)
_SMALLEST, _LARGEST = 9, 512  # line heights in pixels
_SIZES = (12, 16, 23, 32, 45, 64, 91, 128, 181, 256, 362, _LARGEST)
_LONGEST_TEXT = 200
_PROBE = 100


class Labels:
    """Keeps pictures of recent text.

    A label changes size in each frame of its pop, and a font is slow to draw at a new size. So
    text is drawn at sizes half an octave apart, and shrunk from the next one up.
    """

    def __init__(self, font: str | os.PathLike[str] | None) -> None:
        self._file = font
        self._font = functools.cache(self._open_font)
        self._picture = functools.lru_cache(maxsize=512)(self._make_picture)
        self._points_per_pixel = 0.0
        if font is not None:
            self._open_font(_SMALLEST)

    def draw(self, surface: pygame.Surface, frame: Frame, screen: Screen) -> None:
        try:
            self._draw(surface, frame, screen)
        finally:  # classic pygame crashes on a font that was opened before a `pygame.quit`
            self._font.cache_clear()

    def _draw(self, surface: pygame.Surface, frame: Frame, screen: Screen) -> None:
        for label in frame.labels:
            height = min(max(round(label.size * screen.scale), _SMALLEST), _LARGEST)
            picture = self._picture(label.text, height, label.color, screen.crisp)
            picture.set_alpha(to_byte(label.opacity * (1 - frame.fade)))
            x, y = screen.project(label.at, frame) or (1e6, 1e6)
            if max(abs(x), abs(y)) < 1e6:  # a Rect holds 32 bits
                surface.blit(picture, picture.get_rect(center=(round(x), round(y))))

    def _make_picture(self, text: str, height: int, color: Color, crisp: bool) -> pygame.Surface:
        drawn_at = height if crisp else next(size for size in _SIZES if size >= height)
        if drawn_at != height:
            larger = self._picture(text, drawn_at, color, crisp)
            size = [math.ceil(side * height / drawn_at) for side in larger.get_size()]
            return pygame.transform.smoothscale(larger, size)
        # pygame refuses a NUL, and text with no width.
        shown = "".join(c if c.isprintable() else " " for c in text[:_LONGEST_TEXT])
        drawn = self._font(height).render(f" {shown} ", not crisp, [*map(to_byte, color)])
        picture = pygame.Surface(drawn.get_size(), pygame.SRCALPHA, 32)
        picture.blit(drawn, (0, 0))
        picture = picture.subsurface(picture.get_bounding_rect())  # so that the ink is centred
        return outlined(picture, _RIM, max(height / 16, 1), crisp)

    def _open_font(self, height: int) -> pygame.font.Font:
        pygame.font.init()
        try:
            if not self._points_per_pixel:
                self._points_per_pixel = _PROBE / pygame.font.Font(self._file, _PROBE).size("A")[1]
            return pygame.font.Font(self._file, round(height * self._points_per_pixel))
        except (OSError, TypeError, pygame.error) as error:
            raise OomphError(f"font {self._file!r} did not open: {error}") from error
