"""Ambience: a looped bed, and chirps at seeded times and places around the listener."""

import math
from collections.abc import Sequence
from typing import Any

from oomph.audio.handle import Handle
from oomph.audio.playback.voice import Voice
from oomph.audio.sounds.bank import Bank
from oomph.audio.sounds.sound import LOUDEST, Sound
from oomph.audio.voice_factory import VoiceFactory
from oomph.base import checks
from oomph.base.errors import OomphError

_RADIUS = 30.0  # base units


class Ambience:
    """Owns a bed and the chirps over it. Games see it through a `Soundscape`."""

    def __init__(
        self,
        factory: VoiceFactory,
        bank: Bank,
        running: list["Ambience"],
        *,
        bed: str | None,
        chirps: Sequence[str],
        interval: Any,
        radius: float | None,
        volume: float,
        fade_in: float,
    ) -> None:
        self._factory, self._running = factory, running
        if not isinstance(chirps, Sequence):
            raise checks.wrong("chirps", "a list of names", chirps)
        self._chirps = [
            bank.get(name) for name in ([chirps] if isinstance(chirps, str) else chirps)
        ]
        if bed is None and not self._chirps:
            raise OomphError("a soundscape needs a bed, or some chirps")
        pair = interval if isinstance(interval, Sequence) and len(interval) == 2 else [interval] * 2
        shortest = checks.seconds("interval", pair[0])
        self._interval = shortest, checks.number("the longest interval", pair[1], shortest)
        unit = factory.emitters.listener.space.unit
        self._radius = (
            _RADIUS * unit if radius is None else checks.number("radius", radius, 0.0, 1e12)
        )
        self._volume = checks.number("volume", volume, 0.0, LOUDEST)
        self._bed: Handle | None = None
        self._heard: list[Handle] = []
        if bed is not None:
            voice = self._voice(bank.get(bed))
            voice.loops = voice.may_wait = True
            factory.set_timing(voice, None, 0.0, fade_in)
            self._bed = factory.start(voice)
        self._wait = factory.chance.uniform(*self._interval)
        running.append(self)

    @property
    def active(self) -> bool:
        return self in self._running

    def stop(self, fade: float) -> None:
        self._factory.connection.fade(fade)
        with self._factory.connection.lock:
            for handle in filter(None, [self._bed, *self._heard]):
                handle.stop(fade=fade)
            if self.active:
                self._running.remove(self)

    def update(self, dt: float) -> None:
        self._wait -= dt
        if self._wait > 0 or not self._chirps:
            return
        chance, listener = self._factory.chance, self._factory.emitters.listener
        self._wait = chance.uniform(*self._interval)  # from now, so a stall is not made up for
        voice = self._voice(chance.choice(self._chirps))
        if voice.bus.paused:
            return
        voice.priority, voice.loops = 1, False
        space = listener.space
        across = space.up if space.dimensions == 2 else space.forward
        # The square root spreads them evenly over the disc.
        distance, angle = self._radius * math.sqrt(chance.random()), chance.uniform(0, math.tau)
        x, y = distance * math.cos(angle), distance * math.sin(angle)
        axes = zip(listener.position, space.right, across, strict=False)
        self._factory.place(voice, tuple(at + x * a + y * b for at, a, b in axes), None)
        self._heard = [handle for handle in self._heard if handle.active]
        self._heard.append(self._factory.start(voice))

    def _voice(self, sound: Sound) -> Voice:
        voice = self._factory.voice(sound, self._volume, 1.0)
        if sound.options.bus is None:
            voice.bus = self._factory.buses.usual("ambient")
        return voice


class Soundscape:
    """The ambience that `Audio.soundscape` started."""

    def __init__(self, ambience: Ambience) -> None:
        self._ambience = ambience

    @property
    def active(self) -> bool:
        """True until it is stopped."""
        return self._ambience.active

    def stop(self, *, fade: float = 1.5) -> None:
        """Fades out over `fade` seconds, and cancels the next chirp."""
        self._ambience.stop(fade)
