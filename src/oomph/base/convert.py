"""Turns a file's plain values, or a call's keywords, into the typed definitions they describe.

The types are msgspec's, so one definition also gives the JSON Schema. The walk is done here
because authors need more than `msgspec.convert` gives: their own names in an error's key, the
nearest right word, any letter case, and no NaN.
"""

import contextlib
import functools
import math
import os
import re
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias, TypeVar, overload

import msgspec
from msgspec import inspect as types

from oomph.base import checks
from oomph.base.errors import OomphError, hint

MAX_DEPTH = 32

_T = TypeVar("_T")
_File: TypeAlias = str | os.PathLike[str] | None
_Hook: TypeAlias = Callable[[type, Any], Any] | None

_COLLECTIONS: dict[type, type] = {
    types.ListType: list,
    types.VarTupleType: tuple,
    types.TupleType: tuple,
    types.SetType: set,
    types.FrozenSetType: frozenset,
}


@overload
def convert(
    value: Any, type: type[_T], *, file: _File = None, key: str = "", dec_hook: _Hook = None
) -> _T: ...
@overload
def convert(
    value: Any, type: Any, *, file: _File = None, key: str = "", dec_hook: _Hook = None
) -> Any: ...
def convert(
    value: Any, type: Any, *, file: _File = None, key: str = "", dec_hook: _Hook = None
) -> Any:
    """`value` as a `type`, or an `OomphError` that names `file` and the dotted key under `key`.

    Keys, tags and literals match in any letter case; the keys of a `dict` stay as typed. An unknown
    key is always an error. A Struct that is already built passes as it is. `dec_hook(cls, value)`
    builds any class that msgspec does not know. What it or a `__post_init__` raises gains the key.
    """
    with located(file):
        return _Walk(dec_hook).value(value, _describe(type), key, 0)


@contextlib.contextmanager
def located(place: _File) -> Iterator[None]:
    """Puts a file or a key, if there is one, in front of an `OomphError` raised inside."""
    try:
        yield
    except OomphError as error:
        if place:
            error.args = (f"{os.fspath(place)}: {error}",)
        raise


def plain(value: Any, key: str, depth: int = 0) -> Any:
    """Checks a value of no set type: every number in it is finite, and it is not too deep."""
    _check_depth(key, depth)
    if isinstance(value, dict):
        for name, item in value.items():
            plain(item, dotted(key, name), depth + 1)
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            plain(item, f"{key}[{index}]", depth + 1)
    elif isinstance(value, float):
        checks.number(key or "the value", value)
    elif isinstance(value, int) and value.bit_length() > 64:
        raise OomphError(f"{key or 'the value'} is too large a number")
    return value


def dotted(key: str, name: object) -> str:
    """The key of `name` inside `key`, quoted if TOML would need that."""
    part = str(name)
    if not part.replace("_", "a").replace("-", "a").isalnum():
        part = repr(part)
    return f"{key}.{part}" if key else part


class _Walk:
    def __init__(self, dec_hook: _Hook) -> None:
        self._dec_hook = dec_hook

    def value(self, value: Any, kind: Any, key: str, depth: int) -> Any:
        _check_depth(key, depth)
        options = _options(kind)
        if value is None and types.NoneType() in options:
            return None
        if hasattr(value, "tolist") and not any(map(_takes_anything, options)):
            value = value.tolist()  # a numpy scalar or array
        fitting = [option for option in options if _fits(value, option)]
        name = key or "the value"
        if not fitting:
            expected = " or ".join(dict.fromkeys(map(_in_words, options)))
            raise checks.wrong(name, expected, value)
        match kind := fitting[0]:
            case types.StructType() if isinstance(value, Mapping):
                return self._struct(value, _tagged(value, fitting, key), key, depth + 1)
            case types.DictType():
                _check_length(value, kind, name)
                return {
                    self.value(entry, kind.key_type, f"a name in {name}", depth): self.value(
                        item, kind.value_type, dotted(key, entry), depth + 1
                    )
                    for entry, item in value.items()
                }
            case types.CollectionType() | types.TupleType():
                return self._collection(value, kind, key, depth + 1)
            case types.FloatType() | types.IntType():
                return _number(value, fitting, name)
            case types.LiteralType() | types.EnumType():
                return _choice(value, fitting, name)
            case types.StrType():
                _check_length(value, kind, name)
                if kind.pattern and not re.search(kind.pattern, value):
                    raise checks.wrong(name, f"text that matches {kind.pattern}", value)
            case types.CustomType() if not isinstance(value, kind.cls) and self._dec_hook:
                with _author_code(key):
                    try:
                        return self._dec_hook(kind.cls, value)
                    except NotImplementedError:
                        raise checks.wrong("it", _in_words(kind), value) from None
            case types.CustomType():
                return checks.instance(name, value, kind.cls)
            case types.AnyType():
                return plain(value, key, depth)
            case types.DataclassType() | types.NamedTupleType() | types.TypedDictType():
                with _author_code(key):
                    return msgspec.convert(plain(value, key), kind.cls, dec_hook=self._dec_hook)
        return value

    def _collection(self, items: Any, kind: Any, key: str, depth: int) -> Any:
        if isinstance(kind, types.TupleType):
            item_types = kind.item_types
        else:
            _check_length(items, kind, key or "the value")
            item_types = (kind.item_type,) * len(items)
        return _COLLECTIONS[type(kind)](
            self.value(item, item_type, f"{key}[{index}]", depth)
            for index, (item, item_type) in enumerate(zip(items, item_types, strict=True))
        )

    def _struct(self, table: Mapping[Any, Any], kind: Any, key: str, depth: int) -> Any:
        fields = {field.encode_name.casefold(): field for field in kind.fields}
        given: dict[str, Any] = {}
        for written, item in table.items():
            if field := fields.get(_folded(written)):
                clean = self.value(item, field.type, dotted(key, field.encode_name), depth)
                if field.name in given:
                    clean = _merged(given[field.name], clean, dotted(key, written))
                given[field.name] = clean
            elif _folded(written) != kind.tag_field:
                known = (field.encode_name for field in kind.fields)
                raise OomphError(f"unknown key {dotted(key, written)}{hint(written, known)}")
        for field in kind.fields:
            if field.required and field.name not in given:
                raise OomphError(f"{dotted(key, field.encode_name)} is missing")
        with _author_code(key):
            return kind.cls(**given)


@functools.lru_cache(maxsize=256)
def _describe(annotation: Any) -> types.Type:
    return types.type_info(annotation)


def _options(kind: Any) -> list[Any]:
    """The types that a union offers, or the one type, without their descriptions."""
    if isinstance(kind, types.Metadata):
        return _options(kind.type)
    if isinstance(kind, types.UnionType):
        return [option for member in kind.types for option in _options(member)]
    return [kind]


def _takes_anything(kind: Any) -> bool:
    return isinstance(kind, types.AnyType | types.CustomType)


def _fits(value: Any, kind: Any) -> bool:
    """Whether a value has the right shape for a type. This picks among a union's members."""
    match kind:
        case types.StructType():
            return isinstance(value, (Mapping, kind.cls))
        case types.FloatType() | types.IntType():
            return hasattr(value, "__float__") and not isinstance(value, bool)
        case types.BoolType():
            return isinstance(value, bool)
        case types.StrType():
            return isinstance(value, str)
        case types.BytesType():
            return isinstance(value, bytes)
        case types.DictType():
            return isinstance(value, Mapping)
        case types.TupleType():
            return isinstance(value, list | tuple) and len(value) == len(kind.item_types)
        case types.CollectionType():
            return isinstance(value, list | tuple | set | frozenset)
        case types.LiteralType() | types.EnumType():
            return any(_same_sort(value, word) or value is to for word, to in _words(kind))
    return hasattr(kind, "cls") or isinstance(kind, types.AnyType)


def _same_sort(value: Any, word: Any) -> bool:
    if type(word) is int:
        return type(value) in (int, float)
    return isinstance(value, type(word))


def _in_words(kind: Any) -> str:
    match kind:
        case types.LiteralType() | types.EnumType():
            return f"one of {', '.join(repr(word) for word, _ in _words(kind))}"
        case types.TupleType():
            return f"a list of {len(kind.item_types)}"
        case types.CollectionType():
            return "a list"
        case types.StructType() | types.DictType():
            return "a table"
        case types.CustomType():
            return f"a {kind.cls.__name__}"
    words = {"Float": "a number", "Int": "a whole number", "Str": "text", "Bool": "true or false"}
    name = type(kind).__name__.removesuffix("Type")
    return "left out" if name == "None" else words.get(name, name.lower())


def _tagged(table: Mapping[Any, Any], fitting: list[Any], key: str) -> Any:
    """The member of a union of Structs that a table's tag names."""
    structs = [kind for kind in fitting if isinstance(kind, types.StructType)]
    field = structs[0].tag_field
    written = [item for name, item in table.items() if field and _folded(name) == field]
    if not written and len(structs) == 1:
        return structs[0]
    if len(written) != 1:
        raise OomphError(f"{dotted(key, field)} is {'given twice' if written else 'missing'}")
    return _pick(written[0], [(kind.tag, kind) for kind in structs], dotted(key, field))


def _words(kind: Any) -> list[tuple[Any, Any]]:
    """What may be written for a literal or an enum, each with what it stands for."""
    if isinstance(kind, types.EnumType):
        return [(member.value, member) for member in kind.cls]
    return [(word, word) for word in getattr(kind, "values", ())]


def _choice(value: Any, fitting: list[Any], name: str) -> Any:
    return _pick(value, [pair for kind in fitting for pair in _words(kind)], name)


def _pick(value: Any, words: Iterable[tuple[Any, Any]], name: str) -> Any:
    known, folded = [], _folded(value)
    for word, meaning in words:
        if value is meaning or (_same_sort(value, word) and folded == _folded(word)):
            return meaning
        known.append(str(word))
    raise OomphError(f"{name} cannot be {reprlib.repr(value)}{hint(value, known)}")


def _folded(word: Any) -> Any:
    return word.casefold() if isinstance(word, str) else word


def _number(value: Any, fitting: list[Any], name: str) -> float:
    exact = types.IntType if isinstance(value, int) else types.FloatType
    kind = next((kind for kind in fitting if isinstance(kind, exact)), fitting[0])
    check = checks.whole if isinstance(kind, types.IntType) else checks.number
    bounds = {"low": kind.ge, "high": kind.le}
    clean = check(name, value, **{end: at for end, at in bounds.items() if at is not None})
    if kind.gt is not None and clean <= kind.gt:
        raise checks.wrong(name, f"more than {kind.gt:g}", value)
    if kind.lt is not None and clean >= kind.lt:
        raise checks.wrong(name, f"less than {kind.lt:g}", value)
    if kind.multiple_of and clean % kind.multiple_of:
        raise checks.wrong(name, f"a multiple of {kind.multiple_of:g}", value)
    return clean


def _check_length(value: Any, kind: Any, name: str) -> None:
    least, most = kind.min_length or 0, kind.max_length or math.inf
    if least and not value:
        raise OomphError(f"{name} must not be empty")
    if not least <= len(value) <= most:
        limit = f"at least {least}" if len(value) < least else f"at most {most}"
        raise OomphError(f"{name} must have a length of {limit}, not {len(value)}")


def _check_depth(key: str, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise OomphError(f"{key} is nested more than {MAX_DEPTH} levels deep")


def _merged(first: Any, second: Any, key: str) -> Any:
    """`[Sounds.a]` and `[sounds.b]` are two tables to TOML, and one to their author."""
    if isinstance(first, dict) and isinstance(second, dict) and first.keys().isdisjoint(second):
        return first | second
    raise OomphError(f"{key} is given twice, in different letter case")


@contextlib.contextmanager
def _author_code(key: str) -> Iterator[None]:
    """Around a hook or a `__post_init__`, which refuses a value in the ways that msgspec allows."""
    with located(key):
        try:
            yield
        except (TypeError, ValueError) as error:
            raise OomphError(str(error)) from error
