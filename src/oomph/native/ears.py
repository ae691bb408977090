"""The mixer's HRTF. native/include/ears.h says what each call does."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from oomph.native.library import ffi, lib
from oomph.native.mixer import Mixer


def give_hrtf(
    mixer: Mixer, filters: NDArray[np.float32], lags: NDArray[np.float32]
) -> Callable[[int, float, float, float], None]:
    """Returns the function that aims a voice."""
    arrays = (ffi.from_buffer("float[]", each) for each in (filters, lags))
    if not lib.oomph_give_hrtf(mixer.pointer, *arrays, filters.shape[-1]):
        raise MemoryError("the mixer could not be given its HRTF")
    return partial(lib.oomph_aim, mixer.pointer)
