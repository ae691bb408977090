"""Particles moved and drawn in pygame, beside a Python list and `pygame.draw.circle`.

On both sides they are 4 to 8 pixels wide, spread over a 720-line picture, and fall as they age.
"""

import math
import random
from collections.abc import Callable, Iterator

import pygame

from benchmarks.measure import Row, compare, faster, require, scales
from oomph.engines.pygame import attach

SIZE, CENTRE, COUNT = (1280, 720), (640, 360), 5000
SPEEDS, WIDTHS, GRAVITY, LIFETIME = (50, 340), (4, 8), 5, 60
DT = 1e-4  # short, so that every particle is still on the screen after the last round


def checked(frame: Callable[[float], object], screen: pygame.Surface) -> Callable[[], object]:
    frame(1.0)
    require((pygame.surfarray.array_red(screen) > 0).sum() > 50_000, "too little was drawn")
    return lambda: frame(DT)


def with_oomph(count: int, style: str) -> Callable[[], object]:
    screen = pygame.Surface(SIZE, 0, 32)
    feel = attach(screen, audio=False, quality=1, seed=1)
    feel.particles.budget = count
    feel.particles.emit(
        count,
        at=CENTRE,
        style=style,
        speed=SPEEDS,
        size=WIDTHS,
        lifetime=LIFETIME,
        gravity=GRAVITY,
        drag=0,
    )

    def frame(dt: float) -> None:
        feel.update(dt)
        feel.apply(screen)
        require(feel.particles.count == count, "particles were lost")

    return checked(frame, screen)


def with_a_list() -> Callable[[], object]:
    screen, chance, particles = pygame.Surface(SIZE, 0, 32), random.Random(1), []
    for _ in range(COUNT):
        angle, speed = chance.uniform(0, math.tau), chance.uniform(*SPEEDS)
        velocity = speed * math.cos(angle), speed * math.sin(angle)
        particles.append([*CENTRE, *velocity, LIFETIME, chance.uniform(*WIDTHS) / 2])

    def frame(dt: float) -> None:
        circle, white = pygame.draw.circle, (255, 255, 255)
        for p in particles:
            p[3] += GRAVITY * dt
            p[0] += p[2] * dt
            p[1] += p[3] * dt
            p[4] -= dt
            circle(screen, white, (p[0], p[1]), p[5])
        particles[:] = [p for p in particles if p[4] > 0]

    return checked(frame, screen)


def rows() -> Iterator[Row]:
    ours = [with_oomph(COUNT, "dot"), with_oomph(COUNT, "spark"), with_oomph(10 * COUNT, "dot")]
    dots, sparks, many, theirs = compare(*ours, with_a_list(), calls=10)
    beside = "A list with `draw.circle`"
    yield faster("5,000 particles, updated and drawn", dots, beside, theirs, 10)
    yield faster("The same, as sparks with tails", sparks, beside, theirs, None)
    yield scales("50,000 particles", many, "5,000", dots)
