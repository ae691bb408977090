"""The game's hold on one playing sound."""

from oomph.audio.mixing.connection import LONGEST_TIME
from oomph.audio.playback.voice import Voice
from oomph.audio.sounds.sound import FASTEST, LOUDEST, SLOWEST
from oomph.audio.spatial.emitters import Emitters
from oomph.base import checks
from oomph.base.space import Position


class Handle:
    """Controls a sound that `Audio.play` started. Dropping it leaves the sound playing.

    A play that was refused gives a falsy handle with a `reason`. Such a handle, like one whose
    sound has ended, accepts every call and does nothing. Fades are in seconds, and 0 takes 5 ms.

    Each `owner`, which may be any object, has a volume, a speed and a pause of its own. Volumes and
    speeds multiply, and the sound is paused while any owner pauses it.
    """

    __slots__ = ("__weakref__", "_emitters", "_voice")

    def __init__(self, voice: Voice, emitters: Emitters) -> None:
        self._voice, self._emitters = voice, emitters

    def __bool__(self) -> bool:
        return self._voice.reason is None

    def __repr__(self) -> str:
        state = f"refused: {self.reason}" if self.reason else "active" if self.active else "ended"
        return f"<Handle of {self.name!r}, {state}>"

    @property
    def name(self) -> str:
        """The name of its sound."""
        return self._voice.sound.name

    @property
    def reason(self) -> str | None:
        """Why the play was refused, or None."""
        return self._voice.reason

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
        """Whether any owner has paused it. A pause of its bus does not count."""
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

    def set_volume(self, volume: float, *, fade: float = 0.0, owner: object = None) -> None:
        """Replaces the play's volume, or an owner's: 0 to 16. It multiplies the sound's own."""
        volume, voices = checks.number("volume", volume, 0.0, LOUDEST), self._emitters.voices
        voices.steering.set_gain(self._voice, owner, volume, voices.connection.fade(fade))

    def set_speed(self, speed: float, *, fade: float = 0.0, owner: object = None) -> None:
        """Replaces the play's speed, or an owner's: 0.01 to 16. It multiplies the sound's own."""
        speed, voices = checks.number("speed", speed, SLOWEST, FASTEST), self._emitters.voices
        frames = voices.connection.fade(fade)
        # A jump in speed does not click, so it needs no 5 ms.
        voices.steering.set_speed(self._voice, owner, speed, frames if fade else 0)

    def seek(self, time: float) -> None:
        """Jumps to `time` seconds into the sound, without firing the cues in between."""
        voice, voices = self._voice, self._emitters.voices
        time = checks.number("time", time, 0.0, LONGEST_TIME)
        with voices.connection.lock:
            if self.active:
                voices.seek(voice, round(time * voice.variation.clip.sample_rate))

    def pause(self, *, fade: float = 0.0, owner: object = None) -> None:
        """Fades out and then holds its place."""
        voices = self._emitters.voices
        voices.steering.set_paused(self._voice, owner, True, voices.connection.fade(fade))

    def resume(self, *, fade: float = 0.0, owner: object = None) -> None:
        """Undoes the same owner's `pause`."""
        voices = self._emitters.voices
        voices.steering.set_paused(self._voice, owner, False, voices.connection.fade(fade))

    def stop(self, *, fade: float = 0.0) -> None:
        """Fades out and ends. This is final, though another call can make it quicker."""
        voices = self._emitters.voices
        frames = voices.connection.fade(fade)
        with voices.connection.lock:
            voices.stop(self._voice, frames)


def voice_of(handle: Handle) -> Voice:
    """The seam for code inside oomph."""
    return handle._voice
