"""A sound that is sped up, or that moves, has the pitch that it should and nothing else."""

import math

import numpy as np
import pytest
from support.waves import RATE, decibels, rms, tone

from oomph import Audio, Space


def level(hertz, speed, rate=RATE, *, later=False, **options):
    audio = Audio.offline()
    audio.register("tone", tone(hertz, 0.1 * speed + 0.1, rate=rate), sample_rate=rate, **options)
    handle = audio.play("tone", speed=1 if later else speed)
    handle.set_speed(speed)
    return decibels(rms(audio.render(4000)[1000:]) / rms(tone(1000)))


@pytest.mark.parametrize("options", [{}, {"later": True}, {"bus": "music"}, {"resample": "sinc"}])
@pytest.mark.parametrize(
    ("speed", "rate"),
    [(1.26, RATE), (1.5, 44_100), (2, RATE), (1, 96_000), (5, RATE), (16, 96_000)],
)
def test_what_is_pitched_past_half_the_rate_vanishes(speed, rate, options):
    for heard_at in np.linspace(24_050, 0.499 * rate * speed, 6):
        assert level(heard_at / speed, speed, rate, **options) < -60
    assert level(12_000 / speed, speed, rate, **options) == pytest.approx(0, abs=0.05)


def cents_by_frame(place, fps, seconds=2.0, space=Space.Y_UP, moves="source"):
    audio = Audio.offline(space=space)
    audio.register("tone", tone(1000, 9), doppler=1, near=5000)
    handle, times = audio.play("tone", at=(600, 0)), [0.0]
    for frame in range(round(seconds * fps)):
        if moves == "source":
            handle.position = (600 + place(frame / fps), 0)
        else:
            audio.listener.position = (-place(frame / fps), 0)
        audio.update(1 / fps)
        audio.render(frames := RATE // fps)
        times.append(handle.time)
    return 1200 * np.log2(np.diff(times) * RATE / frames)


@pytest.mark.parametrize("moves", ["source", "listener"])
@pytest.mark.parametrize("jump", [0.01, 0.5, 2, 5, 100, 3000])
def test_a_jump_does_not_bend_the_pitch(jump, moves):
    assert abs(cents_by_frame(lambda time: jump * (time > 0.5), 60, 1, moves=moves)).max() < 0.1


@pytest.mark.parametrize("jump", [-3, 2, 50])
def test_a_jump_on_the_move_does_not_either(jump):
    cents = cents_by_frame(lambda time: 34.3 * time + jump * (time > 1), 60)
    assert np.allclose(cents[30:], -165, atol=1)


@pytest.mark.parametrize(
    ("ticks", "fps"), [(60, 60), (50, 60), (30, 144), (120, 50), (20, 60), (60, 75), (10, 120)]
)
def test_steady_motion_has_a_steady_pitch_however_ticks_fall_on_frames(ticks, fps):
    cents = cents_by_frame(lambda time: 34.3 * math.floor(time * ticks + 1e-6) / ticks, fps)
    assert np.allclose(cents[fps:], -165, atol=3)


def test_a_thing_that_stops_returns_to_its_own_pitch():
    assert abs(cents_by_frame(lambda time: 34.3 * min(time, 0.5), 60)[-30:]).max() < 1
