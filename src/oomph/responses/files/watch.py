"""The data files that a `Feel` has loaded, and reloading them when they are saved.

A watched file is polled from `update`, a few times a second. That sees every way of saving, such as
writing another file and renaming it. A reload is read in the background, and takes effect at once.
"""

import os
from collections import deque
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from oomph.core import checks
from oomph.core.background import Job
from oomph.core.disk import Stamp, stamp
from oomph.core.errors import OomphError, warn
from oomph.core.events import Events
from oomph.responses.events import Reloaded, ReloadFailed
from oomph.responses.library import Library

if TYPE_CHECKING:
    from oomph.data.entries import DataFile
    from oomph.responses.files.read import FeelLoader

_POLL_INTERVAL = 0.1  # seconds
_FILES_PER_POLL = 50


class _Watch:
    """A data file, and the sounds and images that it names, which take turns to be polled."""

    def __init__(self, path: Path, stamps: Mapping[Path, Stamp]) -> None:
        self._path, self.stamps = path, dict(stamps)
        self._turns = deque(named for named in stamps if named != path)
        self._changing: dict[Path, Stamp] = {}

    def saved(self) -> bool:
        """True once a change has stood for two polls, so that half a save is never read."""
        due = [self._turns.popleft() for _ in range(min(len(self._turns), _FILES_PER_POLL))]
        self._turns += due
        now = {path: stamp(path) for path in (self._path, *self._changing, *due)}
        changed = {path: seen for path, seen in now.items() if seen != self.stamps[path]}
        settled = dict(changed.items() & self._changing.items())
        self.stamps |= settled
        self._changing = {path: seen for path, seen in changed.items() if path not in settled}
        return bool(settled)

    def is_being_saved(self) -> bool:
        return stamp(self._path) != self.stamps[self._path]


class _Reload(NamedTuple):
    """What came of reading some files again."""

    based_on: object
    """The versions that were in use, against which they were checked."""
    accepted: "list[DataFile]"
    refused: "dict[DataFile, OomphError]"


class Files:
    """Owns the loader, the watches and the reload that is under way."""

    def __init__(self, library: Library, events: Events, on_load: Callable[[], None]) -> None:
        self._library, self._events, self._on_load = library, events, on_load
        self.loaded: dict[Path, DataFile] = {}
        """What was last taken from each file. The editor may have its own version in use."""
        self.watched: dict[Path, _Watch] = {}
        self._saved: set[Path] = set()
        """The files that are waiting for a reload."""
        self._refused: set[Path] = set()
        """Those whose last save was refused. A save of another file may be what they lack."""
        self._job: Job[_Reload] | None = None
        self._next_poll = 0.0

    @cached_property
    def loader(self) -> "FeelLoader":
        from oomph.responses.files.read import FeelLoader  # only a game with files needs it

        return FeelLoader(self._library)

    def load(self, path: str | os.PathLike[str], watch: bool) -> None:
        checks.instance("watch", watch, bool)
        file = self.loader.load(path)
        self._stop_watching(file.path)
        if watch:
            self.watched[file.path] = _Watch(file.path, file.stamps)
        self.loaded[file.path] = file
        self._on_load()

    def unload(self, path: str | os.PathLike[str]) -> None:
        from oomph.data.entries import absolute

        self.loader.unload(path)
        self._stop_watching(absolute(path))
        self.loaded.pop(absolute(path), None)
        self._on_load()

    def check(self, path: str | os.PathLike[str]) -> list[OomphError]:
        from oomph.data.entries import PROBLEMS_LISTED
        from oomph.responses.files.read import faults_in

        file = self.loader.read(path)
        faults = [OomphError(f"{path}: {key}: {fault}") for key, fault in faults_in(file)]
        return [*self.loader.problems(file), *faults][:PROBLEMS_LISTED]

    def follow(self, now: float) -> None:
        if now >= self._next_poll:
            self._next_poll = now + _POLL_INTERVAL
            if saved := [path for path, watch in self.watched.items() if watch.saved()]:
                self._saved.update(saved)
                self._cancel()
        if not self._saved:
            return
        if self._job is None:
            paths = [path for path in self.loaded if path in self._saved | self._refused]
            self._job = Job("oomph reload", partial(self._read_again, paths))
        if self._job.advance():
            job, saved_paths, self._job, self._saved = self._job, self._saved, None, set()
            # A second save may have begun while the thread was reading the first.
            watches = (self.watched[path] for path in saved_paths & self.watched.keys())
            whole = not any(watch.is_being_saved() for watch in watches)
            if (reload := job.result()).based_on is self.loader.files and whole:
                self._apply(reload, saved_paths)
            else:
                self._saved = saved_paths

    def close(self) -> None:
        if "loader" in vars(self):
            self.loader.close()
        for path in list(self.watched):
            self._stop_watching(path)

    def _stop_watching(self, path: Path) -> None:
        self.watched.pop(path, None)
        self._saved.discard(path)
        self._refused.discard(path)
        self._cancel()

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def _read_again(self, paths: list[Path]) -> _Reload:
        """Takes the files together, as they may depend on each other. Else it takes what it can."""
        reload = _Reload(self.loader.files, [], {})
        files = [self.loader.read(path, again=True) for path in paths]
        whole = [file for file in files if not file.problems]
        if len(whole) > 1 and not self.loader.problems(*whole):
            reload.accepted.extend(whole)
        for file in files:
            if file in reload.accepted:
                continue
            if problems := self.loader.problems(file, *reload.accepted):
                reload.refused[file] = problems.first()
            else:
                reload.accepted.append(file)
        return reload

    def _apply(self, reload: _Reload, saved: set[Path]) -> None:
        self._refused = {file.path for file in reload.refused}
        for file in reload.accepted:
            self.watched[file.path] = _Watch(file.path, file.stamps)
        for file in reload.refused:  # it may not have been read as far as all that it names
            self.watched[file.path] = _Watch(
                file.path, self.watched[file.path].stamps | file.stamps
            )
        if reload.accepted:
            self.loader.install(*reload.accepted)
            self.loaded |= {file.path: file for file in reload.accepted}
            self._on_load()
        for file in reload.accepted:
            self._events.send(Reloaded(file.path))
        for file, error in reload.refused.items():
            if file.path in saved:
                self._events.send(ReloadFailed(file.path, error))
                if not self._events.wanted(ReloadFailed):
                    warn(f"the last good version stays in use: {error}")
