"""Lets the painter draw from the middle of a game's batch, at the place of the one it replaces."""

from contextlib import ExitStack
from typing import Any, NamedTuple

from pyglet.graphics import Batch, Group
from pyglet.shapes import Rectangle

from oomph.engines.pyglet.painter import Paint, StandIn

_JUST_IN_FRONT = 1e-9


class Place(NamedTuple):
    """Where in a batch something is drawn."""

    batch: Any
    group: Group | None
    order: int
    """Among the group's children: pyglet draws sprites and shapes at 0, and letters at 1."""


class _Layer(Group):
    """Calls the painter under the state of the game's own group."""

    def __init__(self, batch: Batch, parent: Group | None, order: Any, paint: Paint) -> None:
        super().__init__(order + _JUST_IN_FRONT, parent)
        self.stand_ins: list[StandIn] = []
        self.used, self._paint = True, paint
        # A batch skips a group that holds nothing.
        self.anchor = Rectangle(0, 0, 0, 0, batch=batch, group=self)

    def set_state(self) -> None:
        if self.stand_ins:
            self._paint(self.stand_ins)

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)


class Layers:
    """Owns the groups that oomph has added to the game's batches. True while there are any."""

    def __init__(self, paint: Paint) -> None:
        self._paint = paint
        self._layers: dict[Place, _Layer] = {}

    def __bool__(self) -> bool:
        return bool(self._layers)

    def add(self, place: Place, stand_in: StandIn, undo: ExitStack) -> None:
        """Until `undo` closes, the batch draws the stand-in in front of the rest of that place."""
        if place not in self._layers:
            self._layers[place] = _Layer(*place, self._paint)
        layer = self._layers[place]
        layer.used = True
        if not layer.stand_ins:
            undo.callback(layer.stand_ins.clear)
        layer.stand_ins.append(stand_in)

    def prune(self, *, every: bool = False) -> None:
        """Takes out the layers that have drawn nothing since the last call."""
        for place, layer in list(self._layers.items()):
            if every or not layer.used:
                self._layers.pop(place).anchor.delete()
                place.batch.invalidate()
            layer.used = False
