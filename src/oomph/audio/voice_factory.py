"""Turns the options of a play into a voice. Every check comes before any change."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from oomph.audio.handle import Handle
from oomph.audio.mixing.buses import Buses
from oomph.audio.mixing.connection import LONGEST_TIME
from oomph.audio.playback.voice import Voice
from oomph.audio.sounds.sound import FASTEST, LOUDEST, SLOWEST, Sound
from oomph.audio.spatial.emitters import Emitters
from oomph.audio.spatial.hearing import Alert, noise_of
from oomph.audio.spatial.panning import hear
from oomph.base import checks
from oomph.base.errors import OomphError
from oomph.base.events import Events
from oomph.base.listener import pose_of
from oomph.base.space import Position
from oomph.native import codes


class VoiceFactory:
    """Owns the audio's seeded chance. Make a `voice`, set its options, and `start` it."""

    def __init__(
        self, emitters: Emitters, buses: Buses, events: Events, chance: random.Random
    ) -> None:
        self.emitters, self.voices = emitters, emitters.voices
        self.connection = emitters.voices.connection
        self.buses, self._events, self.chance = buses, events, chance
        self._listener, self._pose = emitters.listener, pose_of(emitters.listener)

    def voice(self, sound: Sound, volume: float, speed: float) -> Voice:
        """A voice that has not started yet."""
        if sound.may_change:
            sound.refresh()
        voice = Voice(sound)
        if type(volume) is not float or volume != 1.0:
            voice.volume = checks.number("volume", volume, 0.0, LOUDEST)
        if type(speed) is not float or speed != 1.0:
            voice.speed = checks.number("speed", speed, SLOWEST, FASTEST)
        if sound.has_rules:
            voice.bpm = sound.options.bpm
            voice.exempt = object()  # so that it ignores its own ducks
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
        voice.left, voice.right, _ = hear(self._pose, point, voice.sound.rolloff)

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
        voice.offset = checks.number("offset", offset, 0.0, LONGEST_TIME)

    def set_routing(
        self, voice: Voice, bus: str | None, priority: int | None, loop: bool | None
    ) -> None:
        if bus is not None:
            voice.bus = self.buses.get(bus)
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
        for bus in sound.bus.lineage():
            if bus.paused:
                return f"the {bus.name} bus is paused"
            if not bus.gain.total:
                return f"the {bus.name} bus is at volume 0"
        return self.voices.obstacle(sound, rank, audible=True)

    def start(self, voice: Voice, alert: Alert | None = None, seed: int | None = None) -> Handle:
        """Draws what is left to chance, and launches it."""
        if alert is not None:
            checks.instance("alert", alert, Alert)
            if voice.point is None:
                raise OomphError("alert needs a position: pass at= or follow=")
        if seed is not None:
            seed = checks.whole("seed", seed)
        sound = voice.sound
        if not sound.varies:
            return self.launch(voice, alert)
        if sound.is_loaded():  # so nothing can go wrong from here on
            return self.launch(self.draw(voice, seed), alert)
        with self.all_or_nothing(sound):
            return self.launch(self.draw(voice, seed), alert)

    def draw(self, voice: Voice, seed: int | None = None) -> Voice:
        if voice.sound.varies:
            chance = self.chance if seed is None else random.Random(seed)
            drawn = voice.sound.draw(chance, may_repeat=seed is not None)
            voice.variation, voice.own_volume, voice.own_speed = drawn
        return voice

    @contextmanager
    def all_or_nothing(self, *sounds: Sound) -> Iterator[None]:
        """Gives back the chance that was drawn inside, if that raises."""
        state, picks = self.chance.getstate(), [sound.last_pick for sound in sounds]
        try:
            yield
        except BaseException:
            self.chance.setstate(state)
            for sound, pick in zip(sounds, picks, strict=True):
                sound.last_pick = pick
            raise

    def launch(self, voice: Voice, alert: Alert | None = None) -> Handle:
        """Hands a voice whose chance has been drawn to the mixer. Raises if its file is bad."""
        if voice.offset:
            voice.travel = round(voice.offset * voice.variation.clip.sample_rate)
        voice.handle = handle = Handle(voice, self.emitters)
        if voice.sound.has_rules:
            with self.connection.together():  # its ducks land with it
                self.voices.start(voice)
        else:
            self.voices.start(voice)
        if voice.point is not None:
            if voice.active:
                self.voices.placed[voice] = None
            if alert is not None:
                # NPCs hear it even if the player's mixer had no room for it.
                space = self._listener.space
                at = voice.point[: space.dimensions]
                self._events.send(noise_of(alert, voice.sound.name, at, space.unit))
        return handle
