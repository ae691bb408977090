"""A* from the `pathfinding` package, which is an extra. Import this module late.

Its own grid makes a node for every tile and resets them all before each search. This one makes
only the nodes that a search reaches. Its `find_path` cannot be put down, so the loop is here.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from pathfinding.core.diagonal_movement import DiagonalMovement
from pathfinding.core.grid import Grid
from pathfinding.core.heap import SimpleHeap
from pathfinding.core.node import GridNode
from pathfinding.finder.a_star import AStarFinder

from oomph.audio.spatial.occlusion.tile_map import Cell

_SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
_CORNERS = ((1, -1), (1, 1), (-1, 1), (-1, -1))


class _LazyGrid(Grid):  # type: ignore[misc]
    min_weight = 1.0

    def __init__(self, is_open: Callable[[int, int], bool]) -> None:
        super().__init__()
        self.node = functools.cache(
            lambda x, y: GridNode(x=x, y=y, weight=1.0) if is_open(x, y) else None
        )

    def neighbors(self, node: Any, diagonal_movement: Any = None) -> list[Any]:
        at, x, y = self.node, node.x, node.y
        found = [at(x + dx, y + dy) for dx, dy in _SIDES]
        # Sound does not slip between two walls that meet at a corner.
        found += [at(x + dx, y + dy) for dx, dy in _CORNERS if at(x + dx, y) or at(x, y + dy)]
        return [neighbour for neighbour in found if neighbour]


def find_cells(
    first: Cell, last: Cell, is_open: Callable[[int, int], bool]
) -> Iterator[list[Cell]]:
    """For each tile searched: nothing, or at last the shortest route, with both its ends."""
    grid = _LazyGrid(is_open)
    finder = AStarFinder(diagonal_movement=DiagonalMovement.if_at_most_one_obstacle)
    start, end = grid.node(*first), grid.node(*last)
    assert start is not None
    start.opened = True
    frontier = SimpleHeap(start, grid)
    while len(frontier):
        nodes = finder.check_neighbors(start, end, grid, frontier)
        yield [(node.x, node.y) for node in nodes or ()]
