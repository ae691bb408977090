"""Parameters: the numbers and words by which sound and picture follow the game.

A `ParamStore` belongs to one game. Values are set in its `Scope`s, which nest: the game, a session,
a voice. `Params` is a scope as the game sees it, and `follower.Follower` is what reads one.
"""

from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any, Protocol, TypeAlias

import msgspec

from oomph.core import checks
from oomph.core.errors import OomphError, hint, warn
from oomph.data.by import BUILT_IN as BUILT_IN
from oomph.data.by import STREAK, By, Value, inputs_of, word_for
from oomph.data.definition import Definition, bys_in
from oomph.data.options import Names, Seconds
from oomph.data.registry import Registry

MOST_WARNINGS = 1000
_MOST_HINTS = 8  # each compares a name with all that are known
_LARGEST = 1e300  # the distance between two values must be finite too

Readers: TypeAlias = Mapping[str, Callable[[], float | None]]
"""How a scope finds each built-in parameter that it knows. None leaves it to the next scope out."""
Batched: TypeAlias = Callable[[list[Any]], object]


class Parameter(Definition, frozen=True, kw_only=True):
    """A number or a word that the game sets, and that a `By` follows."""

    range: tuple[float, float] | None = None
    """The lowest and highest number. One that is set beyond them is clamped."""
    values: Names = ()
    """Or else the words that it can be."""
    default: float | str | None = None
    """Its value until it is set. If left out: the first word, or the number nearest to 0."""
    glide: Seconds = 0.0
    """Seconds that a number takes to reach each new value."""

    def __post_init__(self) -> None:
        if self.values and self.range:
            raise OomphError("a parameter has a range or values, not both")
        if self.glide and (self.values or isinstance(self.default, str)):
            raise OomphError("glide is for numbers; there is nothing between two words")
        if self.range and self.range[0] > self.range[1]:
            raise checks.wrong("range", "given with its lower end first", list(self.range))
        if self.default is not None:
            clean = self.clean("default", self.default)
            if self.range and clean != self.default:
                raise checks.wrong("default", f"within the range {list(self.range)}", self.default)

    @property
    def at_rest(self) -> Value | None:
        """Its value until it is set."""
        if self.default is not None:
            return self.clean("default", self.default)
        return self.values[0] if self.values else self.range and self.clean("default", 0.0)

    def clean(self, name: str, value: Any) -> Value:
        """A value, clamped or in its declared spelling, or else an `OomphError`."""
        if self.values:
            for word in self.values:
                if isinstance(value, str) and word_for(word) == word_for(value):
                    return word
            raise OomphError(f"{name} cannot be {value!r:.80}{hint(value, self.values)}")
        if isinstance(value, str) and not (self.range or self.glide):
            return value
        if type(value) is not float or not -_LARGEST < value < _LARGEST:
            value = checks.number(name, int(value) if type(value) is bool else value)
            value = min(max(value, -_LARGEST), _LARGEST)
        return min(max(value, self.range[0]), self.range[1]) if self.range else value


_UNDECLARED = Parameter()


class Dependant(Protocol):
    def refresh(self) -> None: ...


class _Glide(msgspec.Struct):
    start: float
    seconds: float
    elapsed: float = 0.0


class ParamStore:
    """Owns a game's declarations, its outermost scope, the glides, and the followers to refresh.

    Whoever keeps the game's time calls `advance` once a frame. `refresh` may be called at any time.
    Neither does any work unless a parameter has changed, or a built-in one is being followed.
    """

    def __init__(self) -> None:
        self.declared: Registry[Parameter] = Registry()
        self.used: set[str] = set()
        """The names that some `By` follows."""
        self.stale: dict[Dependant, None] = {}
        self.polled: dict[Dependant, None] = {}
        """The followers of built-in parameters, which are read again in every frame."""
        self.groups: dict[object, Any] = {}
        """For each definition that is being followed, its followers."""
        self.batches: dict[Batched, list[Any]] = {}
        """What each function is to be called with, at the end of this refresh."""
        self.glides: dict[tuple[Scope, str], _Glide] = {}
        self.overrides: dict[str, Value] = {}
        """The editor's values, which win over those of every scope."""
        self.game = Scope(self, readers={"time_scale": self._time_scale})
        self.time_scales: list[Callable[[], float | None]] = []
        """That of each `Feel` that is being updated. The slowest counts."""
        self._warned: set[object] = set()
        self._hints_left = _MOST_HINTS

    def redeclared(self, changes: Mapping[str, Parameter | None]) -> None:
        """The game's value for each parameter stays, if the new declaration allows it."""
        for name, parameter in changes.items():
            if name in self.game.goals:
                try:
                    clean = (parameter or _UNDECLARED).clean(name, self.game.goals[name])
                except OomphError:
                    self.game.forget(name)
                else:
                    self.game.put(name, clean, glide=False)
            self.game.touch(name)

    def note_update(self, time_scale: Callable[[], float | None]) -> None:
        """A `Feel` is being updated. One that has not been since its last time no longer counts."""
        if time_scale in self.time_scales:
            del self.time_scales[: self.time_scales.index(time_scale) + 1]
        self.time_scales = [one for one in self.time_scales if one() is not None] + [time_scale]

    def _time_scale(self) -> float:
        return min((now for read in self.time_scales if (now := read()) is not None), default=1.0)

    def note(self, thing: Any) -> None:
        """Learns which parameters a definition follows, so that setting them does not warn."""
        self.used.update(by.param for by in bys_in(thing))

    def knows(self, name: str) -> bool:
        return name in self.declared or name in self.used

    def clean(self, given: Mapping[str, Any]) -> dict[str, Value]:
        """Checks some values, and changes nothing."""
        if not isinstance(given, Mapping):
            raise checks.wrong("params", 'a dict, such as {"rpm": 900}', given)
        return {name: self.clean_one(name, value) for name, value in given.items()}

    def clean_one(self, name: str, value: Any) -> Value:
        clean = self.fitted(name, value)
        if not self.knows(name) and self.first_time(name):
            advice, self._hints_left = "", self._hints_left - 1
            if self._hints_left >= 0:
                advice = hint(name, sorted((self.used - BUILT_IN) | self.declared.keys()))
            warn(f"nothing declares or uses the parameter {name!r}{advice}")
        return clean

    def fitted(self, name: str, value: Any) -> Value:
        """Like `clean_one`, but with no warning for a name that nothing uses."""
        check_name(name)
        return self.declared.get(name, _UNDECLARED).clean(name, value)

    def first_time(self, about: object) -> bool:
        """Whether to warn about something, which is done once."""
        if about in self._warned or len(self._warned) >= MOST_WARNINGS:
            return False
        self._warned.add(about)
        return True

    def advance(self, dt: float) -> None:
        """Moves each gliding parameter on by `dt` real seconds."""
        if not self.glides:
            return
        for (scope, name), glide in list(self.glides.items()):
            glide.elapsed += dt
            goal: Any = scope.goals[name]
            if glide.elapsed < glide.seconds - 1e-9:
                goal = glide.start + (goal - glide.start) * glide.elapsed / glide.seconds
            else:
                del self.glides[scope, name]
            scope.values[name] = goal
            scope.touch(name)

    def refresh(self) -> None:
        """Brings up to date every follower of something that has changed."""
        if not (self.stale or self.polled):
            return
        self.stale.update(self.polled)
        try:
            for _ in range(2):  # a group of followers may leave its members to be refreshed
                # One at a time, so that if one raises, the rest are still due.
                for dependant in list(self.stale):
                    if self.stale.pop(dependant, False) is None:
                        dependant.refresh()
        finally:
            while self.batches:
                function, items = self.batches.popitem()
                function(items)


class Scope:
    """The values set for the whole game, one session or one voice. The nearest scope wins."""

    __slots__ = ("dependants", "goals", "on_put", "parent", "readers", "store", "streak", "values")

    def __init__(
        self, store: ParamStore, parent: "Scope | None" = None, readers: Readers | None = None
    ) -> None:
        self.store, self.parent = store, parent
        self.readers = dict(readers or {})
        self.goals: dict[str, Value] = {}
        """What was set."""
        self.values: dict[str, Value] = {}
        """What is in force, which may be gliding toward that."""
        self.dependants: dict[str, dict[Dependant, None]] = {}
        """By name, those that follow it here or in a scope inside this one."""
        self.streak: float | None = None
        """That of its play. Any `streak` that the game sets or declares takes its place."""
        self.on_put: Callable[[str, Value | None], None] | None = None
        """Called with each new value before it is set, and with None before one is deleted."""

    def inner(
        self, values: Mapping[str, Any] | None = None, readers: Readers | None = None
    ) -> "Scope":
        """A scope inside this one. Its first values are checked, and do not glide."""
        scope = Scope(self.store, self, readers)
        if values is not None:
            scope.goals = self.store.clean(values)
            scope.values = dict(scope.goals)
        return scope

    def get(self, name: str) -> Value | None:
        """The value in force, or None if it has no value and no default."""
        if name in self.store.overrides:
            return self.store.overrides[name]
        scope: Scope | None = self
        while scope is not None:
            if name in scope.values:
                return scope.values[name]
            if name in scope.readers and (value := scope.readers[name]()) is not None:
                return value
            scope = scope.parent
        if name == STREAK and name not in self.store.declared:
            return next((each.streak for each in self.outward() if each.streak is not None), None)
        return self.store.declared.get(name, _UNDECLARED).at_rest

    def put(self, name: str, value: Value, *, glide: bool = True) -> None:
        """Sets a value that has been checked."""
        if glide and self.goals.get(name) == value:
            return
        if self.on_put:
            self.on_put(name, value)
        seconds = self.store.declared.get(name, _UNDECLARED).glide if glide else 0.0
        start = self.get(name) if seconds else None
        self.goals[name] = value
        if isinstance(start, float):
            self.values[name], self.store.glides[self, name] = start, _Glide(start, seconds)
        else:
            self.values[name] = value
            self.store.glides.pop((self, name), None)
            self.touch(name)

    def forget(self, name: str) -> None:
        """Lets the next scope out decide again."""
        if self.on_put:
            self.on_put(name, None)
        self.store.glides.pop((self, name), None)
        del self.goals[name], self.values[name]
        self.touch(name)

    def touch(self, name: str) -> None:
        if dependants := self.dependants.get(name):
            self.store.stale.update(dependants)

    def outward(self) -> Iterator["Scope"]:
        """This scope, and each that it is inside."""
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent


class Params(MutableMapping[str, Value]):
    """The parameters of the whole game, or of one session or voice, as a dict.

    A value is a number or a word; True and False count as 1 and 0. Reading gives what was last set
    here or further out, or else the default. `del` lets the value from further out apply again.
    """

    __slots__ = ("_scope",)

    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def declare(
        self,
        name: str,
        *,
        range: tuple[float, float] | None = None,
        values: Names = (),
        default: Value | None = None,
        glide: float = 0.0,
    ) -> None:
        """Describes a parameter for the whole game, as a file's `[params]` does. It is optional.

        A number is clamped to `range`, and takes `glide` seconds to reach each new value. A word
        must be one of `values`. `default` is its value until it is set.
        """
        parameter = Parameter(range=range, values=values, default=default, glide=glide)
        check_name(name)
        self._scope.store.declared.register(name, parameter)
        self._scope.store.redeclared({name: parameter})

    def __setitem__(self, name: str, value: Value) -> None:
        self._scope.put(name, self._scope.store.clean_one(name, value))

    def __getitem__(self, name: str) -> Value:
        for scope in self._scope.outward():
            if name in scope.goals:
                return scope.goals[name]
        if (value := self._scope.get(name)) is None:
            raise KeyError(name)
        return value

    def current(self, name: str) -> Value | None:
        """The value in force, which may still be gliding to the one that was set, or None."""
        return self._scope.get(name)

    def own(self, name: str) -> Value | None:
        """What a session or a voice has in place of the game's value, or None."""
        *inner, _game = self._scope.outward()
        return next((scope.goals[name] for scope in inner if name in scope.goals), None)

    def __delitem__(self, name: str) -> None:
        if name in self._scope.goals:
            self._scope.forget(name)
        elif name not in self:
            raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        names = [name for scope in self._scope.outward() for name in scope.goals]
        return filter(self.__contains__, dict.fromkeys([*self._scope.store.declared, *names]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"Params({dict(self)})"

    def update(self, values: Any = (), /, **more: Value) -> None:
        """Sets several or, if any of them is wrong, none."""
        for name, value in self._scope.store.clean(dict(values, **more)).items():
            self._scope.put(name, value)

    def clear(self) -> None:
        """Forgets every value that was set here."""
        for name in list(self._scope.goals):
            self._scope.forget(name)


def check_by(by: By, parameter: Parameter) -> None:
    """Refuses a `By` that its parameter, as declared, could never drive as it is written."""
    if parameter.values:
        known = set(map(word_for, parameter.values))
        for word in inputs_of(by):
            if not isinstance(word, str):
                raise OomphError(f"{by.param!r} holds words, so its map must be a table of them")
            if word not in known:
                raise OomphError(f"{by.param!r} is never {word!r}{hint(word, parameter.values)}")


def check_name(name: Any) -> None:
    """Refuses a name that a game cannot declare or set."""
    if not isinstance(name, str) or not name:
        raise checks.wrong("a parameter's name", "some text", name)
    if name in BUILT_IN:
        raise OomphError(f"{name!r} is a built-in parameter, which oomph works out by itself")
