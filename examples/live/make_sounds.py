"""Synthesises the files that game.toml names, so that the example needs no assets."""

from pathlib import Path

import numpy as np
import soundfile

RATE = 48_000
BEAT = 0.5  # seconds, at 120 beats a minute


def seconds(length):
    return np.arange(round(length * RATE)) / RATE


def struck(wave, decay):
    """Dies away, and starts and ends at 0."""
    t = np.arange(len(wave)) / RATE
    return wave * np.exp(-decay * t) * np.minimum(1, np.minimum(t, t[::-1]) * 500)


def noise(length, low, high):
    frames = round(length * RATE)
    hertz = np.fft.rfftfreq(frames, 1 / RATE)
    band = 1 / (1 + (hertz / high) ** 4) - 1 / (1 + (hertz / low) ** 4)
    wave = np.fft.irfft(np.fft.rfft(np.random.default_rng(low).normal(size=frames)) * band, frames)
    return wave / np.abs(wave).max()


def tone(length, hertz, partials=(1,)):
    wave = sum(np.sin(2 * np.pi * hertz * each * seconds(length)) / each for each in partials)
    return wave / wave.std() / 4


def tune(semitones, root, partials, decay=5):
    """A note on each beat."""
    notes = (tone(BEAT, root * 2 ** (step / 12), partials) for step in semitones)
    return np.concatenate([struck(note, decay) for note in notes])


def gun():
    spin_up = struck(noise(0.2, 1500, 5000), 0) * np.linspace(0, 0.3, round(0.2 * RATE))
    shot = struck(noise(0.1, 150, 3000) + tone(0.1, 90), 35)
    return np.concatenate([spin_up, shot, struck(noise(0.8, 100, 900), 6) * 0.35])


def drums():
    kick, snare = struck(tone(BEAT, 60) * 2, 14), struck(noise(BEAT, 400, 6000), 22)
    return np.concatenate([kick, snare] * 2)


def write(folder: Path) -> None:
    sounds = {
        "step_stone": struck(noise(0.15, 800, 3000), 50),
        "step_wood": struck(noise(0.2, 150, 600) + tone(0.2, 190), 30),
        "step_grass": struck(noise(0.25, 3000, 9000), 18) * 0.5,
        # As loud as each other, and with no partial in common, as three recordings would be.
        "engine_idle": tone(1, 40, (1, 3, 5, 7, 9)),
        "engine_mid": tone(1, 100, (2, 4, 6, 8)),
        "engine_high": tone(1, 200, (0.5, 1.5, 2.5, 3.5)),
        "gun": gun(),
        "crack": struck(noise(0.5, 900, 9000), 14),
        "rumble": struck(noise(2, 30, 160), 2),
        "hum": tone(1, 110, (1, 2, 3)),
        "forest_a": tune([0, 4, 7, 12, 7, 4, 7, 4], 262, (1, 2, 5)) * 0.5,
        "forest_b": tune([9, 12, 16, 12, 9, 4, 9, 12], 262, (1, 2, 5)) * 0.5,
        "forest_c": tune([5, 9, 12, 9, 7, 11, 14, 11], 262, (1, 2, 5)) * 0.5,
        "orders": tune([0, 3, -2, 0], 130, range(1, 50), 6) * 0.8,
        "bridge": tune([0, 1, 2, 3], 165, (1, 2, 3), 2) * 0.7,
        "drums": drums(),
        "brass": tune([0, 0, 3, -2], 220, range(1, 9), 2) * 0.6,
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, wave in sounds.items():
        soundfile.write(folder / f"{name}.wav", wave * 0.5, RATE, subtype="FLOAT")
