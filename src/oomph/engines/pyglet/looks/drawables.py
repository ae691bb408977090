"""Shows looks on pyglet's sprites, shapes, text and widgets, as each vertex domain is drawn.

A look that only moves or fades a target changes its vertices, so a shader of the game's own still
applies. For any other, the target is hidden and an overlay is drawn right after its domain.
"""

import weakref
from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from pyglet import gl
from pyglet.gui import WidgetBase
from pyglet.sprite import get_default_shader
from pyglet.text.layout import TextLayout

from oomph.engines.pyglet.looks.applier import LookApplier, Looks, Snapshot
from oomph.engines.pyglet.looks.method_hooks import wrap
from oomph.engines.pyglet.looks.vertex_lists import (
    Drawable,
    Part,
    SavedPart,
    Vertices,
    box_of,
    is_deleted,
    parts_of,
)
from oomph.engines.pyglet.render.gl_state import integers, is_smooth
from oomph.engines.pyglet.render.mesh import Box, Mesh, is_posed, needs_overlay, poses
from oomph.engines.pyglet.render.view import View
from oomph.stage.look import Look

_ANY_TEXT = 0
"""The key of all the text in a domain, which gets new vertex lists whenever it changes."""


class _Entry(NamedTuple):
    """One target's share of a domain. It is read as that is drawn, and so is never stale."""

    read: Callable[[], tuple[list[Part], Box | None]]
    owner: Callable[[], Any]
    look: Look


_Entries: TypeAlias = defaultdict[int, list[_Entry]]
"""By the id of their vertex list, so that a sprite drawn by itself finds its own at once."""
_Shown: TypeAlias = list[tuple[Part, Box, Look]]


class _Snapshot(Snapshot):
    applier: "DrawableApplier"
    box = Box(0.0, 0.0, 0.0, 0.0)
    parts: list[SavedPart]

    @property
    def picture_key(self) -> Hashable | None:
        return self.parts[0].picture_key if len(self.parts) == 1 else None

    def refresh(self, target: Any) -> bool:
        drawables = self.applier.drawables(target)
        batches, box = _batches(drawables), box_of(drawables)
        if box is None or (self.batches and not batches):
            return False
        self.parts = [SavedPart(part) for each in drawables for part in parts_of(each)]
        self.box, self.hud_view = box, self.applier.hud_view(target)
        self.batches = list(map(weakref.ref, batches))
        return True

    def meshes(self) -> list[Mesh]:
        with ExitStack() as undo:
            parts = [saved.restore(undo) for saved in self.parts]
            return [Vertices([part]).mesh([self.box]) for part in parts if part.can_overlay]


class DrawableApplier(LookApplier):
    """For pyglet's own objects."""

    def accepts(self, kind: type) -> bool:
        return issubclass(kind, Drawable | WidgetBase)

    def drawables(self, target: Any) -> list[Any]:
        """The sprites, shapes and text that a target is made of."""
        if isinstance(target, WidgetBase):
            return [each for each in vars(target).values() if isinstance(each, Drawable)]
        return [target]

    def box(self, target: Any) -> Box | None:
        return box_of(self.drawables(target))

    def hud_view(self, target: Any) -> View | None:
        """Widgets, and text inside the window, are taken to be on the HUD until they are seen."""
        drawables, likely = self.drawables(target), isinstance(target, WidgetBase)
        if not likely and isinstance(text := drawables[0], TextLayout):
            width, height = self._overlays.window.size
            likely = 0 <= text.x <= width and 0 <= text.y <= height
        if not (likely or self._log.has_hud):
            return None
        return self._log.hud_view(_batches(drawables) or [target], likely)

    def in_game(self, target: Any) -> bool:
        return not any(map(is_deleted, self.drawables(target)))

    def snapshot(self, target: Any, previous: Any) -> Snapshot | None:
        snapshot, drawables = previous or _Snapshot(self), self.drawables(target)
        if not any(each.visible for each in drawables):
            return None
        if snapshot.refresh(target) or previous:
            return snapshot
        if not self.in_game(target):
            remedy = "deleting it throws its picture away, so call feel.play first"
            self._backend.cannot_show(f"a look on a deleted {type(target).__name__}", remedy)
        return None

    def hook(self, looks: Looks, removed: Looks, undo: ExitStack) -> None:
        domains: defaultdict[Any, _Entries] = defaultdict(partial(defaultdict, list))
        for target, look in looks:
            held = weakref.ref(target)
            for drawable in self.drawables(target):
                batch = _shared_batch(drawable)
                read = partial(self._read, held, weakref.ref(drawable))
                entry = _Entry(read, weakref.ref(batch) if batch else held, look)
                for domain, key in set(map(_address, parts_of(drawable))):
                    domains[domain][key].append(entry)
        for snapshot, look in removed:
            for saved in snapshot.parts if snapshot.batches else ():
                domain, key = _address(part := saved.restore(undo))
                entry = _Entry(partial(_as_given, [part], snapshot.box), snapshot.batches[0], look)
                domains[domain][key].append(entry)
        for domain, entries in domains.items():
            wrap(domain, "draw", partial(self._draw, domain, entries), undo)
            wrap(domain, "draw_subset", partial(self._draw, domain, entries), undo)

    def _read(
        self, target: Callable[[], Any], drawable: Callable[[], Any]
    ) -> tuple[list[Part], Box | None]:
        whole, own = target(), drawable()
        return ([], None) if whole is None or own is None else (parts_of(own), self.box(whole))

    def _draw(
        self, domain: Any, entries: _Entries, draw: Callable[..., None], mode: int, *only: Any
    ) -> None:
        """`only` is the one vertex list to draw, if the call was to `draw_subset`."""
        keys = (id(only[0]), _ANY_TEXT) if only else entries
        shown: _Shown = []
        for read, held, look in chain.from_iterable(entries.get(key, ()) for key in keys):
            parts, box = read()
            parts = [part for part in parts if part.vertices.domain is domain]
            parts = [part for part in parts if part.vertices in only] if only else parts
            if box and parts and (owner := held()) is not None and self._log.note(owner):
                shown += [(part, box, look) for part in parts]
        if not shown:
            draw(mode, *only)
            return
        moved, overlaid = self._sort(shown, mode)
        with ExitStack() as undo:
            if moved:
                parts, boxes, looks = zip(*moved, strict=True)
                vertices = Vertices(parts)
                axes, opacity = poses(looks, boxes, vertices.counts)
                vertices.move(axes.at(vertices.points), opacity, undo)
            if overlaid:
                parts, boxes, looks = zip(*overlaid, strict=True)
                mesh = (vertices := Vertices(parts)).mesh(boxes)
                vertices.hide(undo)
            draw(mode, *only)
        if overlaid:
            self._overlays.draw(mesh, looks)

    def _sort(self, shown: _Shown, mode: int) -> tuple[_Shown, _Shown]:
        """Those to move in place, and those to overlay. The parts of one domain are all alike."""
        first = shown[0][0]
        if mode != gl.GL_TRIANGLES or not first.can_overlay:
            if not first.is_text and any(needs_overlay(look) for _, _, look in shown):
                remedy = "only triangles with one plain texture can have those"
                self._backend.cannot_show("a flash, outline or afterimage of this kind", remedy)
            return shown, []
        if all(needs_overlay(look) for _, _, look in shown):
            return [], shown
        distorts = _distorts_edges(first)
        moved: _Shown = []
        overlaid: _Shown = []
        for each in shown:
            look = each[2]
            (overlaid if needs_overlay(look) or (distorts and is_posed(look)) else moved).append(
                each
            )
        return moved, overlaid


def _distorts_edges(part: Part) -> bool:
    """Whether, once it is scaled or turned, pyglet would give it ragged letters or a dark rim."""
    if part.is_text or not part.texture:
        return part.is_text
    [program] = integers(gl.GL_CURRENT_PROGRAM)
    return program == get_default_shader().id and is_smooth(part.texture.id)


def _as_given(parts: list[Part], box: Box) -> tuple[list[Part], Box]:
    return parts, box


def _address(part: Part) -> tuple[Any, int]:
    return part.vertices.domain, _ANY_TEXT if part.is_text else id(part.vertices)


def _shared_batch(drawable: Any) -> Any:
    """Its batch, unless it has none, or only the one that text makes for itself."""
    return None if getattr(drawable, "_own_batch", False) else drawable.batch


def _batches(drawables: list[Any]) -> list[Any]:
    return [batch for batch in dict.fromkeys(map(_shared_batch, drawables)) if batch]
