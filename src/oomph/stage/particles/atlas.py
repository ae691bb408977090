"""One picture that holds every sheet in use, so that a layer is drawn in a single call."""

import collections
import contextlib
import math
import weakref
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from typing import NamedTuple, TypeAlias

import numpy as np

from oomph.stage.particles.images import Pixels
from oomph.stage.particles.sheet import Sheet

_Blocks: TypeAlias = dict[Sheet, list[Pixels]]
_Places: TypeAlias = list[tuple[int, int]]
"""The left and top of each block."""

FIRST_SIDE, LARGEST_SIDE = 1024, 4096
_FEW = 16  # sheets, which may fill it to the brim, since they are quick to pack again
_PAGE = 4096  # bytes
_OPEN_SHELVES = 32  # that are searched for room
_LOWEST_SHELF = 8  # texels: a gap of that height under a block becomes a shelf
_ROWS_AHEAD, _ROWS_LEFT_FREE = 2560, 512  # for the presets' sheets, and below them for the rest
_packed_ahead: collections.deque["Atlas"] = collections.deque(maxlen=1)


class _Limits(NamedTuple):
    """The longest side of a block. A sheet's finer levels are left out."""

    snapshots: float = math.inf
    others: float = math.inf

    def first_level(self, sheet: Sheet) -> int:
        longest = self.snapshots if sheet.snapshot else self.others
        small = (at for at, block in enumerate(sheet.blocks) if max(block.shape) <= longest)
        return next(small, len(sheet.blocks) - 1)


class _Shelves:
    """Finds places in some rows of a picture, along shelves of different heights."""

    def __init__(self, width: int, rows: range) -> None:
        self._width, self.bottom, self._end = width, rows.start, rows.stop
        self._open: list[list[int]] = []  # what is left of each: its height, width, left and top

    def places(self, blocks: list[Pixels]) -> _Places | None:
        """None if one does not fit."""
        found = []
        for block in blocks:
            height, width, _ = block.shape
            if (shelf := self._shelf_for(height, width)) is None:
                return None
            tall, room, left, top = shelf
            found.append((left, top))
            shelf[1:3] = room - width, left + width
            if tall - height >= _LOWEST_SHELF:
                self._open_shelf([tall - height, width, left, top + height])
        return found

    def places_of(self, blocks: _Blocks) -> dict[Sheet, _Places] | None:
        """The same for many sheets, of which the tallest go first."""
        placed = {}
        for sheet in sorted(blocks, key=lambda each: -len(blocks[each][0])):
            if (places := self.places(blocks[sheet])) is None:
                return None
            placed[sheet] = places
        return placed

    def _shelf_for(self, height: int, width: int) -> list[int] | None:
        best = min(
            [one for one in self._open if height <= one[0] and width <= one[1]], default=None
        )
        if best is None and self.bottom + height <= self._end and width <= self._width:
            self._open_shelf(best := [height, self._width, 0, self.bottom])
            self.bottom += height
        return best

    def _open_shelf(self, shelf: list[int]) -> None:
        if len(self._open) == _OPEN_SHELVES:
            self._open.remove(min(self._open, key=lambda one: one[0] * one[1]))
        self._open.append(shelf)


class Atlas:
    """Owns the packed pixels. When they are full it starts afresh, with room for as many again."""

    def __init__(self, in_use: Callable[[], Iterable[Sheet]], users: Callable[[], int]) -> None:
        """`users` is a quick guess at how many sheets are `in_use`."""
        self._in_use, self._users = in_use, users
        self._version, self._version_seen = 0, False
        self.changed_rows: range | None = None
        """The only rows that differ from the version before, or None if any may."""
        self._regions: MutableMapping[Sheet, np.ndarray] = weakref.WeakKeyDictionary()
        self._memory: Pixels = np.zeros(0, np.uint8)
        self.pixels: Pixels = np.zeros((2, 2, 4), np.uint8)
        self._sheets, self._shelves, self._limits = set[Sheet](), _Shelves(2, range(2)), _Limits()
        self._crowd = 0  # the users when the limits were last needed
        self._ahead: Atlas | None = None  # whose pixels it has taken over

    # A default, because at exit this module's names may be gone already.
    def __del__(self, waiting: collections.deque["Atlas"] = _packed_ahead) -> None:
        if self._ahead and not waiting:
            waiting.append(self._ahead)  # for the next scene

    @property
    def version(self) -> int:
        """It is one higher than when it was last read, if `pixels` has changed since."""
        self._version_seen = True
        return self._version

    def _note_change(self, rows: range | None) -> None:
        if self._version_seen:
            self._version, self._version_seen, self.changed_rows = self._version + 1, False, rows
        elif rows is None or (was := self.changed_rows) is None:
            self.changed_rows = None
        else:
            self.changed_rows = range(min(rows.start, was.start), max(rows.stop, was.stop))

    def get_ready(self) -> None:
        """Touches its memory now, or the page faults would stall the first bursts."""
        if not self._sheets:
            self._memory = np.zeros(4 * FIRST_SIDE**2, np.uint8)
            self._memory[::_PAGE] = 0

    def regions(self, sheet: Sheet) -> np.ndarray:
        """The left, top, width and height of each frame of each level. They follow a repacking."""
        if sheet not in self._regions:
            self._regions[sheet] = np.zeros((len(sheet.blocks), sheet.frames, 4), np.float32)
        return self._regions[sheet]

    def add(self, sheet: Sheet) -> bool:
        """Makes sure that a sheet is in it. False if there is no room beside those in use.

        To make room it leaves out the finest levels: first of snapshots, then of large images.
        """
        if self._crowd and self._users() < self._crowd // 4:
            return self._repack(sheet)  # at its full size, now that the crowd has gone
        if sheet in self._sheets:
            return True
        if places := self._shelves.places(sheet.blocks[self._limits.first_level(sheet) :]):
            self._paint(sheet, places)
            return True
        return self._repack(sheet)

    def _repack(self, new: Sheet) -> bool:
        kept = (each for each in self._in_use() if each in self._sheets)
        sheets = list(dict.fromkeys([*kept, new]))
        # The larger picture takes longer to upload, so first it fills what `get_ready` gave it.
        with contextlib.suppress(IndexError):
            if (self._sheets or not self._memory.size) and new in _packed_ahead[0]._sheets:
                self._ahead = _packed_ahead.pop()
        if self._ahead and self._repack_under(self._ahead, sheets):
            return True
        for side, limits, blocks in _layouts(sheets, max(self.pixels.shape[1], FIRST_SIDE)):
            if (placed := (shelves := _Shelves(side, range(side))).places_of(blocks)) is not None:
                # It keeps its memory if it can. What is left there lies outside every region.
                if len(self._memory) != 4 * side**2:
                    self._memory = np.zeros(4 * side**2, np.uint8)
                self.pixels, self._ahead = self._memory.reshape(side, side, 4), None
                self._start_afresh(shelves, limits, placed)
                return True
        return False

    def _repack_under(self, ahead: "Atlas", sheets: list[Sheet]) -> bool:
        """Leaves those that were packed ahead where they are, if the others fit well below them."""
        height, width, _ = ahead.pixels.shape
        blocks = {sheet: sheet.blocks for sheet in sheets if sheet not in ahead._sheets}
        shelves = _Shelves(width, range(height - _ROWS_LEFT_FREE, height))
        if _texels(blocks) > _ROWS_LEFT_FREE * width / 2:
            return False
        if (placed := shelves.places_of(blocks)) is None:
            return False
        self.pixels, self._memory = ahead.pixels, np.zeros(0, np.uint8)
        self._start_afresh(shelves, _Limits(), placed)
        self._sheets |= ahead._sheets
        for sheet in ahead._sheets:
            self.regions(sheet)[:] = ahead.regions(sheet)
        return True

    def _start_afresh(
        self, shelves: _Shelves, limits: _Limits, placed: dict[Sheet, _Places]
    ) -> None:
        self._note_change(None)
        self._sheets, self._shelves, self._limits = set(), shelves, limits
        self._crowd = 0 if limits == _Limits() else self._users()
        for sheet, places in placed.items():
            self._paint(sheet, places)

    def _paint(self, sheet: Sheet, places: _Places) -> None:
        """Copies in a level for each place. The finer ones that are left out use the first."""
        cells, (columns, rows) = [], sheet.grid
        for block, (left, top) in zip(sheet.blocks[-len(places) :], places, strict=True):
            height, width, _ = block.shape
            self.pixels[top : top + height, left : left + width] = block
            self._note_change(range(top, top + height))
            cells.append((left + 1, top + 1, width // columns, height // rows))
        levels = np.array(cells[:1] * (len(sheet.blocks) - len(cells)) + cells)[:, None]
        steps = np.transpose(np.divmod(np.arange(sheet.frames), columns)[::-1])
        regions = self.regions(sheet)
        regions[..., :2] = levels[..., :2] + levels[..., 2:] * steps
        regions[..., 2:] = levels[..., 2:] - 2  # less the border
        self._sheets.add(sheet)


class Packer:
    """Packs the presets' sheets on any thread, for the next atlas that runs out of room for one."""

    def __init__(self) -> None:
        self._atlas, width = Atlas(tuple, int), 2 * FIRST_SIDE
        # The garbage collector clears weak references before `__del__` passes this atlas on.
        self._atlas._regions = {}
        # Rows that are never painted take no memory.
        self._atlas.pixels = np.zeros((_ROWS_AHEAD + _ROWS_LEFT_FREE, width, 4), np.uint8)
        self._shelves = _Shelves(width, range(_ROWS_AHEAD))

    def add(self, sheet: Sheet) -> None:
        """Its blocks move into the packed pixels, so that they are not in memory twice."""
        atlas = self._atlas
        if sheet not in atlas._sheets and (places := self._shelves.places(sheet.blocks)):
            atlas._paint(sheet, places)
            sheet.blocks = [
                atlas.pixels[top : top + block.shape[0], left : left + block.shape[1]]
                for block, (left, top) in zip(sheet.blocks, places, strict=True)
            ]

    def finish(self) -> None:
        if self._atlas._sheets:
            self._atlas.pixels = self._atlas.pixels[: self._shelves.bottom + _ROWS_LEFT_FREE]
            _packed_ahead.append(self._atlas)


def _layouts(sheets: list[Sheet], side: int) -> Iterator[tuple[int, _Limits, _Blocks]]:
    """Sides and limits to try, from the best to the coarsest, with the blocks that they keep."""
    # Most leave half of it free, or each new sheet would repack it.
    tries, usual = [], 2 * FIRST_SIDE
    if side > usual:  # it gives its memory back once a crowd has gone
        tries.append((usual, _Limits(), 0.25))
    while side <= LARGEST_SIDE:
        # An engine may upload it whole for each new sheet, so snapshots shrink before it grows.
        longest = (math.inf, 256, 128) if side > FIRST_SIDE else (math.inf,)
        tries += [(side, _Limits(each), 0.5) for each in longest]
        if side == usual:  # the next size is too much memory to take for a passing crowd
            tries.append((side, _Limits(128), 0.8))
        side *= 2
    for halvings in range(10):
        share = 1.0 if len(sheets) <= _FEW or halvings == 9 else 0.5
        tries.append((LARGEST_SIDE, _Limits(64 >> halvings, LARGEST_SIDE >> halvings), share))
    for side, limits, share in tries:
        blocks = {sheet: sheet.blocks[limits.first_level(sheet) :] for sheet in sheets}
        if _texels(blocks) < share * side**2:
            yield side, limits, blocks


def _texels(blocks: _Blocks) -> int:
    return sum(block.size for own in blocks.values() for block in own) // 4
