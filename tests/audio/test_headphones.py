"""`audio.headphones`: placed sounds through the HRTF, compared with the head that was measured."""

import itertools
import math
from pathlib import Path

import numpy as np
import pytest
from scipy import signal
from support.needs import missing
from support.waves import RATE, decibels, heard, noise, rms, run, tone

from oomph import Audio, OomphError, Space

SOFA = Path("/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa")
SIZE = 1024


def direction(azimuth, elevation=0, distance=5):
    """Degrees clockwise from ahead, and up, in the default space."""
    turn, rise = math.radians(azimuth), math.radians(elevation)
    level = distance * math.cos(rise)
    return level * math.sin(turn), distance * math.sin(rise), -level * math.cos(turn)


def wearing(samples, headphones=True, audio_options=(), **options):
    audio = Audio.offline(**dict(audio_options))
    audio.headphones = headphones
    audio.register("sound", samples, **options)
    return audio


def responses(places, rate=RATE, **options):
    """For each place, the two ears' impulse responses."""
    audio = wearing([0.25], audio_options={"sample_rate": rate, **options})
    return np.array([audio.play("sound", at=at) and audio.render(SIZE).T * 4 for at in places])


def time_difference(pairs, rate):
    """Microseconds by which the left is later, from their phases between 0.2 and 1.5 kHz."""
    left, right = np.moveaxis(np.fft.rfft(pairs, SIZE), -2, 0)
    hertz = np.fft.rfftfreq(SIZE, 1 / rate)
    phases = np.exp(1j * np.angle(left * right.conj())) * (hertz > 200) * (hertz < 1_500)
    lags = np.arange(-16 * rate // 1_000, 16 * rate // 1_000)
    correlation = np.fft.irfft(phases, 16 * SIZE)[..., lags]
    return lags[correlation.argmax(axis=-1)] / (16 * rate) * 1e6


def band_levels(pairs, rate):
    """Decibels in bands one ERB wide, from 0.2 to 16 kHz."""
    number = 21.4 * np.log10(1 + 0.00437 * np.fft.rfftfreq(4 * SIZE, 1 / rate))
    power = np.abs(np.fft.rfft(pairs, 4 * SIZE)) ** 2
    bands = [power[..., number.astype(int) == band].mean(axis=-1) for band in range(6, 39)]
    return 10 * np.log10(np.stack(bands, axis=-1))


@pytest.mark.parametrize("rate", [48_000, 44_100])
def test_every_direction_is_heard_as_it_was_measured(rate):
    h5py = pytest.importorskip("h5py")
    if not SOFA.exists():
        missing("libmysofa1")
    with h5py.File(SOFA) as file:
        places, measured = file["SourcePosition"][:], file["Data.IR"][:]
    ours = responses([direction(-azimuth, elevation) for azimuth, elevation, _ in places], rate)
    # Each is taken relative to its mean over all directions, which is all that equalising changes.
    ours_in_bands, wanted = band_levels(ours, rate), band_levels(measured, 44_100)
    diffuse = 10 * np.log10(np.mean(10 ** (wanted / 10), axis=(0, 1)))
    error = ours_in_bands - decibels(0.5**0.5) - (wanted - diffuse)
    timing = time_difference(ours, rate) - time_difference(measured, 44_100)
    errors = np.abs(timing).mean(), np.abs(error[:, 0] - error[:, 1]).mean(), np.abs(error).mean()
    print("microseconds, level difference, spectrum:", errors)
    assert np.all(np.less(errors, (25, 1.5, 2)))


def test_it_is_as_loud_as_the_plain_pan_from_every_side():
    places = [direction(*each) for each in itertools.product(range(0, 360, 15), range(-90, 91, 15))]
    hertz = np.fft.rfftfreq(SIZE, 1 / RATE)
    pink = (hertz > 40) * (hertz < 16_000) / np.maximum(hertz, 1)
    power = (np.abs(np.fft.rfft(responses(places))) ** 2).sum(axis=1)
    assert np.abs(10 * np.log10(np.average(power, axis=1, weights=pink))).max() < 2


@pytest.mark.parametrize("rate", [8_000, 22_050, 96_000, 192_000])
def test_any_sample_rate_hears_the_same_head(rate):
    (side,), (usual,) = responses([direction(70)], rate), responses([direction(70)])
    assert time_difference(side, rate) == pytest.approx(time_difference(usual, RATE), abs=40)
    at_1_khz = [
        [abs(signal.freqz(ear, worN=[1_000], fs=fs)[1][0]) for ear in pair]
        for pair, fs in ((side, rate), (usual, RATE))
    ]
    assert at_1_khz[0] == pytest.approx(at_1_khz[1], rel=0.2)


def test_ahead_behind_and_above_differ_and_the_far_ear_is_later_but_not_silent():
    places = [direction(0), direction(180), direction(0, 90), direction(90)]
    *middle, right = responses(places)
    for one, other in itertools.combinations(band_levels(np.array(middle), RATE)[:, 0], 2):
        assert np.abs(one - other).max() > 5
    assert 600 < time_difference(right, RATE) < 850
    assert -20 < decibels(rms(right[0]) / rms(right[1])) < -6


@pytest.mark.parametrize("space", [Space.Y_UP_LEFT, Space.Z_UP])
def test_every_space_and_pose_gives_the_same_direction_the_same_sound(space):
    right, up, back = direction(40, 30)
    at = np.dot((right, up, -back), (space.right, space.up, space.forward))
    wanted = responses([direction(40, 30)])[0]
    np.testing.assert_allclose(responses([at], space=space)[0], wanted, atol=1e-3)
    audio = wearing([0.25])
    audio.listener.forward = direction(90, 30)  # its up is left as it was, which is not square
    audio.play("sound", at=direction(90, 60))
    np.testing.assert_allclose(
        audio.render(SIZE).T * 4, responses([direction(0, 30)])[0], atol=1e-3
    )


def splatter(samples, hertz):
    """The loudest moment of what lies over 2 kHz above a tone, in decibels against the tone."""
    above = signal.butter(10, hertz + 2_000, "highpass", fs=RATE, output="sos")
    return decibels(np.abs(signal.sosfilt(above, samples, axis=0)[2_000:]).max() / 0.25)


@pytest.mark.parametrize("over_the_top", [False, True])
@pytest.mark.parametrize("hertz", [300, 3_000])
def test_a_tone_that_circles_the_head_twice_a_second_has_no_clicks(hertz, over_the_top):
    audio, blocks = wearing(tone(hertz), loop=True), []
    handle = audio.play("sound", at=direction(0))
    for frame in range(90):
        handle.position = direction(90, 12 * frame) if over_the_top else direction(12 * frame)
        blocks.append(audio.render(800))
    assert splatter(np.concatenate(blocks), hertz) < -40


def test_it_can_be_switched_while_a_sound_plays_and_leaves_no_trace():
    audio, plain = wearing(tone(500), False, loop=True), wearing(tone(500), False, loop=True)
    worn, blocks = wearing(tone(500), loop=True), []
    for each in audio, plain, worn:
        each.play("sound", at=direction(60))
    for headphones in False, True, False:
        audio.headphones = headphones
        blocks.append(audio.render(4_800))
        twin = [each.render(4_800) for each in (plain, worn)][headphones]
        np.testing.assert_allclose(blocks[-1][2_000:], twin[2_000:], atol=1e-6)
    assert splatter(np.concatenate(blocks), 500) < -50


def test_a_sound_that_passes_through_the_head_does_not_jump():
    audio, blocks = wearing(tone(500), loop=True), []
    handle = audio.play("sound", at=(-2, 0, 0))
    for frame in range(41):
        handle.position = (frame / 10 - 2, 0, 0)
        blocks.append(audio.render(800))
    assert splatter(np.concatenate(blocks), 500) < -50
    assert decibels(rms(np.concatenate(blocks[19:22])) / (0.25 / 2)) == pytest.approx(0, abs=1)


def test_the_samples_do_not_depend_on_how_frames_are_split():
    def rendered(sizes):
        audio, blocks = wearing(noise(0.11, 2), lowpass=5_000, highpass=200, reverb=1), []
        audio.air, audio.reverb, audio.occlusion = True, "cave", lambda *_: 0.5
        handles = [
            audio.play("sound", at=direction(0), speed=1.1, occlusion=o) for o in (False, True)
        ]
        for frame in range(8):
            for handle in handles:
                handle.position = direction(50 * frame, 9 * frame, 5 + 4 * frame)
                handle.set_lowpass(4_000 / (1 + frame), fade=0.03)
            audio.headphones = frame != 3
            blocks += [audio.render(size) for size in sizes]
        return np.concatenate(blocks)

    assert rendered([700])[4_000:].any()
    assert np.array_equal(rendered([700]), rendered([1, 2, 31, 257, 9, 400]))


def test_a_sound_that_goes_out_of_range_and_is_paused_comes_back_as_it_was():
    audio, twin = wearing(tone(500), loop=True), wearing(tone(500), loop=True)
    handle = audio.play("sound", at=direction(0, 0, 500))
    twin.play("sound", at=direction(-70))
    run(audio, 0.1)
    handle.position = direction(-70)
    np.testing.assert_allclose(run(audio, 0.3)[-960:], run(twin, 0.4)[-960:], atol=1e-6)
    handle.pause()
    assert not run(audio, 0.1)[1_000:].any()
    handle.resume()
    assert rms(run(audio, 0.2)[-960:]) == pytest.approx(rms(run(twin, 0.02)), rel=1e-4)


def test_sounds_with_no_position_and_a_mono_mix_are_left_alone():
    def rendered(headphones, mono, **options):
        audio = wearing(noise(0.1, 2), headphones)
        audio.mono = mono
        audio.play("sound", **options)
        return heard(audio, 4_000)

    assert np.array_equal(rendered(True, False, pan=0.5), rendered(False, False, pan=0.5))
    assert np.array_equal(rendered(True, True, at=(3, 0, 0)), rendered(False, True, at=(3, 0, 0)))


def test_in_2d_neither_ear_is_silent():
    def sides(headphones):
        audio = wearing([0.25] * 99, headphones, {"space": Space.SCREEN}, near=2_000, loop=True)
        audio.play("sound", at=(1_000, 0))
        return heard(audio, 50)[-1]

    (silent, full), (left, right) = sides(False), sides(True)
    assert silent == pytest.approx(0, abs=1e-6)
    assert decibels(left / right) == pytest.approx(-10, abs=0.5)
    assert math.hypot(left, right) == pytest.approx(full)


def test_anything_but_true_or_false_is_refused():
    with pytest.raises(OomphError, match="headphones"):
        Audio.offline().headphones = "yes"
