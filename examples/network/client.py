"""One player's window: python client.py URL. Click a crate to hit it."""

import itertools
import json
import sys

import numpy as np
import pygame
import rules

import oomph
from oomph.engines.pygame import attach
from oomph.net.websocket import WebSocketClient

url, autoplay = sys.argv[1], "--autoplay" in sys.argv
pygame.font.init()
screen, clock = pygame.display.set_mode(rules.SIZE), pygame.time.Clock()
font = pygame.font.Font(None, 28)
picture = pygame.Surface((72, 72))
picture.fill("sienna")
pygame.draw.rect(picture, "burlywood", picture.get_rect(), 7)
crates = {name: picture.get_rect(center=at) for name, at in rules.CRATES.items()}

feel = attach(screen)
rules.register(feel)
times = np.arange(24_000) / 48_000
feel.audio.register("chime", 0.3 * np.sin(2 * np.pi * 660 * times) * np.exp(-12 * times), bus="ui")
client = oomph.net.Client(feel=feel, resolve=crates.get)
clicks = itertools.count(1)
state = {"you": 0, "health": {}, "scores": {}}


def hit(crate):
    key = f"{state['you']}:{next(clicks)}"
    feel.play("hit", target=crates[crate], key=key)  # now, and not when the server's copy comes
    link.send(f"{crate} {key}")


def draw():
    screen.fill((24, 28, 44))
    for name, rect in crates.items():
        feel.blit(screen, picture, rect, rect)
        for pip in range(state["health"].get(name, 0)):
            pygame.draw.circle(screen, "gold", (rect.centerx - 18 + 18 * pip, rect.top - 14), 5)
    feel.apply(screen)
    scores = "    ".join(f"Player {player}: {score}" for player, score in state["scores"].items())
    screen.blit(font.render(f"Click a crate.    {scores}", True, "white"), (14, 12))
    pygame.display.flip()


with feel, WebSocketClient(client, url) as link:
    while link.connected:
        for text in link.update():
            state = json.loads(text)
            pygame.display.set_caption(f"Player {state['you']}")
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                link.close()
            elif event.type == pygame.MOUSEBUTTONDOWN and state["you"]:
                for name, rect in crates.items():
                    if rect.collidepoint(event.pos):
                        hit(name)
        if autoplay and len(state["scores"]) == 2:
            for _ in range(rules.HITS_TO_BREAK):
                hit(list(crates)[state["you"] - 1])
            autoplay = False
        if "--autoplay" in sys.argv and sum(state["scores"].values()) == 2:
            link.close()
        feel.update(clock.tick(60) / 1000)
        draw()

print(
    f"Player {state['you']} saw {feel.stats.played} responses, {client.stats.predicted} predicted"
)
