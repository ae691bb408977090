"""The presets' sounds, synthesised on first use so that they need no files.

Each has a body that says how heavy, a transient that says "now", and a tail that says where and of
what. The transient is added late, so that saturation does not blunt it nor an echo repeat it. A
laptop plays little below 300 Hz, where weight comes from, so every body has a knock above that too.
"""

import copy
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from oomph.audio.audio import Audio
from oomph.audio.mixing.bus_levels import ROLES
from oomph.audio.sounds.bank import Bank
from oomph.audio.sounds.clip import Clip
from oomph.audio.sounds.sound import CompiledSound, SoundOptions
from oomph.audio.sounds.synth.chance import Chance
from oomph.audio.sounds.synth.mixdown import BRASS, CHIME, DRUM, METAL, REED, Mixdown
from oomph.audio.sounds.synth.patch import Patch, Samples
from oomph.core.errors import unknown
from oomph.core.listener import Pose
from oomph.core.space import Space
from oomph.presets.captions import CAPTIONS

_Layers: TypeAlias = Callable[[Mixdown], None]
_SPARKLES = (2093.0, 2349.3, 2637.0, 3136.0, 3520.0, 4186.0, 5274.0)  # a pentatonic scale on C
_CEILING = 0.7  # just under −3 dBFS
_NEAR_2D, _NEAR_3D, _FADES_OVER = 40, 20, 160  # base units


class Recipe(NamedTuple):
    """How a sound is made, and where it plays."""

    layers: _Layers
    length: float
    """Seconds."""
    weight: float
    """In LU, how far it stands over or under the level of its bus."""
    spread: float
    """How far its variations differ in pitch, as a fraction."""
    bus: str
    loop: bool
    rate: int
    """A sample rate that holds all of it. A long, dark sound is quicker to make at a low one."""


RECIPES: dict[str, Recipe] = {}


def _recipe(
    length: float,
    weight: float,
    *,
    spread: float = 0.08,
    bus: str = "sfx",
    loop: bool = False,
    rate: int = 48_000,
) -> Callable[[_Layers], _Layers]:
    def add(layers: _Layers) -> _Layers:
        RECIPES[layers.__name__] = Recipe(layers, length, weight, spread, bus, loop, rate)
        return layers

    return add


@_recipe(0.3, 2)
def hit(mix: Mixdown) -> None:
    mix.noise(0.09, 700, 3000, gain=0.8)
    mix.tone(0.09, 620, 400, glide=0.012, partials=DRUM, gain=0.45)
    mix.tone(0.14, 330, 105, glide=0.016, drive=2, gain=0.6)
    mix.saturate(1.8)
    mix.noise(0.018, 2500, 10000, gain=0.4)
    mix.noise(0.085, 4500, 14000, attack=0.004, at=0.006, gain=0.55)  # the smack
    mix.noise(0.27, 500, 2200, crackle=200, attack=0.015, at=0.015, gain=0.16)
    mix.grains(6, 0.17, [2600], scatter=0.7, ring=0.012, at=0.05, gain=0.16)


@_recipe(0.6, 3, rate=32_000)
def heavy_hit(mix: Mixdown) -> None:
    mix.noise(0.22, 450, 2200, gain=1.0)
    mix.tone(0.22, 520, 330, glide=0.02, partials=DRUM, gain=0.55)
    mix.tone(0.34, 240, 56, glide=0.024, drive=2, gain=0.75)
    mix.noise(0.2, 900, 3800, crackle=170, at=0.028, gain=0.7)  # something gives way
    mix.saturate(2.4)
    mix.noise(0.025, 1800, 9000, gain=0.8)
    mix.noise(0.56, 200, 1000, crackle=70, attack=0.04, at=0.03, gain=0.2)
    mix.grains(10, 0.38, [1700], scatter=0.9, ring=0.018, at=0.1, gain=0.2)


@_recipe(0.75, 2.5, spread=0.05, rate=32_000)
def critical(mix: Mixdown) -> None:
    mix.whoosh(0.16, 5200, 1100, width=700, glide=0.04, attack=0.001, gain=0.9)  # the blade
    mix.tone(0.16, 760, 430, glide=0.015, partials=DRUM, gain=0.5)
    mix.tone(0.3, 380, 68, glide=0.022, drive=2.5, gain=0.55)
    mix.saturate(2.2)
    mix.noise(0.03, 3000, 12000, gain=0.6)
    # Two rings a few hertz apart beat against each other, as struck steel does.
    mix.tone(0.72, 1245, partials=METAL, attack=0.004, at=0.02, gain=0.2)
    mix.tone(0.6, 1256, partials=METAL[:3], attack=0.004, at=0.02, gain=0.12)
    mix.grains(12, 0.45, [5200], scatter=0.6, ring=0.025, at=0.08, gain=0.12)


@_recipe(0.3, 1, spread=0.12)
def kill(mix: Mixdown) -> None:
    # It pops upward where a hit thuds downward, and is short, since a horde plays many at once.
    mix.tone(0.08, 340, 980, glide=0.03, partials=DRUM[:2], gain=0.6)
    mix.tone(0.12, 230, 80, glide=0.018, drive=2, gain=0.55)
    mix.noise(0.13, 700, 3800, crackle=260, at=0.012, gain=0.75)
    mix.saturate(1.9)
    mix.noise(0.015, 3000, 11000, gain=0.65)
    mix.grains(8, 0.17, [2200], scatter=0.9, ring=0.016, at=0.05, gain=0.22)  # the pieces


@_recipe(1.5, 4.5, spread=0.1, rate=24_000)
def explosion(mix: Mixdown) -> None:
    mix.whoosh(0.8, 1500, 330, width=450, glide=0.16, attack=0.003, gain=1.0)  # the fireball
    mix.tone(0.6, 160, 42, glide=0.06, drive=2, gain=0.75)
    mix.noise(0.55, 450, 2600, crackle=90, attack=0.01, at=0.04, gain=0.8)
    mix.saturate(3.0)
    mix.noise(0.05, 1200, 9000, gain=0.7)
    mix.noise(1.45, 55, 380, crackle=22, attack=0.3, at=0.05, gain=0.6)  # it rolls away
    mix.noise(1.15, 1200, 4000, crackle=130, attack=0.15, at=0.2, gain=0.07)
    mix.grains(22, 1.0, [1500], scatter=1.2, ring=0.022, fade=2, at=0.3, gain=0.17)


@_recipe(0.28, -2)
def land(mix: Mixdown) -> None:
    mix.tone(0.08, 480, 330, glide=0.012, partials=DRUM, gain=0.55)
    mix.tone(0.14, 190, 72, glide=0.018, drive=1.5, gain=0.55)
    mix.noise(0.09, 400, 1400, attack=0.002, gain=0.6)
    mix.noise(0.06, 450, 1800, attack=0.002, at=0.042, gain=0.55)  # the other foot
    mix.saturate(1.4)
    mix.noise(0.014, 1200, 5000, gain=0.7)
    mix.noise(0.24, 1400, 5000, crackle=300, attack=0.02, at=0.03, gain=0.12)
    mix.grains(5, 0.15, [3000], scatter=0.6, ring=0.008, at=0.07, gain=0.1)


@_recipe(0.3, -2, spread=0.06)
def jump(mix: Mixdown) -> None:
    mix.noise(0.025, 700, 4000, gain=0.9)
    mix.tone(0.06, 220, 130, glide=0.02, gain=0.5)
    spring = Patch(pitch=250, slide=20, attack=0.008, sustain=0, decay=0.21, lowpass=2800)
    mix.patch(spring, gain=0.6)
    mix.whoosh(0.28, 1200, 4200, width=600, glide=0.14, attack=0.06, at=0.01, gain=0.15)


@_recipe(0.42, -2, spread=0.12)
def dash(mix: Mixdown) -> None:
    mix.noise(0.03, 900, 5000, gain=0.9)
    mix.tone(0.09, 260, 110, glide=0.03, gain=0.45)
    mix.whoosh(0.3, 3800, 650, width=420, glide=0.085, attack=0.045, gain=1.0)
    mix.whoosh(0.36, 1300, 260, width=130, glide=0.11, attack=0.07, gain=0.5)
    mix.noise(0.34, 2500, 8000, crackle=110, attack=0.06, at=0.07, gain=0.1)  # cloth flutters


@_recipe(0.3, -1, spread=0.06)
def shoot(mix: Mixdown) -> None:
    zap = Patch("saw", pitch=2100, slide=-34, attack=0.001, sustain=0, lowpass=9000, sweep=-30)
    mix.patch(zap, gain=0.6)
    mix.tone(0.09, 280, 95, glide=0.015, drive=2, gain=0.6)
    mix.whoosh(0.28, 3400, 900, width=600, glide=0.09, attack=0.008, gain=0.17)
    mix.echo(0.065, 0.14, gain=0.16)
    mix.noise(0.016, 2500, 10000, gain=1.0)


@_recipe(0.55, -1, spread=0.0)
def pickup(mix: Mixdown) -> None:
    # Each variation leaps from another note of one scale, so a run of them stays in tune.
    mix.tone(0.11, (880.0, 784.0, 1046.5, 1174.7), partials=CHIME, gain=0.8)
    mix.tone(0.36, (1318.5, 1174.7, 1568.0, 1760.0), partials=CHIME, at=0.06)
    mix.grains(5, 0.24, _SPARKLES[2:], ring=0.08, fade=1.5, at=0.12, gain=0.22)
    mix.echo(0.11, gain=0.2)
    mix.noise(0.01, 4000, 11000, gain=0.5)


@_recipe(0.45, 3, spread=0.07, rate=32_000)
def hurt(mix: Mixdown) -> None:
    mix.tone(0.18, 260, 80, glide=0.02, drive=2.5, gain=0.6)
    # Two notes a semitone apart grate, which sets this apart from the hits that the player deals.
    mix.tone(0.34, 640, 290, glide=0.11, partials=BRASS, wobble=0.03, attack=0.012, gain=0.4)
    mix.tone(0.34, 678, 307, glide=0.11, partials=REED, attack=0.012, gain=0.32)
    mix.saturate(1.8)
    mix.noise(0.04, 900, 6000, gain=0.7)
    mix.noise(0.42, 400, 1800, crackle=120, attack=0.04, at=0.02, gain=0.16)


@_recipe(1.3, 3.5, spread=0.06, rate=24_000)
def death(mix: Mixdown) -> None:
    mix.tone(0.45, 230, 46, glide=0.04, drive=2.5, gain=0.6)
    mix.noise(0.35, 450, 2400, crackle=140, gain=0.9)
    mix.tone(1.05, 880, 130, glide=0.32, partials=BRASS, wobble=0.02, attack=0.05, gain=0.5)
    mix.saturate(2.2)
    mix.noise(0.04, 1500, 8000, gain=0.7)
    mix.whoosh(1.2, 1800, 200, width=220, glide=0.35, attack=0.15, at=0.1, gain=0.16)
    mix.grains(14, 0.8, [2600], scatter=0.9, ring=0.04, at=0.12, gain=0.15)


@_recipe(1.3, 1.5, spread=0.0, rate=32_000)
def level_up(mix: Mixdown) -> None:
    # Four ways up to the same chord.
    run = (523.3, 392.0, 659.3, 523.3), (659.3, 523.3, 784.0, 784.0), (784.0, 659.3, 880.0, 987.8)
    for step, pitches in enumerate(run):
        mix.tone(0.2, pitches, partials=REED, attack=0.003, at=0.075 * step, gain=0.6)
    mix.tone(0.5, 130.8, partials=BRASS[:3], attack=0.004, at=0.225, gain=0.35)
    mix.tone(0.95, (1046.5, 1318.5, 1046.5, 1568.0), partials=CHIME, at=0.225, gain=0.6)
    mix.tone(0.9, (659.3, 784.0, 1318.5, 1046.5), partials=CHIME[:2], at=0.235, gain=0.33)
    mix.tone(0.9, 523.3, partials=CHIME[:2], attack=0.004, at=0.225, gain=0.33)
    mix.grains(14, 0.8, _SPARKLES, ring=0.1, fade=2.2, at=0.28, gain=0.22)
    mix.echo(0.15, gain=0.22)
    mix.noise(0.015, 3000, 10000, gain=0.5)


@_recipe(0.07, -9, spread=0.03, bus="ui")
def ui_hover(mix: Mixdown) -> None:
    mix.noise(0.005, 3000, 9000, gain=0.4)
    mix.tone(0.04, 1400, 1568, glide=0.006, partials=CHIME[:2])
    mix.noise(0.06, 2500, 6000, attack=0.008, at=0.008, gain=0.1)


@_recipe(0.06, -7, spread=0.06, bus="ui")
def blip(mix: Mixdown) -> None:
    mix.patch(Patch(pitch=620, slide=-2, slide_time=0.06, sustain=0, decay=0.048, lowpass=3500))
    mix.noise(0.004, 2000, 6000, gain=0.2)


@_recipe(0.22, -1, spread=0.02, bus="ui")
def ui_press(mix: Mixdown) -> None:
    mix.tone(0.045, 620, 392, glide=0.008, partials=DRUM, gain=0.7)
    mix.tone(0.14, 1046.5, partials=CHIME, attack=0.002, at=0.03, gain=0.55)
    mix.echo(0.045, 0.085, gain=0.2)
    mix.noise(0.007, 2000, 9000, gain=0.9)


@_recipe(0.3, 1, spread=0.02, bus="ui")
def ui_deny(mix: Mixdown) -> None:
    for at, length, pitch in (0.0, 0.1, 370.0), (0.095, 0.17, 311.1):
        mix.noise(0.008, 900, 4000, at=at, gain=0.6)
        mix.tone(length, pitch, partials=BRASS, attack=0.002, at=at, gain=0.6)
        mix.tone(length, pitch * 1.06, partials=REED, attack=0.002, at=at, gain=0.4)
    mix.noise(0.19, 400, 1400, attack=0.02, at=0.1, gain=0.05)


def _two_notes(mix: Mixdown, first: float, second: float) -> None:
    mix.tone(0.12, first, partials=CHIME[:3], attack=0.002, gain=0.8)
    mix.tone(0.26, second, partials=CHIME[:3], attack=0.002, at=0.07, gain=0.8)
    mix.whoosh(0.34, first**2 / 300, second**2 / 300, width=400, glide=0.1, attack=0.05, gain=0.1)
    mix.echo(0.08, gain=0.18)
    mix.noise(0.007, 2000, 8000, gain=0.5)


@_recipe(0.4, 0, spread=0.01, bus="ui", rate=32_000)
def pause_in(mix: Mixdown) -> None:
    _two_notes(mix, 784.0, 523.3)


@_recipe(0.4, 0, spread=0.01, bus="ui", rate=32_000)
def pause_out(mix: Mixdown) -> None:
    _two_notes(mix, 523.3, 784.0)


@_recipe(0.42, 2, spread=0.04, rate=16_000)
def heartbeat(mix: Mixdown) -> None:
    for at, pitch, gain in (0.0, 54.0, 1.0), (0.16, 66.0, 0.7):
        mix.tone(0.15, pitch * 2.2, pitch, glide=0.018, drive=1.8, attack=0.004, at=at, gain=gain)
        mix.tone(0.07, 430, 300, glide=0.02, partials=DRUM[:2], at=at, gain=0.4 * gain)
        mix.noise(0.07, 250, 600, attack=0.003, at=at, gain=0.4 * gain)
    mix.noise(0.36, 120, 420, crackle=45, attack=0.06, at=0.05, gain=0.07)  # the rush of blood


@_recipe(1.0, -3, spread=0.05, rate=24_000)
def slow_in(mix: Mixdown) -> None:
    mix.noise(0.025, 1500, 7000, gain=0.8)
    mix.whoosh(0.9, 3200, 280, width=240, glide=0.16, attack=0.04, gain=0.9)
    mix.tone(0.9, 620, 62, glide=0.17, partials=BRASS[:4], attack=0.02, gain=0.5)
    mix.noise(0.85, 90, 500, crackle=18, attack=0.2, at=0.15, gain=0.22)


@_recipe(0.5, -2, spread=0.05, rate=32_000)
def slow_out(mix: Mixdown) -> None:
    mix.noise(0.025, 400, 2500, gain=0.5)
    mix.whoosh(0.42, 250, 5200, width=380, glide=0.4, attack=0.15, gain=0.9)
    mix.tone(0.34, 80, 1100, glide=0.35, partials=BRASS[:4], attack=0.12, gain=0.35)
    mix.noise(0.3, 3000, 9000, crackle=120, attack=0.04, at=0.18, gain=0.08)


@_recipe(0.9, -3, rate=24_000)
def dive(mix: Mixdown) -> None:
    mix.noise(0.04, 1000, 7000, gain=0.9)
    mix.whoosh(0.45, 2800, 320, width=480, glide=0.08, attack=0.01, gain=0.8)
    mix.tone(0.2, 130, 420, glide=0.16, attack=0.008, at=0.04, gain=0.6)  # the hollow closes
    mix.noise(0.8, 90, 450, crackle=35, attack=0.08, at=0.08, gain=0.25)
    mix.grains(16, 0.65, [620], scatter=0.9, rise=0.7, ring=0.06, at=0.12, gain=0.5)


@_recipe(0.75, -3, rate=32_000)
def surface(mix: Mixdown) -> None:
    mix.tone(0.07, 240, 700, glide=0.06, attack=0.002, gain=0.6)
    mix.whoosh(0.34, 450, 3400, width=650, glide=0.1, attack=0.05, gain=0.8)
    mix.noise(0.6, 2000, 8000, crackle=180, attack=0.05, at=0.08, gain=0.22)
    mix.grains(12, 0.5, [1700], scatter=0.7, rise=0.6, ring=0.03, at=0.16, gain=0.4)  # drips


@_recipe(4.0, 1, bus="ambient", loop=True, rate=12_000)
def underwater(mix: Mixdown) -> None:
    for swell in range(4):
        mix.noise(3.6, 60, 130 + 50 * (swell % 2), attack=1.1, at=swell, gain=0.4)
    for at, count in (0.4, 6), (1.7, 3), (2.6, 8):
        mix.grains(count, 0.09 * count, [480], scatter=0.7, rise=0.7, ring=0.07, fade=1, at=at)


NAMES = tuple(RECIPES)


def synthesise(name: str, sample_rate: int, style: str = "natural") -> list[Samples]:
    """The variations of one sound, in mono. The same arguments always give the same samples."""
    if name not in RECIPES:
        raise unknown("preset sound", name, NAMES)
    recipe = RECIPES[name]
    start = partial(Mixdown, sample_rate, chance=Chance(name), spread=recipe.spread)
    if style == "chip":
        from oomph.presets.sounds_chip import CHIP

        end = max(layer.at + layer.patch.length for layer in CHIP[name])
        mix = start(recipe.length if recipe.loop else end, loop=recipe.loop)
        for patch, pitch, at, gain in CHIP[name]:
            mix.patch(patch, pitch, at=at, gain=gain)
    else:
        recipe.layers(mix := start(recipe.length, loop=recipe.loop))
    mix.trim()
    return mix.levelled(ROLES[recipe.bus] + recipe.weight, _CEILING)


@lru_cache(maxsize=2 * len(NAMES))
def clips_for(name: str, mixer_rate: int, style: str) -> list[Clip]:
    """The variations of one sound. They are made once, by whichever thread asks."""
    rate = min(RECIPES[name].rate, mixer_rate)
    # In 16 bits they take half the memory, and mix faster.
    made = (np.rint(samples * 2**15) / 2**15 for samples in synthesise(name, rate, style))
    clips = [Clip.of_array(samples, rate, name) for samples in made]
    for clip in clips:
        clip.made_for, _ = ROLES[RECIPES[name].bus], clip.envelope
    return clips


@lru_cache(maxsize=2 * len(NAMES))
def options_for(name: str, space: Space, buses: tuple[str, ...]) -> SoundOptions:
    recipe, near = RECIPES[name], _near(space)
    return SoundOptions(
        bus=recipe.bus if recipe.bus in buses else None,
        loop=recipe.loop,
        near=near,
        far=near + _FADES_OVER * space.unit,
        max_instances=8,
        caption=CAPTIONS[name],
    )


def offer(audio: Audio, prefix: str, style: str) -> None:
    """Lets `audio` play each by `prefix` and its name, unless the game registers its own."""
    bank, pose, rate = audio._engine.bank, audio.listener._pose, audio.sample_rate
    for name in NAMES:
        bank.offer(prefix + name, partial(_make, prefix, name, style, pose, rate, audio.buses))


def _make(
    prefix: str, name: str, style: str, pose: Pose, rate: int, buses: Sequence[str], bank: Bank
) -> CompiledSound:
    clips = list(map(copy.copy, clips_for(name, rate, style)))  # which share their samples
    sound = bank.sound(prefix + name, clips, options_for(name, pose.space, tuple(buses)))
    if pose.space.dimensions == 2:
        # The whole view is close by, however large the window or far out the zoom.
        fixed, near = sound.rolloff, _near(pose.space)
        sound.rolloff = lambda distance: fixed(distance * min(2 * near / pose.view_width, 1.0))
    return sound


def _near(space: Space) -> float:
    return (_NEAR_2D if space.dimensions == 2 else _NEAR_3D) * space.unit
