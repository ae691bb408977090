"""Fits particles to their target: to its size, and to its colours."""

import contextlib
import math
from collections.abc import Sequence

import numpy as np

from oomph.core.colors import Rgb
from oomph.core.space import HudPoint
from oomph.handlers.places import box_of
from oomph.responses.runtime.run import Run
from oomph.stage.particles import snapshots
from oomph.stage.particles.images import Pixels, is_picture

SMALLEST_FIT, LARGEST_FIT = 0.4, 3.0
_GROWTH = 0.75  # below 1, so that a giant's effects leave it in view and a rat's can still be seen
_SAMPLED = 24  # pixels along a side
_MOST_READS = 4
_COLORS = 6  # picks, so a colour that fills half of a picture comes three times


def scale_to_fit(run: Run, sizes: Sequence[float]) -> float:
    """What lengths that suit targets of those `sizes` are multiplied by, to suit this one.

    A target's size is the mean of its two longest sides, which holds however it is turned.
    """
    if run.graphics.bounds_of is None or type(run.context.at) is HudPoint:
        return 1.0
    if (box := box_of(run)) is None:
        return 1.0
    _, shorter, longer = sorted(map(abs, box[1]))
    size, (least, most) = math.sqrt(shorter * longer), sizes
    if least <= size <= most or not size * most > 0:
        return 1.0
    scale = math.pow(size / (least if size < least else most), _GROWTH)
    return min(max(scale, SMALLEST_FIT), LARGEST_FIT)


def colors_of(run: Run) -> tuple[Rgb, ...] | None:
    """The main colours of the target's picture, or None if there is none.

    A picture is slow to get, so a target keeps the colours that it had at first. Sprites that have
    an image and no tint of their own share those of their image. In 3D only a few pictures are read
    between two frames, since each is a render of its own.
    """
    target, kept = run.target, run.graphics._target_colors
    owner = target if hasattr(target, "color") else getattr(target, "image", target)
    with contextlib.suppress(KeyError, TypeError):
        return kept[owner]
    frame, reads = run.graphics._color_reads
    reads = reads if frame is run.frame else 0
    if reads >= _MOST_READS and run.space.dimensions == 3:
        return None
    run.graphics._color_reads = run.frame, reads + 1
    found = run.target_picture(quietly=True)
    if found is None or not is_picture(found[0]) or not found[0].size:
        return None
    colors = _main_colors(snapshots.fitted(found[0], _SAMPLED).reshape(-1, 4))
    if colors:
        with contextlib.suppress(TypeError):  # it has no weak reference
            kept[owner] = colors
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
