"""What a sound asks of all its voices: a cooldown, a limit on their number, and ducks."""

from oomph.audio.mixing.connection import Connection
from oomph.audio.mixing.ducks import Ducks
from oomph.audio.playback.voice import Voice
from oomph.audio.sounds.sound import Sound

_DUCK_ATTACK, _DUCK_RELEASE = 0.05, 0.25


class Rules:
    """Owns what the rules must remember. That goes by a sound's name, so it outlasts a reload."""

    def __init__(self, connection: Connection, ducks: Ducks) -> None:
        self._connection, self._ducks = connection, ducks
        self._instances: dict[str, dict[Voice, None]] = {}
        self._ready_at: dict[str, int] = {}

    def is_cooling(self, sound: Sound) -> bool:
        ready_at = self._ready_at.get(sound.name, 0)
        return bool(sound.options.cooldown) and ready_at > self._connection.mixer.clock()

    def surplus(self, sound: Sound) -> Voice | None:
        """Its oldest voice, if one more would pass its limit."""
        limit, instances = sound.options.max_instances, self._instances.get(sound.name, ())
        return next(iter(instances)) if limit and len(instances) >= limit else None

    def enter(self, voice: Voice) -> None:
        sound, connection = voice.sound, self._connection
        if cooldown := sound.options.cooldown:
            wait = connection.frames("cooldown", cooldown)
            self._ready_at[sound.name] = connection.mixer.clock() + wait
        if sound.options.max_instances and not voice.protected:
            self._instances.setdefault(sound.name, {})[voice] = None
        self.hold_ducks(voice)

    def leave(self, voice: Voice) -> None:
        if instances := self._instances.get(voice.sound.name):
            instances.pop(voice, None)

    def hold_ducks(self, voice: Voice) -> None:
        """A sound holds its ducks while it can be heard. The mixer lets go of them when it ends."""
        for dip in voice.ducks:
            dip.release()
        voice.ducks = [
            self._ducks.hold(
                bus,
                scale,
                fade=_DUCK_ATTACK,
                release=_DUCK_RELEASE,
                start=voice.start / self._connection.sample_rate,
                owner=voice.exempt,
                voice=voice.id,
            )
            for bus, scale in voice.sound.ducks.items()
            if not (voice.held or voice.virtual)
        ]
