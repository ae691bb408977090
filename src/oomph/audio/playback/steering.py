"""Changes a playing voice's gain, speed and pause, for one owner at a time."""

from functools import partial

from oomph.audio.mixing.connection import Connection
from oomph.audio.mixing.contributions import Contributions, with_pauser
from oomph.audio.playback.rules import Rules
from oomph.audio.playback.voice import Voice
from oomph.native import codes


class Steering:
    """Fades are in frames. A voice that has been stopped is left as it is."""

    def __init__(self, connection: Connection, rules: Rules) -> None:
        self._connection, self._rules = connection, rules

    def set_gain(self, voice: Voice, owner: object, gain: float, fade: int) -> bool:
        with self._connection.lock:
            voice.gains = voice.gains or Contributions(voice.volume, voice.own_volume)
            return voice.gains.set(owner, gain, partial(self._send, voice, codes.VOICE_GAIN, fade))

    def set_speed(self, voice: Voice, owner: object, speed: float, fade: int) -> bool:
        with self._connection.lock:
            voice.speeds = voice.speeds or Contributions(voice.speed, voice.own_speed)
            send = partial(self._send, voice, codes.VOICE_SPEED, fade)
            return voice.speeds.set(owner, speed, send)

    def set_paused(self, voice: Voice, owner: object, pauses: bool, fade: int) -> None:
        with self._connection.lock:
            pausers = with_pauser(voice.pausers, owner, pauses)
            if bool(pausers) == voice.paused:
                voice.pausers = pausers
            elif self._send(voice, codes.VOICE_PAUSED, fade, 0, bool(pausers)):
                voice.pausers = pausers
                self._rules.hold_ducks(voice)

    def _send(self, voice: Voice, control: int, fade: int, ramp: int, value: float) -> bool:
        set_voice = self._connection.mixer.set_voice
        return voice.is_steerable() and set_voice(voice.id, control, ramp, value, fade)
