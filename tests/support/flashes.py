"""WCAG 2.3.1 on rendered frames, pixel by pixel."""

import numpy as np
from scipy import ndimage

_LINEAR = np.where((_ := np.arange(256) / 255) <= 0.04045, _ / 12.92, ((_ + 0.055) / 1.055) ** 2.4)


def worst_field(frames, fps):
    """The largest share of any ninth of the screen that makes a fourth flash in a second together.

    Together means in one direction, within a twentieth of a second.
    """
    linear = _LINEAR.astype(np.float32)[np.array(frames)]
    luminance = linear @ np.array([0.2126, 0.7152, 0.0722], np.float32)
    redness = np.maximum(linear[..., 0] - linear[..., 1] - linear[..., 2], 0)
    field, worst = [1, *(side // 3 for side in luminance.shape[1:])], 0.0
    for turns in (_turns(luminance, 0.1), _turns(redness, 20 / 320)):
        so_far = np.cumsum(np.pad(turns != 0, [(fps, 0), (0, 0), (0, 0)]), axis=0)
        too_many = so_far[fps:] - so_far[:-fps] >= 8
        for way in (1, -1):
            together = ndimage.maximum_filter1d(too_many & (turns == way), fps // 20, axis=0)
            shares = ndimage.uniform_filter(together.astype(np.float32), field, mode="constant")
            worst = max(worst, shares.max())
    return worst


def _turns(levels, threshold):
    """1 where a pixel begins to rise, and −1 where it begins to fall."""
    low = high = levels[0]
    heading, turns = np.zeros(low.shape, np.int8), []
    for level in levels:
        low, high = np.minimum(low, level), np.maximum(high, level)
        rises = (level - low >= threshold) & (heading <= 0)
        falls = (high - level >= threshold) & (heading >= 0) & ~rises
        turns.append(turn := rises.astype(np.int8) - falls)
        heading = np.where(turn, turn, heading)
        low, high = (np.where(turn, level, each) for each in (low, high))
    return np.array(turns)
