"""Writes the generated pages of the manual, and the JSON Schema, from the definitions.

Run `python -m scripts.reference` after changing an option or a public name, or a test fails.
"""

import inspect
import json
import math
import re
import statistics
import sys
from pathlib import Path

import oomph
from oomph.core.curves import EASINGS
from oomph.data.definition import fields_of
from oomph.data.parsers import BY_SCHEMA, KIND, NONE_SCHEMA
from oomph.data.sections import SINGLE
from scripts import api

FAMILIES = {
    "sound": ("sound", "rumble", "buses", "pitch", "soundtrack"),
    "camera": ("camera",),
    "time": ("time",),
    "screen": ("screen", "light", "screen_filters"),
    "target": ("target", "vanish"),
    "motion": ("motion",),
    "particles": ("particles", "text", "strips"),
    "gameplay": ("gameplay",),
}
"""Each heading, and the modules of `oomph.handlers` that come under it."""
WORDS = {
    "boolean": "true or false",
    "color": "a colour",
    "colors": "a colour, or a list",
    "curve": "a curve",
    "list": "a list",
    "map": "a table",
    "names": "a name, or a list",
    "none": '`"none"`',
    "range": "a range",
    "table": "a table",
    "text": "text",
}
"""What each kind of option takes."""
SAID_IN_THE_OPENING = re.compile(r" None keeps it( up)? until (the session|it) is released\.")
OPENING = """\
# Handlers

<!-- Written by scripts/reference.py from the definitions. -->

A handler is one effect. In a [data file](../feel/data-files.md) it is a table with a `type`, such
as `hit_stop`. In Python it is a class with the same options, such as `oomph.handlers.HitStop`.

- Times are in seconds. A length that you give is in your game's units. A default length is in base
  units: 10 pixels each in 2D, and 1 in 3D.
- A colour is text such as `"#ff8800"`; red, green and blue, from 0 to 1 or as whole numbers up to
  255; a `pygame.Color`; or a CSS name, such as `"crimson"`. `"green"` is the full green, as in
  pygame. An alpha, as in `"#ff880080"` or a fourth number, makes the effect that much fainter.
  Outlines and particles are solid colours.
- A `duration` of `None`, or `"none"` in a data file, lasts until the session is
  [released](../feel/held.md).
- A number or a choice may be a [`By`](../feel/parameters.md), which follows a parameter.
  `when` may not.
- A range is a number, or `[low, high]` to draw from.
- A curve is the name of an easing; or `[time, value]` keyframes with times from 0 to 1; or, in
  Python, a function. The easings are {easings}, and
  [ten families](../feel/motion.md#easings) such as `ease_out_back`.
- A handler's kind is the word by which a [profile](../feel/intensity.md#profiles)
  suppresses it. Those of the kind `target` need a target.
"""
KEYS_OPENING = """\
# Data file keys

<!-- Written by scripts/reference.py from the schema. -->

These are all the tables and keys of a [data file](../feel/data-files.md).
Every table is optional, and so is `format = 1` at the top.
[Handlers](handlers.md) has the keys inside `handlers`,
and says how to write a colour, a range and a curve.
A key marked † can [follow a parameter](#by).
"""


def keys_page(schema):
    definitions, lines = schema["definitions"], [KEYS_OPENING]
    tables = {
        name: one["additionalProperties"] or one
        for name, one in schema["properties"].items()
        if name != "format"
    }
    lines += [" · ".join(f"[{name}](#{name})" for name in tables)]
    for name, one in tables.items():
        lines += section(f"## {name}", f"`[{name}]`" if name in SINGLE else f"`[{name}.NAME]`", one)
        for key, option in one["properties"].items():
            for inner in tables_in(option):
                kind = inner["properties"].get("type", {}).get("const")
                where = f'`type = "{kind}"` in `{key}`' if kind else f"`{key}` as a table"
                lines += section(f"### {kind or key}", where, inner)
    lines += section("## By", '`{ by = "NAME", map = ... }`', definitions["by"])
    return "\n".join(lines) + "\n"


def section(heading, written, schema):
    options = {name: one for name, one in schema["properties"].items() if name != "type"}
    rows = table(options, schema.get("required", ()), by_mark=" †")
    return ["", heading, "", written, "", schema["description"], "", *rows]


def tables_in(schema):
    """The tables with keys of their own that an option can hold, other than handlers and a `By`."""
    if "description" in schema and "properties" in schema:
        yield schema
        return
    inside = [*schema.get("anyOf", ()), *schema.get("allOf", ())]
    for form in [*inside, schema.get("items"), schema.get("then")]:
        if isinstance(form, dict):
            yield from tables_in(form)


def handlers_page(schema):
    definitions = schema["definitions"]
    in_family = re.compile(r"ease_(in_out|in|out)_(?!out$)")
    easings = ", ".join(f"`{name}`" for name in EASINGS if not in_family.match(name))
    families = by_family()
    lines = [OPENING.format(easings=easings), "| Family | Handlers |", "|---|---|"]
    for family, classes in families.items():
        links = (f"[{cls.type_name()}](#{cls.type_name()})" for cls in classes)
        lines.append(f"| {family.title()} | {', '.join(links)} |")
    common = {name: definitions[f"option.{name}"] for name in fields_of(oomph.Handler)}
    lines += ["", "## Options of every handler", "", *table(common, ())]
    for family, classes in families.items():
        usual = statistics.mode(cls.kind for cls in classes)
        lines += ["", f"## {family.title()} handlers", ""]
        lines.append(f"Their kind is `{usual}`, unless one says otherwise.")
        for cls in classes:
            options = definitions[f"handler.{cls.type_name()}"]["properties"]
            own = {name: one for name, one in options.items() if name not in ("type", *common)}
            kind = f" Its kind is `{cls.kind}`." if cls.kind != usual else ""
            target = " It needs a target." if cls.needs_target and cls.kind != "target" else ""
            lines += ["", f"### {cls.type_name()}", "", inspect.getdoc(cls) + kind + target, ""]
            lines += table(own, [name for name in own if fields_of(cls)[name].required])
    return "\n".join(lines) + "\n"


def by_family():
    """A handler in a module that `FAMILIES` lacks raises here, so that none is left out."""
    families = {family: [] for family in FAMILIES}
    family_of = {module: family for family, modules in FAMILIES.items() for module in modules}
    exported = (getattr(oomph.handlers, name) for name in oomph.handlers.__all__)
    for cls in sorted(exported, key=lambda cls: inspect.getsourcelines(cls)[1]):
        families[family_of[module_of(cls)]].append(cls)
    for family, classes in families.items():
        classes.sort(key=lambda cls: FAMILIES[family].index(module_of(cls)))
    return families


def module_of(cls):
    return cls.__module__.rpartition(".")[2]


def table(options, required, by_mark=""):
    rows = ["| Option | Default | Values | Meaning |", "|---|---|---|---|"]
    for name, schema in options.items():
        default = "required" if name in required else ""
        if "default" in schema:
            default = f"`{json.dumps(schema['default'])}`"
        takes = values(schema, "default" in schema)
        mark = by_mark if BY_SCHEMA in schema.get("anyOf", ()) else ""
        rows.append(f"| `{name}`{mark} | {default} | {takes} | {meaning(name, schema, takes)} |")
    return rows


def meaning(name, schema, takes):
    """An option's description, less what the page says in another place."""
    text = schema["description"]
    if any(inner["description"] == text for inner in tables_in(schema)):
        return f"See [{name}](#{name})."
    return re.sub(rf", {re.escape(takes)}(?=[.:])", "", SAID_IN_THE_OPENING.sub("", text))


def values(schema, has_default=False):
    """What an option takes, in words. The opening says once what a `By` can stand for."""
    kind = schema.get(KIND)
    if words := schema.get("title") or WORDS.get(kind):
        return words
    if "anyOf" in schema:
        forms = [form for form in schema["anyOf"] if form != BY_SCHEMA]
        takes = [values(form, has_default) for form in forms if has_default or form != NONE_SCHEMA]
        return ", or ".join(dict.fromkeys(takes))
    if kind == "enum":
        return ", ".join(f"`{word}`" for word in schema["enum"])
    if kind == "unit":
        return f'as `"{schema["examples"][0]}"`'
    if kind == "number":
        low = schema.get("minimum", schema.get("exclusiveMinimum", -math.inf))
        least = f"{low:g}" if "minimum" in schema else f"over {low:g}"
        if (high := schema.get("maximum", math.inf)) < 36_000:
            return f"{least} to {high:g}"
        return "any number" if low < 0 else f"{least} or more"
    return "anything"


def main(folder):
    schema, names = oomph.Feel().schema(), api.groups()
    files = {
        "reference/api.md": api.index(names),
        "reference/frame.md": api.frame_page(names),
        "reference/data-keys.md": keys_page(schema),
        "reference/handlers.md": handlers_page(schema),
        "oomph.schema.json": json.dumps(schema, indent=1) + "\n",
    }
    (folder / "reference").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "docs")
