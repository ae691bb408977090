"""The ready providers, against real pymunk spaces and Panda3D scenes."""

import subprocess
import sys

import numpy as np
import pymunk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from panda3d import core

from oomph import (
    OomphError,
    Panda3DOcclusion,
    PathOcclusion,
    PymunkOcclusion,
    RayOcclusion,
    TileGrid,
)

HOUSE = [
    "..........",
    "....#.....",
    "....#..###",
    "....#..#.#",
    "....D..###",
    "....#.....",
]
coordinate = st.floats(-50, 150) | st.integers(-5, 15).map(lambda tiles: tiles * 10.0)
points = st.tuples(coordinate, coordinate)


def tile(column, row):
    return column * 10 + 5, row * 10 + 5


def test_a_ray_is_all_or_nothing():
    behind_the_wall = RayOcclusion(lambda listener, source: ["hit"] if source[0] > 5 else [])
    assert behind_the_wall((0, 0), (9, 0)) == 1
    assert behind_the_wall((0, 0), (4, 0)) == 0


@pytest.mark.parametrize(
    ("route", "amount"),
    [
        ([(0, 0), (8, 0)], 0),
        ([(0, 0), (4, 3), (8, 0)], 0.25),
        ([(4, 3)], 0.25),
        (np.array([[4, 3]]), 0.25),
        (12, 0.5),
        (np.float32(12), 0.5),
        (7, 0),
        (99, 1),
        (float("inf"), 1),
        (None, 1),
        ([], 1),
    ],
)
def test_a_route_muffles_by_its_detour(route, amount):
    assert PathOcclusion(lambda listener, source: route)((0, 0), (8, 0)) == pytest.approx(amount)


@pytest.mark.parametrize("route", [True, -1, float("nan"), ["north"]])
def test_a_senseless_route_is_an_error(route):
    with pytest.raises(OomphError, match="route"):
        PathOcclusion(lambda listener, source: route)((0, 0), (8, 0))


@given(points, points)
def test_open_ground_is_clear_in_any_direction(here, there):
    grid = TileGrid(np.zeros((10, 10)), tile_size=10)
    assert grid(here, there) == grid.routes()(here, there) == 0


@given(st.integers(0, 2**32))
def test_a_line_finds_the_same_walls_as_small_steps_along_it(seed):
    chance = np.random.default_rng(seed)
    tiles = chance.random((10, 10)) < 0.1
    here, there = chance.uniform(0, 100, (2, 2))
    crossed = {(*cell,) for cell in (np.linspace(here, there, 5_000) // 10).astype(int).tolist()}
    between = crossed - {(*(end // 10),) for end in (here, there)}
    grid = TileGrid(tiles, tile_size=10)
    blocked = any(tiles[row, column] for column, row in between)
    assert grid((*here,), (*there,)) == grid((*there,), (*here,)) == blocked


def test_tiles_stop_sound_or_let_some_through():
    grid = TileGrid(HOUSE, tile_size=10, walls={"#": 1, "D": 0.4})
    assert grid(tile(1, 2), tile(6, 2)) == 1
    assert grid(tile(1, 4), tile(6, 4)) == 0.4
    assert grid(tile(1, 0), tile(9, 0)) == 0
    assert TileGrid(HOUSE, tile_size=10)(tile(1, 4), tile(6, 4)) == 0


def test_a_thin_wall_counts_once_at_any_slant():
    grid = TileGrid([".g."] * 9, tile_size=10, walls={"g": 0.3})
    assert grid(tile(0, 0), tile(2, 7)) == 0.3


def test_a_shot_that_hits_a_wall_is_not_behind_it():
    grid = TileGrid(HOUSE, tile_size=10)
    assert grid(tile(1, 2), (41, 25)) == grid.routes()(tile(1, 2), (41, 25)) == 0


def test_sound_does_not_slip_between_walls_that_meet_at_a_corner():
    grid = TileGrid([".#", "#."], tile_size=10)
    assert grid(tile(0, 0), tile(1, 1)) == grid.routes()(tile(0, 0), tile(1, 1)) == 1
    assert TileGrid([".#", ".."], tile_size=10)(tile(0, 0), tile(1, 1)) == 0


def test_a_route_is_clearer_near_the_gap_and_shut_out_of_a_sealed_room():
    routes = TileGrid(HOUSE, tile_size=10, walls="#D").routes()
    amounts = [routes(tile(1, row), tile(6, row)) for row in range(5)]
    assert amounts == sorted(set(amounts))
    assert amounts[0] == 0
    assert amounts[1] < 0.1
    assert routes(tile(1, 0), tile(8, 3)) == 1


def test_a_door_that_opens_counts_at_once():
    tiles = [[0, 1, 0] for _ in range(3)]
    grid = TileGrid(tiles, tile_size=10)
    routes = grid.routes()
    assert grid(tile(0, 1), tile(2, 1)) == routes(tile(0, 1), tile(2, 1)) == 1
    tiles[0][1] = 0
    assert 0 < routes(tile(0, 1), tile(2, 1)) < 0.5
    tiles[1][1] = 0
    assert grid(tile(0, 1), tile(2, 1)) == 0


def test_a_search_gives_up_at_its_limit():
    grid = TileGrid(HOUSE, tile_size=10)
    assert grid.routes()(tile(1, 2), tile(6, 2)) < 1
    assert grid.routes(search_limit=3)(tile(1, 2), tile(6, 2)) == 1


def test_a_map_can_lie_anywhere_in_any_space():
    usual = TileGrid(HOUSE, tile_size=10).routes()(tile(1, 2), tile(6, 2))
    y_up = TileGrid(HOUSE, tile_size=(10, -10), origin=(100, 60)).routes()
    floor = TileGrid(HOUSE, tile_size=1, origin=(0, 0, -6), plane="xz").routes()
    assert y_up((115, 35), (165, 35)) == pytest.approx(usual)
    assert floor((1.5, 2, -3.5), (6.5, 2, -3.5)) == pytest.approx(usual)
    assert 0 < floor((1.5, 2, -3.5), (6.5, 9, -3.5)) < usual


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: TileGrid("..#\n...", tile_size=1), "splitlines"),
        (lambda: TileGrid([], tile_size=1), "tiles"),
        (lambda: TileGrid(HOUSE, tile_size=0), "tile_size"),
        (lambda: TileGrid(HOUSE, tile_size=1, walls=1), "walls"),
        (lambda: TileGrid(HOUSE, tile_size=1, walls={"#": 2}), "walls"),
        (lambda: TileGrid(HOUSE, tile_size=1, plane="zx"), "plane"),
        (lambda: TileGrid(HOUSE, tile_size=1, plane="xz")((0, 0), (1, 1)), "3D"),
        (lambda: RayOcclusion(True), "is_blocked"),
        (lambda: PathOcclusion([]), "find_route"),
        (lambda: PymunkOcclusion(None), "space"),
        (lambda: PymunkOcclusion(pymunk.Space(), ignore="player"), "ignore"),
        (lambda: Panda3DOcclusion(core.NodePath()), "root"),
        (lambda: Panda3DOcclusion(core.NodePath("render"), mask="walls"), "mask"),
    ],
)
def test_a_mistake_is_named(make, named):
    with pytest.raises(OomphError, match=named):
        make()


@pytest.fixture
def space():
    """A wall from x = 95 to 105."""
    space = pymunk.Space()
    space.add(pymunk.Segment(space.static_body, (100, -50), (100, 50), 5))
    return space


def add_ball(space, x, *offsets):
    body = pymunk.Body(1, 1)
    body.position = x, 0
    space.add(body, *(pymunk.Circle(body, 5, (offset, 0)) for offset in (0, *offsets)))
    return body


def test_a_pymunk_wall_blocks_what_is_behind_it_and_not_what_hits_it(space):
    walls = PymunkOcclusion(space)
    assert walls((0, 0), (200, 0)) == walls((0, 0), (105, 0)) == 1
    assert walls((0, 0), (96, 0)) == walls((0, 0), (200, 200)) == walls((0, 0), (0, 0)) == 0


def test_pymunk_sensors_and_the_bodies_at_both_ends_do_not_block(space):
    add_ball(space, 0, 12)
    add_ball(space, 80)
    (trigger,) = add_ball(space, 40).shapes
    trigger.sensor = True
    assert PymunkOcclusion(space)((0, 0), (80, 0)) == 0
    assert PymunkOcclusion(space)((0, 0), (200, 0)) == 1
    trigger.sensor = False
    assert PymunkOcclusion(space)((0, 0), (80, 0)) == 1


def test_pymunk_bodies_can_be_ignored_or_filtered_out(space):
    crate = add_ball(space, 40)
    assert PymunkOcclusion(space, ignore=crate)((0, 0), (80, 0)) == 0
    next(iter(crate.shapes)).filter = pymunk.ShapeFilter(categories=0b10)
    only_walls = PymunkOcclusion(space, shape_filter=pymunk.ShapeFilter(mask=0b01))
    assert (only_walls((0, 0), (80, 0)), only_walls((0, 0), (200, 0))) == (0, 1)


def add_solid(scene, solid, y):
    path = scene.attach_new_node(core.CollisionNode("solid"))
    path.node().add_solid(solid)
    path.set_y(y)
    return path


SOLIDS = {
    "box": lambda: core.CollisionBox((0, 0, 0), 1, 1, 1),
    "sphere": lambda: core.CollisionSphere(0, 0, 0, 1),
    "capsule": lambda: core.CollisionCapsule((0, 0, -1), (0, 0, 1), 1),
}


@pytest.mark.parametrize("kind", SOLIDS)
def test_a_panda3d_solid_blocks_unless_it_holds_an_end(kind):
    scene = core.NodePath("render")
    add_solid(scene, SOLIDS[kind](), 0)
    add_solid(scene, SOLIDS[kind](), 10)
    walls = Panda3DOcclusion(scene)
    assert walls((0, 0, 0), (0, 10, 0)) == walls((0, 0, 0), (0, 0, 0)) == 0
    assert walls((0, 0, 0), (0, 20, 0)) == walls((0, 20, 0), (0, 0, 0)) == 1
    assert walls((0, 0, 0), (20, 20, 0)) == 0
    assert scene.get_num_children() == 2


def test_a_panda3d_polygon_blocks_from_both_sides():
    scene = core.NodePath("render")
    corners = [core.Point3(x, 0, z) for x, z in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
    add_solid(scene, core.CollisionPolygon(*corners), 5)
    walls = Panda3DOcclusion(scene)
    assert walls((0, 0, 0), (0, 9, 0)) == walls((0, 9, 0), (0, 0, 0)) == 1
    assert walls((0, 0, 0), (0, 5, 0)) == 0


def test_panda3d_masks_choose_what_blocks():
    scene, ends = core.NodePath("render"), ((0, 0, 0.1), (0.2, 9, 0))
    card = core.CardMaker("picture")
    card.set_frame(-1, 1, -1, 1)
    scene.attach_new_node(card.generate()).set_y(7)
    assert Panda3DOcclusion(scene)(*ends) == 0
    assert Panda3DOcclusion(scene, mask=core.GeomNode.get_default_collide_mask())(*ends) == 1
    crate = add_solid(scene, SOLIDS["box"](), 4)
    crate.set_collide_mask(core.BitMask32.bit(1))
    assert Panda3DOcclusion(scene, mask=core.BitMask32.bit(1))(*ends) == 1
    assert Panda3DOcclusion(scene, mask=core.BitMask32.bit(2))(*ends) == 0
    assert Panda3DOcclusion(scene, ignore=[crate])(*ends) == 0
    crate.node().modify_solid(0).set_tangible(False)
    assert Panda3DOcclusion(scene)(*ends) == 0


def test_a_tile_grid_needs_no_other_library():
    program = """
import sys
sys.modules.update(pymunk=None, panda3d=None)
import oomph
grid = oomph.TileGrid([".#."], tile_size=1)
print(grid((0, 0), (2, 0)), grid.routes()((0, 0), (2, 0)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1.0 1.0\n"


@given(st.integers(0, 2**32))
def test_a_route_exists_where_a_flood_reaches_and_is_no_longer_than_its_steps(seed):
    chance = np.random.default_rng(seed)
    tiles = chance.random((12, 12)) < 0.35
    tiles[0, 0] = tiles[11, 11] = False
    steps, edge, reached = 0, {(0, 0)}, {(0, 0)}
    while edge and (11, 11) not in reached:
        beside = {
            (x + dx, y + dy) for x, y in edge for dx, dy in [(0, 1), (1, 0), (0, -1), (-1, 0)]
        }
        edge = {(x, y) for x, y in beside - reached if 0 <= x < 12 > y >= 0 and not tiles[y, x]}
        steps, reached = steps + 1, reached | edge
    amount = TileGrid(tiles, tile_size=10).routes()(tile(0, 0), tile(11, 11))
    if (11, 11) in reached:
        assert amount <= steps / (11 * 2**0.5) - 1 + 1e-9
    else:
        assert amount == 1
