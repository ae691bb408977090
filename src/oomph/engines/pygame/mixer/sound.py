"""`Sound` and `Channel`, with the arguments, results and errors of pygame's."""

import math
import operator
import os
from typing import Any, Self

import pygame

from oomph.audio.sounds.clip import Clip
from oomph.core import checks
from oomph.core.errors import OomphError
from oomph.data.units import FASTEST, SLOWEST
from oomph.engines.mixers.player import Player
from oomph.engines.mixers.track import Track
from oomph.engines.pygame.mixer.files import clip_of_real, load_clip
from oomph.engines.pygame.mixer.samples import Samples
from oomph.engines.pygame.mixer.state import (
    REAL_MIXER,
    StartedMixer,
    as_pygame_error,
    host,
    poster_of,
    quantised_volume,
    seconds_of,
    state,
)

_LONGEST_PATH = 4096


class Sound:
    """A sound in memory, from one of `file`, `buffer` and `array`."""

    def __init__(self, *given: Any, **named: Any) -> None:
        if len(given) + len(named) != 1:
            raise TypeError("Sound takes either 1 positional or 1 keyword argument")
        kind, source = named.popitem() if named else (_kind_of(given[0]), given[0])
        mixer = state.require()
        clip = raw = None
        if kind not in ("file", "buffer", "array"):
            raise TypeError(f"Unrecognized keyword argument {kind!r}")
        if isinstance(source, Sound):
            self._own_samples = source._samples.copy()
            self._own_samples.volume = 1.0
            return
        if isinstance(source, REAL_MIXER.Sound):
            clip = clip_of_real(source)
        elif kind == "file":
            clip = load_clip(mixer, source)
        elif kind == "array":
            raw = mixer.format.of_array(source)
        else:
            raw = mixer.format.of_buffer(_buffer(source, named=not given))
        with as_pygame_error():
            self._own_samples = Samples(mixer.format, clip, raw)

    def play(
        self,
        loops: int = 0,
        maxtime: int = 0,
        fade_ms: int = 0,
        *,
        speed: float = 1.0,
        bus: str | None = None,
    ) -> "Channel | None":
        """Plays on an idle channel, or returns None. `speed` changes its pitch; `bus` is "sfx"."""
        mixer = state.require()
        with mixer.audio._engine.mixer.lock:
            track = _track_of(self, mixer, loops, maxtime, fade_ms, bus)
            index = mixer.idle_channel(mixer.reserved)
            if index is None or track is None:
                return None
            mixer.channels[index].volume = 1.0
            return Channel(index) if _play(mixer, mixer.channels[index], track, speed) else None

    def stop(self) -> None:
        """Stops it on every channel."""
        for player in self._players():
            player.stop()

    def fadeout(self, time: int, /) -> None:
        """Fades it out on every channel, over `time` milliseconds."""
        for player in self._players():
            player.fade_out(time / 1000)

    def set_volume(self, value: float, /) -> None:
        """From 0 to 1, for its plays now and later."""
        samples, channels = self._samples, state.require().channels
        samples.volume = quantised_volume(value, samples.volume)
        for player in channels:
            if any(track and track.source is self for track in (player.track, player.queued)):
                player.apply_volume()

    def get_volume(self) -> float:
        """From 0 to 1, in 128ths."""
        return self._samples.volume

    def get_num_channels(self) -> int:
        """How many channels are playing it."""
        return len(self._players())

    def get_length(self) -> float:
        """Seconds."""
        return self._samples.seconds()

    def get_raw(self) -> bytes:
        """The samples, in the format that the mixer had when this was made."""
        return self._samples.raw().tobytes()

    def copy(self) -> Self:
        """Another Sound, with samples and a volume of its own."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._own_samples = self._samples.copy()
        return twin

    __bytes__, __copy__ = get_raw, copy

    @property
    def __array_interface__(self) -> dict[str, Any]:
        raw = self._samples.lend()
        host.wake()
        return {**raw.__array_interface__, "strides": raw.strides}

    def __buffer__(self, flags: int) -> memoryview:
        raw = self._samples.lend()
        host.wake()
        return raw.data

    def __oomph__(self) -> tuple[Clip, float]:
        samples = self._samples
        if samples.empty or samples.clip is None:
            raise OomphError("the pygame Sound has no samples")
        samples.refresh()
        return samples.clip, samples.volume

    @property
    def _samples_address(self) -> int:
        """pygame's name for it, which games that write samples through ctypes use."""
        state.require()
        address: int = self.__array_interface__["data"][0]
        return address

    @property
    def _samples(self) -> Samples:
        try:
            return self._own_samples
        except AttributeError:
            raise RuntimeError("this subclass of Sound has not called Sound.__init__") from None

    def _players(self) -> list[Player]:
        players = state.require().channels
        pairs = zip(players, Player.tracks(players), strict=True)
        return [each for each, track in pairs if track and track.source is self]


class Channel:
    """One of the mixer's channels, by number. It plays one sound at a time."""

    def __init__(self, id: int) -> None:
        self._id = operator.index(id)
        if not 0 <= self._id < len(state.require().channels):
            raise IndexError("invalid channel index")

    @property
    def id(self) -> int:
        """Its number."""
        return self._id

    def play(
        self,
        Sound: Sound,  # noqa: N803 (pygame's name for it)
        loops: int = 0,
        maxtime: int = 0,
        fade_ms: int = 0,
        *,
        speed: float = 1.0,
        bus: str | None = None,
    ) -> None:
        """Replaces what is playing or queued. `speed` changes its pitch; `bus` is "sfx"."""
        mixer = state.require()
        track = _track_of(_own(Sound), mixer, loops, maxtime, fade_ms, bus)
        if track and self._id < len(mixer.channels):
            _play(mixer, self._player, track, speed)

    def queue(self, sound: Sound, /) -> None:
        """Plays it, with no gap, when the current sound ends; at once if there is none."""
        mixer, player = state.require(), self._player
        with mixer.audio._engine.mixer.lock:
            if current := player.playing():
                player.queue(_track_of(_own(sound), mixer, bus=current.bus))
            else:
                self.play(sound)

    def stop(self) -> None:
        """Stops its sound, and drops what is queued."""
        self._player.stop()

    def pause(self) -> None:
        """Keeps its sound's place."""
        self._player.set_paused(True)

    def unpause(self) -> None:
        """Goes on from a pause."""
        self._player.set_paused(False)

    def fadeout(self, time: int, /) -> None:
        """Fades out over `time` milliseconds. What is queued then plays."""
        self._player.fade_out(time / 1000)

    def set_volume(self, value: float, right: float | None = None, /) -> None:
        """One volume from 0 to 1, or the left and the right."""
        player = self._player
        player.poll()
        if right is None:
            player.volume, player.sides = quantised_volume(value, player.volume), (1.0, 1.0)
        else:
            player.volume, player.sides = 1.0, (_side(value), _side(right))
        player.apply_volume()

    def get_volume(self) -> float:
        """From 0 to 1, in 128ths."""
        return self._player.volume

    def set_source_location(self, angle: float, distance: float, /) -> None:
        """`angle` is degrees clockwise from straight ahead. At `distance` 255 it is silent."""
        if not hasattr(angle, "__float__"):
            raise TypeError(f"must be real number, not {type(angle).__name__}")
        if not 0 <= distance < 256:
            raise ValueError("distance out of range, expected (0, 255)")
        angle, gain = checks.number("angle", angle) % 360, 1 - math.floor(distance) / 255
        player = self._player
        player.poll()
        # Each ear fades in a straight line as the sound swings round to the other.
        left, right = (min(abs(angle - deaf) / 90, 1.0) * gain for deaf in (90, 270))
        player.sides = left, right
        player.apply_volume()

    def set_speed(self, speed: float, /) -> None:
        """The pitch and pace of what is playing: 2 is an octave up. pygame has no such method."""
        self._player.set_speed(speed)

    def get_busy(self) -> bool:
        """Whether it has a sound, playing or paused."""
        return self._player.playing() is not None

    def get_sound(self) -> Sound | None:
        """The sound that it is playing."""
        track = self._player.playing()
        return track.source if track else None

    def get_queue(self) -> Sound | None:
        """The sound that comes next."""
        player = self._player
        player.poll()
        track = player.queued
        return track.source if track else None

    def set_endevent(self, type: int = pygame.NOEVENT, /) -> None:
        """The type of event to post whenever its sound ends. With none, it posts nothing."""
        state.require().end_events[self._id] = event_type = operator.index(type)
        self._player.set_on_end(poster_of(event_type, code=self._id))

    def get_endevent(self) -> int:
        """The type that `set_endevent` was given."""
        return state.require().end_events.get(self._id, pygame.NOEVENT)

    @property
    def _player(self) -> Player:
        mixer = state.require()
        # A channel that `set_num_channels` has removed is idle for good.
        exists = self._id < len(mixer.channels)
        return mixer.channels[self._id] if exists else Player(host, mixer.audio)


def _track_of(
    sound: Sound,
    mixer: StartedMixer,
    loops: int = 0,
    maxtime: int = 0,
    fade_ms: int = 0,
    bus: str | None = None,
) -> Track | None:
    repeats, samples = operator.index(loops), sound._samples
    if samples.empty:
        return None
    if bus is not None:
        mixer.audio._engine.buses.get(bus)
    limit, fade_in = seconds_of("maxtime", maxtime), seconds_of("fade_ms", fade_ms)
    return Track(samples, sound, repeats, limit, fade_in, bus=bus)


def _play(mixer: StartedMixer, player: Player, track: Track, speed: float) -> bool:
    with mixer.audio._engine.mixer.lock:
        speed = checks.number("speed", speed, SLOWEST, FASTEST)
        if player.queued:
            player.queue(None)
        if player.sides != (1.0, 1.0) and player.playing():
            player.sides = 1.0, 1.0  # pygame's panning ends with the sound that it was set on
        player.speed = speed
        return player.play(track)


def _buffer(source: Any, *, named: bool) -> memoryview:
    if isinstance(source, str):
        raise TypeError("Unicode object not allowed as buffer object")
    try:
        return memoryview(source)
    except TypeError:
        kind = type(source).__name__
        if named:
            raise TypeError(f"Expected object with buffer interface: got a {kind}") from None
        raise TypeError(f"Unrecognized argument (type {kind})") from None


def _kind_of(source: Any) -> str:
    """What a lone argument is. Bytes are a path if there is such a file."""
    if isinstance(source, str | os.PathLike) or hasattr(source, "read"):
        return "file"
    if isinstance(source, bytes) and len(source) < _LONGEST_PATH:
        return "file" if os.path.isfile(source) else "buffer"  # noqa: PTH113 (it never raises)
    return "buffer"


def _own(sound: Any) -> Sound:
    """One of pygame's own Sounds is converted."""
    if isinstance(sound, Sound):
        return sound
    if not isinstance(sound, REAL_MIXER.Sound):
        raise TypeError(f"the argument must be a Sound, not {type(sound).__name__}")
    converted = Sound(sound)
    converted.set_volume(sound.get_volume())
    return converted


def _side(volume: float) -> float:
    return min(volume, 1.0) if volume > 0 else 0.0
