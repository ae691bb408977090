"""Replaces a file so that it is always either the old one or the new one, whole."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def replacing(path: Path, data: bytes, mode: int | None = None) -> Iterator[Path]:
    """Writes a draft beside the file, and yields it. Unless that raises, it becomes the file.

    A link stays a link, and the file keeps its permissions unless it is given a `mode`.
    """
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            draft.chmod(path.stat().st_mode if mode is None else mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
