"""The formats of the `media` extra, through FFmpeg. Import this module late."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import av
import numpy as np

from oomph.audio.sounds.decode.formats import MEDIA_FORMATS, Format, PathOrBytes, opened
from oomph.audio.sounds.decode.reader import Decoder, FarSeek
from oomph.audio.sounds.decode.samples import Samples
from oomph.core.errors import OomphError

_SETTLING = 1.0  # seconds that a decoder is given, after a seek, to match one that read it all
_SHORTEST_OPUS_PACKET = 120  # frames
_APPLES_LENGTH = re.compile(r"\s*(?:[0-9A-Fa-f]+\s+){3}([0-9A-Fa-f]+)")  # in an iTunSMPB tag
# Before PyAV 19, which has no such option, a tag that is not UTF-8 would fail the whole file.
_ANY_TAGS: Any = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}


class MediaDecoder(Decoder):
    """Reads the first sound track of a file, less the padding that the file tells of."""

    _decoded: Iterator[Any]
    _rest: Samples
    """What is left of the last packet."""
    _position: int
    _converter: Any

    def __init__(self, source: PathOrBytes, label: str, kind: Format) -> None:
        self._source, self._label, self._kind = source, label, kind
        self._closing = contextlib.ExitStack()
        self._file = self._closing.enter_context(opened(source, label))
        self._container: Any = None
        self._end: int | None = None
        try:
            with self._reporting():
                self._describe()
        except BaseException:
            self.close()
            raise

    def fill(self, block: Samples) -> int:
        done = 0
        with self._reporting():
            while done < len(block):
                if len(self._rest):
                    part, self._rest = np.split(self._rest, [len(block) - done])
                    block[done : done + len(part)] = part
                    done += len(part)
                elif (frame := next(self._decoded, None)) is not None:
                    self._rest = self._samples_of(frame)
                else:
                    break
        if self._end is not None:
            done = min(done, max(self._end - self._position, 0))
        self._position += done
        return done

    def seek(self, frame: int) -> None:
        """FFmpeg's own seek to 0 does not drop the encoder's delay again, so this starts afresh."""
        with self._reporting():
            self._open()

    def far_seek(self, frame: int) -> FarSeek | None:
        if self._grid is None or self.frames is None:
            return None
        cursor = MediaDecoder(self._source, self._label, self._kind)
        with contextlib.suppress(OomphError), cursor._reporting():
            if cursor._move_before(min(frame, self.frames)):
                return FarSeek(cursor, cursor._position, self._end)
        cursor.close()
        return None

    def close(self) -> None:
        if self._container is not None:
            self._container.close()
        self._closing.close()

    def _open(self) -> None:
        if self._container is not None:
            self._container.close()
        self._file.seek(0)
        # With its format named, FFmpeg cannot take the file for a playlist and open others.
        name = MEDIA_FORMATS[self._kind].demuxer
        self._container = av.open(self._file, "r", name, **_ANY_TAGS)
        if not (tracks := self._container.streams.audio) or tracks[0].codec_context is None:
            raise OomphError(f"{self._label} has no sound track that oomph can play")
        self._stream = tracks[0]
        self._decode(self._container.demux(self._stream))

    def _decode(self, packets: Iterator[Any]) -> None:
        if self._kind == "M4A":
            packets = map(_untrimmed, packets)
        self._decoded = itertools.chain.from_iterable(map(_frames_of, packets))
        self._rest = np.empty((0, 0), np.float32)
        self._position, self._converter = 0, None

    def _describe(self) -> None:
        """A header may be wrong about the rate and the channels, so it decodes a little."""
        self._open()
        first = list(itertools.islice(self._decoded, 2))
        if not first:
            raise OomphError(f"{self._label} has no samples")
        stream, container = self._stream, self._container
        self._decoded = itertools.chain(first, self._decoded)
        self.sample_rate, self.channels = first[0].sample_rate, first[0].layout.nb_channels
        self.tags = container.metadata | stream.metadata
        self._tick: Fraction = stream.time_base * self.sample_rate  # frames in a unit of time
        if stream.duration:
            self.frames = round(stream.duration * self._tick)
        elif container.duration:
            self.frames = round(container.duration / av.time_base * self.sample_rate)

        # Times in milliseconds are not exact, but most codecs' packets can only start on a grid.
        self._anchor = first[-1].pts, first[0].samples  # the first packet may have been cut short
        grids = {"opus": _SHORTEST_OPUS_PACKET, "vorbis": None}
        grid = 1 if self._tick <= 1 else grids.get(stream.codec_context.name, first[-1].samples)
        self._grid = grid if len(first) == 2 and first[-1].pts is not None else None
        self._end = self._true_end(first[-1].samples)
        self.frames = self._end or self.frames or None

    def _true_end(self, packet_frames: int) -> int | None:
        """FFmpeg drops the delay at the start of an M4A. The padding at its end is dropped here."""
        if self._kind != "M4A":
            return None
        if found := _APPLES_LENGTH.match(self.tags.get("iTunSMPB", "")):
            return round(int(found[1], 16) * self._tick) or None
        stream, claimed = self._stream, self.frames
        if not (stream.frames and stream.duration and claimed):  # it was written in fragments
            return None
        # Its length may be rounded to a millisecond. A last packet that is short has the exact end.
        start = stream.start_time or 0
        self._container.seek(start + stream.duration, stream=stream)
        timed = [each for each in self._container.demux(stream) if each.pts and each.duration]
        self._open()
        if timed and timed[-1].duration * self._tick < packet_frames:
            end: int = round((timed[-1].pts + timed[-1].duration - start) * self._tick)
            return end if abs(end - claimed) <= self.sample_rate / 1000 else claimed
        return claimed

    def _move_before(self, frame: int) -> bool:
        """Goes to where it will have settled by that frame. False if that could not be done."""
        (anchor_time, anchor), grid = self._anchor, self._grid or 1
        early = frame - _SETTLING * self.sample_rate
        time = anchor_time + int((early - anchor) / self._tick)
        self._open()
        if self._kind != "Ogg FLAC":  # whose times are wrong after a seek, so it is skimmed
            self._container.seek(time, stream=self._stream)
        packets = self._container.demux(self._stream)
        self._decode(itertools.dropwhile(lambda each: (each.pts or 0) < time, packets))
        timed = (each for each in itertools.islice(self._decoded, 1, None) if each.pts is not None)
        if (landed := next(timed, None)) is None:
            return False
        self._decoded = itertools.chain([landed], self._decoded)
        self._position = anchor + round((landed.pts - anchor_time) * self._tick / grid) * grid
        return bool(self._position <= (early + frame) / 2)

    def _samples_of(self, frame: Any) -> Samples:
        if (frame.sample_rate, frame.layout.nb_channels) != (self.sample_rate, self.channels):
            raise OomphError(f"{self._label} changes its rate or its channels part of the way in")
        if self._converter is None:
            # Any other number of channels is already in the order of a WAV file's.
            self._converter = av.AudioResampler("flt", "quad" if self.channels == 4 else None)
        parts = [each.to_ndarray().ravel() for each in self._converter.resample(frame)]
        return np.concatenate([np.empty(0, np.float32), *parts]).reshape(-1, self.channels)

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (av.FFmpegError, OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise OomphError(
                f"{self._label} is damaged, or in an encoding that oomph cannot play ({cause})"
            ) from error


def _untrimmed(packet: Any) -> Any:
    """The newest FFmpeg cuts an M4A's last packet to a length that may be rounded to a millisecond,
    which would put a gap in a loop. A copy of it lacks the note that asks for that."""
    stream, start = packet.stream, packet.pts or 0
    if start <= 0 or not stream.duration or start + (packet.duration or 0) < stream.duration:
        return packet
    copy = av.Packet(bytes(packet))
    copy.stream, copy.time_base, copy.pts = stream, packet.time_base, start
    return copy


def _frames_of(packet: Any) -> list[Any]:
    try:
        return list(packet.decode())
    except av.InvalidDataError:  # as at the end of a file that was cut short
        return []
