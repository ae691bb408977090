"""Handlers that stop or slow the game's time, for everything or for one target."""

import contextlib
from typing import ClassVar

from oomph.base import curves
from oomph.handlers.envelopes import dip
from oomph.responses.handler import Handler, Playing
from oomph.responses.options import Fraction, Kind, Seconds
from oomph.responses.runtime.run import Run

_STAIRS = 12  # a smooth change of speed is this many holds, which keeps game time exact
_CRAWL = 0.1  # any slower, and a duration in game time could take the player hours


class _OnTime(Handler, frozen=True, kw_only=True):
    kind: ClassVar[Kind] = "time"

    target_only: bool = False
    """If true, only `feel.look(target).time_scale` changes, and the rest of the game goes on."""


class HitStop(_OnTime, frozen=True, kw_only=True):
    """Freezes the game for a moment. Sound and effects go on.

    Intensity multiplies the duration.
    """

    duration: Seconds = 0.08
    """Real seconds."""

    def play(self, run: Run) -> Playing:
        length = self.duration * run.intensity
        with run.hold_time(0.0, length, target_only=self.target_only):
            yield length


class SlowMotion(_OnTime, frozen=True, kw_only=True):
    """Slows the game down.

    Intensity deepens it: time runs at `1 − (1 − scale) × intensity`, or above an intensity of 1 at
    `scale` to the power of it.
    """

    scale: Fraction = 0.3
    """How fast time runs."""
    duration: Seconds = 0.2
    """Seconds at that speed. On the game's clock, it takes at most ten times as long."""
    release: Seconds = 0.0
    """Real seconds in which time then comes back up to speed."""

    def play(self, run: Run) -> Playing:
        scales = [dip(self.scale, run.intensity_at((at + 0.5) / _STAIRS)) for at in range(_STAIRS)]
        stairs = [(scale, self.duration / _STAIRS) for scale in scales]
        if self.curve is None:
            stairs = [(scales[0], self.duration)]
        if self.clock == "game":
            stairs = [(scale, length / max(scale or 1.0, _CRAWL)) for scale, length in stairs]
        for at in range(_STAIRS if self.release else 0):
            back = curves.smoothstep((at + 0.5) / _STAIRS)
            stairs.append((scales[-1] + (1.0 - scales[-1]) * back, self.release / _STAIRS))
        with contextlib.ExitStack() as holds:
            after = 0.0
            for scale, length in stairs:
                only = self.target_only
                holds.enter_context(run.hold_time(scale, length, after=after, target_only=only))
                after += length
            yield self.duration + self.release
