"""pyglet and arcade games as people write them: their own physics, kills, framebuffers and pads."""

import gc
import importlib
import os
import subprocess
import sys
from unittest.mock import MagicMock, Mock, patch

import numpy as np
import pytest
from support.games import FLAT, in_game
from support.games.base import DARK, HERO, HERO_SIZE, STEP, box, where
from support.needs import ROOT

from oomph import OomphError, OomphWarning, Response, handlers

YELLOW, PURE_YELLOW = (1, 1, 0), (255, 255, 0)
SQUARE = (0, 0, HERO_SIZE, HERO_SIZE)
KILL = handlers.Flash(color=YELLOW, duration=0.05), handlers.HitStop(duration=0.2)


def assert_follows_game_time(game, tick):
    """`tick` moves the hero, by 3 pixels at full speed. It is the body of the manual's loop."""

    def travel(frames):
        start = game.feel.listener.locate(game.hero)[0]
        for _ in range(frames):
            game.feel.update(STEP)
            for _ in range(game.feel.steps(60)):
                tick()
        return game.feel.listener.locate(game.hero)[0] - start

    assert travel(10) == pytest.approx(30)
    game.play(handlers.HitStop(duration=10 * STEP))
    assert travel(10) == 0
    game.play(handlers.SlowMotion(scale=0.3, duration=2))
    assert travel(100) == pytest.approx(90, abs=3)
    game.feel.stop_all()


@in_game("arcade")
def test_arcades_physics_engines_stand_still_in_a_stop_and_slow_down(game):
    import arcade

    game.hero.change_x = 3
    platformer = arcade.PhysicsEnginePlatformer(game.hero, gravity_constant=0)
    assert_follows_game_time(game, platformer.update)
    assert_follows_game_time(game, arcade.PhysicsEngineSimple(game.hero).update)
    physics = arcade.PymunkPhysicsEngine()
    physics.add_sprite(game.hero)
    physics.set_velocity(game.hero, (180, 0))
    assert_follows_game_time(game, physics.step)


@in_game("pyglet")
def test_a_pyglet_game_on_pymunk_stands_still_in_a_stop_and_slows_down(game):
    import pymunk

    space, body = pymunk.Space(), pymunk.Body(1, 1)
    body.position, body.velocity = game.point(0, 0), (180, 0)
    space.add(body)

    def tick():
        space.step(1 / 60)
        game.hero.x = body.position.x

    assert_follows_game_time(game, tick)


@in_game("arcade")
def test_a_force_that_is_held_through_a_stop_does_not_pile_up(game):
    import arcade

    physics, ticks = arcade.PymunkPhysicsEngine(), 0
    physics.add_sprite(game.hero, mass=1)
    game.play(handlers.HitStop(duration=0.1))
    while ticks < 3:
        game.feel.update(STEP)
        for _ in range(game.feel.steps(60)):
            physics.apply_force(game.hero, (600, 0))
            physics.step(1 / 60)
            ticks += 1
    assert physics.get_physics_object(game.hero).body.velocity.x == pytest.approx(30)


def assert_lingers(game):
    assert box(where(game.after(STEP), PURE_YELLOW)) == SQUARE
    assert np.array_equal(game.after(0.1), game.rest)  # the flash is over, and the stop is not
    assert not where(game.after(0.1), HERO, 100).any()


@in_game(*FLAT)
def test_an_enemy_that_is_removed_as_it_is_hit_is_drawn_through_its_flash_and_the_stop(game):
    game.play(*KILL)
    game.remove_hero()
    assert game.feel.listener.locate(game.hero)[:2] == game.point(0, 0)
    assert_lingers(game)


@in_game(*FLAT)
def test_an_enemy_that_is_collected_too_is_still_drawn(game):
    game.play(*KILL)
    game.remove_hero()
    game.hero = None
    gc.collect()
    assert_lingers(game)


@in_game("pyglet")
def test_a_pyglet_sprite_lingers_if_it_is_dropped_or_leaves_its_batch(game):
    game.play(*KILL)
    game.hero.batch = None
    assert_lingers(game)
    game.hero.batch = game.batch
    game.play(handlers.Spin(duration=None))
    game.step()
    game.hero = None
    assert not where(game.after(STEP), HERO, 100).any()


@in_game("arcade")
def test_an_arcade_sprite_may_be_killed_before_the_play(game):
    game.remove_hero()
    game.play(*KILL)
    assert_lingers(game)


@in_game("pyglet")
def test_a_pyglet_sprite_that_is_deleted_before_the_play_is_reported_once(game):
    game.remove_hero()
    with pytest.warns(OomphWarning, match="deleted Sprite .* call feel.play first"):
        game.play(*KILL)
    game.play(*KILL)
    assert not where(game.after(STEP), PURE_YELLOW).any()


@in_game(*FLAT)
def test_a_removed_enemy_keeps_its_last_place_and_stays_behind_a_wall(game):
    game.add_wall()
    game.play(handlers.Flash(color=YELLOW, duration=1))
    game.move_hero(0, 8)
    game.step()
    game.remove_hero()
    game.play(handlers.Flash(color=YELLOW, duration=1))
    picture = game.after(STEP)
    assert box(where(picture, PURE_YELLOW)) == (-8, 8, HERO_SIZE / 2, HERO_SIZE)
    assert where(picture[70:110, 162:185], DARK).all()


@in_game("arcade")
def test_a_sprite_that_moves_to_another_list_leaves_nothing_behind(game):
    game.play(*KILL)
    game.remove_hero()
    game.scene.add_sprite("dying", game.hero)
    game.move_hero(60, 0)
    assert box(where(game.after(STEP), PURE_YELLOW)) == (60, 0, HERO_SIZE, HERO_SIZE)


@in_game(*FLAT)
def test_a_scaled_or_turned_sprite_has_no_dark_rim(game):
    pixels = np.zeros((32, 32, 4), np.uint8)
    pixels[4:20, 8:24] = 255
    game.wall = game.add_sprite(np.full((90, 90, 4), 255, np.uint8), angle=0, order=2)
    sprite, game.pixelated = game.add_sprite(pixels, angle=0, order=3), False
    for effects in (
        [handlers.Squash()],
        [handlers.Spin()],
        [handlers.Spin(), handlers.Flash(amount=0.1)],
    ):
        game.play(*effects, target=sprite)
        assert game.after(0.02)[55:125, 125:195].min() >= 253
        game.feel.stop_all()


@in_game("arcade")
def test_a_flipped_texture_stays_flipped_while_it_is_posed(game):
    pixels = np.zeros((32, 32, 4), np.uint8)
    pixels[4:28, :8] = (*PURE_YELLOW, 255)
    sprite = game.add_sprite(pixels, angle=0)
    sprite.texture = own = sprite.texture.flip_left_right()
    game.play(handlers.Bounce(height=20, count=1, duration=0.4), target=sprite)
    assert box(where(game.after(0.2), PURE_YELLOW)) == (12, 20, 8, 24)
    assert sprite.texture is own


def framebuffer(storage, samples):
    """Makes a framebuffer of the window's size, and leaves it bound."""
    from pyglet import gl

    color, frame = gl.GLuint(), gl.GLuint()
    gl.glGenRenderbuffers(1, color)
    gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, color)
    gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, samples, storage, 320, 180)
    gl.glGenFramebuffers(1, frame)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, frame)
    gl.glFramebufferRenderbuffer(
        gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_RENDERBUFFER, color
    )
    return frame.value


@in_game("pyglet")
def test_effects_draw_into_a_games_multisampled_renderbuffer(game):
    from pyglet import gl

    game.play(handlers.ScreenFade(mode="hold", color=(0, 0, 1), amount=0.5))
    framebuffer(gl.GL_RGBA16F, samples=4)
    try:
        game.step()
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, 0)
        gl.glBlitFramebuffer(*(0, 0, 320, 180) * 2, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
    finally:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
    assert np.abs(game.picture() - (game.rest + np.array((0, 0, 255))) / 2)[50:].max() <= 2


@in_game("arcade")
def test_effects_draw_into_a_games_multisampled_texture(game):
    context = game.window.ctx
    own = context.framebuffer(color_attachments=[context.texture((320, 180), samples=4)])
    plain = context.framebuffer(color_attachments=[context.texture((320, 180))])
    game.play(handlers.ScreenFade(mode="hold", color=(0, 0, 1), amount=0.5))
    game.feel.update(STEP)
    with own.activate(), game.feel.drawing():
        own.clear(color=(200, 0, 0, 255))
    context.copy_framebuffer(own, plain, depth=False)
    context.screen.use(force=True)
    assert list(plain.read(viewport=(9, 9, 1, 1))) == pytest.approx((100, 0, 128), abs=1)


@in_game("pyglet")
def test_the_flash_limit_holds_in_an_srgb_framebuffer(game):
    from pyglet import gl

    framebuffer(gl.GL_SRGB8_ALPHA8, samples=0)
    gl.glEnable(gl.GL_FRAMEBUFFER_SRGB)
    try:
        rest = game.after(STEP)
        assert (rest[50:] > game.rest[50:]).all()
        game.play(handlers.Flash(color=(0, 1, 1), amount=0.5))
        halfway = (rest[90, 160] + (0, 255, 255)) / 2
        assert game.after(STEP)[90, 160] == pytest.approx(halfway, abs=2)
        game.feel.stop_all()
        for amount in (0.36, 0.5):
            flash = Response([handlers.ScreenFade(amount=amount, color=(1, 1, 1), duration=0.02)])
            light = []
            for frame in range(60):
                if frame % 4 == 0:
                    game.feel.play(flash)
                game.feel.update(STEP)
                gl.glClearColor(0, 0, 0, 1)
                with game.feel.drawing():
                    game.window.clear()
                shown = game.picture()[90, 160, 1] / 255
                assert shown == pytest.approx(game.feel.frame.fade, abs=0.01)
                light.append(((shown + 0.055) / 1.055) ** 2.4)
            assert max(light) > 0.01
            assert (np.diff(light) >= 0.1).sum() <= 3
    finally:
        gl.glDisable(gl.GL_FRAMEBUFFER_SRGB)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)


@in_game(*FLAT)
def test_rumble_never_searches_for_pads_but_notices_an_open_one(game):
    import pyglet
    from pyglet.input.linux.evdev import EvdevDevice

    with patch("pyglet.input.get_controllers") as search:
        game.play(handlers.Rumble(duration=1))
        game.step()
        opened = {Mock(spec=EvdevDevice)}
        with (
            patch.object(pyglet.app.platform_event_loop, "select_devices", opened),
            pytest.warns(OomphWarning, match=r"set feel.pads\[0\]"),
        ):
            game.step()
    search.assert_not_called()


@in_game("pyglet")
def test_a_pad_that_pyglet_cannot_rumble_is_reported_once(game):
    from pyglet.input import Controller

    game.feel.pads[0] = Controller(MagicMock(is_open=True), {"name": "pad", "guid": "0"})
    game.play(handlers.Rumble())
    with pytest.warns(OomphWarning, match="only XInput pads on Windows and evdev"):
        game.step()
    game.step()


@in_game(*FLAT)
def test_attach_refuses_a_version_that_is_not_supported(game):
    module = importlib.import_module(type(game).__module__)
    wrong = [("pyglet", "2.1.3"), ("pyglet", "3.0.dev11"), ("pyglet", "2.1rc3")]
    for engine, version in wrong + [("arcade", "4.0.0.dev8")] * hasattr(module, "arcade"):
        with (
            patch(f"{engine}.__version__", version),
            pytest.raises(OomphError, match=f'this is {version}:\n +pip install "{engine}>='),
        ):
            module.attach(game.window, audio=False)


@pytest.mark.parametrize(("engine", "version"), [("pyglet", "3.0.dev11"), ("arcade", "4.0.0")])
def test_a_version_that_cannot_even_be_imported_is_named(engine, version, tmp_path):
    (tmp_path / f"{engine}.py").write_text(f"__version__ = {version!r}")
    command = [sys.executable, "-c", f"import oomph.engines.{engine}"]
    errors = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert f"OomphError: oomph works with {engine} from" in errors


def text_picture(game, text):
    game.feel.stop_all()
    game.play(handlers.FloatingText(text, size=120, color=YELLOW))
    return where(game.after(0.0), PURE_YELLOW, 90)


def blots(mask):
    """The height of each separate mark, from left to right."""
    columns = np.flatnonzero(mask.any(axis=0))
    marks = np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1)
    return [mask[:, mark].any(axis=1).sum() for mark in marks]


@in_game(*FLAT)
def test_hebrew_reads_from_the_right_and_arabic_joins_up(game):
    tall, short = "\N{HEBREW LETTER LAMED}", "\N{HEBREW LETTER YOD}"
    left, right = blots(text_picture(game, f"{tall} {short}"))
    assert right > 1.5 * left
    assert len(blots(text_picture(game, "\N{ARABIC LETTER SEEN}" * 3))) == 1


@in_game(*FLAT)
def test_text_that_cannot_be_shown_properly_warns_once_with_the_remedy(game):
    with pytest.warns(OomphWarning, match=r"U\+13000.* give attach a font="):
        text_picture(game, "\N{EGYPTIAN HIEROGLYPH A001}")
    with pytest.warns(OomphWarning, match='text_shaping = "harfbuzz"'):
        text_picture(game, "किताब")
    text_picture(game, "किताब \N{EGYPTIAN HIEROGLYPH A002}")


PLATFORMER = """
import runpy, sys, arcade
game = runpy.run_path(sys.argv[1])["Game"]()
game.feel.particles.budget = 0  # or the impact would cover the slime
while not game.points:
    game.on_update(1 / 60)
landed = game.hero.position
game.on_update(1 / 60)
game.on_draw()
assert game.hero.position == landed, "the stop holds the physics"
x, y = game.camera.project((500, 80))
assert min(arcade.get_pixel(int(x), int(y))) > 220, "the slime that was killed flashes"
game.on_key_press(arcade.key.RIGHT, 0)
for _ in range(120):
    game.on_update(1 / 60)
game.on_draw()
assert abs(game.camera.position.x - game.hero.center_x) < 150 < game.hero.center_x - 800
"""


def test_the_platformer_example_stops_flashes_a_kill_and_follows_its_hero(display):
    example = ROOT / "examples" / "arcade_platformer.py"
    command = [sys.executable, "-c", PLATFORMER, example]
    subprocess.run(
        command, env=os.environ | display | {"OOMPH_QUALITY": "2"}, check=True, timeout=60
    )
