"""The mixer's groups. A bus's gain is its owners' volumes multiplied, times its deepest duck."""

import math
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import Annotated, Any, TypeAlias

from msgspec import Meta

from oomph.audio.mixing.connection import Connection
from oomph.audio.mixing.contributions import Contributions, Pausers, owner_key, with_pauser
from oomph.audio.mixing.following import Following
from oomph.base import checks
from oomph.base.by import By
from oomph.base.convert import convert
from oomph.base.errors import OomphError, unknown
from oomph.base.params import Scope
from oomph.base.units import DECIBELS
from oomph.native import codes

_MAX_BUSES = 64
_DRY = ("master", "music", "ui")

BusGain: TypeAlias = Annotated[float, Meta(ge=0, le=2), DECIBELS]
Cutoff: TypeAlias = Annotated[float, Meta(ge=20)]


def bus_names(given: Iterable[str]) -> tuple[str, ...]:
    """The author's list, checked, in lower case, and with the master first."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise checks.wrong("buses", "a list of names", given)
    names = [checks.instance("a bus's name", name, str).casefold() for name in given]
    if len(set(names)) < len(names):
        raise OomphError(f"buses must have different names, whatever their case: {names}")
    names = [name for name in names if name != "master"]
    if not 1 <= len(names) <= _MAX_BUSES:
        raise OomphError(f"buses must have from 1 to {_MAX_BUSES} names, not {len(names)}")
    return ("master", *names)


def openness(cutoff: Any) -> float:
    """The mixer's scale for a low-pass: 0 at 20 Hz, and 1, which is no filter, from 20 kHz."""
    if cutoff is None:
        return 1.0
    return min(math.log(checks.number("cutoff", cutoff, 20.0) / 20, 1000), 1.0)


class Bus:
    """What Python knows of one bus: who holds each of its controls."""

    def __init__(self, index: int, name: str, parent: "Bus | None") -> None:
        self.index, self.name, self.parent = index, name, parent
        self.gain, self.openness = Contributions(), Contributions(combine=min)
        self.following = Following()
        self.pausers: Pausers = {}
        self.paused = False
        """Whether it or a bus above it has a pauser."""

    def lineage(self) -> list["Bus"]:
        """Itself, and each bus that its sound then passes through."""
        return [self, *self.parent.lineage()] if self.parent else [self]


class Buses:
    """Owns every bus, and keeps the mixer's copy of each in step."""

    def __init__(self, connection: Connection, names: tuple[str, ...], game: Scope) -> None:
        self._connection, self._game = connection, game
        self.master = Bus(codes.MASTER, names[0], None)
        others = [Bus(index, name, self.master) for index, name in enumerate(names) if index]
        self.by_name = {bus.name: bus for bus in (self.master, *others)}
        self._first = others[0]
        self.mono = False
        for bus in others:
            if bus.name not in _DRY:
                self.set_send(bus, 1.0, 0.0)

    def get(self, name: Any) -> Bus:
        bus = self.by_name.get(checks.instance("bus", name, str).casefold())
        if bus is None:
            raise unknown("bus", name, self.by_name)
        return bus

    def usual(self, name: str) -> Bus:
        """One of the default buses, or the first if the author's list has no such bus."""
        return self.by_name.get(name, self._first)

    def set_volume(self, bus: Bus, owner: object, volume: Any, fade: float) -> None:
        if not isinstance(volume, str | By):
            volume = min(max(checks.number("volume", volume), 0.0), 2.0)
        volume = convert(volume, BusGain, key="volume", live=True)
        apply = partial(self._contribute, bus, codes.BUS_GAIN, bus.gain, owner)
        self._set(bus, ("volume", owner_key(owner)), volume, apply, fade)

    def set_lowpass(self, bus: Bus, owner: object, cutoff: Any, fade: float) -> None:
        def apply(hertz: float | None, seconds: float) -> None:
            self._contribute(bus, codes.BUS_OPENNESS, bus.openness, owner, openness(hertz), seconds)

        cutoff = None if cutoff is None else convert(cutoff, Cutoff, key="cutoff", live=True)
        self._set(bus, ("cutoff", owner_key(owner)), cutoff, apply, fade)

    def set_send(self, bus: Bus, send: Any, fade: float) -> None:
        def apply(gain: float, seconds: float) -> None:
            self._send(bus, codes.BUS_SEND, 0, gain, self._connection.fade(seconds))

        if bus is self.master:
            raise OomphError("the master comes after the reverb; set the send of another bus")
        self._set(bus, "send", convert(send, BusGain, key="send", live=True), apply, fade)

    def set_paused(self, bus: Bus, owner: object, pauses: bool, fade: float) -> list[Bus]:
        """Returns the buses that this has paused or resumed."""
        frames, changed = self._connection.fade(fade), []
        with self._connection.together():
            bus.pausers = with_pauser(bus.pausers, owner, pauses)
            for each in self.by_name.values():
                paused = any(above.pausers for above in each.lineage())
                if paused != each.paused and self._send(each, codes.BUS_PAUSED, 0, paused, frames):
                    each.paused = paused
                    changed.append(each)
        return changed

    def set_mono(self, mono: bool) -> None:
        checks.instance("mono", mono, bool)
        self._send(self.master, codes.BUS_MONO, 0, mono, self._connection.declick)
        self.mono = mono

    def _set(
        self, bus: Bus, key: Hashable, value: Any, apply: Callable[[Any, float], None], fade: float
    ) -> None:
        self._connection.fade(fade)
        with self._connection.lock:
            bus.following.set(key, value, self._game, apply, fade)

    def _contribute(
        self, bus: Bus, code: int, control: Contributions, owner: object, value: float, fade: float
    ) -> None:
        frames = self._connection.fade(fade)
        control.set(owner, value, lambda ramp, to: self._send(bus, code, ramp, to, frames))

    def _send(self, bus: Bus, code: int, ramp: int, value: float, frames: int) -> bool:
        with self._connection.lock:
            return self._connection.mixer.set_bus(bus.index, code, ramp, value, frames)
