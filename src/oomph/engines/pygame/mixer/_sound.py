"""`Sound` and `Channel`, with the arguments, results and errors of pygame's."""

import copy
import math
import operator
import os
from typing import Any, Self

import pygame
from numpy.typing import NDArray

from oomph.audio.audio import parts_of
from oomph.audio.mixing.connection import LONGEST_TIME
from oomph.audio.sounds import sound as banked
from oomph.audio.sounds.clip import Clip
from oomph.audio.sounds.engine_sounds import contents_of as clip_of
from oomph.audio.sounds.engine_sounds import is_engine_sound as is_pygame_sound
from oomph.base import checks
from oomph.engines.pygame.mixer._deck import Deck, as_pygame_error, host, open_clip
from oomph.engines.pygame.mixer._player import Player, Track, quantised_volume

# pygame loops all of a Sound, whatever loop points its file has.
_OPTIONS = banked.SoundOptions(stream=False, loop_start=0, loop_end=LONGEST_TIME)
_LONGEST_PATH = 4096


class Sound:
    """A sound in memory, from one of `file`, `buffer` and `array`."""

    def __init__(self, *given: Any, **named: Any) -> None:
        if len(given) + len(named) != 1:
            raise TypeError("Sound takes either 1 positional or 1 keyword argument")
        kind, source = named.popitem() if named else (_kind_of(given[0]), given[0])
        self._format = raw_format = host.deck().format
        self._volume = 1.0
        self._raw: NDArray[Any] | None = None
        self._oomph_clip: Clip | None = None  # None if it has no samples
        self._playable: tuple[object, banked.Sound] | None = None
        if kind not in ("file", "buffer", "array"):
            raise TypeError(f"Unrecognized keyword argument {kind!r}")
        with as_pygame_error():
            if is_pygame_sound(source):
                self._oomph_clip = clip_of(source) if source.get_length() else None
            elif kind == "file":
                self._oomph_clip = open_clip(source)
                self._oomph_clip.load()
            else:
                raw = (raw_format.of_array if kind == "array" else raw_format.of_buffer)(source)
                if len(raw):
                    self._oomph_clip = Clip.of_array(raw, raw_format.frequency, f"the {kind}")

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
        deck = host.deck()
        with parts_of(deck.audio).connection.lock:
            track = self._track(deck, loops, maxtime, fade_ms, bus)
            index = deck.idle_channel(deck.reserved)
            if index is None or track is None:
                return None
            deck.channels[index].volume = 1.0
            return Channel(index) if _play(deck, deck.channels[index], track, speed) else None

    def stop(self) -> None:
        for player in self._players():
            player.stop()

    def fadeout(self, time: int, /) -> None:
        for player in self._players():
            player.fade_out(time / 1000)

    def set_volume(self, value: float, /) -> None:
        self._volume = quantised_volume(value, self._volume)
        for player in host.deck().channels:
            if any(track and track.source is self for track in (player.track, player.queued)):
                player.apply_volume()

    def get_volume(self) -> float:
        return self._volume

    def get_num_channels(self) -> int:
        return len(self._players())

    def get_length(self) -> float:
        """Seconds."""
        return self._oomph_clip.duration(exact=True) if self._oomph_clip else 0.0

    def get_raw(self) -> bytes:
        """The samples, in the format that the mixer had when this was made."""
        return self._samples().tobytes()

    def copy(self) -> Self:
        return copy.copy(self)

    __bytes__ = get_raw

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return self._samples().__array_interface__

    def __buffer__(self, flags: int) -> memoryview:
        return self._samples().data

    def __oomph__(self) -> tuple[Clip | None, float]:
        return self._oomph_clip, self._volume

    def _samples(self) -> NDArray[Any]:
        if self._raw is None:
            clip, raw_format = self._oomph_clip, self._format
            self._raw = raw_format.of_clip(clip) if clip else raw_format.of_buffer(b"")
            self._raw.flags.writeable = False  # a change would not be heard
        return self._raw

    def _players(self) -> list[Player]:
        players = host.deck().channels
        return [each for each in players if (track := each.playing()) and track.source is self]

    def _track(
        self, deck: Deck, loops: int = 0, maxtime: int = 0, fade_ms: int = 0, bus: str | None = None
    ) -> Track | None:
        loops, clip, bank = operator.index(loops), self._oomph_clip, parts_of(deck.audio).bank
        if clip is None:
            return None
        if bus is not None:
            parts_of(deck.audio).buses.get(bus)
        if self._playable is None or self._playable[0] is not bank:
            name = clip.path.name if clip.path else "pygame Sound"
            self._playable = bank, bank.sound(name, [clip], _OPTIONS)
        limit, fade_in = seconds_of("maxtime", maxtime), seconds_of("fade_ms", fade_ms)
        return Track(self, self._playable[1], clip.frames or 0, loops, limit, fade_in, bus=bus)


class Channel:
    """One of the mixer's channels, by number. It plays one sound at a time."""

    def __init__(self, id: int) -> None:
        self._id = operator.index(id)
        if not 0 <= self._id < len(host.deck().channels):
            raise IndexError("invalid channel index")

    @property
    def id(self) -> int:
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
        deck = host.deck()
        track = _own(Sound)._track(deck, loops, maxtime, fade_ms, bus)
        if track and self._id < len(deck.channels):
            _play(deck, self._player, track, speed)

    def queue(self, sound: Sound, /) -> None:
        """Plays it, with no gap, when the current sound ends; at once if there is none."""
        deck, player = host.deck(), self._player
        with parts_of(deck.audio).connection.lock:
            if current := player.playing():
                player.queue(_own(sound)._track(deck, bus=current.bus))
            else:
                self.play(sound)

    def stop(self) -> None:
        self._player.stop()

    def pause(self) -> None:
        self._player.set_paused(True)

    def unpause(self) -> None:
        self._player.set_paused(False)

    def fadeout(self, time: int, /) -> None:
        self._player.fade_out(time / 1000)

    def set_volume(self, value: float, right: float | None = None, /) -> None:
        """One volume from 0 to 1, or the left and the right."""
        player = self._player
        player.tend()
        if right is None:
            player.volume, player.sides = quantised_volume(value, player.volume), (1.0, 1.0)
        else:
            player.volume, player.sides = 1.0, (_side(value), _side(right))
        player.apply_volume()

    def get_volume(self) -> float:
        return self._player.volume

    def set_source_location(self, angle: float, distance: float, /) -> None:
        """`angle` is degrees clockwise from straight ahead. At `distance` 255 it is silent."""
        if not 0 <= distance < 256:
            raise ValueError("distance out of range, expected (0, 255)")
        angle, gain = checks.number("angle", angle) % 360, 1 - math.floor(distance) / 255
        player = self._player
        player.tend()
        # Each ear fades in a straight line as the sound swings round to the other.
        left, right = (min(abs(angle - deaf) / 90, 1.0) * gain for deaf in (90, 270))
        player.sides = left, right
        player.apply_volume()

    def set_speed(self, speed: float, /) -> None:
        """The pitch and pace of what is playing: 2 is an octave up. pygame has no such method."""
        self._player.set_speed(speed)

    def get_busy(self) -> bool:
        return self._player.playing() is not None

    def get_sound(self) -> Sound | None:
        track = self._player.playing()
        return track.source if track else None

    def get_queue(self) -> Sound | None:
        player = self._player
        player.tend()
        track = player.queued
        return track.source if track else None

    def set_endevent(self, type: int = pygame.NOEVENT, /) -> None:
        self._player.set_end_event(operator.index(type))

    def get_endevent(self) -> int:
        return self._player.end_event

    @property
    def _player(self) -> Player:
        deck = host.deck()
        # A channel that `set_num_channels` has removed is idle for good.
        exists = self._id < len(deck.channels)
        return deck.channels[self._id] if exists else Player(deck.audio, lambda: None)


def seconds_of(name: str, milliseconds: float) -> float:
    return min(max(checks.number(name, milliseconds), 0.0) / 1000, LONGEST_TIME)


def _play(deck: Deck, player: Player, track: Track, speed: float) -> bool:
    with parts_of(deck.audio).connection.lock:
        speed = checks.number("speed", speed, banked.SLOWEST, banked.FASTEST)
        player.queue(None)
        player.speed = speed
        deck.make_room()
        return player.play(track)


def _kind_of(source: Any) -> str:
    """What a lone argument is. Bytes are a path if there is such a file."""
    if isinstance(source, str | os.PathLike) or hasattr(source, "read"):
        return "file"
    if isinstance(source, bytes) and len(source) < _LONGEST_PATH:
        return "file" if os.path.isfile(source) else "buffer"  # noqa: PTH113 (it never raises)
    return "buffer"


def _own(sound: Any) -> Sound:
    """`pygame.sndarray.make_sound` gives one of pygame's own, which needs converting."""
    if isinstance(sound, Sound):
        return sound
    if not is_pygame_sound(sound):
        raise TypeError(f"the argument must be a Sound, not {type(sound).__name__}")
    converted = Sound(sound)
    converted.set_volume(sound.get_volume())
    return converted


def _side(volume: float) -> float:
    return min(volume, 1.0) if volume > 0 else 0.0
