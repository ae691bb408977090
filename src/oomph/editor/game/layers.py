"""Puts drafts in use in the game, between two layers of the editor's own.

The lower one keeps the last version of each entry that the editor has changed, so a name that the
game may still ask for never goes. The upper one has the mutes. No check sees either of them.
"""

import sys
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from oomph.core.errors import OomphError
from oomph.data.by import Value
from oomph.data.entries import DataFile
from oomph.data.params import Parameter
from oomph.data.registry import Layer, Layers
from oomph.feel import Feel
from oomph.responses.response import Response

_BELOW, _ABOVE = Path("below the game's layers"), Path("above the game's layers")
_ORDERS = {_BELOW: -2, _ABOVE: sys.maxsize}


def as_at_a_start(layers: Layers[Any]) -> Layers[Any]:
    """Without the editor's own."""
    return layers.with_files(dict.fromkeys(_ORDERS))


class _Forgiving(Parameter, frozen=True, kw_only=True, dict=True):
    """An edited parameter. The game may set it to what it no longer allows, and must go on."""

    def clean(self, name: str, value: Any) -> Value:
        try:
            return super().clean(name, value)
        except OomphError as error:
            vars(self)["report"](error)
            return self.at_rest or 0.0


class GameLayers:
    """Owns the editor's two layers. `report` takes an error that the game has been spared."""

    def __init__(self, feel: Feel, report: Callable[[Exception], None]) -> None:
        self._runtime, self._loader, self._report = feel._runtime, feel._files.loader, report
        self._muted: tuple[str | None, Collection[int]] = None, ()
        self._edited_params: set[str] = set()

    def install(self, drafts: Collection[DataFile], based_on: object) -> object:
        """Returns the files now in use, or None if the game has loaded one since the check."""
        loader = self._loader
        if based_on is not loader.files:
            return None
        changed = {
            title: {n for one in drafts for n in each.registry.changes(one.path, one.layer(title))}
            for title, each in loader.destinations.items()
        }
        self._edited_params |= changed.pop("params")
        self._runtime.params.used |= self._edited_params
        if drafts:
            self._keep(changed)  # what is about to go
            loader.install(*drafts, quietly=True)
            self._keep(changed)  # and what the game's own reload of a file would take away
            self._runtime.reloaded()
        self._forgive(self._edited_params)
        self.mute(*self._muted)
        return loader.files

    def mute(self, name: str | None, handlers: Collection[int]) -> None:
        """Leaves out some of one response's handlers. A negative index counts from the end."""
        library, self._muted = self._runtime.library, (name, handlers)
        self._set("responses", _ABOVE, {})
        if name is not None and handlers and name in library:
            whole = library.response(name).handlers
            heard = [
                one.replace(enabled=False) if at in handlers or at - len(whole) in handlers else one
                for at, one in enumerate(whole)
            ]
            self._set("responses", _ABOVE, {name: Response(heard, extends=name)})

    def close(self) -> None:
        self._forgive(())

    def _keep(self, changed: Mapping[str, set[str]]) -> None:
        for title, names in changed.items():
            registry, built_in, *_ = self._loader.destinations[title]
            real, kept = as_at_a_start(registry.layers), registry.layers.files.get(_BELOW)
            lowest = {
                name: versions[0]
                for name in names
                if name not in built_in and (versions := real.versions(name))
            }
            if lowest:
                self._set(title, _BELOW, {**(kept.entries if kept else {}), **lowest})

    def _forgive(self, names: Collection[str]) -> None:
        real, forgiving = as_at_a_start(self._runtime.params.declared.layers), {}
        for name in names:
            if declared := real.get(name):
                forgiving[name] = _Forgiving(**asdict(declared))
                vars(forgiving[name])["report"] = self._report
        self._set("params", _ABOVE, forgiving)

    def _set(self, title: str, which: Path, entries: Mapping[str, Any]) -> None:
        destination = self._loader.destinations[title]
        layer = Layer(_ORDERS[which], entries) if entries else None
        destination.changed(destination.registry.set_files({which: layer}))
