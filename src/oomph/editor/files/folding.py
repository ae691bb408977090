"""Shortens a file's text to the entries that matter, so that only those are parsed again.

Each run of other entries is replaced by the header of an empty placeholder in the same section.
If the short text is then changed, and still parses to empty placeholders and to none of the
entries that they hide, it is just as valid with the runs put back.
"""

import itertools
import re
import secrets
from collections.abc import Collection
from typing import TypeVar

from oomph.core.background import checkpoint
from oomph.editor.files.edits import Key
from oomph.editor.files.values import KEY, names_in
from oomph.responses.files.read import SECTIONS

_T = TypeVar("_T")
_HEADER = re.compile(rf"\n[ \t]*\[\[?[ \t]*({KEY})[ \t]*\]\]?[ \t]*(?=#|\r?\n|\Z)")


class Folded:
    """A valid text, without those of `others` that have headers of their own."""

    def __init__(self, text: str, others: Collection[Key]) -> None:
        self.hidden: dict[Key, list[Key]] = {}
        """The entries that each placeholder hides."""
        self._runs: dict[str, str] = {}
        has_long_strings = '"""' in text or "'''" in text  # a line of one may look like a header
        headers = [] if has_long_strings else list(_HEADER.finditer(f"\n{text}"))
        starts = [*(header.start() for header in headers), len(text)]
        blocks = [(*_entry(header[1], others), at) for at, header in enumerate(headers)]
        parts, done = list[str](), 0
        for title, run in itertools.groupby(blocks, lambda block: block[0]):
            if title:
                _, keys, places = zip(*run, strict=True)
                start, end = starts[places[0]], _end_of_statements(text, starts[places[-1] + 1])
                name = secrets.token_hex(8)
                parts += text[done:start], f"[{title}.{name}]"
                self._runs[parts[-1]], done = text[start:end], end
                self.hidden[keys[0][0], name] = list(keys)
        self.text = "".join(parts) + text[done:]

    def unfolded(self, text: str) -> str:
        return re.sub(r"\[\w+\.\w+\]", lambda header: self._runs.get(header[0], header[0]), text)

    def filled(self, shown: dict[Key, _T], whole: dict[Key, _T]) -> dict[Key, _T]:
        """The short text's entries, with those of the `whole` text in place of the placeholders."""
        return {
            key: shown[key] if key == each else whole[key]
            for each in shown
            for key in self.hidden.get(each, [each])
        }


def _entry(header: str, others: Collection[Key]) -> tuple[str, Key]:
    """Its section as it is spelt, or nothing unless it is one of `others`, and its key."""
    checkpoint()
    title, *names = names_in(header)
    section = SECTIONS.get(folded := title.casefold())
    key = folded, section.key(names[0]) if section and names else ""
    return title if names and key in others else "", key


def _end_of_statements(text: str, end: int) -> int:
    """Goes back over blank lines and comments, which may be about the entry that follows."""
    while text[(start := text.rfind("\n", 0, end) + 1) : end].lstrip()[:1] in ("", "#"):
        end = start - 1
    return end - (text[end - 1] == "\r")
