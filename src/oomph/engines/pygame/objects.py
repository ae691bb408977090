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


class _SwitchedOff(pygame.sprite.Group):  # type: ignore[type-arg]
    """A sprite's only group while it is off. `kill` takes it out, so the dead do not come back."""

    former: list[Any]


def switch(sprite: pygame.sprite.Sprite, active: bool) -> None:
    """Takes a sprite out of its groups, or puts it back."""
    groups: list[Any] = sprite.groups()
    off = next((group for group in groups if isinstance(group, _SwitchedOff)), None)
    if active and off is not None:
        sprite.remove(off)
        sprite.add(*off.former)
    elif not active and off is None and groups:
        sprite.remove(*groups)  # not `kill`, which games override to mean a death
        _SwitchedOff(sprite).former = groups
