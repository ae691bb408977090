"""Runs the post shader between a Panda3D scene and its 2D layers.

While an effect shows, whatever the window's 3D region would have drawn goes to a buffer instead.
If the game has a FilterManager, that is the manager's last quad. So oomph comes after the game's
own filters, whenever those are made or removed, and at rest it is not there at all.
"""

from contextlib import ExitStack
from typing import Any

import numpy as np
from panda3d import core

from oomph.engines.glsl.passes import DEPTH, SCENE, Pass, Size
from oomph.engines.panda3d.meshes import Mesh, NodePath, Shaders, flat_scene

_COVER = np.array([(-1, -1, 0), (3, -1, 0), (-1, 3, 0)], np.float32)
_FIRST_SORT = -9  # after shadow maps, which Panda3D draws at −10, and before the window


class NoBufferError(Exception):
    """The driver cannot draw to a texture."""


def cover(parent: NodePath) -> NodePath:
    """A triangle over the whole screen."""
    mesh = Mesh({"vertex": 3})
    mesh.fill(_COVER)
    mesh.path.reparent_to(parent)
    return mesh.path


class _Buffer:
    """A picture to draw into: either a scene, with its depth, or one pass."""

    def __init__(self, window: Any, size: Size, holds_scene: bool) -> None:
        screen, wanted = window.get_fb_properties(), core.FrameBufferProperties()
        wanted.set_rgba_bits(8, 8, 8, 8)
        wanted.srgb_color = screen.srgb_color
        if holds_scene:
            wanted.depth_bits, wanted.stencil_bits = 24, screen.stencil_bits
            wanted.multisamples = screen.multisamples
        self.output = window.get_engine().make_output(
            window.get_pipe(),
            "oomph",
            0,
            wanted,
            core.WindowProperties.size(*size),
            core.GraphicsPipe.BF_refuse_window,
            window.get_gsg(),
            window,
        )
        if self.output is None:
            raise NoBufferError
        self.output.set_active(False)
        self.region = self.output.make_display_region()
        self.color = self._texture(core.GraphicsOutput.RTP_color, core.SamplerState.FT_linear)
        if holds_scene:
            self.depth = self._texture(core.GraphicsOutput.RTP_depth, core.SamplerState.FT_nearest)
        else:
            root, self.camera = flat_scene()
            self.cover = cover(root)
        padded = size
        if core.Texture.get_textures_power_2() != core.ATS_none:
            padded = (core.Texture.up_to_power_2(size[0]), core.Texture.up_to_power_2(size[1]))
        self.area = (size[0] / padded[0], size[1] / padded[1], 1 / size[0], 1 / size[1])

    def draw(self, camera: NodePath, sort: int, undo: ExitStack) -> None:
        """Draws what a camera sees in the coming render."""
        self.output.set_sort(sort)
        self.region.set_camera(camera)
        self.output.set_active(True)
        undo.callback(self.output.set_active, False)
        undo.callback(self.region.set_camera, core.NodePath())

    def delete(self) -> None:
        self.output.clear_render_textures()
        self.output.get_engine().remove_window(self.output)

    def _texture(self, plane: int, scaling: int) -> Any:
        texture = core.Texture("oomph")
        texture.minfilter = texture.magfilter = scaling
        texture.wrap_u = texture.wrap_v = core.SamplerState.WM_clamp
        self.output.add_render_texture(texture, core.GraphicsOutput.RTM_bind_or_copy, plane)
        return texture


class Post:
    def __init__(self, window: Any, overlay: NodePath, shaders: Shaders) -> None:
        self._window, self._shaders = window, shaders
        self._buffers: dict[tuple[str, Size], _Buffer] = {}
        self._screen = cover(overlay)
        self._screen.hide()

    def run(self, passes: list[Pass], region: Any, camera: NodePath, undo: ExitStack) -> None:
        """Sets up the passes for the coming render, in place of `region`."""
        size, sort = passes[-1].size, self._window.get_sort() + _FIRST_SORT
        if (SCENE, size) not in self._buffers:
            self.delete()
        scene = depth = self._draw_scene(SCENE, size, region, region.get_camera(), undo)
        if region.get_camera() != camera and DEPTH in passes[-1].inputs.values():
            # The game's filters keep their depth to themselves.
            depth = self._draw_scene(DEPTH, size, region, camera, undo)
        drawn = {SCENE: (scene.color, scene.area), DEPTH: (depth.depth, depth.area)}
        for order, step in enumerate(passes[:-1], 1):
            buffer = self._buffer(step.name, step.size)
            self._feed(buffer.cover, step, drawn)
            buffer.draw(buffer.camera, sort + order, undo)
            drawn[step.name] = (buffer.color, buffer.area)
        self._feed(self._screen, passes[-1], drawn)
        self._screen.show()
        region.set_active(False)
        undo.callback(self._screen.hide)
        undo.callback(region.set_active, True)

    def delete(self) -> None:
        while self._buffers:
            self._buffers.popitem()[1].delete()

    def _draw_scene(
        self, name: str, size: Size, region: Any, camera: NodePath, undo: ExitStack
    ) -> _Buffer:
        buffer = self._buffer(name, size)
        clearer = region if region.get_clear_color_active() else self._window
        buffer.output.set_clear_color(clearer.get_clear_color())
        buffer.output.set_clear_color_active(True)
        buffer.output.set_clear_depth_active(True)
        buffer.output.set_clear_stencil_active(True)
        buffer.draw(camera, self._window.get_sort() + _FIRST_SORT, undo)
        return buffer

    def _buffer(self, name: str, size: Size) -> _Buffer:
        if (name, size) not in self._buffers:
            self._buffers[name, size] = _Buffer(self._window, size, name in (SCENE, DEPTH))
        return self._buffers[name, size]

    def _feed(self, quad: NodePath, step: Pass, drawn: dict[str, tuple[Any, Any]]) -> None:
        inputs: dict[str, Any] = dict(step.uniforms)
        for sampler, name in step.inputs.items():
            inputs[sampler], inputs[f"{sampler}_area"] = drawn[name]
        quad.set_shader(self._shaders[step.source])
        quad.set_shader_inputs(**inputs)
