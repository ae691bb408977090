"""Says where a target's picture is and what it looks like, from how it was last drawn."""

from typing import Any, TypeAlias

import msgspec
import numpy as np
import pygame

from oomph.core.space import Point
from oomph.core.structs import quick_to_set
from oomph.engines.pygame.draw_log import DrawLog, Piece
from oomph.engines.pygame.images import cropped, rgba_of
from oomph.engines.pygame.looks import Box, LookPainter
from oomph.engines.pygame.objects import (
    RECTS,
    any_point_on,
    groups_of,
    image_of,
    is_switched_off,
    place_of,
    rect_of,
)
from oomph.engines.pygame.view import View
from oomph.stage.particles.images import Pixels

_LARGEST_PICTURE = 2048
_USUAL_SIDE = 4  # base units
_Pair: TypeAlias = tuple[float, float]
_Bounds: TypeAlias = tuple[_Pair, _Pair]
"""A centre and a size, in the world."""
_Placed: TypeAlias = tuple[pygame.Surface, Box, _Pair, int]


@quick_to_set
class Snapshot(msgspec.Struct):
    """What a target can be drawn from once it is removed. It does not keep the target alive."""

    pieces: list[Piece]
    groups: set[int]
    """The ids of the groups that a sprite was in."""
    at: _Pair | None
    """Its position, where that cannot be worked out from the pieces."""

    def placed(self, view: View) -> list[_Placed]:
        """Its pieces. One that the game placed itself is taken to be centred on the target."""
        found = []
        for image, box, origin, flags in self.pieces:
            if box is None and self.at is not None:
                size, origin = image.get_size(), view.drawing_origin
                box = view.box((self.at[0] - size[0] / 2, self.at[1] - size[1] / 2), size)
            if box is not None:
                found.append((image, box, origin, flags))
        return found


class TargetSnapshots:
    """Owns the draw log, and answers from that or from a sprite's own image and rect."""

    def __init__(self, view: View, painter: LookPainter) -> None:
        self._view, self._painter, self.log = view, painter, DrawLog()

    def take(self, target: Any) -> Snapshot | None:
        """What there would be to draw of a target in the world, if it were removed now."""
        _, pieces, then = self.log.entry(target) or (None, [], None)
        if then is None and (not pieces or pieces[0][1]):  # a group draws a sprite as it is now
            pieces = self._own_pieces(target) or pieces
        if not (pieces or type(target) in self.log.classes) or self._is_hud(target):
            return None
        placed = pieces and pieces[0][1] and pieces[0][0].get_width() and not self._view.projection
        at = None if placed else place_of(target)
        return Snapshot(pieces, groups_of(target), at)

    def is_drawn(self, target: Any, snapshot: Snapshot) -> bool:
        """A sprite that is still in all of its groups counts, and so does one that is off."""
        if (pieces := self.log.latest(target)) is None:
            in_groups = snapshot.groups and snapshot.groups <= groups_of(target)
            if not (in_groups or is_switched_off(target)):
                return False
            pieces = self._own_pieces(target)
        snapshot.pieces = pieces
        if snapshot.at is not None:
            snapshot.at = place_of(target)
        return True

    def centre_of(self, target: Any) -> Point | None:
        """The middle of the largest image that the game blitted for a target, moved by as much as
        the target has moved since. None where the target's own position will do."""
        view, log = self._view, self.log
        if type(target) not in log.classes or view.projection or not (entry := log.entry(target)):
            return None
        _, pieces, then = entry
        if (rect := rect_of(target)) is not None and then is None:
            return None
        _, box, origin, _ = pieces[0] if len(pieces) == 1 else max(pieces, key=_pixels_in)
        found = box and _carried(_in_world(box, origin, view.zoom), then, target)
        if not (found and found[1][0]):
            return None
        (x, y), (width, height) = found
        # A rect that lies on its picture is the better guide: the picture may have margins.
        on_it = rect and 2 * abs(rect.centerx - x) <= width and 2 * abs(rect.centery - y) <= height
        return None if on_it else (x, y, 0.0)

    def bounds_of(self, target: Any) -> _Bounds | None:
        """If it has not been drawn lately, those that it had when it was hit."""
        view, (_, pieces, then) = self._view, self.log.entry(target) or (None, [], None)
        image, rect = getattr(target, "image", None), getattr(target, "rect", None)
        # The flash limit asks about each of a crowd in every frame, so the usual cases are quick.
        if then is None and type(rect) in RECTS and type(image) is pygame.Surface:
            if not (view.projection or hasattr(target, "source_rect") or self._is_hud(target)):
                (x, y), (width, height) = rect.topleft, image.get_size()  # type: ignore[union-attr]
                return (x + width / 2, y + height / 2), (width, height)
        elif then and len(pieces) == 1 and pieces[0][1] and not view.projection:
            return _carried(_in_world(pieces[0][1], pieces[0][2], view.zoom), then, target)
        snapshot = self.take(target) or view.compositor.snapshot_of(target)
        bounds = self._bounds(snapshot, snapshot.placed(view)) if snapshot else None
        return bounds if view.projection else _carried(bounds, then, target)

    def picture_of(self, snapshot: Snapshot) -> tuple[Pixels, _Pair, _Pair] | None:
        # It is not drawn yet, or is a shape that is at rest or beyond the surface.
        if snapshot.at and not any(piece[0].get_width() for piece in snapshot.pieces):
            side = _USUAL_SIDE * self._view.listener.space.unit
            return np.zeros((2, 2, 4), np.uint8), snapshot.at, (side, side)
        pieces = snapshot.placed(self._view)
        if (bounds := self._bounds(snapshot, pieces)) is None:
            return None
        area = _area(pieces)
        shrink = min(_LARGEST_PICTURE / max(area.size), 1)  # a zoom may have made it huge
        images = [(image, _scaled(box, shrink), flags) for image, box, _, flags in pieces]
        return rgba_of(self._painter.flattened(images, pygame.Rect(_scaled(area, shrink)))), *bounds

    def hud_area(self, target: Any) -> pygame.Rect | None:
        """The pixels that a target covers, if it is on the HUD."""
        log = self.log
        return _area(log.on_hud(target)) if log.has_hud and self._is_hud(target) else None

    def displaced_area(self, target: Any) -> pygame.Rect | None:
        """The pixels that a target covers, if it is on the HUD or placed by a projection."""
        area = self.hud_area(target)
        if area is None and self._view.projection and (snapshot := self.take(target)):
            return _area(snapshot.placed(self._view))
        return area

    def _is_hud(self, target: Any) -> bool:
        """A hero whose portrait is on the HUD is not: its own place is somewhere else."""
        if not self.log.has_hud or (pieces := self.log.on_hud(target)) is None:
            return False
        area, at = _area(pieces), place_of(target)
        return not area or at is None or area.inflate(2, 2).collidepoint(at)

    def _own_pieces(self, target: Any) -> list[Piece]:
        """How a sprite would be drawn now."""
        image, rect, view = image_of(target), rect_of(target), self._view
        if rect is None or not isinstance(image, pygame.Surface):
            return []
        if (area := getattr(target, "source_rect", None)) is not None:
            image, _ = cropped(image, area, (0, 0))
        box, flags = view.box(rect.topleft, image.get_size()), getattr(target, "blendmode", 0)
        shown = box is not None and getattr(target, "visible", True)
        return [(image, box, view.drawing_origin, flags)] if shown else []

    def _bounds(self, snapshot: Snapshot, pieces: list[_Placed]) -> _Bounds | None:
        view, at = self._view, snapshot.at
        if not (area := _area(pieces)):
            return None
        if view.projection is None:
            return _in_world(area, pieces[0][2], view.zoom)
        if not (at and (spot := view.drawn(at)) and (size := spot[2])):
            return None
        return _in_world(area, (at[0] - spot[0] / size, at[1] - spot[1] / size), (size, size))


def _in_world(area: Any, origin: _Pair, zoom: _Pair) -> _Bounds | None:
    """The centre and size of an area of the surface."""
    (x, y, width, height), (across, down) = area, zoom
    if not (across and down):
        return None
    centre = origin[0] + (x + width / 2) / across, origin[1] + (y + height / 2) / down
    return centre, (width / across, height / down)


def _carried(bounds: _Bounds | None, then: _Pair | None, target: Any) -> _Bounds | None:
    """Moved by as much as the target has moved since it was at `then`."""
    if not (bounds and then and (now := any_point_on(target))):
        return bounds
    (x, y), size = bounds
    return (x + now[0] - then[0], y + now[1] - then[1]), size


def _pixels_in(piece: Piece) -> int:
    return piece[1][2] * piece[1][3] if piece[1] else 0


def _scaled(box: Any, factor: float) -> Box:
    x, y, width, height = (round(each * factor) for each in box)
    return x, y, width, height


def _area(pieces: list[Any] | None) -> pygame.Rect:
    """What they cover on the surface, as far as that is known."""
    boxes = [box for _, box, _, _ in pieces or () if box]
    return pygame.Rect(boxes[0]).unionall(boxes) if boxes else pygame.Rect(0, 0, 0, 0)
