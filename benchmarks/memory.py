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


def write_track(path: Path, seconds: int, rate: int = 44_100) -> Path:
    second = np.random.default_rng(1).uniform(-0.1, 0.1, (rate, 2)).astype(np.float32)
    with soundfile.SoundFile(path, "w", rate, 2) as file:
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


def loaded_audio(folder: Path) -> Iterator[Row]:
    """The files are at the mixers' own rate, since pygame would hold a slower one stretched."""
    import pygame

    pygame.mixer.init(RATE, -16, 2)
    track, kept = write_track(folder / "track.wav", 5, RATE), []
    for count in 1, 40, 400:  # the first only loads the decoders' own code
        files = [folder / f"{count}-{index}.wav" for index in range(count)]
        for file in files:
            file.hardlink_to(track)
        audio, before = Audio.offline(), resident()
        for file in files:
            audio.register(file.stem, file)
        audio.preload().wait()
        between = resident()
        kept.append((audio, [pygame.mixer.Sound(file) for file in files]))
        ours, theirs = (between - before) / (5 * count), (resident() - between) / (5 * count)
        if count > 1:
            require(ours > 1e5, "nothing was loaded")
            yield Row(
                f"A loaded second of 16-bit stereo, over {count} files",
                f"{ours / 1e3:.0f} kB",
                "pygame.mixer",
                f"{theirs / 1e3:.0f} kB",
                f"{ours / theirs:.2f}× its size",
                "1.05× or less",
                ours <= 1.05 * theirs,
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
        yield from loaded_audio(Path(folder))
        yield from long_track(Path(folder))
