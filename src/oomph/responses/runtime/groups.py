"""Who holds the roles of a choreography's group just now."""

from oomph.responses.choreography import Choreography, Role
from oomph.responses.runtime.targets import Target
from oomph.stage.clock import INSTANT


class Group:
    """Owns the primary's lock and the count of secondaries."""

    def __init__(self) -> None:
        self._primary: Target | None = None
        self._locked_until = -1.0
        self._secondaries = 0

    def role_for(self, rules: Choreography, target: Target | None, now: float) -> Role:
        if not self._locked(now) or (target is not None and target is self._primary):
            return Role.PRIMARY
        return Role.SECONDARY if self._secondaries < rules.max_secondary else Role.TERTIARY

    def enter(self, role: Role, rules: Choreography, target: Target | None, now: float) -> None:
        if role is Role.SECONDARY:
            self._secondaries += 1
        elif role is Role.PRIMARY and not self._locked(now):
            self._primary, self._locked_until = target, now + rules.primary_lock
            if target is not None:
                target.locked_until = max(target.locked_until, self._locked_until)

    def leave(self, role: Role) -> None:
        if role is Role.SECONDARY:
            self._secondaries -= 1

    def in_use(self, now: float) -> bool:
        return self._secondaries > 0 or self._locked(now)

    def _locked(self, now: float) -> bool:
        return now < self._locked_until - INSTANT
