"""The map: where the walls are, and the way round them."""

from collections import deque
from functools import cache

from pygame import Vector2

TILE = 32
# "#" is a wall and "%" is rock. "." is the arena's floor, "," the cave's, ":" the engine room's.
# "~" is water.
TILES = (
    "%%%%%%%%%#####################################",
    "%%%,,,,%%#####################################",
    "%,,,,,,,%......................######.......##",
    "%,,,,,,,%......................####....~~~...#",
    "%,,,,,,,,......................###...~~~~~~~.#",
    "%,,,,,,,,.......##.............###..~~~~~~~~.#",
    "%,,,,,,,,.......##.............#....~~~~~~~~.#",
    "%%,,,,,,%..........................~~~~~~~~~.#",
    "%%%%,,%%%..........................~~~~~~~~~.#",
    "#########..........................~~~~~~~~~.#",
    "#:::::::#......................#....~~~~~~~~.#",
    "#:::::::#......................###..~~~~~~~..#",
    "#:::::::#.......##.............###...~~~~~...#",
    "#:::::::#.......##.............####.........##",
    "#::::::::......................######......###",
    "#::::::::......................###############",
    "##############################################",
    "##############################################",
)
WALLS = "#%"
BOUNDS = (0, 0, len(TILES[0]) * TILE, len(TILES) * TILE)
CAVE = (0, 0), (9 * TILE, 9 * TILE)
GENERATOR = (100, 372)
CRYSTALS = ((62, 104), (178, 54), (98, 232))
DOORS = ((970, 150), (970, 420), (660, 82), (660, 494))

Cell = tuple[int, int]


def is_wall(x: float, y: float) -> bool:
    return _tile_at(x, y) in WALLS


def is_water(x: float, y: float) -> bool:
    return _tile_at(x, y) == "~"


def slide(position: Vector2, step: Vector2, radius: float) -> None:
    """Moves a body one axis at a time, so that it slides along a wall and does not stick."""
    for move in (Vector2(step.x, 0), Vector2(0, step.y)):
        x, y = position + move
        if not any(is_wall(x + a, y + b) for a in (-radius, radius) for b in (-radius, radius)):
            position.update(x, y)


def waypoint(start: Vector2, goal: Vector2) -> Vector2:
    """Where to head for next: the goal if it is in sight, or else the next tile on the way."""
    if not any(is_wall(*start.lerp(goal, part / 16)) for part in range(16)):
        return goal
    column, row = _ways_to(_cell(*goal)).get(_cell(*start), _cell(*goal))
    return Vector2(column + 0.5, row + 0.5) * TILE


def _tile_at(x: float, y: float) -> str:
    column, row = _cell(x, y)
    inside = 0 <= row < len(TILES) and 0 <= column < len(TILES[0])
    return TILES[row][column] if inside else "#"


def _cell(x: float, y: float) -> Cell:
    return int(x // TILE), int(y // TILE)


@cache
def _ways_to(goal: Cell) -> dict[Cell, Cell]:
    """For each tile, its neighbour that is nearer to the goal."""
    ways, edge = {goal: goal}, deque([goal])
    while edge:
        column, row = here = edge.popleft()
        for cell in ((column + 1, row), (column - 1, row), (column, row + 1), (column, row - 1)):
            if cell not in ways and not is_wall(cell[0] * TILE, cell[1] * TILE):
                ways[cell] = here
                edge.append(cell)
    return ways
