"""The demo's music, voice and ambience, made with numpy where a game would have files."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

RATE = 44_100
BPM = 126
_STEP = round(RATE * 60 / BPM / 4)  # samples in a sixteenth note
_CHORDS = ((57, 60, 64), (53, 57, 60), (55, 60, 64), (55, 59, 62))  # a bar each: Am, F, C, G
_ROOTS = (33, 29, 36, 31)
# Each note of the tune: its step, its pitch, and how many steps it lasts.
_TUNE = (
    (0, 76, 3), (3, 74, 3), (6, 72, 2), (8, 69, 4), (12, 72, 2), (14, 74, 2),
    (16, 72, 3), (19, 69, 3), (22, 72, 2), (24, 77, 6), (30, 76, 2),
    (32, 76, 3), (35, 79, 3), (38, 76, 2), (40, 72, 4), (44, 74, 2), (46, 76, 2),
    (48, 74, 3), (51, 71, 3), (54, 67, 2), (56, 71, 4), (60, 74, 4),
)  # fmt: skip

Samples = NDArray[np.floating[Any]]


def stems() -> dict[str, Samples]:
    """Four bars in four layers of one length, from the calmest to the fiercest."""
    calm, bass, drums, lead = (np.zeros(64 * _STEP) for _ in range(4))
    kick, snare, hat = _drums()
    for step in range(64):
        bar, beat = divmod(step, 16)
        chord = _CHORDS[bar]
        for pitch in chord if beat == 0 else ():
            _place(calm, step, _note(pitch, 20, overtones=3, attack=0.3), 0.05)
        if beat % 2 == 0:
            pluck = _note(chord[(0, 1, 2, 1)[beat // 2 % 4]] + 12, 4, overtones=2)
            _place(calm, step, pluck, 0.05)
            _place(calm, step + 3, pluck, 0.018)  # an echo
            _place(bass, step, _note(_ROOTS[bar] + 12 * (beat % 4 == 2), 2, overtones=9), 0.13)
        _place(drums, step, hat, 0.05 if beat % 4 == 2 else 0.018)
        if beat % 4 == 0:
            _place(drums, step, kick, 0.22)
        if beat % 8 == 4 or step > 61:
            _place(drums, step, snare, 0.11)
    for step, pitch, length in _TUNE:
        _place(lead, step, _note(pitch, length + 1, overtones=6), 0.07)
        _place(lead, step + 3, _note(pitch, length + 1, overtones=2), 0.025)
    return {"calm": calm, "bass": bass, "drums": drums, "lead": lead}


def babble(text: str) -> Samples:
    """A robot's voice: one chirp for each vowel, coloured by that vowel's two formants."""
    formants = {"a": (750, 1200), "e": (500, 1850), "i": (300, 2300), "o": (500, 850)}
    chirps = []
    for place, letter in enumerate(text):
        if letter in formants:
            chirps.append(_vowel(170 + 20 * (place * 3 % 5), formants[letter]))
        elif letter in " .,!":
            chirps.append(np.zeros(RATE // (30 if letter == " " else 8)))
    return np.concatenate([*chirps, np.zeros(RATE // 2)])  # a moment more to read the subtitle


def hum() -> Samples:
    """One second of a generator. It has plenty of highs, for a wall to take away."""
    time = _time(1.0)
    buzz = sum(np.sin(2 * np.pi * 55 * n * time + n * n) / n**0.6 for n in range(1, 130, 3))
    return np.asarray(buzz * 0.06 * (1 + 0.5 * np.sin(2 * np.pi * 7 * time)))


def drip() -> Samples:
    time = _time(0.09)
    return np.asarray(np.sin(2 * np.pi * (900 + 6000 * time) * time) * _pluck(time, 0.002) * 0.25)


def _time(seconds: float) -> Samples:
    return np.arange(round(seconds * RATE)) / RATE


def _pluck(time: Samples, attack: float) -> Samples:
    return np.asarray(np.minimum(time / attack, 1) * (1 - time / time[-1]) ** 1.5)


@cache
def _note(pitch: int, steps: int, *, overtones: int, attack: float = 0.004) -> Samples:
    time = _time(steps * _STEP / RATE)
    phase = (2 * np.pi * 440 * 2 ** ((pitch - 69) / 12) * time).astype(np.float32)
    wave = sum(np.sin(phase * n) / n for n in range(1, overtones + 1))
    return np.asarray(wave * _pluck(time, attack))


@cache
def _vowel(pitch: int, formants: tuple[int, int]) -> Samples:
    time = _time(0.13)
    hertz = np.arange(pitch, 3500, pitch)
    gains = sum(1 / (1 + ((hertz - formant) / 130) ** 2) for formant in formants)
    wave = np.sin(2 * np.pi * np.outer(time - time**2 / 2, hertz)) @ gains
    return np.asarray(wave / np.abs(wave).max() * 0.45 * np.hanning(len(time)) ** 0.5)


def _drums() -> tuple[Samples, Samples, Samples]:
    time = _time(0.2)
    noise, decay = np.random.default_rng(0).uniform(-1, 1, len(time)), _pluck(time, 0.001)
    kick = np.sin(2 * np.pi * (48 * time + 3.2 * (1 - np.exp(-time * 45)))) * decay
    snare = (noise + 0.7 * np.sin(2 * np.pi * 190 * time)) * decay**3
    return kick, snare, np.diff(noise, prepend=0) * decay**10


def _place(stem: Samples, step: int, wave: Samples, gain: float) -> None:
    """What rings past the end comes in again at the start, so that the loop has no seam."""
    stem[(step * _STEP + np.arange(len(wave))) % len(stem)] += wave * gain
