"""Particle styles and their images, and the triangles that a plain `Feel` gives an engine."""

import itertools
import os
import struct
import zlib
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support.feel import Thing

from oomph import Feel, OomphError, ParticleStyle, Response, Space, Viewpoint
from oomph import handlers as fx
from oomph.native.paths import available_paths

EYE = Viewpoint((0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, -1), 1.0, (640, 360), True)


def flat(color, side=8):
    return np.full((side, side, 4), (*color, 255), np.uint8)


def colors_drawn(feel):
    """The texel in the middle of each quad."""
    middles = feel.graphics.triangles()[:, 3:5].reshape(-1, 6, 2).mean(axis=1)
    atlas = feel.graphics.atlas
    return [tuple(atlas[int(v * len(atlas)), int(u * atlas.shape[1]), :3]) for u, v in middles]


@pytest.fixture
def load(tmp_path):
    Image.fromarray(np.hstack([flat((255, 0, 0)), flat((0, 0, 255))])).save(tmp_path / "leaf.png")

    def loaded(*lines, feel=None):
        (tmp_path / "feel.toml").write_text("\n".join(["[particles.leaves]", *lines]))
        feel = feel or Feel(space=Space.SCREEN)
        feel.load(tmp_path / "feel.toml")
        return feel

    return loaded


@pytest.mark.parametrize("written", ['"leaf.png"', '"LEAF.PNG"', r"'.\leaf.png'"])
def test_a_file_defines_a_style_with_an_image_beside_it(load, written):
    feel = load(f"image = {written}", "frames = [2, 1]", "lifetime = 1")
    feel.play(fx.Particles(style="leaves", count=1))
    assert colors_drawn(feel) == [(255, 0, 0)]
    feel.update(0.6)
    assert colors_drawn(feel) == [(0, 0, 255)]


@pytest.mark.parametrize("mode", ["P", "L", "LA", "RGB", "1"])
def test_any_kind_of_png_is_read(load, tmp_path, mode):
    Image.new("RGB", (3, 5), "white").convert(mode).save(tmp_path / "plain.png")
    feel = load('image = "plain.png"')
    feel.particles.emit(1, style="leaves")
    assert colors_drawn(feel) == [(255, 255, 255)]


def png_header(width, height):
    body = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n\0\0\0\r" + body + struct.pack(">I", zlib.crc32(body)) + b"\0\0\0\0IDAT"
    )


@pytest.mark.parametrize(
    ("contents", "more", "message"),
    [
        (None, "", "no 'bad.png'"),
        (b"", "", "unknown format"),
        (b"\xff\xd8\xff\xe0" + bytes(40), "", "unknown format"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 8 8\n%%EndComments\n", "", "PostScript"),
        (b"version https://git-lfs", "", "Git LFS"),
        (png_header(8, 8), "", "cannot be read"),
        (png_header(8193, 4096), "", "8193 × 4096 pixels, and .* 33,554,432 pixels in all"),
        (png_header(10, 8), "frames = [4, 1]", "frames of 4 × 1 do not fit"),
    ],
)
def test_a_bad_image_is_an_error_at_load_that_names_the_file_and_key(
    load, tmp_path, contents, more, message
):
    if contents is not None:
        (tmp_path / "bad.png").write_bytes(contents)
    feel = Feel()
    with pytest.raises(OomphError, match=rf"feel\.toml.*particles\.leaves.*{message}") as error:
        load('image = "bad.png"', more, feel=feel)
    assert "bad.png" in str(error.value)
    assert "leaves" not in feel.particles.styles


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ParticleStyle(shape="stars"), "star"),
        (lambda: ParticleStyle(image="a.png", shape="star"), "no shape"),
        (lambda: ParticleStyle(frames=(2, 2)), "needs an image"),
        (lambda: ParticleStyle(emitter="ring"), "radius"),
        (lambda: ParticleStyle(image=3), "image"),
        (lambda: fx.Particles(style=ParticleStyle(image="a.png")), "register_style"),
        (lambda: Feel().register_style("a", ParticleStyle(image=object())), "image must be"),
        (lambda: Feel().play(fx.Particles(style="sparks")), "did you mean 'spark'"),
        (lambda: Feel().graphics.triangles("back"), "layer"),
    ],
)
def test_a_mistake_in_a_style_is_named(make, message):
    with pytest.raises(OomphError, match=message):
        make()


def test_particles_in_the_air_keep_their_picture_through_a_reload_and_a_repacking(load):
    feel = load('image = "leaf.png"', "frames = [2, 1]", "lifetime = 100")
    feel.particles.emit(1, style="leaves")
    load('shape = "star"', feel=feel)
    for shade in range(20):
        style = ParticleStyle(image=flat((0, shade, 0), 400), lifetime=1)
        feel.particles.emit(1, style=style)
        assert colors_drawn(feel) == [(255, 0, 0), (0, shade, 0)]
        feel.update(1)
    assert len(feel.graphics.atlas) == 1024


def test_pictures_that_do_not_fit_together_lose_detail_and_all_show():
    feel = Feel()
    for shade in range(4):
        feel.particles.emit(1, style=ParticleStyle(image=flat((shade, 0, 0), 2048), size=2000))
    assert colors_drawn(feel) == [(shade, 0, 0) for shade in range(4)]


RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def frames_shown(feel, style="leaves"):
    """The colours that one particle goes through in a life of a second."""
    feel.particles.emit(1, style=style, lifetime=1)
    shown = []
    while feel.particles.count:
        shown += colors_drawn(feel)
        feel.update(0.04)
    return [tuple(map(int, color)) for color, _ in itertools.groupby(shown)]


@pytest.mark.parametrize("suffix", ["jpg", "bmp", "gif", "webp", "tga", "tiff"])
def test_any_format_that_pillow_knows_is_read(load, tmp_path, suffix):
    Image.new("RGB", (8, 8), RED).save(tmp_path / f"a.{suffix}")
    assert frames_shown(load(f'image = "a.{suffix}"')) == [pytest.approx(RED, abs=3)]


@pytest.mark.parametrize(
    ("name", "grey"), [("a.png", np.uint16(20_000)), ("a.tiff", np.float32(0.305))]
)
def test_deep_grey_keeps_its_shade(load, tmp_path, name, grey):
    Image.fromarray(np.full((8, 8), grey)).save(tmp_path / name)
    assert frames_shown(load(f'image = "{name}"')) == [(78, 78, 78)]


def test_a_photo_is_turned_as_its_camera_noted(load, tmp_path):
    (exif := Image.Exif())[0x0112] = 6  # a quarter turn clockwise
    Image.fromarray(np.hstack([flat(RED, 32), flat(BLUE, 32)])[..., :3]).save(
        tmp_path / "a.jpg", exif=exif
    )
    shown = frames_shown(load('image = "a.jpg"', "frames = [1, 2]"))
    assert shown == [pytest.approx(color, abs=3) for color in (RED, BLUE)]


def test_a_list_of_pictures_or_an_animated_file_is_a_flipbook(load, tmp_path):
    pictures = [Image.fromarray(flat(color)) for color in (RED, GREEN, BLUE)]
    pictures[0].save(tmp_path / "a.gif", save_all=True, append_images=pictures[1:])
    assert frames_shown(load('image = "a.gif"')) == [RED, GREEN, BLUE]
    feel = load('image = ["leaf.png", "LEAF.png"]', "frames = [2, 1]")
    assert frames_shown(feel) == [RED, BLUE, RED, BLUE]
    uneven = ParticleStyle(image=[flat(BLUE, 5), pictures[1], flat(RED, 20)])
    assert frames_shown(feel, uneven) == [BLUE, GREEN, RED]
    with pytest.raises(OomphError, match="of one size"):
        feel.register_style("a", ParticleStyle(image=[flat(RED), flat(RED, 4)], frames=(2, 2)))


def test_a_wide_sheet_plays_at_its_own_size_without_its_empty_cells():
    cells = [flat((shade, 0, 0), 600) for shade in range(1, 10)] + [np.zeros((600, 600, 4))] * 3
    feel = Feel(space=Space.SCREEN)
    feel.register_style("a", ParticleStyle(image=np.hstack(cells).astype("u1"), frames=(12, 1)))
    assert frames_shown(feel, "a") == [(shade, 0, 0) for shade in range(1, 10)]
    feel.particles.emit(1, style="a")
    assert feel.particles.sizes[0] == 600
    assert len(frames_shown(Feel(), feel.particles.styles["a"].replace(frames=(4, 1)))) == 3


def test_an_image_is_read_again_only_if_its_file_has_changed(load, tmp_path):
    feel = load('image = "leaf.png"')
    with mock.patch.object(Image, "open", side_effect=AssertionError):
        load('image = "leaf.png"', "drag = 1", feel=feel)
    Image.fromarray(flat(GREEN)).save(tmp_path / "leaf.png")
    assert frames_shown(load('image = "leaf.png"', "drag = 2", feel=feel)) == [GREEN]


def test_the_plain_arrays_have_the_colour_of_each_ones_picture(load):
    feel = load('image = "leaf.png"', "frames = [2, 1]", "lifetime = 1", "colors = [0.5, 1, 1]")
    feel.particles.emit(1, style="leaves")
    assert feel.particles.colors[0] == pytest.approx((0.5, 0, 0, 1))
    feel.update(0.6)
    assert feel.particles.colors[0] == pytest.approx((0, 0, 1, 1))
    feel.play("explosion", at=(0, 0))
    feel.update(1 / 60)
    red, _, blue, _ = np.median(feel.particles.colors, axis=0)
    assert red > 0.9 > 0.5 > blue


@pytest.mark.parametrize("space", [Space.SCREEN, Space.Z_UP])
def test_particles_start_on_their_emitter(space):
    def starts(emitter, **options):
        feel = Feel(space=space, seed=1)
        feel.particles.emit(400, style=ParticleStyle(emitter=emitter, radius=10), **options)
        return feel.particles.positions

    assert np.linalg.norm(starts("ring"), axis=1) == pytest.approx(10, abs=0.03)
    area = np.linalg.norm(starts("area"), axis=1)
    assert (area.min() < 2, 9.5 < area.max() < 10.03) == (True, True)
    line = starts("line", direction=space.up)
    assert np.ptp(line, axis=0) == pytest.approx((20, 0, 0), abs=0.3)


@pytest.mark.parametrize("fps", [7, 15, 60, 240])
def test_a_jet_is_an_even_stream_at_any_frame_rate(fps):
    feel, nozzle = Feel(space=Space.SCREEN), Thing()
    way = {"speed": 600, "spread": 0, "direction": (1, 0), "gravity": 0, "drag": 0}
    feel.play(
        fx.Particles(mode="trail", count=400, duration=None, lifetime=0.5, **way), target=nozzle
    )
    for _ in range(fps):
        feel.update(1 / fps)
    assert feel.particles.count == pytest.approx(200, abs=1)
    assert np.diff(np.sort(feel.particles.positions[:, 0])) == pytest.approx(1.5, abs=0.01)


def test_a_delayed_burst_is_as_old_as_its_moment():
    feel = Feel()
    way = {"speed": 10, "spread": 0, "direction": (1, 0, 0), "gravity": 0, "drag": 0}
    feel.play(fx.Particles(count=1, delay=0.03, lifetime=1, **way), at=(0, 0, 0))
    feel.update(0.1)
    assert feel.particles.positions[0, 0] == pytest.approx(0.7, abs=0.01)


@pytest.mark.parametrize("delay", [0, 0.01])
def test_no_burst_is_too_short_to_be_seen(delay):
    feel = Feel()
    feel.play(fx.Particles(count=5, lifetime=0.01, delay=delay))
    feel.update(0.1)
    assert (feel.particles.colors[:, 3] > 0.9).sum() == 5
    feel.update(0.1)
    assert feel.at_rest


def test_each_burst_keeps_its_own_clock():
    feel = Feel()
    way = {"count": 1, "speed": 1, "spread": 0, "direction": (1, 0, 0), "gravity": 0, "drag": 0}
    burst = fx.Particles(lifetime=9, **way)
    for response in (burst, burst.replace(clock="game"), Response([burst], pausable=False)):
        feel.play(response, at=(0, 0, 0))
    feel.time_scale = 0.25
    feel.update(1)
    feel.paused = True
    feel.update(1)
    assert feel.particles.positions[:, 0] == pytest.approx([1, 0.25, 2], abs=0.01)


def test_intensity_enlarges_a_single_sprite_and_does_not_copy_it():
    feel = Feel()
    feel.play(fx.Particles(count=1, size=3, scales="size"), intensity=2.25)
    assert feel.particles.sizes.tolist() == [4.5]


def test_no_particle_fills_the_view_of_a_camera_that_is_among_them():
    feel = Feel()
    feel.graphics.viewpoint = EYE
    cloud = ParticleStyle(shape="smoke", emitter="area", radius=6, size=2, speed=0)
    feel.particles.emit(500, style=cloud)
    corners = feel.graphics.triangles().reshape(-1, 6, 10)[:, 0]
    share, opacity = 2 / -corners[:, 2], corners[:, 8]
    assert 0 < share.min() < share.max() < 1.05
    assert opacity[share < 0.45].min() == 1 > 0.5 > opacity[share > 0.85].max()


RANGES = st.tuples(st.floats(0, 3), st.floats(0, 3)).map(sorted)
STYLES = st.builds(
    ParticleStyle,
    shape=st.sampled_from(["spark", "shard"]),
    frame_rate=st.none() | st.floats(0, 30),
    emitter=st.sampled_from(["line", "ring", "area"]),
    radius=st.floats(0.1, 5),
    **dict.fromkeys(["speed", "lifetime", "size", "spin"], RANGES),
    **dict.fromkeys(["gravity", "drag", "stretch"], st.floats(0, 9)),
    colors=st.just(["red", "gold", "white"]),
)


@settings(max_examples=40)
@given(STYLES, st.integers(1, 40), st.sampled_from([Space.PLANE, Space.Y_UP]), st.booleans())
def test_every_vector_path_lays_out_what_the_scalar_twin_does(style, count, space, pixel_art):
    laid = []
    for path in available_paths():
        feel = Feel(space=space, seed=1)
        feel.graphics.pixel_art = pixel_art
        feel.graphics.viewpoint = EYE._replace(at=(0, 0, 9), perspective=space.dimensions == 3)
        with mock.patch.dict(os.environ, OOMPH_VECTOR=path):
            feel.particles.emit(count, style=style)
        feel.update(0.4)
        laid.append((feel.graphics.triangles().tobytes(), feel.particles.positions.tobytes()))
        assert np.isfinite(feel.graphics.triangles()).all()
    assert len(set(laid)) == 1


def test_the_atlas_takes_its_largest_size_only_when_it_must_and_gives_it_back():
    feel = Feel(space=Space.SCREEN)

    def show(shade):
        feel.particles.emit(1, style=ParticleStyle(image=flat((shade, 0, 0), 440)))
        return len(feel.graphics.atlas)

    def pass_by(shade):
        feel.particles.clear()
        return show(shade)

    assert max(show(shade) for shade in range(3)) == 2048
    feel.particles.clear()  # so it will be packed again while the next fill more than half of it
    assert max(show(shade) for shade in range(11)) == 2048
    assert max(show(shade) for shade in range(10)) == 4096
    assert any(pass_by(shade) == 2048 for shade in range(70))
    feel.update(0.01)
    assert len(set(colors_drawn(feel))) == 1
