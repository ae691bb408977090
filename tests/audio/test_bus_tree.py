"""Buses inside buses, their speed, and buses from a file."""

import numpy as np
import pytest
import soundfile
from support.waves import RATE, largest_step, run, settled, tone

from oomph import Audio, Feel, OomphError, Response, dsp, handlers


@pytest.fixture
def audio():
    audio = Audio.offline()
    audio.add_bus("Radio", parent="voice")
    audio.add_bus("static", parent="radio", volume=0.5)
    audio.register("level", np.full(RATE, 0.5), bus="static", loop=True)
    audio.register("tone", tone(1_000), bus="static", loop=True)
    return audio


def pitch(samples):
    return np.abs(np.fft.rfft(samples[-9_600:, 0])).argmax() * 5


@pytest.mark.parametrize(
    ("change", "level"),
    [
        (lambda audio: audio.set_bus_volume("voice", 0.5), 0.125),
        (lambda audio: audio.set_bus_volume("static", 0.5), 0.125),
        (lambda audio: audio.set_player_volume("voice", 0.5), 0.125),
        (lambda audio: audio.duck("voice", 0.5), 0.125),
        (lambda audio: (audio.duck("voice", 0.5), audio.duck("radio", 0.5)), 0.0625),
        (lambda audio: audio.pause_bus("voice"), 0),
        (lambda audio: audio.set_bus_effects("voice", [dsp.Filter(low=500)]), 0),
        (lambda audio: audio.set_bus_volume("sfx", 0), 0.25),
    ],
)
def test_what_is_done_to_a_bus_reaches_its_children_smoothly(audio, change, level):
    audio.play("level")
    assert settled(audio) == (0.25, 0.25)
    change(audio)
    out = audio.render(RATE // 2)
    assert out[-1, 0] == pytest.approx(level, abs=1e-6)
    assert largest_step(out) < 0.002


def test_a_bus_can_be_added_while_sounds_play_and_below_one_that_is_paused(audio):
    audio.play("level")
    settled(audio)
    audio.pause_bus("sfx")
    audio.add_bus("steps", parent="sfx")
    audio.play("level", bus="steps")
    assert set(audio.render(4_800)[:, 0]) == {0.25}
    audio.resume_bus("sfx")
    assert settled(audio)[0] == 0.75
    assert audio.buses[-3:] == ("radio", "static", "steps")
    assert [bus.parent for bus in audio.snapshot().buses[-3:]] == ["voice", "radio", "sfx"]


def test_a_child_reaches_the_reverb_through_its_parent_and_its_own_send_obeys_the_parent(audio):
    def tail(bus):
        audio.play("tone", bus=bus, loop=False, offset=0.9)
        return np.abs(audio.render(4 * RATE)[9_600:]).max()

    audio.reverb = "stone_room"
    audio.render(RATE)
    assert tail("radio") == pytest.approx(tail("voice"), rel=0.25) != 0
    audio.set_bus_reverb("radio", 1, fade=0)
    audio.set_player_volume("voice", 0)
    assert tail("radio") < 1e-5


def test_speeds_multiply_down_the_tree_and_reach_what_is_playing(audio):
    handle = audio.play("tone")
    audio.set_bus_speed("voice", 0.5, fade=0.1)
    out = run(audio, 0.4)
    assert (pitch(out), largest_step(out[960:]) < largest_step(tone(1_000))) == (500, True)
    audio.set_bus_speed("static", "+12 st", owner="rush")
    audio.set_bus_speed("master", 1.5)
    assert pitch(run(audio, 0.3)) == 1_500
    handle.stop()
    audio.set_bus_speed("static", 1, owner="rush")
    handle = audio.play("tone")
    assert pitch(run(audio, 0.4)) == 750
    assert handle.time == pytest.approx(0.3, abs=0.005)


def test_the_pitch_handler_lowers_a_bus_and_a_hit_stop_does_not(audio):
    feel = Feel(audio=audio)

    def heard(seconds):
        steps = range(round(seconds * 50))
        return pitch(np.concatenate([(feel.update(0.02), audio.render(960))[1] for _ in steps]))

    audio.play("tone")
    feel.play(handlers.HitStop(duration=0.3))
    assert heard(0.3) == 1_000
    feel.play(handlers.Pitch(bus="voice", speed=0.5, duration=0.4))
    assert heard(0.38) == 500
    assert heard(0.5) == 1_000
    held = feel.play(Response([handlers.Pitch(bus="radio", speed=0.25, duration=None)]))
    held.intensity = 0.5
    assert heard(0.6) == 500
    held.release()
    assert heard(0.6) == 1_000
    assert audio.snapshot().buses[-1].speed == 1


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("voice", {"parent": "static"}, "loop.*(static -> radio|radio -> voice)"),
        ("new", {"parent": "new"}, "new -> new"),
        ("new", {"parent": "raido"}, "did you mean 'radio'"),
        ("new", {"parent": "radio", "effects": [dsp.Compressor(key="voice")]}, "loop"),
        ("new", {"volume": 3}, "volume"),
        ("master", {"parent": "sfx"}, "no parent"),
        ("", {}, "name"),
    ],
)
def test_a_mistake_changes_nothing(audio, name, options, message):
    before = audio.snapshot().buses
    with pytest.raises(OomphError, match=message):
        audio.add_bus(name, **options)
    assert audio.snapshot().buses == before


def test_the_limits_on_depth_and_number(audio):
    for depth in range(4, 9):
        audio.add_bus(f"b{depth}", parent=audio.buses[-1])
    with pytest.raises(OomphError, match="more than 8 below"):
        audio.add_bus("b9", parent="b8")
    while len(audio.buses) < 64:
        audio.add_bus(f"flat{len(audio.buses)}")
    with pytest.raises(OomphError, match="most buses is 64"):
        audio.add_bus("more")
    audio.play("level", bus="flat63")
    assert settled(audio)[0] == 0.5


FILE = """
[sounds.line]
file = "level.wav"
bus = "radio"
loop = true

[buses.radio]
parent = "helmet"
volume = "{volume} dB"
effects = [
  {{ type = "Compressor", threshold = 1, gain = {{ by = "signal", map = [[0, 1], [1, 0]] }} }},
]

[buses.Helmet]
parent = "voice"

[responses.talk]
handlers = [{{ type = "sound", name = "line" }}, {{ type = "duck", bus = "helmet" }}]
"""


@pytest.fixture
def file(tmp_path):
    soundfile.write(tmp_path / "level.wav", np.full(RATE, 0.5), RATE)
    (path := tmp_path / "game.toml").write_text(FILE.format(volume=-6.0206))
    return path


@pytest.mark.parametrize("loader", [lambda audio: audio, lambda audio: Feel(audio=audio)])
def test_a_file_defines_buses_in_any_order_and_a_new_version_reaches_what_plays(file, loader):
    audio = Audio.offline()
    (owner := loader(audio)).load(file)
    audio.play("line")
    assert settled(audio)[0] == pytest.approx(0.25, abs=1e-4)
    audio.set_bus_volume("radio", 0.5)
    file.write_text(FILE.format(volume=0))
    owner.load(file)
    audio.params["signal"] = 0.5
    assert run(audio, 0.5)[-1, 0] == pytest.approx(0.125, abs=1e-4)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('bus = "radio"', 'bus = "raido"', r"sounds\.line.*did you mean 'radio'"),
        ('parent = "voice"', 'parent = "radio"', r"buses\.Helmet.*loop"),
        ('parent = "voice"', 'parent = "vice"', "did you mean 'voice'"),
        ('"Compressor"', '"flanger"', r"effects\[0\]\.type"),
        ("[[0, 1]", "[[0, 99]", "gain"),
        ('"level.wav"', '"gone.wav"', "gone"),
    ],
)
def test_a_file_with_a_mistake_adds_no_bus(file, right, wrong, message):
    audio = Audio.offline()
    file.write_text(file.read_text().replace(right, wrong))
    with pytest.raises(OomphError, match=message):
        Feel(audio=audio).load(file)
    assert len(audio.buses) == 5
    with pytest.raises(OomphError, match="unknown bus"):
        audio.register("late", np.zeros(9), bus="radio")
