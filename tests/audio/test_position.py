import gc
import math
from types import SimpleNamespace

import numpy as np
import pytest
from support.waves import (
    RATE,
    constant,
    decibels,
    heard,
    largest_step,
    noise,
    rms,
    run,
    settled,
    steady_audio,
    tone,
)

from oomph import Audio, OomphError, OomphWarning, Space

CENTRE = math.sqrt(0.5)


class Car:
    def __init__(self, x=0.0):
        self.x, self.y = x, 0.0


def gains(at, *, space=Space.Y_UP, forward=None, **options):
    """Of the very first sample, because a sound starts at its true gain and pan."""
    audio = Audio.offline(space=space)
    audio.register("level", constant(), **options)
    if forward:
        audio.listener.forward = forward
    audio.play("level", at=at)
    return heard(audio, 1)[0] / 0.25


@pytest.mark.parametrize(
    ("rolloff", "distance", "expected"),
    [
        ("inverse_tapered", 10, 1),
        ("inverse_tapered", 20, 0.5),
        ("inverse_tapered", 55, 0.1818),
        ("inverse_tapered", 90, 0.0123),
        ("inverse", 90, 1 / 9),
        ("inverse", 100, 0),
        ("linear", 55, 0.5),
        ("linear_square", 55, 0.25),
    ],
)
def test_rolloff(rolloff, distance, expected):
    assert gains((distance, 0, 0), rolloff=rolloff) == pytest.approx([0, expected], abs=1e-4)


def test_default_distances_scale_with_the_space_and_given_ones_do_not():
    assert math.hypot(*gains((0, 200), space=Space.SCREEN)) == pytest.approx(0.5)
    assert math.hypot(*gains((0, 200), space=Space.SCREEN, near=50, far=900)) == pytest.approx(0.25)
    assert gains((2, 0, 0), space=Space.Y_UP.scaled(0.1))[1] == pytest.approx(0.5)
    assert gains((1, 0, 0), far=5)[1] == pytest.approx(0.5)


@pytest.mark.parametrize("degrees", range(0, 360, 30))
def test_pan_keeps_its_power_all_round(degrees):
    x, z = math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))
    left, right = gains((5 * x, 0, 5 * z))
    assert math.hypot(left, right) == pytest.approx(1)
    assert np.sign(round(right - left, 5)) == np.sign(round(x, 5))


@pytest.mark.parametrize(
    ("space", "on_the_right"),
    [(Space.Y_UP, (0, 0, 5)), (Space.Y_UP_LEFT, (0, 0, -5)), (Space.Z_UP, (0, -5, 0))],
)
def test_pan_follows_the_listeners_heading_in_each_space(space, on_the_right):
    assert gains((5, 0, 0), space=space) == pytest.approx([0, 1])
    assert gains(on_the_right, space=space, forward=(1, 0, 0)) == pytest.approx([0, 1])


def test_pan_narrows_only_within_one_unit():
    assert gains((1, 0, 0)) == pytest.approx([0, 1])
    assert gains((0.5, 0, 0)) == pytest.approx([math.sin(math.pi / 8), math.cos(math.pi / 8)])
    assert gains((0, 0, 0)) == pytest.approx([CENTRE, CENTRE])


@pytest.mark.parametrize("space", [Space.SCREEN, Space.PLANE])
def test_in_2d_pan_is_the_offset_over_half_the_view(space):
    assert gains((-200, 77), space=space, near=900) == pytest.approx(
        [math.cos(math.pi / 8), math.sin(math.pi / 8)]
    )
    assert gains((800, 0), space=space, near=900) == pytest.approx([0, 1])


def test_a_placed_stereo_sound_is_folded_to_mono():
    audio, samples = Audio.offline(), noise(channels=2)
    audio.register("wide", samples)
    audio.play("wide", at=SimpleNamespace(x=-5, y=0, z=0))
    assert np.allclose(heard(audio, RATE)[:, 0], samples.mean(axis=1))


def test_distance_and_pan_serve_a_game_with_no_direction():
    audio = steady_audio()
    handle = audio.play("level", distance=20)
    assert settled(audio) == (0.125, 0.125)
    handle.set_pan(-1)
    handle.set_distance(0)
    assert settled(audio) == pytest.approx((0.25 * math.sqrt(2), 0))


def test_a_listener_spinning_at_60_hz_makes_no_steps():
    audio = steady_audio()
    audio.play("level", at=(5, 0, 0))
    blocks = []
    for frame in range(120):
        angle = math.tau * frame / 30
        audio.listener.forward = (math.sin(angle), 0, -math.cos(angle))
        audio.update(1 / 60)
        blocks.append(audio.render(800))
    output = np.concatenate(blocks)[100:]
    assert output.min() < 0.01
    assert largest_step(output) < 1e-4


def test_a_sound_follows_its_object_until_it_is_given_a_position():
    audio, car = steady_audio(), Car(-5)
    handle = audio.play("level", follow=car)
    car.x = 20
    assert tuple(run(audio, 0.1)[-1]) == (0, 0.125)
    assert handle.position == (20, 0, 0)
    handle.position = (-5, 0, 0)
    assert tuple(run(audio, 0.1)[-1]) == (0.25, 0)


@pytest.mark.parametrize("how", ["collected", "forgotten"])
def test_without_its_object_a_one_shot_finishes_in_place_and_a_loop_fades(how):
    audio, car = steady_audio(), Car(5)
    audio.register("engine", constant(0.1), loop=True, duck={"music": 0})
    audio.register("horn", constant(0.25, 5))
    audio.play("level", bus="music")
    engine, horn = audio.play("engine", follow=car), audio.play("horn", follow=car)
    run(audio, 0.2)
    if how == "collected":
        del car
        gc.collect()
    else:
        audio.forget(car)
        car.x = -5
    assert tuple(run(audio, 1)[-1]) == (0.25, 0.5)
    assert (engine.active, horn.active) == (False, True)


def test_an_object_whose_position_goes_bad_is_let_go_with_a_warning():
    audio, car = steady_audio(), Car()
    handle = audio.play("level", follow=car)
    car.x = math.nan
    with pytest.warns(OomphWarning, match="lost the object"):
        audio.update(0.01)
    assert np.isfinite(run(audio, 0.4)).all()
    assert not handle.active


@pytest.mark.parametrize(
    ("doppler", "speed", "hertz"), [(1, -34.3, 1111), (1, 34.3, 909), (0, 34.3, 1000)]
)
def test_doppler_shifts_a_moving_sound(doppler, speed, hertz):
    audio, car = Audio.offline(), Car(200)
    audio.register("siren", tone(1000), loop=True, near=500, doppler=doppler)
    audio.play("siren", follow=car)
    blocks = []
    for _ in range(100):
        car.x += speed / 50
        blocks.append(run(audio, 1 / 50))
    spectrum = np.abs(np.fft.rfft(np.concatenate(blocks)[RATE:, 1]))
    assert spectrum.argmax() == pytest.approx(hertz, abs=1)


def occluded_level(hertz, amount, rate=RATE):
    audio = Audio.offline(sample_rate=rate)
    audio.register("tone", tone(hertz, rate=rate), loop=True)
    audio.play("tone", at=(5, 0, 0), occlusion=lambda listener, source: amount)
    return decibels(rms(audio.render(rate // 5)[rate // 10 :, 1]) / rms(tone(hertz)))


@pytest.mark.parametrize("rate", [44_100, 48_000, 96_000])
@pytest.mark.parametrize("amount", [0, 0.5, 1])
def test_occlusion_takes_8_db_from_the_mids_and_30_from_the_highs(amount, rate):
    assert occluded_level(100, amount, rate) == pytest.approx(0, abs=1)
    assert occluded_level(1250, amount, rate) == pytest.approx(-8 * amount, abs=1)
    assert occluded_level(12_000, amount, rate) == pytest.approx(-30 * amount, abs=2)


def test_occlusion_is_asked_before_the_first_sample_then_four_times_a_second_staggered():
    audio, asked = steady_audio(space=Space.SCREEN), []
    audio.occlusion = lambda listener, source: asked.append((audio.elapsed, listener, source))
    for _ in range(20):
        audio.play("level", at=(5, 6), volume=0.1, occlusion=True)
    assert asked == [(0, (0, 0), (5, 6))] * 20
    asked.clear()
    run(audio, 2)
    assert len(asked) == pytest.approx(160, abs=1)
    assert max(np.unique([when for when, *_ in asked], return_counts=True)[1]) <= 3


def test_a_wall_fades_in_over_a_fifth_of_a_second():
    audio, wall = Audio.offline(), SimpleNamespace(up=False)
    audio.register("tone", tone(2000), loop=True)
    audio.play("tone", at=(5, 0, 0), occlusion=lambda listener, source: wall.up)
    audio.render(4800)
    wall.up = True
    audio.update(0.25)
    levels = [rms(audio.render(480)[:, 1]) for _ in range(30)]
    assert (np.diff(levels[:20]) < 0).all()
    assert levels[21] == pytest.approx(levels[-1], rel=1e-3)


def test_a_provider_that_gives_nan_is_named_and_nothing_plays():
    audio = steady_audio()
    with pytest.raises(OomphError, match="occlusion provider"):
        audio.play("level", at=(1, 0, 0), occlusion=lambda listener, source: math.nan)
    assert audio.active_count == 0
