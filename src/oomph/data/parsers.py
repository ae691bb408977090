"""A `Parser` reads, describes and writes one kind of value. These are the basic ones.

msgspec can check these types too, but authors need more than it gives: their own names in an
error's key, the nearest right word, any letter case, and no NaN.
"""

import enum
import math
import re
import reprlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import msgspec
from msgspec import Meta

from oomph.core import checks
from oomph.core.errors import OomphError, hint, listed
from oomph.data.by import By, is_by, read_by, write_by
from oomph.data.keys import dotted, folded, plain
from oomph.data.units import Unit

Schema: TypeAlias = dict[str, Any]

KIND = "x-kind"
"""In a schema, the parser's `kind`. The editor picks a control by it, and the manual its words."""
BY_SCHEMA = {"$ref": "#/definitions/by", KIND: "by"}
NONE_SCHEMA = {"const": "none", KIND: "none"}
_FIT_BY_TYPE = str, int, float, bool, dict  # whether a list fits may depend on its length
_SCHEMA_LIMITS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum"}
_SCHEMA_LIMITS |= {"lt": "exclusiveMaximum", "multiple_of": "multipleOf"}


class UnwritableError(Exception):
    """A value that only Python can express, such as a function. Its message says what it is."""

    option = ""


def write_plain(value: Any) -> Any:
    """A value as TOML can store it, where its parser knows no shorter form."""
    match value:
        case None:
            return "none"
        case enum.Enum():
            return write_plain(value.value)
        case bool() | int() | str():
            return value
        case float():
            return float(f"{value:.6g}")  # so that 0.1 × 3 is written as 0.3
        case By():
            return write_by(value, write_plain)
        case Mapping():
            return {str(key): write_plain(each) for key, each in value.items()}
        case list() | tuple() | set() | frozenset():
            return [write_plain(each) for each in value]
    raise UnwritableError(f"a Python {type(value).__name__}")


class Parser(msgspec.Struct, eq=False):
    """In `Annotated`, it takes over an option that has more forms than a plain type describes."""

    read: Callable[[str, Any], Any]
    """Takes the option's key and its value, and returns the clean value."""
    schema: Schema
    """Its JSON Schema."""
    fits: Callable[[Any], bool] = lambda _: True
    """Whether a value has the right shape to be read. This picks among the members of a union."""
    words: str = ""
    """That shape, to follow "must be"."""
    gives: type | None = None
    """The type of the clean value, if it has just one."""
    between: tuple[float, float] = (0.0, 0.0)
    """A float strictly between these is clean as it is, which is the common case."""
    kind: str = ""
    """What sort of value it is, such as "number" or "color". A union has none."""
    write: Callable[[Any], Any] = write_plain
    """Takes a clean value, and returns what a data file would have for it."""

    def __post_init__(self) -> None:
        if self.kind:
            self.schema = self.schema | {KIND: self.kind}


def one_of(members: Sequence[Parser], *, optional: bool = False) -> Parser:
    """Reads with the first member that takes the value, or says what would have fitted."""
    if len(members) == 1 and not (optional or members[0].words):
        return members[0]
    words = " or ".join(dict.fromkeys(member.words for member in members if member.words))
    gives = [member.gives for member in members]
    # TOML has no null.
    spells_none = optional and str not in gives and (float in gives or int in gives)

    only_reader: dict[type, Callable[[str, Any], Any]] = {}

    def read(key: str, value: Any) -> Any:
        if optional and (value is None or (spells_none and _is_none(value))):
            return None
        if known := only_reader.get(type(value)):
            return known(key, value)
        if hasattr(value, "tolist") and not any(m.fits(value) and not m.gives for m in members):
            value = value.tolist()  # a numpy scalar or array
        fitting = [member for member in members if member.fits(value)]
        if len(fitting) == 1:
            if type(value) in _FIT_BY_TYPE:
                only_reader[type(value)] = fitting[0].read
            return fitting[0].read(key, value)
        refusals = []
        for member in sorted(fitting, key=lambda member: member.gives is not type(value)):
            try:
                return member.read(key, value)
            except OomphError as error:
                refusals.append(error)
        if refusals:
            raise refusals[0]
        raise checks.wrong(key or "the value", words + " or left out" * optional, value)

    def write(value: Any) -> Any:
        fitting = [member.write for member in members if value is not None and member.fits(value)]
        return (fitting[0] if fitting else write_plain)(value)

    forms = [member.schema for member in members] + [NONE_SCHEMA] * spells_none
    return Parser(
        read,
        forms[0] if len(forms) == 1 else {"anyOf": forms},
        lambda value: any(member.fits(value) for member in members),
        words,
        gives[0] if len(gives) == 1 else None,
        next((member.between for member in members if member.gives is float), (0.0, 0.0)),
        write=write,
    )


def or_by(parser: Parser) -> Parser:
    """Also takes a `By`, each of whose values must pass `parser`."""
    read, write = parser.read, parser.write
    return msgspec.structs.replace(
        parser,
        read=lambda key, value: read_by(key, value, read) if is_by(value) else read(key, value),
        schema={"anyOf": [parser.schema, BY_SCHEMA]},
        kind="",
        write=lambda value: write_by(value, write) if type(value) is By else write(value),
    )


def number(kind: type, limits: Meta, unit: Unit | None) -> Parser:
    """A finite float or an int, within its limits."""
    check = checks.whole if kind is int else checks.number
    low = max((end for end in (limits.ge, limits.gt) if end is not None), default=-checks.LARGEST)
    high = min((end for end in (limits.le, limits.lt) if end is not None), default=checks.LARGEST)
    plain_types = {int, kind}
    ends = {"low": limits.ge, "high": limits.le}
    closed = {end: at for end, at in ends.items() if at is not None}

    def read(key: str, value: Any) -> float:
        if type(value) in plain_types and low < value < high and not limits.multiple_of:
            return kind(value)  # type: ignore[no-any-return]
        name = key or "the value"
        if unit and isinstance(value, str):
            clean = unit.read(name, value, low, high)
        elif unit and type(value) in (int, float) and value < 0 <= low:
            advice = f'in {unit.symbol}, write "{value:g} {unit.symbol}"'
            raise OomphError(f"{name} must be from {low:g} to {high:g}, not {value:g}; {advice}")
        else:
            clean = check(name, value, **closed)
        if limits.gt is not None and clean <= limits.gt:
            raise checks.wrong(name, f"more than {limits.gt:g}", value)
        if limits.lt is not None and clean >= limits.lt:
            raise checks.wrong(name, f"less than {limits.lt:g}", value)
        if limits.multiple_of and clean % limits.multiple_of:
            raise checks.wrong(name, f"a multiple of {limits.multiple_of:g}", value)
        return clean

    def fits(value: Any) -> bool:
        if isinstance(value, str):
            return unit is not None
        return hasattr(value, "__float__") and not isinstance(value, bool)

    schema: Schema = {"type": "integer" if kind is int else "number", KIND: "number"}
    schema |= _given({word: getattr(limits, name) for name, word in _SCHEMA_LIMITS.items()})
    if unit:
        letters = "".join(f"[{letter.lower()}{letter.upper()}]" for letter in unit.symbol)
        written = {"type": "string", "pattern": f"{letters} *$", "examples": [unit.example]}
        schema = {"anyOf": [schema, written | {KIND: "unit"}]}
    between = (low, high) if kind is float and not limits.multiple_of else (0.0, 0.0)
    return Parser(
        read, schema, fits, "a whole number" if kind is int else "a number", kind, between
    )


def text(limits: Meta) -> Parser:
    """A string, within its limits."""

    def read(key: str, value: str) -> str:
        _check_length(key, value, limits)
        if limits.pattern and not re.search(limits.pattern, value):
            raise checks.wrong(key or "the value", f"text that matches {limits.pattern}", value)
        return value

    schema = {"type": "string", **_lengths("Length", limits), **_given({"pattern": limits.pattern})}
    return Parser(read, schema, lambda value: isinstance(value, str), "text", str, kind="text")


def choice(pairs: Sequence[tuple[Any, Any]]) -> Parser:
    """One of a few words or numbers, each paired with what it stands for."""

    def fits(value: Any) -> bool:
        return any(value is meaning or _same_sort(value, word) for word, meaning in pairs)

    def read(key: str, value: Any) -> Any:
        wanted = folded(value)
        for word, meaning in pairs:
            if value is meaning or (_same_sort(value, word) and wanted == folded(word)):
                return meaning
        choices = [str(word) for word, _ in pairs]
        advice = hint(value, choices) or listed(choices)
        raise OomphError(f"{key or 'the value'} cannot be {reprlib.repr(value)}{advice}")

    words = [word for word, _ in pairs]
    shape = f"one of {', '.join(map(repr, words))}"
    return Parser(read, {"enum": words}, fits, shape, str, kind="enum")


def many(kind: type, item: Parser, limits: Meta) -> Parser:
    """A list, tuple or set whose items are all of one kind."""

    def read(key: str, items: Any) -> Any:
        _check_length(key, items, limits)
        return kind([item.read(f"{key}[{index}]", each) for index, each in enumerate(items)])

    def fits(value: Any) -> bool:
        return isinstance(value, list | tuple | set | frozenset)

    def write(items: Any) -> list[Any]:
        return [item.write(each) for each in items]

    schema = {"type": "array", "items": item.schema, **_lengths("Items", limits)}
    return Parser(read, schema, fits, "a list", kind, kind="list", write=write)


def row(items: Sequence[Parser]) -> Parser:
    """A tuple with a parser for each place."""

    def read(key: str, values: Any) -> Any:
        return tuple([item.read(f"{key}[{at}]", values[at]) for at, item in enumerate(items)])

    def fits(value: Any) -> bool:
        return isinstance(value, list | tuple) and len(value) == len(items)

    schema = {"type": "array", "items": [item.schema for item in items]}
    schema |= {"minItems": len(items), "maxItems": len(items)}  # type: ignore[dict-item]
    return Parser(read, schema, fits, f"a list of {len(items)}", tuple, kind="list")


def table(name: Parser, item: Parser, limits: Meta) -> Parser:
    """A dict, whose names are the author's own and so stay as they are typed."""

    def read(key: str, given: Mapping[Any, Any]) -> Any:
        _check_length(key, given, limits)
        names = f"a name in {key or 'the table'}"
        return {name.read(names, one): item.read(dotted(key, one), given[one]) for one in given}

    def fits(value: Any) -> bool:
        return isinstance(value, Mapping)

    def write(given: Mapping[Any, Any]) -> dict[str, Any]:
        return {str(one): item.write(value) for one, value in given.items()}

    schema = {"type": "object", **_given({"additionalProperties": item.schema or None})}
    schema |= _lengths("Properties", limits)
    return Parser(read, schema, fits, "a table", dict, kind="map", write=write)


def instance(cls: type) -> Parser:
    """An object of a class, as it is."""
    return Parser(_as_it_is, {}, lambda value: isinstance(value, cls), f"a {cls.__name__}")


def _as_it_is(_key: str, value: Any) -> Any:
    return value


BOOLEAN = Parser(
    _as_it_is, {"type": "boolean"}, instance(bool).fits, "true or false", bool, kind="boolean"
)
ANYTHING = Parser(lambda key, value: plain(value, key), {})


def _is_none(value: Any) -> bool:
    return isinstance(value, str) and value.casefold() == "none"


def _same_sort(value: Any, word: Any) -> bool:
    return type(value) in (int, float) if type(word) is int else isinstance(value, type(word))


def _check_length(key: str, value: Any, limits: Meta) -> None:
    least, most = limits.min_length or 0, limits.max_length or math.inf
    if least and not value:
        raise OomphError(f"{key or 'the value'} must not be empty")
    if not least <= len(value) <= most:
        limit = f"at least {least}" if len(value) < least else f"at most {most}"
        raise OomphError(f"{key or 'the value'} must have a length of {limit}, not {len(value)}")


def _lengths(of: str, limits: Meta) -> Schema:
    return _given({f"min{of}": limits.min_length, f"max{of}": limits.max_length})


def _given(schema: Schema) -> Schema:
    return {word: value for word, value in schema.items() if value is not None}
