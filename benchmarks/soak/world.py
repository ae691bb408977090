"""The map, its creatures, and the handlers that the game adds to oomph's."""

import math

import pygame

from benchmarks.soak.assets import BUSES
from oomph import Audio, Handler, Response, Space, Theme, TileGrid, handlers
from oomph.engines.pygame import attach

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

PALETTE = ["#1a1c2c", "#b13e53", "#ef7d57", "#ffcd75", "#38b764", "#41a6f6", "#f4f4f4"]
THEMES = [Theme(), Theme(art="soft"), Theme(art="neon", sounds="chip"), Theme(palette=PALETTE)]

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


def fill_caches(surface: pygame.Surface) -> None:
    """A theme's pictures and sounds are made at first use, and kept for the whole program. Left to
    chance, that would go on for many minutes and look like a leak."""
    audio, enemy = Audio.offline(space=Space.SCREEN, buses=BUSES), Enemy(0, (100, 100))
    with attach(surface, audio=audio, quality=1.0) as feel:
        feel.draw([enemy], surface)  # so that `kill` has its picture
        for theme in THEMES:
            feel.theme = theme
            for name in feel.names:
                feel.play(name, target=enemy).release()
                for _ in range(3):
                    feel.update(0.1)
                feel.stop_all()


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
