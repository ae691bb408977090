"""Shows a `Look` on a node path, for the length of one render.

Transforms and states are immutable in Panda3D, so putting the old one back is exact. A flash, an
outline and afterimages are extra instances of the node with a shader of their own, which is why
they work whatever shader, lights or material the node has.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from panda3d import core

from oomph.engines.glsl import outline
from oomph.engines.glsl.dialect import ShaderSource
from oomph.engines.glsl.passes import Size
from oomph.engines.panda3d.camera import SceneCamera
from oomph.engines.panda3d.meshes import FORCED, NodePath, Shaders
from oomph.engines.panda3d.physics import is_body
from oomph.stage.look import Look

SILHOUETTE = ShaderSource(
    """
IN vec4 vertex;
IN vec4 p3d_Color;
IN vec2 p3d_MultiTexCoord0;
uniform mat4 world_to_clip;
uniform mat4 p3d_TextureMatrix;
uniform vec4 p3d_ColorScale;
uniform vec3 oomph_nudge;
OUT vec2 uv;
OUT vec4 color;

void main() {
    uv = (p3d_TextureMatrix * vec4(p3d_MultiTexCoord0, 0.0, 1.0)).xy;
    color = p3d_Color * p3d_ColorScale;
    gl_Position = world_to_clip * vertex;
    gl_Position.xyz += oomph_nudge * gl_Position.w;
}
""",
    """
IN vec2 uv;
IN vec4 color;
uniform sampler2D p3d_Texture0;
uniform vec4 oomph_paint;
uniform float oomph_cover; // how much of the node's own colour the paint hides

void main() {
    vec4 own = color * texture(p3d_Texture0, uv);
    result = vec4(mix(own.rgb, oomph_paint.rgb, oomph_cover), own.a * oomph_paint.a);
}
""",
)

_ROUNDING = 2e-6  # how far apart in depth two shaders may put the same vertex
_SMALLEST_SCALE = 1e-3  # Panda3D cannot invert a flat transform


class Looks:
    def __init__(self, camera: SceneCamera, shaders: Shaders) -> None:
        self._camera, self._shaders = camera, shaders

    def pose(self, target: NodePath, look: Look, undo: ExitStack) -> None:
        """Moves, scales, turns, fades and hides a target until `undo` closes."""
        parts = list(self._parts(target))
        moved = any(look.offset) or look.rotation or look.facing or set(look.scale) != {1.0}
        change = self._change(target, parts, look) if moved and parts else None
        for part in parts:
            node = part.node()
            if change:
                undo.callback(node.set_transform, node.get_transform())
                part.set_mat(part.get_top(), part.get_mat(part.get_top()) * change)
            if not look.visible and not node.is_overall_hidden():
                undo.callback(node.set_overall_hidden, False)
                node.set_overall_hidden(True)
            if look.opacity < 1:
                _fade(part, look.opacity, undo)

    def carry(self, move: Any, undo: ExitStack) -> None:
        """Takes what the camera holds along with a kick, or a gun would leap out of the picture."""
        camera = self._camera
        if camera.rig.is_ancestor_of(camera.path):
            for part in self._parts(camera.rig):
                undo.callback(part.node().set_transform, part.node().get_transform())
                step = part.get_parent().get_relative_vector(camera.world, move)
                part.node().set_transform(part.get_transform().set_pos(part.get_pos() + step))

    def dress(self, target: NodePath, look: Look, screen: Size, undo: ExitStack) -> None:
        """Adds a target's afterimages, outline and flash. Call it once every target is posed."""
        if not look.visible or target.is_hidden() or target.is_stashed():
            return
        body, top = core.NodePath("oomph body"), target.get_top()
        for part in self._parts(target):
            holder, parent = part.instance_under_node(body, "part"), part.get_parent()
            holder.set_transform(parent.get_transform(top))
            holder.set_state(parent.get_state(top))
            undo.callback(holder.node().remove_all_children)
        layers = top.attach_new_node("oomph look", FORCED)
        undo.callback(layers.remove_node)
        # This bin draws in the order of the scene graph, after everything solid or see-through.
        layers.set_bin("unsorted", 0, FORCED)
        layers.set_depth_write(False, FORCED)
        own_test = target.get_net_state().get_attrib(core.DepthTestAttrib)
        if not own_test or own_test.mode != own_test.M_none:
            layers.set_attrib(core.DepthTestAttrib.make(core.RenderAttrib.M_less_equal), FORCED)
        # This shader knows no joints, so Panda3D has to pose an actor before it gets there.
        shading = core.ShaderAttrib.make(self._shaders[SILHOUETTE], FORCED)
        shading = shading.set_flag(core.ShaderAttrib.F_hardware_skinning, False)

        def layer(paint: tuple[float, ...], cover: float, nudge: Any = (0, 0, 0)) -> NodePath:
            copy = body.instance_under_node(layers, "layer")
            inputs = {"oomph_paint": paint, "oomph_cover": cover, "oomph_nudge": nudge}
            copy.set_attrib(shading.set_shader_inputs(**inputs), FORCED)
            copy.set_transparency(core.TransparencyAttrib.M_alpha, FORCED)
            return copy

        for ghost in look.ghosts:
            behind = core.LVector3(*ghost.offset) - look.offset
            layer((*ghost.color, ghost.opacity), outline.GHOST_TINT).set_pos(behind)
        if look.outline:
            for nudge in outline.ring(look.outline, screen):
                layer((*look.outline_color, look.opacity**3), 1.0, (*nudge, 0.0))
        if look.ghosts or look.outline:
            body.instance_to(layers)
        if look.flash:
            layer((*look.flash_color, look.flash), 1.0, (0.0, 0.0, -_ROUNDING))

    def _parts(self, path: NodePath) -> Iterator[NodePath]:
        """The topmost nodes of a target that can change without moving the camera or a body."""
        if path == self._camera.path:
            return
        # Moving a body, even for a moment, would wake or teleport it in the game's physics.
        if is_body(path) or path.is_ancestor_of(self._camera.path) or not path.has_parent():
            for child in path.get_children():
                yield from self._parts(child)
        else:
            yield path

    def _change(self, target: NodePath, parts: list[NodePath], look: Look) -> Any:
        """The matrix that takes the target, in the world, to where its look puts it."""
        top, matrix = target.get_top(), core.LMatrix4
        origin = target.get_pos(top)
        centre = _centre(parts, top) or origin
        pivot = _base(parts, top, centre) if look.planted else centre
        change = matrix.translate_mat(-pivot)
        change *= matrix.scale_mat(*(max(axis, _SMALLEST_SCALE) for axis in look.scale))
        change *= matrix.translate_mat(pivot)
        if look.facing:
            turn = _turn(target.get_quat(top), core.LPoint3(*look.facing) - origin)
            # A quaternion's angle is right-handed, whichever hand the game's axes have.
            angle = turn.get_angle() * look.facing_weight
            change *= _about(origin, angle, turn.get_axis(), core.CS_zup_right)
            centre = change.xform_point(centre)
        if look.rotation:
            change *= _about(centre, look.rotation, self._line_of_sight(top), core.CS_default)
        return change * matrix.translate_mat(*look.offset)

    def _line_of_sight(self, top: NodePath) -> Any:
        if top == self._camera.world:
            return self._camera.forward
        return core.LVector3.forward()


def _centre(parts: list[NodePath], top: NodePath) -> Any:
    whole = core.BoundingSphere()
    for part in parts:
        bounds = part.get_bounds().make_copy()
        if not (bounds.is_empty() or bounds.is_infinite()):
            bounds.xform(part.get_parent().get_mat(top))
            whole.extend_by(bounds)
    return None if whole.is_empty() else whole.get_center()


def _base(parts: list[NodePath], top: NodePath, centre: Any) -> Any:
    """The point below the centre that is level with the lowest vertex."""
    up = core.LVector3.up()
    boxes = filter(None, (part.get_tight_bounds(top) for part in parts))
    return centre + up * min((up.dot(low - centre) for low, _ in boxes), default=0.0)


def _turn(facing: Any, direction: Any) -> Any:
    """The shorter turn from one orientation to looking along a direction."""
    wanted = core.LQuaternion(facing)
    if direction.length_squared() > 1e-12:
        core.look_at(wanted, direction, core.LVector3.up())
    turn = facing.conjugate() * wanted
    return turn if turn.get_r() >= 0 else -turn


def _about(pivot: Any, degrees: float, axis: Any, axes: int) -> Any:
    matrix = core.LMatrix4
    if not axis.normalize():
        return matrix.ident_mat()
    turn = matrix.rotate_mat(degrees, axis, axes)
    return matrix.translate_mat(-pivot) * turn * matrix.translate_mat(pivot)


def _fade(part: NodePath, opacity: float, undo: ExitStack) -> None:
    # The nodes that hold the geometry stay untouched: Ursina shares them between entities.
    undo.callback(part.node().set_state, part.node().get_state())
    part.set_transparency(core.TransparencyAttrib.M_alpha, FORCED)
    paths = part.find_all_matches("**")
    if any(path.node().is_geom_node() and _ignores_color_scale(path) for path in paths):
        blend = core.ColorBlendAttrib
        weights = blend.O_constant_alpha, blend.O_one_minus_constant_alpha
        part.set_attrib(blend.make(blend.M_add, *weights, (0, 0, 0, opacity)))
        return
    for path in paths:
        # Ursina's models turn their parents' colour scale off, so those are faded one by one.
        scale = path.get_attrib(core.ColorScaleAttrib)
        if path == part or (scale and scale.is_off()):
            undo.callback(path.node().set_state, path.node().get_state())
            path.set_alpha_scale(opacity * path.get_color_scale()[3])


def _ignores_color_scale(path: NodePath) -> bool:
    shading = path.get_net_state().get_attrib(core.ShaderAttrib)
    if not shading or (shader := shading.get_shader()) is None:
        return False
    stages = (core.Shader.ST_vertex, core.Shader.ST_fragment)
    # Once to declare it, and once to use it.
    return all(shader.get_text(stage).lower().count("colorscale") < 2 for stage in stages)
