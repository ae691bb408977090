"""Import statements that are noted and not run, as `lazy from` is in Python 3.15.

Editors, type checkers and the tools that freeze a game all read import statements. So one list of
them serves those, and the program too.
"""

import builtins
import contextlib
import gc
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

_MANY_OBJECTS = 2000


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """For a large import, which makes many objects and no garbage.

    Each pass of the collector over them would also bring a full one nearer, which takes a frame.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            _age_new_objects()
            gc.enable()


def _age_new_objects() -> None:
    """Puts them in the oldest generation, or one of the game's frames would go through them all."""
    if gc.get_count()[0] < _MANY_OBJECTS:
        return
    if gc.get_freeze_count():  # which must stay frozen
        gc.collect(1)
    else:  # the same, without looking at any
        gc.freeze()
        gc.unfreeze()


class LazyImports:
    """In its block, `from module import name` only notes that `name` is in `module`.

    That applies to the one module whose globals it is given. Other threads import as usual.
    """

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._module_of: dict[str, str] = {}
        self._import: Any = builtins.__import__

    def __enter__(self) -> dict[str, str]:
        builtins.__import__ = self._note
        return self._module_of

    def __exit__(self, *_: object) -> None:
        builtins.__import__ = self._import
        for name in self._module_of:
            del self._namespace[name]

    def _note(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        if globals is not self._namespace:
            return self._import(name, globals, locals, fromlist, level)
        self._module_of |= dict.fromkeys(fromlist, name)
        return SimpleNamespace(**dict.fromkeys(fromlist))
