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
        level = pixels.reshape(rows, self.height, columns, self.width, 4).astype(np.uint16)
        alpha = level[..., 3:].copy()
        level *= alpha
        level += 127
        level //= 255
        level[..., 3:] = alpha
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


def _halved(level: np.ndarray, axis: int) -> np.ndarray:
    length = level.shape[axis]
    # With an odd length, the pairs are spread so that they still reach both ends.
    first = np.linspace(0, max(length - 2, 0), (length + 1) // 2).round().astype(int)
    both = level.take(first, axis) + level.take(first + 1, axis, mode="clip")
    return np.asarray((both + 1) >> 1)


def _bordered(level: np.ndarray) -> Pixels:
    rows, height, columns, width, _ = level.shape
    texels = level.astype(np.uint8).view(np.uint32)
    for axis, length in ((1, height), (3, width)):
        texels = texels.take(np.arange(-1, length + 1), axis, mode="clip")
    return texels.view(np.uint8).reshape(rows * (height + 2), columns * (width + 2), 4)


def _tiles(level: np.ndarray) -> np.ndarray:
    """Shape (rows, columns, down, across, 2): each tile's cover, and the light that it gives."""
    for axis in (1, 3):
        level = level.take(
            ((np.arange(_TILES) + 0.5) / _TILES * level.shape[axis]).astype(int), axis
        )
    texels = level.swapaxes(1, 2).astype(np.float32) / 255
    cover = texels[..., 3]
    return np.stack([cover, texels[..., :3] ** 2 @ _LUMA / np.maximum(cover, 1e-3)], axis=-1)


def _where_covered(light: np.ndarray) -> np.ndarray:
    """The same, with the light as the relative luminance of the part that is covered."""
    light = np.ascontiguousarray(light)
    light[..., 1] /= np.maximum(light[..., 0], 1e-6)
    return light
