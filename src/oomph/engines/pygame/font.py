"""Draws runs of floating text with pygame's own fonts."""

import functools

import numpy as np
import pygame

from oomph.core.errors import OomphError
from oomph.stage.labels import text as writing
from oomph.stage.labels.font import Coverage, FontFile

_NO_GLYPH = "\uffff"  # never a character, so every font draws its box for it
_PROBE = 100


class Font:
    """One file at any size, or pygame's own font if that is None."""

    def __init__(self, file: FontFile) -> None:
        self._file, self._points_per_pixel = file, 0.0
        self._at = functools.cache(self._open)
        self._open(_PROBE)  # now, since the first takes several milliseconds

    def close(self) -> None:
        """Call it after each frame: classic pygame crashes on a font from before a `quit`."""
        self._at.cache_clear()

    def render(self, run: writing.TextRun, height: int, smooth: bool) -> Coverage:
        """The ink of a line that is `height` pixels tall."""
        font = self._at(height)
        _set_script(font, run.script)
        # Classic pygame writes only from the left. HarfBuzz then expects the letters in that order.
        text = writing.backwards(run.text) if run.right_to_left else run.text
        if not font.size(text)[0]:  # pygame refuses text with no width
            return np.zeros((0, 0), np.uint8)
        picture = font.render(text, smooth, "white")
        if smooth:
            return pygame.surfarray.pixels_alpha(picture).T
        # The paper is the palette's first colour. In a browser, `array_colorkey` raises.
        return np.where(pygame.surfarray.pixels2d(picture).T, np.uint8(255), np.uint8(0))

    def can_shape(self, run: writing.TextRun) -> bool:
        return _set_script(self._at(_PROBE), run.script)

    def has_glyph(self, character: str) -> bool:
        if self._file is None and character.isascii() and character.isprintable():
            return True
        runs = (writing.TextRun(each, False, "Zyyy") for each in (character, _NO_GLYPH))
        own, box = (self.render(run, 23, True) for run in runs)
        return not np.array_equal(own, box)

    def _open(self, height: int) -> pygame.font.Font:
        pygame.font.init()
        try:
            if not self._points_per_pixel:
                self._points_per_pixel = _PROBE / pygame.font.Font(self._file, _PROBE).size("A")[1]
            return pygame.font.Font(self._file, round(height * self._points_per_pixel))
        except (OSError, TypeError, pygame.error) as error:
            raise OomphError(f"font {self._file!r} did not open: {error}") from error


def _set_script(font: pygame.font.Font, script: str) -> bool:
    try:
        font.set_script(script)
    except pygame.error:  # an SDL_ttf from before 2.20, or one built without HarfBuzz
        return False
    return True
