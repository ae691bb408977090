"""One handler in one play: what the handler is given, and its place in the scheduler."""

import math
import random as _random
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import msgspec

from oomph.audio.audio import Audio
from oomph.core import checks, curves
from oomph.core.errors import OomphError, warn
from oomph.core.events import Event
from oomph.core.listener import Listener
from oomph.core.space import Point, Position, Space
from oomph.core.structs import quick_to_set
from oomph.core.weak import weakly
from oomph.data.follower import Follower
from oomph.responses.context import Context, displaced, position_of
from oomph.responses.handler import Animation, Handler, release_of, rise_of
from oomph.responses.runtime.compiled import CompiledHandler
from oomph.responses.runtime.plan import share_of
from oomph.responses.runtime.session import Session, Step
from oomph.responses.runtime.targets import Target
from oomph.settings.comfort import Comfort
from oomph.stage.camera import Camera
from oomph.stage.clock import INSTANT, Slowdown
from oomph.stage.frame import Frame
from oomph.stage.graphics import Graphics
from oomph.stage.look import Look
from oomph.stage.noise import scramble
from oomph.stage.particles import Particles
from oomph.stage.stage import Stage

if TYPE_CHECKING:
    from oomph.responses.runtime.scheduler import Clock
else:  # it imports this module, and a public class's annotations must resolve
    Clock = Any

_T = TypeVar("_T")
GLIMPSE = 0.25
"""How far through to show an effect that fell between two frames. Most peak near there."""
_NO_YIELD = "a loop over run.over() needs a yield in every pass"


@quick_to_set
class Run(msgspec.Struct, eq=False, weakref=True):
    """One handler in one play."""

    session: Session
    """The play that it is part of."""
    handler: Any
    """Its handler, with a plain value for each `By`. See `on_change`."""
    precomputed: Any
    """What the handler's `precompute` returned."""
    intensity: float
    """Everything multiplied in. Inside `over` it follows the handler's curve and release."""
    _plain_intensity: float
    """The same, without those two."""
    _compiled: CompiledHandler
    _step: Step
    _stage: Stage
    _target: Target | None
    _clock: Clock
    _start: float
    _cursor: float
    """The moment that its code is at, which is often between two frames."""

    age: float = 0.0
    """Seconds since the start of the present `over`, or of an `Animation`."""
    progress: float = 0.0
    """For an `Animation`, how far along it is, from 0 toward 1."""
    state: Any = None
    """For an `Animation`, what its `start` returned."""
    audio_time: float | None = None
    """For an audio handler, the moment on the audio clock to start at. None is at once."""
    released: bool = False
    """Whether it is to ease out: its session was released, or it is now muted or out of range.
    It turns false again if the cause goes away."""
    endless: bool = False
    """Whether it goes on until it is `released`, can come back from that, and ends with its
    target. `over(None)` sets it. A handler that lasts in another way sets it itself."""
    on_change: Callable[[], object] | None = None
    """Set it, and it is called when `intensity`, `released`, `context` or an option changes, so
    that a sleeping handler can follow. A reload then replaces `handler`, and lets the run go on."""

    _begun: bool = False
    _ended: bool = False
    _generator: Any = None
    _turn: int = 0
    """0, or a number of its own for a handler that plays again in the same session."""
    _curve: curves.Function | None = None
    _peak: float = 1.0
    _follower: Follower[Handler] | None = None
    _child: Session | None = None
    _head_start: float = 0.0
    """How old it already is, when it takes over from an earlier version of its handler."""
    _repeats_left: int | None = None
    _last_beat: float | None = None
    """While it waits for a beat, the audio time of the last one that it played on."""
    _cycles: float = 0.0
    _cycles_age: float = 0.0
    _own_random: _random.Random | None = None

    def __repr__(self) -> str:
        return f"<Run of {self.handler.type_name()} in {self.session!r}>"

    # Time

    def over(
        self, duration: float | None, *, first: float = 1.0, held: float = 0.0
    ) -> Iterator[float]:
        """Progress from 0 toward 1, once a frame. Add to the stage, then `yield`, inside the loop.

        A duration too short to meet a frame is still shown once. The first frame that is shown is
        no further on than `first`, so that a slow game does not see only the tail of a flash.

        With None the progress stays at `held`, until the session ends or its target is gone. The
        intensity eases in over the handler's `attack`, and out over its `release`.
        """
        if duration is None:
            return self._until_released(held)
        return self._finite(checks.number("duration", duration, 0.0), first)

    def intensity_at(self, progress: float) -> float:
        """What the intensity is at some point of the handler's curve."""
        return self._plain_intensity * (self._curve(progress) if self._curve else 1.0)

    def cycles(self, frequency: float) -> float:
        """The age times a frequency, which does not jump if the frequency changes."""
        self._cycles += (self.age - self._cycles_age) * frequency
        self._cycles_age = self.age
        return self._cycles

    @property
    def elapsed(self) -> float:
        """Seconds since it was due to start. An audio handler starts early, so it is below 0."""
        return self._clock.now - self._start + self._head_start

    @property
    def late(self) -> float:
        """Seconds since the moment that it waited for, which fell between two frames."""
        clock, cursor = self._clock, self._cursor
        return clock.now - cursor if clock.now > cursor >= clock.before - INSTANT else 0.0

    @property
    def clock(self) -> Literal["real", "game", "menu"]:
        """The time that it keeps. The menu's is real time that goes on through a pause."""
        return self._clock.name

    @property
    def pausable(self) -> bool:
        """Whether `feel.paused` stops its session."""
        return self.session._clock.name != "menu"

    @property
    def frame_time(self) -> float:
        """The real seconds of the latest frame."""
        return self.session._runtime.latest[0]

    @property
    def game_speed(self) -> float:
        """Game seconds for each second of the handler's own clock, over the latest frame."""
        game, own = self.session._runtime.game, self._clock
        return (game.now - game.before) / (own.now - own.before) if own.now > own.before else 0.0

    def hold_time(
        self,
        scale: float,
        duration: float | None,
        *,
        after: float = 0.0,
        target_only: bool = False,
        fatigue: float = 0.0,
    ) -> AbstractContextManager[Slowdown]:
        """Runs time at `scale` for `duration` real seconds, or until the `with` is left.

        The `with` gives an object whose `scale` can be changed, and whose `length` is what
        `fatigue`, as for a hit stop, has left of the duration.
        """
        after, scale = checks.seconds("after", after), checks.fraction("scale", scale)
        length = math.inf if duration is None else checks.seconds("duration", duration)
        stage, target, entered = self._stage, self._target, self._real_now()
        start = max(entered, self.session._runtime.counted) + after
        if target_only and target is None:
            return _Slowing(self, Slowdown(start, 0.0, scale), entered + after)
        time = stage.time_scale_of(target) if target_only else stage.time_scale
        slowdown = time.add(start, time.stops.shorten(start, length, fatigue), scale)
        if scale == 0 and target is not None:
            until = start + slowdown.length * stage.comfort.hit_stop
            target.shown_until = max(target.shown_until, until)
        return _Slowing(self, slowdown, entered + after)

    def shorten_slow_motion(self, seconds: float, fatigue: float, *, target_only: bool) -> float:
        """What the recent slow motions leave of a new one, which counts against the next."""
        stage = self._stage
        time = stage.time_scale_of(self._target) if target_only else stage.time_scale
        return time.slows.shorten(self.session._runtime.real.now, seconds, fatigue)

    # The stage

    @property
    def frame(self) -> Frame:
        """The screen. Add to it anew in every frame."""
        return self._stage.held_draft if self.endless else self._stage.draft

    @property
    def last_frame(self) -> Frame:
        """What the screen last showed, with every handler's part in it. Only read it."""
        return self._stage.frame

    @property
    def look(self) -> Look:
        """The target. Add to it anew in every frame. With no target, nothing shows it."""
        return self._stage.draft_looks[self._target]

    @property
    def camera(self) -> Camera:
        """The spring and the shake that all handlers share."""
        return self._stage.menu_camera if self._clock.name == "menu" else self._stage.camera

    @property
    def particles(self) -> Particles:
        """The particles that all handlers share."""
        return self._stage.particles

    @property
    def graphics(self) -> Graphics:
        """What the game has told oomph of its camera and its targets."""
        return self._stage.graphics

    # The play

    @property
    def context(self) -> Context:
        """Its points are x, y and z, and its directions have length 1. In a session that lasts,
        it keeps up with the target and with the keywords of `Feel.hold`."""
        session = self.session
        return session._whole_context if session._is_weak else session._context

    @property
    def target(self) -> Any:
        """None once the game has let go of it. A local that holds it keeps it alive."""
        return self._target and self._target.get()

    @property
    def target_gone(self) -> bool:
        """Whether the play had a target, which the game has since let go of."""
        return self._target is not None and self._target.get() is None

    def outlive_target(self) -> None:
        """Lets an endless run go on without its target, unless only that could release it."""
        if not self.session._held:
            self._target = None

    def swap_latest(self, key: Hashable, value: Any) -> Any:
        """Keeps a value with the target for as long as anything plays on it, and returns the one
        that the key had before, or None. It is how copies of an effect find each other."""
        if (target := self._target) is None:
            return None
        before, target.latest[key] = target.latest.get(key), value
        return before

    @property
    def ended(self) -> bool:
        """Whether it has finished, or been stopped."""
        return self._ended

    def stop(self) -> None:
        """Ends it at once. It is for another run to call; a handler ends its own by returning."""
        self.session._runtime.scheduler.stop(self)

    def locate(self, thing: Any) -> Point | None:
        """Where something is now, or None if it has no position."""
        return position_of(thing, self.session._runtime.listener)

    def measured(self, key: Hashable, measure: Callable[["Run"], _T]) -> _T:
        """What `measure(run)` returns. The handlers of one play that give the same key share one
        call in each frame, which suits what is slow to ask of an engine. It is kept until the next,
        so it should not hold the target."""
        session, known = self.session, self.session._measured
        if session._measured_in != (frame := session._runtime.real.frames):
            session._measured_in = frame
            known.clear()
        if key not in known:
            known[key] = measure(self)
        return known[key]  # type: ignore[no-any-return]

    def as_seen(self, direction: Point | None) -> Point | None:
        """The way to draw one of the play's directions. Only a game's own projection changes it."""
        at = direction and self.context.at
        return (
            self.session._runtime.backend.as_seen(direction, at) if direction and at else direction
        )

    def local_position(self) -> Point | None:
        """Where the target is in its own layer, such as the HUD. A look's offsets are in that."""
        target = self.target
        return self.session._runtime.backend.local_position(target) or self.locate(target)

    def target_picture(self, *, quietly: bool = False) -> Any:
        """The target's RGBA bytes, their centre, and their width and height in the world, even if
        the game has just removed it. None, with a warning, if the engine has no such picture."""
        runtime, known, target = self.session._runtime, self._target, self.target
        backend, picture_of = runtime.backend, self.graphics.picture_of
        if known is None:
            return None
        if target is not None and picture_of is not None:
            found = picture_of(target)
        else:
            if target is None:
                known.shown_until = max(known.shown_until, runtime.real.now)
            fresh = None if target is None else backend.snapshot(target, known.snapshot)
            snapshot = known.snapshot if fresh is None else fresh
            found = None if snapshot is None else backend.picture_of(snapshot)
        if found is None and not quietly:
            message = "vanish has no picture of this target from picture_of, so it only hides it"
            warn(message) if picture_of else backend.warn_once("picture", message)
        return found

    def length(self, given: float | None, base_units: float) -> float:
        """A length that the author gave, or else a default, scaled to the space."""
        if given is not None:
            return given
        runtime = self.session._runtime
        own = self.handler.kind == "target" and runtime.backend.unit_of(self.target)
        return base_units * (own or runtime.space.unit)

    def send(self, event: Event) -> None:
        """Delivers an event to the game inside `update`."""
        self.session._runtime.events.send(checks.instance("event", event, Event))

    def chain(self, name: str, *, linked: bool = False, offset: Position | None = None) -> Session:
        """Plays another response with this context and these parameters, at this intensity.

        If it is `linked`, it follows this run's intensity, and is released and stopped with it.
        An `offset` moves it from where this play happens.
        """
        parent, runtime, call = self.session, self.session._runtime, self._call_for_child()
        context = msgspec.structs.replace(self.context, intensity=call, replicate=False)
        step = None if offset is None else runtime.listener.locate(offset, "offset")
        compiled = runtime.compiler.compiled(name)
        child = Session(name, runtime, compiled, context, call, parent._on_target, self.shared_seed)
        child._parent, child._depth, child._drama = parent, parent._depth + 1, parent._drama
        child._unpausable, child._link = not self.pausable, self if linked else None
        child._offset, child._context = step, displaced(context, step)
        child._age_at_start, child._seen_in_game = self._head_start or None, parent._seen_in_game
        runtime.play(child, 0.0 if self._clock is runtime.game else self.late)
        if linked:
            self._child = child
            lasts = compiled.lasts or any(run.endless for run in child._runs)
            if self.released and lasts:  # nothing else would end it
                child.release()
        return child

    # Chance

    @property
    def seed(self) -> int:
        """Its own seed, which follows from the play's."""
        seed = scramble(self.session._mixed_seed + self._compiled.index)
        return scramble(scramble(seed) + self._turn) if self._turn else seed

    @property
    def shared_seed(self) -> int | None:
        """The seed if the play was given one, so that it must be the same everywhere."""
        return None if self.session._given_seed is None else self.seed

    @property
    def random(self) -> _random.Random:
        """Its own seeded generator."""
        if self._own_random is None:
            self._own_random = _random.Random(self.seed)
        return self._own_random

    def pick(self, pool: Sequence[_T]) -> _T:
        """One of a pool. It is not the last play's, unless this play was given a seed."""
        if len(pool) == 1:
            return pool[0]
        if self.session._given_seed is not None:
            return self.random.choice(pool)
        last, key = self.session._runtime.last_picks, tuple(pool)
        last[key] = self.random.choice([at for at in range(len(pool)) if at != last.get(key)])
        return pool[last[key]]

    # The surroundings

    @property
    def audio(self) -> Audio:
        """A handler of the kind "audio" only runs when there is one."""
        if (audio := self.session._runtime.audio) is None:
            raise OomphError('this Feel has no audio; give the handler the kind "audio"')
        return audio

    def clean_up(self, undo: Callable[[], object]) -> None:
        """Undoes something on the audio, from a `finally`. The garbage collector may run that in
        the middle of an audio's call, and `undo` then waits for the audio's next update."""
        runtime = self.session._runtime
        if runtime.audio is not None and runtime.owner() is None and not runtime.closed:
            runtime.audio._engine.call_soon(undo)
        else:
            undo()

    @property
    def listener(self) -> Listener:
        """Where the player sees and hears from."""
        return self.session._runtime.listener

    @property
    def space(self) -> Space:
        """The game's axes and base unit."""
        return self.session._runtime.space

    @property
    def comfort(self) -> Comfort:
        """The player's comfort settings."""
        return self._stage.comfort

    @property
    def quality(self) -> float:
        """What the machine can afford: 1 is an ordinary laptop."""
        return self.session._runtime.quality

    # The rest is private to oomph.

    def _now(self) -> float:
        # Code that waited frame by frame has not kept its cursor up.
        clock = self._clock
        return self._cursor if self._cursor >= clock.before - INSTANT else clock.now

    def _real_now(self) -> float:
        real = self.session._runtime.real
        return self._now() if self._clock is real else real.now

    def _call_for_child(self) -> float:
        _, _, feel, _, drama, profile, _ = self.session._factors
        shared = feel * profile * drama  # which the child multiplies in again
        return self.intensity / shared if shared else 0.0

    def _follow(self, written: Handler) -> None:
        """Takes its options from a handler that may have `By`s, and keeps them up to date."""
        if self._follower is not None:
            self._follower.close()
        self._follower = Follower(written, self.session._scope, weakly(self._options_changed))
        self.handler = self._follower.now

    def _options_changed(self) -> None:
        self.precomputed = self.session._runtime.compiler.precompute(self.handler)
        self._changed()

    def _measure(self) -> None:
        """Works out its intensity from its session's, as that is now."""
        seed = self.seed if self.handler.jitter else 0
        self._plain_intensity = self.session._level * share_of(self.session, self.handler, seed)

    def _changed(self) -> None:
        if self._ended or not self._begun:
            return
        was = self._plain_intensity
        self._measure()
        if self._plain_intensity != was:
            self.intensity = self._plain_intensity * self._peak
        if self._child is not None and self._call_for_child() != self._child._call:
            self._child._set_call(self._call_for_child())
        if self.on_change is not None:
            try:
                self.on_change()
            except BaseException as error:
                self._blame(error)

    def _blame(self, error: BaseException) -> None:
        handler, name = type(self.handler).__name__, self.session.name
        response = "a response with no name" if name is None else f"the response {name!r}"
        error.add_note(f"in the {handler} handler of {response}")
        self.session._runtime.errors.append(error)

    def _finite(self, length: float, first: float) -> Iterator[float]:
        clock, curve, start, age, frame = self._clock, self._curve, self._now(), 0.0, -1
        if 0 < self._head_start < length and isinstance(self.handler, Animation):
            start, age = start - self._head_start, self._head_start
        while (elapsed := clock.now - start) < length - INSTANT:
            if frame == clock.frames:  # left alone, this loop would hang the game
                raise OomphError(_NO_YIELD)
            frame = clock.frames
            self.age = age = elapsed if age else min(max(elapsed, 0.0), first * length)
            if curve:
                self.intensity = self._plain_intensity * curve(age / length)
            yield age / length
        if age < INSTANT < length:
            self.age, self.intensity = length * GLIMPSE, self.intensity_at(GLIMPSE)
            yield GLIMPSE
        self._cursor = start + length

    def _until_released(self, held: float) -> Iterator[float]:
        session, clock, handler = self.session, self._clock, self.handler
        shape = self._curve(0.0) if self._curve else 1.0
        start, frame = self._now() - self._head_start, -1
        # What slows the game cannot ease out on the game's clock, which it may have stopped.
        easing = session._clock if handler.kind == "time" else clock
        eased_to = start if easing is clock else easing.now
        attack = None if handler.applies_attack else handler.attack
        phase = 0.0 if (held if attack is None else attack) and not self._head_start else 1.0
        self.endless = True
        session._runtime.lasting.watch(session)
        while not self.target_gone:
            if frame == clock.frames:
                raise OomphError(_NO_YIELD)
            frame, passed = clock.frames, max(easing.now - eased_to, 0.0)
            eased_to += passed
            if self.released:
                release = release_of(self.handler)
                phase = phase - passed / release if release else 0.0
                if phase <= INSTANT:
                    break
            elif phase < 1.0:
                phase = min(phase + passed / rise_of(self.handler), 1.0)
            self.age = max(clock.now - start, 0.0)
            self.intensity = self._plain_intensity * shape * phase * phase * (3.0 - 2.0 * phase)
            yield held
        self.endless = False
        self._cursor, self.intensity = clock.now, self._plain_intensity * self._peak


class _Slowing(msgspec.Struct):
    """Ends a run's slowdown when its `with` is left."""

    run: Run
    slowdown: Slowdown
    start: float

    def __enter__(self) -> Slowdown:
        return self.slowdown

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is not None:
            self.slowdown.cancel()
        else:  # shortened and not cancelled, since this frame's game time may be still to work out
            self.slowdown.length = min(self.slowdown.length, self.run._real_now() - self.start)
