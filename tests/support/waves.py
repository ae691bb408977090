"""Signals to play, and ways to measure what was rendered. All are at 48 kHz unless they say."""

import numpy as np

from oomph import Audio, Event

RATE = 48_000
DELAY = 64  # the limiter's look-ahead
DECLICK = 240


def tone(hertz, seconds=1.0, amplitude=0.25, rate=RATE):
    return amplitude * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def constant(level=0.25, seconds=1.0):
    return np.full(round(seconds * RATE), level)


def noise(seconds=1.0, channels=1, rate=RATE, seed=1):
    shape = (round(seconds * rate), channels)
    return np.random.default_rng(seed).uniform(-0.25, 0.25, shape).astype(np.float32)


def steady_audio(**options):
    """An offline Audio that knows "level": a loop that is 0.25 throughout, whose copies add."""
    audio = Audio.offline(seed=1, **options)
    audio.register("level", constant(), loop=True, crowd=False)
    return audio


def heard(audio, frames):
    """Renders from the start of a play, without the limiter's delay."""
    return audio.render(frames + DELAY)[DELAY:]


def settled(audio, seconds=0.3):
    """The left and right samples once every short fade is over."""
    return tuple(audio.render(round(seconds * RATE))[-1])


def run(audio, seconds, fps=50):
    """Renders and updates as a game would."""
    blocks = []
    for _ in range(round(seconds * fps)):
        blocks.append(audio.render(audio.sample_rate // fps))
        audio.update(1 / fps)
    return np.concatenate(blocks)


def events_of(source, event_type=Event):
    events = []
    source.on(event_type, events.append)
    return events


def rms(samples):
    return float(np.sqrt(np.mean(np.square(samples, dtype=np.float64))))


def decibels(ratio):
    return 20 * np.log10(max(ratio, 1e-12))


def largest_step(samples):
    return float(np.abs(np.diff(samples, axis=0)).max())
