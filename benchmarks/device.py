"""At a private PulseAudio server: the delay from a play to its sound, and the worst block.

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
from oomph import Audio

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support.pulse import RATE, PulseServer

CLICK = np.full((480, 2), 0.5)


def delay(play: Callable[[], object]) -> Timing:
    command = ["parec", "-d", "Speakers.monitor", "--format=float32le", "--latency-msec=2"]
    delays, chance = [], random.Random(1)
    with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0) as recorder:

        def hears() -> bool:
            return any(recorder.stdout.read(4096))

        for _ in range(42):
            quiet_until = time.perf_counter() + chance.uniform(0.15, 0.2)
            while time.perf_counter() < quiet_until:
                hears()
            start = time.perf_counter()
            play()
            while not hears():
                require(time.perf_counter() < start + 5, "the recorder heard nothing")
            delays.append(time.perf_counter() - start)
        recorder.terminate()
    return Timing.of(delays[1:])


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
    import pygame

    with tempfile.TemporaryDirectory(prefix="pulse-") as folder:
        server = PulseServer(Path(folder))
        os.environ.update(server.env, SDL_AUDIODRIVER="pulseaudio")
        server.start()
        try:
            with Audio(max_voices=8) as audio:
                audio.register("click", CLICK)
                ours = delay(lambda: audio.play("click"))
            pygame.mixer.init()
            theirs = delay(pygame.mixer.Sound(buffer=(CLICK * 32767).astype(np.int16)).play)
            pygame.mixer.quit()
            result = f"{ours.median / theirs.median:.2f}× its time"
            yield Row("From `play` to sound", ours, "pygame.mixer, default buffer", theirs, result)
            yield worst_block()
        finally:
            server.kill()
