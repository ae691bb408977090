"""A registered sound: the options that an author gives, and what they come to."""

import random
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta

from oomph.audio.mixing.buses import Buses
from oomph.audio.mixing.connection import LONGEST_TIME
from oomph.audio.sounds.clip import Clip
from oomph.audio.sounds.rolloff import RolloffName, rolloff
from oomph.audio.sounds.variation import Variation
from oomph.base.errors import OomphError

LOUDEST = 16.0
SLOWEST, FASTEST = 0.01, 16.0
_NEAR, _FAR = 10.0, 100.0  # base units

Seconds: TypeAlias = Annotated[float, Meta(ge=0, le=LONGEST_TIME)]
Volume: TypeAlias = Annotated[float, Meta(ge=0, le=LOUDEST)]
Speed: TypeAlias = Annotated[float, Meta(ge=SLOWEST, le=FASTEST)]
Distance: TypeAlias = Annotated[float, Meta(gt=0)]
# Not tuple[x, x]: in a union with a bounded number, that crashes msgspec 0.23 during collection.
_PAIR = Meta(min_length=2, max_length=2)


class SoundOptions(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How a sound plays. These are the keywords of `Audio.register` and the keys of a bank."""

    bus: str | None = None
    volume: Volume | Annotated[tuple[Volume, ...], _PAIR] = 1.0
    speed: Speed | Annotated[tuple[Speed, ...], _PAIR] = 1.0
    loop: bool = False
    loop_start: Seconds | None = None
    loop_end: Seconds | None = None
    priority: Annotated[int, Meta(ge=1, le=4)] = 2
    near: Distance | None = None
    far: Distance | None = None
    rolloff: RolloffName = "inverse_tapered"
    doppler: Annotated[float, Meta(ge=0, le=10)] = 0.0
    cues: dict[str, Seconds] = {}
    subtitle: str | None = None
    duck: dict[str, Annotated[float, Meta(ge=0, le=1)]] = {}
    max_instances: Annotated[int, Meta(ge=1)] | None = None
    cooldown: Seconds = 0.0
    stream: bool | None = None
    resample: Literal["cubic", "sinc"] | None = None
    bpm: Annotated[float, Meta(ge=10, le=1000)] | None = None
    beats_per_bar: Annotated[int, Meta(ge=1, le=64)] = 4


class SoundEntry(SoundOptions, frozen=True, kw_only=True):
    """A sound in a data file. `file` is a path, or a list to pick from, relative to that file."""

    file: str | Annotated[list[str], Meta(min_length=1)]


class Sound:
    """Owns its variations, and what its options come to in this `Audio`."""

    def __init__(
        self, name: str, clips: list[Clip], options: SoundOptions, buses: Buses, unit: float
    ) -> None:
        self.name, self.options = name, options
        self.bus = buses.usual("sfx") if options.bus is None else buses.get(options.bus)
        self.ducks = {buses.get(bus): scale for bus, scale in options.duck.items()}
        self.cues = sorted((time, cue) for cue, time in options.cues.items())
        self.rolloff = rolloff(options.rolloff, *_reach(options.near, options.far, unit))
        self._volumes, self._speeds = (
            _range("volume", options.volume),
            _range("speed", options.speed),
        )
        self._vary([self._variation(clip) for clip in clips])
        self.varies = len(clips) > 1 or len({*self._volumes}) > 1 or len({*self._speeds}) > 1
        self.has_rules = bool(
            options.max_instances or options.cooldown or self.ducks or self.cues or options.bpm
        )
        self.last_pick: int | None = None

    def refresh(self) -> None:
        """Takes up any file that has changed. Voices that are playing keep the old one."""
        renewed = [(each, each.clip.renewed()) for each in self.variations]
        self._vary([old if clip is old.clip else self._variation(clip) for old, clip in renewed])

    def _variation(self, clip: Clip) -> Variation:
        given = self.options
        return Variation(
            clip, stream=given.stream, loop_start=given.loop_start, loop_end=given.loop_end
        )

    def _vary(self, variations: list[Variation]) -> None:
        self.variations = variations
        self.usual = variations[0], self._volumes[0], self._speeds[0]
        """What `draw` returns, unless the sound `varies`."""
        self.may_change = any(each.clip.may_change for each in variations)

    def is_loaded(self) -> bool:
        """Whether a play would open no file."""
        return all(each.cubic_source for each in self.variations)

    def draw(
        self, chance: random.Random, *, may_repeat: bool = False
    ) -> tuple[Variation, float, float]:
        """The variation, the volume and the speed of one play."""
        last, count = None if may_repeat else self.last_pick, len(self.variations)
        if last is None or count == 1:
            pick = chance.randrange(count)
        else:
            pick = (last + chance.randrange(1, count)) % count
        self.last_pick = pick
        return self.variations[pick], chance.uniform(*self._volumes), chance.uniform(*self._speeds)


def _range(name: str, value: float | tuple[float, ...]) -> tuple[float, float]:
    low, high = value if isinstance(value, tuple) else (value, value)
    if low > high:
        raise OomphError(f"{name} must go from low to high, not from {low:g} to {high:g}")
    return low, high


def _reach(near: float | None, far: float | None, unit: float) -> tuple[float, float]:
    """A default that would pass the distance given instead keeps its usual ratio to it."""
    if near is None:
        near = _NEAR * unit if far is None or far > _NEAR * unit else far * _NEAR / _FAR
    if far is None:
        far = _FAR * unit if near < _FAR * unit else near * _FAR / _NEAR
    if far <= near:
        raise OomphError(f"far ({far:g}) must be more than near ({near:g})")
    return near, far
