"""Shows a `Feel` of any space on a pygame surface: flat, from the front, and at a usual size.

The `Feel` runs in the game's own axes and units, so every default is the one that the game gets.
Only what is drawn is turned into pixels.
"""

import math
from collections.abc import Sequence

import numpy as np
import pygame
from msgspec.structs import replace
from pygame import Vector2

import oomph
from oomph.base.space import Point, dot, to_point
from oomph.engines.pygame.labels import Labels
from oomph.engines.pygame.looks import draw_look
from oomph.engines.pygame.screen import Screen
from oomph.stage.graphics import Graphics, layout_of
from oomph.stage.particles import SMALLER_IN_3D, Floats, pool_of

_EYE_DISTANCE = 16  # base units, for a kick along the line of sight to show as a zoom


class Projection:
    def __init__(self, feel: oomph.Feel, size: tuple[int, int]) -> None:
        self._feel, self._space = feel, feel.listener.space
        smaller = 1.0 if self._space.dimensions == 2 else SMALLER_IN_3D
        self.magnification = oomph.Space.SCREEN.unit / (self._space.unit * smaller)
        """Pixels to one of the game's units. It makes a preset the same size in every space."""
        self._screen, self._labels = Screen(size, crisp=False, slides=True), Labels(None)

    def to_pixels(self, world: Sequence[float]) -> Vector2:
        """Works for a point or a vector, because the world's origin is at the top left."""
        point = to_point(world)
        flat = Vector2(dot(point, self._space.right), -dot(point, self._space.up))
        return flat * self.magnification

    def to_world(self, pixels: Vector2) -> Point:
        axes = zip(self._space.right, self._space.up, strict=True)
        x, y, z = ((right * pixels.x - up * pixels.y) / self.magnification for right, up in axes)
        return x, y, z

    def blit(
        self, surface: pygame.Surface, image: pygame.Surface, rect: pygame.Rect, target: object
    ) -> None:
        look = self._feel.look(target)
        if look.at_rest:
            surface.blit(image, rect)
            return
        scale, rotation = to_point(look.scale), look.rotation
        if look.facing:
            turn = (self.to_pixels(look.facing) - rect.center).as_polar()[1]
            rotation += turn * look.facing_weight
        flat = replace(
            look,
            dimensions=2,
            offset=tuple(self.to_pixels(look.offset)),
            scale=tuple(abs(dot(scale, axis)) for axis in (self._space.right, self._space.up)),
            rotation=rotation,
            ghosts=[each._replace(offset=self._flat(each.offset)) for each in look.ghosts],
        )
        draw_look(surface, image, rect.topleft, flat, scale=self._screen.scale, crisp=False)

    def apply(self, surface: pygame.Surface) -> None:
        frame, particles = self._feel.frame, self._feel.particles
        nearer = dot(to_point(frame.offset), self._space.forward) / self._space.unit
        flat = replace(
            frame,
            dimensions=2,
            offset=tuple(self.to_pixels(frame.offset)),
            zoom=frame.zoom * math.exp(min(max(nearer / _EYE_DISTANCE, -1), 1)),
            rings=[ring._replace(at=ring.at and self._flat(ring.at)) for ring in frame.rings],
            labels=[label._replace(at=self._flat(label.at)) for label in frame.labels],
        )
        if particles.count:
            graphics = Graphics(pool_of(particles))
            quads = self._flat_rows(layout_of(graphics).quads("front"))
            self._screen.draw_quads(surface, quads, graphics.atlas)
        self._screen.apply(surface, flat)
        self._labels.draw(surface, flat, self._screen)

    def _flat(self, world: Sequence[float]) -> Point:
        return to_point(self.to_pixels(world))

    def _flat_rows(self, rows: Floats) -> Floats:
        matrix = np.transpose([self._flat(axis) for axis in np.eye(3).tolist()])
        flat = rows.copy()
        flat[:12] = (matrix @ rows[:12].reshape(4, 3, -1)).reshape(12, -1)
        return flat
