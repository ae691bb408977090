import random
import subprocess
import sys
import time
import tomllib

import pytest

from oomph import OomphError, OomphWarning, Settings


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


def test_settings_come_back_in_the_next_run(path):
    settings = Settings(path=path)
    assert (settings["volume.music"], settings["comfort.flash"], settings["mono"]) == (1, 1, False)
    settings["volume.Music"], settings["comfort.flash"], settings["mono"] = 0.25, 0, True
    assert not path.exists()
    assert settings.save()
    assert dict(Settings(path=path)) == dict(settings)
    assert tomllib.loads(path.read_text()) == {
        "format": 1,
        "mono": True,
        "volume": {"music": 0.25},
        "comfort": {"flash": 0},
    }
    settings.reset()
    assert settings.save()
    assert Settings(path=path)["volume.music"] == 1
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CONFIG_HOME is for Linux")
def test_a_game_gets_one_folder_in_the_config_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert Settings("../Café 2: Revenge?").save()
    assert (tmp_path / "Café 2 Revenge" / "oomph-settings.toml").is_file()


def test_a_wrong_key_or_value_raises_and_changes_nothing(path):
    settings = Settings(path=path, buses=["music", "engine"])
    before = dict(settings)
    for key, value, message in [
        ("volume.engin", 0.5, "did you mean 'volume.engine'"),
        ("Music", 0.5, "did you mean 'volume.music'"),
        ("volume.music", -0.001, "from 0 to 2"),
        ("volume.music", float("nan"), "volume.music must be a finite number"),
        ("comfort.motion", 1.5, "from 0 to 1"),
        ("mono", "no", "true or false"),
    ]:
        with pytest.raises(OomphError, match=message):
            settings[key] = value
    assert dict(settings) == before
    assert "volume.sfx" not in settings


def test_a_slider_s_steps_reach_both_ends_exactly(path):
    settings = Settings(path=path)
    for step, end in ((-0.05, 0), (0.05, 1), (-0.1, 0)):
        for _ in range(round(1 / abs(step))):
            settings["comfort.motion"] += step
        assert settings["comfort.motion"] == end


def test_a_file_edited_in_notepad_opens_and_saves_without_doubling_keys(path):
    path.write_bytes(b"\xef\xbb\xbf# mine\r\nMono = true\r\n[Volume]\r\nMusic = 0\r\nSFX = 0.5\r\n")
    settings = Settings(path=path)
    assert (settings["mono"], settings["volume.music"], settings["volume.sfx"]) == (True, 0, 0.5)
    settings["volume.music"], settings["mono"] = 0.75, False
    assert settings.save()
    saved = tomllib.loads(path.read_text())
    assert saved == {"format": 1, "mono": False, "Volume": {"music": 0.75, "SFX": 0.5}}


def test_a_wrong_line_is_named_and_kept_and_the_others_apply(path):
    path.write_text("[comfort]\nflash = 0\nmotoin = 0\n[volume]\nmusic = 80\n")
    with pytest.warns(OomphWarning) as caught:
        settings = Settings(path=path)
    assert "did you mean 'comfort.motion'" in str(caught[0].message)
    assert "volume.music must be" in str(caught[1].message)
    assert (settings["comfort.flash"], settings["volume.music"]) == (0, 1)
    settings["mono"] = True
    assert settings.save()
    assert "motoin = 0" in path.read_text()
    assert "music = 80" in path.read_text()


def test_each_damaged_file_is_set_aside_and_the_defaults_apply(path):
    damaged = [b"[volume]\nmusic = 0.", b"\0\xff" * 99, b"[volume]\nmusic = nan"]
    for content in damaged:
        path.write_bytes(content)
        with pytest.warns(OomphWarning, match="set aside"):
            settings = Settings(path=path)
        assert settings["volume.music"] == 1
        assert settings.save()
    assert [aside.read_bytes() for aside in sorted(path.parent.glob("*damaged*"))] == damaged


def test_a_newer_file_is_left_alone(path):
    path.write_text(newer := "format = 2\n[volume]\nmusic = { db = -6 }\n")
    with pytest.warns(OomphWarning, match="format 2"):
        settings = Settings(path=path)
    settings["volume.music"] = 0.5
    with pytest.warns(OomphWarning, match="not saved"):
        assert not settings.save()
    assert settings["volume.music"] == 0.5
    assert [file.read_text() for file in path.parent.iterdir()] == [newer]


def test_a_read_only_file_is_read_and_the_changes_wait(path):
    path.write_text("mono = true")
    path.chmod(0o444)
    settings = Settings(path=path)
    settings["volume.ui"] = 0.5
    with pytest.warns(OomphWarning, match="read-only"):
        assert not settings.save()
    assert path.read_text() == "mono = true"
    path.chmod(0o644)
    assert settings.save()
    assert (Settings(path=path)["mono"], Settings(path=path)["volume.ui"]) == (True, 0.5)


def test_a_folder_that_cannot_be_made_only_warns(tmp_path):
    settings = Settings(path=tmp_path / "taken" / "settings.toml")
    (tmp_path / "taken").touch()
    with pytest.warns(OomphWarning, match="not saved"):
        assert not settings.save()


def test_two_copies_of_a_game_keep_each_other_s_changes(path):
    first, second = Settings(path=path), Settings(path=path)
    first["volume.music"], second["volume.sfx"] = 0.1, 0.2
    assert first.save()
    assert second.save()
    assert (Settings(path=path)["volume.music"], Settings(path=path)["volume.sfx"]) == (0.1, 0.2)


SAVE_FOR_EVER = """
import itertools, sys, oomph
settings = oomph.Settings(path=sys.argv[1], buses=[f"bus{n}" for n in range(500)])
for turn in itertools.count():
    for key in settings:
        settings[key] = turn % 2
    assert settings.save()
    if turn == 0:
        print("saving", flush=True)
"""


def test_a_process_killed_while_saving_leaves_a_whole_file(path):
    def assert_whole():
        volumes = tomllib.loads(path.read_text())["volume"]
        assert len(volumes) == 501
        assert len(set(volumes.values())) == 1

    chance = random.Random(1)
    for _ in range(4):
        command = [sys.executable, "-c", SAVE_FOR_EVER, path]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as game:
            try:
                assert game.stdout.readline()
                until = time.monotonic() + chance.uniform(0.01, 0.1)
                # What a reader sees at any moment is what a kill at that moment would leave.
                while time.monotonic() < until and sys.platform != "win32":
                    assert_whole()
            finally:
                game.kill()
        assert_whole()


@pytest.mark.parametrize("step", ["tempfile.mkstemp", "os.fsync", "os.replace"])
def test_a_process_that_dies_at_each_step_of_a_save_leaves_the_old_file(path, step):
    path.write_text(old := "mono = true")
    code = f"import os, tempfile; {step} = lambda *a, **k: os._exit(9)" + SAVE_FOR_EVER
    assert subprocess.run([sys.executable, "-c", code, path], timeout=60).returncode == 9
    assert path.read_text() == old
