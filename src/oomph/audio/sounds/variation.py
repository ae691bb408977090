"""One of a sound's files, with the sound's way of playing it: its loop, and streamed or not.

A voice's *travel* counts the frames that it has played, with its loops unrolled.
"""

import copy
import functools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from oomph.audio.sounds.clip import Clip
from oomph.audio.sounds.pcm_storage import Pcm, as_floats, envelope
from oomph.audio.sounds.peak_limit import louder
from oomph.audio.sounds.sinc import sinc_table
from oomph.core.errors import OomphError

if TYPE_CHECKING:
    from oomph.native.mixer import Source, StreamBuffer

_MOST_COPIES = 3  # beside the newest: a sound may play on buses of several levels


class Variation:
    def __init__(
        self,
        clip: Clip,
        *,
        reverse: bool = False,
        stream: bool | None,
        loop_start: float | None,
        loop_end: float | None,
    ) -> None:
        self.clip, self.reverse = clip, reverse
        if stream and reverse:
            raise OomphError("a stream cannot play backwards: leave out stream, or reverse")
        if stream and not clip.file:
            raise OomphError("stream is for files; an array is already in memory")
        self.may_stream = bool(clip.file) and stream is not False and not reverse
        self.streams = self.may_stream and bool(stream or clip.is_long)
        tagged_start, tagged_end = (not reverse and clip.loop) or (0, math.inf)
        rate = clip.sample_rate
        self._loop_start = tagged_start if loop_start is None else round(loop_start * rate)
        self._loop_end = tagged_end if loop_end is None else round(loop_end * rate)
        if self._loop_end <= self._loop_start:
            # A point that the author gave outranks the other end of the file's own loop.
            if loop_start is None:
                self._loop_start = 0
            elif loop_end is None:
                self._loop_end = math.inf
        if self._loop_end <= self._loop_start:
            raise OomphError(f"loop_end ({loop_end:g}) must be after loop_start")
        if loop_start and loop_start >= (duration := clip.duration(exact=False)):
            raise OomphError(
                f"loop_start ({loop_start:g}) is past the end of {clip.label} ({duration:g} s)"
            )
        self.cubic_source: Source | None = None
        """What nearly every play reads, kept from the first one."""
        self.limited: Pcm | None = None
        """In a copy from `louder`: what it plays in place of the clip's own samples."""
        self._louder: dict[tuple[float, float], Variation] = {}

    def load(self) -> Pcm:
        """Channels by frames, in the order in which they play."""
        if self.limited is not None:
            return self.limited
        return self.clip.load_backwards() if self.reverse else self.clip.load()

    def louder(self, by: float, ceiling: float) -> "Variation":
        """A copy that is so many LU louder, with its peaks limited to the ceiling."""
        if (made := self._louder.get((by, ceiling))) is None:
            made = copy.copy(self)
            samples = louder(as_floats(self.load()), self.clip.sample_rate, by, ceiling)
            made.limited, made.cubic_source = np.ascontiguousarray(samples, np.float32), None
            vars(made).pop("_envelope", None)
            self._louder = dict(list(self._louder.items())[-_MOST_COPIES:]) | {(by, ceiling): made}
        return made

    def loop(self) -> tuple[int, float]:
        """Its first frame and the one after its last, which is infinite until that is known."""
        end = min(self._loop_end, self.clip.frames or math.inf)
        return self._loop_start if self._loop_start < end else 0, end

    def fold(self, travel: float) -> float:
        """The frame that a looping voice is at."""
        start, end = self.loop()
        return travel if travel < end else start + (travel - end) % (end - start)

    def passes(self, travel: float, *, loops: bool) -> Iterator[tuple[float, float, float]]:
        """From `travel` on: the frames where each pass begins and ends, and its travel at 0."""
        if not loops:
            yield travel, self.clip.frames or math.inf, 0.0
            return
        start, end = self.loop()
        begin = self.fold(travel)
        origin = round(travel - begin)
        yield begin, end, origin
        while end < math.inf:
            origin += int(end - start)
            yield start, end, origin

    @functools.cached_property
    def _envelope(self) -> tuple[float, int, list[float]]:
        if self.limited is None and not self.reverse:
            return self.clip.envelope
        return envelope(self.load(), self.clip.sample_rate)

    def level_left(self, frame: float) -> float:
        """The loudest that it is from there on, as a share of its loudest. 1 for a stream."""
        if self.clip.samples is None or self.streams:
            return 1.0
        _, hop, levels = self._envelope
        return levels[at] if (at := int(frame) // hop) < len(levels) else levels[-1]

    @property
    def identity(self) -> object:
        """Equal for two that play the same samples."""
        return self.clip, self._loop_start, self._loop_end, self.reverse

    def has_tail(self) -> bool:
        """Whether anything comes after its loop."""
        return self.loop()[1] < round(self.clip.duration(exact=False) * self.clip.sample_rate)

    def source(
        self, samples: "Pcm | StreamBuffer", sinc_ratio: float | None, crowd: int
    ) -> "Source":
        from oomph.native.mixer import Source

        start, end = self.loop()
        return Source(
            samples,
            channels=self.clip.channels,
            sample_rate=self.clip.sample_rate,
            loop=(start, int(end)) if end < 2**32 else (0, 0),
            sinc=None if sinc_ratio is None else sinc_table(sinc_ratio),
            crowd=crowd,
            power=self._envelope[0] if crowd and isinstance(samples, np.ndarray) else 0.0,
        )
