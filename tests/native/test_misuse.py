"""Whatever a game passes, whenever and from whichever thread, the mixer stays whole."""

import math
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soundfile
from support.pulse import wait_until
from support.waves import RATE, heard, noise, steady_audio

from oomph import Audio, OomphError, Sphere

pytestmark = pytest.mark.filterwarnings("ignore::oomph.OomphWarning", "ignore:overflow encountered")

ODD = [math.nan, math.inf, -math.inf, 1e308, -1e308, 5e-324, -0.0, -1, 2**64, 10**400, 1e9, 16]
ODD += [0.01, 1e-9, True, None, "1", b"", [], (1, 2), {}, np.float32("inf"), np.zeros(3), 1j]


class Monkey:
    """Makes seeded calls of every kind. One argument in ten is odd, and handles go stale."""

    def __init__(self, audio, file, seed):
        self.audio, self.file, self.chance = audio, file, random.Random(seed)
        self.handles, self.ducks = [audio.play("a")], [audio.duck("sfx", 0.5)]
        self.layers = [audio.play_layers({"x": "a", "y": "b"})]
        self.accepted = self.refused = 0

    def pick(self, *usual):
        return self.chance.choice(ODD if self.chance.random() < 0.1 else usual)

    def some(self, **options):
        return {name: value for name, value in options.items() if self.chance.random() < 0.3}

    def act(self):
        audio, pick, choice = self.audio, self.pick, self.chance.choice
        handle, duck, layers = choice(self.handles), choice(self.ducks), choice(self.layers)
        name, bus = pick("a", "b", "c"), pick("sfx", "music", "master")
        fade, level, speed = pick(0, 0.001, 0.05), pick(0, 0.5, 1), pick(0.01, 1, 1.5, 16)
        point = (pick(0, 5, 500), pick(0), pick(-3))
        samples = noise(choice([0, 1, 2, 3, 9, 2000]) / RATE, choice([1, 2])) * choice([1, 1e38])
        sound = self.some(
            loop=pick(True), loop_start=fade, loop_end=pick(0.00002, 0.01), speed=speed,
            volume=level, cues={"x": fade}, bpm=pick(1000), doppler=level, duck={"music": level},
            max_instances=pick(1), resample="sinc", sample_rate=pick(1000, 44_100, 768_000),
        )  # fmt: skip
        play = self.some(
            at=point, volume=level, speed=speed, fade_in=fade, offset=pick(0.01, 100),
            loop=pick(True), priority=pick(1, 4), start=pick(audio.time + 0.01), bus=bus,
        )  # fmt: skip
        brief = {"hold": pick(None, 0.01), "release": 0.01}
        action = choice(
            [
                lambda: audio.register(name, choice([samples, self.file]), **sound),
                lambda: audio.register(name, self.file, stream=True, **sound),
                *[lambda: self.handles.append(audio.play(name, **play))] * 4,
                lambda: self.handles.append(audio.play_music(name, crossfade=fade)),
                lambda: self.ducks.append(audio.duck(bus, level, fade=fade, **brief)),
                lambda: self.ducks.append(audio.muffle(bus, pick(20, 900), fade=fade, **brief)),
                lambda: duck.release(),
                lambda: handle.stop(fade=fade),
                lambda: handle.seek(pick(0, 0.01, 1000)),
                lambda: handle.set_speed(speed, fade=fade),
                lambda: handle.set_volume(level, fade=fade),
                lambda: choice([handle.pause, handle.resume])(fade=fade),
                lambda: setattr(handle, "position", point),
                lambda: (handle.time, handle.active, repr(handle), audio.snapshot()),
                lambda: layers.set_weights({"x": level}, fade=fade),
                lambda: layers.seek(pick(0, 3)),
                lambda: audio.set_bus_volume(bus, level, fade=fade),
                lambda: audio.set_bus_lowpass(bus, pick(20, 20_000), fade=fade),
                lambda: choice([audio.pause_bus, audio.resume_bus, audio.resume_bus])(bus),
                lambda: audio.speak(choice("abc"), text="Hello", duration=fade),
                lambda: audio.reverb_zone(Sphere(point, pick(9)), "cave").remove(),
                lambda: setattr(audio, "reverb", pick("cave")),
                lambda: setattr(audio, "max_voices", pick(1, 8, 64)),
                lambda: setattr(audio.listener, "position", point),
                lambda: audio.update(pick(0, 0.01)),
                lambda: audio.next_beat("1/32"),
            ]
        )
        try:
            action()
            self.accepted += 1
        except OomphError:
            self.refused += 1


@pytest.fixture
def stocked(tmp_path):
    """Gives an Audio three sounds, and returns a maker of monkeys for it."""
    soundfile.write(tmp_path / "short.wav", noise(0.05), RATE)

    def stock(audio):
        for name in "abc":
            audio.register(name, noise(0.1))
        return lambda seed: Monkey(audio, tmp_path / "short.wav", seed)

    return stock


def let_go(audio, monkeys):
    audio.stop_all()
    for duck in (duck for monkey in monkeys for duck in monkey.ducks):
        duck.release(fade=0)


def is_empty(audio):
    now = audio.snapshot()
    return (now.voices, now.active_count, now.ducks) == ([], 0, 0)


@pytest.mark.parametrize("seed", [0, 1, 6])
def test_odd_values_are_refused_or_played_and_leave_nothing_behind(stocked, seed):
    audio = Audio.offline(seed=seed)
    monkey, loudest = stocked(audio)(seed), 0
    for _ in range(300):
        for _ in range(5):
            monkey.act()
        loudest = np.max([loudest, np.abs(audio.render(200)).max()])  # a NaN would stay
    assert 0.01 < loudest <= 1
    assert monkey.accepted > 3 * monkey.refused > 300
    let_go(audio, [monkey])
    audio.render(RATE)
    assert is_empty(audio)


@pytest.fixture
def restless_threads():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def rampage(monkey):
    for _ in range(600):
        monkey.act()


def test_four_threads_can_share_a_running_audio(stocked, restless_threads):
    with Audio(max_voices=16) as audio, ThreadPoolExecutor(4) as threads:
        monkeys = list(map(stocked(audio), range(4)))
        list(threads.map(rampage, monkeys))
        assert audio.stats.played > 100
        let_go(audio, monkeys)

        def drained():
            audio.update(0.01)
            return is_empty(audio)

        wait_until(drained, "every voice and duck to end", timeout=5)


def test_closing_under_other_threads_feet_is_harmless(stocked, restless_threads):
    with ThreadPoolExecutor(3) as threads, Audio(max_voices=16) as audio:
        monkeys = list(map(stocked(audio), range(3)))
        rampages = threads.map(rampage, monkeys)
        while sum(monkey.accepted for monkey in monkeys) < 500:
            audio.update(0.001)
    list(rampages)
    assert is_empty(audio)


@pytest.mark.parametrize("make", [Audio.offline, lambda: Audio(max_voices=8)])
def test_after_close_every_call_is_harmless_and_nothing_plays(stocked, make):
    audio = make()
    monkey = stocked(audio)(1)
    audio.close()
    played = audio.stats.played
    rampage(monkey)
    audio.close()
    assert audio.play("a").reason == "the audio is closed"
    assert audio.stats.played == played
    assert is_empty(audio)


@pytest.mark.parametrize("speed", [0.01, 1, 16])
def test_a_loop_of_one_frame_holds_its_value(speed):
    audio = steady_audio()
    audio.register("frame", np.array([0.25]), loop=True)
    audio.play("frame", speed=speed)
    np.testing.assert_allclose(heard(audio, 1000)[200:], 0.25, atol=1e-6)


def test_an_empty_sound_and_an_inverted_loop_are_errors():
    audio = steady_audio()
    with pytest.raises(OomphError, match="no samples"):
        audio.register("level", np.zeros(0))
    with pytest.raises(OomphError, match="loop_end"):
        audio.register("level", noise(), loop_start=0.5, loop_end=0.2)
    audio.play("level")
    assert heard(audio, 10)[-1, 0] == 0.25


def test_a_stale_handle_leaves_the_next_sound_in_its_slot_alone():
    audio = steady_audio(max_voices=1)
    stale = audio.play("level")
    stale.stop()
    audio.render(1000)
    assert not stale.active
    audio.play("level")
    stale.set_volume(0)
    stale.pause()
    stale.stop()
    assert heard(audio, 1000)[-1, 0] == 0.25
