"""The worst single call of a busy game: route occlusion, streams, far seeks and reloads.

The game runs in real time on the silent device, so streams have their threads. Times are the CPU
time of the game's thread, and each figure is the middle one of three runs' worst calls.
"""

import gc
import math
import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from benchmarks.measure import Row, Timing, require, scales
from oomph import Audio, Feel, Reloaded, Space, TileGrid

FRAME, FRAMES, RATE, TILE = 1 / 60, 420, 48_000, 32
SOUNDS, STREAMS, RESPONSES = 32, 4, 200
SONGS = {"song.ogg": "VORBIS", "speech.ogg": "OPUS", "song.mp3": "MPEG_LAYER_III"}
RESPONSE = """
[responses.r{index}]
handlers = [
  {{ type = "sound", name = "step", occlusion = true }},
  {{ type = "kick", distance = {distance} }},
]
"""


def write_songs(folder: Path, seconds: int) -> None:
    """Noise, after two seconds of silence."""
    second = np.random.default_rng(1).uniform(-0.1, 0.1, (RATE, 2))
    for name, encoding in SONGS.items():
        with soundfile.SoundFile(folder / name, "w", RATE, 2, encoding) as file:
            for index in range(seconds):
                file.write(second * (index >= 2))


def worst_call(folder: Path, size: int) -> tuple[float, str]:
    calls: list[tuple[float, str]] = []

    def timed(name: str, call: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        start = time.thread_time()
        result = call(*arguments, **options)
        calls.append((time.thread_time() - start, name))
        return result

    def save(distance: int) -> None:
        texts = (RESPONSE.format(index=i, distance=distance) for i in range(RESPONSES * size))
        (folder / "feel.toml").write_text("".join(texts))

    def behind_the_wall() -> tuple[float, float]:
        return chance.uniform(512, 540) * TILE, chance.uniform(480, 520) * TILE

    chance, level = random.Random(1), np.zeros((1000, 1000), np.int8)
    level[:, 510], level[470, 510] = 1, 0  # one wall, with one door
    with Audio(space=Space.SCREEN, max_voices=4096, seed=1) as audio:
        feel, reloads = Feel(audio=audio, seed=1), []
        feel.on(Reloaded, reloads.append)
        audio.occlusion = TileGrid(level, tile_size=TILE).routes()
        audio.listener.position = 500 * TILE, 500 * TILE
        audio.register("step", np.full(4_800, 0.01), far=3_000)
        audio.register("hum", np.full(4_800, 0.001), loop=True, far=3_000)
        for name in SONGS:
            audio.register(name, folder / name, volume=0.1)
        save(1)
        feel.load(folder / "feel.toml", watch=True)
        feel.play("r0", at=behind_the_wall())  # the first play imports what it needs
        gc.collect()
        gc.freeze()
        for _ in range(SOUNDS * size):
            timed("a play", audio.play, "hum", at=behind_the_wall(), occlusion=True)
        streams = []
        for frame in range(FRAMES):
            began = time.perf_counter()
            audio.listener.position = 500 * TILE, (500 + 8 * math.sin(frame / 60)) * TILE
            for _ in range(size):
                timed("a play", feel.play, f"r{chance.randrange(RESPONSES)}", at=behind_the_wall())
            if frame % 5 == 0 and len(streams) < STREAMS * size:
                song = list(SONGS)[len(streams) % len(SONGS)]
                streams.append(timed("a stream's start", audio.play, song, loop=True))
            if frame % (30 // size) == 2:
                timed("a seek", chance.choice(streams).seek, chance.uniform(5, 115))
            if frame == 30:
                save(2)
            timed("an update", feel.update, FRAME)
            time.sleep(max(FRAME - (time.perf_counter() - began), 0))
        while not reloads and len(calls) < 50_000:
            timed("an update", feel.update, FRAME)
        require(reloads, "the file was not reloaded")
        require(all(each.active for each in streams), "a stream was not playing")
    gc.unfreeze()
    return max(calls)


def rows() -> Iterator[Row]:
    os.environ["OOMPH_BACKEND"] = "null"
    with tempfile.TemporaryDirectory() as folder:
        write_songs(Path(folder), 120)
        small, large = (sorted(worst_call(Path(folder), n) for _ in range(3)) for n in (1, 10))
    usual, tenfold = (Timing.of([seconds for seconds, _ in runs]) for runs in (small, large))
    yield Row(
        f"The worst call of a game with {SOUNDS} routed sounds, {STREAMS} streams, far seeks and"
        f" a reload of {RESPONSES} responses ({small[1][1]})",
        usual,
        "a frame at 60 fps",
        "16.7 ms",
        f"{usual.median / FRAME:.0%} of it",
        "25% or less",
        usual.median < FRAME / 4,
    )
    yield scales(f"The same with ten times as much ({large[1][1]})", tenfold, "the above", usual)
