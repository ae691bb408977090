import numpy as np
import pygame
import pytest

import oomph
from oomph import handlers
from oomph.engines.pygame import Overlay
from oomph.testing import offline

GREEN, YELLOW, RED = (96, 226, 160), (255, 208, 84), (255, 110, 110)


def drawn(feel, **options):
    surface = pygame.Surface((400, 600))
    area = Overlay().draw(surface, feel.snapshot(), **options)
    return pygame.surfarray.array3d(surface), area


def count(feel, color):
    return (drawn(feel)[0] == color).all(axis=2).sum()


def test_meters_rise_with_a_sound_and_a_duck_is_marked():
    feel = offline()
    feel.audio.register("tone", np.full(48_000, 0.1), sample_rate=48_000)
    assert count(feel, GREEN) == count(feel, YELLOW) == 0
    voice = feel.audio.play("tone")
    feel.audio.render(4800)
    quiet = count(feel, GREEN)
    voice.set_volume(4)
    feel.audio.duck("music", 0.3)
    feel.audio.render(4800)
    assert count(feel, GREEN) > quiet > 0
    assert count(feel, YELLOW) > 0


def test_sessions_drama_and_refusals_each_add_a_line_even_with_no_audio():
    feel = oomph.Feel()
    feel.register("a\0" * 999, oomph.Response([handlers.Flash()], drama=0.5, cooldown=1))
    idle = drawn(feel)[1].height
    feel.play("a\0" * 999, target="boss")
    assert drawn(feel)[1].height == idle + 2 * 18
    assert count(feel, RED) == 0
    feel.play("a\0" * 999, target="boss")
    assert drawn(feel)[1].height == idle + 3 * 18
    assert count(feel, RED) > 0


def test_it_draws_only_inside_the_area_that_it_returns():
    pixels, area = drawn(offline(), at=(50, 70))
    assert area.topleft == (50, 70)
    pixels[area.left : area.right, area.top : area.bottom] = 0
    assert not pixels.any()


def test_a_feel_in_place_of_its_snapshot_is_named():
    with pytest.raises(oomph.OomphError, match="snapshot must be"):
        Overlay().draw(pygame.Surface((9, 9)), offline())


def test_drama_too_small_to_read_takes_no_line():
    feel = oomph.Feel()
    idle = drawn(feel)[1].height
    feel.play(oomph.Response([handlers.Flash()], drama=0.004), target="boss")
    feel.stop_all()
    assert feel.snapshot().drama
    assert drawn(feel)[1].height == idle
