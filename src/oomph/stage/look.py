"""How one target should be drawn in this frame."""

from typing import NamedTuple

from oomph.base.space import Point
from oomph.stage.frame import WHITE, Color


class Ghost(NamedTuple):
    """An afterimage: a see-through copy of the target, where the target was a moment ago."""

    offset: tuple[float, ...]
    """From where the target is now, in the game's units."""
    opacity: float
    color: Color


class Look:
    """The sum of every effect on one target. The target itself is never changed."""

    def __init__(self, dimensions: int) -> None:
        self.offset: tuple[float, ...] = (0.0,) * dimensions
        """Added to its position, along the world's axes, in the game's units."""
        self.scale: tuple[float, ...] = (1.0,) * dimensions
        """Multiplies its size along each axis, about its centre."""
        self.rotation = 0.0
        """Degrees, clockwise as seen on screen."""
        self.facing: Point | None = None
        """In 3D, a point in the world to turn toward. In 2D that turn is part of `rotation`."""
        self.facing_weight = 0.0
        """How far it has turned toward `facing`, 0 to 1."""
        self.flash = 0.0
        """Blend toward `flash_color`, 0 to 1."""
        self.flash_color: Color = WHITE
        self.outline = 0.0
        """Width of its outline, in pixels of a 720-line picture."""
        self.outline_color: Color = WHITE
        self.opacity = 1.0
        self.visible = True
        self.ghosts: list[Ghost] = []
        self.time_scale = 1.0
        """Multiply this target's `dt` by it: a hit stop or slow motion of its own."""
