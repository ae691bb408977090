"""One play of one response."""

from typing import TYPE_CHECKING, Any

import msgspec

from oomph.responses.choreography import Group, Role
from oomph.responses.context import Context
from oomph.responses.events import SessionEnded
from oomph.responses.runtime.plan import Plan, Step
from oomph.responses.runtime.targets import Target, hold, nothing

if TYPE_CHECKING:
    from oomph.responses.runtime.director import Director
    from oomph.responses.runtime.run import Run


class Session:
    """What `Feel.play` returns. The game may drop it: the effects go on.

    It is truthy unless the play was refused. A refused session is inert, and has a `reason`.
    """

    def __init__(self, director: "Director", plan: Plan) -> None:
        self.name = plan.name
        """The name of its response, or None for a response that was played directly."""
        self.reason = plan.reason
        """Why it was refused: "muted", "suppressed", "cooldown", "too weak", "too deep",
        "budget" or "closed". None if it played."""
        self.intensity = 0.0 if plan.reason else plan.intensity
        self.role: Role = plan.role
        self.seed = plan.seed
        """Passing this to `Feel.play` repeats its kicks, shakes, chances and particles."""
        self.timeline: tuple[Step, ...] = plan.steps
        """When each handler starts, for how long and how strongly, or why it is skipped."""
        self.done = plan.reason is not None
        self._director = director
        self._plan = plan
        self._runs: dict[Run, None] = {}
        self._target: Target | None = None
        self._group: Group | None = None
        self._source: Any = nothing
        self._instigator: Any = nothing
        self._facts = _NO_FACTS

    def __bool__(self) -> bool:
        return self.reason is None

    def __repr__(self) -> str:
        state = f"refused: {self.reason}" if self.reason else "done" if self.done else "playing"
        return f"<Session {self.name!r} at intensity {self.intensity:.3g}, {state}>"

    @property
    def target(self) -> Any:
        """Its target while it plays, unless the game has let go of that."""
        return self._target and self._target.get()

    def stop(self) -> None:
        """Ends it now, and cleans up every handler. Stopping twice is harmless."""
        self._end(stopped=True)

    def _begin(self, context: Context, target: Target | None, group: Group | None) -> None:
        self._target, self._group = target, group
        self._source, self._instigator = hold(context.source), hold(context.instigator)
        self._facts = msgspec.structs.replace(context, target=None, source=None, instigator=None)
        self._director.sessions[self] = None
        self._director.live_handlers += self._plan.size
        if target is not None:
            target.sessions[self] = None
            self._director.targets.resting.pop(target, None)

    def _end(self, *, stopped: bool) -> None:
        if self.done:
            return
        self.done = True
        director, target = self._director, self._target
        for run in list(self._runs):
            director.scheduler.stop(run)
        del director.sessions[self]
        director.live_handlers -= self._plan.size
        if self._group is not None:
            self._group.leave(self.role)
        if director.events.wanted(SessionEnded):
            director.events.send(SessionEnded(self, self.target, stopped))
        if target is not None:
            del target.sessions[self]
            if not target.sessions:
                director.targets.resting[target] = None
        self._target, self._group, self._source, self._instigator = None, None, nothing, nothing


_NO_FACTS = Context()
