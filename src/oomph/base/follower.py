"""Keeps a definition's `By`s up to date while it plays."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from msgspec.structs import force_setattr

from oomph.base.by import By, Value, covers, inputs_of
from oomph.base.definition import Live, bys_in, copy_of, followed, resolved
from oomph.base.errors import hint, warn
from oomph.base.params import BUILT_IN, Scope

_T = TypeVar("_T")


class Follower(Generic[_T]):
    """Owns `now`: a definition, a dict or a single value, with a plain value for each `By`.

    A definition's `now` is always the same object, changed in place, so a handler that reads
    `self.amount` in every frame follows with no code of its own. The store's `refresh` changes it,
    and then calls `on_change`. The scope holds its followers until they are closed.
    """

    __slots__ = ("_bys", "_inputs", "_on_change", "_scope", "_source", "now")

    def __init__(
        self, source: _T, scope: Scope, on_change: Callable[[], object] | None = None
    ) -> None:
        self._scope, self._on_change = scope, on_change
        self._inputs: dict[str, Value | None] = {}
        self._open(source)
        now = resolved(source, self._inputs.get)
        self.now: _T = copy_of(now) if isinstance(source, Live) and now is source else now

    def switch(self, source: _T) -> None:
        """Takes every option of a new version of the definition, which is of the same class."""
        self.close()
        self._open(source)
        self._take(getattr(source, "__struct_fields__", ()))

    def refresh(self) -> None:
        get = self._scope.get
        inputs = {name: get(name) for name in self._inputs}
        if inputs != self._inputs:
            self._inputs, source = inputs, self._source
            self._take(followed(source) if isinstance(source, Live) else ())
            _warn_of_gaps(self._bys, inputs, self._scope)

    def close(self) -> None:
        """Stops following. `now` keeps its last values."""
        store = self._scope.store
        store.stale.pop(self, None)
        store.polled.pop(self, None)
        for scope in self._scope.outward():
            for name in self._inputs:
                scope.dependants.get(name, {}).pop(self, None)

    def _open(self, source: _T) -> None:
        store = self._scope.store
        self._source, self._bys = source, bys_in(source)
        self._inputs = _inputs_for(self._bys, self._scope)
        if not BUILT_IN.isdisjoint(self._inputs):
            store.polled[self] = None
        for scope in self._scope.outward():
            for name in self._inputs:
                scope.dependants.setdefault(name, {})[self] = None

    def _take(self, options: tuple[str, ...]) -> None:
        source: Any = self._source
        now: Any = self.now
        changed, value_of = False, self._inputs.get
        if isinstance(source, Live):
            for name in options:
                value = getattr(source, name)
                value = resolved(value, value_of) if name in followed(source) else value
                if value != getattr(now, name):
                    force_setattr(now, name, value)
                    changed = True
        else:
            self.now = resolved(source, value_of)
            changed = self.now != now
        if changed and self._on_change:
            self._on_change()


def read_once(source: _T, scope: Scope) -> _T:
    """What a definition, a dict or a single value comes to now, for whatever does not last."""
    now: _T = resolved(source, _inputs_for(bys_in(source), scope).get)
    return now


def _inputs_for(bys: list[By], scope: Scope) -> dict[str, Value | None]:
    inputs = {by.param: scope.get(by.param) for by in bys}
    scope.store.used.update(inputs)
    _warn_of_gaps(bys, inputs, scope)
    return inputs


def _warn_of_gaps(bys: list[By], inputs: dict[str, Value | None], scope: Scope) -> None:
    for by in bys:
        value = inputs[by.param]
        if value is None or covers(by, value):
            continue
        # A number that is matched against words may be new in every frame.
        if scope.store.first_time((by.param, value if isinstance(value, str) else None)):
            words = [word for word in inputs_of(by) if isinstance(word, str)]
            advice = f"and no default{hint(value, words)}" if words else "as it follows a number"
            warn(f"a By has nothing for {by.param} = {value!r:.80}, {advice}")
