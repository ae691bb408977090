"""Where a look's offset, scale and rotation put the points of a flat target."""

import math
from typing import NamedTuple, Self

import numpy as np

from oomph.stage.look import Look
from oomph.stage.particles import Floats


class Box(NamedTuple):
    """The bounds of a target along the world's axes, without its look."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, points: Floats) -> Self:
        """Its x and y are the middle of the points."""
        (left, bottom), (right, top) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return cls((left + right) / 2, (bottom + top) / 2, right - left, top - bottom)

    def posed(self, points: Floats, look: Look) -> Floats:
        """Points of the target, as the look shows them."""
        sunk = self.height * (1 - look.scale[1]) / 2 if look.planted else 0.0
        middle = (self.x + look.offset[0], self.y + look.offset[1] - sunk)
        around: Floats = (points - np.array(self[:2])) * look.scale
        return around @ turn(look.rotation) + middle


def turn(degrees: float) -> Floats:
    """Turns row vectors clockwise."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def is_posed(look: Look) -> bool:
    """Whether a look takes a picture off its own pixels."""
    return bool(look.rotation or any(look.offset) or look.scale != (1.0, 1.0))
