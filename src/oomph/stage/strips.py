"""Lays ribbons and beams out as quads: one picture, drawn out along a line of points."""

import numpy as np

from oomph.stage.frame import Strip
from oomph.stage.particles import Floats
from oomph.stage.viewpoint import Viewpoint

_WIDEST = 0.06  # of the view's height: in 3D, a beam may start at the camera


def strip_quads(strip: Strip, view: Viewpoint, regions: Floats, additive: bool) -> Floats:
    """Rows of `OomphQuadRow`. `regions` has the strip's frame at each level."""
    points = np.array(strip.points)
    lengths = np.linalg.norm(np.diff(points, axis=0), axis=1)
    points, lengths = points[np.append(True, lengths > 0)], lengths[lengths > 0]
    rows = np.zeros((21, len(lengths)), np.float32)
    if not len(lengths):
        return rows
    sight, depth = np.array(view.forward), np.ones((len(points), 1))
    width = depth * strip.width
    if view.perspective:
        sight = points - view.at
        depth = np.maximum(sight @ np.array(view.forward)[:, None], 1e-6)
        width = np.minimum(width, depth * view.height * _WIDEST)
    pixel = depth * view.height / view.size[1]
    width = np.maximum(width, pixel)
    # Neighbouring quads share an edge, which lies evenly between their two directions.
    steps = np.diff(points, axis=0) / lengths[:, None]
    along = np.vstack([steps, steps[-1]]) + np.vstack([steps[0], steps])
    side = np.cross(along, sight) * np.dot(np.cross(view.right, view.forward), view.up)
    side *= width / 2 / np.maximum(np.linalg.norm(side, axis=1, keepdims=True), 1e-12)
    top, bottom = (points + side).T, (points - side).T
    rows[:12] = np.vstack([top[:, :-1], top[:, 1:], bottom[:, 1:], bottom[:, :-1]])

    texels = regions[0, 3] / float((width / pixel).max())
    left, rows[13], wide, rows[15] = regions[min(int(np.log2(max(texels, 1))), len(regions) - 1)]
    rows[14] = lengths * (wide / lengths.sum())
    rows[12] = left + np.cumsum(rows[14]) - rows[14]
    rows[16:19] = np.array(strip.color)[:, None] * strip.opacity
    rows[19] = 0.0 if additive else strip.opacity
    return rows
