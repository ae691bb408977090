"""Many numbers and looks at once stay readable, and what is far off the screen is not felt."""

import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oomph import Animation, By, Feel, Handler, OomphError, Response, Space, Viewpoint
from oomph import handlers as fx


def flat_feel():
    feel, space = Feel(space=Space.SCREEN, seed=1), Space.SCREEN
    axes = space.right, space.up, space.forward
    feel.graphics.viewpoint = Viewpoint((640, 360, 0), *axes, 720, (1280, 720))
    feel.listener.position = 640, 360
    return feel


def labels_after(feel, seconds):
    for _ in range(round(seconds * 60)):
        feel.update(1 / 60)
    return feel.frame.labels


def overlaps(labels, pixels=lambda label: label.at[:2]):
    """Pairs whose ink overlaps by more than a few pixels."""
    return sum(
        abs(pixels(a)[0] - pixels(b)[0]) < len(a.text + b.text) * (a.size + b.size) / 9
        and abs(pixels(a)[1] - pixels(b)[1]) < 0.306 * (a.size + b.size)
        for a, b in itertools.combinations(labels, 2)
    )


def test_numbers_on_one_target_add_up_into_one_that_pops_again_where_it_is():
    feel = flat_feel()
    feel.play("floating_text", target="ogre", at=(400, 300), magnitude=12)
    [before] = labels_after(feel, 0.3)
    feel.play("floating_text", target="ogre", at=(400, 300), magnitude=30.5)
    [after] = labels_after(feel, 1 / 60)
    assert (before.text, before.size, after.text) == ("12", 36, "42.5")
    assert after.size > 50
    assert after.at == pytest.approx(before.at, abs=2)
    labels_after(feel, 0.6)  # it is fading, so the next is a new attack
    feel.play("floating_text", target="ogre", at=(400, 300), magnitude=1)
    assert [label.text for label in labels_after(feel, 1 / 60)] == ["42.5", "1"]


@pytest.mark.parametrize("second", [{"color": "red"}, {"text": "+{magnitude}"}, {"add_up": False}])
def test_other_kinds_of_text_on_a_target_stay_apart(second):
    feel = flat_feel()
    for options in {"add_up": "add_up" not in second}, second:
        feel.play(fx.FloatingText(**options), target=1, at=(400, 300), magnitude=5)
    labels = labels_after(feel, 0.5)
    assert (len(labels), overlaps(labels)) == (2, 0)


def test_texts_that_show_their_own_plays_parameters_stay_apart_but_not_the_games():
    feel = flat_feel()
    feel.params.declare("score")
    for amount in 5, 3:
        feel.params["score"] = amount
        feel.play(fx.FloatingText("+{xp}"), target=1, at=(400, 300), params={"xp": amount})
        feel.play(fx.FloatingText("{score}"), target=2, at=(900, 300))
        labels = labels_after(feel, 0.1)
    assert sorted(label.text for label in labels) == ["+3", "+5", "3"]


@given(st.integers(2, 120), st.integers(0, 200), st.integers())
def test_a_heap_of_numbers_spreads_out_and_loses_no_damage(count, spread, seed):
    feel, chance, dealt = flat_feel(), random.Random(seed), 0
    for target in range(count):
        at = 600 + chance.uniform(0, spread), 400 + chance.uniform(0, spread)
        feel.play("floating_text", target=target, at=at, magnitude=(damage := chance.randint(1, 9)))
        dealt += damage
    labels = labels_after(feel, 0.7)
    assert sum(int(label.text) for label in labels) == dealt
    assert overlaps(labels) <= len(labels) // 8


def test_in_a_dense_fight_numbers_are_smaller_never_touch_and_leave_most_of_it_in_view():
    feel, chance = flat_feel(), random.Random(1)
    places = [(chance.uniform(340, 940), chance.uniform(160, 560)) for _ in range(200)]
    for _ in range(60):
        for target in chance.sample(range(200), 5):
            feel.play("floating_text", target=target, at=places[target], magnitude=12)
        feel.update(1 / 60)
    solid = [label for label in feel.frame.labels if label.opacity > 0.5]
    assert len(solid) > 30
    assert overlaps(solid) <= 2
    assert sum(0.35 * len(label.text) * label.size**2 for label in solid) < 0.2 * 600 * 400


def test_numbers_spread_out_on_the_screen_in_3d_at_any_distance():
    for depth in 5, 80:
        feel, space = Feel(seed=1), Space.Y_UP
        axes = space.right, space.up, space.forward
        feel.graphics.viewpoint = Viewpoint((0, 0, 0), *axes, 1.2, (1280, 720), True)
        for target in range(12):
            feel.play("floating_text", target=target, at=(0, -2, -depth), magnitude=20)
        labels = labels_after(feel, 0.7)
        scale = 720 / 1.2 / depth
        assert len(labels) == 12
        assert not overlaps(labels, lambda label, k=scale: (label.at[0] * k, label.at[1] * k))


def test_text_far_off_the_screen_is_not_laid_out_unless_it_lasts():
    feel = flat_feel()
    feel.play(fx.FloatingText("far"), at=(5000, 300))
    feel.play(fx.FloatingText("sign", duration=None), at=(5000, 300))
    assert [label.text for label in labels_after(feel, 0.1)] == ["sign"]


def reach(look):
    turned = abs((look.rotation + 180) % 360 - 180)
    return max(abs(side - 1) for side in look.scale), max(map(abs, look.offset)), turned


MOVES = [fx.Squash(), fx.ScalePunch(), fx.Jiggle(), fx.Recoil(), fx.Bounce(), fx.Oscillate()]
MOVES += [
    fx.Spin(speed=40),
    fx.LookAt(toward="at", amount=0.3),
    fx.Squash(amount=By("magnitude", [(0, 0), (1, 0.3)])),
]


@pytest.mark.parametrize("move", MOVES, ids=lambda move: move.type_name())
@pytest.mark.parametrize(("each_frame", "most"), [(False, 1.001), (True, 2.6)])
def test_thirty_copies_of_a_movement_go_little_further_than_one(move, each_frame, most):
    def peaks(copies):
        feel, seen = flat_feel(), []
        target = type("Ogre", (), {"x": 0, "y": 0})()
        for frame in range(120):
            for _ in range(frame < copies if each_frame else copies * (frame == 0)):
                feel.play(move, target=target, at=(0, 50))
            feel.update(1 / 60)
            seen.append(reach(feel.look(target)))
        return [max(each) for each in zip(*seen, strict=True)]

    one, thirty = peaks(1), peaks(30)
    assert any(one)
    assert all(0.99 * a <= b <= most * a for a, b in zip(one, thirty, strict=True))


def test_a_weak_jolt_leaves_a_strong_one_and_a_response_may_layer_its_own():
    feel = flat_feel()
    feel.play(fx.ScalePunch(amount=0.6), target=1)
    feel.play(fx.ScalePunch(amount=0.05), target=1)
    feel.play([fx.ScalePunch(amount=0.2), fx.ScalePunch(amount=0.25)], target=2)
    feel.play(fx.ScalePunch(amount=0.5, duration=None, attack=0), target=3)
    feel.play(fx.ScalePunch(amount=0.2), target=3)
    feel.update(0.03)
    sizes = [feel.look(target).scale[0] for target in (1, 2, 3)]
    assert sizes == pytest.approx([1.6 * 1.05, 1.2 * 1.25, 1.5 * 1.2])


def felt(feel, name, at):
    feel.play(name, at=at)
    frames = [(feel.update(1 / 60), feel.frame) for _ in range(30)]
    stopped = 0.5 - sum(dt for dt, _ in frames)
    kick = max(max(map(abs, frame.offset)) for _, frame in frames)
    return stopped, kick, any(frame.rumble or frame.has_post for _, frame in frames)


@pytest.mark.parametrize("name", ["hit", "heavy_hit", "critical", "death", "shoot", "land"])
def test_a_preset_is_whole_in_view_and_fades_to_nothing_a_screen_beyond_it(name):
    middle, edge, outside, far = (
        felt(flat_feel(), name, (x, 360)) for x in (700, 1279, 1500, 2010)
    )
    assert edge[:2] == pytest.approx(middle[:2])
    assert 0 < outside[1] < 0.6 * middle[1]
    assert far == (pytest.approx(0), 0, False)


def test_a_hit_far_away_does_not_take_the_hit_stop_of_one_in_view():
    feel = flat_feel()
    feel.play("hit", target="far", at=(5000, 360))
    assert felt(feel, "hit", (700, 360))[0] == pytest.approx(
        felt(flat_feel(), "hit", (700, 360))[0]
    )


def test_a_games_own_response_fades_only_if_it_asks_and_a_blow_from_behind_is_felt():
    assert felt(flat_feel(), Response([fx.Kick()]), (5000, 360))[1]
    assert not felt(flat_feel(), Response([fx.Kick()], offscreen_radius=2), (5000, 360))[1]

    def in_3d(at):
        feel, space = Feel(seed=1), Space.Y_UP
        axes = space.right, space.up, space.forward
        feel.graphics.viewpoint = Viewpoint((0, 0, 0), *axes, 1.2, (1280, 720), True)
        return felt(feel, "heavy_hit", at)[0]

    assert in_3d((0, 0, 1)) > 0.8 * in_3d((0, 0, -1)) > 0
    assert in_3d((0, 0, 200)) == pytest.approx(0)


def test_a_lasting_text_keeps_up_with_its_target_and_a_frame_keeps_its_labels():
    feel, target = flat_feel(), type("Ogre", (), {"x": 100, "y": 300})()
    feel.play(fx.FloatingText("boss", duration=None, rise=0, color="#ff000080"), target=target)
    first = labels_after(feel, 0.5)
    target.x = 500
    [label] = labels_after(feel, 0.1)
    assert (label.at, label.opacity) == ((500, 300, 0), pytest.approx(0.5, abs=0.01))
    assert first == [label._replace(at=(100, 300, 0), anchor=(100, 300, 0))]


def test_a_custom_handlers_labels_join_the_floating_ones_in_any_order():
    class Sign(Handler):
        def play(self, run):
            for _ in run.over(1):
                run.frame.add_label("sign", (1, 2, 0), 20)
                yield

    feel = flat_feel()
    feel.play(
        [Sign(), fx.FloatingText("a"), fx.FloatingText("b", curve="linear"), Sign()], at=(9, 9)
    )
    assert sorted(label.text for label in labels_after(feel, 0.2)) == ["a", "b", "sign", "sign"]


def test_hits_of_any_strength_give_few_sizes_of_text_and_each_is_near_its_own():
    sizes = set()
    for intensity in (0.5 + step / 40 for step in range(61)):
        feel = flat_feel()
        feel.play(fx.FloatingText(size=36), at=(640, 360), intensity=intensity)
        [label] = labels_after(feel, 0.3)
        assert label.size == pytest.approx(36 * intensity**0.5, rel=0.06)
        sizes.add(round(label.size, 6))
    assert len(sizes) == 7


@pytest.mark.parametrize(("depth", "lit"), [(1, [1, 0, 0, 0]), (90, [1, 1, 1, 1])])
def test_rapid_fire_lights_the_camera_once_and_a_far_gun_every_time(depth, lit):
    feel, space, seen = Feel(seed=1), Space.Y_UP, []
    axes = space.right, space.up, space.forward
    feel.graphics.viewpoint = Viewpoint((0, 0, 0), *axes, 1.0, (1280, 720), perspective=True)
    light = fx.Light(radius=4, duration=0.02, release=0.04)
    for _ in lit:
        at = [depth * each for each in space.forward]
        feel.play([light, fx.Recoil()], target="gun", at=at)
        feel.update(0.02)
        seen.append(feel.frame.lights[0].radius == 4)
        feel.update(0.08)
    assert seen == lit


def test_weakened_numbers_in_a_crowd_stay_large_enough_to_read():
    feel = flat_feel()
    for frame in range(30):
        for each in range(4):
            at = 60 + 40 * frame, 100 + 150 * each
            feel.play(fx.FloatingText(size=30), at=at, intensity=0.3)
        feel.update(1 / 60)
    assert [label.size for label in labels_after(feel, 0.2)[-40:]] == pytest.approx([18] * 40)


def test_handlers_of_one_play_share_what_they_measure_until_the_next_frame():
    feel, asked, read = flat_feel(), itertools.count(), []

    class Reader(Handler, frozen=True):
        def play(self, run):
            for _ in range(2):
                read.append(run.measured("width", lambda _: next(asked)))
                yield None

    for _ in range(2):
        feel.play([Reader(), Reader()])
    feel.update(1 / 60)
    assert read == [0, 0, 1, 1, 2, 2, 3, 3]


def test_an_animation_may_ask_for_the_looks_of_some_runs_or_of_none():
    class Late(Animation, frozen=True):
        duration: float | None = 1.0

        def draw(self, runs):
            for run, look in self.with_looks([run for run in runs if run.progress > 0.5]):
                look.add_rotation(run.progress)

    feel = flat_feel()
    for target in "imp", "troll":
        feel.play(Late(), target=target)
        feel.update(0.375)
    assert (feel.look("imp").rotation, feel.look("troll").rotation) == (0.75, 0)


@pytest.mark.parametrize("red", ["red", ["red"], (1, 0, 0), [(1, 0, 0)], ((255, 0, 0, 255),) * 2])
def test_an_emitter_takes_other_colours_in_any_form(red):
    feel = flat_feel()
    emitter = feel.particles.emitter("dot")
    emitter.with_colors(red).emit(9, (640.0, 360.0, 0.0), None, 360, 1)
    feel.update(0.01)
    assert feel.particles.colors[:, :3].tolist() == [[1, 0, 0]] * 9
    with pytest.raises(OomphError, match="colors"):
        emitter.with_colors(((1, 0),))
