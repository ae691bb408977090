"""The game's hold on one playing sound."""

from oomph.audio.mixing.connection import LONGEST_TIME
from oomph.audio.playback.voice import Voice
from oomph.audio.sounds.sound import FASTEST, LOUDEST, SLOWEST
from oomph.audio.spatial.emitters import Emitters
from oomph.base import checks
from oomph.base.space import Position
from oomph.native import codes


class Handle:
    """Controls a sound that `Audio.play` started. Dropping it leaves the sound playing.

    A play that was refused gives a falsy handle with a `reason`. Such a handle, like one whose
    sound has ended, accepts every call and does nothing. Fades are in seconds, and 0 takes 5 ms.
    """

    __slots__ = ("__weakref__", "_emitters", "_reason", "_voice")

    def __init__(self, voice: Voice, emitters: Emitters) -> None:
        self._voice, self._emitters = voice, emitters
        self._reason: str | None = None

    def __bool__(self) -> bool:
        return self._reason is None

    def __repr__(self) -> str:
        state = f"refused: {self._reason}" if self._reason else "active" if self.active else "ended"
        return f"<Handle of {self.name!r}, {state}>"

    @property
    def name(self) -> str:
        return self._voice.sound.name

    @property
    def reason(self) -> str | None:
        """Why the play was refused, or None."""
        return self._reason

    @property
    def active(self) -> bool:
        """True until it has ended, been evicted or finished fading out. Paused counts as active."""
        if self._voice.active:
            self._emitters.voices.collect()
        return self._voice.active

    @property
    def virtual(self) -> bool:
        """True while it keeps time unheard: out of range, or a loop that waits for a voice."""
        return self._voice.virtual

    @property
    def paused(self) -> bool:
        return self._voice.paused

    @property
    def time(self) -> float:
        """Seconds into the sound."""
        voices = self._emitters.voices
        with voices.connection.lock:
            if self.active:
                voices.cues.catch_up(self._voice)
            return self._voice.seconds()

    @property
    def position(self) -> tuple[float, ...] | None:
        """Where it is, or None. Setting it also stops it following an object."""
        point = self._voice.point
        return point and point[: self._emitters.listener.space.dimensions]

    @position.setter
    def position(self, position: Position) -> None:
        point = self._emitters.listener.locate(position)
        with self._emitters.voices.connection.lock:
            self._emitters.move(self._voice, point)

    def set_pan(self, pan: float) -> None:
        """For a sound with no position: from −1, the left, to 1, the right."""
        pan = checks.number("pan", pan, -1.0, 1.0)
        with self._emitters.voices.connection.lock:
            self._emitters.set_undirected(self._voice, pan, self._voice.distance)

    def set_distance(self, distance: float) -> None:
        """For a sound with no position: how far away it is, in the game's units."""
        distance = checks.number("distance", distance, 0.0)
        with self._emitters.voices.connection.lock:
            self._emitters.set_undirected(self._voice, self._voice.pan, distance)

    def set_volume(self, volume: float, *, fade: float = 0.0) -> None:
        """Replaces the play's volume, 0 to 16, which multiplies the sound's own."""
        volume = self._voice.own_volume * checks.number("volume", volume, 0.0, LOUDEST)
        if self._set(codes.VOICE_VOLUME, volume, fade):
            self._voice.volume = volume

    def set_speed(self, speed: float, *, fade: float = 0.0) -> None:
        """Replaces the play's speed, 0.01 to 16, which multiplies the sound's own."""
        speed = min(
            self._voice.own_speed * checks.number("speed", speed, SLOWEST, FASTEST), FASTEST
        )
        if self._set(codes.VOICE_SPEED, speed, fade, glides=checks.seconds("fade", fade) > 0):
            self._voice.speed = speed

    def seek(self, time: float) -> None:
        """Jumps to `time` seconds into the sound, without firing the cues in between."""
        voice, voices = self._voice, self._emitters.voices
        time = checks.number("time", time, 0.0, LONGEST_TIME)
        with voices.connection.lock:
            if self.active:
                voices.seek(voice, round(time * voice.variation.clip.sample_rate))

    def pause(self, *, fade: float = 0.0) -> None:
        """Fades out and then holds its place."""
        self._set_paused(True, fade)

    def resume(self, *, fade: float = 0.0) -> None:
        self._set_paused(False, fade)

    def stop(self, *, fade: float = 0.0) -> None:
        """Fades out and ends. This is final, though another call can make it quicker."""
        voices = self._emitters.voices
        frames = voices.connection.fade(fade)
        with voices.connection.lock:
            voices.stop(self._voice, frames)

    def _set(self, setting: int, value: float, fade: float, *, glides: bool = True) -> bool:
        voice, connection = self._voice, self._emitters.voices.connection
        frames = connection.fade(fade) * glides
        with connection.lock:
            return voice.is_steerable() and connection.mixer.set(setting, voice.id, value, frames)

    def _set_paused(self, paused: bool, fade: float) -> None:
        voices = self._emitters.voices
        frames = voices.connection.fade(fade)
        with voices.connection.lock:
            if self._voice.is_steerable():
                voices.set_paused(self._voice, paused, frames)
