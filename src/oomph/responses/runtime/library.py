"""The responses, profiles and handler types that one `Feel` knows by name."""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol

from oomph.audio.audio import Audio
from oomph.base import checks
from oomph.base.errors import OomphError, unknown
from oomph.responses.context import Context
from oomph.responses.handler import Handler, Need
from oomph.responses.profile import Profile
from oomph.responses.response import Response
from oomph.responses.runtime.plan import DEEPEST_CHAIN, Request


class BuiltIns(Protocol):
    """The presets, which are made only when they are first wanted."""

    response_names: tuple[str, ...]
    sound_names: tuple[str, ...]
    profiles: Mapping[str, Profile]

    def response(self, name: str) -> Response: ...
    def register_sound(self, name: str) -> None: ...


class Library:
    def __init__(
        self, audio: Audio | None, built_ins: BuiltIns, handler_types: Iterable[type[Handler]]
    ) -> None:
        self.audio, self.built_ins = audio, built_ins
        self.responses: dict[str, Response] = {}
        self.profiles = dict(built_ins.profiles)
        self.handler_types = {cls.type_name(): cls for cls in handler_types}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.built_ins.response_names, *self.responses)))

    def __contains__(self, name: str) -> bool:
        return name in self.responses or name in self.built_ins.response_names

    def response(self, name: str) -> Response:
        if not isinstance(name, str):
            raise checks.wrong("response", "a name, or a Response([...]) of handlers", name)
        if name in self.responses:
            return self.responses[name]
        if name in self.built_ins.response_names:
            return self.built_ins.response(name)
        raise unknown("response", name, self.names)

    def request(self, response: str | Response, context: Context) -> Request:
        """Checks that every sound, bus and chain exists, down to the end of the chains."""
        name = None if isinstance(response, Response) else response
        found = response if isinstance(response, Response) else self.response(response)
        waiting, chains = [found], {}
        while waiting:
            for need in needs_of(waiting.pop()):
                if need.kind != "response":
                    self._provide(need)
                elif need.name not in chains:
                    chains[need.name] = self.response(need.name)
                    waiting.append(chains[need.name])
        return Request(name, found, context, chains)

    def register(self, name: str, response: Response) -> None:
        if not isinstance(name, str) or not name:
            raise checks.wrong("name", "some text", name)
        for need in needs_of(checks.instance("response", response, Response)):
            if need.kind == "bus":
                self.check_bus(need.name)
        check_chains(name, lambda link: response if link == name else self.responses.get(link))
        self.responses[name] = response

    def register_handler(self, handler: type[Handler], name: str | None) -> None:
        if not (isinstance(handler, type) and issubclass(handler, Handler)):
            raise checks.wrong("handler", "a subclass of oomph.Handler", handler)
        if handler.play is Handler.play:
            raise OomphError(f"{handler.__name__} has no play method")
        name = handler.type_name() if name is None else checks.instance("name", name, str)
        self.handler_types[name.casefold()] = handler

    def check_bus(self, name: str) -> None:
        if self.audio is not None and name.casefold() not in self.audio.buses:
            raise unknown("bus", name, self.audio.buses)

    def _provide(self, need: Need) -> None:
        if need.kind == "bus":
            self.check_bus(need.name)
        elif self.audio is not None and need.name not in self.audio:
            if need.name not in self.built_ins.sound_names:
                raise unknown("sound", need.name, (*self.audio.names, *self.built_ins.sound_names))
            self.built_ins.register_sound(need.name)


def needs_of(response: Response) -> list[Need]:
    return [need for handler in response.handlers if handler.enabled for need in handler.needs()]


def check_chains(
    name: str, find: Callable[[str], Response | None], depths: dict[str, int] | None = None
) -> None:
    """Refuses a chain that loops or runs too deep. `depths` remembers what has passed."""
    known = {} if depths is None else depths

    def depth_below(path: list[str]) -> int:
        if path[-1] in path[:-1]:
            raise OomphError(f"a chain loops: {' -> '.join(path)}")
        if path[-1] not in known and len(path) <= DEEPEST_CHAIN + 1:
            response = find(path[-1])
            links = [n.name for n in needs_of(response) if n.kind == "response"] if response else []
            known[path[-1]] = max((1 + depth_below([*path, link]) for link in links), default=0)
        if len(path) - 1 + known.get(path[-1], 0) > DEEPEST_CHAIN:
            raise OomphError(f"a chain is more than {DEEPEST_CHAIN} deep: {' -> '.join(path)}")
        return known[path[-1]]

    depth_below([name])
