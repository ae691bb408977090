"""Lays effects over a picture that the game tone-maps, as simplepbr does.

Inside such a scene no colour comes out as it went in, and white is grey. So the effects are drawn
in a clear buffer of their own, hidden by the scene's depth, and laid over the game's last quad.
"""

from contextlib import ExitStack
from typing import Any

from panda3d import core

from oomph.engines.glsl.dialect import ShaderSource
from oomph.engines.glsl.passes import Size
from oomph.engines.panda3d.buffers import BEFORE_THE_WINDOW, Buffers, cover
from oomph.engines.panda3d.camera import SceneCamera
from oomph.engines.panda3d.meshes import FORCED, PREMULTIPLIED, NodePath, Shaders
from oomph.engines.panda3d.sight import depth_camera, twin

GLAZE = ShaderSource(
    """
IN vec3 vertex;
OUT vec2 uv;

void main() {
    uv = vertex.xy * 0.5 + 0.5;
    gl_Position = vec4(vertex.xy, 0.0, 1.0);
}
""",
    """
IN vec2 uv;
uniform sampler2D glaze;
uniform vec4 glaze_area;

void main() {
    result = texture(glaze, uv * glaze_area.xy);
}
""",
)


def tone_mapped(camera: SceneCamera) -> Any:
    """The properties of the floating-point buffer that the game draws its scene in, or None."""
    outputs = (region.window for region in camera.path.node().display_regions if region.active)
    kinds = (output.get_fb_properties() for output in outputs)
    return next((kind for kind in kinds if kind.float_color), None)


class Glaze:
    """Owns `scene`, which holds the effects, and the quad that shows them."""

    def __init__(self, buffers: Buffers, camera: SceneCamera, shaders: Shaders) -> None:
        self._buffers, self._camera, self._shaders = buffers, camera, shaders
        self.scene = core.NodePath("oomph glaze")
        self._quad = cover(core.NodePath("oomph"))
        self._quad.set_attrib(PREMULTIPLIED, FORCED)
        self._quad.set_bin("unsorted", 0, FORCED)
        self._quad.set_depth_test(False, FORCED)

    def lay(self, cropped: Any, last: NodePath, size: Size, undo: ExitStack) -> None:
        """`cropped` is a lens round the effects, and `last` the camera of the game's last quad."""
        camera, samples = self._camera, tone_mapped(self._camera).multisamples
        buffer = self._buffers.get("glaze", size, depth=True, samples=samples)
        cameras = [depth_camera(camera, cropped, undo), twin(camera, self.scene, undo)]
        buffer.draw(cameras, self._buffers.window.get_sort() + BEFORE_THE_WINDOW - 1, undo)
        self._quad.set_shader(self._shaders[GLAZE], FORCED)
        self._quad.set_shader_inputs(glaze=buffer.color, glaze_area=buffer.area)
        self._quad.reparent_to(last)
        undo.callback(self._quad.detach_node)
