"""The JSON Schema of a data file, made from the same definitions that check it."""

import ast
import contextlib
import functools
import inspect
import itertools
import sys
from collections.abc import Mapping
from typing import Any

import msgspec

from oomph.data.convert import Field, fields_of
from oomph.data.datafile import FORMAT
from oomph.data.parsers import KIND, Schema
from oomph.data.sections import SINGLE
from oomph.responses.choreography import Choreography
from oomph.responses.files.read import HANDLER_LISTS, SECTIONS
from oomph.responses.handler import Handler
from oomph.responses.response import Response

_TEXT = {KIND: "text", "type": "string"}
_CURVES = {KIND: "enum", "enum": ["linear", "equal_power", "exponential"]}
_POINT = {"type": "array", "items": [{"type": "number"}, {}], "minItems": 2, "maxItems": 2}
_BY = {
    "description": "Takes its value from a parameter.",
    "type": "object",
    "additionalProperties": False,
    "required": ["by", "map"],
    "properties": {
        "by": {"description": "The parameter's name.", **_TEXT},
        "map": {
            "description": "[parameter, value] points in rising order, or a value for each word.",
            "anyOf": [
                {KIND: "list", "type": "array", "items": _POINT, "minItems": 1},
                {KIND: "map", "type": "object", "minProperties": 1},
            ],
        },
        "curve": {"description": "The way between points.", **_CURVES},
        "default": {"description": "The value for a word that is not in the map, or for none."},
    },
}


def json_schema(handler_types: Mapping[str, type[Handler]]) -> Schema:
    response, common = _table(Response), _table(Handler)["properties"]
    for option in HANDLER_LISTS:
        response["properties"][option] |= {
            KIND: "list",
            "type": "array",
            "items": _reference("handler"),
        }
    del response["properties"]["handlers"]["default"]
    response["anyOf"] = [{"required": ["handlers"]}, {"required": ["extends"]}]
    response["properties"]["choreography"] |= {"anyOf": [_TEXT, _table(Choreography)]}
    definitions = {f"option.{name}": schema for name, schema in common.items()}
    for name, cls in handler_types.items():
        table = definitions[f"handler.{name}"] = _table(cls)
        options = table["properties"]
        shared = {key: _reference(f"option.{key}") for key in common if options[key] == common[key]}
        table["properties"] = {"type": {"const": name}} | options | shared
    # With `if`, an editor reports the one wrong key, and not a failure of every other handler.
    definitions["handler"] = {
        "type": "object",
        "required": ["type"],
        "properties": {"type": {"enum": list(handler_types)}},
        "allOf": [
            {
                "if": {"required": ["type"], "properties": {"type": {"const": name}}},
                "then": _reference(f"handler.{name}"),
            }
            for name in handler_types
        ],
    }
    sections = {name: _table(section.definition) for name, section in SECTIONS.items()}
    sections["responses"] = response
    for title in sections.keys() - SINGLE:
        sections[title] = {"type": "object", "additionalProperties": sections[title]}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "oomph data file",
        "type": "object",
        "additionalProperties": False,
        "properties": {"format": {"const": FORMAT}} | sections,
        "definitions": definitions | {"by": _BY},
    }


def descriptions(cls: type) -> dict[str, str]:
    """The text under each field in the source, where there is source to read."""
    return {name: text for base in cls.__mro__[::-1] for name, text in _written_in(base).items()}


@functools.lru_cache(maxsize=1024)
def _written_in(cls: type) -> dict[str, str]:
    try:
        source = inspect.getsource(sys.modules[cls.__module__])
        return _by_class(source).get(cls.__qualname__.replace(".<locals>", ""), {})
    except (KeyError, OSError, TypeError, SyntaxError):
        return {}


@functools.lru_cache(maxsize=64)
def _by_class(source: str) -> dict[str, dict[str, str]]:
    """For a whole module. `inspect` would parse it again for each of its classes."""
    found: dict[str, dict[str, str]] = {}
    waiting: list[tuple[ast.AST, str]] = [(ast.parse(source), "")]
    for node, path in waiting:
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            path = f"{path}.{node.name}".lstrip(".")
            for pair in itertools.pairwise(node.body):
                match pair:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        found.setdefault(path, {})[name] = " ".join(text.split())
        inner = ast.iter_child_nodes(node)
        waiting += [(each, path) for each in inner if not isinstance(each, ast.expr)]
    return found


def _table(cls: Any, within: tuple[Any, ...] = ()) -> Schema:
    if cls in within:  # a class that contains itself
        return {KIND: "map", "type": "object"}
    fields, texts, config = fields_of(cls), descriptions(cls), cls.__struct_config__
    tag = {config.tag_field: {"const": config.tag}} if config.tag_field else {}
    options = {
        name: _property(field, texts.get(name), (*within, cls)) for name, field in fields.items()
    }
    return {
        KIND: "table",
        "description": " ".join((cls.__doc__ or cls.__name__).split()),
        "type": "object",
        "additionalProperties": False,
        "required": [name for name, field in fields.items() if field.required],
        "properties": tag | options,
    }


def _property(field: Field, text: str | None, within: tuple[Any, ...]) -> Schema:
    schema = {"description": text} if text else {}
    if not field.required and field.default is not None:
        with contextlib.suppress(TypeError):  # a value that only Python code can supply
            schema["default"] = msgspec.json.decode(msgspec.json.encode(field.default))
    return {**schema, **_with_tables(field.parser.schema, within)}


def _with_tables(schema: Any, within: tuple[Any, ...]) -> Any:
    """A parser only names the definitions that it reads. This puts each one's table in."""
    if isinstance(schema, list):
        return [_with_tables(item, within) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if "$tables" in schema:
        tables = [_table(cls, within) for cls in schema["$tables"]]
        return tables[0] if len(tables) == 1 else {"anyOf": tables}
    return {key: _with_tables(value, within) for key, value in schema.items()}


def _reference(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}
