"""What every play of one `Feel` shares. It begins and ends sessions."""

import contextlib
import math
import random
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import msgspec

from oomph.audio.audio import Audio
from oomph.audio.diagnostics import Refusal
from oomph.core.listener import Listener
from oomph.core.weak import nothing
from oomph.data.streaks import Streaks
from oomph.responses.channels import Channels
from oomph.responses.events import FeelEvents
from oomph.responses.library import Library
from oomph.responses.pause import Pause
from oomph.responses.profile import Profile, drama_factor
from oomph.responses.response import Response
from oomph.responses.runtime.compiled import CompiledResponse, Compiler
from oomph.responses.runtime.lasting import Lasting
from oomph.responses.runtime.observer import Observer
from oomph.responses.runtime.plan import plan
from oomph.responses.runtime.scheduler import Clock, Scheduler
from oomph.responses.runtime.session import Session, SessionEnded
from oomph.responses.runtime.targets import Group, Target, Targets
from oomph.stage.backend import Backend, NoBackend
from oomph.stage.clock import INSTANT
from oomph.stage.comfort import Post
from oomph.stage.look import Look
from oomph.stage.palette import Palette
from oomph.stage.stage import Stage
from oomph.stage.theme import Theme
from oomph.stage.ticks import TickRates

_REFUSALS_KEPT = 16


class FeelStats(msgspec.Struct):
    """Counts since the `Feel` was made."""

    played: int = 0
    refused: int = 0
    errors: int = 0
    """Handlers that raised."""


class Runtime:
    """Owns the clocks, the settings, the targets, the stage and the live sessions of a `Feel`."""

    # Python reads an object's attributes more slowly once its dict holds over thirty.
    __slots__ = (
        "__weakref__", "_cooldowns", "_prune_at", "_spent_snapshots", "_ticks", "_with_snapshots",
        "audio", "backend", "chained", "channels", "closed", "compiler", "counted", "drama_factor",
        "each_update", "elapsed", "errors", "events", "frame_lent", "game", "groups", "idle",
        "intensity", "last_picks", "lasting", "latest", "library", "listener", "live_handlers",
        "max_handlers", "menu", "next_seed", "observers", "on_error", "owner", "params", "pause",
        "paused", "pose", "post_quality", "profile", "profile_name", "profile_suppresses",
        "quality", "random", "real", "refusals", "scheduler", "sessions", "space", "stage", "stats",
        "streaks", "tags_of", "targets", "time_scale", "together",
    )  # fmt: skip

    def __init__(
        self, listener: Listener, audio: Audio | None, library: Library, seed: int | None
    ) -> None:
        self.listener, self.audio, self.library = listener, audio, library
        self.pose, self.space, self.params = listener._pose, listener.space, library.params
        self.random = random.Random(seed)
        self.next_seed = self.random.getrandbits(32)
        """Drawn ahead, so that `explain` knows the seed of the next play."""
        self.stage = Stage(self.space, self.random.getrandbits(32))
        library.styles = self.stage.particles.styles
        self.stage.graphics._on_pixel_art = library.built_ins.use_pixel_art
        self.compiler = Compiler(library, self.space, self.stage.particles)
        self.together: contextlib.AbstractContextManager[object] = (
            contextlib.nullcontext() if audio is None else audio.together()
        )
        """What is done to the audio inside it lands on one sample."""
        self.streaks = Streaks()
        self.observers: list[Observer] = []
        self.owner: Callable[[], object] = nothing
        """Gives the `Feel`, or None once the garbage collector has found that."""

        # What the game sets
        self.channels, self.pause = Channels(), Pause(audio)
        self.set_profile(Profile(), "default")
        self.intensity = self.time_scale = self.quality = self.post_quality = 1.0
        self.max_handlers = 0
        self.paused = self.closed = False
        self.tags_of: Callable[[Any], Iterable[str] | None] | None = None
        self.on_error: Callable[[Exception], object] | None = None

        # Time
        self.real, self.game = Clock("real"), Clock("game")
        self.menu = Clock("menu")
        """Real time that goes on through a pause."""
        self.elapsed = 0.0
        self.counted = 0.0
        """The real time up to which game time has been worked out."""
        self.latest = 0.0, 0.0
        """The real and the game seconds of the last update, as a new tuple each time."""
        self._ticks = TickRates()

        # What is playing
        self.sessions: dict[Session, None] = {}
        self.scheduler, self.lasting = Scheduler(self), Lasting(self)
        self.use_backend(NoBackend())
        self.groups: dict[str, Group] = {}
        self.last_picks: dict[Hashable, int] = {}
        self.live_handlers = 0
        self.chained = 0
        """How many handlers the chains of this frame have asked for, played or not."""
        self.idle = True
        """Whether a frame has nothing to do but count its time."""
        self.frame_lent = False
        """Whether the game has been handed the frame, and so may have written to it."""
        self._with_snapshots: dict[Target, None] = {}
        self._spent_snapshots: dict[Target, None] = {}
        """Those of them whose last session has ended."""
        self._cooldowns: dict[Hashable, tuple[float, bool, object]] = {}
        self._prune_at = 0

        # What the game is told
        self.events, self.stats = FeelEvents(audio), FeelStats()
        self.each_update: dict[Callable[[], object], None] = {}
        """Each is called once the frame is whole, for as long as it returns true."""
        self.refusals: deque[Refusal] = deque(maxlen=_REFUSALS_KEPT)
        self.errors: list[BaseException] = []
        """What the game's own code has raised, kept until the frame is whole."""

    # Settings and readings

    def use_backend(self, backend: Backend) -> None:
        """Call it before anything is played."""
        self.backend, self.targets = backend, Targets(backend)
        backend.space, backend.graphics = self.space, self.stage.graphics

    def set_profile(self, profile: Profile, name: str | None) -> None:
        self.profile, self.profile_name, self.drama_factor = profile, name, drama_factor(profile)
        self.profile_suppresses = bool(profile.suppress or profile.min_quality)

    def reloaded(self) -> None:
        """Takes the new theme and profile. Held sessions find their new versions by themselves."""
        if (theme := self.library.themes.get("theme") or Theme()) != self.library.built_ins.theme:
            self.library.built_ins.use_theme(theme)
            self.stage.graphics.palette = Palette(theme.palette or ())
        if (name := self.profile_name) is not None:  # the default applies for as long as it is gone
            profiles = self.library.profiles
            self.set_profile(profiles.get(name, profiles["default"]), name)

    def set_paused(self, owner: str, paused: bool) -> None:
        """The pause lasts until each owner has let go: the "game", or an adapter's own."""
        self.pause.set_paused(owner, paused)
        self.paused = bool(self.pause.owners)

    @property
    def scale_now(self) -> float:
        slowed = self.stage.time_scale.scale_at(self.real.now, self.stage.comfort.hit_stop)
        return 0.0 if self.paused else slowed * self.time_scale * self.backend.time_scale

    def drama(self, thing: Any) -> float:
        known = self.targets.find(thing)
        return known.drama(self.real.now, self.profile.drama_half_life) if known else 0.0

    def cooling(self, compiled: CompiledResponse) -> bool:
        entry = self._cooldowns.get(compiled.name or id(compiled.written))
        return entry is not None and self.now(entry[1]) < entry[0] - INSTANT

    def ticks(self, rate: float | None) -> int:
        dt, game_dt = latest = self.latest
        return self._ticks.at(rate).count(latest, dt, game_dt / dt if dt else self.scale_now)

    @property
    def unticked(self) -> float:
        """The game time that the fastest of the game's ticks has still to run, in this frame."""
        return self._ticks.owed(self.latest, self.latest[0])

    def snapshots(self) -> list[tuple[Any, Any, Look]]:
        """The snapshot, target and look of each that is still to be drawn if the game removed it.

        The target is None once it has been collected.
        """
        look_of, plain, now = self.stage.looks.get, self.stage.plain_look, self.real.now - INSTANT
        return [
            (target.snapshot, target.get(), look or plain())
            for target in self._with_snapshots
            if ((look := look_of(target)) and look.flash) or now <= target.shown_until
        ]

    # Plays

    def check(self, session: Session) -> None:
        """Lets each observer raise, before anything has changed."""
        for observer in self.observers:
            observer.check(session)

    def play(self, session: Session, late: float = 0.0) -> Session:
        """Plans a session and, unless it is refused, starts it as if `late` seconds ago."""
        if observers := self.observers:
            for observer in observers:
                observer.work_began()
        try:
            if session._depth:
                self.chained += len(session._compiled.handlers)
            if self.idle:
                self.menu.now, self.counted = self.elapsed, self.real.now
            plan(self, session)
            if session.reason is None:
                self._begin(session)
                with self.together:
                    if session._age_at_start is None:
                        self.scheduler.start_session(session, late)
                    else:
                        self.scheduler.join_session(session, session._age_at_start)
                if not session._runs:
                    self.scheduler.emptied.append(session)
            else:
                self._refuse(session)
            for observer in observers:
                observer.played(session)
        finally:
            session._weaken()
            for observer in observers:
                observer.work_ended()
        if self.errors and not session._depth:
            self._raise_interruption()
        return session

    def end(self, session: Session, *, stopped: bool) -> None:
        target, began = session._target, not session._done
        if began:
            session._done, session._waiting = True, frozenset()
            for run in list(session._runs):
                self.scheduler.stop(run)
            del self.sessions[session]
            session._recount()
            if session._group is not None:
                session._group.leave(session.role)
            if self.events.callbacks and self.events.wanted(SessionEnded):
                self.events.send(SessionEnded(session, session.target, stopped))
            if target is not None:
                del target.sessions[session]
        if target is not None and not target.sessions:
            self.targets.resting[target] = None
            target.latest.clear()
            if target.snapshot is not None:
                self._spent_snapshots[target] = None
        if session._held and (stopped or session._released):
            holds = self.lasting.holds_on(target)
            if session.name is not None and holds.get(session.name) is session:
                del holds[session.name]
        self.lasting.sessions.pop(session, None)
        session._let_go()
        if self.observers:
            session._tell("stop" if stopped else "done")

    def stop_on(self, target: Target | None) -> None:
        """Stops what `Feel.hold` keeps up on a target, or on none, and every session on one."""
        holds = self.lasting.holds_on(target)
        for session in dict.fromkeys((*(target.sessions if target else ()), *holds.values())):
            session.stop()
        holds.clear()
        if target is not None:
            self.targets.resting[target] = None

    def stop_all(self) -> None:
        for session in list(self.sessions):
            session.stop()
        self.groups.clear()
        self.stop_on(None)
        for target in list(self.targets.known.values()):
            target.locked_until = 0.0
            self.stop_on(target)
        self.stage.clear(self.elapsed)
        self.scheduler.sweep(now=not self.sessions)
        self.tidy()
        for observer in self.observers:
            observer.stopped_on(None)

    def close(self) -> None:
        self.closed = True
        for owner in list(self.pause.owners):
            self.set_paused(owner, False)
        for target in list(self.targets.known.values()):
            self.targets.reset_drama(target)
        self.stop_all()
        self.each_update.clear()
        self.events.leave_audio()

    def let_go_of_audio(self) -> None:
        """So that an `Audio` which nothing else uses closes now, and not at the next collection."""
        self.audio = self.library.audio = None
        self.pause = Pause(None)

    def _raise_interruption(self) -> None:
        """Ctrl+C or `sys.exit` as a handler starts does not wait for the next update."""
        for error in self.errors:
            if not isinstance(error, Exception):
                self.errors.remove(error)
                raise error

    def _begin(self, session: Session) -> None:
        compiled, response, context = session._compiled, session._response, session._context
        thing, target, now = context.target, None, self.real.now
        if thing is not None:
            if context.at is None and any(
                step.handler.kind == "particles" and not step.reason for step in session.timeline
            ):
                self.backend.report_unplaced(thing)
            target, snapshot = self.targets.find(thing), None
            if compiled.outlives_target:
                snapshot = self.backend.snapshot(thing, target and target.snapshot)
            session._target = target = target or self.targets.add(thing)
            if added := context.magnitude * response.drama:
                profile = self.profile
                target.add_drama(added / profile.drama_capacity, now, profile.drama_half_life)
            if snapshot is not None:
                target.snapshot, self._with_snapshots[target] = snapshot, None
                target.shown_until = max(target.shown_until, now)  # its flash starts next frame
            target.sessions[session] = None
        self.stats.played += 1
        self.idle, self.next_seed = False, self.random.getrandbits(32)
        if response.cooldown:
            self._cool(compiled, response.cooldown)
        # One that is too far away to be felt takes no role from those that are near.
        if response.choreography is not None and compiled.group and session._falloff:
            if (group := self.groups.get(compiled.group)) is None:
                group = self.groups[compiled.group] = Group()
            group.enter(session.role, response.choreography, target, now)
            session._group = group
        clock = self.clock_for(session, response)
        session._done, session._clock, self.sessions[session] = False, clock, None
        session._started_at = session._pressed_at = clock.now - (session._age_at_start or 0.0)
        session._counted = session._size
        self.live_handlers += session._size
        if compiled.lifetime or compiled.params:
            self.lasting.begin(session)
            if session._own_scope is not None and session._own_scope.streak is not None:
                self.streaks.add_play(session.name or compiled, self.elapsed, response.streak_gap)
        if session._held and session.name is not None:
            self.lasting.holds_on(target)[session.name] = session
            self.lasting.watch(session)

    def _refuse(self, session: Session) -> None:
        name, thing = session.name, session._context.target
        self.stats.refused += 1
        self.refusals.append(
            Refusal(time=self.elapsed, name=name or "", reason=session.reason or "")
        )
        if not (session._held and name) or self.closed:
            session._own_scope = None  # it refers back to the session
            return
        # The game still wants it, so it starts as soon as it can.
        if thing is not None:
            session._target = self.targets.find(thing) or self.targets.add(thing)
        self.lasting.holds_on(session._target)[name] = session
        self.lasting.watch(session)
        self.idle = False

    def _cool(self, compiled: CompiledResponse, seconds: float) -> None:
        if len(self._cooldowns) >= self._prune_at:
            entries = self._cooldowns.items()
            self._cooldowns = {key: one for key, one in entries if one[0] > self.now(one[1])}
            self._prune_at = 2 * len(self._cooldowns)
        # A response with no name is kept, so that no other can take its address.
        pausable, written = compiled.response.pausable, compiled.written
        entry = self.now(pausable) + seconds, pausable, written
        self._cooldowns[compiled.name or id(written)] = entry

    def clock_for(self, session: Session, response: Response) -> Clock:
        return self.real if response.pausable and not session._unpausable else self.menu

    def now(self, pausable: bool) -> float:
        """Real time, for what a pause stops or for what it does not."""
        return self.real.now if pausable else self.elapsed

    # Frames

    def catch_up(self) -> None:
        """Adds to the frame what has been played since it was built. Call it before reading that,
        so that a hit between the update and the drawing shows all at once."""
        fresh = self.scheduler.fresh
        if fresh or (fresh is not None and self.stage.particles._unshown):
            self.scheduler.draw_fresh()
            if self.paused:
                self.stage.silence_rumble()
            self.stage.amend(self.elapsed, self.post)

    @property
    def post(self) -> Post:
        """Which screen effects the quality allows."""
        if self.quality >= self.post_quality:
            return "all"
        return "none" if self.post_quality == math.inf else "held"

    def tidy(self) -> None:
        """Ends the sessions that have nothing left to do, and forgets what is of no more use."""
        scheduler, targets, looks = self.scheduler, self.targets, self.stage.looks
        now = self.real.now
        while scheduler.emptied:
            emptied, scheduler.emptied = scheduler.emptied, []
            for session in emptied:
                if not (session._runs or session._waiting or session._done):
                    self.end(session, stopped=False)
        scheduler.sweep()
        if self.groups:
            self.groups = {name: group for name, group in self.groups.items() if group.in_use(now)}
        for target in [one for one in self._spent_snapshots if one not in looks]:
            del self._spent_snapshots[target]
            if not target.sessions:
                target.snapshot = None
                del self._with_snapshots[target]
        if targets.resting or now >= targets.next_due:
            targets.prune(now, looks)
        busy = self.sessions or targets.known or self.lasting.sessions
        self.idle = not busy and self.stage.settled
