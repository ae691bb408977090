"""The presets for menus."""

import numpy as np
import pygame
import pytest
from support.pygame_game import Game

from oomph import Space, testing

PRESETS = ("ui_hover", "ui_press", "ui_deny")


@pytest.mark.parametrize("space", [Space.SCREEN, Space.Z_UP])
@pytest.mark.parametrize("name", PRESETS)
def test_each_moves_its_widget_and_sounds_on_the_ui_bus_in_a_pause(name, space):
    feel = testing.offline(space=space)
    feel.paused = True
    feel.play(name, target="button")
    seen = testing.record(feel, 0.6, targets=["button"])
    assert not seen.looks("button")[1].at_rest
    assert seen.looks("button")[-1].at_rest
    assert all(frame.at_rest for frame in seen.frames)
    assert abs(seen.samples).max() > 0.01
    feel.audio.set_bus_volume("ui", 0, fade=0)
    testing.record(feel, 1)
    feel.play(name, target="button")
    assert abs(testing.record(feel, 0.3).samples).max() < 1e-4


@pytest.mark.parametrize("name", PRESETS)
def test_a_pygame_button_shows_it_and_is_untouched_by_the_worlds_camera(name):
    def button(view):
        game, image = Game(), pygame.Surface((200, 50))
        image.fill("steelblue")
        game.feel.view = view
        game.feel.play(name, target="start")
        game.feel.update(0.02)
        game.picture()
        game.screen.fill("black")
        game.feel.blit(game.screen, image, (100, 100), "start")
        plain = pygame.Surface(game.screen.get_size())
        plain.blit(image, (100, 100))
        return [pygame.surfarray.array3d(each) for each in (game.screen, plain)]

    shown, plain = button(None)
    assert (shown != plain).any(axis=2).sum() > 500
    assert np.array_equal(button((900, 900, 160, 100))[0], shown)
