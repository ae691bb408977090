"""Reads a sound file a block at a time, with the same samples however it is split or sought."""

from abc import ABC, abstractmethod

import numpy as np

from oomph.audio.sounds.decode.samples import Samples, tame
from oomph.base.errors import OomphError

_SAMPLE_RATES = range(1_000, 768_001)


class Decoder(ABC):
    """One open file in one library."""

    sample_rate: int
    channels: int
    frames: int | None = None
    """What the header claims."""
    seeks_exactly = False
    """If not, it can still go back to frame 0."""

    @abstractmethod
    def fill(self, block: Samples) -> int:
        """Decodes into a block, and returns how many frames there were."""

    @abstractmethod
    def seek(self, frame: int) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Closing twice is harmless."""


class Reader:
    """An open sound file. One thread at a time may use it."""

    def __init__(self, decoder: Decoder, label: str, downmix: Samples | None = None) -> None:
        if decoder.sample_rate not in _SAMPLE_RATES:
            decoder.close()
            raise OomphError(f"{label} is damaged: its sample rate is {decoder.sample_rate} Hz")
        self._decoder, self._downmix = decoder, downmix
        self._ended = self._closed = False
        self.sample_rate = decoder.sample_rate
        self.channels = min(decoder.channels, 2)
        self.claimed_frames = decoder.frames
        self.position = 0
        """The next frame that `read` gives."""

    def read(self, frames: int) -> Samples:
        """The next frames. There are fewer than asked for only at the end."""
        block = np.empty((0 if self._ended else frames, self._decoder.channels), np.float32)
        if len(block):
            block = tame(block[: self._decoder.fill(block)])
            self.position += len(block)
            self._ended = len(block) < frames
        if self._downmix is None:
            return block
        # Not a matrix product: BLAS would start threads, and round by the size of the block.
        return tame(np.einsum("fc,cs->fs", block, self._downmix, order="C"))

    def seek_toward(self, frame: int) -> None:
        """Moves to `frame`, or to an earlier one, from which the caller reads and discards."""
        decoder = self._decoder
        if self._closed or frame == self.position:
            return
        if decoder.seeks_exactly and decoder.frames:
            target = min(frame, decoder.frames - 1)
            if target < self.position < frame:
                return
        elif frame < self.position:
            target = 0
        else:
            return
        decoder.seek(target)
        self.position, self._ended = target, False

    def close(self) -> None:
        self._ended = self._closed = True
        self._decoder.close()
