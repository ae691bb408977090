"""Dropping a Feel or an Audio does what closing it does, and a shared Audio is left as it was."""

import gc
import os
import random
import subprocess
import sys
import threading
import time
import tracemalloc
import weakref
from pathlib import Path

import numpy as np
import pygame
import pytest
import soundfile
from support.feel import Thing, run

import oomph
from oomph import Audio, By, Feel, Response, Space, testing
from oomph import handlers as fx
from oomph.engines.pygame import attach

DROP_FEELS = """
import gc
from oomph import testing

for _ in range(20):
    feel = testing.offline()
    feel.play("explosion", target=1)
    gc.collect()
"""


def test_a_feel_that_is_dropped_or_left_at_exit_while_it_plays_does_no_harm():
    result = subprocess.run([sys.executable, "-c", DROP_FEELS], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


RAMP = [(0, 0.2), (1, 1)]
LASTING = Response(
    [
        fx.Sound("hum", volume=By("age", RAMP), follow=True),
        fx.Duck(duration=None, scale=By("fear", RAMP)),
        fx.Muffle(duration=None),
        fx.Pitch(duration=None),
        fx.Reverb("cave"),
        fx.Speak("line"),
        fx.Blur(duration=None),
    ],
    intensity=By("distance", RAMP),
)


class Scene:
    """As a game writes one: its Feel's callbacks and camera lead back to it."""

    def __init__(self, audio, settings, *, engine=False, cyclic=True):
        self.hero = Thing(x=5)
        if engine:
            self.feel = attach(pygame.Surface((64, 48)), audio=audio or True, quality=1)
        else:
            self.feel = Feel(audio=audio or Audio(space=Space.SCREEN, max_voices=16))
        self.feel.audio.register("hum", np.full(4800, 0.1), loop=True, speed=By("fear", RAMP))
        self.feel.audio.register("line", np.full(480_000, 0.1))
        self.feel.register("lasting", LASTING)
        self.feel.bind_settings(settings)
        if cyclic:
            self.feel.on(oomph.Event, self.listen)
            self.feel.on_error = self.listen

    def listen(self, event):
        assert not isinstance(event, Exception), event


def state_of(audio):
    for _ in range(20):
        audio.render(4800)
        audio.update(0.1)
    now = audio.snapshot()
    buses = [(bus.name, bus.paused) for bus in now.buses]
    audio.register("ramp", np.linspace(0, 0.5, 4800))
    audio.play("ramp")
    heard = audio.render(9600)[2400].round(4).tolist()  # by its speed, ducks and filters
    return len(now.voices), now.ducks, audio.current_reverb, buses, heard


def resources():
    threads = [each.name for each in threading.enumerate() if each.name != "oomph presets"]
    descriptors = Path("/proc/self/fd")
    return sorted(threads), len(os.listdir(descriptors)) if descriptors.exists() else 0  # noqa: PTH208


@pytest.mark.parametrize("engine", [False, True])
def test_a_feel_that_is_in_no_cycle_lets_go_of_a_shared_audio_at_once(engine, tmp_path):
    audio = Audio.offline(space=Space.SCREEN)
    before, settings = state_of(audio), oomph.Settings(path=tmp_path / "s.toml")
    gc.disable()
    try:
        scene = Scene(audio, settings, engine=engine, cyclic=False)
        scene.feel.hold("lasting", target=scene.hero)
        run(scene.feel, 0.5)
        scene.feel.paused, hero = True, scene.hero
        del scene
        assert (state_of(audio), hero.x) == (before, 5)
    finally:
        gc.enable()


def test_a_feel_that_is_collected_in_the_middle_of_a_call_of_the_audio_waits_for_its_end(tmp_path):
    audio = Audio.offline(space=Space.SCREEN)
    before, scene = state_of(audio), Scene(audio, oomph.Settings(path=tmp_path / "s.toml"))
    scene.feel.hold("lasting", target=scene.hero)
    run(scene.feel, 0.5)
    del scene
    with audio.together():
        gc.collect()
        assert audio.active_count == 2
    assert state_of(audio) == before


@pytest.mark.parametrize("seed", range(4))
def test_after_any_scenes_are_made_and_dropped_nothing_of_them_is_left(seed, tmp_path, monkeypatch):
    monkeypatch.setenv("OOMPH_BACKEND", "null")
    soundfile.write(theme := tmp_path / "theme.wav", np.full(12 * 48_000, 0.01), 48_000)
    (data := tmp_path / "feel.toml").write_text("[responses.tap]\nhandlers = [{ type = 'kick' }]")
    chance, shared = random.Random(seed), Audio.offline(space=Space.SCREEN)
    settings, scenes, made = oomph.Settings(path=tmp_path / "s.toml"), [], []

    def make():
        audio, engine, cyclic = chance.choice([shared, None]), *chance.choices([True, False], k=2)
        scenes.append(Scene(audio, settings, engine=engine, cyclic=cyclic))
        made.extend(map(weakref.ref, (scenes[-1], scenes[-1].feel._runtime)))

    def act():
        scene = chance.choice(scenes)
        feel = scene.feel
        chance.choice([
            lambda: feel.hold("lasting", target=scene.hero),
            lambda: feel.play(chance.choice(["explosion", "underwater", "low_health"])),
            lambda: setattr(feel, "paused", True),
            lambda: feel.load(data, watch=True),
            lambda: feel.tween(0, 1),
            lambda: oomph.net.Server(feel=feel).connect(1, oomph.net.Client(feel=feel).receive),
            lambda: feel.audio is shared or feel.audio.play_music(theme),
        ])()  # fmt: skip
        feel.update(0.05)

    def drop():
        scene = scenes.pop(chance.randrange(len(scenes)))
        if chance.random() < 0.2:
            scene.feel.close()

    def play_and_drop():
        chance.seed(seed)
        for _ in range(50):
            chance.choice([make, act, act, act, act, drop])() if scenes else make()
        scenes.clear()
        gc.collect()

    def settled(expected=None):
        deadline = time.monotonic() + (10 if expected else 0)
        while resources() != expected and time.monotonic() < deadline:
            time.sleep(0.05)
            gc.collect()
        return resources()

    gc.collect()
    mix, before = state_of(shared), settled()
    # The presets' sounds and pictures are made once for the whole program, smooth or not.
    Feel(audio=Audio(space=Space.SCREEN))
    play_and_drop()
    for thread in threading.enumerate():
        if thread.name == "oomph presets":
            thread.join()
    tracemalloc.start()
    try:
        play_and_drop()
        threads, descriptors = settled(before)
        for name in "hum", "line":
            shared.register(name, np.zeros(1))
        assert state_of(shared) == mix
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < 1_500_000  # one scene's sounds take more
    finally:
        tracemalloc.stop()
    assert (len(threads), descriptors) <= (len(before[0]), before[1])
    assert [ref() for ref in made if ref()] == []


def test_two_feels_on_one_audio_move_it_on_once_a_frame_and_one_takes_over_from_the_other():
    audio = Audio.offline()
    world, menu = Feel(audio=audio), Feel(audio=audio)
    for _ in range(10):
        world.update(0.1)
        menu.update(0.1)
    assert audio.elapsed == pytest.approx(1)
    del world
    for _ in range(10):
        menu.update(0.1)
    assert audio.elapsed == pytest.approx(2)


@pytest.mark.parametrize("where", ["bus", "sound"])
def test_a_bus_or_a_sound_follows_the_time_scale_of_the_feel_for_as_long_as_that_lasts(where):
    feel, follows = testing.offline(), By("time_scale", [(0.25, 0.5), (1, 1)])
    audio, speeds = feel.audio, {"bus": 1, "sound": 1, where: follows}
    audio.add_bus("world", parent="sfx", speed=speeds["bus"])
    tone = 0.2 * np.sin(np.arange(48_000) * 2 * np.pi / 48)
    audio.register("tone", tone, loop=True, bus="world", speed=speeds["sound"])
    audio.play("tone")

    def pitch(update):
        update(0.1)
        return int(abs(np.fft.rfft(audio.render(48_000)[24_000:, 0])).argmax()) * 2

    heard = [pitch(feel.update)]
    feel.play(fx.SlowMotion(scale=0.25, duration=9))
    heard.append(pitch(feel.update))
    del feel
    assert [*heard, pitch(audio.update)] == [1000, 500, 1000]


@pytest.mark.parametrize("order", [1, -1])
def test_a_shared_bus_follows_the_slowest_feel_that_is_being_updated(order):
    audio = Audio.offline()
    game, hud = Feel(audio=audio), Feel(audio=audio)
    audio.register("hum", np.full((480, 2), 0.4), loop=True)
    audio.set_bus_volume("sfx", By("time_scale", [(0, 0), (1, 1)]))
    audio.play("hum")
    game.time_scale = 0.25
    for feels, level in ([game, hud][::order], 0.1), ([hud], 0.4):
        for feel in feels * 10:
            feel.update(0.05)
        assert audio.render(9600)[-1, 0] == pytest.approx(level)


def test_a_file_that_two_feels_load_stays_in_their_audio_until_both_unload_it(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.zeros(480), 48_000)
    (path := tmp_path / "common.toml").write_text('[sounds]\nz = { file = "a.wav" }')
    audio = Audio.offline()
    closed, *feels = (Feel(audio=audio) for _ in range(3))
    for feel in closed, *feels:
        feel.load(path)
    closed.close()
    for feel, stays in zip(feels, (True, False), strict=True):
        feel.unload(path)
        assert ("z" in audio) == stays
