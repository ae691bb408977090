"""Floating text, built from the glyphs of a pyglet font.

Text that swells as it appears would need a new font every frame. Glyphs are scaled instead, from
the next size up in a short ladder.
"""

import math
from collections.abc import Iterator

import numpy as np
import pyglet.font
from pyglet import gl
from pyglet.font.base import Font

from oomph.engines.glsl.passes import LINES
from oomph.engines.pyglet.painter import QUAD, Figure, dressed, figure
from oomph.engines.pyglet.view import View
from oomph.stage.frame import BLACK, Label
from oomph.stage.look import Look

_SMALLEST, _LARGEST = 8, 128  # points
_DPI = 61  # about a line a point, and so odd that the game's own fonts are never these
_EDGE = 0.06  # of the line height
_LONGEST_TEXT = 200


class Lettering:
    def __init__(self, family: str | None) -> None:
        self._family = family
        self._fonts: dict[int, Font] = {}

    def figures(self, label: Label, view: View) -> Iterator[Figure]:
        """Triangles on a screen that spans −1 to 1, with a dark edge to read on any background."""
        height = label.size * view.size[1] / LINES
        font = self._font(height)
        # A font draws a box for a line break or a tab.
        shown = "".join(each if each.isprintable() else " " for each in label.text[:_LONGEST_TEXT])
        glyphs, positions = font.get_glyphs(shown)
        points: dict[int, list[tuple[float, ...]]] = {}
        pen = 0
        for glyph, position in zip(glyphs, positions, strict=True):
            left, bottom, right, top = glyph.vertices
            xs, ys = (left, right, right, left), (bottom, bottom, top, top)
            x, y, texels = pen + position.x_offset, position.y_offset, glyph.tex_coords
            corners = [(x + xs[i], y + ys[i], 0.0, *texels[3 * i : 3 * i + 2]) for i in QUAD]
            points.setdefault(glyph.id, []).extend(corners)
            pen += glyph.advance + position.x_advance

        look = Look(2)
        look.flash, look.flash_color = 1.0, label.color
        look.outline, look.outline_color = label.size * _EDGE, BLACK
        scale = 2 * height / (font.ascent - font.descent) / np.array(view.size)
        middle = (pen / 2, (font.ascent + font.descent) / 2)
        for texture, corners in points.items():
            rows = np.array(corners)
            rows[:, :2] = (rows[:, :2] - middle) * scale + view.project(label.at)
            body = figure(texture, rows[:, :3], rows[:, 3:], (1.0, 1.0, 1.0, label.opacity))
            yield dressed(body, look, view.size)

    def _font(self, height: float) -> Font:
        size = 2 ** math.ceil(math.log2(min(max(height, _SMALLEST), _LARGEST)))
        if size not in self._fonts:
            font = pyglet.font.load(self._family, size, weight="bold", dpi=_DPI)
            self._fonts[size] = font
            font.texture_min_filter = font.texture_mag_filter = gl.GL_LINEAR
        return self._fonts[size]
