"""Files for the tests of the engines' sounds and their stand-ins."""

import io
import struct

import numpy as np
import soundfile

from support.waves import DELAY, RATE, run, tone


def file_of(samples, container="WAV", encoding="FLOAT"):
    file = io.BytesIO()
    soundfile.write(file, samples, RATE, encoding, format=container)
    file.seek(0)
    return file


def left_of(audio, seconds):
    return run(audio, seconds)[DELAY:, 0]


def cut_flac():
    """A download that stopped half way."""
    whole = file_of(tone(440, 2), "FLAC", "PCM_16").read()
    return whole[: len(whole) // 2]


def tracker_module():
    """A ProTracker file that holds one note, of about 260 Hz, for a pattern of 7.7 s."""
    wave = np.rint(100 * np.sin(np.arange(32) * np.pi / 16)).astype("i1").tobytes()
    instrument = struct.Struct(">22sHBBHH")  # name, words, tuning, volume, loop start and length
    instruments = instrument.pack(b"", 16, 0, 64, 0, 16) + instrument.pack(b"", 0, 0, 0, 0, 1) * 30
    order = struct.pack("BB128x4s", 1, 127, b"M.K.")
    pattern = struct.pack(">HBB1020x", 428, 0x10, 0)
    return b"One note".ljust(20, b"\0") + instruments + order + pattern + wave


def heard(audio, sound):
    """The level of a steady sound, played directly. It is the same when registered."""
    levels = []
    audio.register("registered", sound)
    for each in sound, "registered":
        audio.play(each)
        levels.append(round(float(run(audio, 0.06)[-1, 0]), 3))
        audio.stop_all()
        run(audio, 0.02)
    assert levels[0] == levels[1]
    return levels[0]
