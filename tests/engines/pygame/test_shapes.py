"""`feel.shapes` gives a look to what a game draws with `pygame.draw`."""

import warnings

import pygame
import pytest
from support.pygame_game import BODY, GROUND, LAMP, NOSE, Game, centre, extent, where

from oomph import OomphWarning, handlers


class Box:
    def __init__(self, x=100, y=100, side=40):
        self.x, self.y, self.side, self.shots = x, y, side, []

    def draw(self, surface):
        pygame.draw.rect(surface, BODY, (self.x, self.y, self.side, self.side))
        for shot in self.shots:
            pygame.draw.rect(surface, NOSE, (*shot, 4, 4))


class Boxes(Game):
    def __init__(self, *boxes, wrapped=True):
        self.boxes, self.wrapped = list(boxes), wrapped
        super().__init__()

    def picture(self):
        self.screen.fill(GROUND)
        for box in self.boxes:
            with self.feel.shapes(self.screen, box if self.wrapped else None) as surface:
                box.draw(surface)
        self.feel.apply(self.screen)
        return pygame.surfarray.array3d(self.screen).astype(int)


def test_at_rest_the_game_draws_on_its_own_surface():
    game = Boxes(box := Box(), other := Box(300))
    game.play(handlers.Flash(), target=other)
    for dt in (0.01, 9):
        game.after(dt)
        with game.feel.shapes(game.screen, box) as surface:
            assert surface is game.screen
    game.after(0.01)
    with game.feel.shapes(game.screen, other) as surface:
        assert surface is game.screen


def test_a_shape_flashes_and_squashes_about_its_middle_and_in_its_turn():
    game = Boxes(box := Box(), Box(135, 100, 10))
    game.play(handlers.Flash(), handlers.Squash(amount=0.5), target=box)
    picture = game.after(0.001)
    assert extent(picture, LAMP) == (80, 20)
    assert centre(picture, LAMP) == (120, 120)
    assert len(where(picture, BODY)) == 100
    assert (game.after(9) == game.still).all()


@pytest.mark.parametrize("change", ["walks", "teleports", "grows", "leaves the surface"])
def test_a_shape_is_found_whole_whatever_it_does_during_its_look(change):
    game = Boxes(box := Box())
    game.play(handlers.Flash(duration=99), target=box)
    game.after(0.01)
    box.x += {"walks": 30, "teleports": 400, "leaves the surface": -120}.get(change, 0)
    box.side = 200 if change == "grows" else 40
    picture = game.after(0.01)
    assert len(where(picture, LAMP)) == (box.side + min(box.x, 0)) * box.side
    assert not len(where(picture, BODY))


def test_a_far_part_that_appears_during_a_look_is_never_lost():
    game = Boxes(box := Box())
    game.play(handlers.Flash(duration=99), target=box)
    game.after(0.01)
    box.shots.append((500, 300))
    assert len(where(game.after(0.01), NOSE)) == 16
    assert len(where(game.after(0.01), LAMP)) == 40 * 40 + 16


def test_blocks_nest_and_an_error_in_one_leaves_nothing_behind():
    game = Boxes(box := Box())
    game.play(handlers.Bounce(height=20), target="outer")
    game.play(handlers.Flash(duration=99), target=box)
    game.feel.update(0.1)
    game.screen.fill(GROUND)

    def draw():
        with game.feel.shapes(game.screen, "outer") as outer, game.feel.shapes(outer, box) as inner:
            box.draw(inner)
            raise KeyError

    with pytest.raises(KeyError):
        draw()
    rise = round(game.feel.look("outer").offset[1])
    assert centre(pygame.surfarray.array3d(game.screen).astype(int), LAMP) == (120, 120 + rise)
    box.x = 300
    assert centre(game.after(0.01), LAMP) == (320, 120)


def test_a_shape_that_is_removed_during_a_look_shatters():
    game = Boxes(box := Box())
    game.play(handlers.Squash(amount=0.01), target=box)
    game.after(0.01)
    game.play(handlers.Vanish(style="shatter", duration=9), target=game.boxes.pop())
    assert centre(game.after(0.01), BODY) == pytest.approx((120, 120), abs=3)


def test_one_that_is_removed_at_rest_has_the_rest_of_its_kill_and_no_warning():
    game = Boxes(Box())
    game.after(0.01)
    game.feel.play("kill", target=game.boxes.pop())
    assert (game.after(0.02)[60:140, 60:140] != GROUND).any(axis=2).sum() > 1000


@pytest.mark.parametrize("wrapped", [True, False])
def test_a_look_that_nothing_draws_warns_once_with_the_remedy(wrapped):
    game = Boxes(box := Box(), wrapped=wrapped)
    game.play(handlers.Flash(duration=9), target=box)
    with warnings.catch_warnings(record=True, action="always", category=OomphWarning) as caught:
        for _ in range(30):
            game.after(0.01)
    assert ["feel.shapes" in str(each.message) for each in caught] == ([] if wrapped else [True])


def test_a_shape_beyond_the_surface_vanishes_unseen_and_with_no_warning():
    game = Boxes(box := Box(x=-500))
    game.play(handlers.Flash(duration=1), handlers.Vanish(delay=0.05), target=box)
    for _ in range(5):
        assert (game.after(0.02) == game.still).all()
