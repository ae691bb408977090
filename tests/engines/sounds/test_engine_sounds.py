"""Each engine's own sounds and assets, and the stand-ins. An engine gets a process of its own."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import soundfile
from support.needs import ROOT
from support.stand_in import tracker_module
from support.waves import RATE


@pytest.mark.parametrize("engine", ["arcade", "pyglet", "panda3d", "ursina"])
def test_an_engines_sounds_play_through_oomph(engine, display, tmp_path):
    for name, level, seconds in [
        ("assets/sfx/level.wav", 0.25, 1),
        ("assets/level.wav", -0.5, 2),
        ("assets/sfx/short.wav", 0.25, 0.1),
    ]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(tmp_path / name, np.full(round(seconds * RATE), level), RATE)
    soundfile.write(tmp_path / "assets/ramp.wav", np.arange(RATE) / RATE / 2, RATE)
    with zipfile.ZipFile(tmp_path / "pack.zip", "w") as pack:
        pack.write(tmp_path / "assets/sfx/level.wav", "packed.wav")
    # Copied, since the engines look for assets beside the program.
    game = tmp_path / "game.py"
    game.write_bytes(Path(__file__).with_name(f"in_{engine}.py").read_bytes())
    paths = [str(ROOT / "tests"), *filter(None, [os.environ.get("PYTHONPATH")])]
    env = os.environ | display | {"PYTHONPATH": os.pathsep.join(paths), "OOMPH_QUALITY": "2"}
    subprocess.run([sys.executable, game], cwd=tmp_path, env=env, check=True, timeout=120)


def test_a_tracker_module_needs_pygame_to_be_loaded_but_not_started(tmp_path):
    (tmp_path / "song.mod").write_bytes(tracker_module())
    program = """
import sys, oomph, pytest
audio = oomph.Audio.offline()
with pytest.raises(oomph.OomphError, match="tracker module"):
    audio.play("song.mod")
assert "pygame" not in sys.modules
import pygame
audio.play_music("song.mod", crossfade=0)
assert audio.render(24_000).max() > 0.05 and pygame.mixer.get_init() is None
"""
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True, timeout=60)
