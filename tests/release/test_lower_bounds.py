"""oomph works with the oldest version of each library that it says it can use."""

import os
import platform
import re
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest
from support.needs import ROOT

from run import IN_PARALLEL

FOR_THE_TESTS = ["hypothesis", "jsonschema", "pymunk", "pytest", "scipy", "panda3d", "playwright"]
FOR_THE_TESTS += ["griffe", "pytest-xdist"]
FOLDERS = ["audio", "data", "editor", "handlers", "net", "responses", "settings", "tools"]


def oldest():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    groups = project["optional-dependencies"]
    extras = [needs for name, needs in groups.items() if name not in ("dev", "docs")]
    needs = [need for group in (project["dependencies"], *extras) for need in group]
    bounds = (re.match(r"([\w-]+)>=([\d.]+)", need) for need in needs)
    return sorted({f"{bound[1]}=={bound[2]}" for bound in bounds if bound})


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the oldest wheels are for Python 3.11")
def test_the_oldest_libraries_run_the_main_job_and_the_quick_tests(built, tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    python, wheel = tmp_path / "venv/bin/python", built(f"manylinux_2_17_{platform.machine()}.whl")
    bare = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    folders = [ROOT / "tests" / each for each in FOLDERS]
    for arguments in (
        ["-m", "pip", "install", "-q", wheel, *oldest(), *FOR_THE_TESTS],
        [Path(__file__).with_name("main_job.py")],
        ["-m", "pytest", "-q", "-m", "not slow", *IN_PARALLEL, *folders],
    ):
        subprocess.run([python, *arguments], cwd=tmp_path, env=bare, check=True)
