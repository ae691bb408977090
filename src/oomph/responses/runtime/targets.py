"""What oomph remembers about each target: its sessions and its drama.

An object is known by identity and held weakly. An int or a string is an id, known by value. What
cannot be held weakly, such as a dict, is held only until there is nothing left to remember.
"""

import math
import numbers
import weakref
from collections.abc import Callable, Container, Hashable
from typing import Any

_SPENT_DRAMA = 1e-3


def nothing() -> None:
    return None


def hold(thing: Any, on_gone: Callable[[Any], object] | None = None) -> Callable[[], Any]:
    """A function that returns the thing, or None once the game has let go of it."""
    if thing is None:
        return nothing
    try:
        return weakref.ref(thing, on_gone)
    except TypeError:
        return lambda: thing


class Target:
    """Owns what is remembered of one of the game's objects or ids."""

    __slots__ = (
        *("_drama", "_drama_at", "get", "holding", "key", "locked_until", "remains"),
        *("sessions", "shown_until", "spent_at"),
    )

    def __init__(self, key: Hashable) -> None:
        self.key = key
        self.get: Callable[[], Any] = nothing
        self.sessions: dict[Any, Any] = {}
        """Each session that plays on it, and that session's `Play`."""
        self.holding: dict[str, Any] = {}
        """The sessions that `Feel.hold` keeps up on it, by name."""
        self.locked_until = 0.0
        """When it stops being a choreography's primary."""
        self.remains: Any = None
        """An adapter's record of its picture and place, to draw it from once it is removed."""
        self.shown_until = -math.inf
        """The real time until which its remains are drawn, even with no flash."""
        self.reset_drama()

    def drama(self, now: float, half_life: float) -> float:
        if now >= self.spent_at:
            return 0.0
        return self._drama * math.pow(0.5, (now - self._drama_at) / half_life)

    def add_drama(self, amount: float, now: float, half_life: float) -> None:
        self._drama, self._drama_at = min(self.drama(now, half_life) + amount, 1.0), now
        # Relative, so that hits that each add very little can still build up.
        self.spent_at = now - half_life * math.log2(_SPENT_DRAMA)

    def reset_drama(self) -> None:
        self._drama = self._drama_at = self.spent_at = 0.0


class Targets:
    """Owns a `Target` for each thing that has sessions, or something left to remember."""

    def __init__(self) -> None:
        self.known: dict[Hashable, Target] = {}
        self.resting: dict[Target, None] = {}
        """Those whose last session has ended."""
        self.gone: list[Target] = []
        """Those that were collected since the last update."""
        self._any_ids = False  # a game asks about every sprite in every frame, and most use none

    def find(self, thing: Any) -> Target | None:
        found = self.known.get(id(thing))
        if found is None and self._any_ids and _is_id(thing):
            return self.known.get((thing,))
        return found

    def add(self, thing: Any) -> Target:
        is_id = _is_id(thing)
        self._any_ids |= is_id
        target = Target((thing,) if is_id else id(thing))

        def collected(_: object) -> None:
            # At once, because the next object may be given the same address.
            self.known.pop(target.key, None)
            self.gone.append(target)

        target.get = (lambda: thing) if is_id else hold(thing, collected)
        self.known[target.key] = target
        return target

    def prune(self, now: float, on_show: Container[Target]) -> None:
        """Lets go of every target that has nothing left to remember."""
        for target in [
            target
            for target in self.resting
            if (
                target.spent_at <= now >= target.locked_until
                and not (target in on_show or target.holding)
            )
            or target.get() is None
        ]:
            del self.resting[target]
            if self.known.get(target.key) is target:
                del self.known[target.key]
            target.get = nothing


def _is_id(thing: Any) -> bool:
    return isinstance(thing, (str, int)) or (
        hasattr(thing, "__index__") and isinstance(thing, numbers.Integral)
    )
