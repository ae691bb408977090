"""Shows a `Look` on pyglet's sprites, shapes, text and widgets.

Only the vertices that go to the graphics card are changed, and only while the game draws, so the
target's own position, scale and colour never hear of it. Where that is not enough the target is
hidden, and the painter draws it at the front of its group.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

import numpy as np
from pyglet.graphics import Group
from pyglet.gui import WidgetBase
from pyglet.text.layout import TextLayout
from pyglet.window import BaseWindow

from oomph.engines.pyglet.hooks import after_draw
from oomph.engines.pyglet.layers import Layers, Place
from oomph.engines.pyglet.painter import Figure, Paint, StandIn, needs_painter
from oomph.engines.pyglet.parts import (
    Drawable,
    Part,
    drawables_of,
    has_parts,
    is_deleted,
    parts_of,
    shared_batch,
)
from oomph.engines.pyglet.pose import Axes, Box, is_posed
from oomph.stage.look import Look

_TAKEN = Drawable | WidgetBase


class _Piece(NamedTuple):
    figure: Figure
    place: Place
    texture: Any
    """Held so that it is not freed with its sprite."""


class _Portrait(NamedTuple):
    box: Box
    pieces: list[_Piece]
    dresser: "PygletDresser"

    @property
    def homes(self) -> list[Any]:
        return list({each.place.batch: None for each in self.pieces if each.place.batch})

    def lost(self, target: Any) -> bool:
        drawables = self.dresser.drawables(target)
        unbatched = self.homes and not any(map(shared_batch, drawables))
        return bool(unbatched) or not any(map(has_parts, drawables))

    def stand_ins(self, look: Look) -> Iterator[StandIn]:
        pose = self.box.pose(look)
        return (_posed(each.figure, pose, look) for each in self.pieces if look.visible)

    def stand_in_at(self, home: Any, look: Look, undo: ExitStack) -> None:
        for piece, stand_in in zip(self.pieces, self.stand_ins(look), strict=False):
            if piece.place.batch is home:
                self.dresser.layers.add(piece.place, stand_in, undo)


class PygletDresser:
    """The `Dresser` of pyglet's own objects."""

    def __init__(self, window: BaseWindow, paint: Paint, layers: Layers) -> None:
        self._window, self._paint, self.layers = window, paint, layers
        self._rimmed: dict[Any, bool] = {}

    def takes(self, thing: object) -> bool:
        return isinstance(thing, _TAKEN)

    def drawables(self, target: Any) -> list[Any]:
        """The sprites, shapes and text that a target is made of."""
        return drawables_of(target)

    def suits_hud(self, target: Any) -> bool:
        if isinstance(target, WidgetBase):
            return True
        [drawable], window = self.drawables(target), self._window
        is_text = isinstance(drawable, TextLayout)
        return is_text and 0 <= drawable.x <= window.width and 0 <= drawable.y <= window.height

    def box(self, target: Any) -> Box | None:
        parts = [part for each in self.drawables(target) for part in parts_of(each)]
        return _around(parts) if parts else None

    def deleted(self, target: Any) -> bool:
        return any(map(is_deleted, self.drawables(target)))

    def drawers(self, target: Any) -> Sequence[Any]:
        drawables = self.drawables(target)
        batches = {batch: None for batch in map(shared_batch, drawables) if batch}
        if isinstance(target, WidgetBase) or (batches and not isinstance(drawables[0], TextLayout)):
            return list(batches)
        return [*drawables, *batches]

    def portrait(self, target: Any) -> _Portrait | None:
        parts = self._shown(target)
        pieces = [
            _Piece(part.figure(), _place(part, shared_batch(part.owner)), part.texture)
            for part in parts
            if part.paintable
        ]
        return _Portrait(_around(parts), pieces, self) if pieces else None

    def dress(self, target: Any, look: Look, undo: ExitStack) -> bool:
        if look.at_rest or not (parts := self._shown(target)):
            return True
        pose, covered = _around(parts).pose(look), needs_painter(look)
        for part in parts:
            wants_painter = covered or (is_posed(look) and self._poses_badly(part, undo))
            if painted := look.visible and part.paintable and wants_painter:
                self._stand_in(part, (part.figure(pose, look.opacity), look), undo)
            if isinstance(part.owner, TextLayout):
                before = part.corners.copy(), part.colors.copy()
                _change(part, pose, look, hide=painted)
                undo.callback(
                    _restore_text, part, before, (part.corners.copy(), part.colors.copy())
                )
            else:
                _change(part, pose, look, hide=painted)
                undo.callback(_restore, part.owner, faded=not painted and look.opacity != 1)
        return not covered or any(part.paintable for part in parts)

    def _poses_badly(self, part: Part, undo: ExitStack) -> bool:
        """Remembered only until `undo` closes, because the game may change a texture's filter."""
        if (material := part.material) not in self._rimmed:
            self._rimmed[material] = part.poses_badly
            undo.callback(self._rimmed.clear)
        return self._rimmed[material]

    def _shown(self, target: Any) -> list[Part]:
        return [part for each in self.drawables(target) if each.visible for part in parts_of(each)]

    def _stand_in(self, part: Part, stand_in: StandIn, undo: ExitStack) -> None:
        def paint_alone() -> None:
            group = part.owner.group or Group()
            group.set_state_recursive()
            self._paint([stand_in])
            group.unset_state_recursive()

        if not isinstance(part.owner, TextLayout):  # which always draws through a batch
            after_draw(part.owner, paint_alone, undo)
        if part.owner.batch is not None:
            self.layers.add(_place(part, part.owner.batch), stand_in, undo)


def _around(parts: list[Part]) -> Box:
    if len(parts) == 1:
        return parts[0].box
    return Box.around(point for part in parts for point in part.points)


def _place(part: Part, batch: Any) -> Place:
    return Place(batch, part.owner.group, int(isinstance(part.owner, TextLayout)))


def _posed(body: Figure, pose: Axes, look: Look) -> StandIn:
    return body.moved(pose.carry(body.points), look.opacity), look


def _change(part: Part, pose: Axes, look: Look, *, hide: bool) -> None:
    if hide or not look.visible:
        corners = part.vertices.position
        corners[:] = (0,) * len(corners)
        return
    if own := pose.within(part.axes):
        part.corners[:] = own.carry(np.array(part.points, np.float32))
    if look.opacity != 1:
        part.colors[:, 3] = part.colors[:, 3] * look.opacity


def _restore(drawable: Any, *, faded: bool) -> None:
    """Has the vertices rebuilt from the target, which the game may have changed while it drew."""
    if not is_deleted(drawable):
        drawable.visible = drawable.visible
        if faded:
            drawable.opacity = drawable.opacity


def _restore_text(part: Part, before: tuple[Any, Any], shown: tuple[Any, Any]) -> None:
    """Puts the vertices back, and keeps whatever the game changed while it drew."""
    if any(each.vertices is part.vertices for each in parts_of(part.owner)):
        for now, own, dressed in zip((part.corners, part.colors), before, shown, strict=True):
            if np.array_equal(now, dressed):
                now[:] = own
