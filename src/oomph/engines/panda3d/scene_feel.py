"""What Panda3D and Ursina share: a `Feel` that runs from a ShowBase's tasks.

One task updates it before the game's own. Two more stand on either side of the render: the first
applies every effect to the scene, and the second takes them all off again.
"""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from panda3d import core

from oomph.audio.audio import parts_of
from oomph.base import checks
from oomph.base.errors import OomphError
from oomph.base.space import Position, Space
from oomph.engines.common import AttachOptions, EngineFeel
from oomph.engines.common.velocity import add_velocity
from oomph.engines.panda3d import physics
from oomph.engines.panda3d.camera import SceneCamera
from oomph.engines.panda3d.meshes import NodePath
from oomph.engines.panda3d.renderer import Renderer
from oomph.engines.panda3d.rumble import Rumble
from oomph.engines.panda3d.targets import NodeTargets, is_removed

HALF_METRE = 0.5
"""The base unit. A default pulse then moves the camera 27 cm, and a sound carries for 50 m."""

# ShowBase reads input at −50, runs the game's tasks at 0 by default, and renders at 50.
_UPDATE, _BEFORE_RENDER, _AFTER_RENDER = -45, 49, 51


class SceneFeel(EngineFeel):
    def __init__(
        self,
        engine: str,
        axes: Space,
        base: Any,
        camera: Any,
        font: Any,
        options: AttachOptions,
        *,
        rig: Any,
    ) -> None:
        """`rig` is the node that games hang things from to keep them in front of the eye."""
        camera = base.cam if camera is None else camera
        if base.win is None:
            raise OomphError("attach needs a window; with none, use oomph.Feel itself")
        if not (
            isinstance(camera, core.NodePath) and camera and isinstance(camera.node(), core.Camera)
        ):
            raise checks.wrong("camera", "the node path of a Camera, such as base.cam", camera)
        if font is not None:
            checks.instance("font", font, core.TextFont)
        super().__init__(engine, axes.scaled(HALF_METRE), **options)
        self.dt = 0.0
        """The game time in this frame, in seconds: 0 during a hit stop."""
        self._base, self._camera = base, SceneCamera(camera, base.render, core.NodePath(rig))
        unit = self.listener.space.unit
        self._renderer = Renderer(base.win, self._camera, unit, font, self._cannot_show)
        self._rumble, self._undo = Rumble(base.devices), ExitStack()
        self._director.targets = self._targets = NodeTargets()
        self.listener.locator = self.listener.locator or self._locate
        self._placed = self.listener.position
        self._follow_camera()
        self._tasks: list[Any] = []
        self._updates_itself = True
        self._every_frame(self._start_frame, _UPDATE)
        self._every_frame(self._apply, _BEFORE_RENDER)
        self._every_frame(self._undo.close, _AFTER_RENDER)

    def update(self, dt: float) -> float:
        """A task does this each frame. A game that calls it takes that job over, for good."""
        dt = checks.seconds("dt", dt)
        self._updates_itself = False
        return self._advance(dt)

    @property
    def pads(self) -> dict[int, Any]:
        """Each player's `InputDevice`, for rumble. If left out, the game pad of that number."""
        return self._rumble.pads

    def close(self) -> None:
        """Stops everything, and removes its tasks, buffers and display region."""
        if self._tasks:
            while self._tasks:
                self._tasks.pop().remove()
            self._undo.close()
            self._renderer.delete()
            self._rumble.update({})
        if self.listener.locator == self._locate:
            self.listener.locator = None
        super().close()

    def _every_frame(self, job: Callable[[], object], sort: int) -> None:
        def run(task: Any) -> Any:
            job()
            return task.cont

        self._tasks.append(self._base.taskMgr.add(run, "oomph", sort=sort))

    def _start_frame(self) -> None:
        if self._updates_itself:
            self._advance(max(core.ClockObject.get_global_clock().dt, 0.0))

    def _advance(self, dt: float) -> float:
        self._follow_camera()
        self._targets.sweep()
        if self.audio is not None:
            self._forget_removed_emitters(self.audio)
        self.dt = EngineFeel.update(self, dt)
        if self._stage.frame.rumble or self._rumble.running:
            self._rumble.update(self._stage.frame.rumble)
        return self.dt

    def _apply(self) -> None:
        self._follow_camera()
        if self.at_rest or self._base.win is None:
            return
        paths = ((self._path_of(target), look) for target, look in self.looks())
        looks = [(path, look) for path, look in paths if path is not None]
        try:
            self._renderer.prepare(self.frame, looks, self.particles, self._undo)
        except BaseException:
            self._undo.close()
            raise

    def _follow_camera(self) -> None:
        self._camera.turn(self.listener)
        if self.listener.position == self._placed:  # else the game has put it elsewhere
            self.listener.position = self._placed = self._ears()

    def _ears(self) -> tuple[float, ...]:
        return self._camera.position

    @staticmethod
    def _forget_removed_emitters(audio: Any) -> None:
        for thing in parts_of(audio).emitters.followed():
            if is_removed(thing):
                audio.forget(thing)

    def _path_of(self, thing: Any) -> NodePath | None:
        """A plain wrapper, because subclasses such as Ursina's override NodePath's methods."""
        return (
            core.NodePath(thing)
            if isinstance(thing, core.NodePath) and not is_removed(thing)
            else None
        )

    def _locate(self, thing: Any) -> Position | None:
        if is_removed(thing):
            raise OomphError("a node that has been removed has no position")
        path = self._path_of(thing)
        return None if path is None else tuple(path.get_pos(self._camera.world))

    def _push(self, thing: Any, change: tuple[float, ...], at: Position | None) -> bool:
        path = self._path_of(thing)
        pushed = path is not None and physics.push(path, change, at)
        return pushed or is_removed(thing) or add_velocity(thing, change)

    def _switch(self, thing: Any, active: bool) -> bool:
        path = self._path_of(thing)
        if path is not None and path.has_parent():
            path.unstash() if active else path.stash()
        return isinstance(thing, core.NodePath)
