"""The reverb, measured on rendered audio."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage, signal

from oomph import Audio, OomphError, Reverb

RATE = 24_000
CLICK = 0.25
DECAYS = {
    "generic": 1.49,
    "padded_cell": 0.17,
    "room": 0.4,
    "bathroom": 1.49,
    "living_room": 0.5,
    "stone_room": 2.31,
    "auditorium": 4.32,
    "concert_hall": 3.92,
    "cave": 2.91,
    "arena": 7.24,
    "hangar": 10.05,
    "carpeted_hallway": 0.3,
    "hallway": 1.49,
    "stone_corridor": 2.7,
    "alley": 1.49,
    "forest": 1.49,
    "city": 1.49,
    "mountains": 1.49,
    "quarry": 1.49,
    "plain": 1.49,
    "parking_lot": 1.65,
    "sewer_pipe": 2.81,
    "underwater": 1.49,
}


def room(reverb, rate=RATE):
    """An Audio whose fade into a reverb is over."""
    audio = Audio.offline(sample_rate=rate)
    audio.register("click", [CLICK] + [0.0] * 9, sample_rate=rate)
    audio.register("tone", 0.2 * np.sin(np.arange(rate) / rate * 2 * np.pi * 220), sample_rate=rate)
    audio.reverb = reverb
    audio.update(0)
    audio.render(rate)
    return audio


def response(reverb, seconds, rate=RATE, **play):
    """The wet answer to a click of 1, from the moment of the click."""
    with room(reverb, rate) as wet, room(None, rate) as dry:
        wet.play("click", **play)
        dry.play("click", **play)
        frames = round(seconds * rate)
        both, click = wet.render(frames), dry.render(frames)
    return (both - click)[click[:, 0].argmax() :].astype(float) / CLICK


def band(samples, centre, rate=RATE, octaves=1):
    edges = centre * 2 ** (octaves * np.array([-0.5, 0.5]))
    return signal.sosfilt(signal.butter(4, edges, "band", fs=rate, output="sos"), samples, axis=0)


def decay_time(samples, rate=RATE):
    """T30: the slope of Schroeder's backward integral from −5 to −35 dB."""
    left = np.cumsum(np.square(samples).sum(axis=1)[::-1])[::-1]
    decibels = 10 * np.log10(left / left[0] + 1e-30)
    (frames,) = np.nonzero((decibels < -5) & (decibels > -35))
    return -60 / np.polyfit(frames / rate, decibels[frames], 1)[0]


def tallest_tone(tail, decay):
    """How many dB the strongest resonance stands above those round it. Pure noise gives about 7."""
    steady = tail * 10 ** (3 * np.arange(len(tail)) / RATE / decay)
    pitches, power = signal.welch(steady, RATE, nperseg=len(tail) // 2)
    above = power / ndimage.median_filter(power, 61)
    return 10 * np.log10(above[(pitches > 150) & (pitches < 1_500)].max())


def energy(samples):
    return np.square(samples).sum(axis=0)


@pytest.mark.parametrize(("name", "decay"), DECAYS.items())
def test_a_preset_decays_on_time_without_ringing_and_sits_under_the_dry_sound(name, decay):
    wet = response(name, 1.2 * decay + 0.5)
    assert decay_time(band(wet, 500)) == pytest.approx(decay, rel=0.15)

    start = abs(wet[:, 0]).argmax() + round(0.3 * decay * RATE)
    for ear in wet[start : start + round(0.6 * decay * RATE)].T:
        assert tallest_tone(ear, decay) < 13

    left, right = 10 * np.log10(
        energy(band(wet, 500)) / energy(band(signal.unit_impulse(RATE), 500))
    )
    assert -32 < left < -4
    assert abs(left - right) < 3
    assert abs(np.corrcoef(wet.T)[0, 1]) < 0.2


@pytest.mark.parametrize("rate", [8_000, 44_100, 48_000, 192_000])
def test_a_room_is_the_same_at_any_sample_rate(rate):
    mids = band(response("generic", 2, rate), 500, rate)
    assert decay_time(mids, rate) == pytest.approx(1.49, rel=0.1)
    gain = np.sqrt(energy(mids).mean() / energy(band(signal.unit_impulse(rate), 500, rate)))
    assert gain == pytest.approx(0.32 * 1.26, rel=0.1)


@pytest.mark.parametrize("ratio", [0.3, 1, 1.5, 2])
def test_the_highs_decay_at_their_own_rate(ratio):
    wet = response(Reverb(decay=1, hf_decay_ratio=ratio), 2.5)
    assert decay_time(band(wet, 5_000, octaves=0.2)) == pytest.approx(ratio, rel=0.15)


def test_hf_gain_darkens_only_the_highs():
    bright, dark = (response(Reverb(hf_gain=gain), 1) for gain in (1, 0.1))
    kept = [energy(band(dark, pitch)) / energy(band(bright, pitch)) for pitch in (500, 8_000)]
    assert kept[0].min() > 0.95
    assert kept[1].max() < 0.05


def test_reflections_and_the_tail_come_when_they_are_due():
    times = {"early_delay": 0.2, "late_delay": 0.1}
    early = response(Reverb(early_gain=1, late_gain=0, **times), 1)
    late = response(Reverb(early_gain=0, late_gain=1, **times), 1)
    assert 0.2 <= early.any(axis=1).argmax() / RATE < 0.215
    assert 0.3 <= late.any(axis=1).argmax() / RATE < 0.315
    assert np.sqrt(energy(early)) == pytest.approx([0.32, 0.32], rel=0.15)


def test_reflections_lean_to_the_side_of_the_sound_and_the_tail_surrounds():
    left, right = energy(response(Reverb(early_gain=1, late_gain=0), 0.5, pan=-1))
    assert left > 1.5 * right > 0
    left, right = energy(response(Reverb(early_gain=0), 1, pan=-1))
    assert left == pytest.approx(right, rel=0.15)


def test_diffusion_and_density_shape_the_start_of_the_tail():
    def tail(**changes):
        return response(Reverb(early_gain=0, **changes), 0.12)[:, 0]

    def share_above_deviation(samples):
        return np.mean(abs(samples) > samples.std())  # 0.32 for noise

    assert share_above_deviation(tail(diffusion=1)[RATE // 15 :]) > 0.28
    assert share_above_deviation(tail(diffusion=0)[RATE // 15 :]) < 0.15
    assert energy(tail(density=0)[: RATE // 25]) > 3 * energy(tail(density=1)[: RATE // 25])


def test_a_tail_ends_in_true_silence_and_the_room_wakes_as_new():
    with room("room") as audio:
        passes = []
        for _ in range(2):
            audio.play("click")
            passes.append(audio.render(RATE))
    last = np.flatnonzero(passes[0].any(axis=1))[-1]
    assert 0.6 < last / RATE < 0.9
    assert abs(passes[0][last - 100 :]).max() < CLICK * 1e-5
    np.testing.assert_array_equal(*passes)


def perform(script, block):
    with room("room") as audio:
        blocks = []
        for reverb, sound, frames in script:
            audio.reverb = reverb
            audio.update(0)
            if sound:
                audio.play(sound)
            blocks += [audio.render(min(block, frames - at)) for at in range(0, frames, block)]
    return np.vstack(blocks)


@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([None, "padded_cell", "room", "cave"]),
            st.sampled_from([None, "click", "tone"]),
            st.integers(1, 600) | st.integers(8_000, 20_000),
        ),
        min_size=2,
        max_size=6,
    ),
    st.integers(20, 700),
)
def test_the_samples_do_not_depend_on_the_size_of_the_blocks(script, block):
    np.testing.assert_array_equal(perform(script, block), perform(script, 10**6))


def test_the_vector_code_agrees_with_the_plain_code(monkeypatch):
    script = [("cave", "click", 5_000), ("room", "click", 9_000)]
    widest = perform(script, 512)
    monkeypatch.setenv("OOMPH_VECTOR", "scalar")
    np.testing.assert_allclose(perform(script, 512), widest, atol=1e-7)


@pytest.mark.parametrize("frames", [97, 1_500, 20_000])
def test_changes_never_click_however_fast_they_come(frames):
    with room("hallway") as audio:
        audio.play("tone", loop=True, fade_in=0.2)
        blocks = [audio.render(RATE)]
        for reverb in ["cave", "bathroom", None, "quarry", "bathroom", "quarry"] * 2:
            audio.reverb = reverb
            audio.update(0)
            blocks.append(audio.render(frames))
        blocks.append(audio.render(RATE))
    highs = signal.sosfilt(
        signal.butter(8, 3_000, "high", fs=RATE, output="sos"), np.vstack(blocks).T
    )
    assert abs(highs).max() < 1e-4


def test_after_quick_changes_the_last_room_is_the_one_heard():
    with room("cave") as audio:
        audio.play("tone")
        for reverb in ["hangar", "arena", "room"]:
            audio.render(3_000)
            audio.reverb = reverb
            audio.update(0)
        audio.render(2 * RATE)
        audio.play("click")
        assert decay_time(band(audio.render(RATE)[500:], 500)) == pytest.approx(0.4, rel=0.15)


def test_stepping_out_and_straight_back_keeps_the_tail():
    before, after = [("cave", None, RATE), ("cave", "click", 5_000)], ("cave", None, RATE)
    stayed = perform([*before, ("cave", None, 2_000), after], 512)
    stepped = perform([*before, ("room", None, 2_000), after], 512)
    assert stayed[-5_000:].any()
    np.testing.assert_allclose(stepped[-5_000:], stayed[-5_000:], atol=1e-9)


@pytest.mark.parametrize(
    ("decay", "ratio", "density", "rate"),
    list(itertools.product([0.1, 20], [0.1, 2], [0, 1], [8_000, 96_000])),
)
def test_the_most_extreme_rooms_still_decay(decay, ratio, density, rate):
    longest = {"early_delay": 0.3, "late_delay": 0.1}
    wet = response(Reverb(decay=decay, hf_decay_ratio=ratio, density=density, **longest), 3, rate)
    assert energy(wet[2 * rate :]).max() < energy(wet[: 3 * rate // 2]).min() < 1


def test_a_preset_can_be_changed():
    longer = Reverb.preset("Room", decay=1)
    assert longer.density == Reverb.preset("room").density != Reverb().density
    assert decay_time(band(response(longer, 1.5), 500)) == pytest.approx(1, rel=0.1)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Reverb(decay=0), "decay must be .* from 0.1 to 20"),
        (lambda: Reverb(late_gain=float("nan")), "late_gain"),
        (lambda: Reverb.preset("caev"), "did you mean 'cave'"),
        (lambda: Reverb.preset("cave", decy=2), "did you mean 'decay'"),
    ],
)
def test_a_mistake_is_named(make, message):
    with pytest.raises(OomphError, match=message):
        make()
