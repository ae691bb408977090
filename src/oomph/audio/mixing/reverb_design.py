"""Turns a `Reverb` into the delays and gains that the mixer runs.

native/mixer/reverb_room.h draws the network. Every delay loses exactly what the decay time asks
for its length, so all paths die together and no tone outlives the others.
"""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from oomph.audio.mixing.reverb_presets import Reverb

_Tap = tuple[int, float]  # delay in frames, gain
_Shelf = tuple[float, float, float]  # pole, low gain, high gain

_LINES = 16
_EARLY_TAPS = 12
_HIGHS = 5_000.0  # Hz: where the standard measures them
_RUMBLE = 50.0  # Hz: a tail below this is only mud
_LOOP_SPREAD = 2.6  # the longest loop over the shortest
# How far each stage smears a click, in mean loop lengths. Together they fill the first lap.
_FEED_SPAN, _DIFFUSER_SPANS = 0.8, (0.17, 0.37)
_DEEPEST_SHELF = 10 ** (-48 / 20)  # a deeper one would reach down and shorten the mids
_TAIL_DECAYS = 100 / 60  # the room sleeps once it has fallen 100 dB
_DRIFT = 4.0  # radians a second: it spreads a steady tone by only a hertz or two
_SEED = 1


@functools.lru_cache(maxsize=64)
def design(reverb: Reverb, sample_rate: int) -> dict[str, Any]:
    """The initialiser of an `OomphReverbDesign`. It is shared: do not change it."""

    scatter = Random(_SEED)  # the same irregular pattern in every room and on every run
    size = _mean_loop(reverb) * sample_rate
    decay = reverb.decay * sample_rate
    onset = round((reverb.early_delay + reverb.late_delay) * sample_rate)

    feed = _normalised(_smear(scatter, size * _FEED_SPAN, decay), 1.0)
    diffusers = [
        _normalised(_smear(scatter, size * span, decay), _LINES**0.5) for span in _DIFFUSER_SPANS
    ]
    loops = _loop_delays(scatter, size)
    kept = sum(_left_after(delay, decay) ** 2 for delay in loops) / _LINES
    late_gain = reverb.volume * reverb.late_gain * math.sqrt(1 - kept)
    longest_decay = decay * max(1.0, reverb.hf_decay_ratio)
    return {
        "tone": _shelf(1.0, max(reverb.hf_gain, 1e-3), _HIGHS, sample_rate),
        "rumble": (_warped(_RUMBLE, sample_rate), 0.0, 1.0),
        "early": [_early(scatter, reverb, size, sample_rate) for _ear in range(2)],
        "feed": [(onset + delay, gain) for delay, gain in feed],
        "diffusers": diffusers,
        "diffusion": math.sin(reverb.diffusion * math.pi / 4),
        "loop_delays": loops,
        "loop_losses": [_loss(delay, reverb, sample_rate) for delay in loops],
        "drift": _drift(scatter, sample_rate),
        "late": [[late_gain * sign for sign in _ear_signs(ear)] for ear in range(2)],
        # The last term lets the input's filters settle in the shortest of rooms.
        "tail": round(onset + 2 * size + longest_decay * _TAIL_DECAYS + 0.05 * sample_rate),
    }


def _mean_loop(reverb: Reverb) -> float:
    """Seconds. Short loops have few resonances, which a long decay would let the ear pick out."""
    by_density = 0.022 + 0.048 * reverb.density
    smooth = min(max(by_density, reverb.decay / 60), 0.12)
    return min(smooth, reverb.decay / 12)


def _left_after(delay: float, decay: float) -> float:
    return math.pow(10.0, -3 * delay / decay)


def _spread(scatter: Random, count: int) -> list[float]:
    """Rising numbers from 0 to 1, one in each equal part: irregular, but with no clump or gap."""
    return [(part + scatter.uniform(0.1, 0.9)) / count for part in range(count)]


def _shuffled(scatter: Random, items: list[Any]) -> list[Any]:
    # Of Random's methods, only random() promises the same numbers in every version of Python.
    return sorted(items, key=lambda _item: scatter.random())


def _signs(scatter: Random, count: int) -> list[int]:
    return _shuffled(scatter, [1, -1] * (count // 2))


def _normalised(taps: Sequence[_Tap], gain: float) -> list[_Tap]:
    """The same taps, with that gain for noise."""
    scale = gain / math.hypot(*(tap[1] for tap in taps))
    return [(delay, weight * scale) for delay, weight in taps]


def _smear(scatter: Random, span: float, decay: float) -> list[_Tap]:
    delays = _shuffled(scatter, [round(place * span) for place in _spread(scatter, _LINES)])
    signs = _signs(scatter, _LINES)
    return [(at, sign * _left_after(at, decay)) for at, sign in zip(delays, signs, strict=True)]


def _early(scatter: Random, reverb: Reverb, size: float, sample_rate: int) -> list[_Tap]:
    """One ear's reflections. They weaken until the tail has taken over."""
    first = reverb.early_delay * sample_rate
    span = reverb.late_delay * sample_rate + size / 2
    taps = [
        (round(first + place * span), sign * (1 - 0.7 * place))
        for place, sign in zip(
            _spread(scatter, _EARLY_TAPS), _signs(scatter, _EARLY_TAPS), strict=True
        )
    ]
    return _normalised(taps, reverb.volume * reverb.early_gain)


def _loop_delays(scatter: Random, size: float) -> list[int]:
    """Different primes, so that echoes seldom fall together."""
    shortest = size * math.log(_LOOP_SPREAD) / (_LOOP_SPREAD - 1)
    delays = [1]
    for place in _spread(scatter, _LINES):
        wanted = max(round(shortest * _LOOP_SPREAD**place), delays[-1] + 1)
        delays.append(next(_primes_from(wanted)))
    return _shuffled(scatter, delays[1:])


def _primes_from(start: int) -> Iterator[int]:
    for number in itertools.count(start):
        if all(number % factor for factor in range(2, math.isqrt(number) + 1)):
            yield number


def _drift(scatter: Random, sample_rate: int) -> list[float]:
    """Without it, single resonances stand 10 dB further out of a long tail than in noise."""
    pairs = _LINES // 2
    speeds = zip(_spread(scatter, pairs), _signs(scatter, pairs), strict=True)
    return [sign * (0.5 + place) * _DRIFT / sample_rate for place, sign in speeds]


def _loss(delay: int, reverb: Reverb, sample_rate: int) -> _Shelf:
    decay = reverb.decay * sample_rate
    mids, highs = _left_after(delay, decay), _left_after(delay, decay * reverb.hf_decay_ratio)
    if highs > mids:  # level off by 5 kHz: going on rising could pass a gain of 1
        return _shelf(mids, highs, _HIGHS / 2, sample_rate)
    # Halfway down at 5 kHz, so that the top octaves die sooner still, as they do in air.
    return _shelf(mids, mids * max((highs / mids) ** 2, _DEEPEST_SHELF), _HIGHS, sample_rate)


def _shelf(low: float, high: float, centre: float, sample_rate: int) -> _Shelf:
    return _warped(centre, sample_rate) * (high / low) ** 0.25, low, high


def _warped(frequency: float, sample_rate: int) -> float:
    return math.tan(math.pi * min(frequency / sample_rate, 0.45))


def _ear_signs(ear: int) -> list[int]:
    """Two orthogonal patterns, each equally unlike every row of the loop's Hadamard matrix.

    So the ears hear unrelated tails, and neither hears one line more than another.
    """
    flips = [(line & line >> 1 & 0b0101) ^ (line & 0b0110 if ear else 0) for line in range(_LINES)]
    return [-1 if bits.bit_count() % 2 else 1 for bits in flips]
