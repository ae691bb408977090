"""What oomph can tell about a pygame game's objects: where they are, and how they move."""

import copy
from typing import Any

import pygame

from oomph.base.space import Position
from oomph.engines.common.gameplay import physics_position

RECTS: Any = (pygame.Rect, getattr(pygame, "FRect", pygame.Rect))  # classic pygame has no FRect


def locate(thing: Any) -> Position | None:
    """The centre of a rect or of a thing's `rect`, or else its `position` or `pos`."""
    rect = thing if isinstance(thing, RECTS) else getattr(thing, "rect", None)
    if isinstance(rect, RECTS):
        return rect.center
    if hasattr(thing, "x"):
        return None
    for name in ("position", "pos"):
        if (position := getattr(thing, name, None)) is not None:
            return position
    return physics_position(thing)


def add_velocity(thing: Any, change: tuple[float, ...]) -> bool:
    """Adds to a thing's `velocity` or `vel`. False if it has neither as a pair of numbers."""
    for name in ("velocity", "vel"):
        old = getattr(thing, name, None)
        if isinstance(old, pygame.Vector2 | list | tuple) and len(old) == 2:
            # A new one, because the old may be a constant that other objects share.
            new = list(old) if isinstance(old, tuple) else copy.copy(old)
            new[0], new[1] = old[0] + change[0], old[1] + change[1]
            setattr(thing, name, tuple(new) if isinstance(old, tuple) else new)
            return True
    return False
