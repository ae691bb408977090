"""The weights of the windowed-sinc resampler."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from oomph.native.codes import MAX_TAPS, SINC_PHASES

_TAPS = 32
_KAISER_BETA = 9.5  # images and aliases stay about 95 dB down


def sinc_table(step: float) -> NDArray[np.float32]:
    """For reading `step` source frames per output frame. Above 1, it also cuts what would alias."""
    # Rounding up to eighths keeps the number of tables small.
    return _table(min(math.ceil(max(step, 1.0) * 8) / 8, MAX_TAPS / _TAPS))


@functools.cache
def _table(stretch: float) -> NDArray[np.float32]:
    taps = math.ceil(_TAPS * stretch / 8) * 8
    phases = np.linspace(0.0, 1.0, SINC_PHASES + 1)[:, np.newaxis]
    offsets = np.arange(taps) - (taps // 2 - 1) - phases
    window = np.i0(_KAISER_BETA * np.sqrt(1 - (2 * offsets / taps) ** 2))
    weights = np.sinc(offsets / stretch) * window
    weights /= weights.sum(axis=1, keepdims=True)
    return np.stack([weights[:-1], np.diff(weights, axis=0)], axis=1).astype(np.float32)
