"""Timing, and the rows of the table. Each benchmark is a module with a `rows()` generator."""

import statistics
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

FRAME = 1 / 60


class Timing(NamedTuple):
    """Seconds for one unit of work: the median, and half the distance between the quartiles."""

    median: float
    spread: float

    @classmethod
    def of(cls, samples: Sequence[float]) -> "Timing":
        low, median, high = statistics.quantiles(samples, n=4)
        return cls(median, (high - low) / 2)

    def per(self, units: float) -> "Timing":
        return Timing(self.median / units, self.spread / units)

    def __str__(self) -> str:
        scale, unit = next(
            (scale, unit)
            for scale, unit in ((1, "s"), (1e3, "ms"), (1e6, "µs"), (1e9, "ns"))
            if self.median * scale >= 1 or unit == "ns"
        )
        return f"{self.median * scale:.3g} {unit} ±{self.spread / self.median:.0%}"


class Row(NamedTuple):
    work: str
    ours: object
    beside: str
    theirs: object
    result: str
    target: str = ""
    met: bool | None = None


def compare(*works: Callable[[], object], calls: int = 1, rounds: int = 21) -> list[Timing]:
    """This thread's CPU time for one call of each. They take turns, so noise hits all alike."""
    samples: list[list[float]] = [[] for _ in works]
    for _ in range(rounds + 1):
        for work, taken in zip(works, samples, strict=True):
            start = time.thread_time()
            for _ in range(calls):
                work()
            taken.append((time.thread_time() - start) / calls)
    return [Timing.of(taken[1:]) for taken in samples]  # the first round only warms up


def faster(work: str, ours: Timing, beside: str, theirs: Timing, target: float | None) -> Row:
    """A row that is met when oomph is at least `target` times as fast."""
    ratio = theirs.median / ours.median
    goal = (f"{target:g}× or more", ratio >= target) if target else ()
    return Row(work, ours, beside, theirs, f"{ratio:.1f}× as fast", *goal)


def costs(work: str, ours: Timing, beside: str, theirs: Timing, limit: float) -> Row:
    """A row that is met when oomph takes at most `limit` times as long."""
    ratio = ours.median / theirs.median
    result = f"{ratio:,.{2 if ratio < 10 else 1 if ratio < 1000 else 0}f}× its time"
    return Row(work, ours, beside, theirs, result, f"{limit:,g}× or less", ratio <= limit)


def fits(work: str, ours: Timing, limit: float) -> Row:
    """A row that is met when oomph takes less than this share of a frame."""
    share = ours.median / FRAME
    result, target = f"{share:.1%} of it", f"under {limit:.0%}"
    return Row(work, ours, "a 60 fps frame", "16.7 ms", result, target, share < limit)


def scales(work: str, large: Timing, beside: str, small: Timing) -> Row:
    """Ten times the work. Linear is 10×; the allowance is for caches that it no longer fits."""
    return costs(work, large, beside, small, 12)


def require(condition: object, what: str) -> None:
    """A benchmark that did not really do its work must not report a time."""
    if not condition:
        raise SystemExit(f"the benchmark is not valid: {what}")
