"""Starts runs, and moves them on: animations in batches, and generators one by one."""

import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from oomph.core import checks
from oomph.core.errors import OomphError
from oomph.data.definition import followed
from oomph.data.follower import read_once
from oomph.responses.handler import Animation, Lifetime
from oomph.responses.runtime.compiled import CompiledHandler, curve_and_peak
from oomph.responses.runtime.plan import unlucky
from oomph.responses.runtime.run import GLIMPSE, Run
from oomph.responses.runtime.session import Session
from oomph.stage.clock import INSTANT

if TYPE_CHECKING:
    from oomph.responses.runtime.runtime import Runtime

_AUDIO_LEAD = 0.05  # a delayed sound goes to the mixer this early, so that it starts on time
_BEAT_LEAD = 0.1  # a beat is not counted on until it is this near, because the music may change
_LONGEST_CATCH_UP = 0.1  # seconds of repeats that a stalled frame makes up for
_ON_RELEASE = Lifetime.ON_RELEASE


class Clock:
    """One kind of time, and the runs that wait on it."""

    __slots__ = ("animations", "before", "frames", "name", "now", "sleepers")

    def __init__(self, name: Literal["real", "game", "menu"]) -> None:
        self.name = name
        self.before = self.now = 0.0
        self.frames = 0
        self.sleepers: list[tuple[float, int, Run]] = []
        self.animations: defaultdict[CompiledHandler, list[Run]] = defaultdict(list)

    def advance(self, dt: float) -> None:
        self.before = self.now
        self.now += dt
        self.frames += 1


class Scheduler:
    """Owns the order in which runs go. What a handler raises is kept, and stops only itself."""

    def __init__(self, runtime: "Runtime") -> None:
        self._runtime, self._stage = runtime, runtime.stage
        self._clocks = runtime.real, runtime.game, runtime.menu
        self.generators: list[Run] = []
        """The runs that wait for the next frame."""
        self.emptied: list[Session] = []
        """Sessions whose last run has ended."""
        self.fresh: list[Run] | None = []
        """The runs that have begun since the frame was built. None while it is being built."""
        self._order = itertools.count()
        self._stopped = 0

    def start_session(self, session: Session, late: float) -> None:
        """Starts each handler that takes part, as if `late` seconds ago."""
        stage, target, own, game = self._stage, session._target, session._clock, self._runtime.game
        for compiled, step in zip(session._compiled.handlers, session.timeline):  # noqa: B905
            if step.reason or session._done:  # a handler may stop its own session
                continue
            if compiled.at_once and not late:
                clock = game if compiled.on_game_clock else own
                run = Run(
                    session, compiled.handler, compiled.precomputed, step.intensity, step.intensity,
                    compiled, step, stage, target, clock, clock.now, clock.now,
                )  # fmt: skip
                self._begin(run, session, compiled)
            elif compiled.lifetime is not _ON_RELEASE:
                self.start(session, compiled, late=late)

    def join_session(self, session: Session, age: float) -> None:
        """Starts a session part of the way through: what lasts, still shows or is not yet due."""
        for compiled, step in zip(session._compiled.handlers, session.timeline, strict=True):
            if step.reason or session._done or compiled.lifetime is _ON_RELEASE:
                continue
            handler, past = read_once(step.handler, session._scope), age - step.start
            if past < 0 or isinstance(handler.every, str):
                self.start(session, compiled, late=age)
            elif handler.every:
                done = int(past / handler.every) + 1
                if done < (handler.times or math.inf):
                    self.start(session, compiled, late=age - done * handler.every, repeated=done)
            elif compiled.lifetime is Lifetime.ENDLESS or (
                isinstance(handler, Animation) and past < (handler.total_duration or 0.0)
            ):
                self.start(session, compiled, late=step.start, head_start=past or INSTANT)

    def start(
        self,
        session: Session,
        compiled: CompiledHandler,
        *,
        again: bool = False,
        late: float = 0.0,
        head_start: float = 0.0,
        repeated: int = 0,
    ) -> None:
        """Starts one handler, once it has waited for its delay or the beat."""
        run = self._new_run(session, compiled, again)
        handler, clock, audio, own = run.handler, run._clock, self._runtime.audio, session._clock
        run._head_start, wait, early = head_start, handler.delay, self._lead(run)
        run._repeats_left = handler.times and handler.times - repeated - 1
        if isinstance(handler.every, str):
            run._last_beat = -math.inf
            self._sleep(run, own, own.now + wait) if wait else self._seek_beat(run)
            return
        if handler.quantize and audio and (beat := audio.next_beat(handler.quantize)) is not None:
            wait += max(beat - audio.time, 0.0)
            clock, late = own, 0.0
            if handler.kind == "audio":
                run.audio_time, early = beat + handler.delay, wait
        if not again:
            run._step.start = own.now - session._started_at + wait
        self._start_at(run, clock, clock.now + wait - (late if clock is own else 0), early)

    def wake(self, clock: Clock) -> None:
        # What goes back to sleep now waits for the next frame at least, so this always ends.
        sleepers, due = clock.sleepers, []
        while sleepers and sleepers[0][0] <= clock.now + INSTANT:
            due.append(heapq.heappop(sleepers)[2])
        for run in due:
            if run._begun or run._ended:
                self.resume((run,))
            elif run._last_beat is not None:
                self._seek_beat(run)
            else:
                self._begin_late(run, clock)

    def resume(self, runs: Iterable[Run]) -> None:
        """Runs each generator up to its next `yield`."""
        for run in runs:
            if run._ended:
                continue
            try:
                if (pause := next(run._generator)) is None:
                    self.generators.append(run)
                    continue
                if type(pause) is not float or not 0.0 <= pause < math.inf:
                    pause = checks.number("what a handler yields", pause, 0.0)
                run._cursor = until = run._now() + pause
                heapq.heappush(run._clock.sleepers, (until, next(self._order), run))
            except StopIteration:
                self._finish(run, run._now())
            except BaseException as error:
                self._fail([run], error)

    def animate(self, clock: Clock) -> None:
        """Draws a clock's animations, in one call for each handler. The timing is `Run.over`'s."""
        now, batches = clock.now, clock.animations
        for compiled, runs in list(batches.items()):
            handler, length, shown = runs[0].handler, compiled.animation_length, []
            end, latest_first = length - INSTANT, handler.first_progress * length
            for run in runs:
                if run._ended:
                    continue
                if (age := now - run._start) >= end:
                    if run.age >= INSTANT:
                        run._cursor = run._start + length
                        self._finish(run, run._now())
                        continue
                    age = length * GLIMPSE
                elif not run.age:
                    age = latest_first if age > latest_first else age if age > 0.0 else 0.0
                run.age = age
                run.progress = age / length
                shown.append(run)
            if not shown:
                del batches[compiled]
                continue
            batches[compiled] = shown
            try:
                handler.draw(shown)
            except BaseException as error:
                self._fail(shown, error)

    def draw_fresh(self) -> None:
        """Draws the start of each fresh animation. A generator drew its own as it began."""
        fresh, self.fresh = self.fresh or [], None
        batches = defaultdict(list)
        for run in fresh:
            if run._compiled.animation_length and not run._ended:
                batches[run._compiled, run._clock].append(run)
        for runs in batches.values():
            try:
                runs[0].handler.draw(runs)
            except BaseException as error:
                self._fail(runs, error)
        self.fresh = []

    def stop(self, run: Run) -> None:
        """Ends a run early. Its `finally` blocks run now."""
        generator, child = run._generator, run._child
        self._finish(run, run._clock.now)
        self._stopped += 1
        # One that stops its own session is closed by being dropped, when it next yields.
        if hasattr(generator, "close") and not getattr(generator, "gi_running", False):
            try:
                generator.close()
            except BaseException as error:
                run._blame(error)
        if child is not None:
            child.stop()

    def sweep(self, *, now: bool = False) -> None:
        """Drops stopped runs, once they may be half of all sleepers, so they cannot pile up."""
        clocks = self._clocks
        if now or (self._stopped and self._stopped * 2 > sum(len(one.sleepers) for one in clocks)):
            self._stopped = 0
            self.generators = [run for run in self.generators if not run._ended]
            for clock in clocks:
                clock.sleepers = [one for one in clock.sleepers if not one[2]._ended]
                heapq.heapify(clock.sleepers)
                if now:
                    clock.animations.clear()

    def _new_run(self, session: Session, compiled: CompiledHandler, again: bool) -> Run:
        step, handler = session.timeline[compiled.index], compiled.handler
        handler = read_once(handler, session._scope) if followed(handler) else handler
        clock = self._runtime.game if handler.clock == "game" else session._clock
        run = Run(
            session, handler, compiled.precomputed, step.intensity, step.intensity,
            compiled, step, self._stage, session._target, clock, clock.now, clock.now,
        )  # fmt: skip
        if again:
            run._turn = session._turns = session._turns + 1
        session._runs[run] = None
        session._recount()
        return run

    def _lead(self, run: Run) -> float:
        return (
            _AUDIO_LEAD if run.handler.kind == "audio" and run._clock is run.session._clock else 0
        )

    def _start_at(self, run: Run, clock: Clock, time: float, early: float) -> None:
        run._cursor = time
        if time - early <= clock.now + INSTANT:
            self._begin_late(run, clock)
        else:
            self._sleep(run, clock, time - early)

    def _seek_beat(self, run: Run) -> None:
        audio, clock, last = self._runtime.audio, run.session._clock, run._last_beat
        assert audio is not None
        assert last is not None
        beat = audio.next_beat(run.handler.every)
        if beat is None or beat <= last + 1e-3 or (gap := beat - audio.time) > _BEAT_LEAD:
            self._sleep(run, clock, clock.now + _BEAT_LEAD / 4)
            return
        run._last_beat, run.audio_time = None, beat
        self._start_at(run, clock, clock.now + gap, gap if run.handler.kind == "audio" else 0.0)

    def _begin_late(self, run: Run, waited_on: Clock) -> None:
        """Begins a run with its options and intensity as they are now, and not as planned."""
        runtime, compiled = self._runtime, run._compiled
        if runtime.audio and run.audio_time is None and run._cursor > waited_on.now + INSTANT:
            run.audio_time = runtime.audio.time + run._cursor - waited_on.now
        if waited_on is not run._clock:
            run._cursor = run._clock.now
        run._start = run._cursor
        if followed(compiled.handler):
            run._follow(compiled.handler)
            run._options_changed()
        run._measure()
        run.intensity, every = run._plain_intensity, run.handler.every
        if self._sits_out(run):
            self._finish(run, run._start)
        else:
            if compiled.animation_length:
                run._start, run.age = run._start - run._head_start, run._head_start
            self._begin(run, run.session, compiled)
        if every and run._repeats_left != 0 and not run.session._done:
            self._repeat(run, every)

    def _begin(self, run: Run, session: Session, compiled: CompiledHandler) -> None:
        """Calls its handler. A generator goes as far as its first `yield`."""
        run._begun, run.released = True, session._released
        if self.fresh is not None:
            self.fresh.append(run)
        try:
            if compiled.animation_length:
                if compiled.keeps_state:
                    run.state = run.handler.start(run)
                run._clock.animations[compiled].append(run)
                session._runs[run] = None
                return
            if run.handler.curve is not None:
                run._curve, run._peak = curve_and_peak(run.handler.curve)
                run.intensity *= run._peak
            if (generator := run.handler.play(run)) is None:
                if run in session._runs:
                    self._finish(run, run._start)
                else:  # it was never listed, so there is nothing to undo
                    run._step.length = 0.0
                return
            run._generator = iter(generator)
        except BaseException as error:
            self._fail([run], error)
            return
        if not session._done:
            session._runs[run] = None
            self.resume((run,))
            if run.endless:
                self._runtime.lasting.watch(session)

    def _sits_out(self, run: Run) -> bool:
        runtime, session, handler = self._runtime, run.session, run.handler
        if not runtime.library.provides(run._compiled.needs):  # a reload has taken one away
            return True
        if runtime.live_handlers > runtime.max_handlers and len(session._runs) > session._size:
            return True
        faint = run.intensity == 0 and handler.kind != "gameplay"
        return bool(handler.every and (faint or unlucky(handler, run.seed)))

    def _repeat(self, last: Run, every: float | str) -> None:
        """Each repeat is a run of its own, so that it starts on time and may overlap the last."""
        session, clock = last.session, last._clock
        if session._released and last._compiled.lifetime is not _ON_RELEASE:
            return
        run = self._new_run(session, last._compiled, again=True)
        run._repeats_left = last._repeats_left and last._repeats_left - 1
        if isinstance(every, str):
            run._last_beat = last.audio_time or 0.0
            self._seek_beat(run)
            return
        time = max(last._start + every, clock.now - _LONGEST_CATCH_UP)
        # From the last one and not from now, because the mixer's clock moves in whole blocks.
        audio, on_time = self._runtime.audio, time == last._start + every
        if audio and self._lead(run) and on_time and last.audio_time is not None:
            expected = audio.time + time - clock.now
            if abs(last.audio_time + every - expected) < _AUDIO_LEAD / 2:
                run.audio_time = last.audio_time + every
        self._start_at(run, clock, time, self._lead(run))

    def _sleep(self, run: Run, clock: Clock, until: float) -> None:
        heapq.heappush(clock.sleepers, (until, next(self._order), run))

    def _finish(self, run: Run, at: float) -> None:
        if run._ended:
            return
        session, step = run.session, run._step
        if not run._turn:
            step.length = at - run._start if run._begun and at > run._start else 0.0
        elif run._begun:
            step.length = max(session._clock.now - session._started_at - step.start, 0.0)
        run._ended = True
        run._generator = run.on_change = run._child = run.state = None
        if run._follower is not None:
            run._follower.close()
            run._follower = None
        if run in session._runs:
            del session._runs[run]
            if session._turns:
                session._recount()
            if not session._runs:
                self.emptied.append(session)

    def _fail(self, runs: list[Run], error: BaseException) -> None:
        gone = not self._runtime.library.provides(runs[0]._compiled.needs)
        if not (gone and isinstance(error, OomphError)):  # a valid save never raises
            runs[0]._blame(error)
        for run in runs:
            self.stop(run)
