"""Places particles and strips on the surface of a game that has its own projection.

Mapped point by point, sparks would lie flat on an isometric floor, or on one line at a ray-cast
horizon. So only a burst's birthplace is projected, and the burst stands upright about it.
"""

import numpy as np

from oomph.core.space import ORIGIN, Space
from oomph.engines.pygame.view import View
from oomph.stage.graphics import Graphics
from oomph.stage.particles import Floats
from oomph.stage.particles.style import Layer
from oomph.stage.viewpoint import Viewpoint

XS, YS = slice(0, 12, 3), slice(1, 12, 3)  # the rows that hold the corners


def projected_quads(graphics: Graphics, layer: Layer, view: View) -> Floats:
    """The quads of a layer, with their corners in pixels of the surface."""
    strips = []
    for strip in graphics.strips:
        if spots := [spot for point in strip.points if (spot := view.drawn(point))]:
            width = strip.width * sum(size for *_, size in spots) / len(spots)
            strips.append(strip._replace(points=[(x, y, 0.0) for x, y, _ in spots], width=width))
    axes = Space.SCREEN.right, Space.SCREEN.up, Space.SCREEN.forward
    laid = graphics.strip_quads(layer, strips, Viewpoint(ORIGIN, *axes, view.size[1], view.size))

    quads = graphics.particle_quads(layer)
    if births := graphics._particles._bursts.birthplaces():
        # What is out of sight shrinks to nothing.
        spots_at = {at: view.drawn(at) or (0, 0, 0) for at in dict(births)}
        placings = [(*at[:2], *spots_at[at]) for at, _ in births]
        counts = [count for _, count in births]
        from_x, from_y, x, y, size = np.repeat(np.array(placings, np.float32), counts, axis=0).T
        quads[XS] = (quads[XS] - from_x) * size + x
        quads[YS] = (quads[YS] - from_y) * size + y
    return np.hstack([*laid, quads])
