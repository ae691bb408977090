"""Classic pygame, which cannot share an environment with pygame-ce: each overwrites the other."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from support.needs import missing

VERSION = "2.6.1"


def classic_pygame(config):
    """The variables that make a program import classic pygame. The first call installs it."""
    if sys.version_info >= (3, 14):
        pytest.skip("classic pygame has no wheel for this Python")
    cache = config.cache.mkdir("classic-pygame")
    folder = cache / f"{VERSION}-{sys.implementation.cache_tag}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            staged = Path(scratch, "staged")
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--only-binary=:all:"]
            if subprocess.run([*pip, "--target", staged, f"pygame=={VERSION}"]).returncode:
                missing("classic pygame")
            if not folder.exists():  # another worker may have been quicker
                staged.rename(folder)
    paths = [str(folder), *filter(None, [os.environ.get("PYTHONPATH")])]
    return {"PYTHONPATH": os.pathsep.join(paths)}
