"""The problems found so far. An error stops a file from working, and a warning spoils it."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

from oomph.core.errors import OomphError
from oomph.data.convert import convert

_T = TypeVar("_T")


class Problem(msgspec.Struct, frozen=True):
    level: Literal["error", "warning"]
    kind: str
    file: str
    key: str
    """The dotted key of the entry, or "" for the file as a whole."""
    message: str
    """It names the exact key."""


class Report:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._seen: set[Problem] = set()

    def error(self, file: Path, key: str, kind: str, message: object) -> None:
        self._add("error", file, key, kind, message)

    def warning(self, file: Path, key: str, kind: str, message: object) -> None:
        self._add("warning", file, key, kind, message)

    @contextlib.contextmanager
    def noting(self, file: Path, key: str, kind: str) -> Iterator[None]:
        """Keeps an `OomphError` as a problem, and goes on after the block."""
        try:
            yield
        except OomphError as error:
            self.error(file, key, kind, error)

    def valid_part(
        self, file: Path, key: str, table: dict[str, Any], kind: type[_T]
    ) -> tuple[dict[str, Any], _T]:
        """The keys of a table that convert to a Struct, and that. Each other key is reported."""
        with contextlib.suppress(OomphError):
            return table, convert(table, kind)
        valid: dict[str, Any] = {}
        for name, value in table.items():
            with self.noting(file, key, "invalid"):
                convert(valid | {name: value}, kind, key=key)
                valid[name] = value
        return valid, convert(valid, kind)

    def _add(self, level: Any, file: Path, key: str, kind: str, message: object) -> None:
        text = str(message).removeprefix(f"{file}: ")
        text = text if key in text else f"{key}: {text}"
        problem = Problem(level, kind, str(file), key, text)
        if (said := msgspec.structs.replace(problem, key="")) not in self._seen:
            self._seen.add(said)
            self.problems.append(problem)
