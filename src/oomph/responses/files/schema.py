"""The JSON Schema of a data file, made from the same definitions that check it."""

import ast
import inspect
import itertools
import textwrap
from collections.abc import Mapping
from typing import Any

import msgspec

from oomph.audio.sounds.sound import SoundEntry
from oomph.base.datafile import FORMAT
from oomph.base.definition import Field, fields_of
from oomph.responses.choreography import Choreography
from oomph.responses.handler import Handler
from oomph.responses.profile import Profile
from oomph.responses.response import Response

Schema = dict[str, Any]


def json_schema(handler_types: Mapping[str, type[Handler]]) -> Schema:
    response, common = _table(Response), _table(Handler)["properties"]
    response["properties"]["handlers"] |= {"type": "array", "items": _reference("handler")}
    response["properties"]["choreography"] |= {"anyOf": [{"type": "string"}, _table(Choreography)]}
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
    sections = {"sounds": _table(SoundEntry), "responses": response, "profiles": _table(Profile)}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "oomph data file",
        "type": "object",
        "additionalProperties": False,
        "properties": {"format": {"const": FORMAT}}
        | {name: {"type": "object", "additionalProperties": one} for name, one in sections.items()},
        "definitions": definitions,
    }


def descriptions(cls: type) -> dict[str, str]:
    """The text under each field in the source, where there is source to read."""
    found = {}
    for base in reversed(cls.__mro__):
        try:
            body = ast.parse(textwrap.dedent(inspect.getsource(base))).body[0]
        except (OSError, TypeError, SyntaxError):
            continue
        for pair in itertools.pairwise(getattr(body, "body", ())):
            match pair:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    found[name] = " ".join(text.split())
    return found


def _table(cls: Any) -> Schema:
    fields, texts = fields_of(cls), descriptions(cls)
    return {
        "description": " ".join((cls.__doc__ or cls.__name__).split()),
        "type": "object",
        "additionalProperties": False,
        "required": [name for name, field in fields.items() if field.required],
        "properties": {name: _property(field, texts.get(name)) for name, field in fields.items()},
    }


def _property(field: Field, text: str | None) -> Schema:
    schema = {"description": text} if text else {}
    try:
        if not field.required and field.default is not None:
            schema["default"] = msgspec.json.decode(msgspec.json.encode(field.default))
        own = field.parser.schema if field.parser else msgspec.json.schema(field.annotation)
    except TypeError:  # a type that only Python code can supply
        return schema
    if field.spells_none:
        own = {"title": 'a number, or "none"', "anyOf": [_for_toml(own), {"const": "none"}]}
    return schema if "$defs" in own else schema | _for_toml(own)


def _for_toml(schema: Any) -> Any:
    """TOML has no null, and its editors read draft 7, in which a tuple is a list of `items`."""
    if isinstance(schema, list):
        return [_for_toml(item) for item in schema if item != {"type": "null"}]
    if not isinstance(schema, dict):
        return schema
    clean = {key: _for_toml(value) for key, value in schema.items()}
    if "prefixItems" in clean:
        clean["items"] = clean.pop("prefixItems")
    if len(clean.get("anyOf", ())) == 1:
        clean |= clean.pop("anyOf")[0]
    return clean


def _reference(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}
