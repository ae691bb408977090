"""The bus effects, against their formulas and under change."""

import random

import numpy as np
import pytest
from scipy import signal
from support.waves import DELAY, RATE, largest_step, run, tone

from oomph import Audio, By, OomphError, dsp

EVERY = [
    dsp.Filter(low=300, high=3_000),
    dsp.Equalizer(frequency=200, gain="+12 dB"),
    dsp.Compressor(threshold="-30 dB"),
    dsp.Echo(time=0.0513, mix=0.5),
    dsp.Drive(gain="6 dB"),
]


def through(effects, samples, seconds=1.0):
    audio = Audio.offline()
    audio.set_bus_effects("sfx", effects)
    audio.register("in", samples)
    audio.play("in")
    return audio.render(round(seconds * RATE) + DELAY)[DELAY:, 0]


def assert_same_response(effect, sections):
    hertz = np.geomspace(20, 20_000, 200).round().astype(int)
    ours = np.abs(np.fft.rfft(through([effect], np.r_[0.02, np.zeros(9)]) / 0.02))[hertz]
    theirs = np.abs(signal.sosfreqz(sections, hertz, fs=RATE)[1])
    heard = theirs > 1e-3
    assert np.abs(20 * np.log10(ours[heard] / theirs[heard])).max() < 0.1


def decibels(samples):
    return 20 * np.log10(np.abs(samples).max())


@pytest.mark.parametrize(("low", "high"), [(400, 3_000), (30, None), (None, 18_000), (None, 60)])
def test_a_filter_is_scipys_butterworth(low, high):
    edges = [(edge, kind) for edge, kind in [(low, "high"), (high, "low")] if edge]
    sections = [signal.butter(2, *edge, fs=RATE, output="sos")[0] for edge in edges]
    assert_same_response(dsp.Filter(low=low, high=high), sections)


@pytest.mark.parametrize("shape", ["peak", "low_shelf", "high_shelf"])
@pytest.mark.parametrize(
    ("hertz", "gain", "q"), [(2_000, -6, 0.7071), (90, 15, 2), (9_000, -24, 0.5)]
)
def test_an_equalizer_is_its_analogue_filter_through_scipys_transform(shape, hertz, gain, q):
    a, root = 10 ** (gain / 40), 10 ** (gain / 80) / q
    top, bottom = {
        "peak": ([1, a / q, 1], [1, 1 / a / q, 1]),
        "low_shelf": ([a, a * root, a * a], [a, root, 1]),
        "high_shelf": ([a * a, a * root, a], [1, root, a]),
    }[shape]
    digital = signal.bilinear(top, bottom, fs=0.5 / np.tan(np.pi * hertz / RATE))
    effect = dsp.Equalizer(frequency=hertz, gain=f"{gain} dB", q=q, shape=shape)
    assert_same_response(effect, signal.tf2sos(*digital))


@pytest.mark.parametrize(("ratio", "knee"), [(4, 6), (2, 0), (100, 18)])
@pytest.mark.parametrize("level", [-50, -33, -30, -27, -15, -3])
def test_the_compressors_static_curve_is_its_formula(ratio, knee, level):
    effect = dsp.Compressor(threshold="-30 dB", ratio=ratio, knee=f"{knee} dB", gain="+2 dB")
    over = level + 30
    past = max(over, 0) if abs(over) >= knee / 2 else (over + knee / 2) ** 2 / (2 * knee)
    out = through([effect], np.sin(np.arange(RATE) * 0.1) * 10 ** (level / 20), 0.5)
    assert decibels(out[-4_800:]) == pytest.approx(level - past * (1 - 1 / ratio) + 2, abs=0.1)


def test_a_key_turns_another_bus_down_and_the_snapshot_says_how_far():
    audio = Audio.offline()
    audio.set_bus_effects("music", [dsp.Compressor(key="Voice", threshold="-30 dB", ratio=4)])
    audio.register("bed", np.tile([0.25, 0], (RATE, 1)), bus="music", loop=True)
    audio.register("line", np.tile([0, 10 ** (-10 / 20)], (RATE // 2, 1)), bus="voice")
    audio.play("bed")
    assert audio.render(4_800)[-1, 0] == 0.25
    audio.play("line")
    assert decibels(audio.render(14_400)[-1, 0] / 0.25) == pytest.approx(-15, abs=0.05)
    assert audio.snapshot().buses[1].gain_reduction == pytest.approx(15, abs=0.05)
    assert audio.render(RATE)[-1, 0] == 0.25
    audio.set_player_volume("voice", 0)
    audio.play("line")
    assert audio.render(14_400)[-1, 0] == 0.25, "what cannot be heard needs no room"


def test_an_echo_repeats_on_time_and_rings_out_to_exact_silence():
    out = through([dsp.Echo(time=0.1, feedback=0.5, mix=0.25)], np.r_[0.8, np.zeros(9)], 3)
    assert np.flatnonzero(out)[:4].tolist() == [0, 4_800, 9_600, 14_400]
    assert out[:14_401:4_800] == pytest.approx([0.6, 0.2, 0.1, 0.05])
    assert not out[-RATE // 2 :].any()


def test_an_echo_in_beats_follows_the_music():
    audio = Audio.offline()
    audio.set_bus_effects("sfx", [dsp.Echo(time=0.1, beats=0.5, feedback=0, mix=1)])
    audio.register("tick", np.r_[0.5, np.zeros(9)])
    audio.register("song", np.zeros(4 * RATE), bpm=150)
    delays = []
    for change in list, lambda: audio.play_music("song"), lambda: audio.set_bus_speed("music", 0.5):
        change()
        run(audio, 0.3)
        audio.play("tick")
        delays.append((run(audio, 0.6)[:, 0].argmax() - DELAY) / RATE)
    assert delays == [0.1, 0.2, 0.4]


def test_drive_rounds_off_the_peaks_and_crushes_the_bits():
    ramp = np.linspace(-1, 1, RATE)
    out = through([dsp.Drive(gain="12 dB", volume=0.5)], ramp)
    driven = ramp * 10 ** (12 / 20)
    np.testing.assert_allclose(out, 0.5 * driven / np.hypot(1, driven), atol=1e-5)
    assert set(through([dsp.Drive(gain=1, bits=3)], ramp)) == {step / 4 for step in range(-3, 4)}


def test_a_number_follows_a_parameter_without_a_click():
    audio = Audio.offline()
    audio.set_bus_effects("sfx", [dsp.Filter(high=By("depth", [(0, 8_000), (1, 100)]))])
    audio.register("tone", tone(1_000), loop=True)
    audio.play("tone")
    before = run(audio, 0.2)
    audio.params["depth"] = 1
    after = run(audio, 0.4)
    assert decibels(after[-960:]) - decibels(before[-960:]) == pytest.approx(-40, abs=0.3)
    assert largest_step(after) < 1.05 * largest_step(before[960:])


@pytest.mark.parametrize("seed", range(4))
def test_changing_a_chain_never_clicks(seed):
    chance, audio = random.Random(seed), Audio.offline()
    audio.register("hum", tone(100) * 0.2, loop=True)
    audio.play("hum", fade_in=0.05)
    others = [dsp.Filter(high=90), dsp.Equalizer(shape="low_shelf", gain=0.1), dsp.Echo(time=0.06)]
    blocks = []
    for _ in range(60):
        audio.set_bus_effects("sfx", chance.sample(EVERY + others, chance.choice([0, 1, 1, 2])))
        blocks.append(audio.render(chance.randrange(200, 5_000))[:, 0])
    out = np.concatenate(blocks)
    # A click is a sharp bend. The hum itself bends by 0.0002 of its height.
    assert np.abs(np.diff(out, 2)).max() < 0.001 * np.abs(out).max()


def test_the_tail_of_a_chain_rings_on_after_it_is_replaced():
    audio = Audio.offline()
    audio.set_bus_effects("sfx", [dsp.Echo(time=0.2, feedback=0.5, mix=0.5)])
    audio.register("tick", np.r_[0.8, np.zeros(9)])
    audio.play("tick")
    audio.render(4_800)
    audio.set_bus_effects("sfx", [])
    out = audio.render(RATE // 2)[:, 0]
    assert out[out != 0] == pytest.approx([0.4, 0.2])


def scene(block):
    chance, audio, out = random.Random(3), Audio.offline(seed=1), []
    audio.add_bus("radio", parent="voice", effects=EVERY)
    audio.set_bus_effects("music", [dsp.Compressor(key="radio", threshold=0.01, release=0.01)])
    audio.register("noise", np.random.default_rng(1).uniform(-0.3, 0.3, (3_001, 2)), crowd=False)
    for step in range(40):
        audio.play("noise", bus=chance.choice(["radio", "music", "sfx"]), start=audio.time + 0.01)
        if step % 3 == 0:
            audio.set_bus_effects("sfx", chance.sample(EVERY, 2))
            audio.set_bus_speed("voice", chance.uniform(0.5, 2), fade=0.05)
        if step % 5 == 0:
            echo = dsp.Echo(time=chance.uniform(0.001, 0.05), feedback=0.1)
            audio.set_bus_effects("radio", [*EVERY[:3], echo, dsp.Drive(bits=step % 8 + 4)])
        frames = chance.choice([500, 2_000, 30_000])
        out += [audio.render(min(block, frames - done)) for done in range(0, frames, block)]
    return np.concatenate(out)


@pytest.mark.parametrize("block", [37, 256, 1_000])
def test_the_samples_do_not_depend_on_the_size_of_the_blocks(block):
    np.testing.assert_array_equal(scene(block), scene(10**6))


def test_the_most_extreme_settings_stay_finite_and_die_away():
    audio, parent = Audio.offline(), None
    loudest = [dsp.Equalizer(gain=16, shape="high_shelf", frequency=10)] * 7
    for depth in range(8):
        effects = [*loudest, dsp.Echo(time=0.001, feedback=0.95, mix=1)]
        audio.add_bus(f"b{depth}", parent=parent, volume=2, effects=effects)
        parent = f"b{depth}"
    audio.register("noise", np.random.default_rng(1).uniform(-1, 1, 4_800), bus=parent)
    audio.play("noise")
    assert 0.5 < np.abs(audio.render(RATE)).max() <= 1
    audio.render(14 * RATE)
    assert not audio.render(256).any()


@pytest.mark.parametrize(
    ("effects", "message"),
    [
        (lambda: [dsp.Echo(time=5)], "time"),
        (lambda: [dsp.Echo(feedback=1)], "feedback"),
        (lambda: [dsp.Drive(gain=float("nan"))], "gain"),
        (lambda: [dsp.Filter(low=900, high=By("x", [(0, 1_000), (1, 800)]))], "above high"),
        (lambda: [dsp.Compressor(key="vioce")], "did you mean 'voice'"),
        (lambda: [dsp.Compressor(key="master")], "loop.*master"),
        (lambda: [dsp.Compressor(key="sfx")], "sfx -> sfx"),
        (lambda: [{"type": "eko"}], "echo"),
        (lambda: [dsp.Drive()] * 9, "8"),
        (lambda: ["echo"], "effects"),
    ],
)
def test_a_mistake_is_an_error_that_changes_nothing(effects, message):
    audio = Audio.offline()
    audio.set_bus_effects("sfx", [dsp.Compressor(threshold=1, knee=1, gain=0.5)])
    with pytest.raises(OomphError, match=message):
        audio.set_bus_effects("sfx", effects())
    audio.register("level", np.full(RATE, 0.5))
    audio.play("level")
    assert audio.render(960)[-1, 0] == 0.25


@pytest.mark.parametrize("rate", [44_100, 48_000])
@pytest.mark.parametrize(("hertz", "lufs"), [(997, -23.0), (100, -24.83), (8_100, -19.65)])
def test_loudness_is_that_of_the_standard(rate, hertz, lufs):
    audio = Audio.offline(sample_rate=rate)
    assert audio.snapshot().loudness == audio.snapshot().buses[0].level_db == -np.inf
    audio.register("tone", np.sin(2 * np.pi * hertz * np.arange(rate) / rate) * 10 ** (-23 / 20))
    audio.play("tone")
    audio.render(rate * 7 // 10)
    assert audio.snapshot().loudness == pytest.approx(lufs, abs=0.05)
    assert audio.snapshot().buses[0].level_db == pytest.approx(-23, abs=0.1)
    audio.render(rate)
    assert audio.snapshot().loudness == -np.inf
