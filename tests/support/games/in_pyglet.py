import functools
import time

import numpy as np
import pyglet
from pyglet import gl
from pyglet.math import Mat4, Vec3

from oomph import Space
from oomph.engines.pyglet import attach
from support.games import base
from support.games.base import HEIGHT, HERO_SIZE, HUD_SIZE, STEP, WIDTH


@functools.cache
def open_window():
    return pyglet.window.Window(WIDTH, HEIGHT, resizable=True, vsync=False)


def image(pixels):
    height, width, channels = pixels.shape
    data = pyglet.image.ImageData(width, height, "RGBA"[:channels], pixels[::-1].tobytes())
    data.anchor_x, data.anchor_y = width // 2, height // 2
    return data


class WindowGame(base.BaseGame):
    """What arcade's game shares with pyglet's."""

    def point(self, x, y):
        return WIDTH / 2 + x, HEIGHT / 2 + y

    def vector(self, x, y):
        return x, y

    def picture(self):
        width, height = self.window.get_framebuffer_size()
        pixels = np.empty((height, width, 4), np.uint8)
        gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return pixels[::-1, :, :3].astype(int)

    def resize(self, width, height):
        self.window.set_size(width, height)
        for _ in range(5):
            time.sleep(0.02)
            self.window.dispatch_events()
            self.window.flip()


class Game(WindowGame):
    engine_vector = pyglet.math.Vec2

    def __init__(self):
        self.window, self.batch, self.view = open_window(), pyglet.graphics.Batch(), Mat4()
        self.backdrop = self.sprite(base.backdrop(), order=0)
        self.hero = self.sprite(np.full((HERO_SIZE, HERO_SIZE, 3), base.HERO, np.uint8), order=1)
        self.hud = pyglet.shapes.Rectangle(0, HEIGHT - HUD_SIZE, HUD_SIZE, HUD_SIZE, base.HUD)
        self.start(functools.partial(attach, self.window), Space.PLANE)

    def sprite(self, pixels, order):
        group = pyglet.graphics.Group(order)
        return pyglet.sprite.Sprite(image(pixels), *self.point(0, 0), batch=self.batch, group=group)

    def add_wall(self):
        """Hides the right half of the hero."""
        self.wall = self.sprite(np.full((60, 40, 3), base.DARK, np.uint8), order=2)
        self.wall.x += 20

    def add_sprite(self, pixels, angle, order=2):
        sprite = self.sprite(pixels, order)
        sprite.rotation = angle
        return sprite

    def remove_hero(self):
        self.hero.delete()

    def step(self, dt=STEP):
        self.dt = self.feel.update(dt)
        gl.glClearColor(1, 0, 1, 1)
        self.window.clear()
        with self.feel.drawing(self.view):
            self.batch.draw()
        self.hud.draw()

    def move_hero(self, x, y):
        self.hero.x += x
        self.hero.y += y

    def move_camera(self, x, y):
        self.view @= Mat4.from_translation(Vec3(-x, -y, 0))

    def zoom_camera(self, zoom):
        middle = Vec3(*self.point(0, 0), 0)
        self.view = Mat4.from_translation(middle * (1 - zoom)).scale(Vec3(zoom, zoom, 1))

    def draw_hero(self):
        self.hero.draw()

    def state(self):
        hero, window = self.hero, self.window
        own = (hero.position, hero.rotation, hero.scale_x, hero.scale_y, hero.color, hero.visible)
        return own, tuple(self.view), tuple(window.view), tuple(window.projection)

    def close(self):
        self.feel.close()
