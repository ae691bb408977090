"""One data file as the page shows it: what is on disk, with the unsaved edits on top."""

import codecs
import contextlib
import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from oomph.core.background import paced
from oomph.core.disk import replacing, stamp
from oomph.core.errors import OomphError
from oomph.data.datafile import FORMAT, MAX_BYTES, may_have_too_many_keys, parse, read_text
from oomph.data.keys import dotted
from oomph.data.sections import Document, split
from oomph.editor.files.edits import Edit, Key, StateWriter, StoredEdits, Table, Tables
from oomph.editor.files.folding import Folded
from oomph.editor.files.merge import differences, merge
from oomph.editor.files.rewrite import rewritten
from oomph.editor.files.texts import EarlierTexts, merged_lines
from oomph.responses.files.read import SECTIONS

_EXCERPT = 8000  # characters, which fit in a message however they are escaped


class Contents(NamedTuple):
    """One version of a file."""

    text: str
    tables: Tables
    written: dict[Key, str]
    """Each name as the file spells it."""

    @classmethod
    def of(cls, text: str) -> "Contents":
        contents = cls(text, {}, {})
        with paced():
            document = split(parse(text), SECTIONS, contextlib.nullcontext)
        for title, entries in document.items():
            for name, table in entries.items():
                if type(table) is not dict:
                    raise OomphError(f"{dotted(title, name)} must be a table")
                if (key := (title, SECTIONS[title].key(name))) in contents.tables:
                    raise OomphError(f"{dotted(title, name)} is given twice")
                contents.tables[key], contents.written[key] = table, name
        return contents

    def changed_to(self, wanted: Tables) -> "Contents | None":
        """The version with these tables, read back from its new text. None if it says otherwise."""
        same = {key for key, table in wanted.items() if self.tables.get(key) == table}
        for others in same, ():
            with contextlib.suppress(OomphError):
                if contents := self._changed_to(wanted, others):
                    return contents
        return None

    def _changed_to(self, wanted: Tables, others: Collection[Key]) -> "Contents | None":
        with paced():
            folded = Folded(self.text, others)
        old = Contents.of(folded.text) if folded.hidden else self
        hidden = set[Key]().union(*folded.hidden.values())
        shown: Tables = {key: {} for key in folded.hidden}
        shown |= {key: table for key, table in wanted.items() if key not in hidden}
        if not hidden.isdisjoint(old.tables):  # part of an entry is not under its own header
            return None
        with paced():
            text = rewritten(old.text, old._document(old.tables), old._document(shown))
        if (new := Contents.of(text)).tables != shown:
            return None
        text = folded.unfolded(text)
        if hidden and may_have_too_many_keys(text):  # only the whole can tell
            return None
        tables = folded.filled(new.tables, self.tables)
        return Contents(text, tables, folded.filled(new.written, self.written))

    def _document(self, tables: Tables) -> Document:
        document: Document = {}
        for key, table in tables.items():
            document.setdefault(key[0], {})[self.written.get(key, key[1])] = table
        return document


class Draft:
    """Owns the editor's copy of a file, and its edits. The file need not exist yet."""

    def __init__(self, path: Path, writer: StateWriter, *, offered: bool = False) -> None:
        self.path, self.offered = path, offered
        """Whether it is a new file, which the first save is to make."""
        self.edits: dict[Key, Edit] = {}
        self.problem: str | None = None
        """Why the file cannot be read. `saved` is then the last version that could be."""
        self.saved = Contents(f"format = {FORMAT}\n" if offered else "", {}, {})
        self._stamp: object = None if offered else ()
        self._stored, self._earlier = StoredEdits(path, writer), EarlierTexts(path, writer)
        self.refresh()

    def table(self, key: Key) -> Table | None:
        return self.edits[key].table if key in self.edits else self.saved.tables.get(key)

    def tables(self, more: Mapping[Key, Table | None] | None = None) -> Tables:
        changes = {key: edit.table for key, edit in self.edits.items()} | dict(more or {})
        return {key: one for key, one in (self.saved.tables | changes).items() if one is not None}

    def put(self, key: Key, table: Table | None) -> None:
        """Changing a value that is in conflict settles that conflict."""
        old = self.edits.get(key)
        theirs = merge(old.table, table, old.theirs) if old and old.theirs != old.table else table
        base = old.base if old else self.saved.tables.get(key)
        self.keep(Edit(*key, base, table, theirs))

    def keep(self, edit: Edit) -> None:
        """Takes an edit of any version of the file, and merges it with the present one."""
        key = edit.section, edit.name
        if not self.problem and (saved := self.saved.tables.get(key)) != edit.base:
            theirs = merge(edit.base, edit.theirs, saved, mine_wins=False)
            edit = Edit(*key, saved, merge(edit.base, edit.table, saved), theirs)
        self.edits[key] = edit
        if edit.table == edit.base:
            del self.edits[key]

    def refresh(self) -> bool:
        """Follows the disk, and other running copies of the editor. True if anything changed."""
        changed = self._stored.fetch(self.edits)
        if not self.offered and (now := stamp(self.path)) != self._stamp:
            self._stamp, changed = now, True
            try:
                if (text := read_text(self.path)) != self.saved.text:
                    self.saved = Contents.of(text)
                self.problem = None
            except OomphError as error:
                self.problem = str(error).removeprefix(f"{self.path}: ")
        for edit in list(self.edits.values()) if changed else ():
            self.keep(edit)
        self.store()
        return changed

    def store(self) -> bool:
        """Keeps the edits for the next run. False if it could not."""
        return self._stored.store(self.edits)

    # Saving

    def rewritten(self) -> Contents:
        """What a save would leave in the file, read back from its new text."""
        wanted = self.tables()
        for start in filter(None, [self._version_to_restore(wanted), self.saved]):
            if contents := start.changed_to(wanted):
                return contents
        raise OomphError(
            f"nothing was saved: the editor cannot change {self.path.name} as it is laid out. "
            "Give each entry a [section.name] header of its own"
        )

    def note_saved(self, contents: Contents) -> None:
        self._earlier.add(self.saved.text, contents.text)
        self.saved = contents
        self.edits.clear()

    @contextlib.contextmanager
    def writing(self, text: str) -> Iterator[None]:
        """Writes a temporary file. Unless the caller raises, that then replaces the real one."""
        path = self.path
        try:
            if not (self.offered or os.access(path, os.W_OK)):
                raise OomphError(f"nothing was saved, because {path.name} is read-only")
            marked = not self.offered and path.read_bytes().startswith(codecs.BOM_UTF8)
            if len(data := codecs.BOM_UTF8 * marked + text.encode()) > MAX_BYTES:
                limit = f"the limit of {MAX_BYTES // 2**20} MiB"
                raise OomphError(f"nothing was saved, because {path.name} would be over {limit}")
            with replacing(path, data):
                if stamp(path) != self._stamp:
                    raise OomphError(f"{path.name} changed while it was being saved; save again")
                yield
        except (OSError, UnicodeError) as error:
            reason = getattr(error, "strerror", error)
            raise OomphError(f"{path.name} cannot be written: {reason}") from error
        self.offered = False

    # A file that cannot be read has no controls, so the page edits its text.

    def excerpt(self) -> tuple[int, str] | None:
        """The text around the mistake, and where it starts."""
        try:
            text = read_text(self.path)
        except OomphError:
            return None
        line = re.search(r"at line (\d+)", self.problem or "")
        lines = text.split("\n")[: max(int(line[1]) - 4, 0) if line else 0]
        start = sum(len(each) + 1 for each in lines)
        return start, text[start : start + _EXCERPT].removesuffix("\r")

    def mend(self, old: str, new: str) -> None:
        """Changes an excerpt, and keeps what has changed on disk since it was taken."""
        start, shown = self.excerpt() or (0, None)
        text = read_text(self.path)
        new = re.sub(r"\r?\n", "\r\n", new) if "\r\n" in old else new  # a text area has only LF
        if shown == old:
            mended: str | None = text[:start] + new + text[start + len(old) :]
        else:
            mended = merged_lines(old, new, text)
        if not self.problem or mended is None:
            raise OomphError(f"those lines of {self.path.name} have changed meanwhile")
        with self.writing(mended):
            pass

    def _version_to_restore(self, wanted: Tables) -> Contents | None:
        """The latest that has the most of what the edits bring back, and then the most comments."""
        best, most, added = None, (0, 0), _additions(self.saved.tables, wanted)
        others = self.saved.tables.keys() - {key for key, _ in added}
        for text in self._earlier.without_saves(self.saved.text) if added else ():
            with contextlib.suppress(OomphError):
                with paced():
                    short = Folded(text, others).text
                found = added & _additions(self.saved.tables, Contents.of(short).tables)
                if found and (score := (len(found), text.count("#"))) > most:
                    best, most = text, score
        with contextlib.suppress(OomphError):
            return Contents.of(best) if best else None
        return None


def _additions(old: Tables, new: Tables) -> set[tuple[Key, tuple[str, ...]]]:
    """Where there is an entry, a key or a handler that was not there."""
    return {
        (key, where)
        for key, table in new.items()
        if table is not old.get(key)
        for where in _added_to(old.get(key), table)
    }


def _added_to(old: object, new: object) -> Iterator[tuple[str, ...]]:
    """The parts of an addition count too, since an earlier save may have removed some of them."""
    for each in differences(old, new):
        if each.old is None:
            yield each.where
            if isinstance(each.new, dict | list):
                yield from (each.where + inner for inner in _added_to(type(each.new)(), each.new))
