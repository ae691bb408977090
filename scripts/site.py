"""Builds the manual as a site, and fails at a broken link: `python run.py docs [FOLDER]`.

The pages are copied in the repository's own layout, so one link works there and on the site.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts import api

ROOT = Path(__file__).parents[1]
FILES = ("README.md", "CONTRIBUTING.md", "LICENSE")
FOLDERS = ("docs", "examples")


def lay_out(pages):
    for name in FOLDERS:
        shutil.copytree(ROOT / name, pages / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in FILES:
        shutil.copy(ROOT / name, pages)
    found, reference = api.groups(), pages / "docs" / "reference"
    (reference / "api.md").write_text(api.index(found, linked=True), encoding="utf-8")
    (reference / "api").mkdir()
    for name, text in api.pages(found).items():
        (reference / "api" / name).write_text(text, encoding="utf-8")


def main(site=ROOT / "build" / "site"):
    with tempfile.TemporaryDirectory() as folder:
        lay_out(Path(folder, "pages"))
        shutil.copy(ROOT / "mkdocs.yml", folder)
        build = [sys.executable, "-m", "zensical", "build", "--strict"]
        if status := subprocess.call(build, cwd=folder):
            return status
        shutil.copytree(Path(folder, "site"), site, dirs_exist_ok=True)
    print(f"To read and search it: python -m http.server --bind 127.0.0.1 --directory {site}")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
