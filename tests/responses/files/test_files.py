import json
import os
import subprocess
import sys
import tomllib

import jsonschema
import numpy as np
import pytest
import soundfile
from support.feel import run
from support.needs import ROOT

from oomph import (
    Choreography,
    Color,
    Feel,
    Handler,
    OomphError,
    OomphWarning,
    Reloaded,
    ReloadFailed,
    Response,
    handlers,
    testing,
)

GOOD = """
format = 1

[sounds.punch]
file = ["sfx/pünch.wav"]
speed = [0.95, 1.05]

[profiles.calm]
intensity = 0.5
suppress = ["camera"]

[responses.slam]
channels = ["combat.melee"]
drama = 0.2
choreography = { group = "melee", max_secondary = 2 }
handlers = [
  { type = "sound", name = "punch" },
  { type = "blur", amount = 8, duration = 2, curve = [[0, 1], [1, 1]] },
  { type = "screen_fade", mode = "flash", color = "#ff8800", delay = 0.02, chance = 0.8 },
  { type = "chain", name = "echo", delay = 1 },
]

[responses.echo]
handlers = [{ type = "emit", name = "echo", data = { loud = true } }]
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "sfx").mkdir()
    soundfile.write(tmp_path / "sfx" / "pünch.wav", np.full(4800, 0.25), 48_000)
    (tmp_path / "feel.toml").write_text(GOOD, encoding="utf-8")
    return tmp_path / "feel.toml"


def save(path, text):
    """As careful editors do: into another file, which is then renamed."""
    path.with_suffix(".tmp").write_text(text, encoding="utf-8")
    path.with_suffix(".tmp").replace(path)


def test_a_file_gives_what_python_would(path):
    feel = testing.offline()
    feel.load(path)
    slam = feel.response("slam")
    assert (slam.channels, slam.choreography) == (
        ("combat.melee",),
        Choreography("melee", max_secondary=2),
    )
    assert slam.handlers[2] == handlers.ScreenFade(color=(255, 136, 0), delay=0.02, chance=0.8)
    feel.profile = "calm"
    feel.play("slam")
    recording = run(feel, 0.05)
    assert (recording.samples.max(), feel.frame.blur) == pytest.approx((0.125, 4), abs=0.02)


def test_a_file_as_people_save_and_type_it_reads_the_same(path):
    clean, typed = testing.offline(), testing.offline()
    clean.load(path)
    text = GOOD
    for right, loose in [
        ('type = "screen_fade", mode = "flash"', 'Type = "Screen_Fade", MODE = "Flash"'),
        ("[responses.echo]", "[Responses.echo]"),
        ('"sfx/pünch.wav"', "'SFX\\pu\u0308nch.wav'"),
        ('["combat.melee"]', '"Combat.Melee"'),
        ("max_secondary = 2", "Max_Secondary = 2.0"),
        ("\n", "\r\n"),
    ]:
        assert right in text
        text = text.replace(right, loose)
    path.write_bytes(text.encode("utf-8-sig"))
    typed.load(str(path))
    assert [typed.response(name) for name in typed.names] == [
        clean.response(n) for n in clean.names
    ]


MISTAKES = [
    (
        '"blur"',
        '"blurr"',
        r"slam\.handlers\[1\]\.type: unknown handler 'blurr'; did you mean 'blur'",
    ),
    (
        "amount = 8",
        "amout = 8",
        r"key responses\.slam\.handlers\[1\]\.amout; did you mean 'amount'",
    ),
    ("chance = 0.8", "chance = 80", r"handlers\[2\]\.chance must be a finite number from 0 to 1"),
    ("delay = 1", "delay = -1", r"handlers\[3\]\.delay must be"),
    ("drama = 0.2", 'drama = "lots"', r"responses\.slam\.drama must be a number"),
    ('mode = "flash"', 'mode = "flsh"', r"handlers\[2\]\.mode .* did you mean 'flash'"),
    ("max_secondary", "max_second", r"choreography\.max_second; did you mean 'max_secondary'"),
    ('type = "emit", ', "", r"responses\.echo\.handlers\[0\]\.type is missing"),
    (', name = "punch"', "", r"handlers\[0\]\.name is missing"),
    ('["camera"]', '["camra"]', r"profiles\.calm\.suppress\[0\] .* did you mean 'camera'"),
    ("[profiles.", "[profile.", "unknown key profile; did you mean 'profiles'"),
    ("speed =", "sped =", r"sounds\.punch\.sped; did you mean 'speed'"),
]
BEYOND_A_SCHEMA = [
    (
        'name = "punch"',
        'name = "pnch"',
        r"handlers\[0\]: unknown sound 'pnch'; did you mean 'punch'",
    ),
    (
        'name = "echo", delay',
        'name = "eco", delay',
        r"\[3\]: unknown response 'eco'; did you mean 'echo'",
    ),
    (
        '"emit", name = "echo", data = { loud = true }',
        '"chain", name = "slam"',
        "slam -> echo -> slam",
    ),
    (
        '"emit", name = "echo", data = { loud = true }',
        '"duck", bus = "musik"',
        "did you mean 'music'",
    ),
    ("[[0, 1], [1, 1]]", "[[1, 1], [0, 1]]", r"handlers\[1\]\.curve must be in order"),
    ("amount = 8", "amount = nan", r"handlers\[1\]\.amount must be a finite number"),
    ("pünch.wav", "missing.wav", r"sounds\.punch\.file"),
]


@pytest.mark.parametrize(("right", "wrong", "message"), MISTAKES + BEYOND_A_SCHEMA)
def test_a_mistake_is_refused_with_its_place_and_nothing_is_loaded(path, right, wrong, message):
    feel = testing.offline()
    save(path, GOOD.replace(right, wrong))
    with pytest.raises(OomphError, match=message) as raised:
        feel.load(path)
    assert str(raised.value).startswith(f"{path}: ")
    assert (feel.names, list(feel.audio.names)) == (Feel().names, [])


def test_an_unknown_key_with_no_likeness_lists_every_real_key(path):
    save(path, '[sounds.zap]\nfile = "zap.wav"\ngain = 1')
    (problem,) = Feel().check(path)
    assert all(f"'{key}'" in str(problem) for key in ("file", "volume", "loop", "bus"))


def test_check_lists_every_problem(path):
    text = GOOD
    for right, wrong, _ in MISTAKES[0], MISTAKES[2], MISTAKES[7], MISTAKES[9], MISTAKES[11]:
        text = text.replace(right, wrong)
    feel = testing.offline()
    assert (feel.check(path), "slam" in feel.names) == ([], False)
    save(path, text)
    assert len(feel.check(path)) == 5
    save(path, "[responses.x]\nhandlers = [" + '{ type = "nope" },' * 5000 + "]")
    assert len(feel.check(path)) == 100


def test_a_feel_with_no_audio_loads_the_rest(path):
    (path.parent / "sfx" / "pünch.wav").unlink()
    feel = Feel()
    feel.load(path)
    feel.play("slam")
    feel.update(0.01)
    assert feel.frame.blur == 8


def test_a_games_own_handler_loads_once_it_is_registered(path):
    class HeadTilt(Handler):
        angle: float = 10.0
        """Degrees."""

        def play(self, run):
            for _ in run.over(1):
                run.look.add_rotation(self.angle * run.intensity)
                yield

    save(path, '[responses.x]\nhandlers = [{ type = "head_tilt", angle = 30, intensity = 0.5 }]')
    feel = Feel()
    feel.register_handler(HeadTilt)
    feel.load(path)
    feel.play("x", target=1)
    feel.update(0.1)
    assert feel.look(1).rotation == 15
    with pytest.raises(OomphError, match="unknown handler 'head_tilt'"):
        Feel().load(path)
    jsonschema.validate(tomllib.loads(path.read_text()), feel.schema())


def test_a_custom_handler_takes_colours_as_the_built_in_ones_do(path):
    class Glow(Handler):
        color: Color = "white"

        def play(self, run):
            for _ in run.over(1):
                run.look.add_flash(1, self.color)
                yield

    save(path, '[responses.x]\nhandlers = [{ type = "glow", color = "#FF0000" }]')
    feel = Feel()
    feel.register_handler(Glow)
    feel.load(path)
    feel.play("x", target=1)
    feel.play(Response([Glow()]), target=2)
    feel.update(0.1)
    assert (feel.look(1).flash_color, feel.look(2).flash_color) == ((1, 0, 0), (1, 1, 1))
    with pytest.raises(OomphError, match="orange"):
        Glow(color="ornage")


def reloads(feel, seconds=0.3):
    return [each for each in run(feel, seconds).events if isinstance(each, Reloaded | ReloadFailed)]


def test_a_save_is_reloaded_and_running_sessions_finish_without_what_is_gone(path):
    feel = testing.offline()
    feel.load(path, watch=True)
    feel.profile = "calm"
    old = feel.play("slam")
    assert reloads(feel) == []
    save(path, '[profiles.calm]\nintensity = 0.1\n[responses.slam]\nhandlers = [{ type = "blur" }]')
    assert reloads(feel) == [Reloaded(path)]
    assert (feel.frame.blur, feel.play("slam").intensity, "echo" in feel.names) == (4, 0.1, False)
    assert not [event for event in run(feel, 2).events if hasattr(event, "data")]
    assert old.done


@pytest.mark.parametrize(
    "broken",
    [GOOD.replace("= 8", "= -8"), GOOD[:200], GOOD.replace("sounds.punch", "sounds.kick"), None],
)
def test_a_broken_save_is_reported_once_and_the_last_good_version_stays(path, broken):
    feel = testing.offline()
    feel.load(path, watch=True)
    good = feel.response("slam")
    path.unlink() if broken is None else save(path, broken.replace("0.2", "0.9"))
    (failure,) = reloads(feel) + reloads(feel)
    assert str(path) in str(failure.error)
    assert feel.response("slam") is good
    save(path, GOOD.replace("0.2", "0.3"))
    assert (reloads(feel), feel.response("slam").drama) == ([Reloaded(path)], 0.3)


def test_a_broken_save_warns_if_nothing_listens(path):
    feel = Feel()
    feel.load(path, watch=True)
    save(path, "oops")
    with pytest.warns(OomphWarning, match="last good version"):
        [feel.update(1 / 60) for _ in range(300)]  # the reload's thread has a slice in each


def test_half_a_save_is_not_read_and_a_change_of_folder_does_not_matter(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    feel = testing.offline()
    feel.load("feel.toml", watch=True)
    monkeypatch.chdir(os.pardir)
    path.write_text("")
    feel.update(0.2)
    assert "slam" in feel.names
    path.write_text(GOOD.replace("0.2", "0.35"), encoding="utf-8")
    assert (len(reloads(feel, 5)), feel.response("slam").drama) == (1, 0.35)


def test_a_reload_brings_back_a_preset_and_keeps_what_the_game_registered(path):
    feel, mine = Feel(), Response([])
    save(path, "[responses.hit]\nhandlers = []\n[responses.x]\nhandlers = []")
    feel.load(path)
    feel.register("x", mine)
    assert feel.response("hit").handlers == ()
    save(path, "")
    feel.load(path)
    assert (feel.response("hit"), feel.response("x") is mine) == (Feel().response("hit"), True)


@pytest.fixture(scope="module")
def validator():
    schema = json.loads((ROOT / "docs" / "oomph.schema.json").read_text(encoding="utf-8"))
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


@pytest.mark.parametrize(("right", "wrong", "_"), MISTAKES)
def test_the_schema_accepts_a_good_file_and_marks_each_mistake_once(validator, right, wrong, _):
    assert list(validator.iter_errors(tomllib.loads(GOOD))) == []
    assert len(list(validator.iter_errors(tomllib.loads(GOOD.replace(right, wrong))))) == 1


def test_the_handler_reference_and_the_schema_are_current(tmp_path):
    subprocess.run([sys.executable, "-m", "scripts.reference", tmp_path], cwd=ROOT, check=True)
    for name in "reference/handlers.md", "oomph.schema.json":
        fresh, kept = (
            folder.joinpath(name).read_text("utf-8") for folder in (tmp_path, ROOT / "docs")
        )
        read = json.loads if name.endswith(".json") else str  # to Python's caches, 16.0 is 16
        assert read(fresh) == read(kept), "run: python -m scripts.reference"
