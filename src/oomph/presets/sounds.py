"""The presets' sounds, synthesised on first use so that they need no files.

Each recipe lists its layers in the order that they are heard: the transient that says "now", the
body that says how heavy, and the tail that says where.
"""

from collections.abc import Callable
from typing import NamedTuple

from oomph.base.errors import unknown
from oomph.presets.synth import BRASS, CHIME, METAL, REED, Samples, Synth

_TUNINGS = (1.0, 1.08, 0.93)  # of the variations, which also differ in their noise


def _hit(synth: Synth) -> None:
    synth.noise(0.025, 2000, 9000, gain=0.7)
    synth.noise(0.11, 500, 2600, gain=0.9)
    synth.tone(0.14, 420, 130, glide=0.018, drive=2.5, gain=0.6)
    synth.noise(0.24, 200, 1200, attack=0.02, gain=0.22)


def _heavy_hit(synth: Synth) -> None:
    synth.noise(0.035, 1500, 8000, gain=0.6)
    synth.noise(0.2, 300, 2000, gain=0.9)
    synth.tone(0.36, 300, 58, glide=0.026, drive=3.5, gain=0.8)
    synth.noise(0.25, 900, 4000, crackle=220, at=0.025, gain=0.4)
    synth.noise(0.55, 80, 600, attack=0.04, gain=0.3)


def _critical(synth: Synth) -> None:
    synth.noise(0.04, 3000, 12000, gain=0.7)
    synth.noise(0.16, 500, 3500, gain=0.8)
    synth.tone(0.28, 480, 72, glide=0.022, drive=3, gain=0.8)
    synth.tone(0.6, 1320, 1245, partials=METAL, attack=0.004, at=0.018, gain=0.2)
    synth.noise(0.45, 4000, 9000, attack=0.03, gain=0.07)


def _explosion(synth: Synth) -> None:
    synth.noise(0.07, 900, 8000, gain=0.6)
    synth.noise(0.6, 200, 1500, attack=0.003, gain=0.8)
    synth.tone(0.7, 170, 40, glide=0.06, drive=3, gain=0.6)
    synth.noise(1.2, 45, 300, attack=0.16, gain=0.85)
    synth.noise(0.9, 900, 3500, crackle=110, attack=0.08, at=0.06, gain=0.2)


def _land(synth: Synth) -> None:
    synth.noise(0.02, 900, 4000, gain=0.3)
    synth.tone(0.15, 210, 68, glide=0.018, drive=1.8, gain=0.9)
    synth.noise(0.1, 150, 800, attack=0.002, gain=0.7)
    synth.noise(0.2, 1200, 4500, crackle=260, attack=0.01, at=0.02, gain=0.12)


def _jump(synth: Synth) -> None:
    synth.noise(0.035, 400, 2500, gain=0.6)
    synth.tone(0.24, 190, 720, glide=0.1, partials=REED, attack=0.006, gain=0.7)
    synth.noise(0.22, 1500, 5000, attack=0.04, gain=0.08)


def _dash(synth: Synth) -> None:
    synth.noise(0.05, 200, 1400, attack=0.002, gain=0.6)
    synth.noise(0.14, 2500, 7000, attack=0.035, gain=0.7)
    synth.noise(0.24, 900, 2200, attack=0.065, gain=0.9)
    synth.noise(0.36, 250, 700, attack=0.11, gain=0.55)
    synth.tone(0.24, 520, 130, glide=0.08, attack=0.03, gain=0.18)


def _shoot(synth: Synth) -> None:
    synth.noise(0.025, 2000, 9000, gain=0.7)
    synth.tone(0.19, 1900, 240, glide=0.035, partials=BRASS, gain=0.5)
    synth.tone(0.09, 280, 95, glide=0.015, drive=2, gain=0.55)
    synth.noise(0.24, 500, 2800, attack=0.01, gain=0.16)


def _pickup(synth: Synth) -> None:
    synth.noise(0.012, 4000, 10000, gain=0.3)
    synth.tone(0.12, 988, partials=CHIME, gain=0.8)
    synth.tone(0.36, 1319, partials=CHIME, at=0.065)
    synth.tone(0.3, 2637, attack=0.01, at=0.14, gain=0.14)


def _hurt(synth: Synth) -> None:
    synth.noise(0.06, 700, 5000, gain=0.8)
    synth.tone(0.18, 260, 80, glide=0.02, drive=2.5, gain=0.7)
    # Two notes a semitone apart grate, which sets this apart from the hits that the player deals.
    synth.tone(0.32, 470, 170, glide=0.11, partials=BRASS, wobble=0.05, attack=0.012, gain=0.4)
    synth.tone(0.32, 498, 180, glide=0.11, partials=REED, attack=0.012, gain=0.3)
    synth.noise(0.38, 200, 1100, attack=0.03, gain=0.16)


def _death(synth: Synth) -> None:
    synth.noise(0.05, 1200, 7000, gain=0.6)
    synth.tone(0.45, 230, 46, glide=0.04, drive=3, gain=0.7)
    synth.noise(0.4, 250, 1800, crackle=150, gain=0.7)
    synth.tone(0.95, 620, 55, glide=0.26, partials=BRASS, wobble=0.06, attack=0.05, gain=0.45)
    synth.noise(1.0, 60, 420, attack=0.08, gain=0.3)


def _level_up(synth: Synth) -> None:
    synth.noise(0.015, 3000, 9000, gain=0.3)
    for step, pitch in enumerate((523.3, 659.3, 784.0)):
        synth.tone(0.24, pitch, partials=REED, attack=0.003, at=0.075 * step, gain=0.6)
    for pitch, gain in ((261.6, 0.35), (784.0, 0.3), (1046.5, 0.6), (1318.5, 0.3)):
        synth.tone(0.85, pitch, partials=CHIME, attack=0.004, at=0.225, gain=gain)
    synth.noise(0.7, 6000, 11000, crackle=60, attack=0.08, at=0.2, gain=0.07)


class _Recipe(NamedTuple):
    layers: Callable[[Synth], None]
    loudness: float
    """In dB, unweighted: a deep sound needs more than a bright one to seem as loud."""
    variations: int


_RECIPES = {
    "hit": _Recipe(_hit, -18.5, 3),
    "heavy_hit": _Recipe(_heavy_hit, -14, 2),
    "critical": _Recipe(_critical, -15.5, 2),
    "explosion": _Recipe(_explosion, -12, 2),
    "land": _Recipe(_land, -20, 3),
    "jump": _Recipe(_jump, -21, 2),
    "dash": _Recipe(_dash, -22, 3),
    "shoot": _Recipe(_shoot, -21, 3),
    "pickup": _Recipe(_pickup, -22, 1),
    "hurt": _Recipe(_hurt, -17, 2),
    "death": _Recipe(_death, -14.5, 1),
    "level_up": _Recipe(_level_up, -18, 1),
}
NAMES = tuple(_RECIPES)


def synthesise(name: str, sample_rate: int) -> list[Samples]:
    """The variations of one sound, in mono. The same arguments always give the same samples."""
    if name not in _RECIPES:
        raise unknown("preset sound", name, NAMES)
    recipe = _RECIPES[name]
    variations = []
    for seed, tuning in enumerate(_TUNINGS[: recipe.variations]):
        synth = Synth(sample_rate, seed=seed, tuning=tuning)
        recipe.layers(synth)
        variations.append(synth.finish(recipe.loudness))
    return variations
