"""Turns the options of a play into a voice. Every check comes before any change."""

import random
from typing import Any

from oomph.audio.mixing.buses import MASTER, Buses
from oomph.audio.mixing.connection import LONGEST_TIME
from oomph.audio.playback.handle import Handle
from oomph.audio.playback.voice import Voice
from oomph.audio.sounds.sound import FASTEST, LOUDEST, SLOWEST, Sound
from oomph.audio.spatial.emitters import Emitters
from oomph.audio.spatial.hearing import Alert, noise_of
from oomph.audio.spatial.panning import hear
from oomph.base import checks
from oomph.base.errors import OomphError
from oomph.base.events import Events
from oomph.base.space import Position
from oomph.native import codes


class VoiceFactory:
    def __init__(
        self, emitters: Emitters, buses: Buses, events: Events, chance: random.Random
    ) -> None:
        self.emitters, self.voices, self.connection = (
            emitters,
            emitters.voices,
            emitters.voices.connection,
        )
        self.buses, self._events, self.chance = buses, events, chance
        self._listener = emitters.listener

    def voice(self, sound: Sound, volume: float, speed: float, seed: int | None = None) -> Voice:
        """A voice that has not started yet."""
        if seed is None:
            variation, own_volume, own_speed = sound.fixed or sound.draw(self.chance)
        else:
            chance = random.Random(checks.whole("seed", seed))
            variation, own_volume, own_speed = sound.draw(chance, may_repeat=True)
        options = sound.options
        voice = Voice(
            sound, variation, own_volume, own_speed, sound.bus, options.priority, options.loop
        )
        if type(volume) is not float or volume != 1.0:
            voice.volume *= checks.number("volume", volume, 0.0, LOUDEST)
        if type(speed) is not float or speed != 1.0:
            voice.speed = min(own_speed * checks.number("speed", speed, SLOWEST, FASTEST), FASTEST)
        if sound.has_rules:
            voice.bpm = options.bpm
            voice.owner = object()  # so that it ignores its own ducks
        return voice

    def protected_voice(self, sound: Sound, volume: float, usual_bus: str) -> Voice:
        """Music or dialogue: never evicted, and on its usual bus unless the sound names one."""
        voice = self.voice(sound, volume, 1.0)
        voice.protected = True
        if sound.options.bus is None:
            voice.bus = self.buses.usual(usual_bus)
        return voice

    def place(self, voice: Voice, at: Position, follow: Any) -> None:
        if follow is None:
            point = self._listener.locate(at, "at")
        elif at is None:
            point = self._listener.locate(follow, "follow")
            self.emitters.follow(voice, follow)
        else:
            raise OomphError("give at= or follow=, not both")
        voice.point = point
        voice.flags |= codes.FOLD
        voice.left, voice.right, _ = hear(self._listener, point, voice.sound.rolloff)

    def set_pan(self, voice: Voice, pan: float | None, distance: float | None) -> None:
        self.emitters.set_undirected(
            voice,
            0.0 if pan is None else checks.number("pan", pan, -1.0, 1.0),
            None if distance is None else checks.number("distance", distance, 0.0),
        )

    def set_timing(self, voice: Voice, start: float | None, offset: float, fade_in: float) -> None:
        if start is not None:
            voice.start = self.connection.frames("start", start)
        if self.connection.frames("fade_in", fade_in):
            voice.fade_in = self.connection.fade(fade_in)
        offset = checks.number("offset", offset, 0.0, LONGEST_TIME)
        voice.travel = round(offset * voice.variation.clip.sample_rate)

    def set_routing(
        self, voice: Voice, bus: str | None, priority: int | None, loop: bool | None
    ) -> None:
        if bus is not None:
            voice.bus = self.buses.index(bus)
        if priority is not None:
            voice.priority = checks.whole("priority", priority, 1, 4)
        if loop is not None:
            voice.loops = checks.instance("loop", loop, bool)

    def refusal(self, sound: Sound, at: Position | None, priority: int | None) -> str | None:
        rank = (
            sound.options.priority if priority is None else checks.whole("priority", priority, 1, 4)
        )
        if at is not None and not sound.rolloff(distance := self._listener.distance_to(at)):
            return f"it is out of range, {distance:g} away"
        buses = self.buses
        for bus in (sound.bus, MASTER):
            if buses.paused[bus]:
                return f"the {buses.names[bus]} bus is paused"
            if not buses.volumes[bus] * buses.player_volumes[bus]:
                return f"the {buses.names[bus]} bus is at volume 0"
        return self.voices.obstacle(sound, rank, audible=True)

    def start(self, voice: Voice, alert: Alert | None = None) -> Handle:
        if alert is not None:
            checks.instance("alert", alert, Alert)
            if voice.point is None:
                raise OomphError("alert needs a position: pass at= or follow=")
        voice.handle = handle = Handle(voice, self.emitters)
        if voice.sound.has_rules:
            with self.connection.together():  # its ducks land with it
                handle._reason = self.voices.start(voice)
        else:
            handle._reason = self.voices.start(voice)
        if voice.point is not None:
            if voice.active:
                self.voices.placed[voice] = None
            if alert is not None:
                # NPCs hear it even if the player's mixer had no room for it.
                space = self._listener.space
                at = voice.point[: space.dimensions]
                self._events.send(noise_of(alert, voice.sound.name, at, space.unit))
        return handle
