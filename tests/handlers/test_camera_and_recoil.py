"""Turns of the camera, recoil, and the camera and motion handlers when they are held."""

import math
import random

import pytest

from oomph import Feel, Space, handlers

KICK_PEAK = 0.0825  # seconds


class Gun:
    x = y = z = 0.0


def turn(feel):
    return feel.frame.pitch, feel.frame.yaw


@pytest.mark.parametrize("space", [Space.Y_UP, Space.Y_UP_LEFT, Space.Z_UP])
def test_a_reversed_kick_goes_back_and_tips_up_whichever_way_the_camera_faces(space):
    feel = Feel(space=space)
    feel.listener.forward = space.right
    feel.play(handlers.Kick(distance=1, angle=2, reverse=True), direction=space.right)
    feel.update(KICK_PEAK)
    assert feel.frame.offset == pytest.approx([-part for part in space.forward], abs=0.01)
    assert turn(feel) == pytest.approx((2, 0), abs=0.01)


def test_a_flat_camera_never_turns():
    feel = Feel(space=Space.SCREEN, seed=1)
    feel.play([handlers.Kick(angle=5), handlers.Shake(angle=5)])
    feel.update(KICK_PEAK)
    assert any(feel.frame.offset)
    assert turn(feel) == (0, 0)


def test_a_shake_turns_within_its_angle_even_beside_a_wider_one():
    feel, turns = Feel(seed=1), []
    feel.play(handlers.Shake(trauma=1, distance=9, duration=None))
    feel.play(handlers.Shake(trauma=1, distance=0, angle=2, duration=None))
    for _ in range(120):
        feel.update(1 / 60)
        turns.append(turn(feel))
    for axis in zip(*turns, strict=True):
        assert 1 < max(axis) <= 2
        assert -2 <= min(axis) < -1


@pytest.mark.parametrize("seed", range(5))
def test_any_pile_of_kicks_turns_a_few_degrees_at_most_and_ends_at_zero(seed):
    chance, feel, widest = random.Random(seed), Feel(seed=seed), 0.0
    for _ in range(60):
        for _ in range(chance.randrange(20)):
            feel.play(handlers.Kick(angle=chance.uniform(0, 2), reverse=chance.random() < 0.8))
        feel.update(chance.uniform(0, 0.05))
        widest = max(widest, math.hypot(*turn(feel)))
    assert 2 < widest < 4.5
    feel.update(3.0)
    assert feel.frame.at_rest


def test_comfort_scales_turns_and_recoil():
    feel, gun = Feel(), Gun()
    feel.comfort.motion = 0.5
    feel.play(handlers.Kick(angle=2, reverse=True))
    feel.play(handlers.Recoil(distance=1, angle=8, duration=KICK_PEAK / 0.12), target=gun)
    feel.update(KICK_PEAK)
    look = feel.look(gun)
    assert (feel.frame.pitch, look.recoil, look.recoil_angle) == pytest.approx(
        (1, 0.5, 4), abs=0.01
    )


@pytest.mark.parametrize(("direction", "back", "clockwise"), [(None, -6, -8), ((-1, 0), 6, 8)])
def test_in_2d_a_recoil_goes_against_the_shot_with_the_nose_up(direction, back, clockwise):
    feel, gun = Feel(space=Space.SCREEN), Gun()
    feel.play(handlers.Recoil(duration=1), target=gun, direction=direction)
    feel.update(0.12)
    assert (*feel.look(gun).offset, feel.look(gun).rotation) == pytest.approx((back, 0, clockwise))


def test_a_zoom_a_recoil_and_a_bounce_can_be_held():
    feel, gun, heights = Feel(), Gun(), []
    held = handlers.Zoom(amount=0.5, duration=None), handlers.Recoil(duration=None)
    session = feel.play([*held, handlers.Bounce(duration=None)], target=gun)
    feel.update(10.0)
    for _ in range(42):
        feel.update(1 / 60)
        heights.append(feel.look(gun).offset[1])
    assert (feel.frame.zoom, feel.look(gun).recoil_angle) == pytest.approx((1.5, 8))
    assert (min(heights), max(heights)) == pytest.approx((0, 1), abs=0.1)
    session.release()
    feel.update(1.0)
    assert feel.at_rest


@pytest.mark.parametrize("speed", [200, -470])
def test_a_released_spin_settles_on_a_whole_turn(speed):
    feel, coin, angles = Feel(), Gun(), []
    session = feel.play(handlers.Spin(speed=speed, duration=None), target=coin)
    feel.update(1.0)
    session.release()
    while not session.done:
        angles.append(feel.look(coin).rotation)
        feel.update(1 / 240)
    assert angles == sorted(angles, reverse=speed < 0)
    assert angles[-1] == pytest.approx(360 if speed > 0 else -720, abs=2)
