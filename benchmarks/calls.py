"""What oomph costs the game's own thread: a play, an idle frame, a busy frame, and the import."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator

import numpy as np
import pygame

from benchmarks.measure import FRAME, Row, Timing, compare, costs, fits, require, scales
from oomph import Audio, Feel, Response, Space, handlers
from oomph.engines.pygame import attach

HIT = Response(
    [
        handlers.Flash(duration=600),
        handlers.Squash(duration=600),
        handlers.Shake(duration=600),
    ]
)


class Thing:
    def __init__(self, x: float) -> None:
        self.x, self.y = x, 50.0

    def nothing(self) -> None:
        pass


def play_at_a_position() -> Row:
    """Both have a running output and free voices. Stopping them again is not timed."""
    samples = np.random.default_rng(1).uniform(-0.1, 0.1, (48_000, 2))
    audio = Audio(space=Space.SCREEN, max_voices=64)
    audio.register("shot", samples)
    pygame.mixer.init(48_000, -16, 2)
    pygame.mixer.set_num_channels(64)
    sound, listener = pygame.mixer.Sound(buffer=(samples * 32767).astype(np.int16)), (0.0, 0.0)

    def ours(at: tuple[float, float]) -> None:
        audio.play("shot", at=at)

    def theirs(at: tuple[float, float]) -> None:
        x, y = at[0] - listener[0], at[1] - listener[1]
        distance = math.hypot(x, y)
        gain = 1.0 if distance <= 100 else min(100 / distance, ((1000 - distance) / 900) ** 2)
        angle = (max(-1.0, min(x / 400, 1.0)) + 1) * math.pi / 4
        sound.play().set_volume(gain * math.cos(angle), gain * math.sin(angle))

    places = [(x * 10.0, 150.0) for x in range(-32, 32)]
    taken: dict[Callable[..., None], list[float]] = {ours: [], theirs: []}
    for _ in range(101):
        for play, times in taken.items():
            start = time.thread_time()
            for at in places:
                play(at)
            times.append((time.thread_time() - start) / len(places))
        time.sleep(0.02)
        require(audio.active_count == 64 and audio.bus_level("sfx") > 0, "oomph made no sound")
        require(sound.get_num_channels() == 64, "pygame.mixer made no sound")
        audio.stop_all()
        pygame.mixer.stop()
        time.sleep(0.02)
        audio.update(FRAME)
    audio.close()
    beside = "`Sound.play` with a hand-written distance and pan"
    return costs(
        "`audio.play` at a position", Timing.of(taken[ours]), beside, Timing.of(taken[theirs]), 4
    )


def empty_calls() -> None:
    """A thousand, ten to a turn, so that the loop is not what is timed."""
    thing = Thing(0)
    for _ in range(100):
        thing.nothing(), thing.nothing(), thing.nothing(), thing.nothing(), thing.nothing()
        thing.nothing(), thing.nothing(), thing.nothing(), thing.nothing(), thing.nothing()


def idle_frame() -> Row:
    screen = pygame.display.set_mode((1280, 720))
    feel = attach(screen)
    feel.play("explosion", at=(640, 360))
    while not feel.at_rest or feel.audio.active_count:
        time.sleep(FRAME)
        feel.update(FRAME)

    def frames() -> None:
        for _ in range(1000):
            feel.update(FRAME)
            feel.apply(screen)

    ours, theirs = (each.per(1000) for each in compare(frames, empty_calls, calls=10))
    feel.close()
    return costs("Idle `feel.update` and `apply`", ours, "an empty Python method call", theirs, 50)


def busy_game(sessions: int, voices: int) -> Callable[[], None]:
    """Each session flashes and squashes its own target, and shakes the camera."""
    audio = Audio.offline(space=Space.SCREEN, max_voices=voices)
    audio.register("engine", np.full(4800, 0.001), loop=True)
    feel = Feel(audio=audio, seed=1)
    targets = [Thing(float(x)) for x in range(sessions)]
    live = [feel.play(HIT, target=target) for target in targets]
    cars = [Thing(float(x)) for x in range(voices)]
    for car in cars:
        audio.play("engine", follow=car)

    def frame() -> None:
        for car in cars:
            car.y = -car.y
        feel.update(FRAME)

    def check() -> None:
        require(not any(session.done for session in live), "a session ended")
        require(feel.look(targets[-1]).flash > 0, "a target has no look")
        require(audio.active_count == voices and audio.render(256).any(), "a voice is silent")

    frame.check = check
    return frame


def busy_frames() -> Iterator[Row]:
    games = busy_game(200, 64), busy_game(2000, 640)
    small, large, calls = compare(*games, empty_calls, calls=10)
    for game in games:
        game.check()
    work = "`update` with 200 live sessions of three handlers, and 64 moving voices"
    yield fits(work, small, 0.05)
    yield costs("The same", small, "an empty Python method call", calls.per(1000), 14_000)
    yield scales("The same with 2,000 sessions and 640 voices", large, "200 and 64", small)


def import_times() -> Iterator[Row]:
    """`import oomph` leaves each name until it is used, so the second row is what a game pays."""
    as_installed = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # so both load from bytecode

    def seconds(line: str) -> float:
        code = f"import time; t = time.thread_time(); {line}; print(time.thread_time() - t)"
        return float(subprocess.check_output([sys.executable, "-c", code], env=as_installed))

    lines = "import numpy", "import oomph", "from oomph import Audio, Feel"
    rounds = [[seconds(line) for line in lines] for _ in range(16)][1:]
    theirs, *ours = map(Timing.of, zip(*rounds, strict=True))
    for line, timing in zip(lines[1:], ours, strict=True):
        yield costs(f"`{line}`", timing, "`import numpy`", theirs, 1.5)


def rows() -> Iterator[Row]:
    os.environ.update(SDL_AUDIODRIVER="dummy", SDL_VIDEODRIVER="dummy", OOMPH_BACKEND="null")
    yield play_at_a_position()
    yield idle_frame()
    yield from busy_frames()
    yield from import_times()
