"""Large files reload over several frames, and the files that they name are watched too."""

import tomllib

import jsonschema
import numpy as np
import pytest
import soundfile
from PIL import Image

from oomph import Feel, OomphError, Reloaded, ReloadFailed, testing
from oomph.core.background import Job
from oomph.data.datafile import parse

HANDLERS = '[{ type = "kick" }, { type = "flash", color = "red" }, { type = "blur", amount = 3 }]'


def many(drama):
    return "".join(
        f"[responses.r{n}]\ndrama = {drama}\nhandlers = {HANDLERS}\n" for n in range(200)
    )


def until_reloaded(feel, each_frame=lambda: None):
    events = []
    for kind in (Reloaded, ReloadFailed):
        feel.on(kind, events.append)
    for _ in range(300):
        feel.update(1 / 60)
        each_frame()
        if events:
            return events[0]
    return None


def test_a_large_reload_is_spread_over_frames_and_applies_all_at_once(tmp_path):
    (path := tmp_path / "feel.toml").write_text(many(0.1))
    feel, seen = Feel(), set()
    feel.load(path, watch=True)

    def each_frame():
        seen.add((feel.response("r0").drama, feel.response("r199").drama))

    path.write_text(many(0.25))
    assert until_reloaded(feel, each_frame) == Reloaded(path)
    assert seen == {(0.1, 0.1), (0.25, 0.25)}


def test_parsing_in_the_background_takes_turns_with_the_game():
    job = Job("parsing", lambda: parse("a = [" + "1, " * 30_000 + "]"))
    turns = sum(1 for _ in iter(job.advance, True))
    assert len(job.result()["a"]) == 30_000
    assert turns > 20


def test_half_a_second_save_is_not_taken_for_the_first(tmp_path):
    (path := tmp_path / "feel.toml").write_text(many(0.1))
    feel = Feel()
    feel.load(path, watch=True)
    path.write_text(many(0.25))
    feel.update(0.2)
    feel.update(0.2)  # the reload begins
    path.write_text("")
    for _ in range(300):
        feel.update(0)
    assert feel.response("r7").drama == 0.1


def test_a_save_during_a_reload_wins(tmp_path):
    (path := tmp_path / "feel.toml").write_text(many(0.1))
    feel = Feel()
    feel.load(path, watch=True)
    path.write_text(many(0.25))
    for _ in range(3):
        feel.update(0.1)
    path.write_text(many(0.375))
    assert (until_reloaded(feel), feel.response("r7").drama) == (Reloaded(path), 0.375)


def test_a_slip_late_in_a_large_file_has_its_own_line_number(tmp_path):
    (path := tmp_path / "feel.toml").write_text(many(0.1) + "cooldown = 0,5\n")
    with pytest.raises(OomphError, match=r"line 601.*a decimal takes a point"):
        Feel().load(path)


def level_of(feel, name):
    feel.audio.play(name)
    return feel.audio.render(4800)[1000, 0]


def test_a_sound_file_that_is_exported_again_is_reloaded(tmp_path):
    names = [f"s{n}" for n in range(120)]  # more than are looked at in one go
    for name in names:
        soundfile.write(tmp_path / f"{name}.wav", np.full(2400, 0.25), 48_000)
    (path := tmp_path / "feel.toml").write_text(
        "".join(f'[sounds.{name}]\nfile = "{name.upper()}.wav"\n' for name in names)
    )
    feel = testing.offline()
    feel.load(path, watch=True)
    before = level_of(feel, "s119")
    soundfile.write(tmp_path / "s119.wav", np.full(2500, 0.5), 48_000)
    assert until_reloaded(feel) == Reloaded(path)
    assert level_of(feel, "s119") == pytest.approx(2 * before)


def test_a_sound_file_that_comes_after_its_entry_mends_the_load(tmp_path):
    (path := tmp_path / "feel.toml").write_text("")
    feel = testing.offline()
    feel.load(path, watch=True)
    path.write_text('[sounds.new]\nfile = "new.wav"')
    assert "new.wav" in str(until_reloaded(feel).error)
    soundfile.write(tmp_path / "new.wav", np.full(2400, 0.25), 48_000)
    assert until_reloaded(feel) == Reloaded(path)
    assert level_of(feel, "new") > 0.1


PARAMS = """
[params]
health = { range = [0, 1], default = 1 }
surface = { values = ["stone", "wood"] }

[responses.ache]
handlers = [
  { type = "vignette", duration = "none", amount = { by = "health", map = [[0, 0.8], [1, 0]] } },
  { type = "sound", name = { by = "surface", map = { wood = "oomph:hit" } } },
]
"""


def test_a_file_declares_parameters_and_a_reload_keeps_their_values(tmp_path):
    (path := tmp_path / "feel.toml").write_text(PARAMS)
    feel = Feel()
    feel.load(path)
    assert dict(feel.params) == {"health": 1, "surface": "stone"}
    feel.params.update(health=0.25, surface="wood")
    path.write_text(PARAMS.replace("range = [0, 1]", "range = [0.5, 1]"))
    feel.load(path)
    assert dict(feel.params) == {"health": 0.5, "surface": "wood"}
    feel.play("ache")
    testing.record(feel, 1)
    assert feel.frame.vignette == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        (
            "{ wood =",
            "{ wod =",
            r"ache\.handlers\[1\]: 'surface' is never 'wod'; did you mean 'wood'",
        ),
        ('by = "health"', 'by = "surface"', r"handlers\[0\]: 'surface' holds words"),
        ('"oomph:hit"', '"oomph:hti"', r"handlers\[1\]: unknown sound 'oomph:hti'"),
        ("[0, 0.8]", "[0, 80]", r"handlers\[0\]\.amount\.map\[0\]\[1\] must be"),
        ("default = 1", "default = 2", r"params\.health: default must be within"),
        ("health = {", "age = {", r"params\.age: 'age' is a built-in"),
    ],
)
def test_a_mistake_with_a_parameter_is_refused_with_its_place(tmp_path, right, wrong, message):
    (path := tmp_path / "feel.toml").write_text(PARAMS.replace(right, wrong))
    feel = testing.offline()
    with pytest.raises(OomphError, match=r"feel\.toml: .*" + message):
        feel.load(path)
    assert (dict(feel.params), "ache" in feel.names) == ({}, False)


def test_a_particle_style_comes_from_the_file_and_its_image_is_watched(tmp_path):
    Image.new("RGBA", (8, 4), "red").save(tmp_path / "leaf.png")
    (path := tmp_path / "feel.toml").write_text(
        '[particles.leaves]\nimage = "Leaf.png"\nframes = [2, 1]'
    )
    feel = Feel()
    feel.load(path, watch=True)
    feel.particles.emit(5, at=(0, 0, 0), style="leaves")
    assert feel.particles.count == 5
    (tmp_path / "leaf.png").write_text("half a save")
    assert "feel.toml: particles.leaves: " in str(until_reloaded(feel).error)
    path.write_text("")
    assert until_reloaded(feel) == Reloaded(path)
    with pytest.raises(OomphError, match="unknown particle style 'leaves'"):
        feel.particles.emit(5, at=(0, 0, 0), style="leaves")


SOUNDTRACK = """
[params.threat]
range = [0, 1]
[sounds.hum]
file = "hum.wav"
[music.battle]
layers = { hum = { by = "threat", map = [[0, 0], [1, 1]] } }
volume = "-6.0206 dB"
[soundscapes.cave]
bed = "hum"
volume = 0.25
[responses.ambush]
handlers = [{ type = "music", name = "battle" }]
"""


def test_music_and_soundscapes_come_from_the_file_and_a_save_reaches_them(tmp_path):
    soundfile.write(tmp_path / "hum.wav", np.full((4800, 2), 0.5), 48_000)
    (path := tmp_path / "feel.toml").write_text(SOUNDTRACK)
    feel = testing.offline()
    jsonschema.validate(tomllib.loads(SOUNDTRACK), feel.schema())
    feel.load(path, watch=True)

    def level():
        return testing.record(feel, 0.5).samples[-1, 0]

    feel.params["threat"] = 0.5
    feel.play("ambush")
    assert level() == pytest.approx(0.125, abs=1e-3)
    feel.audio.soundscape("cave")
    assert level() == pytest.approx(0.25, abs=1e-3)
    path.write_text(SOUNDTRACK.replace("-6.0206 dB", "0 dB").replace("0.25", "0.125"))
    assert until_reloaded(feel) == Reloaded(path)
    assert level() == pytest.approx(0.25 + 0.0625, abs=1e-3)
    Feel().load(path)  # as a server would
