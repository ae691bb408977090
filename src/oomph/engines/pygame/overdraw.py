"""Bounds the pixels that particles fill: a deep pile of large ones gets a lower resolution.

They go on a clear layer, which is then stretched over the picture. Small ones stay sharp, on top.
"""

import math

import numpy as np

from oomph.engines.pygame.projected_particles import XS, YS
from oomph.native.pixels import Painter, Picture, area_of
from oomph.stage.particles import Floats

_Pair = tuple[float, float]

_FEW = 24  # quads, which are not worth measuring
_SMALL = 1 / 1500  # of the picture
_DEEP = 3.0  # pictures' worth of large quads, from which the layer saves time
_LAYER_FILLS = 1.5  # pictures' worth of pixels, however deep they are
_LEAST_PIXELS = 1_500_000  # fewer are quick to fill, however small the picture
_REGION, _COLOR, _ALPHA = slice(12, 16), slice(16, 20), 19


class BoundedPainter:
    """Owns the layer's memory, which would be slow to take afresh in each frame."""

    def __init__(self, painter: Painter) -> None:
        self._painter, self._memory = painter, np.empty((0, 4), np.uint8)

    def draw_quads(
        self, picture: Picture, quads: Floats, atlas: np.ndarray, origin: _Pair, zoom: _Pair
    ) -> None:
        """`Painter.draw_quads`, for a picture that is not see-through."""
        pixels = picture.width * picture.height
        deep = max(_DEEP * pixels, _LEAST_PIXELS)
        if (
            quads.shape[1] > _FEW
            and not picture.crisp
            and area_of(quads) * zoom[0] * zoom[1] > deep
        ):
            (x0, x1, x2, x3), (y0, y1, y2, y3) = quads[XS], quads[YS]
            areas = abs((x2 - x0) * (y3 - y1) - (y2 - y0) * (x3 - x1)) * (zoom[0] * zoom[1] / 2)
            large = areas > _SMALL * pixels
            pile = quads.compress(large, axis=1)
            if (filled := _filled(picture, pile, areas[large], origin, zoom)) > deep:
                scale = math.sqrt(_LAYER_FILLS * pixels / filled)
                self._draw_through_layer(picture, pile, atlas, origin, zoom, scale)
                quads = quads.compress(~large, axis=1)
        if quads.size:
            self._painter.draw_quads(picture, quads, atlas, origin, zoom)

    def _draw_through_layer(
        self,
        picture: Picture,
        quads: Floats,
        atlas: np.ndarray,
        origin: _Pair,
        zoom: _Pair,
        scale: float,
    ) -> None:
        """It changes the `quads`."""
        width, height = picture.width * scale, picture.height * scale
        columns, rows = int(width) + 3, int(height) + 3  # with a margin, for the filter to read
        if len(self._memory) < rows * columns:
            self._memory = np.empty((rows * columns, 4), np.uint8)
        texels = self._memory[: rows * columns].reshape(rows, columns, 4)
        texels.fill(0)
        layer = Picture(texels, columns, rows, 4 * columns, 4, (0, 1, 2), crisp=False)
        # With no alpha at all, added light would be made to cover the layer.
        quads[_ALPHA] = np.maximum(quads[_ALPHA], 1 / 256)
        zoom = zoom[0] * scale, zoom[1] * scale
        self._painter.draw_quads(
            layer, quads, atlas, (origin[0] - 1 / zoom[0], origin[1] - 1 / zoom[1]), zoom
        )

        whole = np.zeros((len(quads), 1), np.float32)
        whole[XS, 0], whole[YS, 0] = (0, 1, 1, 0), (0, 0, 1, 1)
        whole[_REGION, 0], whole[_COLOR, 0] = (1, 1, width, height), 1
        self._painter.draw_quads(picture, whole, texels, (0, 0), (picture.width, picture.height))


def _filled(picture: Picture, quads: Floats, areas: Floats, origin: _Pair, zoom: _Pair) -> float:
    """About how many of their pixels are inside the picture."""
    inside = np.ones_like(areas)
    for axis, (rows, side) in enumerate(((XS, picture.width), (YS, picture.height))):
        places = (quads[rows] - origin[axis]) * zoom[axis]
        inside *= np.ptp(places.clip(0, side), axis=0)
    return float(np.minimum(areas, inside).sum())
