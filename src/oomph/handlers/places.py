"""Where in the world an effect starts, and how large it is on its target."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

from oomph.core.space import HudPoint, Point, blend, dot, moved
from oomph.responses.runtime.run import Run
from oomph.stage.viewpoint import Viewpoint

Origin: TypeAlias = Literal["centre", "feet", "front", "back"]
Bounds: TypeAlias = tuple[Point, Point]
"""A centre and a size."""

_MIDDLE = 0.3  # of the way to its edge: a place within this is the target's own, and not a wound's
_EDGE = 0.8  # of the way to its edge, since few targets fill their box
_SMALLEST_FIT, _LARGEST_FIT = 0.4, 3.0
_GROWTH = 0.75  # below 1, so that a giant's effects leave it in view and a rat's can still be seen


def place_of(run: Run) -> Point:
    """Where the play happened or, if nowhere, in the middle of the view."""
    if at := run.context.at:
        return at  # type: ignore[no-any-return]
    listener = run.listener
    ahead = 10 * run.space.unit if run.space.dimensions == 3 else 0.0
    return moved(listener.locate(listener.position), listener.forward, ahead)


def drawn_at(run: Run, at: Point, hud: bool) -> Point:
    """Where to draw for a point: in the world, or with `hud` on the HUD."""
    if not hud:
        return at
    if type(at) is HudPoint:
        return at.place
    view, flat = run.graphics.view, run.graphics.hud_view
    seen = moved(at, view.at, -1)
    height = view.height * (max(dot(seen, view.forward), 1e-6) if view.perspective else 1.0)
    scale = flat.height / height
    return blend(dot(seen, view.right) * scale, flat.right, dot(seen, view.up) * scale, flat.up)


def turned_to_hud(run: Run, way: Point | None) -> Point | None:
    """The direction on the HUD that looks like one in the world."""
    if way is None:
        return None
    view, space = run.graphics.view, run.space
    flat = blend(dot(way, view.right), space.right, dot(way, view.up), space.up)
    return moved(flat, space.forward, dot(way, view.forward))


def box_of(run: Run) -> Bounds | None:
    """The target's bounds, if the engine knows them."""
    return run.measured(box_of, _ask_for_box)


def origin_of(run: Run, origin: Origin, at: Point) -> Point:
    """A part of the target, if its bounds are known and `at` is just the middle of it.

    For a `HudPoint` that is on the HUD.
    """
    solid, way = run.space.dimensions == 3, run.context.direction
    box: Bounds | None
    if type(at) is HudPoint:
        box, solid, way = (at.place, at.size), False, turned_to_hud(run, way)
        at = at.place
    elif not (solid or origin == "feet" or (way and origin != "centre")):
        return at  # without asking for bounds that it would not use
    elif (box := box_of(run)) is None:
        return at
    centre, size = box
    if at == centre or all(
        2 * abs(a - b) <= _MIDDLE * side + 1e-6 for a, b, side in zip(at, *box, strict=True)
    ):
        if origin == "feet":
            return moved(centre, run.space.up, -abs(dot(size, run.space.up)) / 2)
        if origin != "centre" and way:
            reach = _to_the_surface(centre, way, box)
            if solid and origin == "front":  # a muzzle: any nearer, and its flash is on the barrel
                return moved(centre, way, reach)
            at = moved(centre, way, _EDGE * (reach if origin == "front" else -reach))
    return _brought_into_view(at, box, run.graphics.viewpoint) if solid else at


def scale_to_fit(run: Run, sizes: Sequence[float]) -> float:
    """What lengths that suit targets of those `sizes` are multiplied by, to suit this one.

    A target's size is the mean of its two longest sides, which holds however it is turned.
    """
    if run.graphics.bounds_of is None or type(run.context.at) is HudPoint:
        return 1.0
    if (box := box_of(run)) is None:
        return 1.0
    _, shorter, longer = sorted(map(abs, box[1]))
    size, (least, most) = math.sqrt(shorter * longer), sizes
    if least <= size <= most or not size * most > 0:
        return 1.0
    scale = math.pow(size / (least if size < least else most), _GROWTH)
    return min(max(scale, _SMALLEST_FIT), _LARGEST_FIT)


def _ask_for_box(run: Run) -> Bounds | None:
    return run.graphics.bounds(run.target)


def _brought_into_view(at: Point, box: Bounds, view: Viewpoint | None) -> Point:
    """A solid target would hide whatever starts inside it."""
    if view is None or any(2 * abs(a - b) >= side for a, b, side in zip(at, *box, strict=True)):
        return at
    away = moved(view.at, at, -1) if view.perspective else moved((0, 0, 0), view.forward, -1)
    reach = _to_the_surface(at, away, box)
    return at if view.perspective and reach >= 1 else moved(at, away, reach)


def _to_the_surface(at: Point, way: Point, box: Bounds) -> float:
    """How many times `way` leads out of a box."""
    exits = [
        (mid + math.copysign(side / 2, step) - a) / step
        for a, step, mid, side in zip(at, way, *box, strict=True)
        if step
    ]
    return min(exits, default=0.0)
