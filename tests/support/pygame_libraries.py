"""Pygame Zero and pyscroll. Each would bring classic pygame with it, so they are kept apart."""

import subprocess
import sys
import tempfile
from pathlib import Path

from support.needs import missing

PACKAGES = ("pgzero==1.2.1", "pyscroll==2.31")


def pygame_libraries(config):
    """The folder to import them from. The first call installs them."""
    cache = config.cache.mkdir("pygame-libraries")
    folder = cache / "-".join(PACKAGES)
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            staged = Path(scratch, "staged")
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
            if subprocess.run([*pip, "--target", staged, *PACKAGES]).returncode:
                missing(" and ".join(PACKAGES))
            if not folder.exists():  # another worker may have been quicker
                staged.rename(folder)
    return folder
