"""Curves over 0 to 1: named easings, keyframes or any function."""

import bisect
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from oomph.base import checks
from oomph.base.convert import convert
from oomph.base.errors import unknown

Function: TypeAlias = Callable[[float], float]
Curve: TypeAlias = str | Sequence[Sequence[float]] | Function
"""The name of an easing, (time, value) keyframes with times rising from 0 to 1, or a function."""


def smoothstep(t: float) -> float:
    return t * t * (3.0 - 2.0 * t)


def ease_out(t: float) -> float:
    return t * (2.0 - t)


EASINGS: dict[str, Function] = {
    "linear": lambda t: t,
    "ease_in": lambda t: t * t,
    "ease_out": ease_out,
    "ease_in_out": smoothstep,
    "fade_out": lambda t: 1.0 - t,
    "decay": lambda t: (1.0 - t) ** 2,
    "bell": lambda t: 0.5 - 0.5 * math.cos(math.tau * t),
}


def read_curve(name: str, value: Any) -> Curve:
    """Checks a curve, and returns it in its plainest form."""
    if isinstance(value, str):
        if value.casefold() not in EASINGS:
            raise unknown(f"easing for {name}:", value, EASINGS)
        return value.casefold()
    if callable(value):
        function: Function = value
        return function
    if not isinstance(value, list | tuple) or not value:
        raise checks.wrong(name, "the name of an easing, or a list of [time, value] pairs", value)
    keys: tuple[tuple[float, float], ...] = convert(
        value, tuple[tuple[float, float], ...], key=name
    )
    for index, (time, level) in enumerate(keys):
        checks.fraction(f"the time of {name}[{index}]", time)
        checks.number(f"the value of {name}[{index}]", level, 0.0, 1000.0)
    if any(later[0] < earlier[0] for earlier, later in itertools.pairwise(keys)):
        raise checks.wrong(name, "in order of time", value)
    return keys


def as_function(curve: Curve) -> Function:
    """A checked curve as a function. What a game's own function returns is checked too."""
    if isinstance(curve, str):
        return EASINGS[curve]
    if callable(curve):
        return lambda t: max(checks.number("the value of a curve", curve(t)), 0.0)
    return lambda t: _between(curve, t)


def _between(keys: Sequence[Sequence[float]], t: float) -> float:
    after = bisect.bisect_right(keys, t, key=lambda key: key[0])
    if after in (0, len(keys)):
        return keys[-1 if after else 0][1]
    (start, low), (end, high) = keys[after - 1], keys[after]
    return low + (high - low) * (t - start) / (end - start)
