"""Draws what a sprite cannot draw for itself: a flash, an outline and afterimages."""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from oomph.engines.glsl import outline
from oomph.engines.glsl.dialect import ShaderSource
from oomph.engines.glsl.passes import Size
from oomph.engines.pyglet.canvas import Program
from oomph.stage.look import Look
from oomph.stage.particles import Floats

QUAD = [0, 1, 2, 0, 2, 3]
"""The two triangles of four corners."""

_ATTRIBUTES = {"vertex": 3, "texel": 2, "paint": 4, "cover": 4, "nudge": 2}
_XY, _ALPHA, _COVER, _NUDGE = slice(0, 2), 8, slice(9, 13), slice(13, 15)

_FIGURES = ShaderSource(
    """
IN vec3 vertex;
IN vec2 texel;
IN vec4 paint;
IN vec4 cover;
IN vec2 nudge;
uniform mat4 world_to_clip;
OUT vec2 uv;
OUT vec4 color;
OUT vec4 flash;

void main() {
    uv = texel;
    color = paint;
    flash = cover;
    gl_Position = world_to_clip * vec4(vertex, 1.0);
    gl_Position.xy += nudge * gl_Position.w;
}
""",
    """
IN vec2 uv;
IN vec4 color;
IN vec4 flash;
uniform sampler2D image;
uniform float textured;

void main() {
    // pyglet's textures repeat, so a sprite's feet would leave a line of outline over its head.
    vec2 edge = 0.5 / max(vec2(textureSize(image, 0)), 1.0);
    vec2 inside = floor(uv) + clamp(fract(uv), edge, 1.0 - edge);
    vec4 own = color * mix(vec4(1.0), texture(image, inside), textured);
    if (own.a == 0.0) discard;
    result = vec4(mix(own.rgb, flash.rgb, flash.a), own.a);
}
""",
)


class Figure(NamedTuple):
    """Triangles that share a texture. Texture 0 means plain colour."""

    texture: int
    rows: Floats


def figure(texture: int, points: ArrayLike, texels: ArrayLike, colors: ArrayLike) -> Figure:
    """Takes x, y and z for each vertex, and u, v and a colour either for each or for all."""
    places = np.asarray(points, np.float32)
    rows = np.zeros((len(places), sum(_ATTRIBUTES.values())), np.float32)
    rows[:, 0:3], rows[:, 3:5], rows[:, 5:9] = places, texels, colors
    return Figure(texture, rows)


def dressed(body: Figure, look: Look, screen: Size) -> Figure:
    """The afterimages, the outline, and then the body with its flash."""
    nudges = outline.ring(look.outline, screen) if look.outline else []
    layers = np.repeat(body.rows[None], len(look.ghosts) + len(nudges) + 1, axis=0)
    for layer, ghost in zip(layers, look.ghosts, strict=False):
        layer[:, _XY] += np.subtract(ghost.offset, look.offset)
        layer[:, _COVER] = (*ghost.color, outline.GHOST_TINT)
        layer[:, _ALPHA] *= ghost.opacity
    if nudges:
        copies = layers[len(look.ghosts) : -1]
        copies[:, :, _COVER] = (*look.outline_color, 1.0)
        copies[:, :, _NUDGE] = np.array(nudges)[:, None]
        # The copies pile up, so each has to fade faster than the body does.
        copies[:, :, _ALPHA] **= 4
    layers[-1, :, _COVER] = (*look.flash_color, look.flash)
    return Figure(body.texture, layers.reshape(-1, layers.shape[2]))


def needs_painter(look: Look) -> bool:
    return bool(look.visible and (look.flash or look.outline or look.ghosts))


class Painter:
    def __init__(self) -> None:
        self._program = Program(_FIGURES, _ATTRIBUTES)

    def draw(self, figures: Iterable[Figure], world_to_clip: Sequence[float]) -> None:
        for texture, run in itertools.groupby(figures, key=lambda each: each.texture):
            uniforms = {"world_to_clip": tuple(world_to_clip), "textured": (float(texture > 0),)}
            rows = np.concatenate([each.rows for each in run])
            self._program.draw(rows, uniforms, {"image": texture})

    def delete(self) -> None:
        self._program.delete()
