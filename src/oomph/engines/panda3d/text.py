"""Floating text, drawn flat on the screen over the point that it belongs to."""

from typing import Any

from panda3d import core

from oomph.engines.glsl.passes import LINES, Project, Size
from oomph.engines.panda3d.meshes import NodePath
from oomph.stage.frame import Frame

_RIM = (0.07, 0.05, 0.1, 1.0)
_MIDDLE = 0.3  # of the font's size: from the baseline to the middle of a digit
_LONGEST_TEXT = 200


class Lettering:
    def __init__(self, font: Any) -> None:
        font = font or core.TextNode.get_default_font()
        self._rim = _writer(font, _RIM, 1.0)
        self._face = _writer(font, (1.0, 1.0, 1.0, 1.0), 0.25)
        self._written: dict[str, NodePath] = {}

    def draw(self, frame: Frame, project: Project, size: Size, parent: NodePath) -> None:
        """Adds a frame's labels to a scene that spans −1 to 1."""
        texts = {label.text for label in frame.labels}
        self._written = {text: self._written.get(text) or self._write(text) for text in texts}
        flat = core.LVector3.rfu
        for label in frame.labels:
            centre, height = project(label.at), 2 * label.size / LINES
            if centre and height > 1e-4:
                holder = self._written[label.text].instance_under_node(parent, "label")
                holder.set_pos(flat(centre[0], 0, centre[1]))
                holder.set_scale(flat(height * size[1] / size[0], 1, height))
                holder.set_color_scale(*label.color, label.opacity * (1 - frame.fade))

    def _write(self, text: str) -> NodePath:
        """A line one unit high, with a dark rim so that it reads on any background."""
        # Panda3D takes some control characters as markup.
        shown = "".join(each if each.isprintable() else " " for each in text[:_LONGEST_TEXT])
        line = core.NodePath("line")
        for writer in (self._rim, self._face):
            writer.set_wtext(shown)
            line.attach_new_node(writer.generate()).set_pos(core.LVector3.down() * _MIDDLE)
        line.set_bin("unsorted", 0, 1)
        line.set_scale(1 / self._face.font.get_line_height())
        return line


def _writer(font: Any, color: tuple[float, ...], spread: float) -> Any:
    """Writes in one colour, with strokes wider by `spread` points on each side."""
    writer = core.TextNode("oomph")
    if isinstance(font, core.DynamicTextFont):
        font = font.make_copy()
        font.clear()
        font.pixels_per_unit, font.texture_margin, font.page_size = 64, 2, (512, 512)
        font.minfilter = core.SamplerState.FT_linear_mipmap_linear
        font.set_outline((1, 1, 1, 1), spread, 0)
    writer.font, writer.align, writer.text_color = font, core.TextNode.A_center, color
    return writer
