"""What the first play of a preset pays to make its sound."""

from collections.abc import Iterator
from functools import partial

from benchmarks.measure import Row, compare
from oomph.presets.sounds import RECIPES, synthesise

FRAME = 1 / 60


def rows() -> Iterator[Row]:
    works = [partial(synthesise, name, recipe.rate) for name, recipe in RECIPES.items()]
    timing, name = max(zip(compare(*works, rounds=9), RECIPES, strict=True))
    work = f"Making the slowest preset sound, `{name}`, in four variations"
    share = f"{timing.median / FRAME:.0%} of it"
    yield Row(work, timing, "A frame at 60 fps", "16.7 ms", share, "Less", timing.median < FRAME)
