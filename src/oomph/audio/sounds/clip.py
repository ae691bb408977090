"""The samples of one file or array. A file is decoded when it is first needed."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from oomph.audio.sounds import decode
from oomph.audio.sounds.decode import FileInfo, Reader, Samples
from oomph.audio.sounds.decode.formats import opened
from oomph.audio.sounds.loudness import Floats, Measurement, Meter
from oomph.audio.sounds.pcm_storage import Pcm, as_floats, compacted, envelope
from oomph.audio.sounds.synth.definition import Synth
from oomph.core import threads
from oomph.core.disk import Stamp, stamp
from oomph.core.errors import OomphError

_STREAM_FROM_SECONDS = 10.0  # decoding this much takes about a frame
_STREAM_FROM_BYTES = 2**18  # for a file that does not say how long it is


class Clip:
    """Owns one version of a file. If the file changes, `renewed` gives another clip."""

    def __init__(self, label: str, info: FileInfo, file: Path | bytes) -> None:
        self.label = label
        self.sample_rate, self.channels, self.loop = info.sample_rate, info.channels, info.loop
        self.path = file if isinstance(file, Path) else None
        self.file = file
        self.samples: Pcm | None = None
        """None until it is decoded."""
        self.frames: int | None = None
        """The true length, known once the end has been read. Headers lie."""
        self._claimed_frames = info.frames
        self._decoding = threads.Lock()
        self._backwards: Pcm | None = None
        self.version: Stamp = None
        self.successor: Clip | None = None
        self.is_being_edited = False
        self.measurement: Measurement | None = None
        self.is_being_measured = False
        self.synth: Synth | None = None
        self.made_for: float | None = None
        """If it was synthesised: the bus level, in LUFS, at which it has its intended weight."""

    @classmethod
    def of_file(cls, file: Path | bytes, label: str) -> "Clip":
        version = stamp(file) if isinstance(file, Path) else None
        clip = cls(label, decode.probe(file, label), file)
        clip.version = version
        return clip

    @classmethod
    def of_array(cls, array: Any, sample_rate: int, label: str) -> "Clip":
        samples = decode.to_samples(array, label)
        frames, channels = samples.shape
        info = FileInfo(sample_rate=sample_rate, channels=channels, frames=frames, loop=None)
        clip = cls(label, info, b"")
        clip._keep(samples)
        return clip

    @property
    def is_long(self) -> bool:
        if self._claimed_frames is not None:
            return self._claimed_frames > _STREAM_FROM_SECONDS * self.sample_rate
        with opened(self.file, self.label) as file:
            return file.seek(0, 2) > _STREAM_FROM_BYTES

    @property
    def may_change(self) -> bool:
        """A file that is in memory is not looked at again, unless it has changed once already."""
        return self.is_being_edited or (self.samples is None and isinstance(self.file, Path))

    def renewed(self) -> "Clip":
        """This clip, or one of the file as it now is, if that has changed and can be read."""
        clip = self
        while clip.successor:  # another sound of the same file saw the change first
            clip = clip.successor
        if clip.path and clip.may_change and stamp(clip.path) not in (None, clip.version):
            with contextlib.suppress(OomphError):
                clip.successor = clip = Clip.of_file(clip.path, clip.label)
                clip.is_being_edited = True
        return clip

    def open(self) -> Reader:
        reader = decode.open_reader(self.file, self.label)
        try:
            self._check_is_same(reader)
        except OomphError:
            reader.close()
            raise
        return reader

    def duration(self, *, exact: bool) -> float:
        """Seconds. Unless it must be `exact`, the header's word is taken if there is one."""
        frames = self.frames or (None if exact else self._claimed_frames) or self._count_frames()
        return frames / self.sample_rate

    def load(self) -> Pcm:
        with self._decoding:
            if self.samples is not None:
                return self.samples
            samples, info = decode.decode(self.file, self.label)
            self._check_is_same(info)
            return self._keep(samples)

    @functools.cached_property
    def envelope(self) -> tuple[float, int, list[float]]:
        return envelope(self.load(), self.sample_rate)

    def load_backwards(self) -> Pcm:
        if self._backwards is None:
            self._backwards = self.load()[:, ::-1].copy()
        return self._backwards

    def load_undecoded(self) -> None:
        """Reads the file into memory, so that streaming it never waits for a disk."""
        if isinstance(self.file, Path):
            with opened(self.file, self.label) as file:
                if file.seek(0, 2) <= decode.MAX_DECODED_BYTES:
                    file.seek(0)
                    data = file.read()
                    self._check_is_same(decode.probe(data, self.label))
                    self.file = data

    def measure(self, until: Callable[[], bool] = bool) -> Measurement | None:
        """Finds its loudness. A file that cannot be read to its end counts as far as it can."""
        meter = Meter(self.sample_rate)
        # A thread has to win the GIL back after each call, and a task must not span many frames.
        frames = meter.hop * (100 if threads.are_preemptive() else 3)
        with contextlib.suppress(OomphError):
            for block in self._blocks(frames):
                meter.add(block)
                if until():
                    return None
                if self.samples is None or self.is_long:
                    threads.give_way()
        self.measurement = meter.result()
        return self.measurement

    def _blocks(self, frames: int) -> Iterator[Floats]:
        if (samples := self.samples) is not None:
            for start in range(0, samples.shape[1], frames):
                yield as_floats(samples[:, start : start + frames])
            return
        with contextlib.closing(self.open()) as reader:
            while len(block := reader.read(frames)):
                yield block.T

    def _keep(self, samples: Samples) -> Pcm:
        self.frames, self.channels = samples.shape
        self.samples = compacted(samples)
        return self.samples

    def _count_frames(self) -> int:
        self.frames = frames = decode.count_frames(self.file, self.label)
        return frames

    def _check_is_same(self, found: FileInfo | Reader) -> None:
        if (found.sample_rate, found.channels) != (self.sample_rate, self.channels):
            raise OomphError(f"{self.label} changed while it was being read")
