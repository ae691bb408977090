"""How fast this machine is, as one number, and the budgets that follow from it.

Three small loops stand for what a Python game does all day. They take turns in short slices
and the fastest of each counts, so other programs that are busy at start-up do not lower the result.
"""

import functools
import math
import os
import time
from collections.abc import Callable, Iterator

import msgspec

from oomph.core import checks
from oomph.core.errors import OomphError, warn

LOWEST, HIGHEST = 0.25, 4.0
_SECONDS = 0.015
_SLICES_PER_TURN = 4
_FEWEST_TURNS = 3  # however long they take, since Python speeds a loop up once it has run a while
_STEPS_PER_SLICE = 1000
_QUALITY_ON_FAILURE = 0.5  # post effects need 1


class Bench(msgspec.Struct, frozen=True, kw_only=True):
    """The speed of a machine on three axes, each from 0.25 to 4, where 1 is the reference."""

    compute: float
    allocation: float
    resumes: float

    @property
    def quality(self) -> float:
        """The geometric mean of the axes."""
        return math.cbrt(self.compute * self.allocation * self.resumes)


def device_quality() -> float:
    """This machine's quality, measured on the first call, which takes about 15 ms.

    The environment variable `OOMPH_QUALITY` gives a result instead, and nothing is measured.
    """
    if injected := os.environ.get("OOMPH_QUALITY", "").strip():
        try:
            return checks.number("OOMPH_QUALITY", float(injected), LOWEST, HIGHEST)
        except (ValueError, OomphError):
            warn(f"OOMPH_QUALITY is ignored: {injected!r} is not a number from 0.25 to 4")
    bench = device_bench()
    return bench.quality if bench else _QUALITY_ON_FAILURE


@functools.cache
def device_bench() -> Bench | None:
    """The one measurement of this process, or None if it failed."""
    try:
        return measure()
    except Exception as error:
        warn(f"the device bench failed, so post effects are off: {error!r}")
        return None


def measure(clock: Callable[[], float] = time.perf_counter) -> Bench:
    """Runs the bench. The reference is the steps a second given here for each axis."""
    references = {_compute: 4_000_000, _allocate: 2_000_000, _resume: 8_000_000}
    fastest, spent = dict.fromkeys(references, math.inf), 0.0
    for turn in range(1, 250):  # which ends the loop on a clock that stands still
        for work in [each for each in references for _ in range(_SLICES_PER_TURN)]:
            start = clock()
            work()
            spent += (took := clock() - start)
            if 0 < took < fastest[work]:
                fastest[work] = took
        if spent >= _SECONDS and turn >= _FEWEST_TURNS and math.inf not in fastest.values():
            break
    if math.inf in fastest.values():
        raise RuntimeError("the clock does not advance")
    scores = (_STEPS_PER_SLICE / fastest[work] / steps for work, steps in references.items())
    compute, allocation, resumes = (min(max(score, LOWEST), HIGHEST) for score in scores)
    return Bench(compute=compute, allocation=allocation, resumes=resumes)


def voice_budget(quality: float) -> int:
    """32 voices at quality 1, and from 16 to 128."""
    return round(32 * min(max(quality, 0.5), HIGHEST))


def particle_budget(quality: float) -> int:
    """4,000 particles at quality 1, and from 1,000 to 16,000."""
    return round(4000 * min(max(quality, LOWEST), HIGHEST))


def _compute() -> float:
    offset, velocity = 1.0, 0.0
    for _ in range(_STEPS_PER_SLICE):
        velocity -= (220.0 * offset + 0.5 * velocity) * 0.001
        offset += velocity * 0.001
    return offset


def _allocate() -> object:
    newest: object = None
    for index in range(_STEPS_PER_SLICE):
        newest = {"at": (index, index + 0.5), "tags": [index]}
    return newest


def _resume() -> None:
    def effect() -> Iterator[None]:
        while True:
            yield

    running = effect()
    for _ in range(_STEPS_PER_SLICE):
        next(running)
