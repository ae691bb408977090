"""The rows of the table of screen effects for darkness and lights."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from oomph.core.colors import Rgb
from oomph.core.space import Point, between
from oomph.stage.effect_rules import Picture, Rule

MOST_LIGHTS = 64  # as in native/include/pixels.h
_CELLS = 16  # along each side of the picture, for merging more lights than its square
_AT_ONCE = 36  # lights that are compared with all the others, so that memory grows evenly
_WIDEST = 1e6  # pixels: the square of a larger radius overflows as a light is drawn
_NO_LIGHT = (0.0, 0.0, 0.0)
_TOO_FAINT = 1 / 512


class PointLight(NamedTuple):
    """A light in the world. At a distance d it has (1 − (d / radius)²)² of its strength."""

    at: Point
    radius: float
    """In the game's units."""
    color: Rgb
    """What it adds at its centre, where 1 is the picture's own brightness."""
    key: Hashable = None
    """The same in every frame of one light, so that the flash limit knows it again."""


def darkness_values(amount: float, picture: Picture) -> dict[str, Any]:
    return {"darkness": tuple(amount * (1 - part) for part in picture.frame.darkness_color)}


class EveryLight(Rule):
    """They all show. If more than `MOST_LIGHTS` are in view, the closest ones merge."""

    def combined(self, was: list[PointLight], new: PointLight) -> list[PointLight]:
        return [*was, new]

    def scaled(self, value: list[PointLight], amount: float) -> list[PointLight]:
        return [light._replace(color=between(_NO_LIGHT, light.color, amount)) for light in value]

    def strength(self, value: list[PointLight]) -> float:
        return sum(max(light.color) for light in value)

    def between(
        self, was: list[PointLight], wanted: list[PointLight], part: float
    ) -> list[PointLight]:
        """Part of the way in colour, for the flash limit. A light that goes on stays where it is
        wanted, since a torch that lagged behind its bearer would spoil the game."""
        if part == 1:
            return wanted
        before = {_identity(light): light for light in was}
        lights = []
        for light in wanted:
            old = before.pop(_identity(light), None)
            color = between(old.color if old else _NO_LIGHT, light.color, part)
            lights.append(light._replace(color=color))
        lights += self.scaled(list(before.values()), 1 - part)
        return [light for light in lights if max(light.color) > _TOO_FAINT]

    def in_pixels(self, name: str, value: list[PointLight], picture: Picture) -> dict[str, Any]:
        if not value:
            return {name: [], "light_count": 0}
        (width, height), rows = picture.size, []
        discs = picture.discs([light[:2] for light in value])
        for (x, y, radius, depth, moved), light in zip(discs, value, strict=True):
            if moved < 1 and -radius < x < width + radius and -radius < y < height + radius:
                color = light.color
                if moved:
                    color = between(_NO_LIGHT, color, (1 - moved * moved) ** 2)
                if radius and any(color):
                    rows.append((x, y, min(radius, _WIDEST), depth, *color))
        if len(rows) > MOST_LIGHTS:
            rows = _merged(np.array(rows), picture.size).tolist()
        return {name: rows, "light_count": len(rows)}


def _identity(light: PointLight) -> Hashable:
    return light[:2] if light.key is None else light.key


def _merged(rows: Any, size: tuple[int, int]) -> Any:
    """`MOST_LIGHTS` of them at most. Only their places and radii decide which merge, so that the
    groups stay the same as flames flicker and the view scrolls."""
    groups, shapes = np.arange(len(rows)), rows[:, :3]
    if len(rows) > _CELLS**2:  # too many to compare in pairs
        cells = np.clip(rows[:, :2] / size * _CELLS, 0, _CELLS - 1).astype(int) @ (1, _CELLS)
        lanterns = rows[:, 2] > 2 * np.median(rows[:, 2])
        groups = np.unique(2 * cells + lanterns, return_inverse=True)[1]
    areas = rows[:, 2] ** 2
    while (count := groups.max() + 1) > MOST_LIGHTS:
        joined = _paired(_means(shapes, areas, groups), np.bincount(groups, areas), count)
        groups = np.unique(joined, return_inverse=True)[1][groups]
    # Each group gives as much light as its members.
    flux = rows[:, 4:] * areas[:, None]
    weights = flux.sum(axis=1)
    merged = _means(rows, weights, groups)
    # A light's mean square distance from its centre is a quarter of its radius squared.
    reach = areas + 4 * ((rows[:, :2] - merged[groups, :2]) ** 2).sum(axis=1)
    merged[:, 2:3] = np.sqrt(_means(reach[:, None], weights, groups))
    merged[:, 4:] = _sums(flux, groups) / merged[:, 2:3] ** 2
    return merged


def _paired(shapes: Any, areas: Any, count: int) -> list[int]:
    """One round of Ward's clustering. For each group, the one that it joins, or itself."""
    columns = np.array([*shapes.T, 1 / areas, np.arange(count) / count], np.float32)
    found = [_nearest(columns, slice(at, at + _AT_ONCE)) for at in range(0, count, _AT_ONCE)]
    (nearest, costs), joined, taken = np.hstack(found), list(range(count)), set[int]()
    for one in costs.argsort(kind="stable")[: count - MOST_LIGHTS].tolist():
        if taken.isdisjoint(pair := (one, int(nearest[one]))):
            taken.update(pair)
            joined[max(pair)] = min(pair)
    return joined


def _nearest(columns: Any, some: slice) -> tuple[Any, Any]:
    """For each of some groups, the one that it costs least to join, and that cost."""
    *shape, inverses, order = columns
    costs = np.zeros((len(order[some]), len(order)), np.float32)
    spare = np.empty_like(costs)
    for each in shape:
        costs += np.square(np.subtract(each, each[some, None], out=spare), out=spare)
    costs /= np.add(inverses, inverses[some, None], out=spare)
    # Among evenly spaced torches, ties go to the next in order and not to rounding errors.
    np.rint(np.multiply(np.log1p(costs, out=costs), 50, out=costs), out=costs)
    costs += np.abs(np.subtract(order, order[some, None], out=spare), out=spare)
    np.fill_diagonal(costs[:, some], np.inf)
    return costs.argmin(axis=1), costs.min(axis=1)


def _sums(rows: Any, groups: Any) -> Any:
    return np.stack([np.bincount(groups, column) for column in rows.T], axis=1)


def _means(rows: Any, weights: Any, groups: Any) -> Any:
    return _sums(rows * weights[:, None], groups) / np.bincount(groups, weights)[:, None]
