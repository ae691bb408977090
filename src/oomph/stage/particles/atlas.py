"""One picture that holds every sheet in use, so that a layer is drawn in a single call."""

import weakref
from collections.abc import Callable, Iterable

import numpy as np

from oomph.stage.particles.images import Pixels
from oomph.stage.particles.sheet import Sheet

FIRST_SIDE, LARGEST_SIDE = 1024, 4096


class Atlas:
    """Owns the packed pixels. Blocks go on shelves, and when those are full it starts afresh."""

    def __init__(self, in_use: Callable[[], Iterable[Sheet]]) -> None:
        self._in_use = in_use
        self.version = 0
        """Goes up whenever `pixels` changes."""
        self._regions = weakref.WeakKeyDictionary[Sheet, np.ndarray]()
        self._start(2)

    def _start(self, side: int) -> None:
        self.pixels: Pixels = np.zeros((side, side, 4), np.uint8)
        self._sheets: set[Sheet] = set()
        self._shelves: list[list[int]] = []  # the top, the height and the width that is taken

    def regions(self, sheet: Sheet) -> np.ndarray:
        """The left, top, width and height of each frame of each level. They follow a repacking."""
        if sheet not in self._regions:
            self._regions[sheet] = np.zeros((len(sheet.blocks), sheet.frames, 4), np.float32)
        return self._regions[sheet]

    def add(self, sheet: Sheet) -> bool:
        """Makes sure that a sheet is in it. False if there is no room beside those in use."""
        if sheet in self._sheets or self._pack(sheet):
            return True
        kept = [each for each in dict.fromkeys(self._in_use()) if each in self._sheets]
        needed = sum(block.size // 4 for each in (*kept, sheet) for block in each.blocks)
        if needed > LARGEST_SIDE**2:
            return False
        before = self.pixels, self._sheets, self._shelves
        regions = [self.regions(each).copy() for each in kept]
        side = max(len(self.pixels), FIRST_SIDE)
        while side <= LARGEST_SIDE:
            # With room to spare, or every new sheet would start it afresh.
            if needed * 2 < side**2 or side == LARGEST_SIDE:
                self._start(side)
                if all(map(self._pack, sorted([*kept, sheet], key=lambda s: -len(s.blocks[0])))):
                    return True
            side *= 2
        self.pixels, self._sheets, self._shelves = before
        for each, own in zip(kept, regions, strict=True):
            self.regions(each)[:] = own
        return False

    def _pack(self, sheet: Sheet) -> bool:
        self.version += 1
        for level, block in enumerate(sheet.blocks):
            height, width, _ = block.shape
            if (shelf := self._shelf_for(width, height)) is None:
                return False
            top, _, left = shelf
            self.pixels[top : top + height, left : left + width] = block
            across, down = width // sheet.grid[0], height // sheet.grid[1]
            rows, columns = np.divmod(np.arange(sheet.frames), sheet.grid[0])
            regions = self.regions(sheet)[level]
            regions[:, 0], regions[:, 1] = left + 1 + across * columns, top + 1 + down * rows
            regions[:, 2:] = across - 2, down - 2
            shelf[2] += width
        self._sheets.add(sheet)
        return True

    def _shelf_for(self, width: int, height: int) -> list[int] | None:
        side, shelves = len(self.pixels), self._shelves
        fitting = [each for each in shelves if height <= each[1] and each[2] + width <= side]
        best = min(fitting, key=lambda shelf: shelf[1], default=None)
        bottom = shelves[-1][0] + shelves[-1][1] if shelves else 0
        if (best is None or best[1] > 2 * height) and bottom + height <= side and width <= side:
            shelves.append(best := [bottom, height, 0])
        return best
