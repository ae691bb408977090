"""Shakes a Panda3D camera for the length of one render, and reads what it sees."""

import math
from contextlib import ExitStack
from typing import Any

from panda3d import core

from oomph.base.listener import Listener
from oomph.base.space import Point
from oomph.engines.panda3d.meshes import NodePath
from oomph.stage.frame import Frame


class SceneCamera:
    def __init__(self, path: NodePath, world: NodePath, rig: NodePath) -> None:
        self.path, self.world, self.rig = path, world, rig

    @property
    def _lens(self) -> Any:
        return self.path.node().get_lens()

    @property
    def position(self) -> tuple[float, ...]:
        return tuple(self.path.get_pos(self.world))

    @property
    def forward(self) -> Any:
        return self.path.get_quat(self.world).get_forward()

    def turn(self, listener: Listener) -> None:
        facing = self.path.get_quat(self.world)
        listener.forward, listener.up = tuple(facing.get_forward()), tuple(facing.get_up())

    def shake(self, frame: Frame, undo: ExitStack) -> None:
        """Moves, rolls and zooms the camera until `undo` closes."""
        node = self.path.node()
        if any(frame.offset) or frame.roll:
            undo.callback(node.set_transform, node.get_transform())
            # The offset is in the world's units, even if the camera hangs from a scaled node.
            scale = self.path.get_scale(self.world)
            offset = [axis / (size or 1.0) for axis, size in zip(frame.offset, scale, strict=True)]
            # The picture turns one way when the camera turns the other.
            turn = core.LRotation(0, 0, -frame.roll)
            shake = core.TransformState.make_pos_quat_scale(tuple(offset), turn, 1)
            node.set_transform(node.get_transform().compose(shake))
        if frame.zoom != 1:
            undo.callback(node.set_lens, self._lens)
            node.set_lens(_zoomed(self._lens, frame.zoom))

    def project(self, at: Point) -> tuple[float, float] | None:
        """Where a point is on screen, from −1 to 1. None if it is behind the camera."""
        seen = core.LVector4(self.path.get_relative_point(self.world, at), 1)
        x, y, _, w = self._lens.get_projection_mat().xform(seen)
        return (x / w, y / w) if w > 1e-4 else None

    @property
    def magnification(self) -> float:
        """How many half screens tall one unit is, at a distance of one."""
        upright = core.LVector4(core.LVector3.up(), 0)
        return float(self._lens.get_projection_mat().xform(upright).y)

    @property
    def depth_to_distance(self) -> tuple[float, ...]:
        """The `lens` of the post shader."""
        near, far = self._lens.get_near(), self._lens.get_far()
        if self._lens.is_perspective():
            return 0.0, near, near / far - 1, 1.0
        return far - near, near, 0.0, 1.0


def _zoomed(lens: Any, zoom: float) -> Any:
    # A copy, because a lens remembers which of its settings were given last, and acts on that.
    lens = lens.make_copy()
    if lens.is_perspective():
        halves = (math.atan(math.tan(math.radians(angle) / 2) / zoom) for angle in lens.get_fov())
        lens.set_fov(*(2 * math.degrees(half) for half in halves))
    else:
        lens.set_film_size(lens.get_film_size() / zoom)
    return lens
