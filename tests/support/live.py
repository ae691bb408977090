"""A game loop in real time, and ways to read what a real device played."""

import time

import numpy as np

from support.pulse import RATE


def tone(seconds=1.0, rate=RATE):
    """1 kHz at half of full scale. It loops with no seam."""
    return (0.5 * np.sin(2 * np.pi * 1000 * np.arange(round(seconds * rate)) / rate)).astype("f4")


def run(audio, seconds, until=lambda: False):
    """Updates 100 times a second for that long, or until something is so. Returns the time taken.

    It fails if an update waits, as it would for a frozen sound server. Time spent working, which
    may be a garbage collection, does not count.
    """
    began = last = time.monotonic()
    while not until() and last - began < seconds:
        time.sleep(0.01)
        now, worked = time.monotonic(), time.process_time()
        audio.update(now - last)
        waited = (time.monotonic() - now) - (time.process_time() - worked)
        assert waited < 0.25, "update blocked"
        last = now
    return time.monotonic() - began


def peak(recording, seconds=0.05):
    """The loudest sample in the latest moments of a recording."""
    return float(np.abs(recording.samples[-round(seconds * RATE) :]).max())


def is_heard(audio, pulse, sink="Speakers"):
    """Whether a sink plays something within two seconds."""
    with pulse.record(sink) as recording:
        return run(audio, 2.5, until=lambda: peak(recording) > 0.01) < 2


def _sounding(samples):
    loud = np.flatnonzero(np.abs(samples[:, 0]) > 0.1)
    return samples[loud[0] + 1000 : loud[-1] - 1000, 0]


def longest_silence(samples):
    """In seconds, between the beginning and the end of a recorded `tone`."""
    return np.diff(np.flatnonzero(_sounding(samples))).max() / RATE


def breaks(samples):
    """How often a recorded `tone` jumps or falls silent between its beginning and its end."""
    wave = _sounding(samples)
    # Each sample of a sine follows from the two before it.
    error = wave[2:] - 2 * np.cos(2 * np.pi * 1000 / RATE) * wave[1:-1] + wave[:-2]
    return len(np.unique(np.flatnonzero(np.abs(error) > 0.005) // 480))
