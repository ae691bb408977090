"""`oomph check`: every problem in some data files, found without starting the game.

The files are checked together, as a game loads them, so one may use what another defines.
"""

import functools
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from rich.progress import track

from oomph.audio.audio import Audio
from oomph.audio.mixing.tree import MOST_BUSES
from oomph.data.datafile import read_table
from oomph.data.sections import Document, split
from oomph.feel import Feel
from oomph.responses.files.read import SECTIONS
from oomph.settings.settings import DEFAULT_BUSES
from oomph.tools import terminal
from oomph.tools.check.entries import check_entries
from oomph.tools.check.flashes import check_flashes
from oomph.tools.check.loudness import measure_all, print_table
from oomph.tools.check.music import check_transitions, music_in
from oomph.tools.check.params import check_params
from oomph.tools.check.report import Report
from oomph.tools.check.sounds import Sounds
from oomph.tools.check.stems import check_stems

_Names = list[str] | None


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="TOML files of sounds and responses: feel.toml if left out."),
    ] = None,
    bus: Annotated[_Names, typer.Option(metavar="NAME", help="A bus of the game's own.")] = None,
    sound: Annotated[
        _Names, typer.Option(metavar="NAME", help="A sound that the game registers in code.")
    ] = None,
    handler: Annotated[
        _Names, typer.Option(metavar="NAME", help="A handler type of the game's own.")
    ] = None,
    stems: Annotated[
        _Names, typer.Option(metavar="A,B", help="Sounds that play as layers.")
    ] = None,
    loudness: Annotated[
        bool, typer.Option("--loudness", help="List how loud each sound is.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")] = False,
) -> None:
    """Check data files, and decode every sound that they name."""
    report = Report()
    documents = dict(_read(files or [Path("feel.toml")], report))
    defined = [name for each in documents.values() for name in each["buses"]]
    buses = list(
        dict.fromkeys(name.casefold() for name in (*DEFAULT_BUSES, *_split(bus), *defined))
    )
    with Audio.offline(buses=buses[:MOST_BUSES]) as audio:
        groups = [_split([group]) for group in stems or ()]
        pieces = music_in(documents)
        named = {name for each in documents.values() for name in each["sounds"]}
        groups += [[name for name in piece.layers if name in named] for *_, piece in pieces]
        sounds = Sounds(report, audio._engine, {name for group in groups for name in group})
        entries = [
            (file, *entry) for file, each in documents.items() for entry in each["sounds"].items()
        ]
        console = terminal.console(stderr=True)
        bar = functools.partial(track, description="Decoding", console=console, transient=True)
        for entry in bar(entries) if console.is_terminal else entries:
            sounds.check(*entry)
        check_stems(report, sounds.lengths, groups)
        sound_names = [*sounds.lengths, *_split(sound)]
        feel = Feel(audio=audio)
        library = feel._runtime.library
        own_handlers = {name.casefold() for name in _split(handler)}
        loaded = check_entries(report, documents, library, sound_names, own_handlers)
        feel._runtime.reloaded()  # so that presets are checked in the files' theme
        music = [name for each in documents.values() for name in each["music"]]
        check_transitions(report, pieces, dict.fromkeys([*music, *sound_names, *audio.names]))
    bys = [(file.given, *found) for file in loaded for entry in file for found in entry.bys]
    sounds.check_words(library.params.declared)
    check_params(report, [*sounds.bys, *bys], library.params.declared)
    files_of = {name: file for file, each in documents.items() for name in each["responses"]}
    check_flashes(report, {name: library.response(name) for name in library.responses}, files_of)

    levels = Counter(problem.level for problem in report.problems)
    totals = {
        "sounds": len(entries),
        "responses": sum(len(document["responses"]) for document in documents.values()),
        "errors": levels["error"],
        "warnings": levels["warning"],
    }
    measured = measure_all(entries, audio._engine.bus_definitions.defined) if loudness else []
    if as_json:
        lists = {"problems": report.problems} | ({"loudness": measured} if loudness else {})
        print(json.dumps(totals | msgspec.to_builtins(lists), indent=2))
    else:
        if loudness:
            print_table(measured)
        _print(report, totals)
    if levels["error"] or (strict and levels["warning"]):
        raise typer.Exit(1)


def _read(files: list[Path], report: Report) -> Iterator[tuple[Path, Document]]:
    for file in dict.fromkeys(files):
        table = {}
        with report.noting(file, "", "invalid"):
            table = read_table(file)
        noting = functools.partial(report.noting, file, "", "invalid")
        yield file, {title: {} for title in SECTIONS} | split(table, SECTIONS, noting)


def _split(options: _Names) -> list[str]:
    """Each option may be repeated, or hold several names with commas between them."""
    return [name.strip() for names in options or () for name in names.split(",") if name.strip()]


def _print(report: Report, totals: dict[str, int]) -> None:
    console = terminal.console()
    for problem in report.problems:
        console.print(terminal.labelled(problem.level, f"{problem.file}: {problem.message}"))
    counts = (f"{n:,} {noun if n != 1 else noun[:-1]}" for noun, n in totals.items())
    console.print("Checked {} and {}: {}, {}.".format(*counts))
