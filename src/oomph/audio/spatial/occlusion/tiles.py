"""Occlusion on a tile map, by line of sight or by routes."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from oomph.audio.spatial.occlusion.providers import Cell, Coordinates, PathOcclusion, length_of
from oomph.base import checks
from oomph.base.errors import OomphError, unknown
from oomph.base.space import Position, to_point

_PLANES = {"xy": 1, "xz": 2}  # the axis that rows count along
_LONGEST_LINE = 10_000  # tiles
_CORNER = 1e-9


class TileGrid:
    """A provider for a map of tiles: it adds up the walls on the straight line to a sound.

    `tiles[row][column]` may be strings, lists or an array. It is read live, so a door that the game
    opens counts at once. Outside the map is open ground.

    `walls` holds the tiles that stop sound, or maps each to an amount from 0 to 1; by default they
    are "#" and every number but 0. `tile_size` is one length, or a width and a height, and
    `origin` is the outer corner of the first tile. A negative height makes rows run the other way,
    as they do where y is up. In 3D, `plane` names the two axes of the map.
    """

    def __init__(
        self,
        tiles: Any,
        *,
        tile_size: float | tuple[float, float],
        walls: Iterable[Any] | Mapping[Any, float] | None = None,
        origin: Position = (0, 0),
        plane: Literal["xy", "xz"] = "xy",
    ) -> None:
        try:
            rows = not isinstance(tiles, str) and len(tiles[0]) >= 0
        except (TypeError, LookupError):
            rows = False
        if not rows:
            raise checks.wrong("tiles", "a list of rows, such as text.splitlines()", tiles)
        if plane not in _PLANES:
            raise unknown("plane", plane, _PLANES)
        self._tiles, self._row_axis = tiles, _PLANES[plane]
        self._walls = _amounts(walls)
        self._size = _size(tile_size)
        corner = to_point(origin, "origin")
        on_the_map = isinstance(origin, tuple | list) and len(origin) == 2
        self._origin = corner[0], corner[1 if on_the_map else self._row_axis]

    def __call__(self, listener: Coordinates, source: Coordinates) -> float:
        total = 0.0
        # A wall counts once, at whatever slant the line goes through its tiles.
        for amount, _ in itertools.groupby(self._along(self._local(listener), self._local(source))):
            total += amount
            if total >= 1:
                return 1.0
        return total

    def routes(self, *, search_limit: int = 1_000) -> PathOcclusion:
        """A provider that goes round the solid walls, and through all other tiles.

        A search gives up, as if there were no route, after `search_limit` tiles.
        It needs `pip install oomph[grid]`.
        """
        return _TileRoutes(self, checks.whole("search_limit", search_limit, 1))

    def _local(self, position: Coordinates) -> Coordinates:
        """The position in tiles."""
        if len(position) <= self._row_axis:
            raise OomphError('a TileGrid with plane="xz" needs a 3D space')
        x, y = position[0] - self._origin[0], position[self._row_axis] - self._origin[1]
        return x / self._size[0], y / self._size[1]

    def _holds(self, column: int, row: int) -> bool:
        return 0 <= row < len(self._tiles) and 0 <= column < len(self._tiles[row])

    def _amount(self, column: int, row: int) -> float:
        if not self._holds(column, row):
            return 0.0
        tile = self._tiles[row][column]
        if self._walls is not None:
            return self._walls.get(tile, 0.0)
        return float(tile == "#" if isinstance(tile, str) else bool(tile))

    def _along(self, start: Coordinates, end: Coordinates) -> Iterator[float]:
        """The amount of each tile that a line crosses (Amanatides and Woo's walk).

        The tiles at its ends do not count: a shot that hits a wall is not behind it.
        """
        (column, row), last = _cell(start), _cell(end)
        step_x, next_x, each_x = _crossings(start[0], end[0])
        step_y, next_y, each_y = _crossings(start[1], end[1])
        for _ in range(_LONGEST_LINE):
            across = column != last[0] and (row == last[1] or next_x < next_y + _CORNER)
            down = row != last[1] and (column == last[0] or next_y < next_x + _CORNER)
            if across and down:  # exactly through a corner, which only two walls can close
                yield min(self._amount(column + step_x, row), self._amount(column, row + step_y))
            if across:
                column, next_x = column + step_x, next_x + each_x
            if down:
                row, next_y = row + step_y, next_y + each_y
            if (column, row) == last:
                return
            yield self._amount(column, row)


class _TileRoutes(PathOcclusion):
    def __init__(self, grid: TileGrid, search_limit: int) -> None:
        try:
            from oomph.audio.spatial.occlusion.search import find_cells
        except ImportError as error:
            raise OomphError("routes on a TileGrid need `pip install oomph[grid]`") from error
        self._grid, self._find_cells, self._search_limit = grid, find_cells, search_limit

    def _length(self, start: Coordinates, end: Coordinates, longest: float) -> float:
        grid = self._grid
        here, there = grid._local(start), grid._local(end)
        if self._clear(here, there):
            return math.dist(start, end)
        width, height = map(abs, grid._size)
        cells = self._search(_cell(there), _cell(here), longest / min(width, height))
        if not cells:
            return math.inf
        centres = [(column + 0.5, row + 0.5) for column, row in cells[1:-1]]
        flat = length_of((x * width, y * height) for x, y in self._taut([there, *centres, here]))
        up = 3 - grid._row_axis
        return math.hypot(flat, end[up] - start[up]) if len(start) == 3 else flat

    def _search(self, first: Cell, last: Cell, longest: float) -> list[Cell]:
        holds, amount = self._grid._holds, self._grid._amount
        indoors = holds(*first) and holds(*last)
        reach = longest + 3  # each of three points may be a tile from its cell's centre

        def is_open(column: int, row: int) -> bool:
            cell = column, row
            if cell in (first, last):
                return True
            if amount(column, row) >= 1 or (indoors and not holds(column, row)):
                return False
            return math.dist(first, cell) + math.dist(cell, last) <= reach

        return self._find_cells(first, last, is_open, self._search_limit)

    def _taut(self, points: list[Coordinates]) -> list[Coordinates]:
        """Pulls a route tight, since steps from tile to tile are longer than sound would go."""
        corners = [points[0]]
        for point, following in itertools.pairwise(points[1:]):
            if not self._clear(corners[-1], following):
                corners.append(point)
        return [*corners, points[-1]]

    def _clear(self, start: Coordinates, end: Coordinates) -> bool:
        return 1.0 not in self._grid._along(start, end)


def _cell(point: Coordinates) -> Cell:
    return math.floor(point[0]), math.floor(point[1])


def _crossings(start: float, end: float) -> tuple[int, float, float]:
    """On one axis: the step, how far along the line its first edge is, and each one after."""
    if start == end:
        return 0, math.inf, math.inf
    each = 1 / abs(end - start)
    return (1, (1 - start % 1) * each, each) if end > start else (-1, start % 1 * each, each)


def _amounts(walls: Any) -> dict[Any, float] | None:
    if walls is None:
        return None
    if isinstance(walls, Mapping):
        return {tile: checks.fraction(f"walls[{tile!r}]", walls[tile]) for tile in walls}
    try:
        return dict.fromkeys(walls, 1.0)
    except TypeError:
        raise checks.wrong("walls", "a collection of tiles, or a dict of amounts", walls) from None


def _size(tile_size: Any) -> tuple[float, float]:
    pair = isinstance(tile_size, tuple | list) and len(tile_size) == 2
    sides = tile_size if pair else (tile_size, tile_size)
    width, height = (checks.number("tile_size", side) for side in sides)
    if min(abs(width), abs(height)) < 1e-9:
        raise checks.wrong("tile_size", "a length other than 0", tile_size)
    return width, height
