"""oomph's share of each frame of a whole game: the demo's late waves, played by a bot.

Every call that the demo makes to its `Feel` is counted, with `blit`, which draws the sprites too.
The mixer is not, since it has a thread of its own.
"""

import os
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pygame

from benchmarks.measure import FRAME, Row, Timing, costs, require
from oomph import Audio, Space
from oomph.tools import window
from oomph.tools.demo.effects import Effects
from oomph.tools.demo.game import Controls, Game
from oomph.tools.demo.view import View

FRAMES, BUSIEST = 1200, 600
LATE_WAVE = 9  # over thirty enemies


class Meter:
    """Adds up the CPU time of some functions, and counts none twice if they call each other."""

    def __init__(self) -> None:
        self.seconds, self._running = 0.0, False

    def timed(self, function: Callable[..., Any], times: int = 1) -> Callable[..., Any]:
        def call(*args: Any, **keywords: Any) -> Any:
            if self._running:
                return function(*args, **keywords)
            self._running, start = True, time.thread_time()
            results = [function(*args, **keywords) for _ in range(times)]
            self.seconds += time.thread_time() - start
            self._running = False
            return results[0]

        return call


def busiest_frames(copies: int) -> np.ndarray:
    """The seconds of oomph in each of them, when the game makes each play so many times over."""
    screen, meter = pygame.display.set_mode(window.SIZE), Meter()
    audio = Audio.offline(space=Space.SCREEN, max_voices=48, seed=1)
    effects = Effects(screen, audio, music=None, sound=None)
    game, feel = Game(effects), effects.feel
    view = View(game)
    view.draw(screen)
    for name in feel.names:  # a game with a device has their sounds and pictures made ahead
        feel.play(name, target=game.hero)
    effects.switch(True)
    for name in ("update", "hold", "blit", "draw_behind", "apply"):
        setattr(feel, name, meter.timed(getattr(feel, name)))
    for name in ("play", "play_many"):
        setattr(feel, name, meter.timed(getattr(feel, name), copies))
    frames, played = [], feel.stats.played
    for _ in range(FRAMES):
        game.wave, meter.seconds = max(game.wave, LATE_WAVE), 0.0
        places = [body.position for body in game.alive("slime", "brute", "barrel")]
        aim = min(places, key=game.hero.position.distance_to, default=None)
        game.update(effects.update(FRAME), Controls(aim=aim, shoot=True))
        view.draw(screen)
        frames.append(meter.seconds)
        audio.render(audio.sample_rate // 60)
    require(feel.stats.played - played > 100 * copies, "there was no fight")
    start = int(np.convolve(frames, np.ones(BUSIEST), "valid").argmax())
    return np.array(frames[start : start + BUSIEST])


def rows() -> Iterator[Row]:
    os.environ.update(SDL_AUDIODRIVER="dummy", SDL_VIDEODRIVER="dummy")
    frames, tenfold = busiest_frames(1), busiest_frames(10)
    usual = Timing.of(frames.tolist())
    result = f"{usual.median / FRAME:.1%} of it, and at worst {frames.max() / FRAME:.0%}"
    yield Row(
        "A frame of the demo's busiest ten seconds", usual, "a 60 fps frame", "16.7 ms", result
    )
    work = "The same with every play made ten times"
    yield costs(work, Timing.of(tenfold.tolist()), "once", usual, 12)
