"""Sets up one render of a Panda3D window with every effect in it."""

from contextlib import ExitStack
from typing import Any

from panda3d import core

from oomph.engines.common import Notices
from oomph.engines.glsl import capsules, post
from oomph.engines.glsl.passes import Size, plan
from oomph.engines.panda3d.meshes import FORCED, Mesh, NodePath, Shaders, flat_scene
from oomph.engines.panda3d.nodes import Nodes
from oomph.engines.panda3d.pose import Figure, pose
from oomph.engines.panda3d.post import NoBufferError, Post
from oomph.engines.panda3d.silhouettes import SILHOUETTE, dress
from oomph.engines.panda3d.text import Lettering
from oomph.stage.frame import Frame
from oomph.stage.look import Look
from oomph.stage.particles import Particles

_NO_GLSL = "this renderer has no GLSL"


class Renderer:
    """Owns the shaders, the buffers and the display region that the effects need."""

    def __init__(self, window: Any, nodes: Nodes, unit: float, font: Any, notices: Notices) -> None:
        self.window, self._camera, self._anatomy = window, nodes.camera, nodes.anatomy
        self._unit, self._report = unit, notices.cannot_show
        self._shaders = Shaders(window, (*post.PROGRAMS, capsules.CAPSULES, SILHOUETTE))
        self._lettering = Lettering(font, self._shaders.srgb, notices)
        self._sparks = Mesh(capsules.ATTRIBUTES)
        self._sparks.path.set_transparency(core.TransparencyAttrib.M_alpha)
        self._sparks.path.set_bin("unsorted", 0)
        self._overlay, overlay_camera = flat_scene()
        self._region = window.make_display_region()
        self._region.set_active(False)
        self._region.set_camera(overlay_camera)
        self._post = Post(window, self._overlay, self._shaders)

    def prepare(
        self,
        frame: Frame,
        looks: list[tuple[NodePath, Look]],
        particles: Particles,
        undo: ExitStack,
    ) -> None:
        """Changes the scene for the coming render. Closing `undo` changes it back."""
        region = self._scene_region()
        if region is None or not all(size := (region.get_pixel_width(), region.get_pixel_height())):
            return
        anatomy = self._anatomy
        boxes = [anatomy.box(target) for target, _ in looks]
        figures = [
            Figure(target, anatomy.parts(target, undo), box, look)
            for (target, look), box in zip(looks, boxes, strict=True)
        ]
        for figure in figures:
            pose(figure, self._camera, undo)
        self._camera.shake(frame, self._unit, undo)
        for figure in figures:
            dressed = figure.look.flash or figure.look.outline or figure.look.ghosts
            if dressed and self._has_glsl("a flash, outline or afterimage"):
                dress(figure, self._shaders[SILHOUETTE], size, undo)
        if particles.count and self._has_glsl("a particle"):
            self._add_particles(particles, size, undo)
        if frame.has_post or frame.labels:
            self._region.dimensions, self._region.sort = region.dimensions, region.sort
            self._region.set_active(True)
            undo.callback(self._region.set_active, False)
        if frame.has_post and self._has_glsl("a screen effect"):
            passes = plan(frame, size, self._camera.project, lens=self._camera.depth_to_distance)
            try:
                self._post.run(passes, region, self._camera.path, undo)
            except NoBufferError:
                self._report("a screen effect", "this driver cannot draw to a texture")
        if frame.labels:
            labels = self._overlay.attach_new_node("labels")
            undo.callback(labels.remove_node)
            self._lettering.draw(frame, self._camera.project, size, labels)

    def delete(self) -> None:
        self._post.delete()
        self.window.remove_display_region(self._region)

    def _scene_region(self) -> Any:
        """Where the window shows the camera's scene, directly or through the game's filters."""
        regions = [each for each in self.window.active_display_regions if each.camera]
        own = (each for each in regions if each.camera == self._camera.path)
        return next(own, None) or min(regions, key=lambda each: each.sort, default=None)

    def _has_glsl(self, effect: str) -> bool:
        if not self._shaders:
            self._report(effect, _NO_GLSL)
        return bool(self._shaders)

    def _add_particles(self, particles: Particles, size: Size, undo: ExitStack) -> None:
        self._sparks.fill(capsules.vertices(particles))
        path, (across, up) = self._sparks.path, (size[0] / 2, size[1] / 2)
        path.set_shader(self._shaders[capsules.CAPSULES], FORCED)
        path.set_shader_input("screen", (across, up, up * self._camera.magnification))
        # Or the sparks of a hit would start out hidden inside whatever was hit.
        path.set_shader_input("lift", (*-self._camera.forward, self._unit))
        path.reparent_to(self._camera.world, FORCED)
        undo.callback(path.detach_node)
