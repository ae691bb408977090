"""Sets up one render of a Panda3D window with every effect in it."""

from contextlib import ExitStack, suppress
from typing import Any

from panda3d import core

from oomph.engines.common import Notices
from oomph.engines.glsl import post
from oomph.engines.glsl.passes import Size, plan
from oomph.engines.panda3d.anatomy import alone
from oomph.engines.panda3d.billboards import BILLBOARDS, Billboards
from oomph.engines.panda3d.boxes import Box
from oomph.engines.panda3d.buffers import Buffers, NoBufferError
from oomph.engines.panda3d.glaze import GLAZE, Glaze, tone_mapped
from oomph.engines.panda3d.hud import hud_of
from oomph.engines.panda3d.meshes import NodePath, Shaders, flat_scene
from oomph.engines.panda3d.nodes import Nodes
from oomph.engines.panda3d.pictures import Portrait, photograph
from oomph.engines.panda3d.pose import Figure, pose
from oomph.engines.panda3d.post import Post
from oomph.engines.panda3d.sight import lens_round
from oomph.engines.panda3d.silhouettes import SILHOUETTE, dress, reach
from oomph.engines.panda3d.text import Lettering
from oomph.stage.frame import Frame
from oomph.stage.graphics import Graphics
from oomph.stage.look import Look


class Renderer:
    """Owns the shaders, the buffers and the display region that the effects need."""

    def __init__(self, window: Any, nodes: Nodes, font: Any, notices: Notices) -> None:
        self.window, self._camera, self._anatomy = window, nodes.camera, nodes.anatomy
        self._unit, self._notices, self._buffers = nodes.unit, notices, Buffers(window)
        self._shaders = Shaders(window, (*post.PROGRAMS, BILLBOARDS, SILHOUETTE, GLAZE))
        self._lettering = Lettering(font, self._shaders.srgb, notices)
        self._billboards = Billboards(self._buffers, self._camera, self._shaders, self._unit)
        self._overlay, overlay_camera = flat_scene()
        self._region = window.make_display_region()
        self._region.set_active(False)
        self._region.set_camera(overlay_camera)
        self._post = Post(self._buffers, self._overlay, self._shaders)
        self._glaze = Glaze(self._buffers, self._camera, self._shaders)

    def prepare(
        self,
        frame: Frame,
        looks: list[tuple[NodePath, Look]],
        graphics: Graphics,
        undo: ExitStack,
    ) -> None:
        """Changes the scene for the coming render. Closing `undo` changes it back."""
        region = self._scene_region()
        if region is None or not all(size := (region.get_pixel_width(), region.get_pixel_height())):
            return
        self._buffers.fit(size)
        # All are measured first, because one may hang from another.
        boxes = [self._anatomy.box(target) for target, _ in looks]
        figures = [
            self._pose(*each, box, size, undo) for each, box in zip(looks, boxes, strict=True)
        ]
        self._camera.shake(frame, self._unit, undo)
        try:
            self._add_to_scene(figures, graphics, region, size, undo)
            self._add_to_screen(frame, region, size, undo)
        except NoBufferError:
            self._notices.cannot_show("a screen effect", "this driver cannot draw to a texture")

    def photograph(self, target: NodePath) -> Portrait | None:
        """A target alone, as the camera sees it now."""
        if target.is_hidden() or not self._shaders:
            return None
        scene, top, box = (
            core.NodePath("oomph portrait"),
            target.get_top(),
            self._anatomy.box(target),
        )
        scene.set_state(top.get_state())
        with ExitStack() as undo, suppress(NoBufferError):
            body = alone(self._anatomy.parts(target, undo), undo)
            body.reparent_to(scene)
            if hud := hud_of(target, self._camera):
                body.set_mat(hud.to_world(self._unit))
            box = box.moved(target.get_mat(top) * body.get_mat())
            return photograph(scene, box, self._camera, self._buffers)
        return None

    def delete(self) -> None:
        self._buffers.delete()
        self.window.remove_display_region(self._region)

    def _pose(self, target: NodePath, look: Look, box: Box, size: Size, undo: ExitStack) -> Figure:
        axes = target.get_top()
        if hud := hud_of(target, self._camera):
            look, axes = hud.flattened(look), hud.square_space(size[0] / size[1], undo)
        figure = Figure(target, box, self._anatomy.parts(target, undo), look)
        pose(figure, axes, self._camera, undo)
        return figure

    def _add_to_scene(
        self, figures: list[Figure], graphics: Graphics, region: Any, size: Size, undo: ExitStack
    ) -> None:
        camera, boxes = self._camera, []
        glazed = region.camera != camera.path and tone_mapped(camera) is not None
        scene = self._glaze.scene if glazed else camera.world
        for figure in figures:
            dressed = figure.look.flash or figure.look.outline or figure.look.ghosts
            if dressed and self._has_glsl("a flash, outline or afterimage"):
                top = figure.target.get_top()
                parent = scene if top == camera.world else top
                dress(figure, parent, self._shaders[SILHOUETTE], size, undo)
                if parent != top:
                    boxes.append(reach(figure))
        if graphics.busy and self._has_glsl("a particle"):
            graphics.viewpoint = camera.viewpoint(size)
            boxes += self._billboards.draw(graphics, scene, undo)
        if glazed and (cropped := lens_round(camera, boxes)):
            self._glaze.lay(cropped, region.camera, size, undo)

    def _add_to_screen(self, frame: Frame, region: Any, size: Size, undo: ExitStack) -> None:
        camera = self._camera
        if frame.has_post or frame.labels:
            self._region.dimensions, self._region.sort = region.dimensions, region.sort
            self._region.set_active(True)
            undo.callback(self._region.set_active, False)
        if frame.labels:
            labels = self._overlay.attach_new_node("labels")
            undo.callback(labels.remove_node)
            self._lettering.draw(frame, camera.project, size, labels)
        if frame.has_post and self._has_glsl("a screen effect"):
            passes = plan(frame, size, camera.project, lens=camera.depth_to_distance)
            self._post.run(passes, region, camera.path, undo)

    def _scene_region(self) -> Any:
        """Where the window shows the camera's scene, directly or through the game's filters."""
        regions = [each for each in self.window.active_display_regions if each.camera]
        own = (each for each in regions if each.camera == self._camera.path)
        return next(own, None) or min(regions, key=lambda each: each.sort, default=None)

    def _has_glsl(self, effect: str) -> bool:
        if not self._shaders:
            self._notices.cannot_show(effect, "this renderer has no GLSL")
        return bool(self._shaders)
