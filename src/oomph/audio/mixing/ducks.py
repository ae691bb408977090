"""Ducks and muffles: tokens that hold a bus down until they are released."""

from collections.abc import Callable
from typing import Self

from oomph.audio.mixing.connection import DUCK_SLOTS, Connection, Ids, owner_id


class Duck:
    """Holds a bus down. Call `release`, or use it in a `with` block.

    It is falsy, and holds nothing, if the mixer had no room for it.
    """

    def __init__(self, ducks: "Ducks", fade: int, owner: object) -> None:
        self._ducks, self._fade, self._owner = ducks, fade, owner
        self._id = 0
        self._held = False
        self.reason: str | None = None
        """Why it was refused, or None."""

    @property
    def active(self) -> bool:
        """True until it is released, or has faded back by itself."""
        self._ducks.collect()
        return self._held

    def release(self, *, fade: float | None = None) -> None:
        """Lets the bus back up over `fade` seconds, by default its own. Twice is harmless."""
        connection = self._ducks.connection
        frames = self._fade if fade is None else connection.fade(fade)
        with connection.lock:
            if self._held:
                self._held = False
                connection.mixer.release(self._id, frames)

    def __bool__(self) -> bool:
        return self.reason is None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()


class Ducks:
    def __init__(self, connection: Connection, collect: Callable[[], None]) -> None:
        self.connection = connection
        self.collect = collect
        """Learns from the mixer what has ended."""
        self.live: dict[int, Duck] = {}
        self.turned_away = 0
        self._ids = Ids(DUCK_SLOTS)

    def take(
        self,
        bus: int,
        scale: float,
        *,
        fade: float,
        release: float | None = None,
        hold: float | None = None,
        start: float | None = None,
        owner: object = None,
        voice: int = 0,
        muffles: bool = False,
    ) -> Duck:
        connection = self.connection
        attack = connection.fade(fade)
        duck = Duck(self, attack if release is None else connection.fade(release, "release"), owner)
        timing = {
            "start": 0 if start is None else connection.frames("start", start),
            "hold": 0 if hold is None else max(connection.frames("hold", hold), 1),
            "attack": attack,
            "release": duck._fade,
        }
        with connection.lock:
            free = self._ids.free
            if not free:
                self.collect()
            if connection.closed:
                duck.reason = "the audio is closed"
            elif not free:
                duck.reason = f"{DUCK_SLOTS} ducks are already held"
                self.turned_away += 1
            elif connection.mixer.duck(
                duck=free[-1],
                bus=bus,
                scale=scale,
                owner=owner_id(owner),
                voice=voice,
                muffles=muffles,
                **timing,
            ):
                duck._id, duck._held = free.pop(), True
                self.live[duck._id] = duck
            else:
                duck.reason = "the command queue is full"
        return duck

    def ended(self, duck_id: int) -> None:
        duck = self.live.pop(duck_id)
        duck._held, duck._owner = False, None
        self._ids.give_back(duck_id)
