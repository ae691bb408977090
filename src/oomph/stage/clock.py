"""Hit stops and slow motion, as spans of real time. Game time is their exact integral.

Nothing is counted in frames, so a stop of 0.1 s costs 0.1 s of game time at any frame rate.
"""

import heapq
import math
from typing import TypeAlias

import msgspec

LONGEST_FREEZE = 0.25
"""Seconds that chained hit stops may freeze for, unless one of them asks for longer."""
RECOVERY = 0.15
"""Seconds that time then runs, before it can be stopped again."""
RESTED = 2.0
"""Seconds after which a hold is no longer tired by the last."""
_TIREDNESS_LASTS = 0.5  # seconds in which it falls to 1/e
INSTANT = 1e-9
"""Times this close are the same. A sum of many `dt` is off by far less."""

Span: TypeAlias = tuple[float, float, float]
"""A start, an end, and the scale of time between them."""


class Hold(msgspec.Struct, eq=False):
    """Time runs at `scale` from `start`, for `length` seconds of real time."""

    start: float
    length: float
    scale: float

    def release(self) -> None:
        self.length = -math.inf


class Fatigue:
    """Owns how tired the player is of one kind of hold: hit stops, or slow motion."""

    def __init__(self) -> None:
        self._tiredness = 0.0
        self.tired_at = -math.inf

    def left_of(self, now: float, length: float, fatigue: float) -> float:
        """What is left of a hold: each recent one of its size takes away `fatigue` of it.

        Holds count by their length, so that a heavy blow still lands amid a hail of light ones.
        """
        if not (fatigue and length):
            return length
        since = max(now - self.tired_at, 0.0)
        before = self._tiredness * math.exp(-since / _TIREDNESS_LASTS) if since < RESTED else 0.0
        self._tiredness, self.tired_at = before + length, now
        return length * math.pow(1.0 - fatigue, before / length)


class Holds:
    """The holds on one clock: the game's, or one target's. Where they overlap, the lowest wins."""

    def __init__(self) -> None:
        self.live: list[Hold] = []
        self._chain_start = self._chain_end = -math.inf
        self.stops, self.slows = Fatigue(), Fatigue()

    def add(self, start: float, length: float, scale: float) -> Hold:
        if scale == 0:
            length = self._shortened(start, length)
        hold = Hold(start, length, scale)
        if length > 0:
            self.live.append(hold)
        return hold

    def spans(self, start: float, end: float, comfort: float) -> list[Span]:
        """The holds between two times, as the player wants them. Older ones are dropped."""
        self.live = [hold for hold in self.live if hold.start + hold.length > start + INSTANT]
        return lowest([_softened(hold, comfort) for hold in self.live], start, end)

    def scale_at(self, now: float, comfort: float) -> float:
        """A hold counts at its very end, so that every frame that it fills reads as held."""
        spans = (_softened(hold, comfort) for hold in self.live)
        return min(
            (scale for start, end, scale in spans if start < end and start <= now <= end + INSTANT),
            default=1.0,
        )

    def over(self, now: float) -> bool:
        """Whether there is nothing left to remember."""
        rested = max(self.stops.tired_at, self.slows.tired_at) + RESTED
        return not self.live and now > max(self._chain_end, rested)

    def _shortened(self, start: float, length: float) -> float:
        if start > self._chain_end + INSTANT:
            self._chain_start = start
        length = min(length, max(LONGEST_FREEZE, length) - (start - self._chain_start))
        if length > INSTANT:
            spent = start + length >= self._chain_start + LONGEST_FREEZE - INSTANT
            self._chain_end = max(self._chain_end, start + length + (RECOVERY if spent else 0.0))
            return length
        return 0.0


def _softened(hold: Hold, comfort: float) -> Span:
    if hold.scale or hold.length == math.inf:
        return hold.start, hold.start + hold.length, hold.scale + (1 - hold.scale) * (1 - comfort)
    return hold.start, hold.start + max(hold.length, 0.0) * comfort, 0.0


def lowest(spans: list[Span], start: float, end: float) -> list[Span]:
    """Cuts the time from `start` to `end` into spans that each have the lowest scale in force."""
    waiting = sorted((span for span in spans if span[0] < end and span[1] > start), reverse=True)
    in_force = [(1.0, -end)]  # a heap: the lowest scale first, and of those the last to end
    pieces = []
    while start < end:
        while waiting and waiting[-1][0] <= start + INSTANT:
            _, until, scale = waiting.pop()
            heapq.heappush(in_force, (scale, -until))
        while -in_force[0][1] <= start + INSTANT and in_force[0] != (1.0, -end):
            heapq.heappop(in_force)
        scale, until = in_force[0][0], -in_force[0][1]
        if waiting:
            until = min(until, waiting[-1][0])
        if until > end - INSTANT:
            until = end
        pieces.append((start, until, scale))
        start = until
    return pieces


def average(spans: list[Span]) -> float:
    """The mean scale over spans that `lowest` gave."""
    if len(spans) == 1:
        return spans[0][2]
    return sum((end - start) * scale for start, end, scale in spans) / (spans[-1][1] - spans[0][0])
