"""Counts flashes in each cell of the screen, and says when too large an area has too many.

WCAG 2.3.1 allows more than three flashes in a second only over less than a quarter of any 10° of
the visual field, which it takes to be a third of the screen's width and height. A set of cells is
an int, with a bit for each.
"""

import math
from collections import deque

COLUMNS, ROWS = 48, 27  # as in native/include/particles.h
EVERYWHERE = (1 << COLUMNS * ROWS) - 1
_MOST_FLASHES = 3
_TOGETHER = 0.15  # seconds, within which flashes in different places add their areas
_TICK = 0.008  # seconds: it keeps the record short, however high the frame rate
_WIDE, _TALL = COLUMNS // 3, ROWS // 3
# A fifth and not a quarter, because edges are rounded to whole cells.
_MOST_CELLS = _WIDE * _TALL // 5


def cells_within(left: float, top: float, right: float, bottom: float) -> int:
    """Those whose centres are in a box, whose sides are given as shares of the picture."""
    first, last = (math.ceil(min(max(x, 0), 1) * COLUMNS - 0.5) for x in (left, right))
    high, low = (math.ceil(min(max(y, 0), 1) * ROWS - 0.5) for y in (top, bottom))
    return _block(first, high, last - first, low - high)


def _block(column: int, row: int, columns: int, rows: int) -> int:
    left_edge = ((1 << COLUMNS * rows) - 1) // ((1 << COLUMNS) - 1)
    return left_edge * ((1 << columns) - 1) << row * COLUMNS + column


_FIELDS = [
    _block(column, row, _WIDE, _TALL)
    for row in range(ROWS - _TALL + 1)
    for column in range(0, COLUMNS - _WIDE + 1, 2)
]


class FlashArea:
    """Owns the record of where flashes began in the last second."""

    def __init__(self) -> None:
        self._past: deque[tuple[float, int]] = deque()
        self._now, self._begun = 0.0, 0
        self._counts: tuple[int, int] | None = None

    def advance(self, now: float) -> None:
        """Starts a frame. What begins to flash in one frame, or in one tick, is one flash."""
        if self._begun:
            if self._past and self._past[-1][0] // _TICK == self._now // _TICK:
                self._begun |= self._past.pop()[1]
            self._past.append((self._now, self._begun))
        self._now, self._begun, self._counts = now, 0, None
        while self._past and self._past[0][0] < now - 1.0:
            self._past.popleft()

    def add(self, cells: int) -> None:
        self._begun |= cells

    def refused(self, cells: int) -> int:
        """Those of some cells that may not begin another flash now."""
        if len(self._past) < _MOST_FLASHES:
            return 0
        full, lately = self._counted()
        if not (new := cells & full & ~self._begun):
            return 0
        together = lately | new | self._begun & full
        if together.bit_count() <= _MOST_CELLS:
            return 0
        crowded = 0
        for field in _FIELDS:
            if field & new and (field & together).bit_count() > _MOST_CELLS:
                crowded |= field
        return new & crowded

    def _counted(self) -> tuple[int, int]:
        """The cells that have had three flashes, and those that have just had one more."""
        if self._counts is None:
            once = twice = thrice = lately = 0
            for time, cells in self._past:
                if time > self._now - _TOGETHER:
                    lately |= thrice & cells
                thrice |= twice & cells
                twice |= once & cells
                once |= cells
            self._counts = thrice, lately
        return self._counts
