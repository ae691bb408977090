"""Synthesises the tutorial's two loops: four bars at 120 beats a minute."""

import numpy as np
import soundfile

RATE = 32_000
EIGHTH = RATE // 4  # frames
CHORDS = [(57, 60, 64, 69), (53, 57, 60, 65), (55, 60, 64, 67), (55, 59, 62, 67)]  # MIDI notes
TIME = np.arange(4 * EIGHTH) / RATE


def struck(wave, decay):
    return wave * np.exp(-decay * TIME) * np.minimum(1, np.minimum(TIME, TIME[::-1]) * 400)


def pluck(note, decay):
    phase = 2 * np.pi * 440 * 2 ** ((note - 69) / 12) * TIME
    return struck(np.sin(phase + 1.2 * np.exp(-6 * TIME) * np.sin(2 * phase)), decay)


def loop(sounds):
    """Mixes pairs of an eighth note and a wave. What rings past the end wraps to the start."""
    mix = np.zeros(len(CHORDS) * 8 * EIGHTH)
    for eighth, wave in sounds:
        mix[(eighth * EIGHTH + np.arange(len(wave))) % len(mix)] += wave
    return mix


def tune():
    for bar, chord in enumerate(CHORDS):
        for eighth, place in enumerate((0, 1, 2, 3, 2, 1, 2, 1)):
            yield 8 * bar + eighth, 0.09 * pluck(chord[place] + 12, 7)
        for eighth in 0, 3, 6:
            yield 8 * bar + eighth, 0.13 * pluck(chord[0] - 12, 4)


def drums():
    noise = np.random.default_rng(0).uniform(-1, 1, len(TIME))
    kick = struck(np.sin(2 * np.pi * (50 * TIME - 4 * np.expm1(-30 * TIME))), 14)
    snare = struck(0.6 * noise + 0.4 * np.sin(2 * np.pi * 190 * TIME), 22)
    for eighth in range(len(CHORDS) * 8):
        yield eighth, 0.05 * struck(np.diff(noise, prepend=0), 70)
        if eighth % 2 == 0:
            yield eighth, 0.4 * (snare if eighth % 4 else kick)


def write(*folders):
    for layer in tune, drums:
        name = f"{layer.__name__}.ogg"
        for folder in folders:
            folder.mkdir(exist_ok=True)
            soundfile.write(folder / name, loop(layer()), RATE)
