"""The pixel kernels, against the same effects written out in floating point."""

import os
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from oomph.native.paths import available_paths
from oomph.native.pixels import Painter, Picture
from oomph.stage.frame import Frame
from oomph.stage.screen import Screen

REST = {"zoom": 1, "tint": (1, 1, 1), "bloom_sigma": 6}
GUARD = 0xA5
ATLAS = np.full((16, 32, 4), 255, np.uint8)  # white on the left, and noise on the right
ATLAS[:, 16:, :3] = np.random.default_rng(2).integers(0, 256, (16, 16, 3))


def painter_on(path):
    with mock.patch.dict(os.environ, OOMPH_VECTOR=path):
        return Painter()


PAINTERS = {path: painter_on(path) for path in available_paths()}


def painted(
    image, effects=None, particles=None, *, path=None, rgb=(0, 1, 2), crisp=False, atlas=ATLAS
):
    """Runs the kernels on a copy that lies, unaligned, among bytes that must not change."""
    height, width, depth = image.shape
    memory = np.full((height + 2, width * depth + 37), GUARD, np.uint8)
    inside = memory[1:-1, 1 : 1 + width * depth]
    inside[:] = image.reshape(height, -1)
    pitch = memory.shape[1]
    picture = Picture(memory.ravel()[pitch + 1 :], width, height, pitch, depth, rgb, crisp)
    painter = PAINTERS[path] if path else Painter()
    if particles is not None:
        painter.draw_quads(picture, np.array(particles, np.float32).T.copy(), atlas, (0, 0), (1, 1))
    painter.apply(picture, REST | (effects or {}))
    result = inside.reshape(image.shape).astype(int)
    inside[:] = GUARD
    assert (memory == GUARD).all()
    return result


def noise(width=101, height=67, depth=3):
    return np.random.default_rng(1).integers(0, 256, (height, width, depth), np.uint8)


def sampled(image, x, y):
    planes = np.moveaxis(image, 2, 0).astype(float)
    return np.dstack([ndimage.map_coordinates(p, [y, x], order=1, mode="mirror") for p in planes])


def centred(image):
    y, x = np.indices(image.shape[:2])
    middle = complex(image.shape[1] - 1, image.shape[0] - 1) / 2
    return x + 1j * y - middle, middle


def quad(x, y, across, down, *, region=(1, 1, 8, 8), color=(1, 1, 1, 1)):
    """A parallelogram from its top left corner. Its two sides are complex numbers."""
    corners = complex(x, y) + np.array([0, across, across + down, down])
    return [*(part for at in corners for part in (at.real, at.imag, 0)), *region, *color, 0]


@pytest.mark.parametrize(("roll", "zoom"), [(0, 1), (3, 1), (-40, 1.3), (0, 0.8)])
def test_the_camera_moves_the_picture_and_mirrors_it_past_its_edges(roll, zoom):
    image = noise()
    points, middle = centred(image)
    source = points * np.exp(-1j * np.radians(roll)) / zoom + middle + (5 - 3j)
    result = painted(image, {"offset": (5, -3), "roll": roll, "zoom": zoom})
    assert abs(result - sampled(image, source.real, source.imag)).max() <= 2


@pytest.mark.parametrize(
    ("roll", "zoom"), [(2, 1), (-1.2, 1.05), (0, 1.1), (0.5, 0.92), (0, 1.001)]
)
def test_a_slight_move_is_made_in_two_passes_that_come_close_to_one(roll, zoom):
    image = noise(301, 67)
    points, middle = centred(image)
    source = points * np.exp(-1j * np.radians(roll)) / zoom + middle + (5 - 3j)
    effects = {"offset": (5, -3), "roll": roll, "zoom": zoom}
    results = [painted(image, effects, path=path) for path in PAINTERS]
    error = abs(results[0] - sampled(image, source.real, source.imag))
    assert error.mean() < 0.5 + 0.15 * abs(roll)
    assert error.max() < 3 + 1.5 * abs(roll)
    assert all((result == results[0]).all() for result in results)


@pytest.mark.parametrize("wavelength", [300, 170, 125, 60])
def test_a_ripple_sways_rows_and_columns_however_steep_it_is(wavelength):
    def waves(at):
        turns = at / wavelength * np.array([1, 1.7])[:, None, None] + [[[0.3]], [[-0.3]]]
        turns -= turns.round()
        return np.tensordot([0.7, 0.3], turns * (8 - 16 * abs(turns)), 1)

    image = ndimage.gaussian_filter(noise(401, 90), (1, 1, 0))
    y, x = np.indices(image.shape[:2])
    expected = sampled(image, x + 7 * waves(y + 0.5), y + 7 * 0.6 * waves(0.6 * (x + 0.5)))
    effects = {"ripple": 7, "ripple_rate": 1 / wavelength, "ripple_phase": 0.3}
    results = [painted(image, effects, path=path) for path in PAINTERS]
    assert abs(results[0] - expected).max() <= 5
    assert all((result == results[0]).all() for result in results)


def test_a_ring_pushes_outward_by_its_strength_and_leaves_the_rest():
    image = noise()
    points, middle = centred(image)
    bump = np.maximum(1 - ((abs(points) - 20) / 8) ** 2, 0) ** 2
    source = points * (1 - 3 * bump / np.maximum(abs(points), 1)) + middle
    result = painted(image, {"ring_count": 1, "rings": [(50.5, 33.5, 20, 8, 3)]})
    assert abs(result - sampled(image, source.real, source.imag)).max() <= 2
    assert (result == image)[bump == 0].all()


def test_chromatic_moves_red_out_and_blue_in():
    image = noise()
    points, middle = centred(image)
    result = painted(image, {"chromatic": 4})
    for channel, shift in enumerate([-4, 0, 4]):
        source = points * (1 + shift / (np.hypot(101, 67) / 2)) + middle
        assert abs(result - sampled(image, source.real, source.imag))[..., channel].max() <= 2


@pytest.mark.parametrize("sigma", [0.6, 1.9, 2, 3.8, 4, 8, 11.9, 12, 24])
def test_a_blur_is_a_gaussian_with_no_blocks_at_any_width(sigma):
    y, x = np.indices((240, 320))
    shapes = (np.hypot(x - 131, y - 110) < 41) | ((abs(x - 205) < 14) & (abs(y - 120) < 50))
    image = np.dstack([shapes * 255] * 3).astype(np.uint8)
    gaussian = ndimage.gaussian_filter(image.astype(float), (sigma, sigma, 0), mode="nearest")
    assert abs(painted(image, {"blur": sigma}) - gaussian).max() <= 10


def test_bloom_spreads_only_what_is_bright():
    image = np.full((96, 160, 3), 40, np.uint8)
    image[40:56, 30:46], image[40:56, 110:126] = 255, 150
    gained = painted(image, {"bloom": 1, "bloom_threshold": 0.6}) - image
    assert gained[48, 49, 0] > gained[48, 55, 0] > 5
    assert gained.min() == gained[:, 80:].max() == 0


@given(
    changes=st.tuples(st.floats(-1, 2), st.floats(-1, 2), st.floats(-1, 1)),
    colors=st.tuples(*[st.tuples(*[st.floats(0, 1)] * 3)] * 3),
    vignette=st.floats(0, 1),
    fade=st.floats(0, 1),
)
def test_grade_vignette_and_fade_apply_in_that_order(changes, colors, vignette, fade):
    image = noise(33, 21)
    (saturation, contrast, brightness), (tint, edge, veil) = changes, colors
    c = image / 255
    c += (c - (c @ [0.299, 0.587, 0.114])[..., None]) * saturation
    c = np.clip((c + (c - 0.5) * contrast + brightness) * tint, 0, 1)
    points, _ = centred(image)
    t = np.clip((np.hypot(points.real / 33, points.imag / 21) * 2**0.5 - 0.3) / 0.7, 0, 1)
    c += (edge - c) * (vignette * t * t * (3 - 2 * t))[..., None]
    c += (veil - c) * fade
    effects = {"saturation": saturation, "contrast": contrast, "brightness": brightness}
    effects |= {"tint": tint, "vignette": vignette, "vignette_color": edge}
    result = painted(image, effects | {"fade": fade, "fade_color": veil})
    assert abs(result - c * 255).max() <= 6


def test_the_vignette_of_a_large_picture_is_smooth_from_row_to_row():
    image = np.full((720, 90, 3), 255, np.uint8)
    points, _ = centred(image)
    t = np.clip((np.hypot(points.real / 90, points.imag / 720) * 2**0.5 - 0.3) / 0.7, 0, 1)
    result = painted(image, {"vignette": 1})[..., 0]
    assert abs(result - 255 * (1 - t * t * (3 - 2 * t))).max() <= 2.5


@pytest.mark.parametrize("level", [0, 1, 127, 254, 255])
@pytest.mark.parametrize("sigma", [0, 0.31, 1, 2, 5, 9, 40, 500])
def test_a_flat_picture_stays_exactly_flat(level, sigma):
    image = np.full((41, 59, 4), level, np.uint8)
    effects = {"blur": sigma, "roll": 7, "zoom": 0.7, "chromatic": 3, "saturation": 0.7}
    assert (painted(image, effects) == level).all()


def test_pixel_art_gains_no_new_colours_when_it_moves():
    image = noise() // 128 * 255
    effects = {"roll": 4, "zoom": 1.1, "chromatic": 2.5, "ring_count": 1}
    effects["rings"] = [(50, 30, 20, 8, 3)]
    particles = [quad(20.3, 20.1, 9 + 4j, 7j)]
    assert set(np.unique(painted(image, effects, particles, crisp=True))) == {0, 255}


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize(("times", "crisp"), [(1, False), (1, True), (3, True), (9, True)])
def test_a_quad_shows_its_region_texel_for_texel(turns, times, crisp):
    side, way = 8 * times, 1j**turns
    corner = complex(40, 40) - side / 2 * (1 + 1j) * way
    corner += (0.5 + 0.5j) * (side % 2)
    tile = quad(corner.real, corner.imag, side * way, side * way * 1j, region=(20, 4, 8, 8))
    result = painted(np.zeros((80, 80, 3), np.uint8), particles=[tile], crisp=crisp)
    expected = np.rot90(ATLAS[4:12, 20:28, :3], -turns).repeat(times, 0).repeat(times, 1)
    assert (result == np.pad(expected, [(40 - side // 2,) * 2] * 2 + [(0, 0)])).all()


@pytest.mark.parametrize("side", [8, 70])
@pytest.mark.parametrize(
    ("color", "expected"), [((0.5, 0, 0, 0.5), (178, 50, 100)), ((0.5, 0, 1, 0), (228, 100, 255))]
)
def test_a_quad_covers_the_picture_or_adds_to_it(side, color, expected):
    image = np.full((80, 80, 3), (100, 100, 200), np.uint8)
    result = painted(image, particles=[quad(5, 5, side, side * 1j, color=color)])
    assert abs(result[5 : 5 + side, 5 : 5 + side] - expected).max() <= 1
    assert (result != image).any(axis=2).sum() == side * side


@pytest.mark.parametrize(("inner", "outer"), [(0, 6), (0, 15), (11, 12), (13, 18), (17, 30)])
@pytest.mark.parametrize(("across", "down"), [(90 + 30j, -30 + 90j), (70j, 110 - 20j), (25, 20j)])
def test_a_large_quad_loses_nothing_by_skipping_what_is_clear(inner, outer, across, down):
    atlas = noise(48, 48, 4)
    away = abs(centred(atlas)[0])
    atlas[(away < inner) | (away > outer)] = 0
    corner = 50.2 + 40.7j - (across + down) / 2
    shown = quad(corner.real, corner.imag, across, down, region=(6, 6, 36, 36), color=(1, 1, 1, 0))
    y, x = np.indices((80, 100))
    place = x + 0.5 + 1j * (y + 0.5) - corner
    u, v = (
        (place / side).imag / (own / side).imag for own, side in ((across, down), (down, across))
    )
    inside = (u >= 0) & (u < 1) & (v >= 0) & (v < 1)
    expected = sampled(atlas[..., :3], 5.5 + 36 * u, 5.5 + 36 * v) * inside[..., None]
    clear_of_edges = np.minimum(abs(abs(u - 0.5) - 0.5), abs(abs(v - 0.5) - 0.5)) > 1e-4
    black = np.zeros((80, 100, 3), np.uint8)
    results = [painted(black, particles=[shown], path=path, atlas=atlas) for path in PAINTERS]
    assert abs(results[0] - expected)[clear_of_edges].max() <= 2.5
    assert all((result == results[0]).all() for result in results)


def test_quads_that_share_an_edge_leave_no_gap_and_no_overlap():
    ways = np.exp(1j * np.linspace(0.1, 3, 12))
    outer, inner = 50.3 + 5.1j + 45 * ways, 50.3 + 5.1j + 20 * ways
    ribbon = []
    for corners in zip(outer, outer[1:], inner[1:], inner, strict=False):
        places = [part for at in corners for part in (at.real, at.imag, 0)]
        ribbon.append([*places, 1, 1, 8, 8, 0.25, 0.25, 0.25, 0, 0])
    light = painted(np.zeros((60, 100, 3), np.uint8), particles=ribbon)[..., 0]
    assert set(np.unique(light)) == {0, 64}
    assert (ndimage.binary_fill_holes(light) == (light > 0)).all()
    assert ndimage.label(light)[1] == 1


@pytest.mark.parametrize("blur", [0, 1, 9])
@pytest.mark.parametrize("depth", [3, 4])
def test_two_threads_draw_the_same_picture_as_one(blur, depth):
    effects = REST | {"roll": 2, "zoom": 1.05, "chromatic": 5, "bloom": 1, "vignette": 0.7}
    effects |= {"blur": blur, "ring_count": 1, "rings": [(400, 300, 90, 40, 9)]}
    effects |= {"light_count": 1, "lights": [(500, 200, 150, 0, 1, 0.5, 0)], "letterbox": 30}
    effects |= {"pixelate": 7, "crt": 1, "crt_curvature": 0.04, "crt_spacing": 3}
    results = []
    for cores in (1, 2, 2, 2):
        image = noise(1600, 1001, depth)
        picture = Picture(image, 1600, 1001, 1600 * depth, depth, (0, 1, 2), False)
        with mock.patch("os.cpu_count", return_value=cores):
            Painter().apply(picture, effects)
        results.append(image)
    assert all((image == results[0]).all() for image in results[1:])
    # A picture whose rows are not whole words is copied first, and this one is not.
    assert (painted(noise(1600, 1001, depth), effects) == results[0]).all()


def effects_of(number):
    color = st.tuples(number, number, number)
    names = "roll zoom chromatic blur bloom bloom_threshold bloom_sigma saturation contrast"
    names += " ripple ripple_rate ripple_phase letterbox pixelate crt crt_curvature crt_spacing"
    optional = dict.fromkeys([*names.split(), "brightness", "vignette", "fade"], number)
    optional |= dict.fromkeys(["tint", "darkness", "vignette_color", "fade_color"], color)
    optional |= {"offset": st.tuples(number, number), "ring_count": st.integers(0, 2)}
    optional |= {"light_count": st.just(1), "lights": st.tuples(st.tuples(*[number] * 7))}
    return st.fixed_dictionaries(
        {"rings": st.tuples(*[st.tuples(*[number] * 5)] * 2)}, optional=optional
    )


ANY_NUMBER = st.one_of(st.floats(0, 1), st.floats(-40, 40), st.floats(width=32))
SIDES = st.complex_numbers(max_magnitude=20)
TILES = st.builds(
    quad,
    *(st.floats(-9, 70), st.floats(-9, 40), SIDES, SIDES),
    region=st.just((18, 2, 12, 12)),
    color=st.tuples(*[st.floats(0, 1)] * 4),
)
ANY_SCENE = {
    "size": st.tuples(st.integers(1, 70), st.integers(1, 40)),
    "effects": effects_of(ANY_NUMBER),
    "particles": st.lists(st.one_of(st.tuples(*[ANY_NUMBER] * 21), TILES), min_size=1, max_size=10),
    "crisp": st.booleans(),
}


@given(depth=st.sampled_from([3, 4]), **ANY_SCENE)
def test_every_path_matches_the_scalar_twin_and_stays_inside_the_picture(
    depth, size, effects, particles, crisp
):
    image = noise(*size, depth)
    twin = painted(image, effects, particles, path="scalar", crisp=crisp)
    for path in PAINTERS:
        assert (painted(image, effects, particles, path=path, crisp=crisp) == twin).all()


@given(order=st.permutations(range(4)), **ANY_SCENE)
def test_the_order_and_number_of_channels_make_no_difference(
    order, size, effects, particles, crisp
):
    image = noise(*size)
    shuffled = np.full((*image.shape[:2], 4), 255, np.uint8)
    shuffled[..., order[:3]] = image
    result = painted(shuffled, effects, particles, rgb=order[:3], crisp=crisp)
    assert (result[..., order[:3]] == painted(image, effects, particles, crisp=crisp)).all()
    assert (result[..., order[3]] == 255).all()


@pytest.mark.parametrize("shift", [(0, 0), (9, 0), (-9, 4), (0, -6)])
@pytest.mark.parametrize(("roll", "zoom"), [(0, 1), (3, 1), (-2, 1.04), (1, 1.3), (0, 0.9)])
def test_a_screen_knows_which_places_its_move_shows_twice(shift, roll, zoom):
    move = Screen(Frame(2, roll=roll, zoom=zoom), (160, 100), lambda _: None, shift)
    for x, y in (3, 50), (156, 50), (80, 2), (80, 97), (2, 3), (157, 96), (80, 50):
        image = np.zeros((100, 160, 3), np.uint8)
        image[y, x] = 255
        ys, xs = painted(image, move.values())[..., 0].nonzero()
        seen = complex(*move.moved(x + 0.5, y + 0.5))
        twice = (abs(xs + 0.5 + 1j * (ys + 0.5) - seen) > 3).any()
        warned = move.mirrors(np.array([x, x + 1]), np.array([y, y + 1]))
        assert warned >= twice
        if zoom == 1.3 or (not roll and zoom == 1 and (x == 80 or y == 50)):
            assert warned == twice
