"""The handler that plays a sound, and keeps its voice in line with its run."""

import math
import os
import weakref
from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Meta

from oomph.audio.handle import Handle
from oomph.audio.playback.voice import set_each
from oomph.audio.sounds.engine_sounds import is_engine_sound
from oomph.audio.sounds.synth.definition import Synth
from oomph.core.errors import OomphError
from oomph.core.space import Point
from oomph.data.convert import parser_for
from oomph.data.definition import Parser
from oomph.data.options import NAMES, STRONGEST, Seconds, SomeNames, range_of
from oomph.data.units import DECIBELS, FASTEST, SEMITONES, SLOWEST
from oomph.handlers.envelopes import glide
from oomph.native.codes import VOICE_GAIN, VOICE_SPEED
from oomph.responses.handler import Handler, Kind, Need, Playing, release_of, rise_of
from oomph.responses.runtime.run import Run
from oomph.stage.noise import uniform

_POLL = 0.1  # seconds between looks at whether a voice has ended
_LOUDEST = 4.0
_RELEASE = object()  # the owner of the fade that a release puts on a loop
# A range that only overlaps what can be played has always loaded, so it is cut down, not refused.
_AnySpeed = Annotated[float, Meta(ge=0, le=1e9), SEMITONES]
_SOME_NAMES = parser_for(SomeNames)


def _read_sounds(key: str, given: Any) -> tuple[Any, ...]:
    pool = given if isinstance(given, list | tuple) else [given]
    objects = [it for it in pool if isinstance(it, os.PathLike | Synth) or is_engine_sound(it)]
    if not objects:
        return tuple(_SOME_NAMES.read(key, given))
    NAMES.read(key, [each for each in pool if each not in objects])
    return tuple(pool)


class Sound(Handler, frozen=True, positional="name"):
    """Plays a sound, which escapes the ducks of every play of its own response.

    Intensity multiplies the volume, up to four times. Distance is left to the sound's own rolloff.
    A loop plays until the session is released, and then plays its tail. With no tail, or with a
    `release`, it fades out.
    """

    kind: ClassVar[Kind] = "audio"

    name: Annotated[Any, Parser(_read_sounds, _SOME_NAMES.schema, write=_SOME_NAMES.write)]
    """The sound, or a pool of them to pick from with no immediate repeat. In Python, each may
    also be a file, a `Synth` or an engine's own sound."""
    volume: Annotated[float, Meta(ge=0, le=STRONGEST), DECIBELS] = 1.0
    """Multiplies the sound's own volume."""
    speed: Annotated[Any, range_of(_AnySpeed)] = (1.0, 1.0)
    """Multiplies its speed and pitch, by 0.01 to 16. A range is drawn from at each play."""
    placed: bool = True
    """Whether it is heard from where the play happened. If false, it is heard flat."""
    follow: bool = False
    """Whether a placed sound moves with the target."""
    occlusion: bool = False
    """Whether walls muffle a placed sound. It takes effect once `audio.occlusion` is set."""
    fade_out: Seconds = 0.05
    """Seconds that it fades for, if the session is stopped."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.speed[1] < SLOWEST or self.speed[0] > FASTEST:
            raise OomphError(f"speed must be from {SLOWEST} to {FASTEST:g}, not {self.speed[0]:g}")

    def needs(self) -> Iterable[Need]:
        return [Need("sound", name) for name in self.name]

    def play(self, run: Run) -> Playing | None:
        audio, name = run.audio, run.pick(self.name)
        loops, parametric = audio.info(name)
        if run.target_gone if loops and not run.released else run.intensity == 0:
            return None
        follows = self.placed and self.follow and run.locate(run.target) is not None
        at = run.context.at if (placed := self.placed and not follows) else None
        volume, speed = self._levels(run, run.intensity_at(0.0))
        voice = audio.play(
            name,
            at=at,
            follow=run.target if follows else None,
            volume=volume,
            speed=speed,
            fade_in=self.attack or 0.0,
            loop=False if run.released else None,
            start=run.audio_time,
            offset=max(run.elapsed - run.late, 0.0) * speed if loops else 0.0,  # for a late joiner
            occlusion=self.occlusion and bool(follows or at) and audio.occlusion is not None,
            exempt=run.session.same_owner_as,
            seed=run.shared_seed,
            params=run.session.params if parametric else None,
            pausable=run.pausable,
        )
        return (
            None if voice.reason else _Playing(run, voice, volume, speed, placed, at).until_done()
        )

    def _levels(self, run: Run, intensity: float) -> tuple[float, float]:
        """Its volume and its speed."""
        (speed, fastest), volume = self.speed, self.volume * intensity
        if speed != fastest:
            speed += (fastest - speed) * uniform(run.seed)
        volume = volume if volume < _LOUDEST else _LOUDEST
        return volume, SLOWEST if speed < SLOWEST else FASTEST if speed > FASTEST else speed


class _Playing(msgspec.Struct, eq=False, weakref=True):
    """Keeps a sound handler's voice in line with its run."""

    run: Run
    voice: Handle
    volume: float
    speed: float
    placed: bool
    """Whether it is heard from the play's place, which a hold may be given later."""
    at: Point | None
    progress: float = 0.0
    """How far along its curve it is."""
    intensity: float = 0.0
    """Its run's, at that progress."""
    released: bool = False
    silent_at: float = math.inf
    """When a released loop will have faded out."""
    batched: Any = None
    """The version of its handler that `_join_batch` last saw."""

    def until_done(self) -> Playing:
        run, voice = self.run, self.voice
        run.on_change, run.endless = self.follow, voice.looping
        self._join_batch()
        try:
            if run.handler.curve is not None:
                for self.progress in run.over(voice.duration):
                    self.follow()
                    yield None
            else:
                yield _POLL
            while voice.active:
                if self.released and run.elapsed >= self.silent_at:
                    voice.stop()
                    return
                yield _POLL
        except GeneratorExit:
            run.clean_up(partial(voice.stop, fade=run.handler.fade_out))
            raise

    def follow(self) -> None:
        run, voice = self.run, self.voice
        if run.handler is not self.batched:  # a reload has replaced it
            self._join_batch()
        self.intensity = run.intensity_at(self.progress)
        volume, speed = run.handler._levels(run, self.intensity)
        if volume != self.volume:
            voice.set_volume(volume, fade=glide(run))
        if speed != self.speed:
            voice.set_speed(speed, fade=glide(run))
        self.volume, self.speed = volume, speed
        if not run.endless:
            return
        if self.placed and (at := run.context.at) and at != self.at:
            voice.position = self.at = at
        if run.released != self.released:
            self.released = run.released
            self._let_go() if run.released else self._come_back()

    def _join_batch(self) -> None:
        run, self.batched = self.run, self.run.handler
        if run._follower is not None and type(run.handler) is Sound:
            self.intensity = run.intensity_at(self.progress)
            run._follower.batch(_follow_together, weakref.ref(self), ("volume", "speed"))

    def _let_go(self) -> None:
        run, voice = self.run, self.voice
        if has_tail := voice.has_tail:
            voice.release()
            run.endless = False  # it cannot go back into its loop
        if run.handler.release is not None or not has_tail:
            voice.set_volume(0.0, fade=release_of(run.handler), owner=_RELEASE)
            self.silent_at = run.elapsed + release_of(run.handler)

    def _come_back(self) -> None:
        self.voice.set_volume(1.0, fade=rise_of(self.run.handler), owner=_RELEASE)
        self.silent_at = math.inf


def _follow_together(changed: list[Callable[[], _Playing | None]]) -> None:
    """Does what `follow` would for sounds whose volume or speed has moved with a parameter."""
    louder, volumes, faster, speeds, run = [], [], [], [], None
    for find in changed:
        if (playing := find()) is None:
            continue
        run, voice = playing.run, playing.voice._voice
        if not voice.active or voice.stop_from is not None:
            continue
        volume, speed = run.handler._levels(run, playing.intensity)
        if volume != playing.volume:
            playing.volume = volume
            louder.append(voice)
            volumes.append(volume)
        if speed != playing.speed:
            playing.speed = speed
            faster.append(voice)
            speeds.append(speed)
    if run is not None:
        fade = run.audio._engine.mixer.fade(glide(run))
        set_each(louder, VOICE_GAIN, None, volumes, fade)
        set_each(faster, VOICE_SPEED, None, speeds, fade)
