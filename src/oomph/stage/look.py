"""How one target should be drawn in this frame."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from oomph.core.space import Point
from oomph.core.structs import quick_to_set
from oomph.stage.frame import WHITE, Color, as_color
from oomph.stage.palette import Palette
from oomph.stage.screen import LINES

_GHOST_TINT = 0.75  # some of the target's own shading stays, so that the ghost can be recognised
_OUTLINE_COPIES = 12
_SOLID_FROM = 0.35  # on a palette, a flash that is this strong is solid


class Ghost(NamedTuple):
    """An afterimage: a see-through copy of the target, where the target was a moment ago."""

    offset: tuple[float, ...]
    """From where the target is now, in the game's units."""
    opacity: float
    color: Color
    tint: float = _GHOST_TINT
    """Blend toward `color`, 0 to 1."""


class LookLayer(NamedTuple):
    """One copy of a target to draw, scaled and turned as its look says."""

    offset: tuple[float, ...]
    """From where the target is, in the game's units."""
    opacity: float
    color: Color
    tint: float
    """Blend toward `color`, 0 to 1."""
    spread: float = 0.0
    """For an outline, how far its shape grows on every side, in pixels of a 720-line picture."""

    def copies(self, screen_height: float) -> tuple[list[tuple[float, float]], float]:
        """For an engine that draws an outline as a ring of copies: the offset of each in pixels,
        and the opacity of each."""
        if not self.spread:
            return [(0.0, 0.0)], self.opacity
        pixels = max(self.spread * screen_height / LINES, 1.0)
        angles = (math.tau * copy / _OUTLINE_COPIES for copy in range(_OUTLINE_COPIES))
        ring = [(pixels * math.cos(angle), pixels * math.sin(angle)) for angle in angles]
        # A third of them lie over each point of the line.
        return ring, 1.0 - (1.0 - self.opacity) ** (3 / _OUTLINE_COPIES)


@quick_to_set
class Look(msgspec.Struct, gc=False):
    """The sum of every effect on one target. The target itself is never changed."""

    dimensions: int
    offset: tuple[float, ...] = ()
    """Added to its position, along the world's axes, in the game's units."""
    scale: tuple[float, ...] = ()
    """Multiplies its size along each axis, about its centre."""
    planted: bool = False
    """If so it is scaled about the middle of its base instead, and its feet stay on the ground."""
    rotation: float = 0.0
    """Degrees, clockwise as seen on screen."""
    facing: Point | None = None
    """In 3D, a point in the world to turn toward. In 2D that turn is part of `rotation`."""
    facing_weight: float = 0.0
    """How far it has turned toward `facing`, 0 to 1."""
    flash: float = 0.0
    """Blend toward `flash_color`, 0 to 1."""
    flash_color: Color = WHITE
    outline: float = 0.0
    """Width of its outline, in pixels of a 720-line picture."""
    outline_color: Color = WHITE
    opacity: float = 1.0
    visible: bool = True
    ghosts: list[Ghost] = msgspec.field(default_factory=list)
    time_scale: float = 1.0
    """Multiply this target's `dt` by it: a hit stop or slow motion of its own."""
    recoil: float = 0.0
    """In 3D, how far it is pushed back along its own forward axis, in the game's units. In 2D
    that is part of `offset`."""
    recoil_angle: float = 0.0
    """In 3D, degrees that its nose tips up, about its own origin. In 2D that is part of
    `rotation`."""
    vanished: bool = False
    """Whether it has popped, dissolved or shattered. It is then not `visible`, at any comfort."""

    def __post_init__(self) -> None:
        self.offset = self.offset or (0.0,) * self.dimensions
        self.scale = self.scale or (1.0,) * self.dimensions

    @property
    def at_rest(self) -> bool:
        """Whether the target is drawn just as it is."""
        return self == _AT_REST[self.dimensions]

    def layers(self) -> list[LookLayer]:
        """What to draw, from back to front: afterimages, an outline, and the target with its flash.

        With no `ghosts` and no `outline` there is only the last, so a crowd need not ask.
        """
        layers = [
            LookLayer(ghost.offset, ghost.opacity, ghost.color, ghost.tint)
            for ghost in sorted(self.ghosts, key=lambda ghost: ghost.opacity)
        ]
        if self.visible:
            if self.outline:
                # It would show through a fading target, so it fades faster.
                faded = self.opacity**2
                layers.append(LookLayer(self.offset, faded, self.outline_color, 1.0, self.outline))
            layers.append(LookLayer(self.offset, self.opacity, self.flash_color, self.flash))
        return layers

    # What handlers call. Movements add up. Of two flashes or outlines, the stronger wins.

    def add_offset(self, direction: Sequence[float], distance: float = 1.0) -> None:
        """Moves it by `direction` times `distance`, in the game's units."""
        was = self.offset
        x, y = was[0] + direction[0] * distance, was[1] + direction[1] * distance
        self.offset = (x, y) if len(was) == 2 else (x, y, was[2] + direction[2] * distance)

    def add_scale(self, x: float, y: float, z: float = 1.0) -> None:
        """Scales multiply, but a pile of them stops at double or half, or at the strongest one."""
        was = self.scale
        if was == (1.0, 1.0):  # most targets have one at a time
            self.scale = x, y
            return
        x, y = _piled(was[0], x), _piled(was[1], y)
        self.scale = (x, y) if len(was) == 2 else (x, y, _piled(was[2], z))

    def plant(self) -> None:
        """Keeps its feet on the ground as it is scaled."""
        self.planted = True

    def add_rotation(self, degrees: float) -> None:
        """Turns it clockwise, as seen on screen."""
        self.rotation += degrees

    def add_recoil(self, distance: float, angle: float) -> None:
        """In 3D, pushes it back along its own axis, and tips its nose up by `angle` degrees."""
        self.recoil += distance
        self.recoil_angle += angle

    def add_facing(self, weight: float, point: Point) -> None:
        """In 3D, turns it toward a point in the world, by 0 to 1."""
        if weight > self.facing_weight:
            self.facing_weight, self.facing = min(weight, 1.0), point

    def add_flash(self, amount: float, color: Color = WHITE) -> None:
        """Blends it toward a colour, by 0 to 1."""
        if amount > self.flash:
            self.flash = amount if amount < 1.0 else 1.0
            self.flash_color = color if color is WHITE else as_color(color)

    def add_outline(self, pixels: float, color: Color = WHITE) -> None:
        """Draws a line round it, so many pixels of a 720-line picture wide."""
        if pixels > self.outline:
            self.outline, self.outline_color = pixels, as_color(color)

    def add_transparency(self, amount: float) -> None:
        """0 leaves the target solid, and 1 hides it."""
        self.opacity *= 1.0 - min(max(amount, 0.0), 1.0)
        self.visible = self.opacity > 0.0

    def vanish(self) -> None:
        """Hides it for good, which is no blink: comfort and the flash limit leave it hidden."""
        self.vanished, self.visible, self.opacity = True, False, 0.0

    def add_ghost(self, offset: tuple[float, ...], opacity: float, color: Color = WHITE) -> None:
        """Adds an afterimage, at an offset in the game's units."""
        self.ghosts = self.ghosts or []  # the empty one is shared with the look at rest
        self.ghosts.append(Ghost(offset, opacity, as_color(color)))

    def _keep_to(self, palette: Palette) -> None:
        """Leaves nothing that blends: a flash is solid or absent, and so is the target."""
        if self.flash:
            self.flash = float(self.flash >= _SOLID_FROM)
            self.flash_color = palette.nearest(self.flash_color) if self.flash else WHITE
        if self.outline:
            self.outline_color = palette.nearest(self.outline_color)
        if self.opacity < 1.0:
            self.visible = self.opacity >= 0.5
            self.opacity = float(self.visible)
        if self.ghosts:  # a fainter one is darker instead
            faint = sorted(self.ghosts, key=lambda ghost: ghost.opacity)
            self.ghosts = [
                Ghost(offset, 1.0, palette.nearest(_dimmed(color, opacity)), 1.0)
                for offset, opacity, color, _ in faint
                if opacity >= _SOLID_FROM / 2
            ]

    def _take_in(self, other: "Look") -> None:
        """Adds everything that another look has."""
        self.add_offset(other.offset)
        self.add_scale(*other.scale)
        self.add_rotation(other.rotation)
        self.add_recoil(other.recoil, other.recoil_angle)
        if other.facing:
            self.add_facing(other.facing_weight, other.facing)
        self.add_flash(other.flash, other.flash_color)
        self.add_outline(other.outline, other.outline_color)
        self.add_transparency(1.0 - other.opacity)
        self.planted, self.vanished = self.planted or other.planted, self.vanished or other.vanished
        self.ghosts = self.ghosts + other.ghosts


def _dimmed(color: Color, opacity: float) -> Color:
    level = (
        round(min(0.35 + 1.25 * opacity, 1.0) * 8) / 8
    )  # in steps, so that the palette knows them again
    return color[0] * level, color[1] * level, color[2] * level


def _piled(was: float, factor: float) -> float:
    both = was * factor
    if 0.5 <= both <= 2.0:
        return both
    return min(max(both, min(was, factor, 0.5)), max(was, factor, 2.0))


_AT_REST = {2: Look(2), 3: Look(3)}
