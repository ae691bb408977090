"""What the wardrobe needs to know about each family of an engine's objects."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import Any, Protocol

from oomph.engines.pyglet.painter import StandIn
from oomph.engines.pyglet.pose import Box
from oomph.stage.look import Look


class Portrait(Protocol):
    """How and where a target was drawn. It outlives the target, and does not keep it alive."""

    @property
    def box(self) -> Box:
        """Where it was."""

    @property
    def homes(self) -> Sequence[Any]:
        """The batches or lists that held the target. There are none if it was drawn by itself."""

    def lost(self, target: Any) -> bool:
        """Whether the game has since deleted the target, or taken it out of a home."""

    def stand_ins(self, look: Look) -> Iterable[StandIn]:
        """What the painter draws in its place."""

    def stand_in_at(self, home: Any, look: Look, undo: ExitStack) -> None:
        """Until `undo` closes, it is drawn along with one of its homes."""


class Dresser(Protocol):
    """Shows looks on one family of an engine's objects."""

    def takes(self, thing: object) -> bool:
        """Whether a thing is of that family."""

    def suits_hud(self, target: Any) -> bool:
        """Whether a target that has not been seen drawn is more likely to be on the HUD."""

    def box(self, target: Any) -> Box | None:
        """Where a target is. None if it is deleted or empty."""

    def deleted(self, target: Any) -> bool:
        """Whether the game has destroyed a target, picture and all."""

    def drawers(self, target: Any) -> Sequence[Any]:
        """The objects whose `draw` shows a target."""

    def dress(self, target: Any, look: Look, undo: ExitStack) -> bool:
        """Dresses a target until `undo` closes. False if some of the look cannot be shown."""

    def portrait(self, target: Any) -> Portrait | None:
        """None if the target is hidden, or cannot be drawn in its own absence."""
