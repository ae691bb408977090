"""The map, its creatures, and the handlers that the game adds to oomph's."""

import math

import pygame

from oomph import Handler, Response, TileGrid, handlers

TILE = 64
GRID = TileGrid(
    [
        "................",
        "....#......#....",
        "....#......#....",
        "....#..%%..#....",
        "................",
        "..######..###...",
        "................",
        "........#.......",
        "........#.......",
    ],
    tile_size=TILE,
    walls={"#": 1, "%": 0.5},
)
WIDTH, HEIGHT = 16 * TILE, 9 * TILE

# Nothing ends this but the loss of its target.
AURA = Response(
    [
        handlers.Sound("siren", follow=True),
        handlers.Outline(duration=None),
        handlers.Oscillate(duration=None),
        handlers.Particles(mode="trail", style="smoke", count=5, duration=None),
    ]
)


class Enemy(pygame.sprite.Sprite):
    def __init__(self, number: int, position: tuple[float, float]) -> None:
        super().__init__()
        self.number, self.tags = number, ["elite"] * (number % 2)
        self.image = pygame.Surface((16, 16), pygame.SRCALPHA)
        self.image.fill((200, 80, 120))
        self.rect = pygame.FRect(position, (16, 16))
        self.velocity = pygame.Vector2(60, 0).rotate(37 * number)

    def update(self, dt: float) -> None:
        self.velocity.clamp_magnitude_ip(120)
        x, y = self.rect.center + self.velocity * dt
        self.rect.center = x % WIDTH, y % HEIGHT


class Wobble(Handler, frozen=True, kw_only=True):
    duration: float = 0.3

    def play(self, run):
        for t in run.over(self.duration):
            run.look.add_rotation(10 * run.intensity * math.sin(math.tau * t))
            yield


class PlannedError(Exception):
    pass


class Faulty(Handler, frozen=True):
    """Fails while it holds a duck and holds time."""

    kind = "audio"

    def play(self, run):
        with run.audio.duck("ambient", 0.5), run.hold_time(0.5, 3600):
            yield 0.1
            raise PlannedError
