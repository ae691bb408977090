"""Pushes an object that keeps a velocity of its own, with no physics engine."""

from operator import length_hint
from typing import Any

import numpy as np


def add_velocity(thing: Any, change: tuple[float, ...]) -> bool:
    """Adds to a thing's `velocity` or `vel`. False if it has neither as a vector."""
    for name in ("velocity", "vel"):
        old: Any = getattr(thing, name, None)
        if isinstance(old, np.ndarray) and old.shape == (len(change),):
            setattr(thing, name, old + change)
            return True
        if (isinstance(old, tuple | list) or hasattr(old, "x")) and length_hint(old) == len(change):
            # A new one of the same type, because the old may be a constant that others share.
            parts = [part + extra for part, extra in zip(old, change, strict=True)]
            plain = type(old) in (tuple, list)
            setattr(thing, name, type(old)(parts) if plain else type(old)(*parts))
            return True
    return False
