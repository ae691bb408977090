"""The samples of one file or array. A file is decoded when it is first needed."""

import threading
from pathlib import Path
from typing import Any

import numpy as np

from oomph.audio.sounds import decode
from oomph.audio.sounds.decode import FileInfo, Samples
from oomph.audio.sounds.decode.formats import opened

_STREAM_FROM_SECONDS = 10.0  # decoding this much takes about a frame
_STREAM_FROM_BYTES = 2**18  # for a file that does not say how long it is


class Clip:
    def __init__(self, label: str, info: FileInfo, file: Path | bytes) -> None:
        self.label = label
        self.sample_rate, self.channels, self.loop = info.sample_rate, info.channels, info.loop
        self.path = file if isinstance(file, Path) else None
        self.file = file
        self.samples: Samples | None = None
        """Channels by frames, once decoded."""
        self.frames: int | None = None
        """The true length, known once the end has been read. Headers lie."""
        self._claimed_frames = info.frames
        self._decoding = threading.Lock()

    @classmethod
    def of_file(cls, file: Path | bytes, label: str) -> "Clip":
        return cls(label, decode.probe(file, label), file)

    @classmethod
    def of_array(cls, array: Any, sample_rate: int, label: str) -> "Clip":
        samples = decode.conform(array, label)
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

    def duration(self, *, exact: bool) -> float:
        """Seconds. Unless it must be `exact`, the header's word is taken if there is one."""
        frames = self.frames or (None if exact else self._claimed_frames) or self._count_frames()
        return frames / self.sample_rate

    def load(self) -> Samples:
        with self._decoding:
            if self.samples is not None:
                return self.samples
            return self._keep(decode.decode(self.file, self.label)[0])

    def load_undecoded(self) -> None:
        """Reads the file into memory, so that streaming it never waits for a disk."""
        if isinstance(self.file, Path):
            with opened(self.file, self.label) as file:
                if file.seek(0, 2) <= decode.MAX_DECODED_BYTES:
                    file.seek(0)
                    data = file.read()
                    decode.probe(data, self.label)
                    self.file = data

    def _keep(self, samples: Samples) -> Samples:
        self.frames, self.channels = samples.shape
        self.samples = np.ascontiguousarray(samples.T)
        return self.samples

    def _count_frames(self) -> int:
        reader = decode.open_reader(self.file, self.label)
        try:
            while len(reader.read(2**16)):
                pass
        finally:
            reader.close()
        self.frames = reader.position
        return reader.position
