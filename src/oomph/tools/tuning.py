"""What `oomph preview` and `oomph render` share: their buses, and the colours of a timeline."""

from typing import Annotated, TypeAlias

from typer import Option

import oomph
from oomph.player.settings import DEFAULT_BUSES
from oomph.tools import drawing

BusOption: TypeAlias = Annotated[
    list[str] | None, Option(help="A bus of the game's own.", metavar="NAME")
]

_KINDS = {
    "audio": drawing.GREEN,
    "camera": drawing.CYAN,
    "time": drawing.RED,
    "post": drawing.VIOLET,
    "target": drawing.PINK,
    "particles": drawing.ORANGE,
}


def buses_with(own: list[str] | None) -> list[str]:
    named = (name.strip().casefold() for names in own or () for name in names.split(","))
    return list(dict.fromkeys((*DEFAULT_BUSES, *named)))


def color_of(handler: oomph.Handler) -> drawing.Rgb:
    return _KINDS.get(handler.kind, drawing.DIM)
