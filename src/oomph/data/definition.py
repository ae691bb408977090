"""The base of everything that an author describes: sounds, music, handlers, responses and more.

A definition is frozen and typed. Its options are checked as it is built, in one way for Python and
for data files, and the same annotations give the JSON Schema and the manual's tables. In a
`Parametric` one, a `By` may stand for any number or choice.
"""

import functools
import inspect
from collections.abc import Callable, Collection, Iterator
from typing import Any, ClassVar, Self, TypeVar

import msgspec
from msgspec.structs import force_setattr

from oomph.core.errors import OomphError
from oomph.data.by import By, Value, check_can_follow, inputs_of, value_at
from oomph.data.convert import FIXED, Table, fields_of, from_table, option_hint
from oomph.data.parsers import Parser

__all__ = [
    "FIXED",
    "Definition",
    "Parametric",
    "Parser",
    "bys_in",
    "copy_of",
    "fields_of",
    "followed",
    "from_table",
    "given_options",
    "needs_of",
    "plain_forms",
    "resolved",
]

_T = TypeVar("_T")
_construct: Any = msgspec.StructMeta.__call__


class _Checked(Table):
    """Reads each option that is given, and only those, before the definition is built."""

    _positional: tuple[str, ...]
    __match_args__ = property(lambda cls: cls._positional)  # type: ignore[literal-required]

    def __new__(
        mcls, name: str, bases: Any, body: dict[str, Any], positional: str = "", **config: Any
    ) -> Any:
        # msgspec cannot mix the two kinds of option in one class, and puts a redefined option in
        # its base's place. So it is given keywords only, and `_named` names the arguments.
        kw_only, config["kw_only"] = config.get("kw_only"), True
        cls: Any = super().__new__(mcls, name, bases, body, **config)
        if positional:
            own = [positional]
        elif kw_only:
            own = []
        else:
            own = [each for each in inspect.get_annotations(cls) if each in cls.__struct_fields__]
        inherited = [each for base in bases for each in getattr(base, "_positional", ())]
        cls._positional = tuple(dict.fromkeys(inherited + own))
        return cls

    @property
    def __signature__(cls) -> inspect.Signature:  # noqa: N805
        options = dict(super().__signature__.parameters)
        either = inspect.Parameter.POSITIONAL_OR_KEYWORD
        first = [options.pop(name).replace(kind=either) for name in cls._positional]
        return inspect.Signature([*first, *options.values()], __validate_parameters__=False)

    def __call__(cls, *args: Any, **keywords: Any) -> Any:  # noqa: N805
        fields = fields_of(cls)
        if args:
            keywords = _named(cls, args, keywords)
        for name, value in keywords.items():
            if (field := fields.get(name)) is None:
                raise OomphError(f"{cls.__name__} has no option {name!r}{option_hint(cls, name)}")
            parser = field.parser
            if type(value) is float and parser.between[0] < value < parser.between[1]:
                continue
            if value is not field.default:
                keywords[name] = parser.read(name, value)
        try:
            return cls.from_clean(keywords)
        except TypeError as error:
            raise OomphError(f"{cls.__name__}: {error}") from error

    def takes_by(cls) -> bool:  # noqa: N805
        return issubclass(cls, Parametric)

    def from_clean(cls, values: dict[str, Any]) -> Any:  # noqa: N805
        if written_defaults := _written_defaults(cls):
            values = written_defaults | {
                name: value
                for name, value in values.items()
                if value is not fields_of(cls)[name].default
            }
        for value in values.values():
            if (type(value) is By or type(value) is dict) and cls.takes_by() and bys_in(value):
                definition = _with_bys(cls, values)
                break
        else:
            definition = _construct(cls, **values)
        if "extends" in values and hasattr(cls, "_given"):
            vars(definition)["_given"] = tuple(values)
        return definition


class Definition(msgspec.Struct, metaclass=_Checked, frozen=True, repr_omit_defaults=True):
    """Options that are checked against their annotations, and cannot be changed afterwards.

    With the class keyword `positional="name"`, that one option may be given without its keyword.
    Write it first and leave out `kw_only`, so that a type checker agrees.
    """

    def __post_init__(self) -> None:
        """A subclass checks its options against each other here. None of them is a `By`."""

    def replace(self, **changes: Any) -> Self:
        """A copy with some options changed."""
        return type(self)(**msgspec.structs.asdict(self) | changes)


class Parametric(Definition, frozen=True, dict=True):
    """A definition in which a `By` may stand for any option that is not marked `FIXED`.

    Whoever plays it asks `followed`, and if there are any, reads from `resolved` or a `Follower`.
    """

    _lacks: ClassVar[Collection[str]] = ()
    """The built-in parameters that have no value where it plays."""
    _followed: ClassVar[tuple[str, ...]] = ()  # an instance with a By has its own
    _given: ClassVar[tuple[str, ...]] = ()  # and so has one with `extends`

    def __copy__(self) -> Self:
        return self

    def __replace__(self, **changes: Any) -> Self:
        return self.replace(**changes)


def followed(definition: Parametric) -> tuple[str, ...]:
    """The names of the options that have a `By`. It was worked out as the definition was built."""
    return definition._followed


def given_options(definition: Any) -> dict[str, Any]:
    """The options that a definition with `extends` sets, even if it sets them to their default."""
    return {name: getattr(definition, name) for name in definition._given}


def bys_in(thing: Any) -> list[By]:
    """The `By`s of a definition, a dict or a single value. A definition inside it has its own."""
    if type(thing) is By:
        return [thing]
    if isinstance(thing, Parametric) and thing._followed:
        return [by for name in thing._followed for by in bys_in(getattr(thing, name))]
    if type(thing) is dict:
        return [
            by for each in thing.values() if not isinstance(each, Parametric) for by in bys_in(each)
        ]
    return []


def resolved(thing: Any, value_of: Callable[[str], Value | None]) -> Any:
    """A definition, a dict or a single value, with what each `By` comes to now in its place."""
    if type(thing) is By:
        return value_at(thing, value_of(thing.param))
    if isinstance(thing, Parametric) and followed(thing):
        plain = copy_of(thing)
        for name in followed(thing):
            force_setattr(plain, name, resolved(getattr(thing, name), value_of))
        return plain
    if type(thing) is dict:
        return {
            name: each if isinstance(each, Parametric) else resolved(each, value_of)
            for name, each in thing.items()
        }
    return thing


def plain_forms(thing: _T) -> Iterator[_T]:
    """The thing itself or, if it has a `By`, what it comes to at every point and word of each."""
    if not (bys := bys_in(thing)) and type(thing) is not dict:
        yield thing
        return
    yield resolved(thing, lambda _: None)
    named = [(by.param, value) for by in bys for value in inputs_of(by)]
    for param, value in dict.fromkeys(named):
        yield resolved(thing, {param: value}.get)


def needs_of(definition: Any) -> list[Any]:
    """The kind and name of each thing that a definition names, however its parameters go."""
    if not hasattr(definition, "needs"):
        return []
    if not bys_in(definition):
        return list(definition.needs()) if getattr(definition, "enabled", True) else []
    forms = plain_forms(definition)
    return [need for form in forms if getattr(form, "enabled", True) for need in form.needs()]


def copy_of(definition: _T) -> _T:
    """A second object with the same options, which counts as having no `By`."""
    return msgspec.Struct.__copy__(definition)  # type: ignore[attr-defined, no-any-return]


def _with_bys(cls: Any, values: dict[str, Any]) -> Any:
    """Builds it at every point, so that `__post_init__` checks them all and never meets a `By`."""
    for name, value in values.items():
        check_can_follow(name, bys_in({name: value}), cls._lacks)
    definition, *_ = [_construct(cls, **form) for form in plain_forms(values)]
    names = tuple(name for name in values if bys_in({name: values[name]}))
    for name in names:
        force_setattr(definition, name, values[name])
    vars(definition)["_followed"] = names
    return definition


def _named(cls: Any, args: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    unnamed = cls._positional
    if len(args) > len(unnamed):
        only = f", except for {' and '.join(unnamed)}" if unnamed else ""
        raise OomphError(f"{cls.__name__} takes its options as keywords{only}")
    named = dict(zip(unnamed, args, strict=False), **keywords)
    if len(named) < len(args) + len(keywords):
        twice = next(name for name in unnamed if name in keywords)
        raise OomphError(f"{cls.__name__} is given {twice} twice")
    return named


@functools.lru_cache(maxsize=1024)
def _written_defaults(cls: Any) -> dict[str, Any]:
    """The clean value of each default that is written in a short form."""
    fields = [field for field in fields_of(cls).values() if type(field.default) is str]
    return {each.name: each.clean_default for each in fields if each.clean_default != each.default}
