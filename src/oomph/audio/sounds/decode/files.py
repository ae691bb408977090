"""Chooses the decoder for a file, and reads its headers or the whole of it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import BinaryIO

import msgspec
import numpy as np

from oomph.audio.sounds.decode import tags
from oomph.audio.sounds.decode.formats import (
    MEDIA_FORMATS,
    OGG_FORMATS,
    Format,
    OtherFormatError,
    PathOrBytes,
    identify,
    opened,
)
from oomph.audio.sounds.decode.reader import Decoder, Reader
from oomph.audio.sounds.decode.samples import MAX_CHANNELS, Samples, check_size, downmix
from oomph.core.errors import OomphError
from oomph.core.extras import missing_extra
from oomph.core.platform import replaceable

_BLOCK_FRAMES = 2**17
_PAST_ANY_END = 2**48  # frames


class FileInfo(msgspec.Struct, frozen=True, kw_only=True):
    sample_rate: int
    channels: int
    """1 or 2: more are mixed down."""
    frames: int | None
    """From `probe`, only a claim or an estimate. From `decode`, the true length."""
    loop: tuple[int, int] | None
    """The first frame and the one after the last. From `probe`, it may lie past the true end."""


def probe(source: PathOrBytes, label: str) -> FileInfo:
    """Reads only headers and tags. Raises `OomphError` if the file cannot play."""
    with described(source, label) as (_, info):
        return info


@contextmanager
def described(source: PathOrBytes, label: str) -> Iterator[tuple[Reader, FileInfo]]:
    """An open reader, with what `probe` says of its file."""
    with opened(source, label) as file:
        kind = identify(file, label)
        with closing(_open(source, label, file, kind)) as reader:
            yield reader, _describe(reader, file, kind)


def open_reader(source: PathOrBytes, label: str) -> Reader:
    with opened(source, label) as file:
        return _open(source, label, file, identify(file, label))


def decode(source: PathOrBytes, label: str) -> tuple[Samples, FileInfo]:
    """The whole sound, up to `MAX_DECODED_BYTES`."""
    with described(source, label) as (reader, info):
        check_size(reader.claimed_frames or 0, reader.channels, label)
        samples = _read_all(reader, label)
    loop = _within(info.loop, len(samples))
    return samples, msgspec.structs.replace(info, frames=len(samples), loop=loop)


def count_frames(source: PathOrBytes, label: str) -> int:
    """The true length. Where it can, it decodes only the last seconds."""
    with suppress(OomphError), closing(open_reader(source, label)) as reader:
        reader.seek_toward(_PAST_ANY_END)
        if len(reader.read(1)):
            return _read_to_the_end(reader)
    # The file stops before the place that its header gave.
    with closing(open_reader(source, label)) as reader:
        return _read_to_the_end(reader)


def _read_to_the_end(reader: Reader) -> int:
    while len(reader.read(_BLOCK_FRAMES)):
        pass
    return reader.position


@replaceable("decoding")
def open_decoder(source: PathOrBytes, label: str, kind: Format) -> Decoder:
    if kind == "MP3":
        from oomph.audio.sounds.decode.mp3 import Mp3Decoder

        return Mp3Decoder(source, label)
    from oomph.audio.sounds.decode.ogg import OggDecoder
    from oomph.audio.sounds.decode.sndfile import SndfileDecoder

    return (OggDecoder if kind in OGG_FORMATS else SndfileDecoder)(source, label)


def _open_media(source: PathOrBytes, label: str, kind: Format) -> Decoder:
    try:
        from oomph.audio.sounds.decode.media import MediaDecoder
    except ModuleNotFoundError as error:
        raise OtherFormatError(
            f"{missing_extra(f'{label} is {kind}, which', 'media')}\n"
            "PyInstaller also needs --hidden-import av. Or convert the file to Ogg."
        ) from error
    return MediaDecoder(source, label, kind)


def _open(source: PathOrBytes, label: str, file: BinaryIO, kind: Format) -> Reader:
    decoder = (_open_media if kind in MEDIA_FORMATS else open_decoder)(source, label, kind)
    if decoder.frames == 0 or decoder.channels > MAX_CHANNELS:
        decoder.close()
        if decoder.frames == 0:
            raise _no_samples(label)
        raise OomphError(f"{label} has {decoder.channels} channels; the limit is {MAX_CHANNELS}")
    if decoder.channels <= 2:
        return Reader(decoder, label)
    mask = tags.wav_speaker_mask(file) if kind == "WAV" else 0
    return Reader(decoder, label, downmix(decoder.channels, ogg=kind in OGG_FORMATS, wav_mask=mask))


def _describe(reader: Reader, file: BinaryIO, kind: Format) -> FileInfo:
    frames, loop = reader.claimed_frames, None
    if kind == "WAV":
        loop = tags.wav_loop(file)
    elif kind in MEDIA_FORMATS:
        loop = tags.tagged_loop(reader.tags, reader.sample_rate)
    elif kind != "AIFF":
        frames, loop = tags.read_tags(file, kind, reader.sample_rate, frames)
    return FileInfo(
        sample_rate=reader.sample_rate,
        channels=reader.channels,
        frames=frames,
        loop=_within(loop, reader.claimed_frames),
    )


def _read_all(reader: Reader, label: str) -> Samples:
    """Headers lie, so only a short block marks the end."""
    # A bytearray grows in place, where joining blocks would need twice the memory.
    data = bytearray()
    while len(block := reader.read(_BLOCK_FRAMES)):
        check_size(reader.position, reader.channels, label)
        data += block.data
    if not data:
        raise _no_samples(label)
    return np.frombuffer(data, np.float32).reshape(-1, reader.channels)


def _within(loop: tuple[int, int] | None, frames: int | None) -> tuple[int, int] | None:
    if loop is None:
        return None
    start, end = loop[0], loop[1] if frames is None else min(loop[1], frames)
    return (start, end) if 0 <= start < end else None


def _no_samples(label: str) -> OomphError:
    return OomphError(f"{label} has no samples")
