"""Reads the TOML files that authors and players type.

`read_table` turns a file into plain values, and `loader` goes on from there to definitions.
"""

import os
import re
from pathlib import Path
from typing import Any

from oomph.core import checks
from oomph.core.background import checkpoint, with_checkpoints
from oomph.core.errors import OomphError
from oomph.core.filenames import find_file
from oomph.data.keys import MAX_DEPTH, folded, located, plain

__all__ = [
    "FORMAT",
    "MAX_BYTES",
    "NewerFormatError",
    "find_file",
    "parse",
    "read_table",
    "read_text",
]

FORMAT = 1
MAX_BYTES = 4 * 2**20
MAX_KEYS = 200_000

# tomllib takes quadratic time over a dotted key, and about 1 kB for each table that a key opens.
# So keys are measured before it starts.
_NAME = r"""[ \t]*(?:[\w-]+|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]*')[ \t]*"""
_KEY = rf"{_NAME}(?:\.{_NAME}){{0,{MAX_DEPTH}}}"
_HEADER_OR_KEY = rf"(?m)^[ \t]*\[\[?{_KEY}\]|(?:^|[{{,]){_KEY}="
_ENDLESS_KEY = rf"(?:\.{_NAME}){{{MAX_DEPTH}}}"
_TOO_DEEP = f"is nested more than {MAX_DEPTH} levels deep"


class NewerFormatError(OomphError):
    """The file was written for a later version of oomph."""


def read_table(path: str | os.PathLike[str], *, finite: bool = True) -> dict[str, Any]:
    """The contents of a TOML file, without its `format` key, which is checked here.

    A file may have 4 MiB and 200,000 keys, nested 32 levels deep, and unless `finite` is false, no
    NaN or infinity. Every failure is an `OomphError` that names the file; if the system would not
    read it, the `OSError` is its `__cause__`.
    """
    text = read_text(path)
    with located(path):
        return parse(text, finite=finite)


def parse(text: str, *, finite: bool = True) -> dict[str, Any]:
    """Parses TOML, under the limits of `read_table`."""
    _check_keys(text)
    table = _parse(text)
    for key in [key for key in table if folded(key) == "format"]:
        if (version := checks.whole("format", table.pop(key), 1)) > FORMAT:
            raise NewerFormatError(
                f"is in format {version}, and this version of oomph reads format {FORMAT}; "
                "upgrade oomph"
            )
    plain(table, "", finite=finite)
    return table


def read_text(path: str | os.PathLike[str]) -> str:
    """A file's text, without its byte order mark."""
    if not isinstance(path, str | os.PathLike):
        raise checks.wrong("path", "the path of a TOML file", path)
    with located(path):
        try:
            with Path(path).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except (OSError, ValueError) as error:
            raise OomphError(f"cannot be read: {getattr(error, 'strerror', error)}") from error
        if len(data) > MAX_BYTES:
            raise OomphError(f"is larger than the limit of {MAX_BYTES // 2**20} MiB")
        try:
            return data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise OomphError(f"is not UTF-8 text (line {line}); save it again as UTF-8") from None


def _check_keys(text: str) -> None:
    count, may_be_too_many = 0, may_have_too_many_keys(text)
    # A search keeps the interpreter's lock, so each is of a few lines. No key spans two lines.
    for lines in re.finditer(r"(?:.*\n?){1,100}", text):
        for key in re.finditer(_HEADER_OR_KEY, lines[0]) if may_be_too_many else ():
            checkpoint()
            if (count := count + key[0].count(".") + 1) > MAX_KEYS:
                limit = f"the limit of {MAX_KEYS:,} keys"
                raise OomphError(f"has more than {limit}; split it into several")
        checkpoint()
        if re.search(_ENDLESS_KEY, lines[0]):
            raise OomphError(_TOO_DEEP)


def _parse(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(with_checkpoints(text))
    except RecursionError:
        raise OomphError(_TOO_DEEP) from None
    except ValueError as error:
        raise OomphError(f"is not valid TOML: {error}{_likely_cause(text, error)}") from None


def _likely_cause(text: str, error: ValueError) -> str:
    """Names the mistakes for which the parser's own message is no help."""
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1 if place else -1]
    for pattern, cause in (
        (
            r'"[^"]*\\',
            "a backslash in double quotes starts an escape, so write a path with "
            "forward slashes or in 'single quotes'",
        ),
        ("[\u2018\u2019\u201c\u201d]", "curly quotes do not count; type straight ones"),
        (r"=\s*(True|False|TRUE|FALSE)\b", "true and false are written in lower case"),
        (r"=\s*-?\d+,\d+\s*(#|$)", "a decimal takes a point, as in 0.5"),
        (r"[=\[,]\s*-?\.\d", "a decimal needs a digit before its point, as in 0.5"),
        (r"=\s*#[0-9a-fA-F]{3}", 'a colour needs quotes, as in "#ff8800"'),
        (r"=\s*(None|none|null)\b", 'for a duration with no end, write "none" in quotes'),
        ("\r(?!$)", "a carriage return alone does not end a line; save it with LF or CRLF"),
        ("[\u00a0\u202f]", "the line holds a no-break space; type a plain one"),
        ("^```", "remove the ``` lines that came with the pasted text"),
        ("\0", "it looks like UTF-16 or a binary file; save it as UTF-8"),
        (r"\{[^}]*$", "a table in { } must close on the line that opens it"),
    ):
        if re.search(pattern, line[:1000]):
            return f"; {cause}"
    if str(error).startswith("Unclosed"):
        return "; a comma or a closing bracket is missing before this"
    return ""


def may_have_too_many_keys(text: str) -> bool:
    """Each key or part of one comes with one of these marks, so most files need no exact count."""
    return sum(map(text.count, "=.[")) > MAX_KEYS
