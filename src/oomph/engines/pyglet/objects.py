"""Where pyglet's objects are, and how they are switched off."""

from collections.abc import Callable
from typing import Any

from oomph.base.space import Position
from oomph.engines.common import Objects
from oomph.engines.pyglet.parts import Drawable


class PygletObjects(Objects):
    """`place` finds the middle of anything that oomph can dress, and gives None for the rest."""

    def __init__(self, place: Callable[[Any], Position | None]) -> None:
        self._place = place

    def locate(self, thing: Any) -> Position | None:
        return self._place(thing) or super().locate(thing)

    def switch(self, thing: Any, active: bool) -> bool:
        if switchable := isinstance(thing, Drawable):
            thing.visible = active
        return switchable
