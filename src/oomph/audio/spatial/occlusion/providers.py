"""Providers made from a game's own ray cast or route finder."""

import itertools
import math
from collections.abc import Callable, Iterable
from numbers import Real
from typing import TypeAlias

from oomph.base import checks
from oomph.base.space import Position, to_point

Coordinates: TypeAlias = tuple[float, ...]
Cell: TypeAlias = tuple[int, int]  # column, row
Provider: TypeAlias = Callable[[Coordinates, Coordinates], float]
Route: TypeAlias = Iterable[Position] | float | None


class RayOcclusion:
    """All or nothing: 1 if `is_blocked(listener, source)` is true, and else 0."""

    def __init__(self, is_blocked: Callable[[Coordinates, Coordinates], object]) -> None:
        if not callable(is_blocked):
            raise checks.wrong("is_blocked", "a function", is_blocked)
        self._is_blocked = is_blocked

    def __call__(self, listener: Coordinates, source: Coordinates) -> float:
        return 1.0 if self._is_blocked(listener, source) else 0.0


class PathOcclusion:
    """Muffles by the detour: 0 for a straight route, and 1 for one twice as long, or none.

    `find_route(listener, source)` gives the route's points, with or without its two ends, or else
    its length. None or no points means that there is no route.
    """

    def __init__(self, find_route: Callable[[Coordinates, Coordinates], Route]) -> None:
        if not callable(find_route):
            raise checks.wrong("find_route", "a function", find_route)
        self._find_route = find_route

    def __call__(self, listener: Coordinates, source: Coordinates) -> float:
        straight = math.dist(listener, source)
        if not straight:
            return 0.0
        return min(max(self._length(listener, source, 2 * straight) / straight - 1, 0.0), 1.0)

    def _length(self, start: Coordinates, end: Coordinates, longest: float) -> float:
        """Infinite with no route. A search may also give up on one that is over `longest`."""
        route = self._find_route(start, end)
        if route is None:
            return math.inf
        if isinstance(route, Real) and not isinstance(route, bool) and float(route) >= 0:
            return float(route)
        if not isinstance(route, Iterable):
            raise checks.wrong("the result of find_route", "points, a length or None", route)
        points = [to_point(point, "a point of the route")[: len(start)] for point in route]
        return length_of([start, *points, end]) if points else math.inf


def length_of(points: Iterable[Coordinates]) -> float:
    return sum(itertools.starmap(math.dist, itertools.pairwise(points)))
