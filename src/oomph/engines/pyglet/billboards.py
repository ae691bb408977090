"""Draws particles, ribbons, beams and vanishing targets: one call for each layer."""

from pyglet import gl

from oomph.engines.glsl.dialect import ShaderSource
from oomph.engines.pyglet.canvas import Program, borrowed_state, upload
from oomph.engines.pyglet.view import View
from oomph.stage.graphics import Graphics
from oomph.stage.particles.style import Layer

_ATTRIBUTES = {"vertex": 3, "texel": 2, "paint": 4, "depth": 1}

_BILLBOARDS = ShaderSource(
    """
IN vec3 vertex;
IN vec2 texel;
IN vec4 paint;
uniform mat4 world_to_clip;
OUT vec2 world;
OUT vec2 uv;
OUT vec4 color;

void main() {
    world = vertex.xy;
    uv = texel;
    color = paint;
    gl_Position = world_to_clip * vec4(vertex, 1.0);
}
""",
    """
IN vec2 world;
IN vec2 uv;
IN vec4 color;
uniform sampler2D atlas;
uniform float pixel_art;

void main() {
    vec2 at = uv;
    if (pixel_art > 0.0) {
        // However far the camera is zoomed in, each pixel of the world has one colour.
        vec2 to_middle = inverse(mat2(dFdx(world), dFdy(world))) * (floor(world) + 0.5 - world);
        at += mat2(dFdx(uv), dFdy(uv)) * to_middle;
    }
    result = texture(atlas, at) * color;
}
""",
)


class Billboards:
    """Owns their program, and the graphics card's copy of the atlas."""

    def __init__(self, graphics: Graphics) -> None:
        self._graphics = graphics
        self._program, self._atlas = Program(_BILLBOARDS, _ATTRIBUTES), gl.GLuint()
        gl.glGenTextures(1, self._atlas)
        self._uploaded: object = None

    def draw(self, layer: Layer, view: View) -> None:
        """Both kinds of blending share the call: an additive colour just has no opacity."""
        graphics = self._graphics
        if not len(rows := graphics.triangles(layer)):
            return
        with borrowed_state(gl.GL_DEPTH_TEST):
            if self._uploaded != (wanted := (graphics.atlas_version, graphics.pixel_art)):
                self._uploaded = wanted
                upload(self._atlas.value, graphics.atlas, smooth=not graphics.pixel_art)
            uniforms = {"world_to_clip": view.world_to_clip, "pixel_art": (graphics.pixel_art,)}
            self._program.draw(rows, uniforms, {"atlas": self._atlas.value})

    def delete(self) -> None:
        self._program.delete()
        gl.glDeleteTextures(1, self._atlas)
