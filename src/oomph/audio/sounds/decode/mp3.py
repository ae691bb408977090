"""MP3, through miniaudio. Import this module late.

soundfile cuts short a variable-bit-rate file that has no length header. miniaudio's Python
functions either scan the whole file first or give 16-bit blocks, so this calls its decoder itself.
"""

import os
import sys

from miniaudio import ffi, lib

from oomph.audio.sounds.decode.formats import PathOrBytes
from oomph.audio.sounds.decode.reader import Decoder
from oomph.audio.sounds.decode.samples import Samples
from oomph.base.errors import OomphError


class Mp3Decoder(Decoder):
    def __init__(self, source: PathOrBytes, label: str) -> None:
        self._source, self._label = source, label  # the decoder reads bytes where they lie
        state = ffi.new("ma_dr_mp3 *")
        if isinstance(source, bytes):
            started = lib.ma_dr_mp3_init_memory(state, source, len(source), ffi.NULL)
        elif sys.platform == "win32":
            started = lib.ma_dr_mp3_init_file_w(state, str(source), ffi.NULL)
        else:
            started = lib.ma_dr_mp3_init_file(state, os.fsencode(source), ffi.NULL)
        if not started:
            raise OomphError(f"{label} is damaged: it starts like an MP3 file, but holds no sound")
        self._state = ffi.gc(state, lib.ma_dr_mp3_uninit)
        self.sample_rate, self.channels = state.sampleRate, state.channels

    def fill(self, block: Samples) -> int:
        out = ffi.from_buffer("float[]", block)
        return int(lib.ma_dr_mp3_read_pcm_frames_f32(self._state, len(block), out))

    def seek(self, frame: int) -> None:
        if not lib.ma_dr_mp3_seek_to_pcm_frame(self._state, frame):
            raise OomphError(f"{self._label} can no longer be read")

    def close(self) -> None:
        ffi.release(self._state)
