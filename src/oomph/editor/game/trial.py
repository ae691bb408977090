"""Loads drafts as a fresh start of the game would, without putting them in use.

It changes nothing in the game, so it runs on the editor's thread.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from oomph import handlers
from oomph.core.background import paced
from oomph.data.definition import needs_of
from oomph.data.entries import DataFile, Entry
from oomph.data.keys import folded, spelling
from oomph.data.loader import Loader
from oomph.data.registry import Registry
from oomph.data.sections import Document
from oomph.editor.files.edits import Key, Tables
from oomph.editor.game.layers import as_at_a_start
from oomph.editor.saved_state import LastRun
from oomph.responses.files.read import SECTIONS, FeelLoader
from oomph.responses.handler import Handler
from oomph.responses.response import Response

_MOST_TRIED_ALONE = 16
_PART = re.compile(r"""\.([\w-]+)|\.'([^']*)'|\."([^"]*)"|\[(\d+)\]""")


class Problem(NamedTuple):
    """A reason why the game could not start, and the control that it is about."""

    file: Path
    key: Key | None
    path: tuple[str | int, ...]
    """Within the entry."""
    message: str


class _TrialLoader(FeelLoader):
    """Sees the game's layers without the editor's own, and without those of some files."""

    def __init__(self, game: Loader, without: Collection[Path], last_run: LastRun | None) -> None:
        super().__init__(game.owner)
        self._last_run = last_run or LastRun()
        self.files = {path: file for path, file in game.files.items() if path not in without}
        for title, destination in game.destinations.items():
            view: Registry[Any] = Registry()
            view.layers = as_at_a_start(destination.registry.layers)
            view.layers = view.layers.with_files(dict.fromkeys(without))
            self.destinations[title] = destination._replace(registry=view)

    # A game that has ended is taken at its word for what its code provides.

    def is_built_in(self, title: str, name: str) -> bool:
        return name in self._last_run.names.get(title, ()) or super().is_built_in(title, name)

    def handler(self, table: Any, key: str) -> Handler:
        name = folded(table.get(spelling(table, "type"))) if type(table) is dict else None
        if name in self._last_run.handlers and name not in self.owner.handler_types:
            return handlers.Kick(enabled=False)  # a blank keeps the others' places in the list
        return super().handler(table, key)


class Trial:
    """What comes of loading some drafts. With `afresh`, even what is in use is checked again."""

    def __init__(
        self,
        game: Loader,
        drafts: Mapping[Path, Tables],
        last_run: LastRun | None = None,
        *,
        afresh: bool = False,
    ) -> None:
        self._game, self._drafts, self.based_on = game, drafts, game.files
        self._in_use = {path: _tables_of(self.based_on.get(path)) for path in drafts}
        reader = _TrialLoader(game, (), last_run)
        loader = _TrialLoader(game, drafts, last_run) if afresh else reader
        self.files: list[DataFile] = []
        """Those that differ from the version in use."""
        with paced():
            for path, tables in drafts.items():
                in_use = {} if afresh else self._in_use[path]
                if afresh:  # a copy makes the loader compare its types, and the files that it names
                    tables = {key: table.copy() for key, table in tables.items()}
                if tables != in_use:
                    self.files.append(self._read(reader, path, tables, in_use))
            errors = loader.problems(*self.files) if self.files else []
        self.all_files = loader.files | {file.path: file for file in self.files}
        self.problems = [_located(str(error), self.all_files.values()) for error in errors]
        self.problems += self._needed_by_code(loader)

    def good_part(self) -> "Trial":
        """As much of the drafts as can be put in use."""
        taken = self._in_use
        blamed = {problem.key for problem in self.problems}
        changes = [
            (path, key)
            for path, tables in self._drafts.items()
            for key in tables | taken[path]
            if key not in blamed and tables.get(key) != taken[path].get(key)
        ]
        best = Trial(self._game, taken)
        for group in [changes, *([one] for one in changes[:_MOST_TRIED_ALONE])] if changes else ():
            more = {path: tables.copy() for path, tables in taken.items()}
            for path, key in group:
                more[path].pop(key, None)
                more[path] |= {key: self._drafts[path][key]} if key in self._drafts[path] else {}
            if not (trial := Trial(self._game, more)).problems:
                best, taken = trial, more
                if group is changes:
                    break
        return best

    def first_user(self, key: Key) -> Path | None:
        """The first draft in which another entry names this one."""
        for path in self._drafts:
            if any(key in _named_by(entry) for entry in self.all_files.get(path, ())):
                return path
        return None

    def _read(self, loader: Loader, path: Path, tables: Tables, in_use: Tables) -> DataFile:
        """Reads only the entries that differ from those in use, and takes over the rest."""
        old, document = self.based_on.get(path), Document()
        if old and old.read_with != loader.reads_with():
            in_use = {}
        for key, table in tables.items():
            if table != in_use.get(key):
                document.setdefault(key[0], {})[key[1]] = table
        file = loader.read(path, document, again=True)
        if old:
            file.order, file.loaded_at = old.order, old.loaded_at
        if old and in_use:
            file.entries = {title: one | file.entries[title] for title, one in old.entries.items()}
            for title, name in in_use.keys() - tables.keys():
                del file.entries[title][name]
        return file

    def _needed_by_code(self, loader: Loader) -> Iterator[Problem]:
        """The loader checks what files name, but not what the game has registered."""
        gone = {
            key: path
            for path, tables in self._drafts.items()
            for key in self._in_use[path].keys() - tables.keys()
            if key[0] in loader.destinations and not loader.is_built_in(*key)
        }
        for (title, name), path in gone.items():
            layers = loader.destinations[title].registry.layers
            if layers.with_files({one.path: one.layer(title) for one in self.files}).versions(name):
                continue
            for destination in loader.destinations.values():
                for user, own in destination.registry.layers.registered.copy().items():
                    entry = getattr(own.versions[-1][1], "written", own.versions[-1][1])
                    if (title, name) in _keys(needs_of(entry), entry):
                        why = f"{user} uses it, and the game registers that in code"
                        yield Problem(path, (title, name), (), why)


def _tables_of(file: DataFile | None) -> Tables:
    sections = file.entries.items() if file else ()
    return {(title, name): one.table for title, each in sections for name, one in each.items()}


def _named_by(entry: Entry) -> set[Key]:
    needs = [need[1:] for need in entry.needs] + [("parameter", by.param) for _, by in entry.bys]
    return _keys(needs, entry.value)


def _keys(needs: list[Any], definition: Any) -> set[Key]:
    if isinstance(definition, Response) and (base := definition.extends):
        needs = [*needs, ("response", base)]
    return {
        (title, section.key(name))
        for kind, name in needs
        for title, section in SECTIONS.items()
        if type(name) is str
        and (kind == section.kind or (kind, section.kind) == ("music", "sound"))
    }


def _located(text: str, files: Collection[DataFile]) -> Problem:
    """Takes the loader's message apart. The page shows it by its control, so it need not say."""
    file = next((one for one in files if text.startswith(f"{one.given}: ")), next(iter(files)))
    text = text.removeprefix(f"{file.given}: ")
    named = [
        (text.index(entry.key), -len(entry.key), title, name)
        for title, entries in file.entries.items()
        for name, entry in entries.items()
        if entry.key in text
    ]
    if not named:
        return Problem(file.path, None, (), text)
    start, _, title, name = min(named)
    entry = file.entries[title][name]
    at = last = start + len(entry.key)
    path: list[str | int] = []
    while part := _PART.match(text, at):
        path.append(int(part[4]) if part[4] else part[1] or part[2] or part[3] or "")
        at, last = part.end(), last if part[4] else at + 1
    if text[at:].startswith(": "):
        message = text[:start] + text[at + 2 :]
        path += _holding(entry.table, path, re.findall(r"'([^']*)'", message)[:1])
    else:
        message = text[:start] + text[last if path else start :]
    return Problem(file.path, (title, name), tuple(path), message)


def _holding(value: Any, path: list[str | int], words: list[str]) -> list[str | int]:
    """The way on from `path` to a name that a message quotes."""
    places = value.items() if type(value) is dict else enumerate(value)
    for place, item in places:
        if path and folded(place) == folded(path[0]):
            return _holding(item, path[1:], words) if type(item) in (dict, list) else []
        if not path and place != "type" and (place in words or item in words):
            return [place]
        if not path and type(item) in (dict, list) and (rest := _holding(item, [], words)):
            return [place, *rest]
    return []
