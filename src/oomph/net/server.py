"""The side that decides what players hear. It only sends, so no player can play through it."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeAlias, TypedDict, Unpack

import msgspec

from oomph.audio.spatial.hearing import Alert, noise_of
from oomph.base import checks
from oomph.base.convert import convert
from oomph.base.errors import OomphError
from oomph.base.events import Events, EventSource
from oomph.base.listener import Listener
from oomph.base.space import Position, Space
from oomph.feel import Feel, director_of
from oomph.net import wire
from oomph.responses.runtime.request import Replica, Send

_Send: TypeAlias = Callable[[bytes], object]


class PlayOptions(TypedDict, total=False):
    """The options of `Audio.play` that can travel."""

    volume: float
    speed: float
    fade_in: float
    loop: bool
    priority: int
    bus: str
    offset: float
    pan: float
    distance: float
    occlusion: bool
    seed: int


class ServerStats(msgspec.Struct):
    """Counts since the `Server` was made, one for each player that a message was meant for."""

    sent: int = 0
    failed: int = 0
    """The player was not connected, or their `send` raised or returned False."""
    last_error: str | None = None
    """What a `send` last raised."""


class Server(EventSource):
    """Tells clients which sounds and responses to play. It needs no device, window or sound files.

    Each call sends at once. With a `feel`, that one's plays of "server" and "predicted" responses
    go to every player, and `id_of(thing)` gives the int or string that stands for a target, source
    or instigator. `space` is the feel's, or `Space.Y_UP`.
    """

    def __init__(
        self,
        *,
        feel: Feel | None = None,
        id_of: Callable[[Any], int | str | None] | None = None,
        space: Space | None = None,
    ) -> None:
        if feel is None:
            if id_of is not None:
                raise OomphError("id_of is for the responses of a feel; pass feel= too")
            self._listener = Listener(Space.Y_UP if space is None else space)
        else:
            self._listener = checks.instance("feel", feel, Feel).listener
            if space not in (None, self._listener.space):
                raise OomphError("space differs from the feel's; give it to the Feel alone")
        if id_of is not None and not callable(id_of):
            raise checks.wrong("id_of", "a function", id_of)
        self._feel, self._id_of = feel, id_of
        self._sends: dict[Hashable, _Send] = {}
        self._events = Events()
        self.stats = ServerStats()
        if feel is not None:
            director_of(feel).replicators.append(self._prepare)

    @property
    def players(self) -> tuple[Hashable, ...]:
        return tuple(self._sends)

    def connect(self, player: Hashable, send: _Send) -> None:
        """Adds a player, or gives one a new `send(data)`, which must not wait."""
        if not callable(send):
            raise checks.wrong("send", "a function that takes bytes", send)
        self._sends[_checked(player)] = send

    def disconnect(self, player: Hashable) -> None:
        """Forgets a player. One who is not connected is ignored."""
        self._sends.pop(_checked(player), None)

    def broadcast(self, name: str, **options: Unpack[PlayOptions]) -> None:
        """Plays a sound for every player."""
        self._send(self._sound(name, options), self._sends.values())

    def play_for(
        self,
        player: Hashable,
        name: str,
        *,
        at: Position | None = None,
        **options: Unpack[PlayOptions],
    ) -> None:
        """Plays a sound for one player. If they have left, that is only counted."""
        message = self._sound(name, {"at": at, **options})
        self._send(message, [self._sends.get(_checked(player), _gone)])

    def broadcast_at(
        self, name: str, at: Position, *, alert: Alert | None = None, **options: Unpack[PlayOptions]
    ) -> None:
        """Plays a sound at a point, which each player hears from where they are.

        With an `alert`, the callbacks for `Noise` that were given to `on` run inside this call.
        """
        point = self._listener.locate(at, "at")
        if alert is not None:
            checks.instance("alert", alert, Alert)
        self._send(self._sound(name, {"at": point, **options}), self._sends.values())
        if alert is not None:
            space = self._listener.space
            self._events.send(noise_of(alert, name, point[: space.dimensions], space.unit))
            self._events.deliver()

    def stop(self, name: str, *, fade: float = 0.0) -> None:
        """Stops, for every player, the plays of a sound that this server started, such as loops."""
        self._send(convert({"name": name, "fade": fade}, wire.StopSound), self._sends.values())

    def close(self) -> None:
        """Forgets every player, and lets go of the feel."""
        self._sends.clear()
        if self._feel is not None:
            director_of(self._feel).replicators.remove(self._prepare)
            self._feel = None

    def _sound(self, name: str, options: Any) -> wire.PlaySound:
        if options.get("at") is not None:
            options["at"] = self._listener.locate(options["at"], "at")
        return convert({"name": name, **options}, wire.PlaySound)

    def _prepare(self, replica: Replica) -> Send:
        context = replica.context
        fields = {
            "name": replica.name,
            "seed": replica.seed,
            "key": replica.key,
            "at": context.at,
            "direction": context.direction,
            "normal": context.normal,
            "tag": context.tag,
            "magnitude": None if context.magnitude == 1 else context.magnitude,
            "intensity": None if context.intensity == 1 else context.intensity,
            "target": self._id(context.target),
            "source": self._id(context.source),
            "instigator": self._id(context.instigator),
        }
        message = convert(fields, wire.PlayResponse)

        def send(session: Any) -> None:
            message.seed = session.seed
            self._send(message, self._sends.values())

        return send

    def _id(self, thing: Any) -> Any:
        if thing is None or isinstance(thing, str) or hasattr(thing, "__index__"):
            return thing
        return self._id_of(thing) if self._id_of else None

    def _send(self, message: wire.Message, sends: Iterable[_Send]) -> None:
        data, failed = wire.encode(message), 0
        sends = tuple(sends)  # a send may disconnect its player
        for send in sends:
            try:
                if send(data) is False:
                    failed += 1
            except Exception as error:  # one broken connection must not cost the others their sound
                failed += 1
                self.stats.last_error = repr(error)
        self.stats.sent += len(sends) - failed
        self.stats.failed += failed


def _checked(player: Hashable) -> Hashable:
    try:
        hash(player)
    except TypeError:
        raise checks.wrong("player", "a name, a number or another dict key", player) from None
    return player


def _gone(data: bytes) -> None:
    raise LookupError("that player is not connected")
