"""Draws the arena. oomph needs two calls here: `feel.blit` for a sprite, and `feel.apply`."""

import math
import random

import pygame
from pygame import Vector2

from oomph.tools import drawing, sprites
from oomph.tools.demo import arena
from oomph.tools.demo.game import HEALTH, Body, Game
from oomph.tools.drawing import CYAN, DIM, GOLD, GREEN, INK, PINK, RAISED, WHITE, Sketch

_FLOORS = {".": drawing.FLOOR, ",": (22, 48, 62), ":": (52, 40, 58)}
_WALLS = {"#": ((74, 72, 128), (52, 50, 96)), "%": ((38, 88, 104), (26, 64, 82))}  # top, face
_STAINS = {"slime": (*PINK, 46), "brute": (*drawing.VIOLET, 56), "barrel": (*INK, 130)}
_KEYS = (
    "WASD move     mouse or Space shoot     Shift dash     G gallery     O options     F3 overlay"
)


class View:
    def __init__(self, game: Game, size: tuple[int, int]) -> None:
        self._game, self._feel, self._pen = game, game.effects.feel, drawing.Pen()
        self._clean = _background(size, self._pen)
        self._ground, self._hero = self._clean.copy(), game.hero
        self._right = {kind: getattr(sprites, kind)() for kind in (*HEALTH, "gem", "bullet", "gun")}
        self._left = {k: pygame.transform.flip(v, True, False) for k, v in self._right.items()}
        self._shadows = {kind: sprites.shadow(v.get_width()) for kind, v in self._right.items()}

    def draw(self, screen: pygame.Surface) -> None:
        game = self._game
        if game.hero is not self._hero:  # a new game
            self._ground, self._hero = self._clean.copy(), game.hero
        while game.stains:
            _stain(self._ground, game.stains.pop())
        screen.blit(self._ground, (0, 0))
        for body in sorted(game.bodies, key=lambda body: body.y):
            self._draw_body(screen, body)
        self._feel.apply(screen)  # after the world and before the HUD, which must not shake
        self._draw_hud(screen)

    def _draw_body(self, screen: pygame.Surface, body: Body) -> None:
        game = self._game
        if body.kind == "bullet":
            image = pygame.transform.rotozoom(
                self._right["bullet"], -body.velocity.as_polar()[1], 1
            )
            screen.blit(image, image.get_rect(center=body.position))
            return
        faces_left = game.facing.x < 0 if body is game.hero else game.hero.x < body.x
        image = (self._left if faces_left and body.kind != "barrel" else self._right)[body.kind]
        rect, shadow = image.get_rect(center=body.position), self._shadows[body.kind]
        screen.blit(shadow, shadow.get_rect(center=(rect.centerx, rect.bottom - 2)))
        if body.kind in ("slime", "brute", "gem"):
            rect.y -= round(5 * abs(math.sin(body.age * 6 + body.x / 40)))
        self._feel.blit(screen, image, rect, body)  # flashes, squashes and trails, if it has any
        if body is game.hero:
            gun = pygame.transform.rotozoom(self._right["gun"], -game.facing.as_polar()[1], 1)
            grip = body.position + game.facing * 22 + Vector2(0, 7)
            self._feel.blit(screen, gun, gun.get_rect(center=grip), body)

    def _draw_hud(self, screen: pygame.Surface) -> None:
        game, write, (width, height) = self._game, self._pen.write, screen.get_size()
        on = game.effects.on
        badge = pygame.Rect(0, 7, 250, 42)
        badge.centerx = width // 2
        drawing.plate(screen, badge, GOLD if on else INK, 21)
        write(screen, f"oomph {'ON' if on else 'OFF'}", 46, INK if on else DIM, center=badge.center)
        write(screen, "Tab", 20, DIM, on=INK, midleft=(badge.right + 20, badge.centery))
        drawing.plate(screen, pygame.Rect(14, 12, 140, 32), INK, 16)
        for heart in range(HEALTH["hero"]):
            color = GREEN if heart < game.hero.health else RAISED
            drawing.plate(screen, pygame.Rect(26 + heart * 24, 21, 20, 14), color, 5)
        score = f"wave {game.wave}    {game.score:05}" if game.wave else f"{game.score:05}"
        write(screen, score, 28, WHITE, on=INK, midright=(width - 28, 28))
        write(screen, _KEYS, 21, DIM, on=INK, center=(width // 2, height - 24))
        if line := game.effects.subtitle:
            write(screen, line, 34, CYAN, on=INK, center=(width // 2, height - 100))


def _background(size: tuple[int, int], pen: drawing.Pen) -> pygame.Surface:
    ground, tile, chance = pygame.Surface(size), arena.TILE, random.Random(3)
    cells = [
        (kind, pygame.Rect(column * tile, row * tile, tile, tile))
        for row, line in enumerate(arena.TILES)
        for column, kind in enumerate(line)
    ]
    for kind, rect in cells:
        if kind in _FLOORS:
            ground.fill(_FLOORS[kind], rect)
            if kind == ",":
                pebble = rect.move(chance.randrange(20), chance.randrange(24)).topleft
                pygame.draw.ellipse(ground, (28, 60, 76), (pebble, (chance.randint(6, 12), 6)))
            elif (rect.x // 64 + rect.y // 64) % 2:
                ground.fill((5, 5, 9), rect, pygame.BLEND_RGB_ADD)
            if arena.is_wall(rect.x, rect.y - 1):
                ground.fill((190, 190, 200), (rect.topleft, (tile, 9)), pygame.BLEND_RGB_MULT)
    for radius, width in ((118, 4), (100, 2)):
        ring = Sketch(240, 240).oval((*RAISED, 255), 0, 0, 2 * radius, 2 * radius)
        ring.oval((*RAISED, 0), 0, 0, 2 * (radius - width), 2 * (radius - width))
        ground.blit(ring.finish(), (690 - 120, 288 - 120))
    for door in arena.DOORS:
        vent = Sketch(44, 36).box(INK, 0, 0, 44, 36, 6)
        for x in (-12, -4, 4, 12):
            vent.box((120, 48, 96), x, 0, 4, 24, 2)
        ground.blit(image := vent.finish(), image.get_rect(center=door))
    for kind, rect in cells:
        if kind in _WALLS:
            _wall(ground, rect, *_WALLS[kind])
    pen.write(ground, "THE CAVE ECHOES", 22, (62, 128, 144), center=(150, 192))
    pen.write(ground, "WALLS MUFFLE", 22, (124, 96, 120), center=(140, 470))
    props = [(sprites.crystal(), CYAN, at) for at in arena.CRYSTALS]
    for prop, light, at in [*props, (sprites.generator(), drawing.ORANGE, arena.GENERATOR)]:
        drawing.shine(ground, light, at, 100, 0.2)
        ground.blit(prop, prop.get_rect(center=at))
    return ground


def _wall(ground: pygame.Surface, rect: pygame.Rect, top: drawing.Rgb, face: drawing.Rgb) -> None:
    ground.fill(top, rect)
    rim = [part + 26 for part in top]
    height = rect.height
    if top == _WALLS["#"][0]:
        mortar = [part - 9 for part in top]
        for y, x in ((0, 0), (16, 16)):
            ground.fill(mortar, (rect.x, rect.y + y, rect.width, 2))
            ground.fill(mortar, (rect.x + x, rect.y + y, 2, 16))
    if not arena.is_wall(rect.x, rect.bottom):
        height -= 14
        ground.fill(face, (rect.x, rect.y + height, rect.width, 14))
        ground.fill(INK, (rect.x, rect.bottom - 2, rect.width, 2))
        ground.fill(rim, (rect.x, rect.y + height - 3, rect.width, 3))
    if not arena.is_wall(rect.x, rect.y - 1):
        ground.fill(rim, (rect.topleft, (rect.width, 3)))
    for outside, x in ((rect.left - 1, rect.left), (rect.right, rect.right - 3)):
        if not arena.is_wall(outside, rect.y):
            ground.fill(rim, (x, rect.y, 3, height))


def _stain(ground: pygame.Surface, body: Body) -> None:
    if color := _STAINS.get(body.kind):
        chance, size = random.Random(round(body.x)), 44 if body.kind == "slime" else 80
        splat = Sketch(2 * size, 2 * size).oval(color, 0, 0, size, size * 0.7)
        for _ in range(9):
            x, y = Vector2(chance.uniform(0.35, 0.8) * size, 0).rotate(chance.uniform(0, 360))
            drop = chance.uniform(0.1, 0.3) * size
            splat.oval(color, x, y * 0.7, drop, drop * 0.7)
        ground.blit(splat.finish(), body.position - Vector2(size, size - 10))
