"""Responses that last: following parameters, being held and released, and repeating."""

import gc
import math
import random

import numpy as np
import pytest
from support.feel import FRAME_RATES, RATE, Thing, gain_at, one, run, with_hum

from oomph import (
    By,
    Feel,
    Handler,
    OomphError,
    OomphWarning,
    Response,
    SessionEnded,
    Signal,
    testing,
)
from oomph import handlers as fx

RAMP = [(0, 0), (1, 1)]


def vignette(feel, seconds=1 / 60):
    return run(feel, seconds).frames[-1].vignette


def with_loop(**options):
    feel = testing.offline()
    feel.audio.register("loop", np.full(4800, 0.25), loop=True, **options)
    return feel


def signals(recording):
    return [event.name for event in recording.events if isinstance(event, Signal)]


def onsets(samples):
    loud = abs(samples[:, 0]) > 0.05
    return np.flatnonzero(loud & ~np.roll(loud, 1))


# Parameters


def test_the_nearest_parameter_wins_and_a_change_shows_in_the_next_frame():
    feel = Feel()
    feel.register("dim", one(fx.Vignette(amount=By("dark", RAMP), duration=None)))
    feel.params["dark"] = 0.2
    session = feel.play("dim")
    assert vignette(feel) == 0.2
    session.params["dark"], feel.params["dark"] = 0.7, 0.4
    assert vignette(feel) == 0.7
    del session.params["dark"]
    assert vignette(feel) == 0.4
    feel.play("dim", params={"dark": 0.9})
    assert (vignette(feel), session.params["dark"]) == (0.9, 0.4)


def test_a_custom_handler_follows_with_no_code_of_its_own():
    class Tilt(Handler):
        angle: float = 0.0

        def play(self, run):
            for _ in run.over(None):
                run.frame.add_roll(self.angle)
                yield

    feel, tilt = Feel(), Tilt(angle=By("lean", [(-1, -10), (1, 10)]))
    session = feel.play(tilt, params={"lean": 0.5})
    assert run(feel, 0.1).frames[-1].roll == 5
    session.params["lean"] = -3
    assert run(feel, 0.1).frames[-1].roll == -10
    assert isinstance(tilt.angle, By)


@pytest.mark.parametrize("make", [Feel, testing.offline])
def test_a_declared_parameter_glides_once_in_each_frame(make):
    feel = make()
    feel.params.declare("dark", range=(0, 1), glide=1)
    feel.play(fx.Vignette(amount=By("dark", RAMP), duration=None))
    feel.params["dark"] = 5
    assert vignette(feel, 0.5) == pytest.approx(0.5, abs=0.02)
    assert vignette(feel, 0.6) == 1


def test_the_built_in_parameters():
    def seen(name, top, change=lambda feel, ogre: None, **fields):
        feel, ogre = Feel(), Thing(x=3)
        amount = By(name, [(0, 0), (top, 1)])
        feel.play(one(fx.Vignette(amount=amount, duration=None), drama=0.1), target=ogre, **fields)
        change(feel, ogre)
        return vignette(feel, 1)

    assert seen("age", 4) == pytest.approx(0.25)
    assert seen("magnitude", 10, magnitude=4) == 0.4
    assert seen("distance", 10, lambda feel, ogre: setattr(ogre, "x", 6)) == 0.6
    assert seen("distance", 10, lambda feel, ogre: setattr(ogre, "x", 6), at=(0, 2, 0)) == 0.2
    assert seen("drama", 1, magnitude=8) == pytest.approx(0.4)
    assert seen("time_scale", 1, lambda feel, ogre: setattr(feel, "time_scale", 0.3)) == 0.3


def test_a_bad_parameter_changes_nothing_and_a_misspelt_one_warns():
    feel = Feel()
    feel.register("dim", one(fx.Vignette(amount=By("dark", RAMP), duration=None)))
    with pytest.raises(OomphError, match="dark"):
        feel.play("dim", params={"dark": math.nan})
    assert (feel.stats.played, feel.snapshot().sessions) == (0, [])
    with pytest.warns(OomphWarning, match="did you mean 'dark'"):
        feel.play("dim", params={"drak": 1})


def test_a_response_that_starts_at_nothing_comes_up_with_its_parameter():
    feel = with_loop()
    effects = [fx.Vignette(amount=1, duration=None), fx.Sound("loop")]
    session = feel.play(Response(effects, intensity=By("fear", RAMP)))
    quiet = run(feel, 0.2)
    assert (quiet.frames[-1].at_rest, quiet.samples.any()) == (True, False)
    feel.params["fear"], session.intensity = 0.8, 0.5
    loud = run(feel, 0.2)
    assert (loud.frames[-1].vignette, gain_at(loud, 0.1)) == pytest.approx((0.4, 0.4))
    assert abs(np.diff(loud.samples[:, 0])).max() < 0.1 / 400


def test_a_sessions_intensity_is_live_for_every_kind_of_handler():
    feel = with_hum("music")
    feel.register("inner", one(fx.Blur(amount=10, duration=5)))
    effects = [fx.Duck(bus="music", scale=0, duration=5), fx.SlowMotion(scale=0, duration=5)]
    session = feel.play([*effects, fx.Chain("inner"), fx.Rumble(low=1, duration=5)], intensity=0.9)
    run(feel, 0.2)
    session.intensity = 0.25
    seen = run(feel, 0.2)
    assert (gain_at(seen, 0.15), seen.game_time) == pytest.approx((0.75, 0.15))
    assert (seen.frames[-1].blur, seen.frames[-1].rumble[0][0]) == (2.5, 0.25)
    with pytest.raises(OomphError, match="intensity"):
        session.intensity = math.nan
    assert session.intensity == 0.25


def test_delays_and_choices_are_read_as_they_start():
    feel = Feel()
    name, delay = By("side", {"left": "l", "right": "r"}), By("wait", RAMP)
    feel.play(fx.Emit(name, delay=delay), params={"wait": 0.5}).params.update(wait=0, side="right")
    assert (signals(run(feel, 0.45)), signals(run(feel, 0.1))) == ([], ["r"])


def test_a_chain_shares_its_parents_parameters_and_release():
    feel = Feel()
    feel.register("inner", one(fx.Vignette(amount=By("dark", RAMP), duration=None, release=1)))
    feel.register("outer", one(fx.Chain("inner")))
    feel.hold("outer").params["dark"] = 0.8
    assert vignette(feel) == 0.8
    feel.hold("outer", False)
    assert vignette(feel, 0.5) == pytest.approx(0.4)
    feel.hold("outer")
    assert (vignette(feel, 0.5), len(feel.snapshot().sessions)) == (0.8, 2)


def test_a_duck_follows_its_curve():
    feel = with_hum()
    feel.play(fx.Duck(scale=0, duration=1, curve="linear"))
    seen = run(feel, 1.3)
    gains = [gain_at(seen, at) for at in (0.1, 0.3, 0.5, 0.7, 1.25)]
    assert gains == pytest.approx([0.9, 0.7, 0.5, 0.3, 1], abs=0.01)


# Release


@pytest.mark.parametrize("fps", FRAME_RATES)
def test_a_release_eases_out_where_a_stop_cuts(fps):
    feel, handler = Feel(), fx.Vignette(amount=0.8, duration=None, attack=0.5, release=1)
    session = feel.play(handler)
    assert run(feel, 1, fps).frames[-1].vignette == 0.8
    session.release()
    session.release()
    assert run(feel, 0.5, fps).frames[-1].vignette == pytest.approx(0.4)
    assert (session.released, session.done) == (True, False)
    assert [event.stopped for event in run(feel, 0.5, fps).events] == [False]
    session = feel.play(handler)
    run(feel, 1, fps)
    session.stop()
    assert vignette(feel) == 0


LASTING = [
    name
    for name in fx.__all__
    if "duration" in (cls := getattr(fx, name)).__struct_fields__
    and cls.kind != "gameplay"
    and name not in ("Reverb", "Speak", "Vanish")
]


@pytest.mark.parametrize("name", LASTING)
def test_every_lasting_handler_can_be_held_and_released(name):
    feel, ogre, source = with_hum(), Thing(z=-5), Thing(x=9)
    feel.audio.register("hiss", np.random.default_rng(1).uniform(-0.1, 0.1, 800), loop=True)
    feel.audio.play("hiss")
    rest = run(feel, 0.2).samples[-800:]

    def shows():
        seen = run(feel, 0.5, targets=[ogre], each_frame=lambda time: setattr(ogre, "x", time))
        still = all(each.at_rest for each in (*seen.frames, *seen.looks(ogre))) and feel.at_rest
        # A loop that has been slowed comes back to its period, but not to its phase.
        usual = seen.samples[-1600:-800] if name == "Pitch" else rest
        same = np.allclose(seen.samples[-800:], usual, atol=1e-3)
        return not (still and same and seen.game_time == pytest.approx(0.5))

    options = {"mode": "trail"} if name == "Particles" else {}
    session = feel.play(getattr(fx, name)(duration=None, **options), target=ogre, source=source)
    run(feel, 2)
    assert (shows(), session.done) == (True, False)
    session.release()
    run(feel, 1.5)
    assert (shows(), session.done) == (False, True)


def test_endless_slow_motion_and_a_duck_ease_in_and_out():
    feel = with_hum()
    timing = {"duration": None, "attack": 0.4, "release": 0.4}
    session = feel.play([fx.SlowMotion(scale=0.2, **timing), fx.Duck(scale=0.2, **timing)])
    for first, last in (1, 0.2), (0.2, 1):
        seen = run(feel, 0.6)
        speeds = np.array(seen.game_dts) * 60
        assert (speeds[0], speeds[12], speeds[-1]) == pytest.approx((first, 0.6, last), abs=0.02)
        assert (gain_at(seen, 0.2), gain_at(seen, 0.55)) == pytest.approx((0.6, last), abs=0.07)
        assert abs(np.diff(seen.samples[:, 0])).max() < 1e-4
        session.release()


def test_an_endless_stop_on_the_games_own_clock_can_still_be_released():
    feel = Feel()
    session = feel.play(fx.HitStop(duration=None, clock="game"))
    assert run(feel, 1).game_time == 0
    session.release()
    run(feel, 0.3)
    assert (session.done, feel.effective_time_scale) == (True, 1)
    feel.play(fx.HitStop(duration=0.1))
    assert run(feel, 1).game_time == pytest.approx(0.9)


def test_a_release_drops_what_would_last_and_starts_what_waited():
    feel = with_loop()
    effects = [fx.Sound("loop", delay=0.5), fx.Blur(duration=None, delay=0.5)]
    effects += [fx.Emit("late", delay=0.5), fx.Emit("end", when="release", delay=0.1)]
    session = feel.play(effects)
    assert not signals(run(feel, 0.2))
    session.release()
    seen = run(feel, 0.5)
    assert (signals(seen), session.timeline[3].start) == (["end", "late"], pytest.approx(0.3))
    assert session.done
    assert not seen.samples.any()
    assert not any(frame.blur for frame in seen.frames)


def test_a_loop_with_no_tail_fades_out_and_can_come_back():
    feel = with_loop()
    feel.register("hum", one(fx.Sound("loop", attack=0.2, release=1)))
    session = feel.hold("hum")
    assert gain_at(run(feel, 0.5), 0.1) == pytest.approx(0.5, abs=0.02)
    feel.hold("hum", False)
    assert gain_at(run(feel, 0.6), 0.5) == pytest.approx(0.5, abs=0.02)
    feel.hold("hum")
    seen = run(feel, 1.5)
    assert (gain_at(seen, 1.4), feel.audio.stats.played) == (pytest.approx(1), 1)
    assert abs(np.diff(seen.samples[:, 0])).max() < 1e-4
    feel.hold("hum", False)
    assert not run(feel, 1.3).samples[-1].any()
    assert (session.done, feel.audio.active_count) == (True, 0)


# feel.hold


def test_hold_keeps_one_session_for_each_target_and_picks_up_smoothly():
    feel, levels = Feel(), []
    feel.register("glow", one(fx.Outline(width=10, duration=None, attack=0.3, release=0.5)))
    for frame in range(200):
        feel.hold("glow", frame < 40 or 55 <= frame < 100, target="a")
        feel.hold("glow", True, target="b")
        feel.update(1 / 60)
        levels.append(feel.look("a").outline)
    assert (levels[39], levels[54], levels[99], levels[-1]) == pytest.approx((10, 5, 10, 0))
    assert abs(np.diff(levels)).max() < 0.9
    assert (feel.stats.played, feel.look("b").outline) == (2, 10)
    assert feel.hold("glow", False, target="a") is None


def test_hold_passes_on_parameters_and_intensity():
    feel = Feel(seed=1)
    feel.intensity = 0.5
    feel.register("dim", one(fx.Vignette(amount=By("dark", RAMP), duration=None)))
    for dark, intensity in (1, 0), (1, 0.5), (0.4, 1):
        feel.hold("dim", params={"dark": dark}, intensity=intensity)
        assert vignette(feel) == pytest.approx(0.5 * dark * intensity)


def test_holding_again_during_a_release_plays_the_start_and_the_end_again():
    feel = Feel()
    ends = [fx.Emit("in"), fx.Emit("out", when="release")]
    feel.register("dive", Response([*ends, fx.Blur(duration=None, release=1)]))
    seen = run(feel, 2, each_frame=lambda time: feel.hold("dive", time < 0.2 or 0.4 < time < 0.6))
    assert (signals(seen), feel.stats.played, feel.at_rest) == (["in", "out"] * 2, 1, True)


def test_a_response_that_runs_out_plays_once_for_each_hold():
    feel = Feel()
    run(feel, 4, each_frame=lambda time: feel.hold("jump", not 2 < time < 3, target=1))
    assert feel.stats.played == 2


def test_a_hold_starts_again_after_a_change_of_scene_or_a_mute():
    feel = Feel()
    feel.register("dim", one(fx.Vignette(duration=None), channels="status"))
    feel.hold("dim")
    feel.stop_all()
    feel.channels.mute("status")
    assert feel.hold("dim").reason == "muted"
    feel.channels.unmute("status")
    assert feel.hold("dim")
    assert vignette(feel) == 0.6


def test_a_handlers_type_is_endless_when_it_is_held_and_a_slip_shows_early():
    feel = Feel()
    feel.hold("vignette")
    assert vignette(feel, 3) == 0.6
    with pytest.raises(OomphError, match="did you mean 'vignette'"):
        feel.hold("vignete", False)


def test_what_is_held_ends_with_its_target():
    feel, ogre = with_loop(), Thing()
    effects = [fx.Sound("loop"), fx.Kick(every=0.1), fx.Emit("end", when="release")]
    feel.register("rage", Response([*effects, fx.Blur(amount=By("drama", RAMP), duration=None)]))
    session = feel.hold("rage", target=ogre)
    run(feel, 0.3)
    del ogre
    gc.collect()
    assert not signals(run(feel, 1.5))
    assert (session.done, feel.at_rest, feel.audio.active_count) == (True, True, 0)


# Repeats


@pytest.mark.parametrize("fps", FRAME_RATES)
def test_a_handler_repeats_so_many_times_or_until_it_is_released(fps):
    feel = Feel()
    session = feel.play([fx.Emit("few", every=0.04, times=5), fx.Emit("many", every=0.3)])
    seen = signals(run(feel, 1, fps))
    assert (seen.count("few"), seen.count("many")) == (5, 4)
    session.release()
    assert (signals(run(feel, 1, fps)), session.done) == ([], True)


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_repeated_sounds_are_evenly_spaced_to_the_sample(fps):
    feel = testing.offline()
    feel.audio.register("tick", np.full(200, 0.25))
    feel.play(fx.Sound("tick", every=0.07, times=10, delay=0.1))
    assert np.diff(onsets(run(feel, 1, fps).samples)).tolist() == [3360] * 9


def test_each_repeat_has_its_own_chance_and_reads_its_interval_anew():
    feel = Feel(seed=1)
    every = By("calm", [(0, 0.01), (1, 0.5)])
    feel.play(fx.Emit("beat", every=every, chance=0.5, jitter=0.5))
    beats = run(feel, 2).events
    assert 70 < len(beats) < 130
    assert len({beat.intensity for beat in beats}) == len(beats)
    feel.params["calm"] = 1
    assert len(run(feel, 2).events) <= 5


@pytest.mark.parametrize(("every", "frames"), [("beat", RATE // 2), ("1/8", RATE // 4)])
def test_a_repeat_keeps_to_the_musics_beat_once_there_is_music(every, frames):
    feel = testing.offline()
    feel.audio.register("tick", np.full(200, 0.25))
    feel.audio.register("song", np.zeros(2 * RATE), bpm=120)
    feel.play([fx.Sound("tick", every=every), fx.Emit("beat", every=every)])
    assert not run(feel, 0.5).samples.any()
    feel.audio.play_music("song")
    seen = run(feel, 2.9)
    ticks = onsets(seen.samples)
    assert set(np.diff(ticks)) == {frames}
    assert (ticks[0] - 64) % frames < 3
    assert len(ticks) == len(signals(seen)) >= 5


def test_repeats_neither_pile_up_in_a_stall_or_a_pause_nor_pass_the_budget():
    feel = Feel(max_handlers=20)
    session = feel.play([fx.Emit("tick", every=0.01), fx.Blur(every=0.01, duration=100)])
    assert len(run(feel, 100, fps=0.01).events) <= 13
    run(feel, 2)
    assert 20 <= feel.snapshot().live_handlers <= 23
    session.stop()
    assert feel.snapshot().live_handlers == 0
    feel.play(fx.Emit("tick", every=0.1))
    feel.paused = True
    assert signals(run(feel, 5)) == ["tick"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"times": 3}, "times needs every"),
        ({"every": 0}, "every"),
        ({"every": "beet"}, "did you mean 'beat'"),
        ({"when": "release", "every": 1}, "give it times"),
        ({"when": "release", "duration": None}, "give it a duration"),
    ],
)
def test_a_repeat_that_makes_no_sense_is_refused(options, message):
    with pytest.raises(OomphError, match=message):
        fx.Shake(**options)


# Saves


SAVED = """
[responses.held]
intensity = {intensity}
handlers = [
  {{ type = "sound", name = "loop", volume = {volume} }},
  {{ type = "vignette", amount = {amount}, duration = "none", attack = 1 }},
  {{ type = "emit", name = "tick", every = {every} }},
  {{ type = "emit", name = "start" }},
  {more}
]
"""


def test_a_save_reaches_a_held_response_with_no_break(tmp_path):
    def load(**changes):
        values = {"intensity": 1, "volume": 1, "amount": 0.2, "every": 0.5, "more": ""} | changes
        (tmp_path / "f.toml").write_text(SAVED.format(**values))
        feel.load(tmp_path / "f.toml")

    feel = with_loop()
    load(more='{ type = "blur", duration = "none" }')
    session = feel.hold("held")
    run(feel, 1.4)
    load(volume=0.5, amount=0.9, every=0.1, more='{ type = "bloom", duration = "none" }')
    seen = run(feel, 0.55)
    frame = seen.frames[0]
    assert (frame.vignette, frame.bloom) == (0.9, 0.8)
    assert (11 < frame.blur < 12, seen.frames[-1].blur) == (True, 0)  # what is gone eases out
    assert (gain_at(seen, 0.1), feel.audio.stats.played) == (pytest.approx(0.5), 1)
    assert signals(seen) == ["tick"] * 5
    load(intensity='{ by = "fear", map = [[0, 0.5], [1, 1]] }')
    seen = run(feel, 0.2)
    assert (seen.frames[-1].vignette, gain_at(seen, 0.1)) == pytest.approx((0.1, 0.5))
    feel.hold("held", False)
    run(feel, 1)
    assert (session.done, feel.snapshot().live_handlers) == (True, 0)


# Explaining


def test_explain_shows_what_is_followed_held_and_at_fault():
    effects = [
        fx.Vignette(amount=By("dark", RAMP), duration=None),
        fx.Kick(every=0.1, times=5, when="release"),
        fx.Shake(duration=None, curve="ease_in"),
        fx.Flash(release=1),
    ]
    explained = Feel().explain(effects, params={"dark": 0.25}, target=1)
    assert (explained.params, explained.handlers[0].amount) == ({"dark": 0.25}, 0.25)
    for part in (
        "with dark = 0.25",
        "1 until released (amount 0.25)",
        "1 on release every 0.1 s × 5",
        "shake: its curve has no duration to run over, so it stays at 0",
        "flash: its release does nothing",
    ):
        assert part in str(explained)


# Everything at once


@pytest.mark.parametrize("seed", range(6))
def test_any_mix_of_holds_ends_at_rest(seed):
    chance, feel = random.Random(seed), with_hum()
    feel.audio.register("loop", np.full(480, 0.01), loop=True)
    level = By("x", [(0, 0.1), (1, 1)])
    parts = [
        fx.Sound("loop", volume=level),
        fx.Sound("blip", every=level),
        fx.Sound("blip", when="release"),
        fx.Duck(duration=None, scale=level),
        fx.SlowMotion(duration=None, scale=level, release=0.2),
        fx.Shake(duration=None, intensity=By("age", RAMP), delay=0.1),
        fx.Outline(duration=None, clock="game"),
        fx.Kick(every=0.05, times=3),
    ]
    for name in "abc":
        chain = [fx.Chain("a")] * (name != "a")
        feel.register(name, Response(chance.sample(parts, 4) + chain, pausable=name != "c"))
    ended = []
    feel.on(SessionEnded, ended.append)
    for _ in range(150):
        session = feel.hold(chance.choice("abc"), chance.random() < 0.6, target=chance.randrange(2))
        if session and chance.random() < 0.1:
            session.stop()
        feel.params["x"], feel.paused = chance.random(), chance.random() < 0.2
        run(feel, chance.choice([0.01, 0.1]), 20)
    feel.paused = False
    for name in "abc":
        for target in range(2):
            feel.hold(name, False, target=target)
    seen = run(feel, 4, 20)
    state = feel.snapshot()
    assert (state.sessions, state.live_handlers, feel.at_rest) == ([], 0, True)
    assert (gain_at(seen, 3.9), feel.effective_time_scale) == (pytest.approx(1), 1)
    assert len({event.session for event in ended}) == len(ended) == feel.stats.played


def test_a_chain_that_waits_for_the_release_plays_out_each_time():
    feel = Feel()
    feel.register("burst", one(fx.Emit("shot", every=0.1, times=3)))
    feel.register("endless", one(fx.Blur(duration=None)))
    feel.register("charge", Response([fx.Chain(n, when="release") for n in ("burst", "endless")]))
    seen = run(
        feel, 2, each_frame=lambda time: feel.hold("charge", time < 0.2 or 0.25 < time < 0.3)
    )
    assert (signals(seen), feel.snapshot().sessions) == (["shot"] * 6, [])


@pytest.mark.parametrize("lost_after", [0.1, 1])
@pytest.mark.parametrize(("held", "cover"), [(False, 1), (True, 0)])
def test_a_fade_stays_without_its_target_unless_it_was_held_on_it(held, cover, lost_after):
    feel, hero = Feel(), Thing()
    feel.register("death", Response([fx.ScreenFade(mode="out", duration=0.5, stay=True)]))
    feel.hold("death", True, target=hero) if held else feel.play("death", target=hero)
    run(feel, lost_after)
    del hero
    assert run(feel, 2).frames[-1].fade == cover


def test_a_hold_that_had_nothing_left_to_play_takes_up_a_version_that_has():
    feel = Feel()
    for enabled in True, False, True:
        feel.register("r", Response([fx.Blur(duration=None, amount=4, enabled=enabled)]))
        run(feel, 1, each_frame=lambda _: feel.hold("r"))
        assert feel.frame.blur == 4 * enabled


def test_a_held_loop_takes_a_place_that_comes_later():
    def level(**first):
        feel = with_hum()
        feel.register("r", Response([fx.Sound("hum")]))
        feel.hold("r", **first)
        run(feel, 0.2)
        feel.hold("r", at=(25, 0, 0))
        return run(feel, 0.5).samples[-1]

    assert level() == pytest.approx(level(at=(25, 0, 0)))


@pytest.mark.parametrize("pausable", [True, False])
def test_a_held_response_takes_up_a_new_pausable(pausable):
    feel = with_hum()
    for version in not pausable, pausable:
        effects = [fx.Sound("hum"), fx.Blur(duration=None, amount=By("age", [(0, 0), (9, 9)]))]
        feel.register("r", Response(effects, pausable=version))
        run(feel, 1, each_frame=lambda _: feel.hold("r"))
    feel.paused = True
    assert run(feel, 1).samples[-100:].any() != pausable
    assert feel.frame.blur == pytest.approx(2 if pausable else 3, abs=0.05)


def test_a_hold_takes_a_seed_and_a_key():
    feel = Feel()
    assert feel.hold("shake", seed=7).seed == 7
    assert feel.hold("blur", key="ana:1").seed == feel.play("blur", key="ana:1").seed


def test_a_response_with_no_name_follows_the_one_that_it_extends_as_it_plays():
    feel = Feel()
    feel.register("base", Response([fx.Vignette(amount=0.2, duration=None)]))
    feel.play(Response(extends="base"))
    assert vignette(feel, 1) == pytest.approx(0.2)
    feel.register("base", Response([fx.Vignette(amount=0.6, duration=None)]))
    assert vignette(feel, 1) == pytest.approx(0.6)
