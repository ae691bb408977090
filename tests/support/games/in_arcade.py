import functools

import arcade
from PIL import Image

from oomph import Space
from oomph.engines.arcade import attach
from support.games import base
from support.games.base import HEIGHT, HERO_SIZE, HUD_SIZE, STEP, WIDTH
from support.games.in_pyglet import WindowGame


@functools.cache
def open_window():
    return arcade.Window(WIDTH, HEIGHT, resizable=True)


class Game(WindowGame):
    pixelated = True

    def __init__(self):
        self.window, self.camera = open_window(), arcade.Camera2D()
        self.scene = arcade.Scene()
        self.add("backdrop", Image.fromarray(base.backdrop()).convert("RGBA"))
        self.hero = self.add("heroes", Image.new("RGBA", (HERO_SIZE, HERO_SIZE), base.HERO))
        self.start(functools.partial(attach, self.window), Space.PLANE)

    def add(self, layer, image):
        texture = arcade.Texture(image, hit_box_algorithm=arcade.hitbox.algo_bounding_box)
        sprite = arcade.Sprite(texture, 1, *self.point(0, 0))
        self.scene.add_sprite(layer, sprite)
        return sprite

    def add_wall(self):
        """Hides the right half of the hero."""
        self.add("walls", Image.new("RGBA", (40, 60), base.DARK)).center_x += 20

    def add_sprite(self, pixels, angle, order=2):
        sprite = self.add(f"layer {order}", Image.fromarray(pixels))
        sprite.angle = angle
        return sprite

    def remove_hero(self):
        self.hero.kill()

    def step(self, dt=STEP):
        self.dt = self.feel.update(dt)
        self.window.clear(base.CLEAR)
        with self.feel.drawing(self.camera):
            self.scene.draw(pixelated=self.pixelated)
        arcade.draw_lbwh_rectangle_filled(0, HEIGHT - HUD_SIZE, HUD_SIZE, HUD_SIZE, base.HUD)

    def resize(self, width, height):
        super().resize(width, height)
        self.camera.match_window()

    def move_hero(self, x, y):
        self.hero.center_x += x
        self.hero.center_y += y

    def move_camera(self, x, y):
        self.camera.position += (x, y)

    def zoom_camera(self, zoom):
        self.camera.zoom = zoom

    def draw_hero(self):
        self.scene["heroes"].draw()

    def state(self):
        hero, camera = self.hero, self.camera
        own = (hero.position, hero.angle, hero.size, hero.color, hero.visible, hero.left, hero.top)
        return own, tuple(camera.position), camera.angle, camera.zoom

    def close(self):
        self.feel.close()
