"""Shows a `Look` on pyglet's sprites and shapes.

Only the vertices that go to the graphics card are changed, and only while the game draws, so the
sprite's own position, scale and colour never hear of it. One that flashes, or has an outline or
afterimages, is hidden, and the painter draws it at the front of its group.
"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeGuard

import numpy as np
from pyglet import gl
from pyglet.graphics import Batch, Group
from pyglet.shapes import Rectangle, ShapeBase
from pyglet.sprite import Sprite

from oomph.engines.pyglet.painter import QUAD, Figure, figure, needs_painter
from oomph.stage.look import Look
from oomph.stage.particles import Floats

StandIns = list[tuple[Figure, Look]]
Paint = Callable[[StandIns], None]

_JUST_IN_FRONT: Any = 1e-9  # after the group's own sprites, and before any group of order 1


class _Layer(Group):
    """Calls the painter from the middle of a batch, under the state of the game's group."""

    def __init__(self, batch: Batch, parent: Group | None, paint: Paint) -> None:
        super().__init__(_JUST_IN_FRONT, parent)
        self.stand_ins: StandIns = []
        self._paint = paint
        # A batch skips a group that holds nothing.
        self.anchor = Rectangle(0, 0, 0, 0, batch=batch, group=self)

    def set_state(self) -> None:
        if self.stand_ins:
            self._paint(self.stand_ins)

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return id(self)


class Looks:
    def __init__(self, paint: Paint) -> None:
        self._paint = paint
        self._layers: dict[tuple[Batch, Group | None], _Layer] = {}

    def show(self, target: object, look: Look, undo: ExitStack) -> bool:
        """Dresses a target until `undo` closes. Returns false if it is of a kind that cannot be."""
        if not is_drawable(target):
            return False
        drawn: Any = target._vertex_list
        if drawn is None or not target.visible:
            return True
        local = _corners(drawn)
        colors = np.ctypeslib.as_array(drawn.colors).reshape(drawn.count, 4)
        undo.callback(_restore, target)

        to_world, centre = _to_world(target), _middle(local)
        around = (local - centre) @ to_world
        posed = (around * look.scale) @ _turn(look.rotation) + centre @ to_world + look.offset
        if look.planted:
            posed[:, 1] += around[:, 1].min() * (1 - look.scale[1])
        colors[:, 3] = colors[:, 3] * look.opacity

        if needs_painter(look):
            body = _figure(target, posed + np.array([target.x, target.y]), colors)
            if body is None:
                return False
            self._stand_in(target, (body, look), undo)
        if needs_painter(look) or not look.visible:
            local[:] = 0
        elif to_world.any(axis=1).all():
            local[:] = posed @ np.linalg.inv(to_world)
        return True

    def prune(self) -> None:
        """Takes the layers that have nothing to draw out of the game's batches."""
        for key in [key for key, layer in self._layers.items() if not layer.stand_ins]:
            self._layers.pop(key).anchor.delete()
            key[0].invalidate()

    def _stand_in(self, target: Any, stand_in: tuple[Figure, Look], undo: ExitStack) -> None:
        def paint_alone() -> None:
            group = target.group or Group()
            group.set_state_recursive()
            self._paint([stand_in])
            group.unset_state_recursive()

        after_draw(target, paint_alone, undo)  # in or out of a batch, it may be drawn by itself
        if target.batch is not None:
            key = (target.batch, target.group)
            if key not in self._layers:
                self._layers[key] = _Layer(*key, self._paint)
            self._layers[key].stand_ins.append(stand_in)
            undo.callback(self._layers[key].stand_ins.clear)


def after_draw(drawable: Any, job: Callable[[], None], undo: ExitStack) -> None:
    """Until `undo` closes, does a job each time that the game calls an object's `draw`."""
    own = drawable.draw

    def draw(*arguments: Any, **options: Any) -> None:
        own(*arguments, **options)
        job()

    if "draw" in vars(drawable):
        undo.callback(setattr, drawable, "draw", own)
    else:
        undo.callback(delattr, drawable, "draw")
    drawable.draw = draw


def is_drawable(thing: object) -> TypeGuard[Sprite | ShapeBase]:
    return isinstance(thing, Sprite | ShapeBase)


def centre_of(target: Any) -> tuple[float, float]:
    """The middle of a sprite or a shape. Its own position is its anchor: a corner, by default."""
    if target._vertex_list is None:
        return target.x, target.y
    if isinstance(target, Sprite):
        image: Any = target._texture
        middle = np.array([image.width / 2 - image.anchor_x, image.height / 2 - image.anchor_y])
    else:
        middle = _middle(_corners(target._vertex_list))
    x, y = middle @ _to_world(target)
    return target.x + x, target.y + y


def _corners(drawn: Any) -> Any:
    """The x and y of a vertex list, before any turning or scaling. Writing to them changes it."""
    return np.ctypeslib.as_array(drawn.position).reshape(drawn.count, -1)[:, :2]


def _middle(corners: Any) -> Any:
    return (corners.min(axis=0) + corners.max(axis=0)) / 2


def _to_world(target: Sprite | ShapeBase) -> Any:
    if isinstance(target, Sprite):
        return _turn(target.rotation) * [[target.scale_x], [target.scale_y]] * target.scale
    return _turn(target.rotation)


def _turn(degrees: float) -> Floats:
    """Turns row vectors clockwise."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def _figure(target: Any, points: Any, colors: Any) -> Figure | None:
    points = np.column_stack([points, np.full(len(points), target.z)])
    drawn = target._vertex_list
    if isinstance(target, Sprite):
        image: Any = target._texture
        if image.target != gl.GL_TEXTURE_2D:
            return None
        texels = np.reshape(image.tex_coords, (4, 3))[QUAD, :2]
        return figure(image.id, points[QUAD], texels, colors[QUAD] / 255)
    order = drawn.indices if drawn.indexed else slice(None)
    return figure(0, points[order], 0.0, colors[order] / 255)


def _restore(target: Any) -> None:
    """Rebuilds the vertices from the target, which the game may have changed while it drew."""
    if target._vertex_list is not None:
        target.visible = target.visible
        target.opacity = target.opacity
