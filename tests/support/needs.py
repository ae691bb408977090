"""Skips for what a machine may lack. In CI a missing program is a failure."""

import os
import shutil
import sys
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


# The Linux ARM wheel's own target. For musl, zig would first spend a minute building a C library.
ARM_COMPILER = [sys.executable, "-m", "ziglang", "cc", "-O3", "-target", "aarch64-linux-gnu.2.17"]


def arm_emulator():
    """The command that runs a program from `ARM_COMPILER`."""
    libraries = Path("/usr/aarch64-linux-gnu")
    if not (libraries / "lib" / "libc.so.6").exists():
        missing("libc6-arm64-cross")
    return [program("qemu-aarch64"), "-L", libraries]
