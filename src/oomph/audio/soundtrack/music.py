"""One looped track at a time, with an equal-power crossfade from each to the next."""

from oomph.audio.handle import Handle, voice_of
from oomph.audio.playback.budget import PROTECTED
from oomph.audio.playback.tempo import check_division
from oomph.audio.playback.voice import Voice
from oomph.audio.sounds.sound import Sound
from oomph.audio.voice_factory import VoiceFactory
from oomph.base.errors import OomphError, unknown
from oomph.native import codes

_CROSSFADE = 2.0


def music_voice(factory: VoiceFactory, sound: Sound, volume: float) -> Voice:
    voice = factory.protected_voice(sound, volume, "music")
    voice.loops = True
    voice.flags |= codes.EQUAL_POWER
    return voice


class MusicPlayer:
    """Owns the current track, and those that it is replacing."""

    def __init__(self, factory: VoiceFactory) -> None:
        self._factory, self._voices, self._connection = factory, factory.voices, factory.connection
        self._tracks: list[Handle] = []
        """The current track is last. Those before it are fading out, or waiting to."""

    def current(self) -> Handle | None:
        self._tracks = [track for track in self._tracks if track.active]
        return next((track for track in self._tracks if voice_of(track).is_steerable()), None)

    def play(
        self,
        sound: Sound,
        crossfade: float | None,
        volume: float,
        quantize: str | None,
        cue: str | None,
    ) -> Handle:
        with self._connection.together():
            voice = music_voice(self._factory, sound, volume)
            fade = self._connection.fade(
                _CROSSFADE if crossfade is None else crossfade, "crossfade"
            )
            current = self.current()
            if current is not None and current.name == sound.name:
                return current
            voice.start = self._moment(quantize, cue)
            leaving = self._waiting_to_leave()
            if (
                leaving is not None
                and leaving.name == sound.name
                and self._spare(voice_of(leaving))
            ):
                if current is not None:
                    current.stop()
                return leaving
            # With nothing to cross from, a track keeps its opening unless a fade was asked for.
            if crossfade or (crossfade is None and self._tracks):
                voice.fade_in = fade
            if handle := self._factory.start(voice):
                if leaving is not None:  # its moment is now this one, which may be later
                    self._spare(voice_of(leaving))
                self._fade_out(fade, voice.start)
                self._tracks.append(handle)
            return handle

    def stop(self, fade: float, quantize: str | None, cue: str | None) -> None:
        with self._connection.together():
            self._fade_out(self._connection.fade(fade), self._moment(quantize, cue))

    def _waiting_to_leave(self) -> Handle | None:
        """The track that is heard until a change or a stop that has not come yet."""
        now = self._connection.mixer.clock()
        return next(
            (track for track in self._tracks if (voice_of(track).stop_from or 0) > now), None
        )

    def _spare(self, voice: Voice) -> bool:
        """Calls off a voice's stop. False if it is too late."""
        connection, budget = self._connection, self._voices.budget
        if not (
            voice.active
            and connection.mixer.set_voice(voice.id, codes.VOICE_SPARED, 0, 1, connection.declick)
        ):
            return False
        voice.stop_from = None
        budget.remove(voice)
        budget.add(voice, PROTECTED)
        return True

    def _fade_out(self, fade: int, start: int) -> None:
        now = self._connection.mixer.clock()
        for track in self._tracks:
            if voice_of(track).start > now:  # replaced before its turn came
                track.stop()
            else:
                self._voices.stop(voice_of(track), fade, start)

    def _moment(self, quantize: str | None, cue: str | None) -> int:
        """The frame to change at. With nothing to wait for it is 0, which is at once."""
        if quantize is not None and cue is not None:
            raise OomphError("give quantize= or cue=, not both")
        if quantize is not None:
            return self._voices.cues.next_beat(check_division(quantize)) or 0
        now = self._connection.mixer.clock()
        heard = [
            voice_of(track)
            for track in self._tracks
            if track.active and voice_of(track).start <= now
        ]
        if cue is None or not heard:
            return 0
        cues = heard[-1].sound.options.cues
        if not isinstance(cue, str) or cue not in cues:
            raise unknown(f"cue of {heard[-1].sound.name!r}:", cue, cues)
        return self._voices.cues.next_cue(heard[-1], cue) or 0
