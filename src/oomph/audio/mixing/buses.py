"""The mixer's groups. A bus's gain is its volume × the player's volume × its deepest duck."""

import math
from collections.abc import Iterable
from typing import Any

from oomph.audio.mixing.connection import Connection
from oomph.base import checks
from oomph.base.errors import OomphError, unknown
from oomph.native import codes

MASTER = 0
_MAX_BUSES = 64
_DRY = ("master", "music", "ui")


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


class Buses:
    def __init__(self, connection: Connection, names: tuple[str, ...]) -> None:
        self._connection, self.names = connection, names
        self.indices = {name: index for index, name in enumerate(names)}
        self.volumes = [1.0] * len(names)
        self.player_volumes = [1.0] * len(names)
        self.paused = [False] * len(names)
        self.mono = False
        for name in names:
            if name not in _DRY:
                self.set_send(name, 1.0, 0.0)

    def index(self, name: Any) -> int:
        index = self.indices.get(checks.instance("bus", name, str).casefold())
        if index is None:
            raise unknown("bus", name, self.names)
        return index

    def usual(self, name: str) -> int:
        """One of the default buses, or the first if the author's list has no such bus."""
        return self.indices.get(name, MASTER + 1)

    def set_volume(self, bus: str, volume: float, fade: float) -> None:
        self._set_level(codes.BUS_VOLUME, self.volumes, bus, volume, fade)

    def set_player_volume(self, bus: str, volume: float, fade: float) -> None:
        self._set_level(codes.BUS_PLAYER_VOLUME, self.player_volumes, bus, volume, fade)

    def set_send(self, bus: str, send: float, fade: float) -> None:
        if (index := self.index(bus)) == MASTER:
            raise OomphError("the master comes after the reverb; set the send of another bus")
        self._set(codes.BUS_SEND, index, checks.number("send", send, 0.0, 2.0), fade)

    def set_lowpass(self, bus: str, cutoff: float | None, fade: float) -> None:
        self._set(codes.BUS_OPENNESS, self.index(bus), openness(cutoff), fade)

    def set_paused(self, bus: str, paused: bool, fade: float) -> None:
        index = self.index(bus)
        with self._connection.together():
            for each in range(len(self.names)) if index == MASTER else [index]:
                self._set(codes.BUS_PAUSED, each, paused, fade)
                self.paused[each] = paused

    def set_mono(self, mono: bool) -> None:
        self._set(codes.MONO, MASTER, checks.instance("mono", mono, bool), 0.0)
        self.mono = mono

    def _set_level(
        self, setting: int, levels: list[float], bus: str, volume: float, fade: float
    ) -> None:
        index, volume = self.index(bus), min(max(checks.number("volume", volume), 0.0), 2.0)
        self._set(setting, index, volume, fade)
        levels[index] = volume

    def _set(self, setting: int, index: int, value: float, fade: float) -> None:
        frames = self._connection.fade(fade)
        with self._connection.lock:
            self._connection.mixer.set(setting, index, value, frames)
