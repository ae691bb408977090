"""Reads a data file of sounds, responses and profiles. Nothing changes until all of it is good."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from oomph.audio.audio import parts_of
from oomph.audio.sounds.sound import SoundEntry
from oomph.base import checks
from oomph.base.convert import convert, dotted, located
from oomph.base.datafile import read_table
from oomph.base.definition import from_table
from oomph.base.errors import OomphError, hint, unknown
from oomph.responses.choreography import Choreography
from oomph.responses.handler import Handler, Need
from oomph.responses.profile import Profile, profile_key
from oomph.responses.response import Response
from oomph.responses.runtime.library import Library, check_chains

PROBLEMS_LISTED = 100


class Sections(msgspec.Struct):
    sounds: dict[str, Any] = {}
    responses: dict[str, Any] = {}
    profiles: dict[str, Any] = {}


class _EnoughError(Exception):
    """Looking for the nearest name is slow, so a file of nothing but mistakes is cut short."""


class Reading:
    """One version of a file: what it defines, and every problem with it.

    `previous` is the version in use. What that defined and this does not is removed.
    `sections` is the file's contents, if they have been read already.
    """

    def __init__(
        self,
        library: Library,
        path: Path,
        previous: "Reading | None",
        sections: Sections | None = None,
    ) -> None:
        self._library, self._path = library, path
        self.problems: list[OomphError] = []
        self._responses: dict[str, Response] = {}
        self._profiles: dict[str, Profile] = {}
        self._install_sounds: list[Callable[[], None]] = []
        self._sections = Sections()
        self._old_sounds = set(previous._sections.sounds) if previous else set()
        self._other_responses = _without(library.responses, previous._responses if previous else {})
        self._other_profiles = _without(library.profiles, previous._profiles if previous else {})
        with contextlib.suppress(_EnoughError):
            self._read(sections)

    def install(self) -> None:
        library = self._library
        for install in self._install_sounds:
            install()
        library.responses = self._other_responses | self._responses
        library.profiles = {**library.built_ins.profiles, **self._other_profiles, **self._profiles}

    def _read(self, sections: Sections | None) -> None:
        with self._noted(named=True):
            self._sections = sections or convert(read_table(self._path), Sections, file=self._path)
        for name, table in self._sections.sounds.items():
            self._read_sound(name, table)
        for name, table in self._sections.profiles.items():
            with self._noted():
                if profile_key(name) in self._profiles:
                    raise OomphError(f"{dotted('profiles', name)} is given twice")
                profile = from_table(Profile, table, dotted("profiles", name))
                self._profiles[profile_key(name)] = profile
        nested = {"handlers": self._read_handlers, "choreography": _read_choreography}
        for name, table in self._sections.responses.items():
            with self._noted():
                self._responses[name] = from_table(
                    Response, table, dotted("responses", name), nested
                )
        everything, depths = self._other_responses | self._responses, dict[str, int]()
        for name in self._responses:
            with self._noted(), located(dotted("responses", name)):
                check_chains(name, everything.get, depths)

    def _read_sound(self, name: str, table: Any) -> None:
        with self._noted(named=True):
            entry = convert(table, SoundEntry, file=self._path, key=dotted("sounds", name))
            if (audio := self._library.audio) is not None:
                self._install_sounds.append(parts_of(audio).bank.prepare({name: entry}, self._path))

    def _read_handlers(self, tables: Any, key: str) -> list[Handler]:
        if not isinstance(tables, list):
            raise checks.wrong(key, 'a list, such as [{ type = "kick" }]', tables)
        handlers = []
        for index, table in enumerate(tables):
            with self._noted():
                handlers.append(self._read_handler(table, f"{key}[{index}]"))
        return handlers

    def _read_handler(self, table: Any, key: str) -> Handler:
        if not isinstance(table, dict):
            raise checks.wrong(key, 'a table, such as { type = "kick" }', table)
        options = {name: value for name, value in table.items() if name.casefold() != "type"}
        written = [value for name, value in table.items() if name not in options]
        if len(written) != 1:
            raise OomphError(f"{key}.type is {'given twice' if written else 'missing'}")
        types = self._library.handler_types
        name = convert(written[0], str, key=f"{key}.type")
        if name.casefold() not in types:
            raise OomphError(f"{key}.type: unknown handler {name!r}{hint(name, types)}")
        handler: Handler = from_table(types[name.casefold()], options, key)
        with located(key):
            for need in handler.needs() if handler.enabled else ():
                self._check(need)
        return handler

    def _check(self, need: Need) -> None:
        library, audio, name = self._library, self._library.audio, need.name
        if need.kind == "bus":
            library.check_bus(name)
        elif need.kind == "response":
            known = (
                self._sections.responses,
                self._other_responses,
                library.built_ins.response_names,
            )
            if not any(name in names for names in known):
                raise unknown("response", name, (one for names in known for one in names))
        elif audio is not None and name not in self._sections.sounds:
            built_in = library.built_ins.sound_names
            if name in self._old_sounds or not (name in audio or name in built_in):
                others = [one for one in audio.names if one not in self._old_sounds]
                raise unknown("sound", name, [*self._sections.sounds, *others, *built_in])

    @contextlib.contextmanager
    def _noted(self, *, named: bool = False) -> Iterator[None]:
        """Keeps a problem and reads on. `named` says that it already names the file."""
        try:
            with located(None if named else self._path):
                yield
        except OomphError as error:
            self.problems.append(error)
            if len(self.problems) >= PROBLEMS_LISTED:
                raise _EnoughError from None


def _read_choreography(value: Any, key: str) -> Any:
    return from_table(Choreography, {"group": value} if isinstance(value, str) else value, key)


def _without(current: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    """Leaves out what a file's last version defined, unless something has replaced it since."""
    return {name: value for name, value in current.items() if old.get(name) is not value}
