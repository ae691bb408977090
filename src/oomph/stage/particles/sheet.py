"""A picture cut into frames, at each of the sizes that it is drawn from."""

import numpy as np

from oomph.stage.particles.images import Pixels

_SMALLEST = 4  # texels along the longer side, at the last level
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
        self.glare = _glare(levels[max(len(levels) - 3, 0)])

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


def _glare(level: np.ndarray) -> np.ndarray:
    """For each frame, the share of it that is covered, and the relative luminance of that."""
    texels = level.astype(np.float32) / 255
    alpha = texels[..., 3]
    light = (texels[..., :3] ** 2 @ _LUMA) / np.maximum(alpha, 1e-3)
    cover = alpha.mean(axis=(1, 3))
    return np.stack([cover, light.mean(axis=(1, 3)) / np.maximum(cover, 1e-6)], axis=-1)
