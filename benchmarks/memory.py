"""Resident memory, read from /proc, and so on Linux only."""

import gc
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.measure import Row, require
from oomph import Audio

RATE = 48_000


def resident() -> int:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def write_track(path: Path, seconds: int) -> Path:
    second = np.random.default_rng(1).uniform(-0.1, 0.1, (44_100, 2)).astype(np.float32)
    with soundfile.SoundFile(path, "w", 44_100, 2) as file:
        for _ in range(seconds):
            file.write(second)
    return path


def long_track(folder: Path) -> Iterator[Row]:
    with Audio(max_voices=8) as audio:
        audio.play_music(write_track(folder / "warm.ogg", 11))  # loads the decoder's own code
        audio.stop_all()
    track = write_track(folder / "long.ogg", 600)
    with Audio(max_voices=8) as audio:
        before, start = resident(), time.perf_counter()
        audio.play_music(track)
        took = time.perf_counter() - start
        time.sleep(3)
        grown = resident() - before
        require(audio.bus_level("music") > 0.01 and not audio.stats.dropouts, "the track broke up")
    size = f"{track.stat().st_size / 1e6:.1f} MB"
    yield Row(
        "Streaming a ten-minute Ogg",
        f"{grown / 1e6:.1f} MB",
        "its file",
        size,
        "",
        "under 10 MB more",
        grown < 1e7,
    )
    yield Row(
        "Starting it, by the wall clock",
        f"{took * 1e3:.1f} ms",
        "a 60 fps frame",
        "16.7 ms",
        "",
        "within it",
        took < 1 / 60,
    )


def loaded_audio(folder: Path) -> Row:
    import pygame

    pygame.mixer.init(RATE, -16, 2)
    audio, seconds = Audio.offline(), 40 * 5
    files = [write_track(folder / f"{index}.wav", 5) for index in range(40)]
    before = resident()
    for file in files:
        audio.register(file.stem, file)
    audio.preload().wait()
    between = resident()
    sounds = [pygame.mixer.Sound(file) for file in files]
    ours, theirs = (between - before) / seconds, (resident() - between) / seconds
    require(sounds and ours > 1e5, "nothing was loaded")
    work, result = "A loaded second of 44.1 kHz stereo", f"{ours / theirs:.1f}× its size"
    return Row(
        work, f"{ours / 1e3:.0f} kB", "pygame.mixer, 16-bit", f"{theirs / 1e3:.0f} kB", result
    )


def long_mix(voices: int, seconds: int) -> tuple[int, int]:
    """The memory that the voices take, and how much more they have taken after a while."""
    audio = Audio.offline(max_voices=voices)
    audio.register("loop", np.full(RATE, 0.0001), loop=True)
    before = resident()
    for voice in range(voices):
        audio.play("loop", at=(voice % 7, 0, 0), speed=1.1)
    readings = []
    for frames in (60, 60 * seconds):
        for _ in range(frames):
            audio.update(1 / 60)
            require(audio.render(RATE // 60).any(), "oomph made no sound")
        readings.append(resident())
    return readings[0] - before, readings[1] - readings[0]


def rows() -> Iterator[Row]:
    os.environ.update(SDL_AUDIODRIVER="dummy", OOMPH_BACKEND="null")
    taken, grown = long_mix(256, 300)
    work = "Growth while 256 voices mix for five minutes"
    yield Row(work, f"{grown / 1e3:.0f} kB", "", "", "", "none", grown <= 0)
    larger = long_mix(2560, 1)[0]
    figures = f"{larger / 1e3:.0f} kB", "256 voices", f"{taken / 1e3:.0f} kB"
    yield Row(
        "The memory of 2,560 voices",
        *figures,
        f"{larger / taken:.1f}× its size",
        "12× or less",
        larger <= 12 * taken,
    )
    with tempfile.TemporaryDirectory() as folder:
        yield loaded_audio(Path(folder))
        yield from long_track(Path(folder))
