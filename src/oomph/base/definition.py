"""The base of everything that an author describes: handlers, responses and profiles.

A definition is frozen and typed. Its fields are checked as it is built, in one way for Python and
for data files, and the same annotations give the JSON Schema and the manual's tables.
"""

import functools
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self

import msgspec

from oomph.base.convert import convert, dotted, located
from oomph.base.errors import OomphError, hint, listed


class Parser(msgspec.Struct, eq=False):
    """In `Annotated`, checks a field that has more forms than a plain type can describe."""

    read: Callable[[str, Any], Any]
    """Takes the field's name and value, and returns the clean value."""
    schema: dict[str, Any]


class Field(NamedTuple):
    annotation: Any
    default: Any
    parser: Parser | None
    plain: tuple[float, float] | None
    """The floats that need no closer look. A pulse builds its handlers anew each time."""

    @property
    def required(self) -> bool:
        return self.default is msgspec.NODEFAULT

    @property
    def spells_none(self) -> bool:
        """Whether a file writes None as "none": TOML has no null, and the default is a number."""
        optional = types.NoneType in typing.get_args(self.annotation)
        return optional and type(self.default) in (int, float)


class _Checked(msgspec.StructMeta):
    """Makes a wrong keyword an `OomphError` that suggests the right one."""

    def __call__(cls, *args: Any, **keywords: Any) -> Any:  # noqa: N805
        fields = fields_of(cls)
        for name in keywords:
            if name not in fields:
                raise OomphError(f"{cls.__name__} has no option {name!r}{_option_hint(cls, name)}")
        if args and len(args) > len(unnamed := getattr(cls, "__match_args__", ())):
            only = f", except for {' and '.join(unnamed)}" if unnamed else ""
            raise OomphError(f"{cls.__name__} takes its options as keywords{only}")
        try:
            return super().__call__(*args, **keywords)
        except TypeError as error:
            raise OomphError(f"{cls.__name__}: {error}") from error


class Definition(msgspec.Struct, metaclass=_Checked, frozen=True, repr_omit_defaults=True):
    def __post_init__(self) -> None:
        for name, field in fields_of(type(self)).items():
            value = getattr(self, name)
            # A default is taken as it is, unless it is a short form, such as "red" for a colour.
            if value is not field.default or (field.parser and type(value) is str):
                msgspec.structs.force_setattr(self, name, _read(field, name, value))

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return type(self)(**msgspec.structs.asdict(self) | changes)


@functools.lru_cache(maxsize=1024)
def fields_of(cls: Any) -> dict[str, Field]:
    fields = {}
    for field in msgspec.structs.fields(cls):
        made = field.default_factory is not msgspec.NODEFAULT
        default = field.default_factory() if made else field.default
        fields[field.name] = Field(field.type, default, _parser_in(field.type), _bounds(field.type))
    return fields


def from_table(
    cls: Any, table: Any, key: str, nested: Mapping[str, Callable[[Any, str], Any]] | None = None
) -> Any:
    """Builds a definition from a file's table. `nested` reads the fields that hold others."""
    fields, given = fields_of(cls), {}
    for written, value in convert(table, dict[str, Any], key=key).items():
        name, place = written.casefold(), dotted(key, written)
        if name not in fields:
            raise OomphError(f"unknown key {place}{_option_hint(cls, written)}")
        if name in given:
            raise OomphError(f"{place} is given twice, in different letter case")
        if isinstance(value, str) and value.casefold() == "none" and fields[name].spells_none:
            value = None
        read = (nested or {}).get(name)
        given[name] = read(value, place) if read else _read(fields[name], place, value)
    for name, field in fields.items():
        if field.required and name not in given:
            raise OomphError(f"{dotted(key, name)} is missing")
    with located(key):
        return cls(**given)


def _option_hint(cls: Any, name: str) -> str:
    """The nearest option, or else those that set this class apart from the rest of its family."""
    fields, family = fields_of(cls), cls.__mro__[cls.__mro__.index(Definition) - 1]
    own = [option for option in fields if option not in fields_of(family)]
    return hint(name, fields) or listed(own or fields)


def _read(field: Field, name: str, value: Any) -> Any:
    if field.plain and type(value) is float and field.plain[0] < value < field.plain[1]:
        return value
    if field.parser is not None:
        unset = value is None and field.default is None
        return None if unset else field.parser.read(name, value)
    try:
        return convert(value, field.annotation, key=name)
    except TypeError:  # msgspec cannot describe the type, which only Python code can then supply
        return value


def _parser_in(annotation: Any) -> Parser | None:
    if isinstance(annotation, Parser):
        return annotation
    members = typing.get_args(annotation)
    return next(filter(None, map(_parser_in, members)), None)


def _bounds(annotation: Any) -> tuple[float, float] | None:
    match typing.get_args(annotation):
        case (inner, types.NoneType):
            return _bounds(inner)
        case (kind, msgspec.Meta(ge=int() | float() as low, le=int() | float() as high) as meta):
            return (low, high) if kind is float and meta.multiple_of is None else None
    return None
