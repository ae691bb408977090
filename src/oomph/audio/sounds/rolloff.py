"""How a sound's gain falls with distance."""

from collections.abc import Callable
from typing import Literal, TypeAlias

RolloffName: TypeAlias = Literal["inverse_tapered", "inverse", "linear", "linear_square"]
Rolloff: TypeAlias = Callable[[float], float]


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
