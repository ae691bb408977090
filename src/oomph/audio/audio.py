"""`Audio`, the front door of the audio engine. It owns the parts, and holds no rules itself."""

import random
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from oomph.audio.controls.mix import MixControls
from oomph.audio.controls.sounds import BankControls
from oomph.audio.controls.soundtrack import ScoreControls
from oomph.audio.diagnostics import AudioSnapshot, Stats, snapshot_of, stats_of
from oomph.audio.mixing.buses import Buses, bus_names
from oomph.audio.mixing.connection import Connection
from oomph.audio.playback.budget import MAX_VOICES
from oomph.audio.playback.handle import Handle
from oomph.audio.playback.pool import VoicePool
from oomph.audio.playback.voice import Occluder
from oomph.audio.sounds.bank import Bank
from oomph.audio.sounds.engine_sounds import PygameSound
from oomph.audio.soundtrack.dialogue import Dialogue
from oomph.audio.soundtrack.music import MusicPlayer
from oomph.audio.spatial.emitters import Emitters
from oomph.audio.spatial.hearing import Alert
from oomph.audio.spatial.zones import Zones
from oomph.audio.voice_factory import VoiceFactory
from oomph.base import checks
from oomph.base.errors import OomphError
from oomph.base.events import Events, EventSource
from oomph.base.listener import Listener
from oomph.base.space import Position, Space
from oomph.player.bench import device_quality, voice_budget
from oomph.player.bindings import Bindings, audio_setters
from oomph.player.settings import DEFAULT_BUSES

if TYPE_CHECKING:
    from oomph.audio.device.output import Output

_LONGEST_RENDER = 2**28  # frames: 2 GiB of samples


class Audio(BankControls, MixControls, ScoreControls, EventSource):
    """A mixer and its sounds. Call `update` once a frame, unless a `Feel` does that for you.

    `Audio()` opens an output: the default one, or the `device` named. With none, it warns once
    and keeps time in silence. `max_voices` comes from the device bench unless it is given.
    """

    _output: "Output | None"
    _on_update: Callable[[], object] | None = None  # for the stand-in for pygame.mixer

    def __init__(
        self,
        *,
        device: str | None = None,
        sample_rate: int = 48_000,
        max_voices: int | None = None,
        buses: Iterable[str] = DEFAULT_BUSES,
        space: Space = Space.Y_UP,
        seed: int | None = None,
    ) -> None:
        from oomph.audio.device.output import Output

        if max_voices is None:
            max_voices = voice_budget(device_quality())
        self._assemble(sample_rate, max_voices, buses, space, seed, offline=False)
        self._output = Output(self._connection.mixer, self.sample_rate, device)

    @classmethod
    def offline(
        cls,
        *,
        sample_rate: int = 48_000,
        max_voices: int = 32,
        buses: Iterable[str] = DEFAULT_BUSES,
        space: Space = Space.Y_UP,
        seed: int | None = None,
    ) -> Self:
        """An `Audio` with no output. Its time passes only in `render`."""
        audio = cls.__new__(cls)
        audio._assemble(sample_rate, max_voices, buses, space, seed, offline=True)
        return audio

    def _assemble(
        self,
        rate: int,
        max_voices: int,
        buses: Iterable[str],
        space: Space,
        seed: int | None,
        *,
        offline: bool,
    ) -> None:
        rate = checks.whole("sample_rate", rate, 8_000, 192_000)
        max_voices = checks.whole("max_voices", max_voices, 1, MAX_VOICES)
        chance = random.Random(None if seed is None else checks.whole("seed", seed))
        names, self._listener = bus_names(buses), Listener(space)
        self._output = None
        self._elapsed = 0.0
        self._events, self._bindings = Events(), Bindings()
        self._connection = Connection(rate, len(names), offline=offline)
        self._buses = Buses(self._connection, names)
        self._bank = Bank(self._buses, space.unit, rate)
        self._voices = VoicePool(self._connection, self._buses, self._events, max_voices)
        self._emitters = Emitters(self._voices, self._listener)
        self._factory = VoiceFactory(self._emitters, self._buses, self._events, chance)
        self._zones = Zones(self._voices, self._listener)
        self._music = MusicPlayer(self._factory)
        self._dialogue = Dialogue(self._factory, self._bank, self._events)
        self._soundscapes = []

    def play(
        self,
        name: str | PygameSound,
        *,
        at: Position | None = None,
        follow: Any = None,
        distance: float | None = None,
        pan: float | None = None,
        volume: float = 1.0,
        speed: float = 1.0,
        fade_in: float = 0.0,
        loop: bool | None = None,
        priority: int | None = None,
        bus: str | None = None,
        start: float | None = None,
        offset: float = 0.0,
        occlusion: bool | Occluder = False,
        alert: Alert | None = None,
        exempt: object = None,
        seed: int | None = None,
    ) -> Handle:
        """Plays a sound. If there is no voice for it, the handle is falsy and has a `reason`.

        - `name` is a registered name, or a pygame Sound.
        - `at` is a point, and `follow` an object to move with. A game that knows no direction
          can give a `distance`, and a `pan` from −1 to 1.
        - `volume` (0–16) and `speed` (0.01–16) multiply the sound's own. `loop`, `priority` and
          `bus` replace them.
        - `start` is a time on the audio clock, kept to the sample. `offset` is seconds into the
          sound, and `fade_in` is seconds.
        - `occlusion` is True to ask `audio.occlusion`, or a provider of its own.
        - `alert` also sends a `Noise` event for the game's NPCs.
        - `exempt` is an owner whose ducks it ignores. `seed` fixes what is left to chance.
        """
        factory = self._factory
        with self._connection.lock:
            voice = factory.voice(self._bank.get(name), volume, speed, seed)
            if at is not None or follow is not None:
                factory.place(voice, at, follow)
            if pan is not None or distance is not None:
                factory.set_pan(voice, pan, distance)
            plain = type(offset) is type(fade_in) is float and offset == fade_in == 0.0
            if start is not None or not plain:
                factory.set_timing(voice, start, offset, fade_in)
            if bus is not None or priority is not None or loop is not None:
                factory.set_routing(voice, bus, priority, loop)
            if exempt is not None:
                voice.owner = exempt
            if occlusion is not False:
                self._emitters.occlude(voice, occlusion)
            return factory.start(voice, alert)

    def refusal(
        self, name: str, *, at: Position | None = None, priority: int | None = None
    ) -> str | None:
        """Why a play would be refused or not heard if it came now, or None. It changes nothing."""
        with self._connection.lock:
            return self._factory.refusal(self._bank.get(name), at, priority)

    def together(self) -> AbstractContextManager[None]:
        """Everything done inside this `with` block lands on the same sample."""
        return self._connection.together()

    def forget(self, thing: object) -> None:
        """Stops following an object: its one-shots finish in place, and its loops fade out."""
        with self._connection.lock:
            self._emitters.forget(thing)

    def stop_all(self, *, fade: float = 0.0) -> None:
        """Stops every sound, with music, layers, dialogue and soundscapes, over `fade` seconds."""
        frames = self._connection.fade(fade)
        with self._connection.together():
            self._soundscapes.clear()
            self._dialogue.clear(frames)
            self._voices.stop_all(frames)

    def bind_settings(
        self, store: object, *, keys: Mapping[str, str] | None = None
    ) -> Callable[[], None]:
        """Applies the player's volumes and mono now, follows them, and returns an unbind.

        `store` is a `Settings`, or the game's own mapping or object, which is read on each
        `update`. `keys` gives its names for them, as in `{"volume.music": "music_volume"}`.
        """
        return self._bindings.bind(store, keys, audio_setters(self))

    def update(self, dt: float) -> None:
        """Follows what has moved and delivers events. `dt` is real seconds since the last call."""
        if not (type(dt) is float and 0.0 <= dt < 1e9):
            dt = checks.seconds("dt", dt)
        self._elapsed += dt
        if self._bindings.polled:
            self._bindings.update()
        if self._output is not None:
            self._output.poll()
        voices = self._voices
        if (
            voices.playing
            or voices.ducks.live
            or self._zones.ranked
            or self._soundscapes
            or self._dialogue.speaking
        ):
            self._advance(dt)
        if self._on_update is not None:
            self._on_update()
        if self._events.waiting:
            self._events.deliver()
        if voices.streams.troubles:
            voices.streams.warn()

    def render(self, frames: int) -> NDArray[np.float32]:
        """Mixes the next frames of an offline `Audio`: float32, with the shape (frames, 2)."""
        connection, streams = self._connection, self._voices.streams
        output = np.empty((checks.whole("frames", frames, 0, _LONGEST_RENDER), 2), np.float32)
        if not connection.offline:
            raise OomphError("render is for Audio.offline(); this Audio's device does its own")
        with connection.lock:
            if connection.closed:
                raise OomphError("this Audio is closed")
            self._emitters.catch_up()
            rest = output
            while streams.open and (piece := streams.prepare(len(rest), connection.sample_rate)):
                connection.mixer.render(rest[:piece])
                rest = rest[piece:]
            connection.mixer.render(rest)
        return output

    def close(self) -> None:
        """Stops everything and lets go of the device. Closing twice is harmless."""
        with self._connection.lock:
            if self._connection.closed:
                return
            self._bindings.close()
            self.stop_all()
            self._connection.closed = True
        if self._output is None or self._output.close():
            self._voices.abandon()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def listener(self) -> Listener:
        return self._listener

    @property
    def occlusion(self) -> Occluder | None:
        """A function of the listener's and a source's positions: 0 is clear and 1 is blocked."""
        return self._emitters.occlusion

    @occlusion.setter
    def occlusion(self, provider: Occluder | None) -> None:
        if provider is not None and not callable(provider):
            raise checks.wrong("occlusion", "a function of two positions, or None", provider)
        self._emitters.occlusion = provider

    @property
    def max_voices(self) -> int:
        """The voice budget, 1 to 4,096. Lowering it evicts, but never music or dialogue."""
        return self._voices.budget.limit

    @max_voices.setter
    def max_voices(self, count: int) -> None:
        count = checks.whole("max_voices", count, 1, MAX_VOICES)
        with self._connection.lock:
            self._voices.set_limit(count)

    @property
    def active_count(self) -> int:
        """How many voices of the budget are in use."""
        self._voices.collect()
        return self._voices.budget.count

    @property
    def stats(self) -> Stats:
        return stats_of(self._voices)

    def snapshot(self) -> AudioSnapshot:
        """Voices, meters, ducks, load and the last refusals, for an overlay or a log."""
        with self._connection.lock:
            return snapshot_of(self._voices, self._buses)

    @property
    def sample_rate(self) -> int:
        return self._connection.sample_rate

    @property
    def time(self) -> float:
        """The audio clock: the seconds of sound mixed so far."""
        return self._connection.mixer.clock() / self._connection.sample_rate

    @property
    def elapsed(self) -> float:
        """The real clock: the sum of every `dt` passed to `update`."""
        return self._elapsed

    @staticmethod
    def devices() -> list[str]:
        """The names of this machine's outputs."""
        from oomph.audio.device.output import device_names

        return device_names()

    @property
    def device(self) -> str | None:
        """The output in use, or None while silent. Set a name to move, or None for the default."""
        return self._output.name if self._output else None

    @device.setter
    def device(self, name: str | None) -> None:
        if self._output is None:
            raise OomphError("an offline Audio has no device")
        self._output.choose(name)

    @property
    def latency(self) -> float:
        """The seconds of sound that the device holds ahead of the speakers. 0 offline."""
        return self._output.latency if self._output else 0.0

    def _advance(self, dt: float) -> None:
        voices = self._voices
        with self._connection.lock:
            voices.collect()
            voices.cues.update()
            voices.streams.update(self.time)
            if self._dialogue.speaking:
                self._dialogue.update()
            for soundscape in self._soundscapes:
                soundscape._update(dt)
            if voices.placed:
                self._emitters.update(dt)
            if voices.virtual:
                voices.revive()
            if self._zones.ranked:
                self._zones.update()
