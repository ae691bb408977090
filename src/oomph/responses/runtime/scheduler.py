"""Steps handlers: those that draw in every frame, and those that sleep until a set time."""

import heapq
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

from oomph.audio.audio import Audio
from oomph.base import checks
from oomph.responses.runtime.run import Run
from oomph.stage.clock import INSTANT

if TYPE_CHECKING:
    from oomph.responses.runtime.session import Session

_AUDIO_LEAD = 0.05  # a delayed sound goes to the mixer this early, so that it starts on time
_ENDED: Iterator[None] = iter(())


class Clock:
    """Real or game time, and the runs that sleep on it."""

    __slots__ = ("before", "frames", "now", "sleepers")

    def __init__(self) -> None:
        self.before = self.now = 0.0
        self.frames = 0
        self.sleepers: list[tuple[float, int, Run]] = []

    def advance(self, dt: float) -> None:
        self.before = self.now
        self.now += dt
        self.frames += 1


class Scheduler:
    def __init__(self) -> None:
        self.real, self.game = Clock(), Clock()
        self.counted = 0.0
        """The real time up to which game time has been worked out."""
        self.drawing: list[Run] = []
        self.errors: list[Exception] = []
        self.emptied: list[Session] = []
        """Sessions whose last handler has ended."""
        self._order = itertools.count()
        self._stopped = 0

    def start(self, session: "Session", audio: Audio | None, late: float) -> None:
        """Starts a session's handlers as if `late` seconds ago."""
        runs = [
            Run(session, index, step, self.game if step.handler.clock == "game" else self.real)
            for index, step in enumerate(session.timeline)
            if step.reason is None
        ]
        session._runs = dict.fromkeys(runs)
        if not runs:
            self.emptied.append(session)
        for run in runs:
            if not session.done:
                self._schedule(run, audio, late)

    def wake(self, clock: Clock, audio: Audio | None) -> None:
        # What goes back to sleep now waits for the next frame at least, so this always ends.
        sleepers, due = clock.sleepers, []
        while sleepers and sleepers[0][0] <= clock.now + INSTANT:
            due.append(heapq.heappop(sleepers)[2])
        for run in due:
            if run._steps is None:
                self._first_step(run, clock, audio)
            else:
                self.step([run])

    def step(self, runs: list[Run]) -> None:
        keep = self.drawing.append
        for run in runs:
            try:
                pause = next(run._steps)
                if pause is None:
                    keep(run)
                else:
                    run._cursor = run._now() + checks.seconds("what a handler yields", pause)
                    self._sleep(run, run._clock, run._cursor)
            except StopIteration:
                self._finish(run, run._now())
            except Exception as error:
                self._fail(run, error)

    def stop(self, run: Run) -> None:
        """Ends a run early. Its `finally` blocks run now."""
        steps = run._steps
        self._finish(run, run._clock.now)
        self._stopped += 1
        # One that stops its own session is closed by being dropped, when it next yields.
        if hasattr(steps, "close") and not getattr(steps, "gi_running", False):
            try:
                steps.close()
            except Exception as error:
                self._note(run, error)

    def sweep(self) -> None:
        """Drops stopped sleepers once they may be half of all, so that they cannot pile up."""
        if self._stopped * 2 > len(self.real.sleepers) + len(self.game.sleepers):
            self._stopped = 0
            for clock in self.real, self.game:
                clock.sleepers[:] = [one for one in clock.sleepers if one[2]._steps is not _ENDED]
                heapq.heapify(clock.sleepers)

    def _schedule(self, run: Run, audio: Audio | None, late: float) -> None:
        step, handler, clock = run._step, run._step.handler, run._clock
        early = _AUDIO_LEAD if handler.kind == "audio" and clock is self.real else 0.0
        if handler.quantize and audio and (beat := audio.next_beat(handler.quantize)) is not None:
            step.start += max(beat - audio.time, 0.0)
            clock, late = self.real, 0.0
            if handler.kind == "audio":
                run.audio_time, early = beat + handler.delay, step.start
        run._cursor = clock.now + step.start - (late if clock is self.real else 0.0)
        if run._cursor - early <= clock.now + INSTANT:
            self._first_step(run, clock, audio)
        else:
            self._sleep(run, clock, run._cursor - early)

    def _first_step(self, run: Run, waited_on: Clock, audio: Audio | None) -> None:
        if audio and run.audio_time is None and run._cursor > waited_on.now + INSTANT:
            run.audio_time = audio.time + run._cursor - waited_on.now
        if waited_on is not run._clock:
            run._cursor = run._clock.now
        run._start = run._cursor
        try:
            steps = run._begin()
        except Exception as error:
            self._fail(run, error)
        else:
            if run._steps is not _ENDED:
                run._steps = steps
                self.step([run])

    def _sleep(self, run: Run, clock: Clock, until: float) -> None:
        heapq.heappush(clock.sleepers, (until, next(self._order), run))

    def _finish(self, run: Run, at: float) -> None:
        if run._steps is _ENDED:
            return
        run._step.length = 0.0 if run._steps is None else max(at - run._start, 0.0)
        run._steps = _ENDED
        runs = run.session._runs
        del runs[run]
        if not runs:
            self.emptied.append(run.session)

    def _fail(self, run: Run, error: Exception) -> None:
        self._note(run, error)
        self.stop(run)

    def _note(self, run: Run, error: Exception) -> None:
        handler, name = type(run._step.handler).__name__, run.session.name
        response = "a response with no name" if name is None else f"the response {name!r}"
        error.add_note(f"in the {handler} handler of {response}")
        self.errors.append(error)
