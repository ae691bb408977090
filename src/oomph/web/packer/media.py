"""Converts the sound files that need the `media` extra, which a browser does not have."""

import io
from contextlib import closing

from oomph.audio.sounds import decode
from oomph.audio.sounds.decode.formats import MEDIA_FORMATS, OPUS_RATE, identify
from oomph.core.errors import OomphError, warn
from oomph.web.packer.archive import Files

_BITS_A_SECOND = 80_000  # for each channel
_BLOCK = 2**16  # frames


def converted(files: Files) -> Files:
    """Each becomes Opus and keeps its name, since oomph tells a format by its content."""
    return {name: _converted(name, data) for name, data in files.items()}


def _converted(name: str, data: bytes) -> bytes:
    try:
        if identify(io.BytesIO(data), name) not in MEDIA_FORMATS:
            return data
    except OomphError:  # it is no sound
        return data
    try:
        return _as_opus(name, data)
    except OomphError as error:
        warn(f"a file will not play in a browser: {error}")
        return data


def _as_opus(name: str, data: bytes) -> bytes:
    info, result = decode.probe(data, name), io.BytesIO()  # first: its error names the extra
    import av

    layout = "mono" if info.channels == 1 else "stereo"
    # The same bytes each time, so that a browser can keep its copy of the game.
    ogg = av.open(result, "w", "ogg", options={"fflags": "+bitexact"})
    with ogg, closing(decode.open_reader(data, name)) as reader:
        track = ogg.add_stream("libopus", OPUS_RATE, layout=layout)
        assert isinstance(track, av.AudioStream)
        track.codec_context.bit_rate = _BITS_A_SECOND * info.channels
        for tag, frame in zip(("LOOPSTART", "LOOPEND"), info.loop or (), strict=False):
            track.metadata[tag] = str(round(frame * OPUS_RATE / info.sample_rate))
        while len(block := reader.read(_BLOCK)):
            part = av.AudioFrame.from_ndarray(block.reshape(1, -1), "flt", layout)
            part.sample_rate, part.pts = info.sample_rate, reader.position - len(block)
            ogg.mux(track.encode(part))
        ogg.mux(track.encode(None))
    return result.getvalue()
