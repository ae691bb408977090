"""One play of one response: what was asked for, what was planned, and how it stands now."""

import math
from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import msgspec

from oomph.core import checks
from oomph.core.events import Event
from oomph.core.space import Point, moved
from oomph.core.structs import quick_to_set
from oomph.core.weak import nothing, weak, weakly
from oomph.data.by import Value
from oomph.data.follower import Follower
from oomph.data.params import BUILT_IN, Params, Readers, Scope
from oomph.responses.choreography import Role
from oomph.responses.context import Context, position_of
from oomph.responses.handler import Handler
from oomph.responses.response import Response
from oomph.responses.runtime.compiled import CompiledResponse
from oomph.responses.runtime.targets import Group, Target

if TYPE_CHECKING:
    from oomph.responses.runtime.run import Run
    from oomph.responses.runtime.runtime import Runtime
    from oomph.responses.runtime.scheduler import Clock
else:  # they import this module, and a public class's annotations must resolve
    Clock = Run = Runtime = Any

STRONGEST_PLAY = 1e6
"""So that nothing downstream can overflow."""
Key: TypeAlias = int | str
Change: TypeAlias = Literal["release", "pick_up", "intensity", "context", "stop", "lose", "done"]


class Factors(NamedTuple):
    """Multiplied together, these are a session's intensity."""

    call: float
    response: float
    feel: float
    channel: float
    drama: float
    profile: float
    role: float


@quick_to_set
class Step(msgspec.Struct, gc=False):
    """One handler's part in a play."""

    handler: Handler
    intensity: float = 0.0
    """What it starts with, before its curve and the player's comfort settings."""
    start: float = 0.0
    """Seconds into the session."""
    length: float | None = None
    """How many seconds it lasted, once it has ended."""
    reason: str | None = None
    """Why it is skipped, or None if it plays."""


@quick_to_set
class Session(msgspec.Struct, eq=False, weakref=True, dict=True):
    """What `Feel.play` returns. The game may drop it: the effects go on.

    It is truthy unless the play was refused. A refused session has a `reason`, and does nothing.
    """

    name: str | None
    """The name of its response, or None for a response that was played directly."""

    # What was asked for
    _runtime: Runtime
    _compiled: CompiledResponse
    _context: Context
    """Once it has started, this has no target, source or instigator: see `_weaken`."""
    _call: float
    """The intensity that the game asked for."""
    _on_target: bool
    """Whether it happens wherever its target is."""
    _given_seed: int | None = None
    """Set when other machines must see and hear the same variation."""
    _given_params: dict[str, Value] | None = None
    _key: Key | None = None
    _held: bool = False
    """Whether `Feel.hold` asked for it."""
    _parent: "Session | None" = None
    """The session that it is chained from."""
    _link: Run | None = None
    """The run in its parent that it follows."""
    _offset: Point | None = None
    """From its parent's place to its own."""
    _depth: int = 0
    _unpausable: bool = False
    _ignores_cooldown: bool = False
    _all_or_nothing: bool = False
    """Whether to refuse all of it, sound too, when distance has left too little."""
    _age_at_start: float | None = None
    """Set for a copy of a play that began elsewhere, some time ago."""
    _drama: float | None = None
    """Its target's, before this play added to it."""

    # Its plan
    reason: str | None = None
    """Why it was refused: "muted", "suppressed", "cooldown", "too weak", "too deep", "budget" or
    "closed". None if it played."""
    role: Role = Role.PRIMARY
    """Its place in its response's choreography."""
    seed: int = 0
    """Passing this to `Feel.play` repeats its kicks, shakes, chances and particles."""
    timeline: tuple[Step, ...] = ()
    """When each handler starts, for how long and how strongly, or why it is skipped."""
    _response: Response = Response([])
    """With a plain value for each `By`."""
    _mixed_seed: int = 0
    _leads: bool = True
    """Whether it is a primary, and so is each that it is chained from."""
    _factors: tuple[float, ...] = ()
    """Those of `Factors`. The response's counts as 1 if it follows a parameter."""
    _intensity: float = 0.0
    _distance: float | None = None
    _falloff: float = 1.0
    _size: int = 0
    """How many of its handlers play."""

    # How it stands
    _done: bool = True
    _released: bool = False
    _clock: Clock = None  # type: ignore[assignment]
    _started_at: float = 0.0
    _pressed_at: float = 0.0
    """When it started or was last picked up."""
    _runs: dict[Run, None] = {}
    _waiting: frozenset[int] = frozenset()
    """The handlers that will start on its release, or once they are no longer skipped."""
    _inputs: object = None
    """All that its plan followed from, when `lasting` last looked."""
    _seen_in_game: bool = False
    _left: bool = False
    """Whether its target has been seen in the game, and whether it has since left."""
    _polled: bool = True
    """Whether it depends on something of its own that can change unannounced, such as a place."""
    _turns: int = 0
    """How many handlers it has started again."""
    _counted: int = 0
    """How many handlers it counts as in the budget."""
    _target: Target | None = None
    _source: Callable[[], Any] | None = None
    _instigator: Callable[[], Any] | None = None
    _last_seen: Point | None = None
    _measured: dict[Hashable, Any] = {}
    _measured_in: int = -1
    """What `Run.measured` keeps, and in which frame."""
    _is_weak: bool = False
    _group: Group | None = None
    _follower: Follower[Response] | None = None
    _own_scope: Scope | None = None

    def __bool__(self) -> bool:
        return self.reason is None

    def __repr__(self) -> str:
        state = "done" if self._done else "released" if self._released else "playing"
        state = f"refused: {self.reason}" if self.reason else state
        return f"<Session {self.name!r} at intensity {self.intensity:.3g}, {state}>"

    @property
    def target(self) -> Any:
        """Its target while it plays, unless the game has let go of that."""
        return self._target and self._target.get()

    @property
    def intensity(self) -> float:
        """How strongly it plays. Set it, and the handlers that are playing follow.

        A response's own intensity that follows a parameter is multiplied in afterwards.
        """
        return 0.0 if self.reason else self._intensity

    @intensity.setter
    def intensity(self, intensity: float) -> None:
        intensity = checks.number("intensity", intensity, 0.0, STRONGEST_PLAY)
        if intensity != self._intensity:
            others = math.prod(self._factors[1:])
            self._set_call(intensity / others if others else intensity, intensity)

    @property
    def params(self) -> Params:
        """Its own parameters, which win over the game's for its handlers and sounds."""
        return Params(self._scope)

    @property
    def released(self) -> bool:
        """Whether it has been released, and not picked up again by `Feel.hold`."""
        return self._released

    @property
    def held(self) -> bool:
        """Whether `Feel.hold` keeps it up."""
        return self._held

    @property
    def done(self) -> bool:
        """Whether it has ended, or was refused."""
        return self._done

    @property
    def same_owner_as(self) -> object:
        """As the `owner` of a duck or the `exempt` of a sound, it stands for its whole response."""
        return self._compiled.duck_owner

    def release(self) -> None:
        """Lets it end gently. Releasing twice is harmless.

        Endless handlers ease out, loops play their tails, repeats stop, and the handlers with
        `when="release"` start.
        """
        self._runtime.lasting.release(self)

    def stop(self) -> None:
        """Ends it now, and cleans up every handler. Stopping twice is harmless."""
        self._runtime.end(self, stopped=True)

    # The rest is private to oomph.

    @property
    def _level(self) -> float:
        """The intensity that its handlers share just now."""
        if self._compiled.follows_intensity:
            return min(self._intensity * self._response.intensity, STRONGEST_PLAY)
        return self._intensity

    @property
    def _all_factors(self) -> Factors:
        return Factors(*self._factors)._replace(response=self._response.intensity)

    @property
    def _whole_context(self) -> Context:
        if not self._is_weak:
            return self._context
        source, instigator = (self._source or nothing)(), (self._instigator or nothing)()
        return msgspec.structs.replace(
            self._context, target=self.target, source=source, instigator=instigator
        )

    @property
    def _scope(self) -> Scope:
        """Its parameters. Most plays have no use for them, so they are made when first wanted."""
        if self._own_scope is None:
            runtime = self._runtime
            outer = runtime.params.game if self._parent is None else self._parent._scope
            self._own_scope = outer.inner(None, None if self._is_over else self._readers())
            for name, value in (self._given_params or {}).items():
                self._own_scope.put(name, value, glide=False)
        return self._own_scope

    @property
    def _is_over(self) -> bool:
        return self._done and self._is_weak and self not in self._runtime.lasting.sessions

    def _readers(self) -> Readers:
        read = weakly(self._built_in)
        return {name: partial(read, name) for name in BUILT_IN}

    def _built_in(self, name: str) -> float:
        runtime = self._runtime
        match name:
            case "age":
                return 0.0 if self._done else self._clock.now - self._pressed_at
            case "distance":
                if self._on_target:  # one that is gone stays where it was last seen
                    self._last_seen = self._target_position() or self._last_seen
                at = (self._on_target and self._last_seen) or self._context.at
                return 0.0 if at is None else runtime.listener.distance_to(at)
            case "drama":
                return runtime.drama(self._whole_context.target)
            case "magnitude":
                return self._context.magnitude
        return runtime.scale_now

    def _target_position(self) -> Point | None:
        target = self.target if self._is_weak else self._context.target
        at, session = position_of(target, self._runtime.listener), self
        while at and session._parent is not None:
            at, session = moved(at, session._offset) if session._offset else at, session._parent
        return at

    def _set_call(self, call: float, intensity: float | None = None) -> None:
        self._call, self._factors = call, (call, *self._factors[1:])
        product = min(math.prod(self._factors), STRONGEST_PLAY)
        self._intensity = product if intensity is None else intensity
        self._changed()
        self._tell("intensity")

    def _response_changed(self) -> None:
        self._inputs = None
        self._changed()

    def _changed(self) -> None:
        self._measured_in = -1
        for run in list(self._runs):
            run._changed()

    def _tell(self, change: Change) -> None:
        for observer in self._runtime.observers:
            observer.session_changed(self, change)

    def _recount(self) -> None:
        """Repeats that overlap count against the budget too."""
        count = 0 if self._done else max(self._size, len(self._runs))
        self._runtime.live_handlers += count - self._counted
        self._counted = count

    def _weaken(self) -> None:
        """Keeps none of the game's objects alive from now on. Until now, the caller did."""
        if not self._is_weak:
            context, self._is_weak = self._context, True
            if not (context.source is context.instigator is self._source is self._instigator):
                self._source, self._instigator = weak(context.source), weak(context.instigator)
            self._context = msgspec.structs.replace(
                context, target=None, source=None, instigator=None
            )

    def _let_go(self) -> None:
        """Drops all that could keep an object alive, or form a cycle, once it is over."""
        self._weaken()
        if self._follower is not None:
            self._follower.close()
        self._target = self._group = self._follower = self._link = None
        self._source = self._instigator = None
        self._measured.clear()
        if self._own_scope is not None:
            self._own_scope.readers.clear()


class SessionEnded(Event, frozen=True):
    """Sent exactly once for each play that was not refused."""

    session: Session
    target: Any
    stopped: bool
    """Whether it was cut short."""
