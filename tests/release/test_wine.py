"""The Windows wheel, in a Windows Python, under Wine."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.live import peak
from support.needs import ROOT, program
from support.pulse import wait_until

from run import IN_PARALLEL

VERSION = "3.11"  # from 3.12 the platform module asks WMI, which crashes Wine 8
LIBRARIES = ["av", "colorama", "hypothesis", "panda3d", "pillow", "pygame-ce", "pymunk"]
LIBRARIES += ["pyglet<3", "pytest", "pytest-xdist", "scipy", "tomlkit", "websockets"]
LIBRARIES += ["jsonschema<4.18"]  # later ones need rpds, which does not load in Wine 8
# The `oomph` command needs pydantic-core, which does not load in Wine 8.
IGNORED = ["tools", "web", "test_sweep.py"]
# These need the tools that build oomph and its manual, a browser, or OpenGL.
IGNORED += ["test_site.py", "engines/test_moderngl.py"]
IGNORED += [f"editor/test_{name}.py" for name in ("browser", "every_key", "page", "synth_panel")]
LEFT_OUT = [*(f"--ignore={path}" for path in IGNORED), "-m", "not slow"]
LEFT_OUT += ["-k", "not engine-sounds and not the_schema_are_current"]
XINPUTS = "xinput1_4,xinput1_3,xinput9_1_0"  # SDL tries each in turn

HUMMING = """
import sys, numpy, oomph
with oomph.Audio() as audio:
    audio.register("hum", 0.5 * numpy.sin(numpy.arange(48_000) * numpy.pi / 24), loop=True)
    audio.play("hum")
    print(audio.device in audio.devices(), flush=True)
    sys.stdin.read()
"""


@pytest.fixture(scope="module")
def windows(built, tmp_path_factory):
    """Starts a Windows Python that has the wheel installed."""
    folder = tmp_path_factory.mktemp("windows")
    python = folder / "python"
    create = [program("micromamba"), "create", "-qy", "-c", "conda-forge", "--platform", "win-64"]
    subprocess.run([*create, "-p", python, f"python={VERSION}"], check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--only-binary=:all:", "--no-compile"]
    install += [
        "--platform=win_amd64",
        f"--python-version={VERSION}",
        "--upgrade",
        "--no-warn-conflicts",
    ]
    install += ["--target", python / "Lib" / "site-packages", built("win_amd64.whl"), *LIBRARIES]
    subprocess.run(install, check=True)
    wine = {
        "WINEPREFIX": str(folder / "wine"),
        "WINEDEBUG": "-all",
        # No offers to install Mono or a debugger, and Microsoft's own C runtime, for numpy.
        # Wine 8's XInput leaves a thread behind, which can crash any pygame program as it quits.
        "WINEDLLOVERRIDES": f"mscoree,mshtml,winedbg.exe,{XINPUTS}=;ucrtbase=n,b",
        "WINEPATH": f"Z:{python / 'Library' / 'bin'}",
        "PYTHONPYCACHEPREFIX": f"Z:{folder / 'bytecode'}",
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPATH": "",
        "CI": "",  # a Windows machine has none of the Linux programs that some tests use
    }

    def start(*arguments, **options):
        command = [program("wine"), python / "python.exe", *arguments]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, env=os.environ | wine, text=True, **pipes, **options)

    return start


def output_of(process):
    printed = process.communicate(timeout=1800)[0]
    print(printed)
    assert process.returncode == 0
    return printed


def test_wasapi_plays_through_to_a_real_sound_server(windows, pulse, monkeypatch):
    monkeypatch.setenv("OOMPH_BACKEND", "wasapi")
    with pulse.record() as recording, windows("-c", HUMMING) as game:
        wait_until(lambda: game.poll() or peak(recording) > 0.4, "the hum", timeout=300)
        assert "True" in output_of(game)


def test_the_main_job_runs(windows, tmp_path):
    job = Path(__file__).with_name("main_job.py")
    assert "landed" in output_of(windows(f"Z:{job}", cwd=tmp_path))


def test_the_quick_tests_pass(windows, tmp_path):
    pytest_ = ["-m", "pytest", "-q", "--tb=short", "-o", f"cache_dir=Z:{tmp_path}", *IN_PARALLEL]
    assert " passed" in output_of(windows(*pytest_, *LEFT_OUT, cwd=ROOT / "tests"))
