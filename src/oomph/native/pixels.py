"""The pixel kernels: screen effects and quads, drawn in place. See native/include/pixels.h."""

import contextlib
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from oomph.core import checks, threads
from oomph.native.library import ffi, lib
from oomph.native.paths import chosen_path

if TYPE_CHECKING:
    from concurrent.futures import Executor

_CACHE_LINE = 64
# Pixels. Below this, moving the rows between two cores' caches costs most of what is saved.
_WORTH_SHARING = 1_500_000


class Picture(NamedTuple):
    """Pixels in memory that can be written to, and how they are laid out."""

    pixels: Any
    width: int
    height: int
    pitch: int
    pixel_bytes: int
    rgb: tuple[int, ...]
    crisp: bool


class Painter:
    """Runs the kernels, in scratch memory that grows to suit the largest picture so far.

    It owns a second thread, which takes some of the rows of a large picture.
    """

    def __init__(self) -> None:
        _, self._path = chosen_path()
        self._words, self._scratch = 0, ffi.NULL

    @cached_property
    def _helper(self) -> "Executor | None":
        from concurrent.futures import ThreadPoolExecutor  # slow to import, and seldom needed

        return ThreadPoolExecutor(1, "oomph pixels") if threads.cores() > 1 else None

    def apply(self, picture: Picture, effects: dict[str, Any]) -> None:
        """`effects` holds the fields of `OomphEffects`."""
        with ffi.from_buffer("uint8_t[]", picture.pixels, require_writable=True) as pixels:
            opened = self._open(picture, pixels)
            wanted = ffi.new("OomphEffects *", effects)
            work = partial(lib.oomph_pixels_apply, self._path, opened, wanted, self._scratch)
            if picture.width * picture.height >= _WORTH_SHARING and self._helper:
                _share(self._helper, work)
            else:
                work(ffi.NULL, 0)

    def draw_quads(
        self,
        picture: Picture,
        rows: np.ndarray,
        atlas: np.ndarray,
        origin: tuple[float, float],
        zoom: tuple[float, float],
    ) -> None:
        """`rows` has a column for each quad. A corner is drawn at (corner − origin) × zoom."""
        with ffi.from_buffer("uint8_t[]", picture.pixels, require_writable=True) as pixels:
            opened = self._open(picture, pixels)
            texels, (height, width, _) = ffi.from_buffer("uint32_t[]", atlas), atlas.shape
            layout = (*first_and_stride(rows), rows.shape[1], origin, zoom, texels, width, height)
            lib.oomph_pixels_quads(
                self._path, opened, ffi.new("OomphQuads *", layout), self._scratch
            )

    def _open(self, picture: Picture, pixels: Any) -> Any:
        width = checks.whole("the picture's width", picture.width, 1, lib.OOMPH_LARGEST_SIDE)
        height = checks.whole("the picture's height", picture.height, 1, lib.OOMPH_LARGEST_SIDE)
        if (words := lib.oomph_pixels_scratch(width, height)) > self._words:
            self._words, self._scratch = words, scratch_for(width, height)
        return ffi.new("OomphPicture *", (pixels, *picture[1:]))


def area_of(rows: np.ndarray) -> float:
    """What quads cover between them, with each overlap counted again."""
    area: float = lib.oomph_pixels_quads_area(*first_and_stride(rows), rows.shape[1])
    return area


def scratch_for(width: int, height: int) -> Any:
    """Memory for the kernels to work in, on a picture of that size."""
    memory = np.zeros(lib.oomph_pixels_scratch(width, height) + _CACHE_LINE, np.uint32)
    skip = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    return ffi.from_buffer("uint32_t[]", memory[skip:])


def _share(helper: "Executor", work: Callable[[Any, int], None]) -> None:
    crew, helping = ffi.new("OomphCrew *"), None
    try:
        with contextlib.suppress(RuntimeError):  # no thread can start, as when Python is exiting
            helping = helper.submit(work, crew, 1)
    finally:
        # Once this returns every band is done, so a helper that starts later touches no pixel.
        work(crew, 0)
    if helping and not helping.cancel():
        helping.result()


def first_and_stride(rows: np.ndarray) -> tuple[Any, int]:
    """Rows of float32 as the library takes them. Each row's numbers must lie side by side."""
    return ffi.from_buffer("float[]", rows[0]), rows.strides[0] // rows.itemsize
