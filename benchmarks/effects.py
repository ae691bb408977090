"""Each bus effect beside pedalboard's, on stereo noise at 48 kHz."""

from collections.abc import Iterator

import numpy as np
import pedalboard

from benchmarks.measure import Row, Timing, compare, faster, require
from oomph import Audio, dsp

RATE, FRAMES, COPIES = 48_000, 48_000, 8
PAIRS = {
    "Filter": (
        dsp.Filter(low=400, high=3_000),
        [pedalboard.HighpassFilter(400), pedalboard.LowpassFilter(3_000)],  # of the first order
    ),
    "Equalizer": (dsp.Equalizer(frequency=2_000, gain="-1 dB"), [pedalboard.PeakFilter(2_000, -1)]),
    "Compressor": (
        dsp.Compressor(threshold="-30 dB", ratio=4),
        [pedalboard.Compressor(-30, 4, attack_ms=10, release_ms=150)],
    ),
    "Echo": (dsp.Echo(time=0.25, feedback=0.4, mix=0.3), [pedalboard.Delay(0.25, 0.4, 0.3)]),
    "Drive": (dsp.Drive(gain="12 dB"), [pedalboard.Distortion(12)]),
}


def beside_pedalboard(name: str, effect: dsp.Effect, plugins: list[pedalboard.Plugin]) -> Row:
    """Ours is a mixer with several copies of the effect, less the same mixer with none."""
    noise = np.random.default_rng(1).uniform(-0.3, 0.3, (FRAMES, 2)).astype(np.float32)
    plain, busy = mixers = Audio.offline(), Audio.offline()
    busy.set_bus_effects("sfx", [effect] * COPIES)
    for audio in mixers:
        audio.register("noise", noise, loop=True)
        audio.set_bus_volume("sfx", 0.5, fade=0)  # so that the limiter has no work in either
        audio.play("noise")
    board, planar = pedalboard.Pedalboard(plugins), np.ascontiguousarray(noise.T)
    without, with_effects, theirs = compare(
        lambda: plain.render(FRAMES),
        lambda: busy.render(FRAMES),
        lambda: board(planar, RATE, reset=False),
    )
    require(not np.allclose(plain.render(256), busy.render(256)), f"{name} changed nothing")
    ours = Timing(with_effects.median - without.median, with_effects.spread).per(COPIES * FRAMES)
    their_names = " and ".join(type(plugin).__name__ for plugin in plugins)
    return faster(
        f"`dsp.{name}`, a frame", ours, f"pedalboard's {their_names}", theirs.per(FRAMES), 1
    )


def rows() -> Iterator[Row]:
    return (beside_pedalboard(name, *pair) for name, pair in PAIRS.items())
