"""Lays out captions and subtitles at the bottom of the screen, as quads that share one texture.

Each line is one picture, with its background and its arrows, and is drawn pixel for pixel.
"""

import bisect
import functools
import itertools
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from oomph.audio.captions import Shown
from oomph.core.text import columns
from oomph.engines.common.label_atlas import LabelAtlas
from oomph.engines.common.lettering import Lettering, dilated
from oomph.settings.caption_style import CaptionStyle
from oomph.stage.backend import Backend
from oomph.stage.graphics import Texture
from oomph.stage.labels import text as writing
from oomph.stage.labels.font import Coverage
from oomph.stage.labels.wrap import wrap
from oomph.stage.particles import Floats
from oomph.stage.particles.images import Pixels

# Xbox accessibility guidelines 101 and 104 ask for 26 pixels in 1080, and two lines of 40 at most.
_COLUMNS, _LINES_A_PAGE = 40, 2
_SHARE = 1 / 26  # of the screen's shorter side, for a line. Letters fill about three quarters of it
_LARGEST_SHARE = 1 / 11  # of its height, so that five lines leave the top of the screen clear
_USUAL = 18  # pixels at least, in a small window that has room for as many lines
_SMALLEST = 11  # pixels
_SMALLEST_HARD = 16  # pixels. Below this, hard edges make a "t" into an "l", even in pixel art
_MARGIN = 0.04  # of the screen, which a television may cut off
_WIDEST = 4000  # pixels, to fit the atlas
_ARROWS = "↑↗→↘↓↙←↖"
_LEFT_TO_RIGHT, _RIGHT_TO_LEFT = "\u200e", "\u200f"  # marks that set the direction of a line


class CaptionPictures:
    """Owns the pictures of recent lines, and the atlas that they are packed into.

    A picture's name is its left arrow, its right arrow and its text. A space is no arrow.
    """

    def __init__(self, backend: Backend) -> None:
        self._backend, self._lettering = backend, Lettering(backend, "the caption")
        self._atlas = LabelAtlas(self._picture)
        self._pages = functools.lru_cache(maxsize=64)(self._make_pages)
        self._ink = functools.lru_cache(maxsize=64)(self._make_ink)
        self._capital = functools.lru_cache(maxsize=8)(self._find_capital)
        self._style, self._smooth, self._width = CaptionStyle(), True, 0
        self._laid_out: tuple[object, Floats] | None = None

    @property
    def texture(self) -> Texture:
        """Read it after `quads`."""
        atlas = self._atlas
        return Texture("captions", atlas.pixels, atlas.version, False, atlas.changed_rows)

    def quads(self, shown: Sequence[Shown], style: CaptionStyle, size: tuple[int, int]) -> Floats:
        """In pixels of a screen of that size, in the form of `Graphics.quads`."""
        width = min(round(size[0] * (1 - 2 * _MARGIN)), _WIDEST)
        height = max(min(size) * _SHARE, min(min(size) / _USUAL, _USUAL), _SMALLEST) * style.size
        height = round(max(min(height, size[1] * _LARGEST_SHARE), _SMALLEST))
        smooth = height < _SMALLEST_HARD or not self._backend.graphics.pixel_art
        if (style, smooth, width) != (self._style, self._smooth, self._width):
            self._style, self._smooth, self._width = replace(style), smooth, width
            self._laid_out = None
            self._atlas.clear()
            for cache in self._pages, self._ink, self._capital:
                cache.cache_clear()
        blocks = [self._names(each, height) for each in shown]
        if self._laid_out is None or self._laid_out[0] != (blocks, height, size):
            self._laid_out = (blocks, height, size), self._stacked(blocks, height, size)
        return self._laid_out[1]

    # Layout

    def _names(self, shown: Shown, height: int) -> list[str]:
        """Those of the page that is due, from its top line. The arrows go on that one."""
        pages, ends = self._pages(shown.text, shown.is_speech, height)
        if not pages:
            return []
        page = pages[min(bisect.bisect(ends, shown.progress * ends[-1]), len(pages) - 1)]
        arrows = [" ", " "]
        for direction in shown.directions:
            arrows[direction >= 0] = _ARROWS[round(direction / 45) % 8]
        return ["".join(arrows) + page[0], *("  " + line for line in page[1:])]

    def _make_pages(
        self, text: str, is_speech: bool, height: int
    ) -> tuple[list[list[str]], list[int]]:
        """The lines of each page, and how many columns have been read by its end."""
        text, mark = text.strip(), _direction_mark(text)
        if not (is_speech or (text.startswith("[") and text.endswith("]"))):
            text = f"[{text}]"
        if not (sample := wrap(text[: 4 * _COLUMNS], _COLUMNS)):
            return [], []
        line = max(sample, key=columns)
        column = self._ink(mark + line, height).shape[1] / max(columns(line), 1)
        fitting = int((self._width - 2 * height) / max(column, 1))
        lines = wrap(text, min(max(fitting, 4), _COLUMNS))
        pages = [lines[at : at + _LINES_A_PAGE] for at in range(0, len(lines), _LINES_A_PAGE)]
        # A short last page is given the time of a whole line.
        lengths = (max(sum(map(columns, page)), min(fitting, _COLUMNS)) for page in pages)
        return [[mark + line for line in page] for page in pages], [*itertools.accumulate(lengths)]

    def _stacked(self, blocks: list[list[str]], height: int, size: tuple[int, int]) -> Floats:
        """From the bottom up. What does not fit on the screen is left out."""
        names = [name for block in blocks for name in block]
        indices = iter(self._atlas.indices(names, [height] * len(names)))
        bottom, quads = round(size[1] * (1 - _MARGIN)), list[tuple[float, ...]]()
        for block in filter(None, blocks):
            regions = [self._atlas.regions[next(indices)][:4] for _ in block]
            if quads and sum(region[3] for region in regions) > bottom:
                break
            for region in reversed(regions):
                left, top = (size[0] - region[2]) // 2, bottom - region[3]
                right = left + region[2]
                corners = left, top, 0, right, top, 0, right, bottom, 0, left, bottom, 0
                quads.append((*corners, *region, 1, 1, 1, 1, 0))
                bottom = top
            bottom -= max(height // 8, 1)
        return np.ascontiguousarray(np.array(quads, np.float32).reshape(-1, 21).T)

    # Pictures

    def _picture(self, name: str, height: int) -> tuple[Pixels, int]:
        """With a clear pixel all round, as the atlas wants it."""
        text, edge = self._ink(name[2:], height), max(round(height / 3), 2)
        left, right = (self._arrow(each, len(text), height) for each in name[:2])
        face = np.pad(np.hstack([left, text, right]), ((0, 0), (edge, edge)))
        if face.shape[1] > self._width and height > 4:  # its letters are wider than the sample's
            return self._picture(name, min(height * self._width // face.shape[1], height - 1) or 1)
        style = self._style
        background = np.array([style.red, style.green, style.blue], np.float32)
        ink = _ink_for(background)
        # A rim keeps the text clear of whatever shows through the background.
        rim = dilated(face, max(round(height / 16), 1), self._smooth)[..., None] / np.float32(255)
        cover = face[..., None] / np.float32(255)
        pixels = np.array([*background, 1], float) * style.opacity * (1 - rim)
        pixels += np.array([1 - ink] * 3 + [1]) * (rim - cover) + np.array([ink] * 3 + [1]) * cover
        return np.pad(np.rint(pixels * 255).astype(np.uint8), ((1, 1), (1, 1), (0, 0))), height

    def _make_ink(self, line: str, height: int) -> Coverage:
        """A line that begins with its direction mark. All of one height share a baseline."""
        runs = writing.runs(line[0] + writing.one_line(line[1:]))
        runs = [run._replace(text=run.text.strip(line[0])) for run in runs]
        inks = [self._lettering.ink(run, height, self._smooth) for run in runs if run.text]
        top, capital = self._capital(height)
        tall = round(1.25 * height)
        first = top - (tall - capital) * 4 // 9  # letters reach further down than up
        rows = [np.pad(ink, ((tall, 2 * tall), (0, 0)))[first + tall :][:tall] for ink in inks]
        return np.hstack([np.zeros((tall, 0), np.uint8), *(e for e in rows if len(e) == tall)])

    def _find_capital(self, height: int) -> tuple[int, int]:
        """The top row and the height of a capital. Each engine leaves its own room above that."""
        letter = "H" if self._backend.has_glyph("H") else "0"
        ink = self._backend.render_text(writing.runs(letter)[0], height, self._smooth)
        rows = np.flatnonzero(ink.any(axis=1))
        return (int(rows[0]), int(np.ptp(rows)) + 1) if len(rows) else (0, height)

    def _arrow(self, arrow: str, tall: int, height: int) -> Coverage:
        """It is drawn here, since few fonts have arrows."""
        if arrow == " ":
            return np.zeros((tall, 0), np.uint8)
        angle, radius = _ARROWS.index(arrow) * np.pi / 4, max(round(0.38 * height), 3) + 0.5
        wide = round(2 * radius + height / 2)
        y, x = np.ogrid[-(tall // 2) : tall - tall // 2, -(wide // 2) : wide - wide // 2]
        along = x * np.sin(angle) - y * np.cos(angle)
        across = abs(x * np.cos(angle) + y * np.sin(angle))
        # How many pixels each point lies inside the head, and inside the shaft.
        head = np.minimum((radius - along - across) * 0.707, along + 0.1 * radius)
        shaft = np.minimum(0.26 * radius - across, np.minimum(along + radius, 1.5 - along))
        inside = np.maximum(head, shaft)
        coverage: Coverage = (
            255 * (np.clip(inside + 0.5, 0, 1) if self._smooth else inside > 0)
        ).astype(np.uint8)
        return coverage


def _direction_mark(text: str) -> str:
    """That of the whole text, since one of its lines may begin with a foreign word."""
    kinds = (unicodedata.bidirectional(each) for each in text)
    first = next((kind for kind in kinds if kind in ("L", "R", "AL")), "L")
    return _LEFT_TO_RIGHT if first == "L" else _RIGHT_TO_LEFT


def _ink_for(background: Floats) -> float:
    """White or black, whichever has the more contrast as WCAG measures it."""
    return float(background**2.2 @ (0.2126, 0.7152, 0.0722) < 0.179)
