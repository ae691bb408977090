"""The spine: carries out each play's plan, and moves every session on by one frame."""

import contextlib
import random
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

import msgspec

from oomph.audio.audio import Audio
from oomph.audio.diagnostics import Refusal
from oomph.base.listener import Listener
from oomph.responses.channels import Channels
from oomph.responses.choreography import Group
from oomph.responses.events import FeelEvents
from oomph.responses.profile import Profile
from oomph.responses.runtime.library import Library
from oomph.responses.runtime.plan import Request, make_plan
from oomph.responses.runtime.scheduler import Scheduler
from oomph.responses.runtime.session import Session
from oomph.responses.runtime.steps import Steps
from oomph.responses.runtime.targets import Target, Targets
from oomph.stage.clock import INSTANT
from oomph.stage.look import Look
from oomph.stage.stage import Stage

_REFUSALS_KEPT = 16
_RATES_KEPT = 64


class FeelStats(msgspec.Struct):
    """Counts since the `Feel` was made."""

    played: int = 0
    refused: int = 0
    errors: int = 0
    """Handlers that raised."""


class Director:
    def __init__(
        self, listener: Listener, audio: Audio | None, library: Library, seed: int | None
    ) -> None:
        self.listener, self.audio, self.library = listener, audio, library
        self._random = random.Random(seed)
        self.next_seed = self._random.getrandbits(32)
        """Drawn ahead, so that `explain` knows the luck of the next play."""
        self.stage = Stage(listener.space, self._random.getrandbits(32))
        self.scheduler, self.targets, self.events = Scheduler(), Targets(), FeelEvents(audio)
        self.channels, self.profile, self.stats = Channels(), Profile(), FeelStats()
        self.intensity = self.time_scale = self.quality = self.post_quality = 1.0
        self.engine_time_scale = 1.0
        """The engine's own speed, where it has one. It multiplies `time_scale`."""
        self.paused = self.closed = False
        self.tags_of: Callable[[Any], Iterable[str] | None] | None = None
        self.sessions: dict[Session, None] = {}
        self.groups: dict[str, Group] = {}
        self.last_picks: dict[Hashable, int] = {}
        self.refusals: deque[Refusal] = deque(maxlen=_REFUSALS_KEPT)
        self.live_handlers, self.max_handlers = 0, 0
        self.elapsed = 0.0
        self.idle = True
        """Whether a frame has nothing to do but count its time."""
        self._cooldowns: dict[Hashable, tuple[float, object]] = {}
        self._prune_at = 0
        self.chained = 0
        """How many handlers the chains of this frame have asked for, played or not."""
        self.replicators: list[Callable[[Any], Callable[[int], None]]] = []
        """Given a `Replica` before each play that is not local, so that one that cannot be sent
        raises and changes nothing. What they return is called after the play, even if refused."""
        self.take_remains: Callable[[Any], object | None] | None = None
        """An adapter's hook, given a target as a play that changes its look begins. It returns its
        own record of the picture and place, which must not keep the target alive, or None."""
        self._remaining: dict[Target, None] = {}
        self._latest = 0.0, 0.0  # the real and game seconds of the last update
        self._steps: dict[float | None, Steps] = {}

    def play(self, request: Request, late: float = 0.0) -> Session:
        if request.depth:
            self.chained += len(request.response.handlers)
        plan = make_plan(self, request)
        session = Session(self, plan)
        if plan.reason:
            self.stats.refused += 1
            self.refusals.append(
                Refusal(time=self.elapsed, name=plan.name or "", reason=plan.reason)
            )
            return session
        self.stats.played += 1
        self.idle, self.next_seed = False, self._random.getrandbits(32)
        response, context, now = request.response, request.context, self.scheduler.real.now
        if response.cooldown:
            if len(self._cooldowns) >= self._prune_at:
                self._cooldowns = {k: v for k, v in self._cooldowns.items() if v[0] > now}
                self._prune_at = 2 * len(self._cooldowns)
            # A response with no name is kept, so that no other can take its address.
            self._cooldowns[request.name or id(response)] = now + response.cooldown, response
        target = group = None
        if context.target is not None:
            target = self.targets.find(context.target) or self.targets.add(context.target)
            if added := context.magnitude * response.drama / self.profile.drama_capacity:
                target.add_drama(added, now, self.profile.drama_half_life)
            if self.take_remains and any(
                step.reason is None and step.handler.outlives_target for step in plan.steps
            ):
                self._keep_remains(target, self.take_remains(context.target))
        if rules := response.choreography:
            group = self.groups.setdefault(rules.group.casefold(), Group())
            group.enter(plan.role, rules, target, now)
        session._begin(context, target, group)
        with self.together():
            self.scheduler.start(session, self.audio, late)
        return session

    def remains(self) -> Iterator[tuple[Any, Any, Look]]:
        """The remains, target and look of each that is still to be drawn if the game removed it.

        The target is None once it has been collected.
        """
        stage, now = self.stage, self.scheduler.real.now
        for target in self._remaining:
            look = stage.looks.get(target)
            if now <= target.shown_until + INSTANT or (look is not None and look.flash > 0):
                yield target.remains, target.get(), look or stage.plain_look()

    def steps(self, rate: float | None) -> int:
        if rate not in self._steps:
            if len(self._steps) >= _RATES_KEPT:
                del self._steps[next(iter(self._steps))]
            self._steps[rate] = Steps(rate)
        dt, game_dt = latest = self._latest
        return self._steps[rate].count(latest, dt, game_dt / dt if dt else self.scale_now)

    @property
    def scale_now(self) -> float:
        held = self.stage.holds.scale_at(self.scheduler.real.now, self.stage.comfort.hit_stop)
        return 0.0 if self.paused else held * self.time_scale * self.engine_time_scale

    def cooling(self, request: Request) -> bool:
        entry = self._cooldowns.get(request.name or id(request.response))
        return entry is not None and self.scheduler.real.now < entry[0] - INSTANT

    def update(self, dt: float) -> float:
        """Builds the next frame, and returns how much game time it holds."""
        self.elapsed += dt
        if self.paused:
            dt = 0.0  # handlers still draw, so that a change of comfort shows behind the menu
        scheduler, stage, real = self.scheduler, self.stage, self.scheduler.real
        if self.idle and not stage.particles._count:  # the game may emit its own
            game_dt = dt * self.time_scale * self.engine_time_scale
            scheduler.counted = real.now = real.now + dt
            scheduler.game.now += game_dt
            self._latest = dt, game_dt
            return game_dt
        self.chained = 0
        self._end_runs_of_gone_targets()
        drawing, scheduler.drawing = scheduler.drawing, []
        real.advance(dt)
        stage.begin(dt)
        with self.together():
            # First, so that a hit stop whose delay ended within this frame counts from then.
            scheduler.wake(real, self.audio)
            game_dt = dt * stage.time_scale(real.before, real.now) * self.time_scale
            game_dt *= self.engine_time_scale
            scheduler.counted = real.now
            scheduler.game.advance(game_dt)
            scheduler.wake(scheduler.game, self.audio)
            scheduler.step(drawing)
        stage.finish(self.elapsed, post=self.quality >= self.post_quality, paused=self.paused)
        self._tidy()
        self._latest = dt, game_dt
        return game_dt

    def together(self) -> contextlib.AbstractContextManager[object]:
        return contextlib.nullcontext() if self.audio is None else self.audio.together()

    def stop_all(self) -> None:
        for session in list(self.sessions):
            session.stop()
        self.groups.clear()
        for target in self.targets.resting:
            target.locked_until = 0.0
        self.stage.clear(self.elapsed)
        self.scheduler.drawing = [run for run in self.scheduler.drawing if not run.session.done]
        self._tidy()

    def close(self) -> None:
        self.closed = True
        for target in list(self.targets.known.values()):
            target.reset_drama()
        self.stop_all()
        self.events.leave_audio()

    def _end_runs_of_gone_targets(self) -> None:
        # The rest of the session goes on: a death's sound and sparks outlive the one who died.
        while self.targets.gone:
            target = self.targets.gone.pop()
            for session in list(target.sessions):
                for run in list(session._runs):
                    handler = run._step.handler
                    goes_on = handler.outlives_target and target.remains is not None
                    if run._endless or (handler.needs_target and not goes_on):
                        self.scheduler.stop(run)

    def _keep_remains(self, target: Target, remains: object | None) -> None:
        if remains is not None:
            target.remains, self._remaining[target] = remains, None

    def _tidy(self) -> None:
        scheduler, targets = self.scheduler, self.targets
        while scheduler.emptied:
            emptied, scheduler.emptied = scheduler.emptied, []
            for session in emptied:
                session._end(stopped=False)
        scheduler.sweep()
        if self.groups:
            now = scheduler.real.now
            self.groups = {name: group for name, group in self.groups.items() if group.in_use(now)}
        if self._remaining:
            looks = self.stage.looks
            for target in [t for t in self._remaining if not t.sessions and t not in looks]:
                target.remains = None
                del self._remaining[target]
        if targets.resting:
            targets.prune(scheduler.real.now, self.stage.looks)
        self.idle = not (self.sessions or targets.resting) and self.stage.settled
