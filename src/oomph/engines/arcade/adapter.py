"""The `Feel` of an arcade game."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any, Unpack

import arcade
from arcade.camera import Projector

from oomph.base import checks
from oomph.base.errors import OomphError
from oomph.base.space import Position
from oomph.engines.arcade.looks import SpriteLooks
from oomph.engines.common import AttachOptions
from oomph.engines.pyglet.window_feel import WindowFeel
from oomph.stage.look import Look

_STEPS_A_SECOND = 60  # a sprite's change_x is its move in one of these


def attach(
    window: arcade.Window | None = None,
    *,
    font: str | None = None,
    **options: Unpack[AttachOptions],
) -> "ArcadeFeel":
    """Makes a `Feel` for a window: the current one, by default.

    `font` is a family for floating text. For the rest, see `AttachOptions`.
    """
    try:
        window = arcade.get_window() if window is None else window
    except RuntimeError:
        raise OomphError("attach needs a window; make an arcade.Window first") from None
    return ArcadeFeel(checks.instance("window", window, arcade.Window), font, options)


class _SwitchedOff(arcade.SpriteList[arcade.BasicSprite]):
    """A switched-off sprite's only list. A kill takes it out, and so it stays dead."""

    def __init__(self, former: list[Any]) -> None:
        super().__init__(capacity=1, lazy=True)
        self.former = former


class ArcadeFeel(WindowFeel):
    """What `attach` returns. Each frame, call `update`, and draw the world inside `drawing`.

    Sprites serve as targets and as positions, and so do pyglet's sprites and shapes.
    """

    def __init__(self, window: arcade.Window, font: str | None, options: AttachOptions) -> None:
        super().__init__("arcade", window, font, options)
        self._sprites = SpriteLooks(self._paint)

    @contextmanager
    def drawing(self, camera: Projector | None = None) -> Iterator[None]:
        """Draw the world inside this block, and the HUD after it.

        `camera` is active for the length of the block. With none, the listener and the particles
        go by whichever camera is in use as the block ends.
        """
        if not (camera is None or hasattr(camera, "activate")):
            raise checks.wrong("camera", "a camera, such as arcade.Camera2D", camera)
        with nullcontext() if camera is None else camera.activate(), self._draw_world():
            yield

    def draw_sprite(self, sprite: arcade.BasicSprite, *, pixelated: bool = False) -> None:
        """For `from arcade import draw_sprite`, which misses flashes, outlines and afterimages."""
        self._sprites.draw_alone(
            checks.instance("sprite", sprite, arcade.BasicSprite), pixelated=pixelated
        )

    def _show(self, target: Any, look: Look, undo: ExitStack) -> None:
        if isinstance(target, arcade.BasicSprite):
            self._sprites.show(target, look, undo)
        else:
            super()._show(target, look, undo)

    @staticmethod
    def _locate(thing: Any) -> Position | None:
        if isinstance(thing, arcade.BasicSprite):
            return thing.position
        return WindowFeel._locate(thing)

    def _body_of(self, thing: Any) -> Any:
        for engine in getattr(thing, "physics_engines", ()):
            if isinstance(engine, arcade.PymunkPhysicsEngine) and thing in engine.sprites:
                return engine.get_physics_object(thing).body
        return super()._body_of(thing)

    def _push(self, thing: Any, change: tuple[float, ...], at: Position | None) -> bool:
        if not isinstance(thing, arcade.Sprite):
            return super()._push(thing, change, at)
        thing.change_x += change[0] / _STEPS_A_SECOND
        thing.change_y += change[1] / _STEPS_A_SECOND
        return True

    def _switch(self, thing: Any, active: bool) -> bool:
        if not isinstance(thing, arcade.BasicSprite):
            return super()._switch(thing, active)
        lists = list(thing.sprite_lists)
        off = next((sprites for sprites in lists if isinstance(sprites, _SwitchedOff)), None)
        if active and off is not None:
            off.remove(thing)
            for sprites in off.former:
                if thing not in sprites:
                    sprites.append(thing)
        elif not active and off is None and lists:
            for sprites in lists:
                sprites.remove(thing)  # not `kill`, which games override to mean a death
            _SwitchedOff(lists).append(thing)
        return True
