"""Installs as a user would: in a new environment, away from the source, with no C compiler."""

import os
import platform
import subprocess
from pathlib import Path

import pytest
from support.needs import ROOT, program

PYTHONS = {"oldest": "python=3.11", "newest": "python"}
ENDINGS = {"wheel": f"manylinux_2_17_{platform.machine()}.whl", "sdist": ".tar.gz"}


# The sdist and the git URL compile in the same way, so each Python does that once.
@pytest.mark.parametrize(
    ("version", "source"),
    [("oldest", "wheel"), ("oldest", "sdist"), ("newest", "wheel"), ("newest", "git")],
)
def test_an_install_runs_the_main_job(version, source, conda_python, built, tmp_path):
    python = conda_python(PYTHONS[version])
    requirement = f"git+{ROOT.as_uri()}" if source == "git" else built(ENDINGS[source])
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "git").symlink_to(program("git"))
    bare = {name: value for name, value in os.environ.items() if name not in ("CC", "PYTHONPATH")}
    options = {"env": bare | {"PATH": str(tmp_path / "bin")}, "cwd": tmp_path}

    subprocess.run([python, "-m", "venv", "venv"], check=True, **options)
    own = tmp_path / "venv" / "bin" / "python"
    subprocess.run(
        [own, "-m", "pip", "install", "-q", requirement, "pygame-ce"], check=True, **options
    )
    job = Path(__file__).with_name("main_job.py")
    printed = subprocess.check_output([own, "-I", job], text=True, **options)
    print(printed)
    assert f"from {tmp_path}" in printed
