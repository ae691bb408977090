"""Noises, and who hears them."""

from types import SimpleNamespace

import pytest

from oomph import Alert, Audio, Noise, OomphError, PathOcclusion, RayOcclusion, Space, TileGrid

MAP = [
    ".........",
    "....#....",
    "....#....",
    "....#....",
    "....g....",
]


def noises_of(space, **play):
    with Audio.offline(space=space) as audio:
        audio.register("shot", [0.1] * 99, sample_rate=48_000)
        noises = []
        audio.on(Noise, noises.append)
        audio.play("shot", **play)
        audio.update(0)
    return noises


def noise(at=(0, 0), reach=10, source=None):
    return Noise("shot", at, reach, 2.0, source)


def test_a_play_with_an_alert_makes_one_noise():
    alert = Alert(range=70, loudness=2, source="hero")
    assert noises_of(Space.Y_UP, at=(1, 2, 3), alert=alert) == [
        Noise("shot", (1, 2, 3), 70, 2, "hero")
    ]
    assert noises_of(Space.Y_UP, at=(1, 2, 3)) == []


def test_a_noise_too_far_for_the_player_still_alerts_and_its_range_suits_the_space():
    (far,) = noises_of(Space.SCREEN, at=(90_000, 0), alert=Alert())
    assert (far.at, far.range) == ((90_000, 0), 400)


def test_those_in_range_hear_it_loudest_first():
    near, far, deaf, shooter = (SimpleNamespace(x=x, y=0) for x in (2.5, -5, 10, 0))
    hearers = noise(source=shooter).heard_by([far, deaf, shooter, near])
    assert hearers == [(near, 1.5, 2.5), (far, 1.0, 5.0)]


def test_npcs_can_be_ids():
    places = {1_000: (1, 0), 1_001: (2, 0, 7)}
    (hearer,) = noise(source=int("1000")).heard_by(places, position=places.get)
    assert (hearer.npc, hearer.distance) == (1_001, 2)


def test_walls_stop_it_weaken_it_or_send_it_the_long_way():
    grid = TileGrid(MAP, tile_size=1, walls={"#": 1, "g": 0.5})
    shot, guard = noise(at=(2.5, 2.5), reach=8), [(6.5, 2.5)]
    assert shot.heard_by(guard)[0].loudness == 1
    assert shot.heard_by(guard, walls=grid) == []
    (round_the_wall,) = shot.heard_by(guard, walls=grid.routes())
    assert 5 < round_the_wall.distance < 6
    assert round_the_wall.loudness == pytest.approx(2 * (1 - round_the_wall.distance / 8))
    assert noise(at=(2.5, 2.5), reach=5).heard_by(guard, walls=grid.routes()) == []
    assert noise(at=(2.5, 4.5), reach=8).heard_by([(6.5, 4.5)], walls=grid)[0].loudness == 0.5


def test_a_long_detour_is_heard_if_it_is_in_range():
    grid = TileGrid(["...", *[".#."] * 20], tile_size=1)
    (hearer,) = noise(at=(0.5, 20.5), reach=50).heard_by([(2.5, 20.5)], walls=grid.routes())
    assert hearer.distance == pytest.approx(40, abs=1)
    assert noise().heard_by([(1, 0)], walls=PathOcclusion(lambda ears, at: 5)) == [((1, 0), 1, 5)]


def test_no_ray_is_cast_for_those_out_of_range():
    asked = []
    noise().heard_by([(1, 0), (50, 0)], walls=RayOcclusion(lambda ears, at: asked.append(ears)))
    assert asked == [(1, 0)]


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: Alert(range=-1), "range"),
        (lambda: Alert(loudness=float("nan")), "loudness"),
        (lambda: noise().heard_by([object()]), "position of an NPC"),
        (lambda: noise().heard_by([], walls=MAP), "walls"),
    ],
)
def test_a_mistake_is_named(make, named):
    with pytest.raises(OomphError, match=named):
        make()
