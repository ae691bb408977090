"""oomph in an engine that has no adapter: a plain `Feel`, drawn with moderngl.

Click a crate to hit it, right-click it to shatter it, or click beside one for an explosion.
pygame only opens the window. It needs `pip install moderngl pygame-ce`.
"""

import math
from dataclasses import dataclass

import moderngl
import numpy as np
import pygame

import oomph
from oomph import Space, handlers

WIDTH, HEIGHT, CRATE = 960, 540, 80
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)], "f4")

VERTEX = """#version 330
in vec3 position;
in vec2 texel;
in vec4 color;
uniform vec2 eye;
uniform mat2 lens;
out vec2 uv;
out vec4 tint;

void main() {
    uv = texel;
    tint = color;
    gl_Position = vec4(lens * (position.xy - eye), 0.0, 1.0);
}
"""
FRAGMENT = """#version 330
in vec2 uv;
in vec4 tint;
uniform sampler2D image;
uniform vec4 flash;
out vec4 result;

void main() {
    result = texture(image, uv) * tint;
    result.rgb = mix(result.rgb, flash.rgb * result.a, flash.a);
}
"""


@dataclass(eq=False)
class Crate:
    x: float
    y: float


def turn(degrees):
    """Turns row vectors clockwise."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


class Game:
    def __init__(self, context, audio=None):
        self.context = context
        context.enable(moderngl.BLEND)
        context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA  # all is premultiplied
        self.program = context.program(vertex_shader=VERTEX, fragment_shader=FRAGMENT)
        self.buffer = context.buffer(reserve=40, dynamic=True)
        layout = (self.buffer, "3f 2f 4f 4x", "position", "texel", "color")  # 2D needs no depth
        self.vertices = context.vertex_array(self.program, [layout])

        self.pixels = np.full((CRATE, CRATE, 4), (40, 80, 120, 255), np.uint8)
        self.pixels[8:-8, 8:-8] = 70, 130, 180, 255
        self.crate_texture = context.texture((CRATE, CRATE), 4, self.pixels)
        self.crates = [Crate(x, HEIGHT / 2) for x in range(120, WIDTH, 180)]
        self.atlas = self.atlas_version = None

        self.feel = oomph.Feel(audio=audio, space=Space.PLANE)
        self.feel.listener.position = centre = WIDTH / 2, HEIGHT / 2
        self.feel.listener.view_width = WIDTH
        graphics, space = self.feel.graphics, Space.PLANE
        axes = space.right, space.up, space.forward
        graphics.viewpoint = oomph.Viewpoint((*centre, 0), *axes, HEIGHT, (WIDTH, HEIGHT))
        graphics.bounds_of = lambda crate: (crate, (CRATE, CRATE))
        graphics.picture_of = lambda crate: (self.pixels, crate, (CRATE, CRATE))

    def click(self, x, y, shatter=False):
        under = (each for each in self.crates if max(abs(each.x - x), abs(each.y - y)) < CRATE / 2)
        if (crate := next(under, None)) and shatter:
            self.feel.play(handlers.Vanish(style="shatter"), target=crate)
            self.crates.remove(crate)
        else:
            self.feel.play("critical" if crate else "explosion", target=crate, at=(x, y))

    def draw(self):
        frame = self.feel.frame
        lens = turn(frame.roll) * frame.zoom * (2 / WIDTH, 2 / HEIGHT)
        self.program["eye"] = tuple(np.add(self.feel.listener.position, frame.offset))
        self.program["lens"] = tuple(lens.flat)
        self.context.clear(0.1, 0.12, 0.16)
        self.draw_layer("behind")
        for crate in self.crates:
            self.draw_crate(crate, self.feel.look(crate))
        self.draw_layer("front")

    def draw_crate(self, crate, look):
        rows = np.zeros((len(CORNERS), 10), "f4")
        corners = (CORNERS - 0.5) * CRATE * look.scale
        rows[:, :2] = corners @ turn(look.rotation) + (crate.x, crate.y) + look.offset
        rows[:, 3:5], rows[:, 5:9] = CORNERS, look.opacity
        self.send(rows, self.crate_texture, (*look.flash_color, look.flash))

    def draw_layer(self, layer):
        graphics = self.feel.graphics
        if not len(rows := graphics.triangles(layer)):
            return
        if graphics.atlas_version != self.atlas_version:
            if self.atlas:
                self.atlas.release()
            height, width, _ = graphics.atlas.shape
            self.atlas = self.context.texture((width, height), 4, graphics.atlas)
            self.atlas_version = graphics.atlas_version
        self.send(rows, self.atlas)

    def send(self, rows, texture, flash=(0, 0, 0, 0)):
        self.buffer.orphan(rows.nbytes)
        self.buffer.write(rows)
        self.program["flash"] = flash
        texture.use()
        self.vertices.render(vertices=len(rows))


def open_window():
    pygame.display.init()
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MAJOR_VERSION, 3)
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_MINOR_VERSION, 3)
    pygame.display.gl_set_attribute(pygame.GL_CONTEXT_PROFILE_MASK, pygame.GL_CONTEXT_PROFILE_CORE)
    pygame.display.set_mode((WIDTH, HEIGHT), pygame.OPENGL | pygame.DOUBLEBUF)
    return moderngl.create_context()


if __name__ == "__main__":
    game, clock = Game(open_window(), oomph.Audio(space=Space.PLANE)), pygame.time.Clock()
    while not pygame.event.peek(pygame.QUIT):
        for event in pygame.event.get(exclude=pygame.QUIT):
            if event.type == pygame.MOUSEBUTTONDOWN:
                x, y = event.pos
                game.click(x, HEIGHT - y, shatter=event.button == pygame.BUTTON_RIGHT)
        game.feel.update(clock.tick(60) / 1000)
        game.draw()
        pygame.display.flip()
