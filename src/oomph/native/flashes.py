"""The flash meter, which draws a frame on a small grid and counts its flashes.

See native/include/flashes.h.
"""

from collections.abc import Callable, Hashable, Iterable
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np

from oomph.native.library import ffi, lib
from oomph.native.particles import Bursts, Record
from oomph.native.paths import chosen_path
from oomph.native.pixels import first_and_stride, scratch_for

_GRID: tuple[int, int] = lib.OOMPH_FLASH_COLUMNS, lib.OOMPH_FLASH_ROWS
_FIELD_SAMPLES = _GRID[0] * _GRID[1] / 9
_BODY_BYTES = ffi.sizeof("OomphBody")

Owners: TypeAlias = Callable[[], Iterable[tuple[Hashable, int]]]
"""For a drawing call: whose its quads or bodies are, in order, and how many each has."""


class Meter:
    """Owns the record of recent flashes, and the drawing that is being judged."""

    size, fields = _GRID, int(lib.OOMPH_FLASH_FIELDS)

    def __init__(self) -> None:
        self._memory = np.zeros(lib.oomph_meter_bytes(), np.uint8)
        self._meter = ffi.cast("OomphMeter *", ffi.from_buffer(self._memory))
        self._path, self._scratch = chosen_path()[1], scratch_for(*_GRID)
        self._fields = fields = lib.oomph_meter_start(self._meter)
        self.marked = np.frombuffer(ffi.buffer(fields.marked), bool)
        """The fields that `tally` asks about. A refusal sets them."""
        self._tallies: dict[Hashable, tuple[float, bool]] | None = None

    def is_crowded(self, now: float) -> bool:
        """Whether any field is half way to the limit."""
        return bool(now < self._fields.crowded_until)

    def is_spent(self, now: float) -> bool:
        """Whether any field has no room for another flash."""
        return bool(now < self._fields.spent_until)

    def spent(self) -> np.ndarray:
        """Which those are."""
        lib.oomph_meter_spent(self._meter)
        return np.frombuffer(ffi.buffer(self._fields.spent), bool)

    def advance(self, now: float) -> None:
        """Moves on to a frame."""
        lib.oomph_meter_advance(self._meter, now)

    def move(self, right: float, up: float, roll: float, zoom: float) -> None:
        """Moves the camera for the next drawing. Lengths are in heights of the picture."""
        lib.oomph_meter_move(self._meter, right, up, roll, zoom)

    def clear(self) -> None:
        """Begins a drawing."""
        lib.oomph_meter_clear(self._meter)

    def put_under(self) -> None:
        """In a drawing with screen effects, ends what they act on and begins what is over them."""
        lib.oomph_meter_put_under(self._meter)

    def look(self, view: Record, hud: bool) -> None:
        """Sets the viewpoint for what is drawn next."""
        lib.oomph_meter_look(self._meter, view.pointer, hud)

    def draw_quads(self, rows: np.ndarray, atlas: np.ndarray, owners: Owners) -> None:
        """`rows` are those of `OomphQuadRow`."""
        if count := rows.shape[1]:
            self._draw(lib.oomph_meter_quads, (_quads(rows, atlas),), count, owners)

    def new_bursts(self, bursts: Bursts, atlas: np.ndarray) -> Callable[[float], None]:
        """A function that draws those that have not yet been shown, as they will be so many seconds
        later."""
        new = list(bursts.each()[bursts._all.shown : len(bursts)])
        columns = max((burst.count for burst in new), default=0) + lib.OOMPH_SPARE_COLUMNS
        rows = np.empty((lib.OOMPH_QUAD_ROWS, columns), np.float32)

        def draw(ahead: float) -> None:
            arguments = bursts._all, ahead, _quads(rows, atlas)
            self._draw(lib.oomph_meter_new_bursts, arguments, len(new), lambda: zip(new, repeat(1)))

        return draw

    def draw_bodies(self, bodies: bytes, owners: Owners) -> None:
        """`bodies` holds an `OomphBody` after another."""
        if count := len(bodies) // _BODY_BYTES:
            self._draw(lib.oomph_meter_bodies, (bodies, count), count, owners)

    def new_area(self, bursts: Bursts) -> float:
        """At most how much of a field the new ones will cover. It costs far less than drawing."""
        return float(lib.oomph_meter_new_area(self._meter, bursts._all))

    def areas(self) -> np.ndarray:
        """The share of each field that is drawn on."""
        lib.oomph_meter_areas(self._meter)
        return np.array(np.frombuffer(ffi.buffer(self._fields.area), np.float32))

    def tally(self, draw: Callable[[], object]) -> dict[Any, float]:
        """The owners that `draw` draws in a marked field, each with the most that it covers in one
        call, in fields."""
        tallies: dict[Hashable, tuple[float, bool]] = {}
        self._tallies = tallies if self.marked.any() else None
        try:
            draw()
        finally:
            self._tallies = None
        return {owner: area for owner, (area, marked) in tallies.items() if marked}

    def allows(self, effects: dict[str, Any] | None) -> bool:
        """Whether the drawing may be shown, under screen effects with these values."""
        wanted = ffi.new("OomphEffects *", effects) if effects else ffi.NULL
        return bool(lib.oomph_meter_allows(self._meter, self._path, wanted, self._scratch))

    def show(self) -> None:
        """Records that what `allows` was last asked about has been shown."""
        lib.oomph_meter_show(self._meter)

    def _draw(self, kernel: Any, arguments: tuple[Any, ...], count: int, owners: Owners) -> None:
        if self._tallies is None:
            kernel(self._meter, *arguments, ffi.NULL)
            return
        tallies = np.zeros((count + 1, 2), np.int32)
        kernel(self._meter, *arguments, ffi.from_buffer("OomphTally[]", tallies[1:]))
        (samples, marked), first = tallies.cumsum(axis=0).T.tolist(), 0
        for owner, own in owners():
            area, was_marked = self._tallies.get(owner, (0.0, False))
            area = max(area, (samples[first + own] - samples[first]) / _FIELD_SAMPLES)
            self._tallies[owner] = area, was_marked or marked[first + own] > marked[first]
            first += own


def _quads(rows: np.ndarray, atlas: np.ndarray) -> Any:
    texels, (height, width, _) = ffi.from_buffer("uint32_t[]", atlas), atlas.shape
    layout = (*first_and_stride(rows), rows.shape[1], (0, 0), (1, 1), texels, width, height)
    return ffi.new("OomphQuads *", layout)
