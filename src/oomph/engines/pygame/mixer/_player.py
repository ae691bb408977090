"""One of pygame's channels, or its music: one voice at a time, and a sound queued after it.

The mixer keeps the time. A queued sound is scheduled on its clock a little before it is due, so it
follows with no gap. `tend` does that and notices ends, in each call and on the deck's thread.
"""

import contextlib
import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import pygame

from oomph.audio.audio import Audio, parts_of
from oomph.audio.playback.voice import Voice
from oomph.audio.sounds.sound import FASTEST, SLOWEST, Sound
from oomph.base import checks
from oomph.base.errors import OomphError, warn

_LOOKAHEAD = 0.25  # seconds
_CUT_LOOKAHEAD = 0.1  # short, because a fade that the mixer has been sent goes on through a pause
_ENDLESS = 2**62  # frames
_plays = itertools.count()


class Track(NamedTuple):
    """One play of a sound. Times are seconds."""

    source: Any
    """The game's Sound, or the music's file."""
    sound: Sound
    frames: int = 0
    """Of one pass. Needed only for a number of loops."""
    loops: int = 0
    limit: float = 0.0
    fade_in: float = 0.0
    offset: float = 0.0
    bus: str | None = None


class Player:
    def __init__(self, audio: Audio, wake: Callable[[], None], **event: int) -> None:
        self._audio, self._connection, self._voices = (
            audio,
            parts_of(audio).connection,
            parts_of(audio).voices,
        )
        self._wake, self._event = wake, event
        self.end_event = pygame.NOEVENT
        self.volume = self.speed = 1.0
        self.sides = 1.0, 1.0
        self.track: Track | None = None
        self.queued: Track | None = None
        self.last_source: Any = None
        """Of the newest play. For music, it is what is loaded."""
        self.began = 0
        """Orders the plays of all players."""
        self._voice: Voice | None = None
        self._next: Voice | None = None
        self._cut_short = self._fading = False
        self._started_at = 0  # on the mixer's clock, moved on by each pause
        self._paused_at: int | None = None

    def playing(self) -> Track | None:
        self.tend()
        return self.track

    @property
    def paused(self) -> bool:
        return self._paused_at is not None

    @property
    def needs_tending(self) -> bool:
        return bool(self._voice and (self.end_event or self.queued or self._cut_short))

    def seconds_played(self) -> float:
        now = self._connection.mixer.clock() if self._paused_at is None else self._paused_at
        return max(now - self._started_at, 0) / self._connection.sample_rate

    def play(self, track: Track, *, announce: bool = True) -> bool:
        """Replaces what is playing. False if the mixer had no room."""
        with self._connection.together():
            self.tend()
            voice = self._start(track)
            self._drop_next()
            if self._voice:
                self._voices.stop(self._voice, self._connection.declick)
                if announce:
                    self._announce()
            self._become(voice, track)
            if self._cut_short:
                self.tend()
            return voice is not None

    def queue(self, track: Track | None) -> None:
        with self._connection.lock:
            self.tend()
            self._drop_next()
            self.queued = track
            self._changed()

    def stop(self, *, announce: bool = True) -> None:
        with self._connection.lock:
            self.queue(None)
            if self._voice:
                self._voices.stop(self._voice, self._connection.declick)
                self._become(None, None)
                self.sides = 1.0, 1.0
                if announce:
                    self._announce()

    def fade_out(self, seconds: float) -> None:
        with self._connection.lock:
            frames = self._connection.fade(max(seconds, 0.0), "time")
            self.tend()
            # Games call it on every frame, and that must not start the fade again.
            if self._voice and self._voice.stop_from is None:
                self._voices.stop(self._voice, frames)
                self._fading = True
                self._changed()

    def set_paused(self, paused: bool) -> None:
        with self._connection.lock:
            self.tend()
            if self._voice and self._voice.is_steerable() and paused != self.paused:
                self._voices.steering.set_paused(
                    self._voice, None, paused, self._connection.declick
                )
                now = self._connection.mixer.clock()
                if self._paused_at is not None:
                    self._started_at += now - self._paused_at
                self._paused_at = now if paused else None
                self._changed()

    def seek(self, seconds: float) -> None:
        """Moves within the current pass, so that a number of loops still comes out right."""
        with self._connection.lock:
            if (track := self.playing()) and (voice := self._voice):
                self._voices.cues.catch_up(voice)
                passed = int(voice.travel) // track.frames * track.frames if track.frames else 0
                self._voices.seek(voice, passed + round(seconds * voice.variation.clip.sample_rate))
                self._changed()

    def set_speed(self, speed: float) -> None:
        with self._connection.lock:
            self.speed = checks.number("speed", speed, SLOWEST, FASTEST)
            self._drop_next()
            if self._voice and self._voice.handle:
                self._voice.handle.set_speed(self.speed)
            self._changed()

    def set_end_event(self, event: int) -> None:
        self.tend()
        self.end_event = event
        self._wake()

    def apply_volume(self) -> None:
        """Call it when the player's volume or sides, or its sound's volume, have changed."""
        with self._connection.lock:
            for voice, track in (self._voice, self.track), (self._next, self.queued):
                if voice and track and voice.active:
                    volume, at_once = self._volume_of(track), self._connection.declick
                    if volume != (voice.gains.of(None) if voice.gains else voice.volume):
                        self._voices.steering.set_gain(voice, None, volume, at_once)
                    if voice is self._voice and (voice.left, voice.right) != self.sides:
                        parts_of(self._audio).emitters.send(voice, *self.sides)

    def tend(self) -> None:
        if self._voice is None:
            return
        with self._connection.lock:
            self._voices.collect()
            while self._voice and not self._voice.active:
                self._move_on(self._voice)
            if self._voice and (self.queued or self._cut_short):
                self._look_ahead(self._voice)

    def _changed(self) -> None:
        self.tend()
        self._wake()

    def _move_on(self, ended: Voice) -> None:
        track, voice = self.queued, self._next
        self.queued, self._next, self.sides = None, None, (1.0, 1.0)
        # After the game's own `audio.stop_all()`, nothing should start by itself.
        if track and not voice and (self._fading or ended.stop_from is None):
            voice = self._start_queued(track, 0)
        self._become(voice, track)
        self._announce()

    def _look_ahead(self, voice: Voice) -> None:
        end, rate = self._end_of(voice), self._connection.sample_rate
        left = (end - self._connection.mixer.clock()) / rate
        if self._cut_short and left < _CUT_LOOKAHEAD:
            self._cut_short, fade = False, self._connection.declick
            self._connection.mixer.stop(voice.id, max(end - fade, 1), fade, False)
        if self._next and abs(self._next.start - end) > 1 and self._is_ahead(self._next):
            self._drop_next()
        if self.queued and not self._next and left < _LOOKAHEAD:
            self._next = self._start_queued(self.queued, end)

    def _end_of(self, voice: Voice) -> int:
        """When it will end on the mixer's clock, if nothing changes."""
        clip = voice.variation.clip
        last = voice.end or (None if voice.loops else clip.frames)
        if not last or not voice.is_steerable() or self.paused or voice.bus.paused:
            return _ENDLESS
        clock = self._voices.cues.catch_up(voice)
        step = voice.total_speed() * clip.sample_rate / self._connection.sample_rate
        return clock + round((last - voice.travel) / step)

    def _is_ahead(self, voice: Voice) -> bool:
        return voice.start > self._connection.mixer.clock()

    def _start_queued(self, track: Track, start: int) -> Voice | None:
        try:
            return self._start(track, start, sides=(1.0, 1.0))
        except OomphError as error:  # its file has gone, and there is no call to fail
            self.queued = None
            warn(f"a queued sound was skipped: {error}")
            return None

    def _start(
        self, track: Track, start: int = 0, sides: tuple[float, float] | None = None
    ) -> Voice | None:
        factory = parts_of(self._audio).factory
        voice = factory.voice(track.sound, self._volume_of(track), self.speed)
        voice.protected = True  # the game has its own budget: its channels
        factory.set_routing(voice, track.bus, None, track.loops != 0)
        factory.set_timing(voice, None, track.offset, track.fade_in)
        voice.start, (voice.left, voice.right) = start, sides or self.sides
        voice.end = min((track.loops + 1) * track.frames, _ENDLESS) if track.loops > 0 else 0
        if limit := self._limit_of(track):
            voice.end = limit
        return voice if factory.start(voice) else None

    def _limit_of(self, track: Track) -> int:
        """The frames that `maxtime` allows, or 0 if the sound is over by then."""
        limit = round(track.limit * track.sound.variations[0].clip.sample_rate * self.speed)
        return limit if track.loops < 0 or limit < (track.loops + 1) * track.frames else 0

    def _volume_of(self, track: Track) -> float:
        return self.volume * getattr(track.source, "_volume", 1.0)

    def _become(self, voice: Voice | None, track: Track | None) -> None:
        self._voice, self.track = voice, track if voice else None
        self._paused_at, self._fading = None, False
        if voice and track:
            self.began, self.last_source = next(_plays), track.source
            self._started_at = voice.start or self._connection.mixer.clock()
            self._cut_short = bool(self._limit_of(track))
            if self.needs_tending:
                self._wake()

    def _drop_next(self) -> None:
        if self._next:
            self._voices.stop(self._next, self._connection.declick)
            self._next = None

    def _announce(self) -> None:
        if self.end_event:
            # With no display there is no queue, and a full one loses the event, as in pygame.
            with contextlib.suppress(pygame.error):
                pygame.event.post(pygame.event.Event(self.end_event, self._event))


def quantised_volume(wanted: float, current: float) -> float:
    """pygame keeps a volume in 128ths, and ignores a negative one."""
    return int(min(wanted, 1.0) * 128) / 128 if wanted >= 0 else current
