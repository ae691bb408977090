"""Whatever is played, and however fast, real pixels flash three times a second at most."""

import itertools
import os
import random

import numpy as np
import pygame
import pytest
from support.flashes import most_flashes, thinned
from support.games import in_game
from support.games.base import HEIGHT, HERO_SIZE, STEP
from support.strobes import DRAWING, loud, steady, strobe

from oomph import Space
from oomph.engines.pygame import attach

SIZE, FPS, FRAMES = (384, 216), 60, 100
SPACE = Space.SCREEN.scaled(SIZE[1] / 720)
GROUNDS = {"dark": (12, 12, 24), "grey": (150, 150, 150), "bright": (235, 240, 235)}
SEEDS = range(int(os.environ.get("FLASH_SEEDS", "2")))


def filmed(plays, ground, **comfort):
    """A large target that stands out from the ground, with a source off to its left."""
    screen, boss = pygame.Surface(SIZE, 0, 32), pygame.sprite.Sprite()
    boss.image = pygame.Surface((110, 90))
    boss.image.fill((20, 20, 60) if ground == "bright" else (230, 230, 200))
    boss.rect, frames = boss.image.get_rect(center=(230, 108)), []
    with attach(screen, audio=False, quality=1, seed=1, pixel_art=False, space=SPACE) as feel:
        for name, value in comfort.items():
            setattr(feel.comfort, name, value)
        for frame in range(FRAMES):
            for response in plays.get(frame, ()):
                feel.play(response, target=boss, source=(0, 108), direction=(1, 0))
            feel.update(1 / FPS)
            screen.fill(GROUNDS[ground])
            feel.draw([boss], screen)
            feel.apply(screen)
            frames.append(thinned(pygame.surfarray.pixels3d(screen)))
    return np.array(frames)


@pytest.mark.parametrize("name", DRAWING)
def test_in_2d(name):
    for seed in SEEDS:
        for ground in list(GROUNDS)[:: 1 + seed % 2]:
            plays = strobe(name, seed, SIZE[1])
            assert most_flashes(filmed(plays, ground), FPS) <= 3, (seed, ground)


@pytest.mark.parametrize(
    ("name", "seed", "ground"),
    [
        pytest.param("CameraFocus", 1, "bright", id="bars that creep open"),
        pytest.param("Oscillate", 1, "bright", id="a change that the meter just misses"),
        pytest.param("LookAt", 3, "dark", id="a bloom that magnifies a dimmed flash"),
        pytest.param("Crt", 5, "dark", id="scanlines over a dimmed flicker"),
        pytest.param("Oscillate", 5, "dark", id="text over a bloom"),
        pytest.param("Oscillate", 5, "bright", id="text over a bloom that whitens all"),
        pytest.param("Kick", 7, "dark", id="the dark rim of white text"),
        pytest.param("Blur", 13, "bright", id="a quick squash between two fields"),
        pytest.param("CameraFocus", 13, "dark", id="a grade that moves two tones opposite ways"),
        pytest.param("Zoom", 209, "dark", id="a zoom and a blur on what just fits in a field"),
        pytest.param("Blur", 201, "dark", id="the same under a burst"),
        pytest.param("Particles", 203, "dark", id="a zoom that adds to a shrunken burst"),
        pytest.param("Particles", 203, "bright", id="the same on a pale ground"),
        pytest.param("Flicker", 207, "bright", id="a flicker whose first change one ground misses"),
        pytest.param("Vanish", 101, "dark", id="shards that flicker in a red grade"),
        pytest.param("Flash", 215, "dark", id="a flicker that scanlines take near to white"),
    ],
)
def test_mixes_that_are_hard_to_measure(name, seed, ground):
    assert most_flashes(filmed(strobe(name, seed, SIZE[1]), ground), FPS) <= 3


@pytest.mark.parametrize("seed", [94, 101, 102, 128, 132])
def test_fades_and_grades_on_any_plain_grey(seed):
    chance, plays, frames = random.Random(seed), {}, []
    for name in chance.choices(["ScreenFade", "ColorGrade"], k=3):
        handler = loud(name, chance, SIZE[1])
        handler = handler.replace(shape="flat") if name == "ScreenFade" else handler
        frame, gap = chance.randint(1, 10), chance.randint(7, 30)
        while frame < 130:
            plays.setdefault(frame, []).append(handler)
            frame += gap + chance.randint(0, 2)
    screen, greys = pygame.Surface((6, 6), 0, 32), [60, 100, 170, 200, 217, 245]
    with attach(screen, audio=False, quality=1, pixel_art=False) as feel:
        for frame in range(130):
            for handler in plays.get(frame, ()):
                feel.play(handler)
            feel.update(1 / FPS)
            pygame.surfarray.pixels3d(screen)[:] = np.reshape(greys, (6, 1, 1))
            feel.apply(screen)
            frames.append(pygame.surfarray.array3d(screen))
    for column, grey in enumerate(greys):
        assert most_flashes(np.array(frames)[:, [column] * 6], FPS) <= 3, grey


def test_what_is_within_the_limit_is_drawn_unchanged():
    """The limit cannot see the ground, so a scene has to be within it on each of them. It also
    keeps a margin, so the area here is a fifth and not a quarter."""
    within = set()
    for name, seed in itertools.product(DRAWING, SEEDS[::2]):
        plays = steady(name, seed, SIZE[1])
        whole = {ground: filmed(plays, ground, flash_limit=False) for ground in ("dark", "bright")}
        if all(most_flashes(film, FPS, area=0.2) <= 3 for film in whole.values()):
            assert np.array_equal(filmed(plays, "dark"), whole["dark"]), (name, seed)
            within.add(name)
    assert within >= {"Beam", "Bloom", "ColorGrade", "Flash", "Particles", "ScreenFade", "Vignette"}


@pytest.mark.parametrize("name", ["Beam", "Bloom", "ColorGrade", "Particles", "Vignette"])
def test_with_no_flash_in_the_comfort_settings_there_is_none(name):
    for seed, ground in itertools.product((0, 2), ("dark", "bright")):
        assert most_flashes(filmed(strobe(name, seed, SIZE[1]), ground, flash=0), FPS) == 0


@pytest.mark.parametrize(
    "name", ["Beam", "Blink", "ColorGrade", "Flash", "FloatingText", "Particles", "Vanish"]
)
def test_without_the_limit_the_same_scenes_flash_too_fast(name):
    films = (
        filmed(strobe(name, seed, SIZE[1]), ground, flash_limit=False)
        for seed in range(0, 8, 2)
        for ground in GROUNDS
    )
    assert any(most_flashes(film, FPS) >= 4 for film in films)


@in_game("panda3d")
def test_in_3d(game):
    game.backdrop.clear_texture()
    game.hero.set_scale(80 / HERO_SIZE)
    flashed = 0
    for number, name in enumerate(DRAWING):
        bright = number % 2
        game.backdrop.set_color(*[0.92 if bright else 0.05] * 3, 1)
        game.hero.set_color(*[0.1 if bright else 0.9] * 3, 1)
        for seed in SEEDS[::2]:
            plays, frames = strobe(name, seed, HEIGHT * game.pixel), []
            game.feel.stop_all()
            game.step(3.0)
            for frame in range(FRAMES):
                for response in plays.get(frame, ()):
                    game.feel.play(response, target=game.hero, source=game.point(-160, 0, -1))
                frames.append(thinned(game.after(STEP)))
            count = most_flashes(frames, FPS)
            assert count <= 3, (name, seed, count)
            flashed += count >= 2
    assert flashed > 5
