"""How distance and direction become the gains of the two ears."""

import math
from collections.abc import Callable
from typing import Literal, TypeAlias

from oomph.base.listener import Listener
from oomph.base.space import Point

RolloffName: TypeAlias = Literal["inverse_tapered", "inverse", "linear", "linear_square"]
Rolloff: TypeAlias = Callable[[float], float]

_EIGHTH_TURN = math.pi / 4


def rolloff(name: RolloffName, near: float, far: float) -> Rolloff:
    """Gain by distance: 1 inside `near`, 0 beyond `far`, and the named curve between them."""
    span = far - near

    def gain(distance: float) -> float:
        if distance <= near:
            return 1.0
        if distance >= far:
            return 0.0
        linear, inverse = (far - distance) / span, near / distance
        if name == "inverse_tapered":
            return inverse if inverse < linear * linear else linear * linear
        return inverse if name == "inverse" else linear if name == "linear" else linear * linear

    return gain


def hear(listener: Listener, point: Point, falloff: Rolloff) -> tuple[float, float, float]:
    """The left and right gains of a sound at a point, and its distance."""
    # This runs for every moving voice in every frame, so it reads the listener's fields directly.
    x, y, z = listener._position
    x, y, z = point[0] - x, point[1] - y, point[2] - z
    distance = math.sqrt(x * x + y * y + z * z)
    right, space = listener._right, listener._space
    pan = x * right[0] + y * right[1] + z * right[2]
    if space.dimensions == 2:
        pan /= listener._view_width * 0.5
        pan = -1.0 if pan < -1.0 else 1.0 if pan > 1.0 else pan
    else:
        pan /= distance if distance > space.unit else space.unit
    gain = falloff(distance)
    return (
        gain * math.sin((1 - pan) * _EIGHTH_TURN),
        gain * math.sin((1 + pan) * _EIGHTH_TURN),
        distance,
    )


def balance(pan: float, gain: float) -> tuple[float, float]:
    """Constant-power gains for a sound with no direction. The centre leaves it as it is."""
    if pan == 0:
        return gain, gain
    gain *= math.sqrt(2)
    return gain * math.sin((1 - pan) * _EIGHTH_TURN), gain * math.sin((1 + pan) * _EIGHTH_TURN)
