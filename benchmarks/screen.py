"""Screen effects in pygame, beside pygame's own fastest way and beside a plain blit."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pygame

from benchmarks.measure import Row, Timing, compare, costs, faster, require
from oomph import Handler, Response, handlers
from oomph.engines.pygame import attach

HD, FULL_HD = (1280, 720), (1920, 1080)


def scene(size: tuple[int, int]) -> pygame.Surface:
    tiles = np.random.default_rng(1).integers(0, 256, (size[0] // 8, size[1] // 8, 3))
    surface = pygame.Surface(size, 0, 32)
    pygame.surfarray.blit_array(surface, tiles.repeat(8, 0).repeat(8, 1))
    return surface


class Pass(NamedTuple):
    """Work that changes a screen in place."""

    screen: pygame.Surface
    work: Callable[[], object]


def timed(*passes: Pass) -> list[Timing]:
    """Each starts from a newly drawn picture, as in a game. The drawing is not counted."""
    steps: list[Callable[[], object]] = []
    for screen, work in passes:
        picture = screen.copy()
        work()
        changed = pygame.surfarray.array3d(screen) != pygame.surfarray.array3d(picture)
        require(changed.mean() > 0.5, "the picture did not change")
        steps += [partial(screen.blit, picture, (0, 0)), work]
    return compare(*steps, rounds=201)[1::2]


def with_oomph(size: tuple[int, int], effects: list[Handler]) -> Pass:
    """Draws the frame that these effects make a twentieth of a second after they start."""
    screen = scene(size)
    feel = attach(screen, audio=False, quality=1, seed=1)
    feel.play(Response(effects))
    for _ in range(3):
        feel.update(1 / 60)
    return Pass(screen, lambda: feel.apply(screen))


def by_hand() -> Pass:
    """Shrinks to a quarter, mixes in grey and the flash there, and stretches back."""
    screen, quarter = scene(HD), (HD[0] // 4, HD[1] // 4)
    small, grey, white = (pygame.Surface(quarter, 0, 32) for _ in range(3))
    white.fill("white")
    white.set_alpha(100)
    grey.set_alpha(77)

    def chain() -> None:
        pygame.transform.smoothscale(screen, quarter, small)
        pygame.transform.grayscale(small, grey)
        small.blit(grey, (0, 0))
        small.blit(white, (0, 0))
        pygame.transform.smoothscale(small, HD, screen)

    return Pass(screen, chain)


def blit(size: tuple[int, int]) -> Pass:
    source, screen = scene(size), pygame.Surface(size, 0, 32)
    return Pass(screen, lambda: screen.blit(source, (0, 0)))


def rows() -> Iterator[Row]:
    blur, grade, flash = handlers.Blur(), handlers.ColorGrade(), handlers.ScreenFade()
    ours, theirs = timed(with_oomph(HD, [blur, grade, flash]), by_hand())
    yield faster("Blur, saturation and flash at 720p", ours, "A tuned pygame chain", theirs, 1.5)

    camera = [handlers.Kick(), handlers.Shake(), handlers.Zoom(), handlers.Shockwave()]
    sharp = [*camera, handlers.Chromatic(), handlers.Bloom(), handlers.Vignette(), grade, flash]
    for size in (HD, FULL_HD):
        # A blurred frame is worked on at a smaller size, so the dearest frame is one with no blur.
        works = [with_oomph(size, effects) for effects in ([*sharp, blur], sharp)]
        every, unblurred, copy = timed(*works, blit(size))
        yield costs(f"Every screen effect at once, at {size[1]}p", every, "One blit", copy, 12)
        yield costs(f"All of them but the blur, at {size[1]}p", unblurred, "One blit", copy, 12)
