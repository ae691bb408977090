"""pygame's `Backend`. It draws on the surface that the game has handed to the current call."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import pygame

from oomph.core.platform import replaceable
from oomph.core.space import HudPoint, Point, Position, Space, to_point
from oomph.engines.pygame import objects
from oomph.engines.pygame.fills import Fills
from oomph.engines.pygame.font import Font
from oomph.engines.pygame.images import NOTHING, canvas_of, picture_on, rgba_of
from oomph.engines.pygame.looks import LookPainter
from oomph.engines.pygame.overdraw import BoundedPainter
from oomph.engines.pygame.projected_particles import XS, YS, projected_quads
from oomph.engines.pygame.shapes import Shapes
from oomph.engines.pygame.sprites import Sprites
from oomph.engines.pygame.target_snapshots import Snapshot, TargetSnapshots
from oomph.engines.pygame.view import View
from oomph.stage.backend import Backend
from oomph.stage.frame import Frame
from oomph.stage.graphics import Texture
from oomph.stage.labels.font import Coverage, FontFile
from oomph.stage.labels.text import TextRun
from oomph.stage.look import Look
from oomph.stage.particles import Floats
from oomph.stage.particles.images import Pixels
from oomph.stage.particles.style import Layer
from oomph.stage.screen import Screen
from oomph.stage.viewpoint import Viewpoint


class SurfaceBackend(Backend):
    """Draws quads, screen effects and text on `surface`. It knows nothing of the game."""

    name, space = "pygame", Space.SCREEN
    shaping_remedy = "install pygame-ce from its wheel"

    def __init__(self, font: FontFile = None) -> None:
        self.surface = NOTHING
        self.text = Font(font)
        self.looks = LookPainter()
        self._bounded = BoundedPainter(self.looks.effects)
        self._moved_picture = False

    def draw_quads(
        self,
        quads: Floats,
        texture: Texture,
        origin: tuple[float, float] = (0, 0),
        zoom: tuple[float, float] = (1, 1),
    ) -> None:
        """A corner is drawn at (corner − origin) × zoom."""
        if quads.size:
            picture = picture_on(self.surface, not texture.smooth)
            bounded = texture.name == "particles" and not self.surface.get_flags() & pygame.SRCALPHA
            painter = self._bounded if bounded else self.looks.effects
            painter.draw_quads(picture, quads, texture.pixels, origin, zoom)

    def draw_labels(self, quads: Floats, texture: Texture) -> None:
        if (canvas := canvas_of(self.surface)) is None:
            self.draw_quads(quads, texture)
        else:
            self.looks.batch.draw_labels(canvas, quads, texture.pixels)

    def caption_area(self) -> tuple[int, int]:
        return self.surface.get_size()

    def move_picture_under(
        self, quads: Floats, frame: Frame, shift: tuple[int, int], crisp: bool
    ) -> None:
        """Call it before drawing quads that are in pixels. The camera's move fills what it uncovers
        with a mirror image, which must not show sparks flying back in. So this makes that move
        early, and carries the quads along."""
        size, xs, ys = self.surface.get_size(), quads[XS], quads[YS]
        move = Screen(
            Frame(2, roll=frame.roll, zoom=frame.zoom), size, lambda _: None, shift, crisp
        )
        if not (move.moves and quads.size):
            return
        # Other effects would then take a second pass, which only a quad in the mirror is worth.
        if frame.has_post and not move.mirrors(xs, ys):
            return
        self.draw_screen(move)
        quads[XS], quads[YS] = move.moved(xs, ys)
        self._moved_picture = True

    def draw_screen(self, screen: Screen) -> None:
        moved, self._moved_picture = self._moved_picture, False
        if screen.frame.has_post or not moved:
            values = (screen.after_move() if moved else screen).values()
            self.looks.effects.apply(picture_on(self.surface, screen.crisp), values)

    def render_text(self, run: TextRun, height: int, smooth: bool) -> Coverage:
        return self.text.render(run, height, smooth)

    def can_shape(self, run: TextRun) -> bool:
        return self.text.can_shape(run)

    def has_glyph(self, character: str) -> bool:
        return self.text.has_glyph(character)

    def read_image(self, source: Any) -> Pixels | None:
        if not isinstance(source, pygame.Surface):
            return None
        return rgba_of(
            self.looks.flattened([(source, (0, 0, *source.get_size()), 0)], source.get_rect())
        )


class PygameBackend(SurfaceBackend):
    """Adds the game's view, its sprites and its pads."""

    look_remedy = "draw it with feel.blit or feel.draw, or inside `with feel.shapes(...)`"

    def __init__(self, view: View, font: FontFile) -> None:
        super().__init__(font)
        self.view = view
        self.targets = TargetSnapshots(view, self.looks)
        self.sprites = Sprites(view, self.targets.log, self.looks)
        self._fills = Fills(view, self.targets.log)
        self.shapes = Shapes(view, self.sprites, self.targets)

    def viewpoint(self) -> Viewpoint | None:
        return self.view.viewpoint()

    def ears(self, view: Viewpoint) -> Point:
        return self.view.centre

    def view_width(self, view: Viewpoint) -> float:
        return (self.view.extent or view.size)[0]

    def view_size(self) -> tuple[float, float]:
        # Pygame Zero's window has this size until the game has loaded.
        if self.view.size == (100, 100) and "pgzero.game" in sys.modules:
            game = sys.modules["__main__"]
            return getattr(game, "WIDTH", 800), getattr(game, "HEIGHT", 600)
        return self.view.size

    def beyond_view(self, point: Point) -> float:
        """Under a projection, what is out of sight counts by its distance from the listener."""
        view = self.view
        spot = view.projection and view.drawn(point)
        if spot and 0 <= spot[0] <= view.size[0] and 0 <= spot[1] <= view.size[1]:
            return 0.0
        return super().beyond_view(point)

    def as_seen(self, direction: Point, at: Point) -> Point | None:
        return direction if self.view.projection is None else self.view.heading(direction, at)

    def project(self, points: Floats, frame: Frame, anchors: Floats | None = None) -> Floats:
        view = self.view
        if view.projection is None:
            return (
                (points[:, :2] - view.drawing_origin) * view.zoom if view.moves else points[:, :2]
            )
        starts = points if anchors is None else anchors
        spots = map(view.drawn, points.tolist(), starts.tolist())
        return np.array([spot[:2] if spot else (np.nan, np.nan) for spot in spots])

    def shift(self, frame: Frame) -> tuple[int, int]:
        return self.view.camera_offset if self.view.moves_picture and any(frame.offset) else (0, 0)

    def locate(self, thing: Any) -> Position | None:
        area = self.targets.hud_area(thing)
        found = self._on_hud(area) if area else objects.own_position(thing)
        return super().locate(thing) if found is None else found

    def _on_hud(self, area: pygame.Rect) -> Position:
        """The point of the world that it covers, which under a projection is a guess. If the game
        calls `finish`, effects there are drawn on the HUD itself."""
        view, (x, y) = self.view, area.center
        if view.projection or not all(view.zoom):
            covered = to_point(view.listener.position)
        else:
            covered = view.origin[0] + x / view.zoom[0], view.origin[1] + y / view.zoom[1], 0.0
        if not view.compositor.covers_hud:
            return covered
        (width, height), flat = view.size, self.graphics.hud_view
        unit = flat.height / flat.size[1]
        place = (x - width / 2) * unit, (y - height / 2) * unit, 0.0
        return HudPoint(covered, place, (area.width * unit, area.height * unit, 0.0))

    def centre_of(self, target: Any) -> Point | None:
        centre = self.targets.centre_of(target)
        # An impulse strikes at the play's place, which for a body has to be in its own units.
        return centre if centre and self.body_of(target) is None else None

    def in_game(self, target: Any) -> bool:
        return not isinstance(target, pygame.sprite.Sprite) or pygame.sprite.Sprite.alive(target)

    def shows_look(self, target: Any) -> bool:
        log = self.targets.log
        return bool(log.latest(target) or log.on_hud(target))

    def bounds_of(self, target: Any) -> tuple[Position, Position] | None:
        return self.targets.bounds_of(target)

    def pixels_of(self, target: Any) -> tuple[float, float, float, float] | None:
        area = self.targets.displaced_area(target)
        return (area.x, area.y, area.width, area.height) if area else None

    def fill_of(self, target: Any) -> float:
        return self._fills.of(target)

    def snapshot(self, target: Any, previous: Any) -> Snapshot | None:
        # A sprite that is in no group was killed just now, unless the game always draws it itself.
        known = self.sprites.draws_groups or self.targets.log.classes
        return self.targets.take(target) if known or objects.groups_of(target) else None

    def is_drawn(self, target: Any, snapshot: Snapshot) -> bool:
        return self.targets.is_drawn(target, snapshot)

    def picture_of(self, snapshot: Snapshot) -> tuple[Pixels, Position, tuple[float, float]] | None:
        return self.targets.picture_of(snapshot)

    def switch(self, thing: Any, active: bool) -> bool:
        return objects.switch(thing, active)

    def draw_particles(self, layer: Layer) -> None:
        view, graphics = self.view, self.graphics
        if view.projection is None:
            quads, origin, zoom = graphics.quads(layer), view.drawing_origin, view.zoom
        else:
            quads, origin, zoom = projected_quads(graphics, layer, view), (0, 0), (1, 1)
        if layer == "front" and quads.size and (frame := view.compositor.frame).moves_camera:
            for axis, rows in enumerate((XS, YS)):
                quads[rows] = (quads[rows] - origin[axis]) * zoom[axis]
            origin, zoom = (0, 0), (1, 1)
            self.move_picture_under(quads, frame, self.shift(frame), view.crisp)
        self.draw_quads(quads, graphics.texture, origin, zoom)

    def draw_hud_quads(self, quads: Floats, texture: Texture) -> None:
        if texture.name != "particles":
            self.draw_labels(quads, texture)
            return
        width, height = self.view.size
        zoom = height / self.graphics.hud_view.height
        self.draw_quads(quads, texture, (-width / 2 / zoom, -height / 2 / zoom), (zoom, zoom))

    def draw_snapshots(self, snapshots: Sequence[tuple[Snapshot, Look]]) -> None:
        for snapshot, look in snapshots:
            self.sprites.draw_snapshot(self.surface, snapshot, look)

    def find_pad(self, player: int) -> Any:
        if pygame.joystick.get_init() and player < pygame.joystick.get_count():
            try:
                return pygame.joystick.Joystick(player)
            except pygame.error:  # it has just been unplugged
                pass
        return None

    def run_motors(self, pad: Any, low: float, high: float, seconds: float) -> bool:
        try:
            rumble(pad, low, high, seconds)
        except pygame.error:  # it was unplugged, or pygame has quit
            return False
        return True


@replaceable("gamepads")
def rumble(pad: Any, low: float, high: float, seconds: float) -> None:
    pad.rumble(low, high, round(1000 * seconds))
