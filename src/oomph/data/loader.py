"""Loads data files into a game's registries, in three stages.

`read` makes a file's definitions. `review` checks them against everything else, as a fresh start of
the game would meet them. Neither changes anything, so both can run in the background. `install`
then replaces the file's layers.
"""

import contextlib
import math
import os
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from oomph.core.background import checkpoint
from oomph.core.disk import stamp
from oomph.core.errors import OomphError, unknown, warn
from oomph.data.convert import from_table
from oomph.data.datafile import read_table
from oomph.data.entries import PROBLEMS_LISTED, DataFile, EnoughError, Entry, Problems, absolute
from oomph.data.params import check_by
from oomph.data.registry import Layers, next_order
from oomph.data.sections import Document, Section, entry_key, split


class EntryReader(NamedTuple):
    """What a section needs to read the parts inside one entry."""

    loader: Any
    file: DataFile
    entry: Entry


class Loader:
    """Owns the version of each file that is in use.

    `owner` is what loads them, and has `params`. Sections that are `skipped` are another owner's.
    """

    def __init__(
        self, sections: Mapping[str, Section], owner: Any, skipped: Collection[str] = ()
    ) -> None:
        self.sections, self.owner, self._titles = sections, owner, (*sections, *skipped)
        self.destinations = {
            title: found for title, each in sections.items() if (found := each.destination(owner))
        }
        self.files: dict[Path, DataFile] = {}
        """It is replaced and never changed, so another thread can go through it."""

    def load(self, path: str | os.PathLike[str]) -> DataFile:
        file = self.read(path)
        if problems := self.problems(file):
            raise problems.first()
        self.install(file)
        return file

    def unload(self, path: str | os.PathLike[str]) -> None:
        whole = absolute(path)
        if whole not in self.files:
            raise OomphError(f"{os.fspath(path)} is not loaded")
        if problems := self.problems(self.read(path, {})):
            raise problems.first()
        self.files = {other: file for other, file in self.files.items() if other != whole}
        for destination in self.destinations.values():
            if not any(whole in other.files for other in destination.registry.loaders):
                destination.changed(destination.registry.set_files({whole: None}))

    def close(self) -> None:
        """What it has loaded stays, but another loader may now unload that."""
        for destination in self.destinations.values():
            destination.registry.loaders.discard(self)

    def read(
        self, path: str | os.PathLike[str], document: Document | None = None, *, again: bool = False
    ) -> DataFile:
        """Reads a file, or a `document` in its place. Entries that have not changed are reused.

        With `again` it is a new version, for the same call of `load` as the one in use.
        """
        old = self.files.get(whole := absolute(path))
        loaded_at = old.loaded_at if old and again else next_order()
        order = old.order if old else loaded_at
        entries: dict[str, dict[str, Entry]] = {title: {} for title in self.sections}
        file = DataFile(Path(path), whole, order, loaded_at, entries, self.reads_with())
        file.stamps[whole] = stamp(whole)  # before the read, so that a save during it is noticed
        reusable = old.entries if old and old.read_with == file.read_with else {}
        noted = partial(file.problems.noted, file.given)
        with contextlib.suppress(EnoughError):
            if document is None:
                document = {}
                with noted():
                    document = split(read_table(file.given), self._titles, noted)
            for title, section in self.sections.items():
                for written, table in document.get(title, {}).items():
                    checkpoint()
                    name = section.key(written)
                    known = reusable.get(title, {}).get(name)
                    if known and name not in entries[title] and known.is_current(table):
                        entries[title][name] = known
                    else:
                        entry = Entry(entry_key(title, written), table)
                        with noted():
                            self._read_entry(file, title, name, entry)
        for entry in file:
            file.stamps |= entry.stamps
        return file

    def problems(self, *files: DataFile) -> Problems:
        """Every reason why these versions cannot be installed together."""
        return Review(self, files).problems

    def install(self, *files: DataFile, quietly: bool = False) -> None:
        new = [(file, entry) for file in files for entry in self.new_entries(file)]
        for file, entry in () if quietly else new:
            for warning in entry.warnings:
                warn(f"{file.given}: {warning}")
        self.owner.params.used.update(by.param for _, entry in new for _, by in entry.bys)
        self.owner.params.used.update(name for _, entry in new for name in entry.shown)
        self.files = self.files | {file.path: file for file in files}
        for title, destination in self.destinations.items():
            layers = {file.path: file.layer(title) for file in files}
            destination.registry.loaders.add(self)
            destination.changed(destination.registry.set_files(layers))

    def new_entries(self, file: DataFile) -> list[Entry]:
        """Those that were not taken over from the version in use."""
        old = set(self.files.get(file.path, ()))
        return [entry for entry in file if entry not in old]

    # For a subclass

    def reads_with(self) -> object:
        """A value that changes whenever the same table could give another definition."""
        return None

    def is_built_in(self, title: str, name: str) -> bool:
        return name in self.destinations[title].built_in

    def _read_entry(self, file: DataFile, title: str, name: str, entry: Entry) -> None:
        if file.entries[title].setdefault(name, entry) is not entry:
            raise OomphError(f"{entry.key} is given twice")
        section, destination = self.sections[title], self.destinations.get(title)
        nested = section.nested(EntryReader(self, file, entry))
        definition = from_table(section.definition, entry.table, entry.key, nested)
        entry.add_part(definition, entry.key)
        for written in section.files(definition) if destination else ():
            entry.add_file(file.path.parent, written)
        with file.problems.noted(file.given, entry.key):
            entry.value = (
                destination.prepare(name, definition, file.given) if destination else definition
            )


class Review:
    """Checks new versions of some files against each other, the other files and the game's code.

    Each file is checked against the layers that were there when the game loaded it.
    """

    def __init__(self, loader: Loader, new: Collection[DataFile]) -> None:
        self._loader, self._new = loader, new
        self.problems = Problems(problem for file in new for problem in file.problems)
        self.refused: set[tuple[str, str]] = set()
        """The title and name of each entry that does not fit with the others of its section."""
        self._files = loader.files | {file.path: file for file in new}
        self._layers: dict[str, Layers[Any]] = {}
        self._changed: dict[str, set[str]] = {}
        for title, destination in loader.destinations.items():
            layers, registry = {file.path: file.layer(title) for file in new}, destination.registry
            self._layers[title] = registry.layers.with_files(layers)
            self._changed[title] = {n for each in layers.items() for n in registry.changes(*each)}
        if len(self.problems) < PROBLEMS_LISTED:
            with contextlib.suppress(EnoughError):
                self._check_names()
                for title in self._layers:
                    self._check_section(title)

    def _check_names(self) -> None:
        """Checks what is new, and whatever names something that has changed."""
        changed = set().union(*self._changed.values())
        for file in self._files.values():
            new = set(self._loader.new_entries(file))
            layers = {t: each._replace(until=file.loaded_at) for t, each in self._layers.items()}
            for entry in file:
                checkpoint()
                for key, kind, name in entry.needs:
                    if entry in new or name in changed or str(name).casefold() in changed:
                        with self.problems.noted(file.given, key):
                            self._check_need(file, layers, kind, name)
                for key, by in entry.bys:
                    if (entry in new or by.param in changed) and (
                        parameter := layers["params"].get(by.param)
                    ):
                        with self.problems.noted(file.given, key):
                            check_by(by, parameter)

    def _check_need(
        self, file: DataFile, layers: Mapping[str, Layers[Any]], kind: str, name: str
    ) -> None:
        loader = self._loader
        kinds = {kind, *(each.also for each in loader.sections.values() if each.kind == kind)}
        titles = [title for title in layers if loader.sections[title].kind in kinds]
        known: list[str] = []
        for title in titles:
            key = loader.sections[title].key(name)
            if key in file.entries[title] or loader.is_built_in(title, key):
                return
            if layers[title].versions(key):
                return
        for title in titles:
            if self._layers[title].versions(loader.sections[title].key(name)):
                raise OomphError(
                    f"the game does not have the {kind} {name!r} until after it loads this file"
                )
            known += (
                *file.entries[title],
                *layers[title].names(),
                *loader.destinations[title].built_in,
            )
        if titles:
            raise unknown(kind, name, known)

    def _check_section(self, title: str) -> None:
        """Runs a section's own check after each file, and at the end."""
        checker, layers = self._loader.destinations[title].checker, self._layers[title]
        if checker is None or not self._changed[title]:
            return
        said: set[str] = set()
        stages: list[tuple[DataFile, float, Iterable[str]]] = [
            (file, file.loaded_at, layers.files[file.path].entries)
            for file in self._files.values()
            if file.path in layers.files
        ]
        done = {name for _, until, names in stages if layers.all_came_by(until) for name in names}
        rest = [name for name in layers.names() if name not in done]
        stages.append((next(iter(self._new)), math.inf, rest))
        for file, until, names in filter(lambda stage: stage[2], stages):
            check = checker(layers._replace(until=until))
            for name in names:
                checkpoint()
                try:
                    check(name)
                except OomphError as error:
                    is_known = (title, name) in self.refused or str(error) in said
                    self.refused.add((title, name))
                    said.add(str(error))
                    entry = file.entries[title].get(name)
                    if not is_known:
                        key = (
                            entry.key if entry else f"{self._loader.sections[title].kind} {name!r}"
                        )
                        with self.problems.noted(file.given, key):
                            raise
