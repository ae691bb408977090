"""What each preset's first play costs, in a new program that has had two seconds to load."""

import json
import mmap
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import FRAME, Row, Timing, fits, require
from oomph import Audio, Feel, Space

PROGRAMS = 7
STATM = Path("/proc/self/statm")  # Linux only
START = """
import time
began = time.thread_time()
import numpy
theirs = time.thread_time() - began
import pygame
screen = pygame.display.set_mode((1280, 720))
began = time.thread_time()
from oomph.engines.pygame import attach
feel = attach(screen)
played = bool(feel.play("hit", at=(640, 360)))
feel.update(1 / 60)
feel.apply(screen)
assert played and feel.audio.active_count and feel.particles.count
print(time.thread_time() - began, theirs)
"""


def one_program() -> dict[str, float]:
    feel = Feel(audio=Audio(space=Space.SCREEN), seed=1)

    def delay() -> float:
        """By the wall clock, since another thread can only hold this one up."""
        due = time.perf_counter() + FRAME
        time.sleep(FRAME)
        feel.update(FRAME)
        return time.perf_counter() - due

    during, after = (max(delay() for _ in range(60)) for _ in range(2))

    def play(name: str) -> float:
        start = time.thread_time()
        session = feel.play(name, target=1, at=(0, 0))
        feel.update(FRAME)
        taken = time.thread_time() - start
        require(session, f"{name} was refused")
        feel.stop_all()
        feel.update(10.0)
        return taken

    first, later = ([play(name) for name in feel.names] for _ in range(2))
    pages = int(STATM.read_text().split()[1]) if STATM.exists() else 0
    feel.audio.close()
    plays = {"first": max(first), "all": sum(first), "later": sum(later)}
    return plays | {"during": during, "after": after, "megabytes": pages * mmap.PAGESIZE / 1e6}


def whole_start() -> Row:
    """Work that is only put off from the import to the first frame still counts here."""
    env = os.environ | {"OOMPH_BACKEND": "null", "SDL_VIDEODRIVER": "dummy"}
    env |= {"PYTHONDONTWRITEBYTECODE": "", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    command = [sys.executable, "-c", START]
    runs = [subprocess.check_output(command, env=env).split() for _ in range(PROGRAMS + 1)]
    ours, theirs = (Timing.of(list(map(float, each))) for each in zip(*runs[1:], strict=True))
    work = "A pygame game's start: the import, `attach`, and a first hit with its frame"
    return Row(work, ours, "`import numpy`", theirs, f"{ours.median / theirs.median:.2f}× its time")


def rows() -> Iterator[Row]:
    yield whole_start()
    command, env = [sys.executable, "-m", __name__], os.environ | {"OOMPH_BACKEND": "null"}
    runs = [json.loads(subprocess.check_output(command, env=env)) for _ in range(PROGRAMS)]
    taken = {key: Timing.of([run[key] for run in runs]) for key in runs[0]}
    yield fits("The slowest first play of any preset, with its `update`", taken["first"], 1)
    ratio = f"{taken['all'].median / taken['later'].median:.1f}× their time"
    yield Row(
        "The first plays of all the presets", taken["all"], "their second", taken["later"], ratio
    )
    work, added = "The longest delay to a frame", taken["during"].median - taken["after"].median
    delays = taken["during"], "the second after", taken["after"], f"{added * 1e3:.1f} ms more"
    yield Row(f"{work} while they are made ahead", *delays, "under 16.7 ms more", added < FRAME)
    if megabytes := taken["megabytes"].median:
        yield Row(
            "The memory of a process that has played them all", f"{megabytes:.0f} MB", "", "", ""
        )


if __name__ == "__main__":
    print(json.dumps(one_program()))
