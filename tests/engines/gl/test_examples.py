"""Each engine's quickstart, as a user runs it: in a real window, with a real sound server."""

import os
import subprocess
import sys

import pytest
from support.games import EVERY
from support.needs import ROOT, program
from support.pulse import wait_until


@pytest.mark.parametrize("engine", EVERY)
def test_a_click_in_the_quickstart_plays_a_hit(engine, display, pulse, tmp_path):
    env = os.environ | display | {"OOMPH_QUALITY": "2"}
    example = ROOT / "examples" / f"{engine}_quickstart.py"
    command = [sys.executable, "-Werror::UserWarning", example]
    with subprocess.Popen(command, env=env, cwd=tmp_path) as game, pulse.record() as recording:

        def heard():
            assert game.poll() is None
            click = [program("xdotool"), "mousemove", "480", "270", "click", "1"]
            subprocess.run(click, env=env, check=True)
            recording.wait(0.2)
            return abs(recording.samples).max() > 0.02

        try:
            wait_until(heard, "the hit", timeout=60)
            recording.wait(0.5)  # long enough for every effect in it to be drawn
            assert game.poll() is None
        finally:
            game.kill()
