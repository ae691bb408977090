"""Pushes an object that keeps a velocity of its own, with no physics engine."""

from typing import Any

from oomph.engines.common.objects import Objects


def add_velocity(thing: Any, change: tuple[float, ...]) -> bool:
    return Objects().push(thing, change, None)
