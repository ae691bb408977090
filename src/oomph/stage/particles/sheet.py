"""A picture cut into frames, at each of the sizes that it is drawn from."""

import numpy as np

from oomph.stage.particles.images import Pixels

_SMALLEST = 4  # texels along the longer side, at the last level
_TILES = 16  # as in native/include/particles.h
_LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)


class Sheet:
    """Owns the frames of one picture, premultiplied, at levels that each halve the one before.

    Choosing a level here, and not on a graphics card, keeps neighbours in the atlas from bleeding
    into each other, and gives every engine the same picture.
    """

    def __init__(self, pixels: Pixels, grid: tuple[int, int] = (1, 1)) -> None:
        self.pixels, self.grid = pixels, grid
        columns, rows = grid
        self.frames = columns * rows
        self.height, self.width = pixels.shape[0] // rows, pixels.shape[1] // columns
        level = _premultiplied(pixels).reshape(rows, self.height, columns, self.width)
        levels = [level]
        while max(level.shape[1], level.shape[3]) > _SMALLEST:
            levels.append(level := _halved(_halved(level, 1), 3))
        self.blocks = list(map(_bordered, levels))
        """Each level's frames in a grid, with a border of one texel round each."""
        tiles = _tiles(levels[max(len(levels) - 4, 0)])
        self.glare = _where_covered(tiles.mean(axis=(2, 3)))
        """For the flash limit, each frame's cover and luminance."""
        self.tiles = _where_covered(tiles)

    def __repr__(self) -> str:
        return f"<an image of {self.pixels.shape[1]} × {self.pixels.shape[0]} pixels>"


def _premultiplied(pixels: Pixels) -> np.ndarray:
    """A word for each texel, which numpy goes through many times faster than four bytes."""
    words = pixels.view(np.uint32).flatten()
    alpha = pixels.reshape(-1, 4)[:, 3]
    words[alpha == 0] = 0
    partly = np.flatnonzero(alpha - np.uint8(1) < 254)
    texels = pixels.reshape(-1, 4)[partly]
    texels[:, :3] = (texels[:, :3] * texels[:, 3:].astype(np.uint16) + 127) // 255
    words[partly] = texels.view(np.uint32)[:, 0]
    return words


def _halved(level: np.ndarray, axis: int) -> np.ndarray:
    length = level.shape[axis]
    # With an odd length, the pairs are spread so that they still reach both ends.
    pairs = (length + 1) // 2
    first = np.arange(pairs) * max(length - 2, 0) // max(pairs - 1, 1)
    a, b = level.take(first, axis), level.take(first + 1, axis, mode="clip")
    return np.asarray((a | b) - ((a ^ b) >> 1 & 0x7F7F7F7F))  # the mean of each byte


def _bordered(level: np.ndarray) -> Pixels:
    rows, height, columns, width = level.shape
    for axis, length in ((1, height), (3, width)):
        level = level.take(np.arange(-1, length + 1), axis, mode="clip")
    return level.view(np.uint8).reshape(rows * (height + 2), columns * (width + 2), 4)


def _tiles(level: np.ndarray) -> np.ndarray:
    """Shape (rows, columns, down, across, 2): each tile's cover, and the light that it gives."""
    for axis in (1, 3):
        level = level.take(
            ((np.arange(_TILES) + 0.5) / _TILES * level.shape[axis]).astype(int), axis
        )
    texels = level[..., None].view(np.uint8).swapaxes(1, 2).astype(np.float32) / 255
    cover = texels[..., 3]
    return np.stack([cover, texels[..., :3] ** 2 @ _LUMA / np.maximum(cover, 1e-3)], axis=-1)


def _where_covered(light: np.ndarray) -> np.ndarray:
    """The same, with the light as the relative luminance of the part that is covered."""
    light = np.ascontiguousarray(light)
    light[..., 1] /= np.maximum(light[..., 0], 1e-6)
    return light
