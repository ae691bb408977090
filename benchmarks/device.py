"""At a private PulseAudio server: the delay from a play or a seek to its sound, and dropouts.

The delay is by the wall clock, until a recorder of the server's output has the sound. It includes
the recorder's own delay, which is the same for both.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import Row, Timing, require
from benchmarks.stalls import SONGS, write_songs
from oomph import Audio

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.live import breaks, tone
from support.pulse import RATE, PulseServer

CLICK = np.full((480, 2), 0.5)
VOICES, BUSY_SECONDS = 64, 30


def delay(play: Callable[[], object], hush: Callable[[], object] = lambda: None) -> Timing:
    command = ["parec", "-d", "Speakers.monitor", "--format=float32le", "--latency-msec=2"]
    delays, chance = [], random.Random(1)
    with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0) as recorder:

        def hears() -> bool:
            # Not just any sample but 0, as Opus does not decode silence to that.
            return np.abs(np.frombuffer(recorder.stdout.read(4096), np.float32)).max() > 1e-4

        for _ in range(42):
            quiet_until = time.perf_counter() + chance.uniform(0.15, 0.2)
            while time.perf_counter() < quiet_until:
                hears()
            start = time.perf_counter()
            play()
            while not hears():
                require(time.perf_counter() < start + 5, "the recorder heard nothing")
            delays.append(time.perf_counter() - start)
            hush()
        recorder.terminate()
    return Timing.of(delays[1:])


def dropouts(server: PulseServer, play: Callable[[], object]) -> int:
    """Breaks in a tone of many voices, while a game works for half of every frame."""
    with server.record() as recording:
        for _ in range(VOICES):
            play()
        for _ in range(BUSY_SECONDS * 60):
            until = time.perf_counter() + 1 / 120
            while time.perf_counter() < until:
                pass
            time.sleep(1 / 120)
    return breaks(recording.samples[RATE // 2 :])


def beside_pygame(server: PulseServer) -> Iterator[Row]:
    import pygame

    # One voice is heard, and the rest are only mixed, so that no two can cancel.
    hums = [np.tile(tone(), (2, 1)).T * (voice == 0) for voice in range(VOICES)]
    with Audio(max_voices=VOICES) as audio:
        audio.register("click", CLICK)
        ours, names = delay(lambda: audio.play("click")), map(str, range(VOICES))
        for voice, hum in enumerate(hums):
            audio.register(str(voice), hum, loop=True)
        our_breaks = dropouts(server, lambda: audio.play(next(names)))
    pygame.mixer.init(RATE)
    pygame.mixer.set_num_channels(VOICES)
    click, *sounds = (
        pygame.mixer.Sound(buffer=(each * 32767).astype(np.int16).tobytes())
        for each in (CLICK, *hums)
    )
    theirs, waiting = delay(click.play), iter(sounds)
    their_breaks = dropouts(server, lambda: next(waiting).play(-1))
    pygame.mixer.quit()
    beside, later = "pygame.mixer, default buffer", ours.median - theirs.median
    result = f"{later * 1000:+.1f} ms"
    yield Row("From `play` to sound", ours, beside, theirs, result, "+5 ms or less", later <= 0.005)
    work = f"Dropouts in {BUSY_SECONDS} s of {VOICES} voices, in a half-busy game"
    result = f"{our_breaks - their_breaks:+}"
    yield Row(work, our_breaks, beside, their_breaks, result, "no more", our_breaks <= their_breaks)


def far_seeks(folder: Path) -> Iterator[Row]:
    write_songs(folder, 300)
    chance = random.Random(1)
    for name, codec in zip(SONGS, ("Vorbis", "Opus", "MP3"), strict=True):
        with Audio(max_voices=8) as audio:
            audio.register("song", folder / name)
            song = audio.play("song")
            took = delay(lambda s=song: s.seek(chance.uniform(240, 290)), lambda s=song: s.seek(0))
        work = f"From a seek over four minutes into {codec} to sound"
        yield Row(work, took, "", "", "", "50 ms or less", took.median <= 0.05)


def worst_block() -> Row:
    with Audio(max_voices=256) as audio:
        audio.reverb = "cave"
        audio.occlusion = lambda listener, source: 0.5
        audio.register("noise", np.random.default_rng(1).uniform(-0.01, 0.01, RATE), loop=True)
        for voice in range(256):
            audio.play("noise", at=(voice % 9 - 4, 0, 2), speed=0.8 + voice / 600, occlusion=True)
        for frame in range(600):
            audio.listener.forward = (np.sin(frame / 10), 0, np.cos(frame / 10))
            audio.update(1 / 60)
            time.sleep(1 / 60)
        state = audio.snapshot()
        require(audio.device and audio.bus_level("sfx") > 0, "oomph made no sound")
    work = "The worst block in 10 s of 256 moving, occluded voices with reverb"
    usual = f"usually {state.load:.0%}"
    return Row(
        work,
        f"{state.worst_load:.0%}",
        "its deadline",
        "100%",
        usual,
        "within it",
        state.worst_load < 1,
    )


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory(prefix="pulse-") as folder:
        server = PulseServer(Path(folder))
        os.environ.update(server.env, SDL_AUDIODRIVER="pulseaudio")
        server.start()
        try:
            yield from beside_pygame(server)
            yield from far_seeks(Path(folder))
            yield worst_block()
        finally:
            server.kill()
