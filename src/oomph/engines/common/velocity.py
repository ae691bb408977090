"""Pushes an object that keeps a velocity of its own, with no physics engine."""

from typing import Any


def add_velocity(thing: Any, change: tuple[float, ...]) -> bool:
    """Adds to a thing's `velocity` or `vel`. False if it has neither as a vector."""
    for name in ("velocity", "vel"):
        old: Any = getattr(thing, name, None)
        if hasattr(old, "__len__") and len(old) == len(change):
            # A new one of the same type, because the old may be a constant that others share.
            parts = [part + extra for part, extra in zip(old, change, strict=True)]
            kind = type(old)
            try:
                setattr(thing, name, kind(parts))
            except TypeError:
                setattr(thing, name, kind(*parts))
            return True
    return False
