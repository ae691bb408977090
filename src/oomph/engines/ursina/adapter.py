"""The `Feel` of an Ursina game."""

import time
from contextlib import ExitStack
from typing import Any, Unpack

from panda3d import core
from ursina import Entity, application, camera

from oomph.base.errors import OomphError
from oomph.base.space import Space
from oomph.engines.common import AttachOptions
from oomph.engines.panda3d.meshes import NodePath
from oomph.engines.panda3d.scene_feel import SceneFeel

_BEFORE_UPDATE, _AFTER_UPDATE = -1, 1  # Ursina runs every `update` from one task, at 0
_FLAT_DISTANCE = 10  # base units: as far as a sound keeps its full volume


def attach(*, font: Any = None, **options: Unpack[AttachOptions]) -> "UrsinaFeel":
    """Makes a `Feel` for the running `Ursina` app. It updates and draws itself.

    `font` is a Panda3D `TextFont` for floating text. For the rest, see `AttachOptions`.
    """
    if application.base is None:
        raise OomphError("attach needs the app; call Ursina() first")
    return UrsinaFeel(font, options)


class UrsinaFeel(SceneFeel):
    """What `attach` returns. Entities serve as targets and as positions.

    It pauses and resumes with `application.paused`, and never writes `application.time_scale`.
    """

    def __init__(self, font: Any, options: AttachOptions) -> None:
        super().__init__(
            "Ursina", Space.Y_UP_LEFT, application.base, None, font, options, rig=camera
        )
        self._app_was_paused = False
        self._lent_clock = ExitStack()
        self._every_frame(self._slow_time, _BEFORE_UPDATE)
        self._every_frame(self._lent_clock.close, _AFTER_UPDATE)

    def close(self) -> None:
        self._lent_clock.close()
        super().close()

    def _start_frame(self) -> None:
        if application.paused != self._app_was_paused:
            self.paused = self._app_was_paused = bool(application.paused)
        super()._start_frame()

    def _slow_time(self) -> None:
        """Works out `time.dt` in Ursina's place, in the frames where the two would differ."""
        real = core.ClockObject.get_global_clock().dt
        # In a pause, the entities that ignore it, such as menus, still need their time.
        slowed = self._updates_itself and self.dt != real and not application.paused
        if slowed and application.calculate_dt:
            vars(time).update(dt=self.dt * application.time_scale, dt_unscaled=real)
            application.calculate_dt = False
            self._lent_clock.callback(setattr, application, "calculate_dt", True)

    def _ears(self) -> tuple[float, ...]:
        x, y, z = super()._ears()
        # A 2D game never thinks about how far back its camera is, so that must not muffle it.
        if camera.orthographic and self._camera.forward.z > 0.999:
            z = max(z, -_FLAT_DISTANCE * self.listener.space.unit)
        return x, y, z

    def _path_of(self, thing: Any) -> NodePath | None:
        return super()._path_of(_entity_of(thing))

    def _switch(self, thing: Any, active: bool) -> bool:
        if not isinstance(_entity_of(thing), Entity):
            return super()._switch(thing, active)
        if self._path_of(thing) is not None:
            thing.enabled = active
        return True


def _entity_of(thing: Any) -> Any:
    """Ursina 8's `PhysicsEntity` is no entity, but has one."""
    return thing if isinstance(thing, core.NodePath) else getattr(thing, "entity", None)
