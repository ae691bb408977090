"""What a handler is given: the facts of its play, its own clock, and the stage to add to."""

import contextlib
import math
import random
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from oomph.audio.audio import Audio
from oomph.base import checks, curves
from oomph.base.errors import OomphError
from oomph.base.events import Event
from oomph.base.listener import Listener
from oomph.base.space import Point, Space
from oomph.player.comfort import Comfort
from oomph.responses.context import Context, position_of
from oomph.responses.runtime.plan import Request, Step, handler_seed
from oomph.stage.camera import Camera
from oomph.stage.clock import INSTANT, Holds
from oomph.stage.frame import Frame
from oomph.stage.look import Look
from oomph.stage.particles import Particles

if TYPE_CHECKING:
    from oomph.responses.runtime.scheduler import Clock
    from oomph.responses.runtime.session import Session

_T = TypeVar("_T")
_GLIMPSE = 0.25  # how far through a missed effect to show: most are near their peak there
_CURVE_SAMPLES = 20


class Run:
    """One handler in one play."""

    __slots__ = (
        *("_clock", "_cursor", "_curve", "_endless", "_index", "_random", "_stage", "_start"),
        *("_step", "_steps", "_target", "age", "audio_time", "intensity", "session"),
    )

    def __init__(self, session: "Session", index: int, step: Step, clock: "Clock") -> None:
        self.session = session
        self.intensity = step.intensity
        """Everything multiplied in. Inside `over` it follows the handler's curve."""
        self.age = 0.0
        """Seconds since the start of the present `over`."""
        self.audio_time: float | None = None
        """For an audio handler, the moment on the audio clock to start at. None is at once."""
        self._stage, self._target = session._director.stage, session._target
        self._step, self._index, self._clock = step, index, clock
        self._start = self._cursor = clock.now  # the cursor is the moment that its script is at
        self._steps: Any = None
        self._endless = False
        self._random: random.Random | None = None
        self._curve = None if step.handler.curve is None else curves.as_function(step.handler.curve)

    def over(self, duration: float | None, *, first: float = 1.0) -> Iterator[float]:
        """Progress from 0 toward 1, once a frame. Add to the stage, then `yield`, inside the loop.

        A duration too short to meet a frame is still shown once. With None the progress stays 0,
        until the session is stopped or its target is gone. The first frame that is shown is no
        further on than `first`, so that a slow game does not see only the tail of a flash.
        """
        clock, curve, base = self._clock, self._curve, self._step.intensity
        self._endless = duration is None
        if duration is None and self._target is not None and self._target.get() is None:
            return
        length = math.inf if duration is None else checks.seconds("duration", duration)
        start, end, age = self._now(), length - INSTANT, 0.0
        shown, frame = math.inf, -1
        while (elapsed := clock.now - start) < end:
            if elapsed > shown:
                self.age = age = shown = elapsed
            elif frame == clock.frames:  # left alone, this loop would hang the game
                raise OomphError("a loop over run.over() needs a yield in every pass")
            else:  # the first frame, or time stands still
                self.age = age = elapsed if age else min(max(elapsed, 0.0), first * length)
                shown, frame = elapsed if age else math.inf, clock.frames
            if curve:
                self.intensity = base * curve(age / length)
            yield age / length
        if age < INSTANT < length:
            self.age, self.intensity = length * _GLIMPSE, self.intensity_at(_GLIMPSE)
            yield _GLIMPSE
        self._cursor = start + length

    def intensity_at(self, progress: float) -> float:
        """What the intensity is at some point of the handler's curve."""
        return self._step.intensity * (self._curve(progress) if self._curve else 1.0)

    @property
    def late(self) -> float:
        """Seconds since the moment that it waited for, which fell between two frames."""
        return max(self._clock.now - self._now(), 0.0)

    # The stage

    @property
    def frame(self) -> Frame:
        """The screen. Add to it anew in every frame."""
        return self._stage.draft

    @property
    def look(self) -> Look:
        """The target. Add to it anew in every frame."""
        return self._stage.draft_looks[self._target]

    @property
    def camera(self) -> Camera:
        return self._stage.camera

    @property
    def particles(self) -> Particles:
        return self._stage.particles

    @contextlib.contextmanager
    def hold_time(
        self, scale: float, duration: float, *, after: float = 0.0, target_only: bool = False
    ) -> Iterator[None]:
        """Runs time at `scale` for `duration` real seconds, or until the `with` is left."""
        scheduler, holds = self.session._director.scheduler, self._stage.holds
        if target_only:
            holds = self._stage.target_holds.setdefault(self._target, Holds())
        entered = self._real_now()
        start = max(entered, scheduler.counted) + checks.seconds("after", after)
        hold = holds.add(
            start, checks.seconds("duration", duration), checks.fraction("scale", scale)
        )
        if scale == 0 and self._target is not None:
            until = start + hold.length * self.comfort.hit_stop
            self._target.shown_until = max(self._target.shown_until, until)
        try:
            yield
        except BaseException:
            hold.release()
            raise
        # Shortened and not released, because this frame's game time may still be to work out.
        hold.length = min(hold.length, self._real_now() - entered - after)

    def send(self, event: Event) -> None:
        """Delivers an event to the game inside `update`."""
        self.session._director.events.send(checks.instance("event", event, Event))

    def chain(self, name: str) -> "Session":
        """Plays another response with this context, at this intensity."""
        director, plan = self.session._director, self.session._plan
        # The other play multiplies these in again.
        again = plan.factors.feel * plan.factors.profile * plan.factors.drama
        intensity = self.intensity / again if again else 0.0
        context = msgspec.structs.replace(self.context, intensity=intensity, replicate=False)
        if name in plan.chains:
            request = Request(name, plan.chains[name], context, plan.chains)
        else:
            request = director.library.request(name, context)
        request.seed, request.depth = self.shared_seed, plan.depth + 1
        request.drama, request.supporting = plan.factors.drama, not plan.leads
        return director.play(request, self.late if self._clock is director.scheduler.real else 0.0)

    # The play

    @property
    def context(self) -> Context:
        """Its points are x, y and z, and its directions have length 1."""
        session = self.session
        held = {"source": session._source(), "instigator": session._instigator()}
        return msgspec.structs.replace(session._facts, target=self.target, **held)

    @property
    def target(self) -> Any:
        """None once the game has let go of it. A local that holds it keeps it alive."""
        return self._target and self._target.get()

    def locate(self, thing: Any) -> Point | None:
        """Where something is now, or None if it has no position."""
        return position_of(thing, self.listener)

    def length(self, given: float | None, base_units: float) -> float:
        """A length that the author gave, or else a default, scaled to the space."""
        return base_units * self.space.unit if given is None else given

    # Chance

    @property
    def seed(self) -> int:
        return handler_seed(self.session.seed, self._index)

    @property
    def shared_seed(self) -> int | None:
        """The seed if the play was given one, so that it must be the same everywhere."""
        return self.seed if self.session._plan.shared else None

    @property
    def random(self) -> random.Random:
        """Its own seeded generator."""
        if self._random is None:
            self._random = random.Random(self.seed)
        return self._random

    def pick(self, pool: Sequence[_T]) -> _T:
        """One of a pool. It is not the last play's, unless this play was given a seed."""
        if len(pool) == 1 or self.session._plan.shared:
            return self.random.choice(pool) if len(pool) > 1 else pool[0]
        last, key = self.session._director.last_picks, tuple(pool)
        last[key] = self.random.choice([at for at in range(len(pool)) if at != last.get(key)])
        return pool[last[key]]

    # The surroundings

    @property
    def audio(self) -> Audio:
        """A handler of the kind "audio" only runs when there is one."""
        if (audio := self.session._director.audio) is None:
            raise OomphError('this Feel has no audio; give the handler the kind "audio"')
        return audio

    @property
    def listener(self) -> Listener:
        return self.session._director.listener

    @property
    def space(self) -> Space:
        return self.listener.space

    @property
    def comfort(self) -> Comfort:
        return self._stage.comfort

    @property
    def quality(self) -> float:
        return self.session._director.quality

    @property
    def game_speed(self) -> float:
        """Game seconds for each second of the handler's own clock, over the latest frame."""
        game, own = self.session._director.scheduler.game, self._clock
        return (game.now - game.before) / (own.now - own.before) if own.now > own.before else 0.0

    def _real_now(self) -> float:
        real = self.session._director.scheduler.real
        return self._now() if self._clock is real else real.now

    def _now(self) -> float:
        # A script that waited frame by frame has not kept its cursor up.
        clock = self._clock
        return self._cursor if self._cursor >= clock.before - INSTANT else clock.now

    def _begin(self) -> Iterator[float | None]:
        if curve := self._curve:
            self.intensity *= max(curve(at / _CURVE_SAMPLES) for at in range(_CURVE_SAMPLES + 1))
        return iter(self._step.handler.play(self) or ())


def show_remains(run: Run) -> Any:
    """Has the remains of a run's target drawn in this frame, and returns them, or None."""
    if (target := run._target) is None:
        return None
    target.shown_until = max(target.shown_until, run.session._director.scheduler.real.now)
    return target.remains
