"""The flash limit, measured on what pygame draws."""

import random

import numpy as np
import pygame
import pytest
from support.flashes import most_flashes, thinned, worst_field

from oomph import Comfort, Feel, Handler, ParticleStyle, Response, testing
from oomph import handlers as fx
from oomph.engines.pygame import attach
from oomph.native.flashes import Meter

SIZE, FPS, BOSS, IMP = (480, 270), 60, (300, 180), (20, 20)


def sprite(size, at=(240, 135)):
    made = pygame.sprite.Sprite()
    made.image = pygame.Surface(size)
    made.image.fill((130, 130, 150))
    made.rect = made.image.get_rect(center=at)
    return made


def filmed(effect, sprites, every=10, *, limit=True, turns=False, seconds=1.6, judge=worst_field):
    screen = pygame.Surface(SIZE, 0, 32)
    feel = attach(screen, audio=False, quality=1, seed=1, pixel_art=False)
    feel.comfort.flash_limit, feel.comfort.motion, frames = limit, 0, []
    for frame in range(round(seconds * FPS)):
        if frame and frame % every == 1 % every:
            for each in [sprites[frame // every % len(sprites)]] if turns else sprites:
                feel.play(effect, target=each, source=(0, 135))
        feel.update(1 / FPS)
        screen.fill((10, 10, 20))
        feel.draw(sprites, screen)
        feel.apply(screen)
        frames.append(pygame.surfarray.array3d(screen)[::4, ::4].copy())
    return judge(frames, FPS), feel


DISC = {"style": "dot", "count": 1, "speed": 0, "lifetime": 0.06}
MIST = {"count": 900, "size": 7, "speed": (0, 2500), "drag": 40}
STROBE = ParticleStyle(
    speed=0, lifetime=1.5, size=200, opacity_over_life=[(n / 15, n % 2) for n in range(16)]
)
CROWD = [(160 + 22 * x, 90 + 22 * y) for x in range(8) for y in range(5)]


@pytest.mark.parametrize(
    ("effect", "size", "places", "every"),
    [
        (fx.Flash(color="red", duration=0.05), BOSS, [(240, 135)], 8),
        (fx.Blink(duration=2), BOSS, [(240, 135)], 999),
        (fx.Flicker(duration=3, amount=1), BOSS, [(240, 135)], 999),
        (fx.Flash(duration=0.05), IMP, CROWD, 10),
        (fx.Particles(size=150, **DISC), IMP, [(240, 135)], 8),
        (fx.Particles(style=STROBE, count=1), IMP, [(240, 135)], 999),
        (fx.Beam(width=70, duration=0.06), IMP, [(400, 135)], 8),
    ],
)
def test_what_flashes_over_a_large_area_is_held_to_three_a_second(effect, size, places, every):
    sprites = [sprite(size, at) for at in places]
    assert filmed(effect, sprites, every, limit=False)[0] > 0.25
    share, feel = filmed(effect, sprites, every)
    assert share <= 0.25
    assert feel.snapshot().flash_limited


@pytest.mark.parametrize(
    ("effect", "size", "every"),
    [
        ("hit", BOSS, 12),
        (fx.Particles(**DISC | MIST, spread=360), IMP, 8),
    ],
)
def test_so_is_what_is_full_of_moving_detail(effect, size, every):
    assert filmed(effect, [sprite(size)], every, limit=False, judge=most_flashes)[0] > 4
    assert filmed(effect, [sprite(size)], every, judge=most_flashes)[0] <= 3


def fireballs(every, seconds=2.0, **comfort):
    """The bright area of the screen in each frame, with an explosion every so many frames."""
    screen, areas = pygame.Surface((960, 540), 0, 32), []
    with attach(screen, audio=False, quality=1, seed=1, pixel_art=False) as feel:
        feel.comfort = Comfort(motion=0, **comfort)
        for frame in range(round(seconds * FPS)):
            if frame % every == 0:
                feel.play("explosion", at=(480, 270))
            feel.update(1 / FPS)
            screen.fill("black")
            feel.apply(screen)
            areas.append((pygame.surfarray.pixels_red(screen)[::4, ::4] > 200).mean())
    return np.array(areas)


@pytest.mark.parametrize("every", [30, 21])
def test_an_explosion_is_one_flash(every):
    assert np.array_equal(fireballs(every), fireballs(every, flash_limit=False))


def test_explosions_past_the_limit_are_smaller_and_none_is_cut():
    limited, whole = fireballs(12), fireballs(12, flash_limit=False)
    assert np.array_equal(limited[:36], whole[:36])
    # Each has burnt out by the time that the next is at its height.
    sizes = (limited / whole).reshape(-1, 12)[:, 6]
    assert max(np.convolve(sizes > 0.7, np.ones(5))) == 3
    assert sizes.min() > 0.15
    assert (limited[1:] > 0.5 * limited[:-1]).all()


def test_the_comfort_setting_makes_an_explosion_smaller_down_to_no_flash():
    none, half, whole = (fireballs(999, 0.3, flash=flash).max() for flash in (0, 0.5, 1))
    assert 0.04 / 9 < none < 0.25 / 9 < whole
    assert none * 1.2 < half < whole / 1.2


@pytest.mark.parametrize("shape", ["flat", "iris"])
@pytest.mark.parametrize("start", [20, 27, 41])
def test_a_change_of_scene_closes_on_time_in_a_fight(shape, start):
    feel, boss = attach(pygame.Surface(SIZE, 0, 32), audio=False, quality=1), sprite(BOSS)
    for frame in range(start + 16):
        if frame % 6 == 0:
            feel.play(fx.Flash(color="black", duration=0.05), target=boss)
        if frame == start:
            feel.play(fx.ScreenFade(mode="out", shape=shape, stay=True))
        feel.update(1 / FPS)
    assert feel.snapshot().flash_limited
    assert feel.frame.uncovered == 0


@pytest.mark.parametrize("every", [4, 6, 7])
def test_a_crowd_that_flashes_for_single_frames_is_not_missed(every):
    crowd, flash = [sprite(IMP, at) for at in CROWD], fx.Flash(duration=0.01)
    assert filmed(flash, crowd, every, limit=False, judge=most_flashes)[0] > 8
    assert filmed(flash, crowd, every, judge=most_flashes)[0] <= 3


def test_a_flash_in_one_place_leaves_the_rest_of_the_screen_alone():
    screen, boss, imp = pygame.Surface(SIZE, 0, 32), sprite((150, 200), (80, 135)), sprite(IMP)
    imp.rect.x = 440
    feel, flashes = attach(screen, audio=False, quality=1), []
    for _ in range(8):
        for each in (boss, imp):
            feel.play(fx.Flash(duration=0.05), target=each)
        feel.update(0.01)
        flashes.append((feel.look(boss).flash, feel.look(imp).flash))
        feel.update(0.1)
    assert {small for _, small in flashes} == {1}
    assert all(0 < large < 0.3 for large, _ in flashes[3:])


def test_two_patterns_that_take_turns_are_flashes_though_their_sum_is_steady():
    squares = [sprite((40, 40), (140 + 40 * x, 55 + 40 * y)) for x in range(7) for y in range(5)]
    screen, shares = pygame.Surface(SIZE, 0, 32), []
    for limit in (False, True):
        feel, frames = attach(screen, audio=False, quality=1, pixel_art=False), []
        feel.comfort.flash_limit = limit
        for frame in range(100):
            if frame % 5 == 0:
                for each in squares[frame // 5 % 2 :: 2]:
                    feel.play(fx.Flash(duration=5 / FPS), target=each)
            feel.update(1 / FPS)
            screen.fill("black")
            feel.draw(squares, screen)
            frames.append(pygame.surfarray.array3d(screen)[::4, ::4])
        shares.append(worst_field(frames, FPS))
    assert shares[1] <= 0.25 < shares[0]


def test_a_screen_flash_and_a_targets_share_one_allowance():
    both = [fx.Flash(duration=0.05), fx.ScreenFade(delay=0.2, duration=0.05)]
    assert filmed(both, [sprite(BOSS)], 24, limit=False)[0] > 0.25
    assert filmed(both, [sprite(BOSS)], 24)[0] <= 0.25


@pytest.mark.parametrize(
    ("effect", "sprites", "every", "turns"),
    [
        (fx.Flash(duration=0.05), [sprite(IMP)], 6, False),
        (fx.Blink(duration=2), [sprite(IMP)], 999, False),
        (fx.Flash(), [sprite(BOSS)], 21, False),
        (fx.Flash(), [sprite(BOSS, (2000, 0))], 6, False),
        (fx.Flash(), [sprite((150, 200), (x, 135)) for x in (80, 400)], 12, True),
        (
            fx.Particles(style="flame", mode="trail", count=120, duration=2),
            [sprite(IMP)],
            999,
            False,
        ),
    ],
)
def test_what_is_small_slow_steady_or_out_of_sight_is_left_alone(effect, sprites, every, turns):
    share, feel = filmed(effect, sprites, every, turns=turns)
    assert share <= 0.25
    assert not feel.snapshot().flash_limited


def test_a_target_that_has_its_flash_dimmed_still_squashes_and_comes_to_rest():
    screen, boss = pygame.Surface(SIZE, 0, 32), sprite(BOSS)
    feel, seen = attach(screen, audio=False, quality=1), []
    for _ in range(5):
        feel.play([fx.Flash(duration=0.05), fx.Squash()], target=boss)
        feel.update(0.01)
        seen.append((feel.look(boss).flash, feel.look(boss).scale[1] < 0.9))
        feel.update(0.15)
    assert [flash for flash, _ in seen] == pytest.approx([1, 1, 1, 0.1, 0.1], abs=0.08)
    assert seen[0][1] and feel.look(boss).scale != (1, 1)  # noqa: PT018
    feel.update(1)
    assert feel.at_rest


def test_the_helper_counts_the_targets_area_and_the_particles():
    feel = Feel()
    assert not testing.passes_flash_limit(feel, "hit", every=0.2)
    assert testing.passes_flash_limit(feel, "hit", every=0.2, area=0.005)
    assert testing.passes_flash_limit(feel, "hit", every=0.4, area=0.1)
    for size, passes in [(1, True), (12, False)]:
        feel.register("disc", Response([fx.Particles(size=size, **DISC)]))
        assert testing.passes_flash_limit(feel, "disc", every=0.15, area=0) == passes


@pytest.mark.parametrize("adder", ["add_vignette", "add_fade", "add_tint", "add_flash"])
def test_a_handlers_bad_colour_is_its_own_error_and_never_reaches_the_limit(adder):
    class Paint(Handler):
        def play(self, run):
            for _ in run.over(0.5):
                getattr(run.look if adder == "add_flash" else run.frame, adder)(0.5, "rde")
                yield

    errors, boss = [], sprite(BOSS)
    feel = attach(pygame.Surface(SIZE, 0, 32), audio=False, quality=1, on_error=errors.append)
    feel.play(Paint(), target=boss)
    feel.update(1 / FPS)
    [error] = errors
    assert "'red'" in str(error)


@pytest.mark.parametrize("how", ["on the HUD", "as a shape", "projected"])
def test_a_large_target_counts_however_it_is_drawn(how):
    screen, frames = pygame.Surface(SIZE, 0, 32), []
    feel = attach(screen, audio=False, quality=1)
    boss = pygame.Vector2(240, 135) if how == "as a shape" else sprite((180, 150))
    if how == "projected":
        boss, feel.projection = sprite((18, 15), (900, 0)), lambda _: (240, 135, 10)
    for frame in range(100):
        if frame % 8 == 2:
            feel.play(fx.Flash(duration=0.06), target=boss)
        feel.update(1 / FPS)
        screen.fill("black")
        if how == "as a shape":
            with feel.shapes(screen, boss) as surface:
                pygame.draw.circle(surface, (40, 40, 40), boss, 90)
        feel.draw([boss] if how == "projected" else [], screen)
        feel.apply(screen)
        if how == "on the HUD":
            feel.blit(screen, boss.image, boss.rect, boss)
        feel.finish(screen)
        frames.append(pygame.surfarray.array3d(screen)[::6, ::6])
    assert 2 <= most_flashes(frames, FPS) <= 3


@pytest.mark.parametrize(("count", "size", "hits"), [(60, 48, 2), (100, 36, 3)])
def test_a_crowd_of_large_round_enemies_that_is_within_the_limit_is_left_alone(count, size, hits):
    screen, chance, frames = pygame.Surface(SIZE, 0, 32), random.Random(1), []
    feel, crowd = attach(screen, audio=False, quality=1, pixel_art=False), pygame.sprite.Group()
    disc = pygame.Surface((size, size), pygame.SRCALPHA, 32)
    pygame.draw.circle(disc, "seagreen", (size / 2, size / 2), size / 2 - 0.4)
    for _ in range(count):
        crowd.add(enemy := sprite((size, size), [chance.randrange(side) for side in SIZE]))
        enemy.image = disc
    for _ in range(150):
        for enemy in chance.sample(crowd.sprites(), hits):
            feel.play([fx.Flash(duration=0.12), fx.Squash(amount=0.2)], target=enemy)
        feel.update(1 / FPS)
        screen.fill("gray10")
        feel.draw(crowd, screen)
        frames.append(thinned(pygame.surfarray.pixels3d(screen)))
    assert most_flashes(frames, FPS) <= 3
    assert not feel.snapshot().flash_limited


@pytest.mark.parametrize("every", [12, 6])
def test_explosions_past_the_limit_flash_too_little_of_a_field_too_often(every):
    """Each pixel of one explosion flickers as sparks pass, so light is taken over half a degree."""

    def film(limit):
        screen, frames = pygame.Surface(SIZE, 0, 32), []
        feel = attach(screen, audio=False, quality=1, seed=1, pixel_art=False)
        feel.comfort.flash_limit = limit
        for frame in range(150):
            if frame % every == 2:
                feel.play("explosion", at=(240, 135))
            feel.update(1 / FPS)
            screen.fill("black")
            feel.apply(screen)
            frames.append(pygame.surfarray.array3d(pygame.transform.smoothscale(screen, (60, 33))))
        return frames[50:]

    assert worst_field(film(True), FPS) <= 0.25 < worst_field(film(False), FPS)


@pytest.mark.parametrize("limit", [True, False])
def test_a_violent_camera_does_not_make_an_edge_in_the_games_own_picture_flash(limit):
    screen, frames = pygame.Surface(SIZE, 0, 32), []
    feel = attach(screen, audio=False, quality=1, pixel_art=False)
    feel.comfort.flash_limit = limit
    for frame in range(100):
        if frame % 5 == 0:
            feel.play(Jolt(), direction=(0, 1 if frame % 10 else -1))
        feel.update(1 / FPS)
        screen.fill("black")
        screen.fill("white", (0, 0, 480, 120))
        feel.apply(screen)
        frames.append(thinned(pygame.surfarray.pixels3d(screen)))
    assert (most_flashes(frames, FPS) <= 3) == limit


class Jolt(Handler):
    def play(self, run):
        for _ in run.over(4.5 / FPS):
            run.frame.add_offset([20 * part for part in run.context.direction[:2]])
            yield


def test_no_frame_is_measured_more_than_seven_times(monkeypatch):
    feel, boss = attach(pygame.Surface(SIZE, 0, 32), audio=False, quality=1, seed=1), sprite(BOSS)
    allows, counts = Meter.allows, []

    def counted(*arguments):
        counts[-1] += 1
        return allows(*arguments)

    monkeypatch.setattr(Meter, "allows", counted)
    for frame in range(90):
        counts.append(0)
        if frame % 3 == 0:
            feel.play(("explosion", "heavy_hit")[frame % 2], target=boss)
        feel.update(1 / FPS)
    assert 4 < max(counts) <= 7


@pytest.mark.parametrize("every", [10, 6])
def test_a_guns_light_is_small_from_the_fourth_shot_and_leaves_room_for_an_explosion(every):
    def played(limit):
        feel = attach(pygame.Surface((1280, 720), 0, 32), audio=False, quality=1, seed=1)
        feel.comfort.flash_limit, radii, blast = limit, [], []
        for frame in range(130):
            if frame % every == 0:
                feel.play("shoot", at=(600, 360), direction=(1, 0))
            if frame == 105:
                feel.play("explosion", at=(700, 360))
            feel.update(1 / FPS)
            if frame % every == 0 and frame < 105:
                radii.append(feel.frame.lights[-1].radius)
            widest = max(feel.frame.lights, key=lambda light: light.radius, default=None)
            blast.append((widest, feel.frame.offset, feel.particles.sizes.max(initial=0)))
        return radii, blast[105:]

    (radii, blast), (whole, whole_blast) = played(True), played(False)
    assert radii[:3] == whole[:3]
    assert all(whole[0] / 5 < radius < whole[0] / 3 for radius in radii[3:])
    assert blast == whole_blast


def test_torches_that_are_lit_in_quick_succession_soon_have_their_whole_size():
    feel = attach(pygame.Surface(SIZE, 0, 32), audio=False, quality=1)
    for frame in range(60):
        if frame < 6:
            feel.play(fx.Light(radius=100, duration=None), at=(200 + frame, 135))
        feel.update(1 / FPS)
    assert [light.radius for light in feel.frame.lights] == [100] * 6


def test_a_hit_shows_its_sparks_while_all_else_is_held_back():
    feel, boss = attach(pygame.Surface(SIZE, 0, 32), audio=False, quality=1, seed=1), sprite(BOSS)
    spark = fx.Particles(style="dot", count=1, size=10, speed=0, lifetime=0.3, colors=[(0, 1, 0)])
    sizes = []
    for frame in range(120):
        if frame % 3 == 0:
            feel.play(("explosion", "heavy_hit")[frame % 2], target=boss)
        feel.play(spark, at=(20 + 37 * frame % 440, 135))
        feel.update(1 / FPS)
        green = feel.particles.colors[:, 0] == 0
        sizes.append(feel.particles.sizes[green][-1])
    assert feel.snapshot().flash_limited > 60
    assert min(sizes) > 0.3 * max(sizes)


def test_sustained_fire_that_kicks_the_camera_does_not_dim_the_flash_of_what_it_hits():
    screen, enemy, flashes = pygame.Surface(SIZE, 0, 32), sprite((36, 50)), []
    feel = attach(screen, audio=False, quality=1, seed=1, pixel_art=False)
    flame = fx.Particles(size=80, **DISC)
    for frame in range(120):
        if frame % 6 == 0:
            feel.play([flame, fx.Kick(distance=5)], at=(290, 150), direction=(0, 1))
            feel.play(fx.Flash(duration=0.05), target=enemy)
        feel.update(1 / FPS)
        flashes.append(feel.look(enemy).flash)
    assert feel.snapshot().flash_limited
    assert min(flashes[::6]) > 0.99
