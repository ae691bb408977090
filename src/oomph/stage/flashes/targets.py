"""Targets, as a source of flashes. Each is measured by its box, since its picture is unknown."""

import copy
import math
import struct
from collections.abc import Iterator
from functools import partial
from itertools import filterfalse
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import msgspec

from oomph.core.space import ORIGIN, Point, blend, dot, moved
from oomph.stage.flashes.sources import URGENT, Change, Kind, Source, mixed, mixed_with_color
from oomph.stage.frame import BLACK, WHITE, Frame, Label
from oomph.stage.graphics import Graphics
from oomph.stage.look import Look
from oomph.stage.particles.style import Layer
from oomph.stage.screen import LINES
from oomph.stage.viewpoint import Viewpoint

if TYPE_CHECKING:
    from oomph.native.flashes import Meter

# The parts of an OomphBody, in order.
_BOX, _POSES = struct.Struct("6f"), {2: struct.Struct("2f4x2f4x2f"), 3: struct.Struct("8f")}
_RIM, _FLASH = struct.Struct("7f"), struct.Struct("4f")
_UNPOSED, _NO_FLASH = _POSES[3].pack(*ORIGIN, 1, 1, 1, 0, 0), _FLASH.pack(0, *WHITE)
_ONLY_FLASH = _UNPOSED + _RIM.pack(1, 0, *WHITE, 0, 0)
_LETTERS = _UNPOSED + _RIM.pack(1, 0, *BLACK, 0, 1)
_AT_REST = _UNPOSED + _RIM.pack(1, 0, *WHITE, 1, 0) + _NO_FLASH

_SMALL = 0.2  # of the picture's height
_TINY = 0.08  # the same, below which it hardly matters how much of its box a target fills
_BOX_LASTS = 0.3  # seconds before a target is asked again where it is
_MEMORY = 2.0  # seconds for which a large or vanished target is remembered
_POSE = ("offset", "scale", "rotation")
_flash_of, _opacity_of, _small_of = map(attrgetter, ("flash", "opacity", "small"))


def patch(view: Viewpoint, label: Label, width: float, height: float, shown: float) -> bytes:
    """An `OomphBody` that is a rectangle of a label's colour. Its sides are in the label's size,
    and `shown` multiplies its opacity."""
    depth = dot(moved(label.at, view.at, -1), view.forward) if view.perspective else 1.0
    unit = label.size / LINES * view.height * depth
    size = map(abs, blend(width * unit, view.right, height * unit, view.up))
    return _BOX.pack(*label.at, *size) + _LETTERS + _FLASH.pack(label.opacity * shown, *label.color)


class _Measured(msgspec.Struct, gc=False):
    """Where one target is."""

    box: bytes = b""
    """It is empty if that is unknown."""
    small: bytes = b""
    """For a small one, a body with the area of its picture, which lacks only a flash."""
    until: float = -math.inf
    target: int = 0
    """Its id."""


class Targets(Source):
    """Looks. A target's pose moves apart from its light, so one that may not flash still squashes.

    A look's key has the target's `get`.
    """

    def __init__(self, graphics: Graphics) -> None:
        self._graphics = graphics
        self._looks: dict[Any, Look] = {}
        self._before: dict[Any, Look] = {}
        self._measured: dict[Any, _Measured] = {}
        self._large: dict[int, _Measured] = {}
        """By id, each large target that has lately had a look. The picture still has its edges."""
        self._vanished_at: dict[int, float] = {}
        """By the id of each target that has lately been hidden by `vanish`."""
        self._hidden: list[Any] = []
        """The keys of those that it hides in this frame."""
        self._counted: list[tuple[Any, Look, _Measured]] | None = None
        """Those that may change the picture enough to count, once they have been drawn."""
        self._small_area = self._lit = 0.0
        """The most of a field that a small one covers, and how many are flashing or faded."""
        self._now = self._tidied = 0.0
        self._dimensions, self._any_large = 2, False

    def take(self, frame: Frame, looks: dict[Any, Look], now: float) -> bool:
        self._before, self._looks = self._looks, looks
        if not (looks or self._before or self._large):
            return False
        while self._hidden:
            if (target := self._hidden.pop().get()) is not None:
                self._vanished_at[id(target)] = now
        if now > self._tidied + 1 or not looks:
            self._tidied, since = now, now - _MEMORY
            self._measured = {
                key: one for key, one in self._measured.items() if key in self._before
            }
            self._large = {key: one for key, one in self._large.items() if one.until > since}
            self._vanished_at = {key: at for key, at in self._vanished_at.items() if at > since}
        self._now, self._dimensions = now, frame.dimensions
        return True

    def is_urgent(self, meter: "Meter") -> bool:
        """In a crowd this is all that most frames do, so only new targets are visited in Python."""
        looks, self._counted = self._looks, None
        for key in filterfalse(self._measured.__contains__, looks):
            self._measured[key] = self._measure(key, _Measured())
        lit = sum(map(_flash_of, looks.values())) - sum(map(_opacity_of, looks.values()))
        lit += len(looks)
        # In a steady fight, as many light up in a frame as go dark.
        jump, self._lit = abs(lit - self._lit) * self._small_area, lit
        large = not all(map(_small_of, map(self._measured.__getitem__, looks)))
        was_large, self._any_large = self._any_large, large
        return large or was_large or jump > URGENT

    def _count(self) -> list[tuple[Any, Look, _Measured]]:
        counted = []
        for key, look in self._looks.items():
            one = self._measured[key]
            if look.flash or not (one.small and _only_flashes(look)):
                counted.append(
                    (key, look, self._measure(key, one) if one.until <= self._now else one)
                )
        return counted

    def draw(self, meter: "Meter", layer: Layer, hud: bool) -> None:
        if hud or layer != "front":
            return
        if self._counted is None:
            self._counted = self._count()
        resting, drawn, parts = self._large.copy(), [], list[bytes]()
        for key, look, one in self._counted:
            if one.small and _only_flashes(look):
                parts += one.small, _FLASH.pack(look.flash, *look.flash_color)
            elif one.box:
                parts += _bodies(one.box, look)
                resting.pop(one.target, None)
                if look.vanished:
                    self._hidden.append(key)
            else:
                continue
            drawn.append(key)
        parts += [one.box + _AT_REST for one in resting.values()]
        meter.draw_bodies(
            b"".join(parts), lambda: ((key, 1 + len(self._looks[key].ghosts)) for key in drawn)
        )

    def changes(self) -> list[Change]:
        rest, changes = Look(self._dimensions), []
        for key in self._looks | self._before:
            was, wanted = self._before.get(key, rest), self._looks.get(key, rest)
            if was == wanted:
                continue
            # To vanish is no flash, and the game may have removed the target. To do so again is.
            if wanted.vanished and (was.vanished or not self._lately_vanished(key)):
                continue
            look = self._looks[key] = copy.copy(wanted)
            new = wanted.flash > was.flash or wanted.opacity < was.opacity
            kind = Kind.NEW_LIGHT if new else Kind.LIGHT
            changes.append(Change(key, partial(_move_pose, look, was, wanted), Kind.MOTION))
            changes.append(Change(key, partial(_move_light, look, was, wanted), kind))
        self._counted = [(key, look, self._measured[key]) for key, look in self._looks.items()]
        return changes

    def _lately_vanished(self, key: Any) -> bool:
        return self._vanished_at.get(id(key.get()), -math.inf) > self._now - _MEMORY

    def _measure(self, key: Any, one: _Measured) -> _Measured:
        """A target that has gone keeps the box that it had."""
        target, graphics = key.get(), self._graphics
        one.until, one.target = self._now + _BOX_LASTS, one.target or id(target)
        if found := self._bounds(target):
            (centre, size), view = found, graphics.view
            depth = math.dist(centre, view.at) if view.perspective else 1.0
            side = max(size) / (view.height * depth or 1e-9)
            one.box, one.small = (box := _BOX.pack(*centre, *size)), b""
            if side >= _SMALL:
                self._large[one.target] = one
                return one
            if side > _TINY and graphics._fill_of:
                share = math.sqrt(graphics._fill_of(target))
                box = _BOX.pack(*centre, *(length * share for length in size))
            one.small = box + _ONLY_FLASH
            self._small_area = max(self._small_area, 9 * side**2 * view.size[1] / view.size[0])
        elif not one.box:
            # Some are known only once they have been drawn with a look, so it is asked again.
            one.box, one.until = self._large.get(one.target, one).box, self._now
        return one

    def _bounds(self, target: Any) -> tuple[Point, Point] | None:
        """The box in the world that would look as the target does."""
        graphics = self._graphics
        if target is None or not (graphics._pixels_of and (pixels := graphics._pixels_of(target))):
            return graphics.bounds(target)
        (left, top, width, height), view = pixels, graphics.view
        unit = view.height / view.size[1]
        across, down = left + (width - view.size[0]) / 2, top + (height - view.size[1]) / 2
        centre = moved(view.at, blend(across, view.right, -down, view.up), unit)
        x, y, z = map(abs, blend(width * unit, view.right, height * unit, view.up))
        return moved(centre, view.forward, view.perspective), (x, y, z)


def _only_flashes(look: Look) -> bool:
    """Unless a small target swells or shrinks, its pose moves too few pixels to count."""
    scale = look.scale
    if look.opacity < 1.0 or look.outline or look.ghosts:
        return False
    return 0.7 < scale[0] * scale[1] < 1.3


def _bodies(box: bytes, look: Look) -> Iterator[bytes]:
    pose = _POSES[look.dimensions].pack
    for ghost in look.ghosts:
        yield box + pose(*ghost.offset, *look.scale, look.planted, look.rotation)
        yield _RIM.pack(ghost.opacity, 0, *WHITE, 0, 0) + _FLASH.pack(1, *ghost.color)
    yield box + pose(*look.offset, *look.scale, look.planted, look.rotation)
    yield _RIM.pack(look.opacity, look.outline, *look.outline_color, 1, 0)
    yield _FLASH.pack(look.flash, *look.flash_color)


def _move_pose(look: Look, was: Look, wanted: Look, part: float) -> None:
    for name in _POSE:
        setattr(look, name, mixed(getattr(was, name), getattr(wanted, name), part))
    look.planted = wanted.planted or (was.planted and part < 1)


def _move_light(look: Look, was: Look, wanted: Look, part: float) -> None:
    look.flash, look.flash_color = mixed_with_color(
        (was.flash, was.flash_color), (wanted.flash, wanted.flash_color), part
    )
    look.outline, look.outline_color = mixed_with_color(
        (was.outline, was.outline_color), (wanted.outline, wanted.outline_color), part
    )
    look.opacity = mixed(was.opacity, wanted.opacity, part)
    look.visible = look.opacity > 0
    look.vanished = not look.visible and (wanted.vanished or was.vanished)
    look.ghosts = [
        ghost._replace(opacity=ghost.opacity * share)
        for each, share in ((was, 1 - part), (wanted, part))
        for ghost in each.ghosts
        if ghost.opacity * share > 0.01 or share == 1
    ]
