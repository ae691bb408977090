"""Handlers for the ears and the hands."""

import math
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from oomph.audio.mixing.ducks import Duck as Token
from oomph.handlers.envelopes import dip, plateau
from oomph.responses.handler import Handler, Need, Playing
from oomph.responses.options import Amount, Fraction, Kind, Range, Seconds, SomeNames
from oomph.responses.runtime.run import Run

_POLL = 0.1  # seconds between looks at whether a voice has ended
_LOUDEST = 4.0
_OPEN = 20_000.0  # Hz: a low-pass that cannot be heard


class _SoundOptions(Handler, frozen=True, kw_only=True):
    volume: Amount = 1.0
    """Multiplies the sound's own volume."""
    speed: Range = (1.0, 1.0)
    """Multiplies its speed and pitch. A range is drawn from at each play."""
    placed: bool = True
    """Whether it is heard from where the play happened. If false, it is heard flat."""
    follow: bool = False
    """Whether a placed sound moves with the target."""
    occlusion: bool = False
    """Whether walls muffle a placed sound. It takes effect once `audio.occlusion` is set."""
    fade_out: Seconds = 0.05
    """Seconds that it fades for, if the session is stopped."""


class Sound(_SoundOptions, frozen=True):
    """Plays a registered sound, which escapes the ducks of its own response.

    Intensity multiplies the volume, up to four times. Distance is left to the sound's own rolloff.
    """

    kind: ClassVar[Kind] = "audio"

    name: SomeNames
    """The sound, or a pool of them to pick from with no immediate repeat."""

    def needs(self) -> Iterable[Need]:
        return [Need("sound", name) for name in self.name]

    def play(self, run: Run) -> Playing:
        name, (slowest, fastest) = run.pick(self.name), self.speed
        speed = slowest if slowest == fastest else run.random.uniform(slowest, fastest)
        follows = self.placed and self.follow and run.locate(run.target) is not None
        at = run.context.at if self.placed and not follows else None
        behind_walls = self.occlusion and (follows or at is not None)
        voice = run.audio.play(
            name,
            at=at,
            follow=run.target if follows else None,
            volume=self._volume(run.intensity_at(0.0)),
            speed=speed,
            start=run.audio_time,
            occlusion=behind_walls and run.audio.occlusion is not None,
            exempt=run.session,
            seed=run.shared_seed,
        )
        try:
            if self.curve is not None and voice:
                for _ in run.over(run.audio.duration(name) / speed):
                    voice.set_volume(self._volume(run.intensity), fade=0.02)
                    yield None
            while voice.active:
                yield _POLL
        except GeneratorExit:
            voice.stop(fade=self.fade_out)
            raise

    def _volume(self, intensity: float) -> float:
        return min(self.volume * intensity, _LOUDEST)


class _OnBuses(Handler, frozen=True, kw_only=True):
    kind: ClassVar[Kind] = "audio"

    bus: SomeNames = ("sfx",)
    """The bus, or several."""
    duration: Seconds = 0.5
    """Seconds from its start to its release."""
    attack: Seconds = 0.05
    """Seconds to go down."""
    release: Seconds = 0.15
    """Seconds to come back."""

    @property
    def falls_off(self) -> bool:
        return True

    def needs(self) -> Iterable[Need]:
        return [Need("bus", name) for name in self.bus]

    def _timing(self, run: Run) -> dict[str, Any]:
        # The mixer keeps real time, so that a stalled game cannot leave a bus down.
        hold = self.duration if self.clock == "real" else None
        return {"fade": self.attack, "hold": hold, "release": self.release, "start": run.audio_time}

    def _wait(self, ducks: list[Token]) -> Playing:
        mixer_releases = False
        try:
            yield self.duration
            mixer_releases = self.clock == "real"
        finally:
            for duck in () if mixer_releases else ducks:
                duck.release()


class Duck(_OnBuses, frozen=True, kw_only=True):
    """Turns a bus down, to make room for the hit.

    Intensity deepens it: the bus goes to `1 − (1 − scale) × intensity`, or above an intensity of 1
    to `scale` to the power of it.
    """

    scale: Fraction = 0.4
    """The bus's gain while it is down."""

    def play(self, run: Run) -> Playing:
        scale, timing = dip(self.scale, run.intensity), self._timing(run)
        return self._wait(
            [run.audio.duck(bus, scale, owner=run.session, **timing) for bus in self.bus]
        )


class Muffle(_OnBuses, frozen=True, kw_only=True):
    """Takes the highs out of a bus, as if the player's ears were ringing.

    Intensity multiplies how many octaves the filter closes by.
    """

    cutoff: Annotated[float, Meta(ge=20, le=_OPEN)] = 800.0
    """The low-pass frequency, in Hz."""

    def play(self, run: Run) -> Playing:
        cutoff = max(_OPEN * math.pow(self.cutoff / _OPEN, run.intensity), min(self.cutoff, 100.0))
        return self._wait([run.audio.muffle(bus, cutoff, **self._timing(run)) for bus in self.bus])


class Rumble(Handler, frozen=True, kw_only=True):
    """Rumbles a game pad, through `frame.rumble`.

    Intensity multiplies both motors, up to 1.
    """

    kind: ClassVar[Kind] = "haptics"

    low: Fraction = 0.5
    """The heavy motor."""
    high: Fraction = 0.8
    """The light motor."""
    duration: Seconds = 0.2
    """Seconds. It eases off over the last two fifths."""
    player: Annotated[int, Meta(ge=0, le=63)] = 0
    """Whose pad, counting from 0."""

    def play(self, run: Run) -> Playing:
        for t in run.over(self.duration):
            strength = run.intensity * plateau(t, 0.0, 0.6, 0.4)
            run.frame.add_rumble(self.low * strength, self.high * strength, self.player)
            yield None
