"""Skips for what a machine may lack. In CI a missing program is a failure."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLE_SOUNDS = ROOT.parent / "shared" / "sounds"

needs_sample_sounds = pytest.mark.skipif(
    not SAMPLE_SOUNDS.is_dir(), reason="the collection of third-party sample sounds is absent"
)


def missing(what):
    """Skips the running test, or fails it in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


def program(name):
    """The path of a program that the running test cannot do without."""
    return shutil.which(name) or missing(name)
