import numpy as np
import pytest
from scipy import signal

from oomph import OomphError
from oomph.presets.sounds import NAMES, synthesise


def loudness(samples):
    """The loudest 0.2 s at 48 kHz, in dB, through the K-weighting of ITU-R BS.1770."""
    shelved = signal.lfilter([1.535125, -2.691696, 1.198393], [1, -1.690659, 0.732481], samples)
    weighted = signal.lfilter([1, -2, 1], [1, -1.990047, 0.990072], shelved)
    return 10 * np.log10(signal.fftconvolve(weighted**2, np.ones(9600) / 9600).max())


@pytest.mark.parametrize("rate", [8_000, 44_100, 96_000])
@pytest.mark.parametrize("name", NAMES)
def test_a_sound_has_headroom_no_offset_and_no_click_at_either_end(name, rate):
    for samples in synthesise(name, rate):
        assert (samples.dtype, samples.ndim) == (np.float32, 1)
        assert 0.1 < np.abs(samples).max() < 10 ** (-3 / 20)
        assert abs(samples.mean()) < 1e-6
        assert samples[0] == 0
        assert np.abs(samples[-rate // 1000 :]).max() < 1e-3


@pytest.mark.parametrize("name", NAMES)
def test_a_sound_is_heard_within_five_milliseconds(name):
    for samples in synthesise(name, 48_000):
        assert np.abs(samples[:240]).max() > 0.15 * np.abs(samples).max()


@pytest.mark.parametrize("name", NAMES)
def test_a_sound_has_a_body_and_then_a_tail_that_dies_away(name):
    for samples in synthesise(name, 48_000):
        fifths = np.array([10 * np.log10(np.mean(part**2)) for part in np.array_split(samples, 5)])
        assert fifths[1] > fifths[0] - 15
        assert np.all(np.diff(fifths[1:]) < 0)
        assert fifths[-1] < fifths.max() - 25


def test_the_set_is_balanced_and_the_big_events_are_the_loud_ones():
    levels = {name: [loudness(each) for each in synthesise(name, 48_000)] for name in NAMES}
    assert all(np.ptp(variations) < 2 for variations in levels.values())
    first = {name: variations[0] for name, variations in levels.items()}
    assert np.ptp(list(first.values())) < 9
    assert first["explosion"] > first["heavy_hit"] > first["hit"] > first["shoot"]


def test_variations_differ_from_each_other_but_not_from_run_to_run():
    first, again = synthesise("hit", 48_000), synthesise("hit", 48_000)
    assert all(np.array_equal(a, b) for a, b in zip(first, again, strict=True))
    assert np.corrcoef(first[0], first[1])[0, 1] < 0.8


def test_partials_above_half_the_sample_rate_are_left_out_rather_than_folded_down():
    (samples,) = synthesise("pickup", 7_000)
    spectrum = np.abs(np.fft.rfft(samples[800:] * np.hanning(len(samples) - 800), 7_000))
    folded = 7_000 - round(1319 * 4.01)
    assert spectrum[folded] < spectrum[1319] * 1e-3


def test_an_unknown_name_suggests_the_nearest():
    with pytest.raises(OomphError, match="did you mean 'explosion'"):
        synthesise("explosoin", 48_000)
