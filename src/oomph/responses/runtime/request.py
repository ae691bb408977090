"""Turns the arguments of a play into a checked request, before anything is changed."""

import math
import zlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

import msgspec

from oomph.base import checks
from oomph.base.errors import OomphError
from oomph.responses.context import Context, resolved
from oomph.responses.response import Replication, Response
from oomph.responses.runtime.director import Director
from oomph.responses.runtime.plan import Request

Key: TypeAlias = int | str
Send: TypeAlias = Callable[[int], None]
"""Passes on a play that has been checked, once it has been made and its seed is known."""


class Replica(NamedTuple):
    """A play that other machines need to know of."""

    name: str
    mode: Replication
    context: Context
    seed: int
    key: Key | None


def replica_of(request: Request, key: Key | None) -> Replica | None:
    """None for a play that stays on this machine."""
    mode, context = request.response.replication, request.context
    if mode == "local" or not context.replicate or request.name is None or request.seed is None:
        return None
    return Replica(request.name, mode, context, request.seed, key)


def request_for(
    director: Director,
    response: str | Response,
    context: Context | None,
    fields: Any,
    seed: int | None = None,
    key: Key | None = None,
) -> Request:
    context = resolved(context, fields, director.listener)
    if key is not None and not isinstance(key, int | str):
        raise checks.wrong("key", "a whole number or text", key)
    if seed is not None:
        seed = checks.whole("seed", seed)
    request = director.library.request(response, context)
    if seed is None and key is not None:
        seed = key_seed(key)
    elif seed is None and request.response.replication != "local" and context.replicate:
        seed = director.next_seed
    request.seed = seed
    return request


def key_seed(key: Key) -> int:
    """A client that predicts a play and the server that confirms it both know only its key."""
    return zlib.crc32(ascii(key).encode())


def crowd(
    director: Director, response: str | Response, targets: Iterable[Any], fields: Any
) -> list[tuple[int, Request]]:
    """A request for each target, with its place in `targets`, in order of rank."""
    if isinstance(targets, str) or not isinstance(targets, Iterable):
        raise checks.wrong("targets", "a list of targets or contexts", targets)
    if "target" in fields:
        raise OomphError("play_many takes its targets as a list, not as target=")
    listener = director.listener
    given = [one if isinstance(one, Context) else Context(target=one) for one in targets]
    contexts = [resolved(context, fields, listener) for context in given]
    # The crowd is one play, as far as a cooldown goes.
    first = request_for(director, response, None, {})
    ready = not director.cooling(first)

    def rank(index: int) -> tuple[float, float]:
        at = contexts[index].at
        return -contexts[index].magnitude, math.inf if at is None else listener.distance_to(at)

    return [
        (index, msgspec.structs.replace(first, context=contexts[index], ignore_cooldown=ready))
        for index in sorted(range(len(contexts)), key=rank)
    ]
