"""Cuts a picture of a target into the sheets that it vanishes with."""

import math
import random

import numpy as np

from oomph.core.colors import Rgb
from oomph.stage.particles.images import Pixels
from oomph.stage.particles.sheet import Sheet

_LARGEST, _LARGEST_FLIPBOOK = 256, 128  # pixels along a side, beyond which it is thinned out
_DISSOLVE_FRAMES = 12
_SEED = 1  # a sheet is shared, so it must not depend on which play asked for it first
_GLOW = 0.09  # of the way through a dissolve, that a pixel glows for before it goes


def whole(pixels: Pixels) -> Sheet:
    """The picture as it is."""
    return _sheet([fitted(pixels)])


def dissolving(pixels: Pixels, color: Rgb) -> Sheet:
    """A flipbook in which it burns away in patches, from the top down."""
    pixels, chance = fitted(pixels, _LARGEST_FLIPBOOK), random.Random(_SEED)
    y, x = np.indices(pixels.shape[:2], np.float32) / max(pixels.shape[:2])
    order = 7 * y
    for waves in (2.0, 2.6, 3.4, 4.5, 6.0, 8.0):
        way, phase = chance.uniform(0, math.pi), chance.uniform(0, math.tau)
        along = x * math.cos(way) + y * math.sin(way)
        order += np.sin(along * (waves * math.tau) + phase) * (2 / waves)
    solid = order[pixels[..., 3] > 0] if pixels[..., 3].any() else order
    order = (order - solid.min()) / max(float(np.ptp(solid)), 1e-6)
    glowing = pixels.copy()
    glowing[..., :3] = np.round(np.multiply(color, 255))
    own, lit = (each.view(np.uint32)[..., 0] for each in (pixels, glowing))
    frames = [
        np.where(order < gone, 0, np.where(order < gone + _GLOW, lit, own))[..., None].view(
            np.uint8
        )
        for gone in np.linspace(-_GLOW, 0.93, _DISSOLVE_FRAMES).tolist()
    ]
    return _sheet(frames)


def shattered(pixels: Pixels, count: int) -> tuple[Sheet, float, list[tuple[float, float]]]:
    """A frame for each angular piece, the height of a frame, and the centre of each piece.

    Lengths are shares of the picture's own, and centres are measured from its middle, y down.
    """
    pixels, chance = fitted(pixels), random.Random(_SEED)
    height, width, _ = pixels.shape
    y, x = np.nonzero(pixels[..., 3])
    if not len(x):
        return whole(pixels), 1.0, []
    # Each piece is what lies nearest to one seed. The best of a few tries keeps the seeds apart.
    points, seeds = (x + 1j * y).astype(np.complex64), list[complex]()
    nearest, owner = np.full(len(x), np.inf, np.float32), np.zeros(len(x), np.intp)
    for piece in range(count):
        seeds.append(points[max((chance.randrange(len(x)) for _ in range(4)), key=nearest.item)])
        distance = abs(points - seeds[-1])
        owner[distance < nearest], nearest = piece, np.minimum(nearest, distance)
    owner = (np.cumsum(np.bincount(owner) > 0) - 1)[owner]  # a seed that came twice has nothing
    places = np.array([y, x])
    firsts, lasts = np.full((2, 2, owner.max() + 1), [[[max(height, width)]], [[0]]])
    for axis in range(2):
        np.minimum.at(firsts[axis], owner, places[axis])
        np.maximum.at(lasts[axis], owner, places[axis])
    size = (lasts - firsts).max(axis=1, keepdims=True) + 3
    corners = (firsts + lasts + 1 - size) // 2
    frames = np.zeros((corners.shape[1], *size[:, 0], 4), np.uint8)
    frames[owner, *(places - corners[:, owner])] = pixels[y, x]
    downs, rights = ((corners + size / 2) / [[height], [width]] - 0.5).tolist()
    centres = list(zip(rights, downs, strict=True))
    return Sheet(frames, snapshot=True), frames.shape[1] / height, centres


def fitted(pixels: Pixels, largest: int = _LARGEST) -> Pixels:
    """The picture, with rows and columns left out if a side is too long."""
    stride = math.ceil(max(pixels.shape[:2]) / largest)
    return np.ascontiguousarray(pixels[::stride, ::stride])


def _sheet(frames: list[Pixels]) -> Sheet:
    return Sheet(np.stack(frames), snapshot=True)
