"""What pyglet and arcade share: a `Feel` that draws in a pyglet window."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pyglet import gl
from pyglet.math import Mat4
from pyglet.window import BaseWindow

from oomph.base import checks
from oomph.base.errors import OomphError
from oomph.base.space import Position, Space
from oomph.engines.common import AttachOptions, EngineFeel, notices_of
from oomph.engines.glsl import capsules
from oomph.engines.glsl.passes import plan, uncovered
from oomph.engines.pyglet.canvas import Program, borrowed_state
from oomph.engines.pyglet.layers import Layers
from oomph.engines.pyglet.looks import PygletDresser
from oomph.engines.pyglet.objects import PygletObjects
from oomph.engines.pyglet.painter import Painter, StandIn, dressed
from oomph.engines.pyglet.post import Post
from oomph.engines.pyglet.rumble import Rumble
from oomph.engines.pyglet.text import Lettering
from oomph.engines.pyglet.view import View
from oomph.engines.pyglet.wardrobe import Wardrobe
from oomph.feel import director_of


class WindowFeel(EngineFeel):
    """Owns everything that oomph holds on the graphics card, and the order of a frame's drawing."""

    def __init__(
        self,
        engine: str,
        window: BaseWindow,
        font: str | None,
        options: AttachOptions,
        objects: type[PygletObjects] = PygletObjects,
    ) -> None:
        if not isinstance(window, BaseWindow) or window.context is None:
            raise checks.wrong("window", "an open window", window)
        font = None if font is None else checks.instance("font", font, str)
        super().__init__(engine, Space.PLANE, objects(self._place), **options)
        notices = notices_of(self)
        self._window, self._shown = window, director_of(self)
        self._lettering, self._rumble = Lettering(font, notices), Rumble(notices)
        self._layers, self._wardrobe = Layers(self._paint), Wardrobe(self, self._paint, notices)
        self._wardrobe.dressers.append(PygletDresser(window, self._paint, self._layers))
        window.switch_to()
        with borrowed_state():
            self._post, self._painter = Post(), Painter()
            self._capsules = Program(capsules.CAPSULES, capsules.ATTRIBUTES)
        self._centred = self.listener.position
        self._view: View | None = None  # the world's, as last drawn
        self._followed: object = None
        self._follow_view()

    def update(self, dt: float) -> float:
        """Moves on by `dt` real seconds, and returns the game's own: 0 during a hit stop."""
        game_dt = EngineFeel.update(self, dt)
        if not self._shown.idle or self._wardrobe.watching or self._layers:
            self._wardrobe.watch()
            self._layers.prune()
        wanted = self._shown.stage.frame.rumble
        if wanted or self._rumble.running:
            self._rumble.update(wanted)
        return game_dt

    @property
    def pads(self) -> dict[int, Any]:
        """Each player's open `Controller`, by the player's number, for rumble."""
        return self._rumble.pads

    def close(self) -> None:
        """Stops everything, and frees what it holds on the graphics card."""
        if not self._shown.closed and self._window.context is not None:
            self._window.switch_to()
            self._layers.prune(every=True)
            for held in (self._post, self._painter, self._capsules):
                held.delete()
        self._rumble.update({})
        super().close()
        self._wardrobe.watch()

    @contextmanager
    def _draw_world(self) -> Iterator[None]:
        if self._wardrobe.in_block:
            raise OomphError("feel.drawing() is already open; put the whole world in one block")
        with self._wardrobe.world():
            yield
        if not self._shown.closed:
            self._follow_view()
            if not self.at_rest and (view := View(self._window)):
                self._draw_effects(view)

    def _place(self, thing: Any) -> Position | None:
        """The middle of a target. For one on the HUD, the point of the world that it covers."""
        if (box := self._wardrobe.box(thing)) is None:
            return None
        if self._view and self._wardrobe.on_hud(thing):
            return self._view.under(box.x / self._window.width, box.y / self._window.height)
        return box.x, box.y

    def _follow_view(self) -> None:
        matrices = (self._window.view, self._window.projection)
        if matrices != self._followed and (view := View(self._window)):
            self._followed, self._view = matrices, view
            view.turn(self.listener)
            if self.listener.position == self._centred:  # else the game has put it elsewhere
                self.listener.position = self._centred = view.centre

    def _draw_effects(self, view: View) -> None:
        frame = self.frame
        if self.particles.count:
            screen = (view.size[0] / 2, view.size[1] / 2, view.pixels_per_unit)
            with borrowed_state(gl.GL_DEPTH_TEST):
                over = gl.GL_ONE_MINUS_SRC_ALPHA
                gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, over, gl.GL_ONE, over)
                uniforms = {"world_to_clip": view.world_to_clip, "screen": screen}
                self._capsules.draw(capsules.vertices(self.particles), uniforms, {})
        if passes := plan(frame, view.size, view.project, camera=view.shake(frame)):
            self._post.run(passes, view.viewport)
        if frame.labels:
            clear = uncovered(frame)
            faded = (label._replace(opacity=label.opacity * clear) for label in frame.labels)
            figures = (each for label in faded for each in self._lettering.figures(label, view))
            self._painter.draw(figures, Mat4(), gl.GL_DEPTH_TEST)

    def _paint(self, stand_ins: Iterable[StandIn]) -> None:
        if not self._shown.closed and (view := View(self._window)):
            figures = (dressed(body, look, view.size) for body, look in stand_ins)
            self._painter.draw(figures, view.world_to_clip)
