"""What every adapter shares, through the pygame one: audio, quality and gameplay events."""

import gc
import weakref

import pygame
import pymunk
import pytest
from support.pygame_game import Game, make_sprite

from oomph import Audio, ImpulseRequest, OomphError, OomphWarning, Space, handlers
from oomph.engines.pygame import attach


def attached(**options):
    return attach(pygame.Surface((640, 400), 0, 32), **options)


def run(feel, seconds, fps):
    for _ in range(round(seconds * fps)):
        feel.update(1 / fps)


def ball(space, position, mass=2):
    body = pymunk.Body(mass, 10)
    body.position = position
    space.add(body, pymunk.Circle(body, 5))
    return body


def test_it_closes_only_the_audio_that_it_opened():
    given = Audio.offline(space=Space.SCREEN)
    for feel, stays_open in [(attached(quality=1), False), (attached(audio=given), True)]:
        feel.audio.register("tone", [0.1] * 480, sample_rate=48_000)
        assert feel.audio.play("tone")
        feel.close()
        assert bool(feel.audio.play("tone")) == stays_open
    assert attached(audio=False).audio is attached(audio=None).audio is None


def test_a_space_may_have_another_unit_but_not_other_axes():
    small = Space.SCREEN.scaled(0.25)
    assert attached(audio=Audio.offline(space=small)).listener.space == small
    assert attached(audio=False, space=small).listener.space == small
    with pytest.raises(OomphError, match=r"give the Audio space=Space\.SCREEN"):
        attached(audio=Audio.offline())


def test_quality_and_budgets_follow_the_machine_and_then_the_frame_rate(monkeypatch):
    monkeypatch.setenv("OOMPH_QUALITY", "2")
    with attached() as feel:
        run(feel, 4, fps=60)
        assert (feel.quality, feel.audio.max_voices, feel.particles.budget) == (2, 64, 8000)
        run(feel, 3.5, fps=20)
        assert (feel.quality, feel.audio.max_voices, feel.particles.budget) == (1.6, 51, 6400)
        run(feel, 25, fps=60)
        assert (feel.quality, feel.audio.max_voices, feel.particles.budget) == (2, 64, 8000)


@pytest.mark.parametrize(("target_fps", "quality"), [(None, 1), (20, 1), (60, 0.8)])
def test_a_given_quality_stays_unless_a_given_rate_is_missed(target_fps, quality):
    feel = attached(audio=False, quality=1, target_fps=target_fps)
    run(feel, 4, fps=20)
    assert feel.quality == quality


def test_what_the_game_sets_for_itself_is_left_alone():
    with attached() as feel:
        feel.particles.budget, feel.quality = 77, 1.5
        run(feel, 4, fps=20)
        assert (feel.quality, feel.audio.max_voices, feel.particles.budget) == (1.5, 48, 77)


@pytest.mark.parametrize("owner", ["body", "shape", "sprite"])
def test_an_impulse_pushes_a_pymunk_body(owner):
    game, space = Game(), pymunk.Space()
    body = game.hero.body = ball(space, (320, 200))
    target = {"body": body, "shape": next(iter(space.shapes)), "sprite": game.hero}[owner]
    game.play(handlers.Impulse(strength=100), target=target, direction=(0, -1))
    game.feel.update(0.01)
    assert (*body.velocity, body.angular_velocity) == pytest.approx((0, -50, 0))


@pytest.mark.parametrize("kind", [pygame.Vector2, list, tuple])
@pytest.mark.parametrize(("gameplay", "expected"), [(True, (31, 42)), (False, (1, 2))])
def test_an_impulse_adds_to_a_sprites_velocity(kind, gameplay, expected):
    game = Game(gameplay=gameplay)
    shared = game.hero.velocity = kind((1, 2))
    game.play(handlers.Impulse(strength=50), direction=(3, 4))
    game.feel.update(0.01)
    assert tuple(game.hero.velocity) == pytest.approx(expected)
    assert (type(game.hero.velocity), tuple(shared)) == (kind, (1, 2))


def test_an_attract_with_no_target_pulls_the_bodies_in_reach():
    game, space = Game(), pymunk.Space()
    near, far, coin = ball(space, (150, 0)), ball(space, (500, 0)), make_sprite((100, -50))
    coin.vel = pygame.Vector2()
    for bodies in (space, pygame.sprite.Group(coin, game.hero)):
        game.feel.bodies = bodies
        game.play(handlers.Attract(strength=100, radius=99, duration=0.5), target=None, at=(100, 0))
        run(game.feel, 1, fps=30)
    assert (*near.velocity, *far.velocity, *coin.vel) == pytest.approx((-50, 0, 0, 0, 0, 50))


def test_a_sprite_that_only_its_group_holds_is_switched_off_and_comes_back():
    game = Game()
    game.play(handlers.SetActive(duration=0.5))
    hero, game.hero = weakref.ref(game.hero), None
    game.feel.update(0.1)
    gc.collect()
    assert not game.sprites
    assert (game.after(1) == game.still).all()
    game.play(handlers.SetActive(), target=hero())
    run(game.feel, 0.1, fps=30)
    gc.collect()
    assert hero() is None


def test_a_sprite_that_is_killed_while_switched_off_does_not_come_back():
    game = Game()
    game.play(handlers.SetActive(duration=0.5))
    game.feel.update(0.1)
    game.hero.kill()
    run(game.feel, 1, fps=10)
    assert not game.sprites


def test_an_endless_effect_does_not_keep_a_sprite_that_was_once_switched_off():
    game = Game()
    game.play(handlers.Outline(duration=None))
    game.play(handlers.SetActive(duration=0.2))
    run(game.feel, 1, fps=10)
    game.hero.kill()
    game.hero = None
    gc.collect()
    game.feel.update(0.1)
    assert game.feel.snapshot().sessions == []


def test_jointed_bodies_leave_their_space_and_come_back_whole():
    game, space = Game(), pymunk.Space()
    first, second = ball(space, (0, 0)), ball(space, (50, 0))
    space.add(pymunk.PinJoint(first, second))
    game.play(handlers.SetActive(duration=0.2), target=first)
    game.play(handlers.SetActive(duration=0.4), target=second)
    counts = []
    for _ in range(3):
        game.feel.update(0.15)
        gc.collect()
        space.step(0.01)
        counts.append((len(space.bodies), len(space.shapes), len(space.constraints)))
    assert counts == [(0, 0, 0), (1, 1, 0), (2, 2, 1)]


@pytest.mark.parametrize("handler", [handlers.Impulse, handlers.Attract, handlers.SetActive])
def test_an_effect_that_cannot_be_carried_out_is_reported_once(handler):
    game = Game()
    for _ in range(3):
        game.play(handler(), target="ghost", at=(0, 0))
    with pytest.warns(OomphWarning, match=f"{handler.type_name()} has no effect") as warnings:
        run(game.feel, 1, fps=10)
    assert len(warnings) == 1


def test_a_request_that_the_game_listens_for_is_not_reported():
    game, requests = Game(), []
    game.feel.on(ImpulseRequest, requests.append)
    game.play(handlers.Impulse())
    game.feel.update(0.01)
    assert [request.target for request in requests] == [game.hero]
