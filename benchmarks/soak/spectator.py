"""A second picture, in smooth art, for a player who keeps joining another server's match late."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import pygame

from benchmarks.soak.assets import BUSES, RATE
from benchmarks.soak.world import THEMES, Enemy, fill_caches
from oomph import Audio, Feel, Music, Space, net
from oomph.engines.pygame import attach

LEVEL = """
[responses.hit]
extends = "hit"
replication = "server"
extra_handlers = [{ type = "floating_text", text = "{score:,}" }]

[responses.low_health]
extends = "low_health"
replication = "server"
"""
SIZE, STEP, STEPS = (640, 400), 0.1, 4
FIRST_VISITS = 15  # in which its own caches fill, since its time passes so slowly


class Spectator:
    """Its time passes only in a visit. The server's music would hide the game's own."""

    def __init__(self, folder: Path, seed: int, tally: Counter) -> None:
        self._chance, self._tally = random.Random(seed), tally
        self._level = folder / "level.toml"
        self._level.write_text(LEVEL, encoding="utf-8")
        self._surface = pygame.Surface(SIZE, 0, 32)
        fill_caches(self._surface)
        self.audio = audio = Audio.offline(buses=BUSES, space=Space.SCREEN, seed=seed)
        self.feel = attach(self._surface, audio=audio, seed=seed, quality=1.0)
        for name in "calm", "battle":
            audio.register(name, np.full(RATE, 0.1), bpm=240)
        audio.register_music("match", Music(tracks=["calm", "battle"]))
        self._cast = [Enemy(number, (200 * number + 100, 200)) for number in range(3)]
        self.feel.view = self._camera = self.feel.follow(self._cast)
        self.host = Feel(space=Space.SCREEN, seed=seed)
        self.host.load(self._level)
        self._server = net.Server(feel=self.host, id_of=lambda enemy: enemy.number)
        self._client: net.Client | None = None
        for _ in range(FIRST_VISITS):
            self.visit()

    def visit(self) -> None:
        feel, server, chance = self.feel, self._server, self._chance
        server.play_music(chance.choice(["calm", "match"]), quantize="beat")
        server.skip_track()
        server.set_params({"score": chance.randrange(10_000)})
        self.host.hold("low_health", chance.random() < 0.7)
        self.host.update(1)

        self._client = net.Client(feel=feel, resolve=self._cast.__getitem__)  # drops the last
        server.connect("late", self._client.receive)
        feel.load(self._level)  # only now can it play what the server holds
        feel.theme = chance.choice(THEMES)
        self._camera.smoothing = chance.uniform(0.1, 0.3), 0.1
        self.host.play("hit", target=chance.choice(self._cast))
        feel.play(chance.choice(feel.names), target=chance.choice(self._cast[:2])).release()
        for _ in range(STEPS):
            self.host.update(STEP)
            self.audio.render(round(STEP * RATE))
            feel.update(STEP)
        self.draw()
        self._tally["late joins to music"] += bool(self.audio.music)
        self._tally["late joins to a hold"] += any(
            session.name == "low_health" for session in feel.snapshot().sessions
        )
        server.disconnect("late")
        feel.unload(self._level)

    def draw(self) -> None:
        feel, surface, (sprite, shape, icon) = self.feel, self._surface, self._cast
        surface.fill((120, 170, 220))
        feel.draw_behind(surface)
        feel.draw([sprite], surface)
        with feel.shapes(surface, shape) as canvas:
            pygame.draw.circle(canvas, "tomato", shape.rect.center, 24)
        feel.apply(surface)
        feel.blit(surface, icon.image, icon.rect, icon)
        feel.finish(surface)
        self._tally["smooth frames drawn"] += 1
