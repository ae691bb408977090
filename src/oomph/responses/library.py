"""The responses, profiles and handler types that one `Feel` knows by name."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from oomph.audio.audio import Audio
from oomph.core import checks
from oomph.core.errors import OomphError, hint, unknown, warn
from oomph.data.definition import fields_of, needs_of
from oomph.data.params import ParamStore
from oomph.data.registry import Registry
from oomph.responses.faults import clamped
from oomph.responses.handler import Animation, Handler, Need
from oomph.responses.profile import Profile
from oomph.responses.response import Response, extended
from oomph.stage.palette import Palette
from oomph.stage.particles.styles import Styles
from oomph.stage.theme import Theme

DEEPEST_CHAIN = 8
MOST_EXTENDED = 32

Playable: TypeAlias = str | Response | Handler | Sequence[Handler | str]
"""A response or its name, a handler or its type's name, or a list of handlers and types' names."""
Versions: TypeAlias = Callable[[str], list[Response]]
"""Gives the versions of a response, from the bottom layer up."""


class BuiltIns(Protocol):
    """The presets, which are made only when they are first wanted."""

    response_names: tuple[str, ...]
    param_names: tuple[str, ...]
    profiles: Mapping[str, Profile]
    theme: Theme

    def use_theme(self, theme: Theme) -> None: ...

    def use_pixel_art(self, palette: Palette | None) -> None: ...

    def response(self, name: str) -> Response: ...


class Library:
    """Owns what is known by name."""

    def __init__(
        self, audio: Audio | None, built_ins: BuiltIns, handler_types: Iterable[type[Handler]]
    ) -> None:
        self.audio, self.built_ins = audio, built_ins
        self._built_in_names = frozenset(built_ins.response_names)
        self.responses: Registry[Response] = Registry()
        """As they were written. `response` gives one with what it extends filled in."""
        self.profiles: Registry[Profile] = Registry()
        for name, profile in built_ins.profiles.items():
            self.profiles.add_built_in(name, profile)
        self.themes: Registry[Theme] = Registry()
        """Its one name is "theme". Each has its palette as a list of colours."""
        self.handler_types = {cls.type_name(): cls for cls in handler_types}
        self.params: ParamStore = ParamStore() if audio is None else audio._engine.params
        self.params.used.update(built_ins.param_names)
        self.styles: Styles
        """The stage's particle styles, which the runtime hands over."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.built_ins.response_names, *self.responses)))

    def __contains__(self, name: str) -> bool:
        return name in self.responses or name in self._built_in_names

    def response(self, name: str) -> Response:
        if not isinstance(name, str):
            raise checks.wrong("response", "a name, or a Response([...]) of handlers", name)
        if (response := self.find(name)) is None:
            raise unknown("response", name, self.names)
        return response

    def find(self, name: str) -> Response | None:
        if (written := self.responses.get(name)) is None:
            return self.built_ins.response(name) if name in self._built_in_names else None
        is_whole = written.extends is None and not written.extra_handlers
        return written if is_whole else self._in_full(name, self.responses.layers.versions)

    def as_response(self, playable: Playable, *, endless: bool = False) -> Response:
        """With `endless`, a handler that is named by its type lasts until it is released."""
        if isinstance(playable, str):
            known = playable in self
            return (
                self.response(playable) if known else Response([self._handler(playable, endless)])
            )
        if isinstance(playable, Response):
            base = None if playable.extends is None else self.response(playable.extends)
            return extended(playable, base) if base or playable.extra_handlers else playable
        if isinstance(playable, Handler):
            return Response([playable])
        if isinstance(playable, list | tuple):
            return Response([self._listed(one) if type(one) is str else one for one in playable])
        raise checks.wrong("response", "a name, a Response, a handler or a list of them", playable)

    def finder(self, kind: str) -> Callable[[Any], object]:
        """The function that gives what a `Need` of this kind names, or raises if there is none."""
        if kind == "response":
            return self.response
        if kind == "style":
            return self.styles.find
        if kind == "bus":
            return self.check_bus
        if kind == "parameter":  # which need not exist yet, but may now be set with no warning
            return self.params.used.add
        if self.audio is None:
            return _not_needed
        if kind == "reverb":
            return self.audio._engine.zones.reverbs.checked
        return self.audio._engine.bank.get if kind == "sound" else self._music

    def provides(self, needs: Iterable[Need]) -> bool:
        try:
            for need in needs:
                self.finder(need.kind)(need.name)
        except OomphError:
            return False
        return True

    def register(self, name: str, response: Response) -> None:
        if not isinstance(name, str) or not name:
            raise checks.wrong("name", "some text", name)
        for need in needs_of(checks.instance("response", response, Response)):
            if need.kind in ("bus", "parameter"):  # the rest may be registered later
                self.finder(need.kind)(need.name)
        known, extends = self.responses.layers.versions, response.extends == name
        self.checker(lambda each: [*known(each), response] if each == name else known(each))(name)
        for part in (response, *response.handlers, *response.extra_handlers):
            for warning in clamped(part):
                warn(f"response {name!r}: {warning}")
            self.params.note(part)
        self.responses.register(name, response, extends=extends)

    def checker(self, versions: Versions) -> Callable[[str], object]:
        """A function that checks what a response extends, and that its chains end soon enough."""
        depths: dict[str, int] = {}

        def depth_below(path: list[str]) -> int:
            if (name := path[-1]) in path[:-1]:
                raise OomphError(f"a chain loops: {' -> '.join(path)}")
            if name not in depths and len(path) <= DEEPEST_CHAIN + 1:
                links = _chained_by(self._in_full(name, versions)) if versions(name) else []
                depths[name] = max((1 + depth_below([*path, link]) for link in links), default=0)
            if len(path) - 1 + depths.get(name, 0) > DEEPEST_CHAIN:
                raise OomphError(f"a chain is more than {DEEPEST_CHAIN} deep: {' -> '.join(path)}")
            return depths[name]

        return lambda name: depth_below([name])

    def register_handler(self, handler: type[Handler], name: str | None) -> None:
        if not (isinstance(handler, type) and issubclass(handler, Handler)):
            raise checks.wrong("handler", "a subclass of oomph.Handler", handler)
        base, method = (Animation, "draw") if issubclass(handler, Animation) else (Handler, "play")
        if getattr(handler, method) is getattr(base, method):
            raise OomphError(f"{handler.__name__} has no {method} method")
        name = handler.type_name() if name is None else checks.instance("name", name, str)
        self.handler_types[name.casefold()] = handler

    def check_bus(self, name: str) -> None:
        if self.audio is not None and name.casefold() not in ("master", *self.audio.buses):
            raise unknown("bus", name, self.audio.buses)

    def _in_full(self, name: str, versions: Versions) -> Response:
        """Follows `extends` down to a response that is whole, and applies each on the way back."""
        path, below, above = [name], versions(name), list[Response]()
        while below and (not above or above[-1].extends):
            above.append(below.pop())
            if (other := above[-1].extends) and other != path[-1]:
                if other in path or len(path) > MOST_EXTENDED:
                    how = "loops" if other in path else f"is more than {MOST_EXTENDED} deep"
                    raise OomphError(f"extends {how}: {' -> '.join([*path, other])}")
                path.append(other)
                below = versions(other)
        whole = None
        if last := above[-1].extends:
            if last not in self.built_ins.response_names:
                raise self._nothing_to_extend(last, versions)
            whole = self.built_ins.response(last)
        for each in reversed(above):
            whole = extended(each, whole) if whole or each.extra_handlers else each
        assert whole is not None
        return whole

    def _nothing_to_extend(self, name: str, versions: Versions) -> OomphError:
        if versions(name):
            return OomphError(f"{name!r} extends itself, but there is no earlier {name!r}")
        others = (known for known in self.names if known != name)
        return OomphError(f"it extends the unknown response {name!r}{hint(name, others)}")

    def _listed(self, name: str) -> Handler:
        if name.casefold() in self.handler_types:
            return self._handler(name, endless=False)
        if name in self:
            raise OomphError(f"{name!r} is a response; in a list, use handlers.Chain({name!r})")
        raise unknown("handler", name, self.handler_types)

    def _handler(self, name: str, endless: bool) -> Handler:
        if (cls := self.handler_types.get(name.casefold())) is None:
            raise OomphError(
                f"unknown response {name!r}{hint(name, (*self.names, *self.handler_types))}"
            )
        fields = fields_of(cls)
        if required := [field.name for field in fields.values() if field.required]:
            raise OomphError(
                f"unknown response {name!r}; the handler of that name needs a {required[0]}, "
                f"so play {cls.__name__}(...) itself"
            )
        options: dict[str, Any] = {"duration": None} if endless and "duration" in fields else {}
        return cls(**options)

    def _music(self, name: str) -> object:
        assert self.audio is not None
        registered = self.audio._engine.music.registered
        try:
            return registered.get(name) or self.audio._engine.bank.get(name)
        except OomphError as error:
            raise unknown("music", name, (*registered, *self.audio.names)) from error


def _not_needed(_: object) -> None:
    """With no audio, the handlers that name sounds are skipped."""


def _chained_by(response: Response) -> list[str]:
    """It is kept with the response, since each reload asks it of them all."""
    kept: dict[str, list[str]] = vars(response)
    if "_chained" not in kept:
        kept["_chained"] = [need.name for need in needs_of(response) if need.kind == "response"]
    return kept["_chained"]
