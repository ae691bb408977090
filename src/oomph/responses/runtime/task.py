"""One handler in one play, as the scheduler keeps it."""

from collections.abc import Callable, Iterator
from typing import Any

from oomph.base import curves
from oomph.base.follower import Follower
from oomph.responses.handler import Handler
from oomph.responses.runtime.plan import Step, handler_seed, share_of
from oomph.responses.runtime.session import Play
from oomph.responses.runtime.world import Clock
from oomph.stage.clock import INSTANT

ENDED: Iterator[None] = iter(())
"""The script of a task that is over."""
_CURVE_SAMPLES = 20


class Task:
    """Owns a handler's generator, its place in time, and the values that it follows."""

    __slots__ = (
        *("audio_time", "beat", "clock", "cursor", "curve", "endless", "follower", "handler"),
        *("head_start", "index", "intensity", "left", "on_change", "peak", "picks_up", "play"),
        *("run", "start", "step", "steps", "target", "turn"),
    )

    def __init__(self, play: Play, index: int, step: Step, clock: Clock, run: Any) -> None:
        self.play, self.index, self.step, self.target = play, index, step, play.target
        self.handler = step.handler
        """The step's handler, with a plain value for each `By`."""
        self.turn = 0
        """0, or a number of its own for a handler that plays again in the same session."""
        self.clock = clock
        self.start = self.cursor = clock.now  # the cursor is the moment that its script is at
        self.intensity, self.peak = step.intensity, 1.0
        self.steps: Any = None
        """Its generator. None until it starts, and `ENDED` after it."""
        self.run = run
        """What its handler sees of it. None once it has ended."""
        self.curve: curves.Function | None = None
        self.follower: Follower[Handler] | None = None
        self.on_change: Callable[[], object] | None = None
        """Is called when its options or intensity change, and when its play is released or picked
        up. A handler that sets it can sleep, and still follow."""
        self.endless = False
        """Whether it goes on until it is released, and so ends with its target."""
        self.picks_up = False
        """Whether it comes back by itself if its play is held again."""
        self.head_start = 0.0
        """How old it already is, when it takes over from an earlier version of its handler."""
        self.audio_time: float | None = None
        self.left: int | None = None
        """How many more times it repeats, or None for no limit."""
        self.beat: float | None = None
        """While it waits for a beat, the audio time of the last one that it played on."""

    @property
    def seed(self) -> int:
        seed = handler_seed(self.play.plan.seed, self.index)
        return handler_seed(seed, self.turn) if self.turn else seed

    @property
    def target_gone(self) -> bool:
        return self.target is not None and self.target.get() is None

    def now(self) -> float:
        # A script that waited frame by frame has not kept its cursor up.
        clock = self.clock
        return self.cursor if self.cursor >= clock.before - INSTANT else clock.now

    def begin(self) -> Iterator[float | None]:
        """Calls its handler, and returns what is left of it to step."""
        handler, run = self.handler, self.run
        if handler.curve is not None:
            self.curve = curve = curves.as_function(handler.curve)
            self.peak = max(curve(at / _CURVE_SAMPLES) for at in range(_CURVE_SAMPLES + 1))
        run.intensity, run.audio_time = self.intensity * self.peak, self.audio_time
        return iter(handler.play(run) or ())

    def follow(self, written: Handler) -> None:
        """Takes its options from a handler that may have `By`s, and keeps them up to date."""
        if self.follower is not None:
            self.follower.close()
        self.follower = Follower(written, self.play.scope, self.changed)
        self.handler = self.follower.now

    def measure(self) -> None:
        """Works out its intensity from its play's, as that is now."""
        play, handler = self.play, self.handler
        seed = self.seed if handler.jitter else 0
        self.intensity = play.level * share_of(play.plan, handler, seed)

    def changed(self) -> None:
        if self.steps is None or self.steps is ENDED:
            return
        was = self.intensity
        self.measure()
        if self.intensity != was:
            self.run.intensity = self.intensity * self.peak
        if self.on_change is not None:
            try:
                self.on_change()
            except BaseException as error:
                self.blame(error)

    def blame(self, error: BaseException) -> None:
        handler, name = type(self.handler).__name__, self.play.plan.name
        response = "a response with no name" if name is None else f"the response {name!r}"
        error.add_note(f"in the {handler} handler of {response}")
        self.play.world.errors.append(error)
