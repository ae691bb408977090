"""The types that definitions are annotated with. Each carries its own limits."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta

from oomph.base import checks, curves
from oomph.base.definition import Parser
from oomph.base.errors import hint, listed
from oomph.base.space import Point, normalised, to_point
from oomph.stage import frame

STRONGEST = 1000.0

Seconds: TypeAlias = Annotated[float, Meta(ge=0, le=86_400)]
Fraction: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
Amount: TypeAlias = Annotated[float, Meta(ge=0, le=STRONGEST)]
Length: TypeAlias = Annotated[float, Meta(ge=0, le=1e9)]
Hertz: TypeAlias = Annotated[float, Meta(gt=0, le=1000)]
Degrees: TypeAlias = Annotated[float, Meta(ge=-36_000, le=36_000)]
Kind: TypeAlias = Literal[
    "audio", "haptics", "camera", "post", "particles", "time", "target", "gameplay"
]

_NAMED_COLORS = {
    "black": "#000000",
    "white": "#ffffff",
    "red": "#ff0000",
    "green": "#00ff00",
    "blue": "#0000ff",
    "yellow": "#ffff00",
    "cyan": "#00ffff",
    "magenta": "#ff00ff",
    "orange": "#ffa500",
}


def _read_color(name: str, value: Any) -> frame.Color:
    forms = 'red, green and blue from 0 to 1 (or to 255), or text such as "#ff8800"'
    if isinstance(value, str):
        text = _NAMED_COLORS.get(value.casefold(), value)
        if not re.fullmatch("#([0-9a-fA-F]{3}){1,2}", text):
            error = checks.wrong(name, forms, value)
            raise type(error)(f"{error}{hint(value, _NAMED_COLORS) or listed(_NAMED_COLORS)}")
        digits = text[1:] if len(text) == 7 else "".join(digit * 2 for digit in text[1:])
        parts = [part / 255 for part in bytes.fromhex(digits)]
    elif hasattr(value, "__len__") and len(value) in (3, 4):  # engines' colours carry an alpha
        parts = [checks.number(name, part, 0.0, 255.0) for part in list(value)[:3]]
        if max(parts) > 1:
            if not all(part.is_integer() for part in parts):
                raise checks.wrong(name, forms, value)
            parts = [part / 255 for part in parts]
    else:
        raise checks.wrong(name, forms, value)
    return parts[0], parts[1], parts[2]


def _read_colors(name: str, value: Any) -> tuple[frame.Color, ...]:
    if not isinstance(value, list | tuple) or not value or isinstance(value[0], int | float):
        return (_read_color(name, value),)
    return tuple(_read_color(f"{name}[{index}]", color) for index, color in enumerate(value))


def _read_names(name: str, value: Any) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list | tuple | set | frozenset):
        raise checks.wrong(name, "a name, or a list of them", value)
    for one in names:
        if not isinstance(one, str) or not one:
            raise checks.wrong(f"each of {name}", "a name", one)
    return tuple(names if isinstance(names, list | tuple) else sorted(names))


def _read_some_names(name: str, value: Any) -> tuple[str, ...]:
    if names := _read_names(name, value):
        return names
    raise checks.wrong(name, "a name, or a list of at least one", value)


def _read_range(name: str, value: Any) -> tuple[float, float]:
    ends = value if isinstance(value, list | tuple) and len(value) == 2 else (value, value)
    low, high = (checks.number(name, end, 0.0, 1e9) for end in ends)
    if low > high:
        raise checks.wrong(name, "a number, or a range with its lower end first", value)
    return low, high


def _read_direction(name: str, value: Any) -> Point:
    point = to_point(value, name)
    if normalised(point) is None:
        raise checks.wrong(name, "a direction with some length", value)
    return point


def _list_of(item: dict[str, Any], least: int = 0, most: int | None = None) -> dict[str, Any]:
    return {"type": "array", "items": item, "minItems": least} | (
        {"maxItems": most} if most else {}
    )


def _parser(read: Any, title: str, *forms: dict[str, Any]) -> Parser:
    return Parser(read, {"title": title, "anyOf": list(forms)})


_NUMBER, _POSITIVE, _TEXT = {"type": "number"}, {"type": "number", "minimum": 0}, {"type": "string"}
_PAIR, _EASING = _list_of(_POSITIVE, 2, 2), {"enum": list(curves.EASINGS)}
_COLOR = _parser(_read_color, "a colour", _TEXT, _list_of(_POSITIVE | {"maximum": 255}, 3, 4))
NAMES = _parser(_read_names, "a name, or a list", _TEXT, _list_of(_TEXT))

# Each of these can be written in several forms, and is then held in the fullest.
Color: TypeAlias = Annotated[Any, _COLOR]
"""Text such as "#ff8800" or "red", or red, green and blue from 0 to 1 or to 255."""
Colors: TypeAlias = Annotated[
    Any, _parser(_read_colors, "a colour, or a list", _COLOR.schema, _list_of(_COLOR.schema, 1))
]
Names: TypeAlias = Annotated[Sequence[str], NAMES]
SomeNames: TypeAlias = Annotated[
    Sequence[str], _parser(_read_some_names, "a name, or a list", _TEXT, _list_of(_TEXT, 1))
]
Range: TypeAlias = Annotated[Any, _parser(_read_range, "a range", _POSITIVE, _PAIR)]
"""A number, or the two ends of a range to draw from."""
Direction: TypeAlias = Annotated[
    Any, _parser(_read_direction, "2 or 3 numbers", _list_of(_NUMBER, 2, 3))
]
Curve: TypeAlias = Annotated[
    curves.Curve, _parser(curves.read_curve, "a curve", _EASING, _list_of(_PAIR, 1))
]
