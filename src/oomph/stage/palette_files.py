"""Reads the palettes that paint programs save as text."""

import codecs
import re
from pathlib import Path

from oomph.core.errors import OomphError
from oomph.stage.palette import FEWEST_COLORS, MOST_COLORS

SUFFIXES = ".gpl", ".hex", ".pal", ".txt"
"""GIMP's and Aseprite's, a plain list, Paint Shop Pro's, and Paint.NET's."""

_MOST_BYTES = 1 << 16
_DECIMAL = r"(?a)(\d{1,3})\s+(\d{1,3})\s+(\d{1,3})(?:\s.*)?"
_HEXADECIMAL = r"(?i)#?(?:[0-9a-f]{2})?([0-9a-f]{6})"  # any alpha is first
_NO_COLOR = r"|[#;].*|GIMP Palette|JASC-PAL|\d{1,4}|(Name|Columns|Channels):.*"


def read_palette_file(path: Path) -> list[str]:
    """Its colours in order, each once, written as "#ff8800"."""
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise OomphError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > _MOST_BYTES:
        raise OomphError(f"{path} is too large to be a palette of {MOST_COLORS} colours")
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    lines = data.decode("utf-16" if is_wide else "utf-8-sig", "replace").splitlines()
    colors: dict[str, None] = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if (found := re.fullmatch(_DECIMAL, line)) and max(map(int, found.groups())) < 256:
            colors[f"#{bytes(map(int, found.groups())).hex()}"] = None
        elif found := re.fullmatch(_HEXADECIMAL, line):
            colors[f"#{found[1].lower()}"] = None
        elif not re.fullmatch(_NO_COLOR, line):
            raise OomphError(
                f'line {number} of {path} must be a colour, such as "ff8800" or "255 136 0", '
                f"not {line!r:.40}"
            )
    if not FEWEST_COLORS <= len(colors) <= MOST_COLORS:
        raise OomphError(
            f"{path} must have from {FEWEST_COLORS} to {MOST_COLORS} colours, and has {len(colors)}"
        )
    return list(colors)
