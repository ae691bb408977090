"""`oomph check` on 200 and 2,000 entries, each with a file of its own in one folder."""

import contextlib
import functools
import io
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import typer

from benchmarks.measure import Row, compare, require, scales
from oomph.tools import check


def bank(folder: Path, entries: int) -> Path:
    """A tenth of its files are missing, and a tenth are typed in the wrong letter case."""
    folder.mkdir()
    lines = []
    for index in range(entries):
        if index % 10:
            soundfile.write(folder / f"s{index}.wav", np.zeros(4800), 48_000)
        name = f"S{index}.WAV" if index % 10 == 1 else f"s{index}.wav"
        lines.append(f'sounds.s{index} = {{ file = "{name}", loop = true }}')
        handlers = f'{{ type = "sound", name = "s{index}" }}, {{ type = "screen_fade" }}'
        lines.append(f"responses.r{index}.handlers = [{handlers}]")
    (folder / "bank.toml").write_text("\n".join(lines))
    return folder / "bank.toml"


def run(file: Path, entries: int) -> None:
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(typer.Exit):
        check.command([file], as_json=True)
    report = json.loads(printed.getvalue())
    require(report["errors"] == report["warnings"] == entries // 10, "it missed planted faults")


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        runs = [functools.partial(run, bank(Path(folder, str(n)), n), n) for n in (2000, 200)]
        large, small = compare(*runs, rounds=3)
    yield scales("`oomph check` on 2,000 sounds and responses", large, "200 of each", small)
