"""Slow checks of what is shipped. They run only when named: `python run.py test tests/release`."""

import functools
import subprocess

import pytest
from support.needs import program

from native.build import TARGETS
from scripts import wheels


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A function that builds, once, the sdist or the wheel whose name ends so."""
    folder = tmp_path_factory.mktemp("dist")
    build = functools.cache(lambda *targets: wheels.build(list(targets), folder)[-1])

    def find(ending):
        tags = {name: f"-py3-none-{target.wheel_tag}.whl" for name, target in TARGETS.items()}
        made = build(*(name for name, tag in tags.items() if tag.endswith(ending)))
        assert made.name.endswith(ending)
        return made

    return find


@pytest.fixture(scope="session")
def conda_python(tmp_path_factory):
    """A function that installs a Python, such as "python=3.11", and gives its program."""

    @functools.cache
    def install(version):
        prefix = tmp_path_factory.mktemp("conda") / "env"
        create = [program("micromamba"), "create", "-qy", "-c", "conda-forge", "-p", prefix]
        subprocess.run([*create, version], check=True)
        return prefix / "bin" / "python"

    return install
