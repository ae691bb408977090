"""What travels: one byte of version, then one MessagePack array of names and numbers.

Every field has a type and limits, so decoding a message also checks it, and NaN fails every limit.
Fields are in the order of how often they are used, since unused ones at the end are left off.
"""

from typing import Annotated, TypeAlias

import msgspec
from msgspec import Meta

from oomph.audio.sounds.sound import Time
from oomph.base.options import Gain, Speed
from oomph.responses.options import Amount

VERSION = 1
MAX_BYTES = 2048
LARGEST = 3e14  # three of these add up to a position that a listener takes

Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=64)]
Id: TypeAlias = (
    Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | Annotated[str, Meta(max_length=64)]
)
_Seed: TypeAlias = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
_Length: TypeAlias = Annotated[float, Meta(ge=0, le=LARGEST)]
_Coordinate: TypeAlias = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
_Vector: TypeAlias = tuple[_Coordinate, _Coordinate, _Coordinate]


class _Message(msgspec.Struct, array_like=True, forbid_unknown_fields=True):
    name: Name


class PlaySound(_Message, tag=0):
    """The fields after `name` are keywords of `Audio.play`."""

    at: _Vector | None = None
    volume: Gain | None = None
    speed: Speed | None = None
    occlusion: bool | None = None
    priority: Annotated[int, Meta(ge=1, le=4)] | None = None
    loop: bool | None = None
    fade_in: Time | None = None
    seed: _Seed | None = None
    bus: Name | None = None
    offset: Time | None = None
    pan: Annotated[float, Meta(ge=-1, le=1)] | None = None
    distance: _Length | None = None


class StopSound(_Message, tag=1):
    fade: Time


class PlayResponse(_Message, tag=2):
    """The fields after `name` are keywords of `Feel.play`."""

    seed: _Seed
    at: _Vector | None = None
    target: Id | None = None
    key: Id | None = None
    magnitude: _Length | None = None
    intensity: Amount | None = None
    direction: _Vector | None = None
    normal: _Vector | None = None
    source: Id | None = None
    instigator: Id | None = None
    tag: Annotated[str, Meta(max_length=64)] | None = None


Message: TypeAlias = PlaySound | StopSound | PlayResponse

_decode = msgspec.msgpack.Decoder(Message).decode


def encode(message: Message) -> bytes:
    fields = [message.__struct_config__.tag, *map(_shortest, msgspec.structs.astuple(message))]
    while fields[-1] is None:
        fields.pop()
    return bytes([VERSION]) + msgspec.msgpack.encode(fields)


def decode(data: bytes | bytearray | memoryview) -> Message | str:
    """The message, or the reason why it is none."""
    if len(data) > MAX_BYTES:
        return "too large"
    if data and data[0] != VERSION:
        return "unknown version"
    try:
        message: Message = _decode(data[1:])
    except (msgspec.DecodeError, UnicodeDecodeError):
        return "malformed"
    return message


def keywords(message: PlaySound | PlayResponse) -> dict[str, object]:
    """The fields that were given, but for the name."""
    given = zip(message.__struct_fields__[1:], msgspec.structs.astuple(message)[1:], strict=True)
    return {field: value for field, value in given if value is not None}


def _shortest(value: object) -> object:
    """A float always takes nine bytes, and a small whole number takes one."""
    if isinstance(value, tuple):
        return tuple(map(_shortest, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value
