"""Builds the sdist, and from it a wheel for each target named, or for all of them, into dist/."""

import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from native.build import TARGETS

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"


def _build(kind: str, source: Path, folder: Path, target: str = "") -> Path:
    # Only zig can make a library that is true to every wheel's tag.
    environment = os.environ | {"OOMPH_TARGET": target, "CC": ""}
    code = f"import hatchling.build; print(hatchling.build.build_{kind}({str(folder)!r}))"
    command = [sys.executable, "-c", code]
    printed = subprocess.check_output(command, cwd=source, env=environment, text=True)
    return folder / printed.splitlines()[-1]


def build(targets: list[str], folder: Path = DIST) -> list[Path]:
    """Returns the sdist and then the wheels. Building from the sdist proves that it is whole."""
    sdist = _build("sdist", ROOT, folder)
    with tempfile.TemporaryDirectory() as scratch:
        with tarfile.open(sdist) as archive:
            archive.extractall(scratch, filter="data")
        (source,) = Path(scratch).iterdir()
        return [sdist, *(_build("wheel", source, folder, target) for target in targets)]


if __name__ == "__main__":
    if wrong := [name for name in sys.argv[1:] if name not in TARGETS]:
        sys.exit(f"no target is called {wrong[0]}; choose from {', '.join(TARGETS)}")
    for made in build(sys.argv[1:] or list(TARGETS)):
        print(f"{made.stat().st_size / 1000:6.0f} kB  {made.resolve().relative_to(ROOT)}")
