"""Spells TOML values, and changes one while keeping the spelling and comments of the rest."""

import re
import tomllib
from typing import Any, NamedTuple

import tomlkit

from oomph.editor.files.merge import origins

_NAME = r"""[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
KEY = rf"(?:{_NAME})(?:[ \t]*\.[ \t]*(?:{_NAME}))*"
_LONG_STRING = r'"""(?:[^"\\]|\\.|"(?!""))*"{3,5}' + r"|'''.*?'{3,5}"
_STRING = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_TOKEN = re.compile(rf"{_LONG_STRING}|{_STRING}|#[^\r\n]*|[][{{}},\r\n]", re.DOTALL)
_BETWEEN = re.compile(r"(?:[\s,]|#[^\r\n]*)*")
_KEY_AND_SIGN = re.compile(rf"{KEY}[ \t]*=[ \t]*")
_COMMENT = re.compile(r"[ \t]*#[^\r\n]*")


class _Item(NamedTuple):
    """An item of a list or an inline table."""

    before: str
    """The commas, spaces and comments since the last item."""
    key: str
    value: str


def names_in(key: str) -> tuple[str, ...]:
    """The parts of a dotted key, without their quotes."""
    if "'" not in key and '"' not in key:
        return tuple(key.replace(".", " ").rstrip("= \t").split())
    return tuple(
        tomllib.loads(f"x = {name}")["x"] if name[0] in "\"'" else name
        for name in re.findall(_NAME, key)
    )


def end_of_value(text: str, start: int) -> int:
    depth, end = 0, len(text)
    for token in _TOKEN.finditer(text, start):
        if (mark := token[0][0]) in "[{":
            depth += 1
        elif depth:
            depth -= mark in "]}"
        elif mark not in "\"'":
            end = token.start()
            break
    return start + len(text[start:end].rstrip())


def spelt_key(*names: str) -> str:
    return ".".join(tomlkit.key(name).as_string() for name in names)


def spelt(value: Any, line_end: str = "") -> str:
    """With a `line_end`, a list of tables gets a line for each."""
    if type(value) is dict:
        return _braced([f"{spelt_key(name)} = {spelt(each)}" for name, each in value.items()])
    if type(value) is not list:
        return str(tomlkit.item(value).as_string())
    if line_end and value and all(type(one) is dict for one in value):
        return f"[{line_end}{''.join(f'  {spelt(one)},{line_end}' for one in value)}]"
    return f"[{', '.join(map(spelt, value))}]"


def respelt(text: str, old: Any, new: Any, line_end: str, *, nested: bool = False) -> str:
    """The text of the value `old`, changed as little as it can be to say `new`."""
    if old == new:
        return text
    if old and new and type(old) is type(new) is dict:
        return _table(text, old, new, line_end)
    if old and new and type(old) is type(new) is list:
        return _list(text, old, new, line_end)
    whole = type(old) is float and type(new) is int  # a page cannot tell 1 from 1.0
    return spelt(float(new) if whole else new, "" if nested else line_end)


def _items(text: str) -> tuple[list[_Item], str]:
    """Also returns what comes between the last of them and the closing bracket."""
    items, at = [], 1
    while (at := at + len(before := _matched(_BETWEEN, text, at))) < len(text) - 1:
        key = _matched(_KEY_AND_SIGN, text, at) if text[0] == "{" else ""
        start, at = at + len(key), end_of_value(text, at + len(key))
        items.append(_Item(before, key, text[start:at]))
    return items, before


def _table(text: str, old: dict[str, Any], new: dict[str, Any], line_end: str) -> str:
    items, closing = _items(text)
    pairs: dict[str, list[str]] = {}
    for _, key, value in items:
        name, *dotted = names_in(key)
        if name in new and not dotted:
            pairs[name] = [key + respelt(value, old[name], new[name], line_end, nested=True)]
        elif name in new and old[name] == new[name]:
            pairs.setdefault(name, []).append(key + value)
    if list(pairs) == list(new) and len(pairs) == len(items):
        in_place = (item.before + pair[0] for item, pair in zip(items, pairs.values(), strict=True))
        return f"{{{''.join(in_place)}{closing}}}"
    fresh = {name: [f"{spelt_key(name)} = {spelt(value)}"] for name, value in new.items()}
    return _braced([pair for name in new for pair in pairs.get(name) or fresh[name]])


def _list(text: str, old: list[Any], new: list[Any], line_end: str) -> str:
    """An item takes with it the comments on the lines above it, and at the end of its own."""
    (items, closing), sources = _items(text), origins(old, new)
    values = [
        spelt(value)
        if was is None
        else respelt(items[was].value, old[was], value, line_end, nested=True)
        for was, value in zip(sources, new, strict=True)
    ]
    if sources == list(range(len(old))):
        in_place = (item.before + value for item, value in zip(items, values, strict=True))
        return f"[{''.join(in_place)}{closing}]"
    # Gap n is before item n. Indents stay in their places.
    comments, above, indents = zip(*map(_gap, [*(i.before for i in items), closing]), strict=True)
    text, ends_in_comment = f"[{comments[0]}", bool(comments[0])
    for now, (was, value) in enumerate(zip(sources, values, strict=True)):
        lines, comment = ("", "") if was is None else (above[was], comments[was + 1])
        indent = indents[min(now, len(items) - 1)] or " " * (now >= len(items))
        if (ends_in_comment or lines) and "\n" not in indent:
            indent = f"{line_end}  "
        comma = "," * (now < len(new) - 1 or "," in _COMMENT.sub("", closing))
        text, ends_in_comment = text + lines + indent + value + comma + comment, bool(comment)
    broken = ends_in_comment and "\n" not in indents[-1]
    return f"{text}{above[-1]}{line_end if broken else indents[-1]}]"


def _gap(between: str) -> tuple[str, str, str]:
    """The comment that ends a line, the whole lines that follow, and the next item's indent."""
    text = re.sub(r"(#[^\r\n]*)|,", r"\1", between)
    comment = _matched(_COMMENT, text, 0)
    indent = re.findall(r"(?:\r?\n)?[ \t]*\Z", text[len(comment) :])[0]
    return comment, text[len(comment) : len(text) - len(indent)], indent


def _braced(pairs: list[str]) -> str:
    return f"{{ {', '.join(pairs)} }}" if pairs else "{}"


def _matched(pattern: re.Pattern[str], text: str, at: int) -> str:
    found = pattern.match(text, at)
    return found[0] if found else ""
