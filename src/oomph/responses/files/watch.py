"""The data files that a `Feel` has loaded, and reloading them when they are saved.

A watched file's size and date are looked at from `update`, a few times a second. That needs no
thread, and sees every way of saving, such as writing another file and renaming it.
"""

import os
from collections.abc import Callable
from pathlib import Path

from oomph.base import checks
from oomph.base.errors import OomphError, warn
from oomph.base.events import Events
from oomph.responses.events import Reloaded, ReloadFailed
from oomph.responses.files.read import Reading
from oomph.responses.runtime.library import Library

_LOOK_EVERY = 0.1  # seconds


class _Watch:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._loaded = self._seen = self._version()

    def saved(self) -> bool:
        """True once a change has stood for two looks, so that half a save is never read."""
        before, self._seen = self._seen, self._version()
        if self._seen != before or self._seen == self._loaded:
            return False
        self._loaded = self._seen
        return True

    def _version(self) -> tuple[int, ...] | None:
        try:
            status = self._path.stat()
        except (OSError, ValueError):
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


class Files:
    def __init__(self, library: Library, events: Events, on_load: Callable[[], None]) -> None:
        self._library, self._events, self._on_load = library, events, on_load
        self._in_use: dict[Path, Reading] = {}
        self.watched: dict[Path, _Watch] = {}
        self._next_look = 0.0

    def load(self, path: str | os.PathLike[str], watch: bool) -> None:
        whole = _absolute(path)
        # Before the read, so that a save during it is not missed.
        watching = _Watch(whole) if checks.instance("watch", watch, bool) else None
        self._install(Path(path))
        if watching:
            self.watched[whole] = watching
        else:
            self.watched.pop(whole, None)

    def read(self, path: str | os.PathLike[str]) -> Reading:
        previous = self._in_use.get(_absolute(path))
        return Reading(self._library, Path(path), previous)

    def follow(self, now: float) -> None:
        if now < self._next_look:
            return
        self._next_look = now + _LOOK_EVERY
        for path in [path for path, watch in self.watched.items() if watch.saved()]:
            try:
                self._install(path)
            except OomphError as error:
                self._events.send(ReloadFailed(path, error))
                if not self._events.wanted(ReloadFailed):
                    warn(f"the last good version stays in use: {error}")
            else:
                self._events.send(Reloaded(path))

    def _install(self, path: Path) -> None:
        reading = self.read(path)
        if reading.problems:
            first, *others = reading.problems
            for other in others[:5]:
                first.add_note(f"also: {other}")
            raise first
        reading.install()
        self._in_use[_absolute(path)] = reading
        self._on_load()


def _absolute(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise checks.wrong("path", "the path of a TOML file", path)
    return Path(os.path.abspath(path))  # noqa: PTH100 - unlike Path.absolute, it folds ".." away
