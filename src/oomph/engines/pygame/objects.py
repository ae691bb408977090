"""What oomph can tell about a pygame game's objects: where they are, and how they move."""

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
