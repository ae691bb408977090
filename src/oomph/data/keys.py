"""Keys such as `responses.hit.handlers[0]`, which locate a mistake, and their letter case."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from typing import Any

from oomph.core import checks
from oomph.core.background import checkpoint
from oomph.core.errors import OomphError

MAX_DEPTH = 32


def dotted(key: str, name: object) -> str:
    """The key of `name` inside `key`, quoted if TOML would need that."""
    part = str(name)
    if not part.isalnum() and not part.replace("_", "a").replace("-", "a").isalnum():
        part = repr(part)
    return f"{key}.{part}" if key else part


def folded(word: Any) -> Any:
    """Keys and choices ignore letter case."""
    return word.casefold() if isinstance(word, str) else word


def fold_keys(table: Mapping[Any, Any], key: str) -> dict[Any, tuple[Any, Any]]:
    """A table's items by their folded keys: each key as it was written, and its value."""
    items: dict[Any, tuple[Any, Any]] = {}
    for written, value in table.items():
        if (name := folded(written)) in items:
            # `[Sounds.a]` and `[sounds.b]` are two tables to TOML, and one to their author.
            first = items[name][1]
            if not (type(first) is type(value) is dict and first.keys().isdisjoint(value)):
                raise OomphError(f"{dotted(key, written)} is given twice, in different letter case")
            value = first | value
        items[name] = written, value
    return items


def spelling(table: Mapping[Any, Any], name: str) -> Any:
    """A key as the table has it, or as it is given if the table has none."""
    return next((written for written in table if folded(written) == name), name)


def without_tag(table: Mapping[Any, Any], tag: str, key: str) -> tuple[Any, dict[Any, Any]]:
    """The value of a key such as `type`, which says what the rest of a table is, and the rest."""
    if tag in table and _is_folded(table):
        rest = dict(table)
        return rest.pop(tag), rest
    items = fold_keys(table, key)
    if tag not in items:
        raise OomphError(f"{dotted(key, tag)} is missing")
    return items.pop(tag)[1], dict(items.values())


def _is_folded(table: Mapping[Any, Any]) -> bool:
    try:
        return (written := "".join(table)).casefold() == written
    except TypeError:  # a key is not text
        return False


@contextlib.contextmanager
def located(place: str | os.PathLike[str] | None) -> Iterator[None]:
    """Puts a file or a key, if there is one, in front of an `OomphError` raised inside."""
    try:
        yield
    except OomphError as error:
        if place:
            error.args = (f"{os.fspath(place)}: {error}",)
        raise


def plain(value: Any, key: str, depth: int = 0, *, finite: bool = True) -> Any:
    """Checks a value of no set type: every number in it is finite, and it is not too deep."""
    if depth > MAX_DEPTH:
        raise OomphError(f"{key} is nested more than {MAX_DEPTH} levels deep")
    checkpoint()
    if isinstance(value, dict):
        for name, item in value.items():
            if type(item) is not str or depth == MAX_DEPTH:
                plain(item, dotted(key, name), depth + 1, finite=finite)
    elif isinstance(value, (list, tuple)):
        for index, item in enumerate(value):
            plain(item, f"{key}[{index}]", depth + 1, finite=finite)
    elif isinstance(value, float) and finite and not abs(value) < checks.LARGEST:
        checks.number(key or "the value", value)
    elif isinstance(value, int) and value.bit_length() > 64:
        raise OomphError(f"{key or 'the value'} is too large a number")
    return value
