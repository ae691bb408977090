"""The one walk from plain values, in a file or a call, to the typed definitions they describe.

Each annotation is turned into a `Parser` once. That checks every value from then on, and gives the
JSON Schema too.
"""

import dataclasses
import enum
import functools
import os
import types
import typing
from collections import abc
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, TypeVar, overload

import msgspec
from msgspec import Meta

from oomph.core.background import checkpoint
from oomph.core.errors import OomphError, hint, listed
from oomph.data import parsers
from oomph.data.keys import dotted, fold_keys, folded, located, plain, spelling, without_tag
from oomph.data.parsers import Parser, UnwritableError
from oomph.data.units import Unit

_T = TypeVar("_T")
_File: TypeAlias = str | os.PathLike[str] | None

FIXED = "fixed"
"""In `Annotated`, marks an option of a `Parametric` definition that cannot follow a parameter."""

_COLLECTIONS: dict[Any, type] = {
    **dict.fromkeys((list, abc.Sequence, abc.MutableSequence, abc.Collection), list),
    **dict.fromkeys((set, abc.Set, abc.MutableSet), set),
    frozenset: frozenset,
}


class Table(msgspec.StructMeta):
    """The metaclass of definitions, which have a say in how they are read."""

    def takes_by(cls) -> bool:  # noqa: N805
        """Whether a `By` may stand for its options."""
        raise NotImplementedError

    def from_clean(cls, values: dict[str, Any]) -> Any:  # noqa: N805
        """An instance, from values that have been read already."""
        raise NotImplementedError


class Field(NamedTuple):
    """One option of a definition."""

    name: str
    annotation: Any
    default: Any
    parser: Parser

    @property
    def required(self) -> bool:
        return self.default is msgspec.NODEFAULT

    @property
    def clean_default(self) -> Any:
        """A default may be written in a short form, such as "red" for a colour."""
        is_short = type(self.default) is str and self.default and self.parser.fits(self.default)
        return self.parser.read(self.name, self.default) if is_short else self.default


@overload
def convert(
    value: Any, type: type[_T], *, file: _File = None, key: str = "", live: bool = False
) -> _T: ...
@overload
def convert(
    value: Any, type: Any, *, file: _File = None, key: str = "", live: bool = False
) -> Any: ...
def convert(value: Any, type: Any, *, file: _File = None, key: str = "", live: bool = False) -> Any:
    """`value` as a `type`, or an `OomphError` that names `file` and the dotted key under `key`.

    Keys, tags and literals match in any letter case; the keys of a `dict` stay as typed. An unknown
    key is always an error. A definition that is already built passes as it is. With `live`, the
    value may be a `By`.
    """
    read = _cached_parser(type, live).read
    if file is None:
        return read(key, value)
    with located(file):
        return read(key, value)


def from_table(
    cls: Any, table: Any, key: str, nested: Mapping[str, Callable[[Any, str], Any]] | None = None
) -> Any:
    """Builds a definition from a file's table. `nested` first builds the options it names."""
    if type(table) is not dict and not isinstance(table, Mapping):
        return convert(table, cls, key=key)
    checkpoint()
    fields, given = _fields_by_key(cls), {}
    as_listed = table.keys() <= fields.keys()
    for written, value in table.items() if as_listed else fold_keys(table, key).values():
        if (field := fields.get(written) or fields.get(folded(written))) is None:
            raise OomphError(f"unknown key {dotted(key, written)}{option_hint(cls, written)}")
        place = f"{key}.{written}" if key else written
        if nested and field.name in nested:
            value = nested[field.name](value, place)
        given[field.name] = field.parser.read(place, value)
    for name in _required(cls):
        if name not in given:
            raise OomphError(f"{dotted(key, name)} is missing")
    return _built(key, cls.from_clean if isinstance(cls, Table) else lambda x: cls(**x), given)


def to_table(
    definition: Any, nested: Mapping[str, Callable[[Any], Any]] | None = None
) -> dict[str, Any]:
    """The reverse of `from_table`. Options that have their default are left out."""
    cls: Any = type(definition)
    config = cls.__struct_config__
    table = {config.tag_field: config.tag} if config.tag_field else {}
    for name, field in fields_of(cls).items():
        value, default = getattr(definition, name), field.clean_default
        is_given = name in getattr(definition, "_given", ())
        if is_given or type(value) is not type(default) or value != default:
            try:
                table[name] = (nested or {}).get(name, field.parser.write)(value)
            except UnwritableError as error:
                error.option = error.option or name
                raise
    return table


@functools.lru_cache(maxsize=1024)
def fields_of(cls: Any) -> dict[str, Field]:
    """The options of a definition, or of any Struct. Those that need no keyword come first."""
    fields, live = {}, _takes_by(cls)
    base = cls.__mro__[1]
    inherited = fields_of(base) if isinstance(base, Table) and _takes_by(base) == live else {}
    for field in msgspec.structs.fields(cls):
        made = field.default_factory is not msgspec.NODEFAULT
        default = field.default_factory() if made else field.default
        known = inherited.get(field.name)  # most of a handler's options are
        parser = known.parser if known and known.annotation is field.type else None
        parser = parser or parser_for(field.type, live)
        fields[field.name] = Field(field.name, field.type, default, parser)
    return {name: fields[name] for name in cls.__match_args__} | fields


def option_hint(cls: Any, name: Any) -> str:
    """The nearest option, or else all of them. Those that every class of a family has come last."""
    fields = fields_of(cls)
    family = [base for base in cls.__mro__[1:] if _is_struct(base) and base.__struct_fields__]
    common = family[-1].__struct_fields__ if family else ()
    return hint(name, fields) or listed(sorted(fields, key=common.__contains__))


def parser_for(annotation: Any, live: bool = False) -> Parser:
    """Reads what an annotation describes. With `live`, a `By` may stand for a number or choice."""
    members = _members(annotation, ())
    live = live and not any(FIXED in marks for _, marks in members)
    optional = any(kind is types.NoneType for kind, _ in members)
    structs = [kind for kind, marks in members if _is_struct(kind) and not _own_parser(marks)]
    found = [_structs(structs)] if structs else []
    found += [
        _own_parser(marks) or _single(kind, marks, live)
        for kind, marks in members
        if kind is not types.NoneType and kind not in structs
    ]
    parser = parsers.one_of(found or [parsers.choice([(None, None)])], optional=optional)
    # Where a dict or anything at all may be written, the key "by" is the author's own.
    open_ended = any(each.gives is dict or not each.schema for each in found)
    only_tables = bool(structs) and len(found) == 1
    return parsers.or_by(parser) if live and not (open_ended or only_tables) else parser


_cached_parser = functools.lru_cache(maxsize=256)(parser_for)


def _members(annotation: Any, marks: tuple[Any, ...]) -> list[tuple[Any, tuple[Any, ...]]]:
    """The types that a union offers, or the one type, each with what `Annotated` says of it."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        marks = (*arguments[1:], *marks)
        return [(Any, marks)] if _own_parser(marks) else _members(arguments[0], marks)
    if origin in (typing.Union, types.UnionType, typing.Final):
        return [member for each in arguments for member in _members(each, marks)]
    for alias in ("__supertype__", "__value__"):  # a NewType, or a `type` statement
        if hasattr(annotation, alias):
            return _members(getattr(annotation, alias), marks)
    return [(types.NoneType if annotation is None else annotation, marks)]


def _single(kind: Any, marks: tuple[Any, ...], live: bool) -> Parser:
    origin, arguments = typing.get_origin(kind) or kind, typing.get_args(kind)
    limits = _limits(marks)
    if kind in (int, float):
        return parsers.number(kind, limits, next((m for m in marks if isinstance(m, Unit)), None))
    if kind is str:
        return parsers.text(limits)
    if kind is bool:
        return parsers.BOOLEAN
    if origin is Literal:
        return parsers.choice([(word, word) for word in arguments])
    if isinstance(kind, enum.EnumType):
        return parsers.choice([(each.value, each) for each in kind])  # type: ignore[var-annotated]
    if origin is tuple and arguments and arguments[-1] is not ...:
        return parsers.row([parser_for(each) for each in arguments])
    if origin is tuple or origin in _COLLECTIONS:
        item = parser_for(arguments[0] if arguments else Any)
        return parsers.many(_COLLECTIONS.get(origin, tuple), item, limits)
    if origin in (dict, abc.Mapping, abc.MutableMapping):
        name, value = arguments or (Any, Any)
        return parsers.table(parser_for(name), parser_for(value, live), limits)
    if (
        dataclasses.is_dataclass(origin)
        or typing.is_typeddict(origin)
        or hasattr(origin, "_fields")
    ):
        return _record(kind, origin)
    if (
        isinstance(origin, type)
        and origin is not Any
        and not getattr(origin, "_is_protocol", False)
    ):
        return parsers.instance(origin)
    return parsers.ANYTHING


def _structs(classes: Sequence[Any]) -> Parser:
    """A definition, or one of several that are told apart by their tag, as in `type = "echo"`."""
    tag = classes[0].__struct_config__.tag_field
    by_tag = parsers.choice([(cls.__struct_config__.tag, cls) for cls in classes])

    def read(key: str, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return value
        if tag and (len(classes) > 1 or spelling(value, tag) in value):
            name, options = without_tag(value, tag, key)
            return from_table(by_tag.read(dotted(key, tag), name), options, key)
        return from_table(classes[0], value, key)

    def fits(value: Any) -> bool:
        return isinstance(value, (Mapping, *classes))

    return Parser(read, {"$tables": classes}, fits, "a table", write=to_table)


def _record(kind: Any, cls: Any) -> Parser:
    """A game's own dataclass, NamedTuple or TypedDict, which msgspec knows how to build."""

    def read(key: str, value: Any) -> Any:
        if type(value) is cls:
            return value
        return _built(key, lambda given: msgspec.convert(plain(given, ""), kind), value)

    return Parser(read, {})


def _built(key: str, build: Callable[[Any], Any], given: Any) -> Any:
    """A `__post_init__` may refuse a value in any of the ways that msgspec allows."""
    try:
        return build(given)
    except (OomphError, TypeError, ValueError, msgspec.ValidationError) as error:
        with located(key):
            if isinstance(error, OomphError):
                raise
            raise OomphError(str(error)) from error


def _limits(marks: tuple[Any, ...]) -> Meta:
    names = ("ge", "gt", "le", "lt", "multiple_of", "pattern", "min_length", "max_length")
    pairs = [(name, getattr(m, name)) for m in marks if isinstance(m, Meta) for name in names]
    return Meta(**{name: limit for name, limit in pairs if limit is not None})


def _own_parser(marks: tuple[Any, ...]) -> Parser | None:
    return next((mark for mark in reversed(marks) if isinstance(mark, Parser)), None)


def _takes_by(cls: Any) -> bool:
    return isinstance(cls, Table) and cls.takes_by()


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, msgspec.StructMeta)


@functools.lru_cache(maxsize=1024)
def _fields_by_key(cls: Any) -> dict[str, Field]:
    keys = zip(cls.__struct_encode_fields__, cls.__struct_fields__, strict=True)
    return {folded(key): fields_of(cls)[name] for key, name in keys}


@functools.lru_cache(maxsize=1024)
def _required(cls: Any) -> list[str]:
    return [name for name, field in fields_of(cls).items() if field.required]
