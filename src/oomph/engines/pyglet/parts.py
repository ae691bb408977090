"""Reads the vertices of pyglet's sprites, shapes, text and widgets, which it keeps to itself."""

# ruff: noqa: SLF001 (pyglet has no public way to them)

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from pyglet import gl
from pyglet.gui import WidgetBase
from pyglet.shapes import ShapeBase
from pyglet.sprite import Sprite, SpriteGroup, get_default_shader
from pyglet.text.layout import ScrollableTextLayout, TextLayout
from pyglet.text.layout.incremental import IncrementalTextLayout

from oomph.engines.pyglet.canvas import is_smooth
from oomph.engines.pyglet.painter import QUAD, Figure, Sampling, figure
from oomph.engines.pyglet.pose import turn
from oomph.stage.particles import Floats

Drawable: TypeAlias = Sprite | ShapeBase | TextLayout
_Scrolled: TypeAlias = ScrollableTextLayout | IncrementalTextLayout
_PLAIN_SPRITE = (SpriteGroup, gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)


class Part(NamedTuple):
    """One vertex list: all of a sprite or a shape, or a stretch of text."""

    owner: Any
    vertices: Any
    texture: Any
    """None for plain colour."""
    axes: Floats
    origin: Floats
    """Its corners, times `axes`, plus this, are where it is in the world."""

    @property
    def corners(self) -> Any:
        """The x and y of each vertex. Writing to them, or to `colors`, changes what is drawn."""
        return self._array("position")[:, :2]

    @property
    def colors(self) -> Any:
        return self._array("colors" if hasattr(self.vertices, "colors") else "color")  # in 2.1.4

    @property
    def points(self) -> Floats:
        """Where its corners are in the world."""
        corners = self.corners
        if isinstance(self.owner, Sprite):  # whose own are zero while it is hidden
            left, bottom = -self.texture.anchor_x, -self.texture.anchor_y
            if not self.owner._subpixel:
                left, bottom = int(left), int(bottom)
            right, top = left + self.texture.width, bottom + self.texture.height
            corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        points: Floats = corners @ self.axes + self.origin
        return points

    @property
    def paintable(self) -> bool:
        """Whether the painter can draw it. It cannot read an array of textures, or draw lines."""
        if self.texture is None:
            return not isinstance(self.owner, TextLayout)
        return bool(self.texture.target == gl.GL_TEXTURE_2D)

    @property
    def poses_badly(self) -> bool:
        """Whether pyglet would give it a dark rim or ragged letters, and the painter would not."""
        owner = self.owner
        if self.texture is None or not self.paintable:
            return False
        if isinstance(owner, TextLayout):
            return True
        plain = (type(owner._group), owner._blend_src, owner._blend_dest) == _PLAIN_SPRITE
        return plain and owner.program is get_default_shader() and is_smooth(self.texture.id)

    def figure(self) -> Figure:
        """The part as it is, for the painter."""
        drawn, is_sprite = self.vertices, isinstance(self.owner, Sprite)
        order: Any = QUAD if is_sprite else drawn.indices if drawn.indexed else slice(None)
        points = np.column_stack([self.points, np.full(drawn.count, self.owner.z)])
        if isinstance(self.owner, _Scrolled):  # the painter has no scissor, so it drops letters
            middles = points[:, :2].reshape(-1, 4, 2).mean(axis=1)
            order = np.reshape(order, (-1, 6))[_within(self.owner, middles)].ravel()
        points = points[order]
        if self.texture is None:
            return figure(0, points, 0.0, self.colors[order] / 255)
        texels = self._array("tex_coords")[order, :2]
        sampling = Sampling.AS_SET if is_sprite else Sampling.SMOOTH
        return figure(self.texture.id, points, texels, self.colors[order] / 255, sampling)

    def _array(self, name: str) -> Any:
        return np.ctypeslib.as_array(getattr(self.vertices, name)).reshape(self.vertices.count, -1)


def drawables_of(target: Any) -> list[Any]:
    """The target itself, or the sprites, shapes and text that a widget is made of."""
    if isinstance(target, WidgetBase):
        return [each for each in vars(target).values() if isinstance(each, Drawable)]
    return [target]


def parts_of(drawable: Any) -> list[Part]:
    """There are none if it has been deleted."""
    axes, origin = turn(drawable.rotation), np.array([drawable.x, drawable.y])
    if isinstance(drawable, TextLayout):
        return [
            Part(drawable, drawn, texture, axes, origin + _text_anchor(drawn) @ axes)
            for drawn, texture in _text_vertices(drawable)
        ]
    if drawable._vertex_list is None:
        return []
    if isinstance(drawable, Sprite):
        axes *= np.array([[drawable.scale_x], [drawable.scale_y]]) * drawable.scale
        return [Part(drawable, drawable._vertex_list, drawable._texture, axes, origin)]
    return [Part(drawable, drawable._vertex_list, None, axes, origin)]


def is_deleted(drawable: Any) -> bool:
    """Deleted text cannot be told from empty text, and does not count."""
    return getattr(drawable, "_vertex_list", True) is None


def shared_batch(drawable: Any) -> Any:
    """Its batch, unless it has none, or only the one that text makes for itself."""
    return None if getattr(drawable, "_own_batch", False) else drawable.batch


def _text_vertices(text: Any) -> list[tuple[Any, Any]]:
    """Each vertex list with its texture. Only the first of a box's holds letters."""
    incremental = isinstance(text, IncrementalTextLayout)
    boxes = [box for line in text.lines for box in line.boxes] if incremental else text._boxes
    return [
        (drawn, None if place else box.owner)
        for box in boxes
        for place, drawn in enumerate(getattr(box, "vertex_lists", ()))
    ]


def _text_anchor(drawn: Any) -> Any:
    scrolled = drawn.view_translation[:2] if hasattr(drawn, "view_translation") else 0.0
    return np.add(drawn.anchor[:2], scrolled)


def _within(text: Any, points: Floats) -> Any:
    return ((points >= (text.left, text.bottom)) & (points <= (text.right, text.top))).all(axis=1)
