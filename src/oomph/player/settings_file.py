"""The file behind `Settings`. Whatever state it is in, nothing that it holds is lost.

A save reads the file again and changes only the keys that it was given, so it keeps what the
player typed meanwhile and what another copy of the game saved.
"""

import itertools
import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from oomph.base.datafile import FORMAT, NewerFormatError, read_table
from oomph.base.errors import OomphError, warn


def load(path: Path) -> dict[str, Any]:
    """The file's values, by lower-case dotted key. Trouble gives a warning and no values."""
    try:
        table = _read(path)
    except (OomphError, OSError) as error:
        warn(f"{error}; the default settings apply, and the file is left as it is")
        return {}
    values: dict[str, Any] = {}
    for name, entry in table.items():
        if isinstance(entry, dict):
            values |= {f"{name}.{key}".casefold(): value for key, value in entry.items()}
        else:
            values[name.casefold()] = entry
    return values


def save(path: Path, changes: Mapping[str, object]) -> bool:
    """Writes changes by dotted key, or warns and returns False."""
    import tomli_w

    try:
        path = Path(os.path.realpath(path))  # a link stays a link
        if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
            raise OomphError(f"{path} is read-only")
        table = {"format": FORMAT} | _read(path)
        for key, value in changes.items():
            _put(table, key, value)
        _replace(path, tomli_w.dumps(table).encode())
    except (OomphError, OSError) as error:
        warn(f"the settings were not saved: {error}")
        return False
    return True


def _read(path: Path) -> dict[str, Any]:
    """The file's table. An absent file is empty, and so is a damaged one once it is set aside."""
    try:
        return read_table(path)
    except OomphError as error:
        if isinstance(error.__cause__, FileNotFoundError):
            return {}
        if isinstance(error, NewerFormatError) or isinstance(error.__cause__, OSError):
            raise
        names = (path.with_stem(f"{path.stem}.damaged-{count}") for count in itertools.count(1))
        aside = path.rename(next(name for name in names if not name.exists()))
        warn(f"{error}; it was set aside as {aside.name}")
        return {}


def _put(table: dict[str, Any], key: str, value: object) -> None:
    """Sets a key, in place of every other way that it was spelled."""
    group, _, name = key.partition(".")
    home = None
    for written, entry in list(table.items()):
        if written.casefold() == group and name and isinstance(entry, dict):
            home = entry
            for spelling in [other for other in entry if other.casefold() == name]:
                del entry[spelling]
        elif written.casefold() in (key, group):
            del table[written]
    if name and home is None:
        home = table[group] = {}
    (table if home is None else home)[name or key] = value


def _replace(path: Path, data: bytes) -> None:
    """Swaps in a whole new file, so that a crash or a power cut leaves the old one or the new."""
    import tempfile

    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
