"""When many targets are hit at once, one leads and the rest play smaller."""

import enum
from typing import Annotated

import msgspec

from oomph.base.definition import Definition
from oomph.responses.options import Fraction, Seconds
from oomph.responses.runtime.targets import Target
from oomph.stage.clock import INSTANT


class Role(enum.StrEnum):
    PRIMARY = "primary"
    SECONDARY = "secondary"
    TERTIARY = "tertiary"


class _Options(Definition, frozen=True, kw_only=True):
    primary_lock: Seconds = 0.25
    """Seconds for which no other target can become the primary."""
    max_secondary: Annotated[int, msgspec.Meta(ge=0)] = 3
    """How many secondary sessions may run at once. The rest are tertiary."""
    secondary_scale: Fraction = 0.6
    """Multiplies the intensity of a secondary."""
    tertiary_scale: Fraction = 0.3
    """Multiplies the intensity of a tertiary."""


class Choreography(_Options, frozen=True):
    """Makes the plays of a group compete for roles. Only the primary may stop or slow time."""

    group: Annotated[str, msgspec.Meta(min_length=1)]
    """Responses that name the same group compete with each other."""

    def _scale(self, role: Role) -> float:
        if role is Role.PRIMARY:
            return 1.0
        return self.secondary_scale if role is Role.SECONDARY else self.tertiary_scale


class Group:
    """Who holds the roles of one group just now."""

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
