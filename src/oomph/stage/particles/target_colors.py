"""The main colours of targets' pictures, for debris that is made of them."""

import contextlib
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from oomph.core.colors import Rgb
from oomph.stage.particles import snapshots
from oomph.stage.particles.images import Pixels, is_picture

_SAMPLED = 24  # pixels along a side
_MOST_READS = 4
_COLORS = 6  # picks, so a colour that fills half of a picture comes three times


class TargetColors:
    """A picture is slow to get, so a target keeps the colours that it had at first.

    Sprites that have an image and no tint of their own share those of their image. In 3D only a few
    pictures are read between two frames, since each is a render of its own.
    """

    def __init__(self, *, solid: bool) -> None:
        self._kept = weakref.WeakKeyDictionary[Any, tuple[Rgb, ...]]()
        self._solid, self._reads = solid, 0
        self._frame: object = None

    def of(self, target: Any, frame: object, picture: Callable[[], Any]) -> tuple[Rgb, ...] | None:
        """None if it has no picture. `picture` gives one as `Run.target_picture` does."""
        owner = target if hasattr(target, "color") else getattr(target, "image", target)
        with contextlib.suppress(KeyError, TypeError):
            return self._kept[owner]
        self._frame, self._reads = frame, self._reads + 1 if frame is self._frame else 1
        if self._solid and self._reads > _MOST_READS:
            return None
        found = picture()
        if found is None or not is_picture(found[0]) or not found[0].size:
            return None
        colors = _main_colors(snapshots.fitted(found[0], _SAMPLED).reshape(-1, 4))
        if colors:
            with contextlib.suppress(TypeError):  # it has no weak reference
                self._kept[owner] = colors
        return colors


def _main_colors(pixels: Pixels) -> tuple[Rgb, ...] | None:
    """Real pixels, spread from dark to light. The darkest are left out, as those are outlines."""
    if not len(solid := pixels[pixels[:, 3] >= 128, :3]):
        return None
    order = np.argsort(solid @ np.array([299, 587, 114]), kind="stable")
    picks = (np.linspace(0.35, 0.92, _COLORS) * len(order)).astype(int)
    return tuple(
        (red / 255, green / 255, blue / 255) for red, green, blue in solid[order[picks]].tolist()
    )
