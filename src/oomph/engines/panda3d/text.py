"""Floating text, drawn flat on the screen over the point that it belongs to."""

from typing import Any

from panda3d import core

from oomph.engines.glsl import outline
from oomph.engines.glsl.passes import LINES, Project, Size
from oomph.engines.panda3d.meshes import NodePath
from oomph.stage.frame import Frame

_EDGE = 0.05  # of the line height
_MIDDLE = 0.28  # from the baseline to the middle of a digit


class Lettering:
    def __init__(self, font: Any) -> None:
        if font is None:
            font = core.TextNode.get_default_font().make_copy()
            if isinstance(font, core.DynamicTextFont):
                font.clear()
                font.pixels_per_unit, font.texture_margin = 64, 4
                font.minfilter = core.SamplerState.FT_linear_mipmap_linear
        self._writer = core.TextNode("oomph")
        self._writer.font, self._writer.align = font, core.TextNode.A_center
        self._written: dict[str, tuple[NodePath, NodePath]] = {}

    def draw(self, frame: Frame, project: Project, size: Size, parent: NodePath) -> None:
        """Adds a frame's labels to a scene that spans −1 to 1."""
        labels = frame.labels
        texts = {label.text for label in labels}
        self._written = {text: self._written.get(text) or self._write(text) for text in texts}
        flat = core.LVector3.rfu
        for label in labels:
            centre = project(label.at)
            height, opacity = 2 * label.size / LINES, label.opacity * (1 - frame.fade)
            if centre and height > 1e-4:
                holder = parent.attach_new_node("label")
                holder.set_pos(flat(centre[0], 0, centre[1]))
                holder.set_scale(flat(height * size[1] / size[0], 1, height))
                holder.set_color_scale(*label.color, opacity)
                letters, edge = self._written[label.text]
                # The copies in the edge pile up, so each has to fade faster than the text does.
                edge.instance_under_node(holder, "edge").set_color_scale(0, 0, 0, opacity**3)
                letters.instance_to(holder)

    def _write(self, text: str) -> tuple[NodePath, NodePath]:
        """A line one unit high, and the edge that makes it readable on any background."""
        # These would switch to text properties, or embed a graphic.
        self._writer.set_wtext(text.replace("\x01", "").replace("\x02", "").replace("\x05", ""))
        letters = core.NodePath(self._writer.generate())
        letters.set_bin("unsorted", 0, 1)
        letters.set_scale(1 / self._writer.font.get_line_height())
        letters.set_pos(core.LVector3.down() * _MIDDLE)
        edge = core.NodePath("edge")
        for x, y in outline.ring(_EDGE * LINES / 2, (LINES, LINES)):
            letters.instance_under_node(edge, "copy").set_pos(core.LVector3.rfu(x, 0, y))
        return letters, edge
