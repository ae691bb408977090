"""A stand-in's player, such as a pygame channel: one voice at a time, and a sound queued after it.

The mixer keeps the time: a queued sound waits there for the end of the one before, so it comes in
with no gap. `poll` only notices what has happened, in each call and on the host's thread.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence

from oomph.audio.audio import Audio
from oomph.audio.playback.sync_points import END, SyncPoint
from oomph.audio.playback.voice import Voice
from oomph.core import checks
from oomph.core.errors import OomphError, warn
from oomph.data.units import FASTEST, SLOWEST
from oomph.engines.mixers.host import SoundHost
from oomph.engines.mixers.track import SILENCE, Track
from oomph.native.codes import VOICE_GAIN, VOICE_SPEED

_LOOKAHEAD = 0.25  # seconds of an editable sound that are kept up to date
_SPLICE = 0.005  # seconds: a voice fades in over this, as the one that it replaces fades out
_ENDLESS = 2**62  # frames
_plays = itertools.count()


class Player:
    """Owns the voice that is playing, the one that comes next, and their volume and speed."""

    def __init__(self, host: SoundHost, audio: Audio) -> None:
        self._host = host
        self._bind(audio)
        self.on_end: Callable[[], None] | None = None
        """Called when a track has ended or been stopped, perhaps on the host's thread."""
        self.volume = self.speed = 1.0
        self.sides = 1.0, 1.0
        self.track: Track | None = None
        self.queued: Track | None = None
        self.latest: Track | None = None
        """The newest to have started, even if it has ended."""
        self.began = 0
        """Orders the plays of all players."""
        self._voice: Voice | None = None
        self._next: Voice | None = None
        self._leaving: Voice | None = None
        """It is fading out, and the next play waits for that."""
        # Frames on the mixer's clock. The start is None until it is heard, and a pause moves it on.
        self._started_at: int | None = None
        self._paused_at: int | None = None

    def playing(self) -> Track | None:
        self.poll()
        return self.track

    @staticmethod
    def tracks(players: Sequence["Player"]) -> Iterator[Track | None]:
        """What each is playing. It asks the mixer once, and polls only those that have ended."""
        asked = None
        for player in players:
            if (voice := player._voice) and player._voices is not asked:
                (asked := player._voices).collect()
            yield player.track if voice is None or voice.active else player.playing()

    @property
    def paused(self) -> bool:
        return self._paused_at is not None

    @property
    def needs_polling(self) -> bool:
        voice, track = self._voice, self.track
        if not (voice and track):
            return False
        changes = track.playable.editable or voice.variation.clip is not track.playable.clip
        return bool(changes or self.on_end or self.queued)

    def seconds_played(self) -> float:
        if self._started_at is None or (self._voice and self._voice.variation.clip is SILENCE):
            return 0.0
        now = self._mixer.c.clock() if self._paused_at is None else self._paused_at
        return max(now - self._started_at, 0) / self._mixer.sample_rate

    def position(self) -> float:
        """Seconds into the sound, or 0 if there is none."""
        with self._mixer.lock:
            if not (self.playing() and self._voice):
                return 0.0
            return self._voice.fold(self._voices.cues.seconds(self._voice))

    def play(self, track: Track, *, announce: bool = True) -> bool:
        """Replaces what is playing. False if the mixer had no room."""
        if (audio := self._host.audio) and audio is not self._audio:
            self.move_to(audio)
        with self._mixer.together():
            self.poll()
            replaces = self._voice is not None
            self._replace(track, track.fade_in)
            if replaces and announce:
                self._announce()
            return self._voice is not None

    def queue(self, track: Track | None) -> None:
        with self._mixer.lock:
            self.poll()
            self.queued = track
            self._start_queued()

    def stop(self, *, announce: bool = True) -> None:
        with self._mixer.lock:
            self.queue(None)
            self._cut(self._leaving)
            if self._voice:
                self._cut(self._voice)
                self._become(None, None)
                self.sides = 1.0, 1.0
                if announce:
                    self._announce()

    def stop_after_fade(self) -> None:
        """Stops, but lets a fade-out finish. The next play waits for that."""
        with self._mixer.lock:
            self.queue(None)
            if voice := self._voice:
                self._become(None, None)
                if voice.stop_from is None or voice.waits:
                    self._cut(voice)
                else:
                    self._leaving = voice
                if voice.stop_from is not None and not voice.cut:
                    self._announce()

    def fade_out(self, seconds: float) -> None:
        with self._mixer.lock:
            frames = self._mixer.fade(max(seconds, 0.0), "time")
            self.poll()
            # Games call it on every frame, and that must not start the fade again.
            if (voice := self._voice) and voice.stop_from is None:
                if voice.waits and self._leaving:
                    self._voices.stop_with(voice, SyncPoint(self._leaving, END), frames)
                    voice.stop_from = 0
                else:
                    self._voices.stop(voice, frames)

    def set_paused(self, paused: bool) -> None:
        with self._mixer.together():
            self.poll()
            voice, track, since = self._voice, self.track, self._paused_at
            if not (voice and track and voice.is_controllable()) or paused == self.paused:
                return
            now = self._mixer.c.clock()
            if since is not None and self._started_at is None:
                self.play(track, announce=False)  # it was waiting for a fade, which was not paused
                return
            self._voices.set_paused(voice, None, paused, self._mixer.declick)
            if since is not None and self._started_at is not None:
                self._started_at += now - since
            self._paused_at = now if paused else None

    def seek(self, seconds: float) -> None:
        """Moves within the current pass, so that a number of repeats still comes out right."""
        with self._mixer.lock:
            if (track := self.playing()) and (voice := self._voice):
                self.track = track._replace(offset=seconds)
                self._voices.cues.catch_up(voice)
                frames = track.playable.frames() if track.repeats > 0 else 0
                passed = int(voice.travel) // frames * frames if frames else 0
                self._voices.seek(voice, passed + round(seconds * voice.variation.clip.sample_rate))

    def set_repeats(self, repeats: int) -> None:
        """Counts from the current pass."""
        with self._mixer.together():
            if (track := self.playing()) and repeats != track.repeats:
                self._restart(track._replace(repeats=repeats, offset=self.position()), _SPLICE)

    def set_speed(self, speed: float) -> None:
        with self._mixer.lock:
            self.poll()
            self.speed = checks.number("speed", speed, SLOWEST, FASTEST)
            for voice in filter(None, [self._voice, self._next]):
                voice.set(VOICE_SPEED, None, self.speed, 0)

    def set_on_end(self, on_end: Callable[[], None] | None) -> None:
        self.poll()
        self.on_end = on_end
        self._host.wake()

    def apply_volume(self) -> None:
        """Call it when the player's volume or sides, or its sound's volume, have changed."""
        with self._mixer.lock:
            for voice, track in (self._voice, self.track), (self._next, self.queued):
                if voice and track and voice.active:
                    volume = self.volume * track.playable.volume
                    voice.set(VOICE_GAIN, None, volume, self._mixer.declick)
                    if (voice.left, voice.right) != self.sides:
                        self._engine.emitters.send(voice, *self.sides)

    def poll(self) -> None:
        if self._voice is None:
            return
        with self._mixer.lock:
            self._voices.collect()
            while self._voice and not self._voice.active:
                self._move_on()
            if not ((voice := self._voice) and (track := self.track)):
                return
            if self._started_at is None:
                self._note_start(voice, track)
            if track.playable.clip not in (None, voice.variation.clip):
                if voice.is_controllable():
                    self._restart(*self._rest_of(track, voice))
            elif track.playable.editable:
                self._voices.cues.catch_up(voice)
                track.playable.refresh(int(voice.travel), _LOOKAHEAD * self.speed)
            if self.queued:
                self.queued.playable.refresh(0, _LOOKAHEAD * self.speed)

    def move_to(self, audio: Audio) -> None:
        """Goes on from the same place on another `Audio`."""
        with self._mixer.lock:
            track, voice, played = self.playing(), self._voice, self.seconds_played()
            rest = track and voice and voice.is_controllable() and self._rest_of(track, voice)
            self._cut(self._next)
            self._cut(voice)
        self._bind(audio)
        with self._mixer.together():
            self._voice = self._next = self._leaving = None
            if rest:
                self._restart(*rest, played)
            elif voice:  # it was fading out
                self._start_queued()
                self._move_on()

    def _bind(self, audio: Audio) -> None:
        self._audio, self._engine = audio, audio._engine
        self._mixer, self._voices = self._engine.mixer, self._engine.voices

    def _rest_of(self, track: Track, voice: Voice) -> tuple[Track, float]:
        """What is left to play, and the seconds that it should fade in over."""
        if (clip := voice.variation.clip) is SILENCE:
            return track, track.fade_in
        self._voices.cues.catch_up(voice)
        return track._replace(offset=voice.travel / clip.sample_rate), _SPLICE

    def _restart(self, track: Track, fade_in: float, played: float | None = None) -> None:
        """Gives the same play a new voice."""
        paused, played = self.paused, self.seconds_played() if played is None else played
        with self._mixer.together():
            self._replace(track, fade_in)
            if self._started_at is not None:
                self._started_at -= round(played * self._mixer.sample_rate)
            self.set_paused(paused)

    def _replace(self, track: Track, fade_in: float) -> None:
        leaving = self._leaving if self._leaving and self._leaving.active else None
        voice = self._start(track, leaving, fade_in)
        self._cut(self._voice)
        self._become(voice, track)
        if self.queued:
            self._start_queued()

    def _move_on(self) -> None:
        # After the game's own `audio.stop_all()`, what was queued has been stopped too.
        voice = self._next if self._next and self._next.stop_from is None else None
        track, self.queued, self._next = self.queued, None, None
        self._become(voice, track)
        if voice is None:
            self.sides = 1.0, 1.0
        self._announce()

    def _note_start(self, voice: Voice, track: Track) -> None:
        """For a voice that waited for another: works out when it began, if it has."""
        clock, rate = self._voices.cues.catch_up(voice), voice.variation.clip.sample_rate
        if not voice.waits:
            seconds = (voice.travel / rate - track.offset) / voice.total_speed()
            self._started_at = clock - round(seconds * self._mixer.sample_rate)
            self._voices.update_rules(voice)

    def _start_queued(self) -> None:
        self._cut(self._next)
        self._next = None
        if self.queued and self.track:
            try:
                self._next = self._start(self.queued, self._voice, self.queued.fade_in)
            except OomphError as error:  # its file has gone, which pygame would not notice yet
                self.queued = None
                warn(f"a queued sound was skipped: {error}")
            self._host.wake()

    def _start(self, track: Track, after: Voice | None, fade_in: float) -> Voice | None:
        factory, playable = self._engine.factory, track.playable
        repeats = track.repeats if playable.clip else -1
        playable.refresh()
        sound = playable.sound(self._engine.bank, endless=repeats < 0)
        voice = factory.voice(sound, self.volume * playable.volume, self.speed)
        voice.protected = True  # the engine would have played it
        bus = track.bus if track.bus and track.bus.casefold() in self._audio.buses else None
        factory.set_routing(voice, bus, None, repeats != 0)
        if track.offset or fade_in:
            factory.set_timing(voice, None, track.offset, fade_in)
        voice.waits, (voice.left, voice.right) = after is not None, self.sides
        limit = self._limit_of(track)
        voice.end = limit or (
            min((repeats + 1) * playable.frames(), _ENDLESS) if repeats > 0 else 0
        )
        if not factory.start(voice):
            return None
        if after:
            self._voices.start_with(voice, SyncPoint(after, END))
        if limit:  # it is cut off in mid-sound, which would click
            fade = round(_SPLICE * voice.variation.clip.sample_rate * self.speed)
            self._voices.stop_with(
                voice, SyncPoint(voice, max(limit - fade, 0)), self._mixer.declick
            )
        return voice

    def _limit_of(self, track: Track) -> int:
        """The frames that its time limit allows, or 0 if the sound is over by then."""
        if not (track.limit and (clip := track.playable.clip)):
            return 0
        limit = round(track.limit * clip.sample_rate * self.speed)
        lasts = _ENDLESS if track.repeats < 0 else (track.repeats + 1) * track.playable.frames()
        return limit if limit < lasts else 0

    def _become(self, voice: Voice | None, track: Track | None) -> None:
        self._voice, self.track = voice, track if voice else None
        self._paused_at = None
        if voice and track:
            self.began, self.latest = next(_plays), track
            self._started_at = None if voice.waits else self._mixer.c.clock()
            self._host.players[self] = None
            if self.needs_polling:
                self._host.wake()
        else:
            self._host.players.pop(self, None)

    def _cut(self, voice: Voice | None) -> None:
        if voice:
            self._voices.stop(voice, self._mixer.declick)

    def _announce(self) -> None:
        if self.on_end:
            self.on_end()
