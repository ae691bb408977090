"""The camera's moves, the listener, and a game that is never disturbed."""

import random

import numpy as np
import pytest
from support.games import DEEP, EVERY, in_game
from support.games.base import CLEAR, HEIGHT, HERO, HERO_SIZE, HUD, STEP, box, where

from oomph import handlers

KICK_PEAK = 0.0825  # seconds


@in_game(*EVERY)
def test_a_kick_moves_the_camera_and_so_the_picture_the_other_way(game):
    for right, up in [(12, 0), (0, 12)]:
        game.play(handlers.Kick(distance=12 * game.pixel, direction=game.vector(right, up)))
        picture = game.after(KICK_PEAK)
        assert box(where(picture, HERO))[:2] == pytest.approx((-right, -up), abs=1)
        assert not where(picture, CLEAR).any()
        game.assert_returns_to_rest()


@in_game(*DEEP)
def test_what_hangs_from_the_camera_goes_with_a_kick(game):
    game.hero.wrt_reparent_to(game.camera)
    game.rest, still = game.after(STEP), game.state()
    game.play(
        handlers.Kick(distance=30 * game.pixel, direction=game.vector(1, 0)),
        handlers.Flash(color=(1, 1, 0), duration=1),
    )
    picture = game.after(KICK_PEAK)
    assert box(where(picture, (255, 255, 0))) == (0, 0, HERO_SIZE, HERO_SIZE)
    assert not np.array_equal(picture[130:], game.rest[130:])
    assert game.state() == still
    game.assert_returns_to_rest()
    game.remove_hero()


@in_game(*EVERY)
def test_a_shake_rolls_the_picture_clockwise_by_the_frames_roll(game):
    game.move_hero(60, 0)
    game.rest = game.after(STEP)
    game.play(handlers.Shake(trauma=1, distance=0, roll=20))
    rolls = []
    for _ in range(5):
        picture = game.after(STEP)
        x, y, *_ = box(where(picture, HERO, tolerance=60))
        rolls.append(game.feel.frame.roll)
        assert -np.degrees(np.arctan2(y, x)) == pytest.approx(rolls[-1], abs=1.5)
        assert not where(picture, CLEAR).any()
    assert max(map(abs, rolls)) > 5
    game.assert_returns_to_rest()


@in_game(*EVERY)
def test_a_zoom_magnifies_about_the_centre_and_bares_no_edge(game):
    for amount in (0.6, -0.4):
        game.play(handlers.Zoom(amount=amount))
        picture = game.after(0.06)
        size = HERO_SIZE * game.feel.frame.zoom
        assert (size - HERO_SIZE) / amount > HERO_SIZE / 2
        assert box(where(picture, HERO, 60)) == pytest.approx((0, 0, size, size), abs=2)
        assert not where(picture, CLEAR).any()
        game.assert_returns_to_rest()


@in_game(*EVERY)
def test_the_hud_stays_as_it_is(game):
    hud = where(game.rest, HUD, 0)
    assert hud.sum() == 144
    game.play(
        handlers.Shake(trauma=1),
        handlers.Blur(amount=40),
        handlers.ScreenFade(mode="hold", amount=0.5),
    )
    picture = game.after(0.05)
    assert np.array_equal(where(picture, HUD, 0), hud)
    assert (picture != game.rest).any(axis=2)[~hud].mean() > 0.99


@in_game(*EVERY)
def test_a_camera_and_a_hero_that_move_through_100_effects_end_where_they_would_with_none(game):
    kinds = [handlers.Kick, handlers.Shake, handlers.Zoom, handlers.Squash, handlers.Jiggle]
    kinds += [handlers.Flash, handlers.Spin, handlers.Bounce, handlers.Flicker, handlers.Outline]

    def walk(game, effects):
        chance, states = random.Random(1), []
        for _ in range(20):
            game.move_hero(chance.uniform(-1, 3), chance.uniform(-2, 2))
            game.move_camera(chance.uniform(-1, 2), chance.uniform(-2, 2))
            for kind in kinds[len(states) % 2 :: 2] if effects else ():
                assert game.play(kind())
            game.step()
            states.append(game.state())
        return states, game.after(5.0)

    shaken, after_effects = walk(game, effects=True)
    assert game.feel.stats.played == 100
    game.close()
    game.__init__()
    still, after_none = walk(game, effects=False)
    assert shaken == still
    assert np.array_equal(after_effects, after_none)


def loudness(game, **place):
    game.audio.register("tone", np.sin(np.arange(4800) / 9).astype("f"), sample_rate=48_000)
    game.audio.play("tone", **place)
    return np.abs(game.audio.render(9600)).mean(axis=0)


@in_game(*EVERY)
def test_a_sound_to_the_right_of_the_camera_is_louder_on_the_right(game):
    game.move_hero(120, 0)
    left, right = loudness(game, at=game.hero)
    assert right > 1.3 * left > 0
    game.move_camera(240, 0)
    game.step()
    left, right = loudness(game, follow=game.hero)
    assert left > 1.3 * right > 0


@in_game(*DEEP)
def test_the_ears_turn_with_the_camera(game):
    game.move_hero(120, 0)
    game.camera.set_r(180)
    game.step()
    left, right = loudness(game, at=game.hero)
    assert left > 1.3 * right > 0


@in_game(*EVERY)
def test_the_listener_follows_the_unshaken_camera_until_the_game_moves_it(game):
    listener, start = game.feel.listener, np.array(game.feel.listener.position)
    game.feel.pulse(intensity=3)
    game.move_camera(40, 10)
    game.step(KICK_PEAK)
    assert any(game.feel.frame.offset)
    assert listener.position == pytest.approx(start + game.vector(40, 10), abs=1e-3)
    listener.position = chosen = game.point(7, 7)
    game.move_camera(40, 10)
    game.step()
    assert listener.position == pytest.approx(chosen)


@in_game(*EVERY)
def test_a_default_pulse_at_the_hero_is_plain_to_see_and_keeps_it_in_view(game):
    game.feel.pulse(at=game.hero, direction=game.vector(1, 0), blur=0, saturation=0)
    x, *_ = box(where(game.after(KICK_PEAK), HERO))
    assert -20 < x < -3


@in_game("ursina")
def test_a_2d_ursina_game_zooms_and_is_heard_from_close_by(game):
    game.camera.orthographic, game.camera.fov, game.camera.z = True, HEIGHT * game.pixel, -20
    try:
        game.play(handlers.Zoom(amount=0.5))
        width = box(where(game.after(0.06), HERO))[2]
        assert width == pytest.approx(HERO_SIZE * game.feel.frame.zoom, abs=1)
        assert width > 40
        assert game.feel.listener.position == (0, 0, -5)
    finally:
        game.camera.orthographic = False


@in_game("arcade")
def test_effects_follow_a_camera_that_is_turned_and_zoomed(game):
    game.camera.angle, game.camera.zoom = 90, 2
    game.move_hero(0, 30)
    x, y, *_ = box(where(game.after(STEP), HERO))
    assert (abs(x), y) == (60, 0)
    left, right = loudness(game, at=game.hero)
    assert (right - left) * x > 0
    game.play(handlers.Particles(style="dot", count=1, speed=0, size=6, colors=[(1, 1, 0)]))
    dot = box(where(game.after(0.0), (255, 255, 0), tolerance=100))
    assert dot == pytest.approx((x, y, 12, 12), abs=1)
