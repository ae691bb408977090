"""Whole texts of a file: merging them by lines, and keeping those that saves have replaced."""

import difflib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from oomph.editor.files.edits import StateWriter, folder_for

SAVES_KEPT = 20


def merged_lines(base: str, mine: str, theirs: str) -> str | None:
    """Both sides' changes to `base`, or None if they changed the same line differently."""
    if base in (mine, theirs):
        return theirs if base == mine else mine
    lines, done = base.split("\n"), 0
    merged: list[str] = []
    for start, end, new in sorted({*_changes(lines, mine), *_changes(lines, theirs)}):
        if start < done:
            return None
        merged += [*lines[done:start], *new]
        done = end
    return "\n".join(merged + lines[done:])


def _changes(old: list[str], text: str) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    new = text.split("\n")
    for kind, start, end, first, last in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            yield start, end, tuple(new[first:last])


class EarlierTexts:
    """A file's text before and after each of its latest saves, kept beside its unsaved edits."""

    def __init__(self, data_file: Path, writer: StateWriter) -> None:
        self._folder, self._writer = folder_for(data_file), writer

    def add(self, before: str, after: str) -> None:
        saves = self._latest_first()
        number = int(saves[0].stem) + 1 if saves else 0
        self._writer.write(self._folder / f"{number}.save", msgspec.json.encode((before, after)))
        for path in saves[SAVES_KEPT - 1 :]:
            self._writer.write(path, None)

    def without_saves(self, text: str) -> Iterator[str]:
        """The text with ever more saves taken back. Changes made elsewhere stay in it."""
        for path in self._latest_first():
            try:
                before, after = msgspec.json.decode(path.read_bytes(), type=tuple[str, str])
            except (OSError, msgspec.DecodeError):
                return
            if (earlier := merged_lines(after, before, text)) is None:
                return
            yield (text := earlier)

    def _latest_first(self) -> list[Path]:
        saves = (path for path in self._folder.glob("*.save") if path.stem.isdecimal())
        return sorted(saves, key=lambda path: -int(path.stem))
