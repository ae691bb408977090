"""What pyglet and arcade share: a `Feel` that draws in a pyglet window."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from pyglet import gl
from pyglet.math import Mat4
from pyglet.window import BaseWindow

from oomph.base import checks
from oomph.base.errors import OomphError
from oomph.base.space import Position, Space
from oomph.engines.common import AttachOptions, EngineFeel
from oomph.engines.common.gameplay import physics_position
from oomph.engines.common.velocity import add_velocity
from oomph.engines.glsl import capsules
from oomph.engines.glsl.passes import plan
from oomph.engines.pyglet.canvas import Program, borrowed_state
from oomph.engines.pyglet.looks import Looks, StandIns, centre_of, is_drawable
from oomph.engines.pyglet.painter import Painter, dressed
from oomph.engines.pyglet.post import Post
from oomph.engines.pyglet.rumble import Rumble, any_connected
from oomph.engines.pyglet.text import Lettering
from oomph.engines.pyglet.view import View
from oomph.stage.look import Look


class WindowFeel(EngineFeel):
    def __init__(
        self, engine: str, window: BaseWindow, font: str | None, options: AttachOptions
    ) -> None:
        if not isinstance(window, BaseWindow) or window.context is None:
            raise checks.wrong("window", "an open window", window)
        self._lettering = Lettering(None if font is None else checks.instance("font", font, str))
        super().__init__(engine, Space.PLANE, **options)
        self._window, self._rumble = window, Rumble()
        self._looks = Looks(self._paint)
        self._drawing = self._sought_pads = False
        window.switch_to()
        with borrowed_state():
            self._post, self._painter = Post(), Painter()
            self._capsules = Program(capsules.CAPSULES, capsules.ATTRIBUTES)
        self.listener.locator = self.listener.locator or self._locate
        self._centred = self.listener.position
        self._followed: object = None
        self._follow_view()

    def update(self, dt: float) -> float:
        game_dt = EngineFeel.update(self, dt)
        wanted = self._stage.frame.rumble
        if wanted or self._rumble.running:
            self._rumble.update(wanted)
            if not (self._rumble.pads or self._sought_pads):
                self._sought_pads = True
                if any_connected():
                    self._cannot_show("rumble", "set feel.pads[0] to the player's open controller")
        return game_dt

    @property
    def pads(self) -> dict[int, Any]:
        """Each player's open `Controller`, by the player's number, for rumble."""
        return self._rumble.pads

    def close(self) -> None:
        """Stops everything, and frees what it holds on the graphics card."""
        if not self._director.closed and self._window.context is not None:
            self._window.switch_to()
            self._looks.prune()
            for held in (self._post, self._painter, self._capsules):
                held.delete()
        self._rumble.update({})
        super().close()

    @contextmanager
    def _draw_world(self) -> Iterator[None]:
        if self._drawing:
            raise OomphError("feel.drawing() is already open; put the whole world in one block")
        self._drawing = True
        try:
            with ExitStack() as undo:
                for target, look in self.looks():
                    self._show(target, look, undo)
                self._looks.prune()
                yield
        finally:
            self._drawing = False
        if not self._director.closed:
            self._follow_view()
            if not self.at_rest and (view := View(self._window)):
                self._draw_effects(view)

    def _show(self, target: Any, look: Look, undo: ExitStack) -> None:
        # Any other kind of target is the game's own, and the game reads `look` as it draws it.
        if not self._looks.show(target, look, undo) and _is_the_engines(target):
            effect = f"a look on a {type(target).__name__}"
            self._cannot_show(effect, "use a sprite, or read feel.look(target) as you draw it")

    def _follow_view(self) -> None:
        matrices = (self._window.view, self._window.projection)
        if matrices != self._followed and (view := View(self._window)):
            self._followed = matrices
            view.turn(self.listener)
            if self.listener.position == self._centred:  # else the game has put it elsewhere
                self.listener.position = self._centred = view.centre

    def _draw_effects(self, view: View) -> None:
        frame = self.frame
        if self.particles.count:
            screen = (view.size[0] / 2, view.size[1] / 2, view.pixels_per_unit)
            with borrowed_state():
                gl.glDisable(gl.GL_DEPTH_TEST)
                uniforms = {"world_to_clip": view.world_to_clip, "screen": screen}
                self._capsules.draw(capsules.vertices(self.particles), uniforms, {})
        if passes := plan(frame, view.size, view.project, camera=view.shake(frame)):
            self._post.run(passes, view.viewport)
        if frame.labels:
            with borrowed_state():
                gl.glDisable(gl.GL_DEPTH_TEST)
                clear = 1 - frame.fade
                faded = (label._replace(opacity=label.opacity * clear) for label in frame.labels)
                figures = [each for label in faded for each in self._lettering.figures(label, view)]
                self._painter.draw(figures, Mat4())

    def _paint(self, stand_ins: StandIns) -> None:
        if not self._director.closed and (view := View(self._window)):
            with borrowed_state():
                figures = (dressed(body, look, view.size) for body, look in stand_ins)
                self._painter.draw(figures, view.world_to_clip)

    @staticmethod
    def _locate(thing: Any) -> Position | None:
        if is_drawable(thing):
            return centre_of(thing)
        return None if hasattr(thing, "x") else physics_position(thing)

    def _push(self, thing: Any, change: tuple[float, ...], at: Position | None) -> bool:
        return add_velocity(thing, change)

    def _switch(self, thing: Any, active: bool) -> bool:
        if switchable := is_drawable(thing):
            thing.visible = active
        return switchable


def _is_the_engines(target: object) -> bool:
    packages = {kind.__module__.partition(".")[0] for kind in type(target).__mro__}
    return hasattr(target, "draw") and not packages.isdisjoint({"pyglet", "arcade"})
