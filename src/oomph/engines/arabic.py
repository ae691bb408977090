"""Joins up Arabic for an engine that draws one glyph for each character.

Unicode has a character for each shape of each letter, and most fonts with Arabic have them too.
"""

import functools
import unicodedata

_SHAPES = range(0xFB50, 0xFF00)
_ALWAYS_JOINS = "\N{ARABIC TATWEEL}\N{ZERO WIDTH JOINER}"
_LAM = "\N{ARABIC LETTER LAM}"
_BY_JOINS = {(0, 0): "<isolated>", (0, 1): "<initial>", (1, 0): "<final>", (1, 1): "<medial>"}


def joined(text: str) -> str:
    """The text, still in the order of typing, with each letter in the shape for its place."""
    shapes = _shapes()
    letters: list[list[str]] = []  # each with the marks that sit on it
    for each in text:
        if letters and unicodedata.combining(each):
            letters[-1][1] += each
        elif letters and letters[-1][0] == _LAM and (_LAM + each, "<isolated>") in shapes:
            letters[-1][0] += each
        else:
            letters.append([each, ""])
    reaches_on = [(each, "<initial>") in shapes or each in _ALWAYS_JOINS for each, _ in letters]
    reaches_back = [(each, "<final>") in shapes or each in _ALWAYS_JOINS for each, _ in letters]
    joins = [0, *map(min, reaches_on, reaches_back[1:]), 0]
    shaped = (
        shapes.get((letter, _BY_JOINS[joins[at], joins[at + 1]]), letter) + marks
        for at, (letter, marks) in enumerate(letters)
    )
    return "".join(shaped).replace("\N{ZERO WIDTH JOINER}", "").replace("\u200c", "")


@functools.cache
def _shapes() -> dict[tuple[str, str], str]:
    """By letter and place. Of the ligatures, only lam with alef is required."""
    shapes = {}
    for shape in map(chr, _SHAPES):
        place, *codes = unicodedata.decomposition(shape).split() or [""]
        letters = "".join(chr(int(code, 16)) for code in codes)
        if len(letters) == 1 or "\ufef5" <= shape <= "\ufefc":
            shapes[letters, place] = shape
    return shapes
