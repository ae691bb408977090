"""Checks every section but the sounds with the game's own loader."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from oomph import handlers
from oomph.data.entries import PROBLEMS_LISTED, DataFile
from oomph.data.loader import Review
from oomph.data.sections import SINGLE, Document
from oomph.responses.files.read import SECTIONS, FeelLoader, faults_in
from oomph.responses.handler import Handler
from oomph.responses.library import Library
from oomph.tools.check.report import Report

_ENTRY = re.compile(
    rf"""\b(?:{"|".join(SINGLE)})\b|\b(?:{"|".join(SECTIONS)})\.(?:[\w-]+|'[^']*'|"[^"]*")"""
)


class _Together(FeelLoader):
    """Lets a file use what a later one defines, and handlers that only the game knows."""

    def __init__(
        self, library: Library, names: Collection[Any], own_handlers: Collection[str]
    ) -> None:
        super().__init__(library)
        self._defined_anywhere, self._own_handlers = names, own_handlers

    def is_built_in(self, title: str, name: str) -> bool:
        return (title, name) in self._defined_anywhere or super().is_built_in(title, name)

    def handler(self, table: Any, key: str) -> Handler:
        items = table.items() if isinstance(table, dict) else ()
        types = (str(value).casefold() for name, value in items if name.casefold() == "type")
        if any(name in self._own_handlers for name in types):
            return handlers.Kick(enabled=False)  # a blank keeps the others' places in the list
        return super().handler(table, key)


def check_entries(
    report: Report,
    documents: Mapping[Path, Document],
    library: Library,
    sounds: Collection[str],
    own_handlers: set[str],
) -> list[DataFile]:
    """Leaves whatever is good installed in `library`. Of `sounds`, it needs only the names."""
    names = {
        (title, SECTIONS[title].key(name))
        for document in documents.values()
        for title, entries in document.items()
        for name in entries
    }
    loader = _Together(library, names, own_handlers)
    bank = loader.destinations["sounds"]
    loader.destinations["sounds"] = bank._replace(built_in=dict.fromkeys([*sounds, *bank.built_in]))
    for file, document in documents.items():
        review = Review(loader, [read := loader.read(file, document | {"sounds": {}})])
        for problem in review.problems:
            entry = _ENTRY.search(str(problem).removeprefix(str(file)))
            report.error(file, entry[0] if entry else "", "invalid", problem)
        if len(review.problems) >= PROBLEMS_LISTED:
            message = f"its responses were checked only as far as problem {PROBLEMS_LISTED}"
            report.warning(file, "", "cut_short", message)
        for key, fault in faults_in(read):
            report.warning(file, key, "no_effect", fault)
        for title, name in review.refused:
            read.entries[title].pop(name, None)
        loader.install(read, quietly=True)
    return list(loader.files.values())
