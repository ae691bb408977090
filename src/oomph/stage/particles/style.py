"""How one kind of particle looks and moves."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta

from oomph.core import checks
from oomph.core.errors import OomphError, unknown
from oomph.data.definition import Definition, Parser, fields_of
from oomph.data.options import (
    Colors,
    Curve,
    Degrees,
    Fraction,
    Length,
    Name,
    Range,
    Seconds,
    SolidColor,
    range_of,
)
from oomph.stage.particles.images import MOST_FRAMES

MOST_STOPS = 16
MOST_STARTED = 1000
OVERRIDES = ("speed", "lifetime", "size", "colors", "end_color", "gravity", "drag")
"""The options of a style that a handler or a single burst may replace."""

Shape: TypeAlias = Literal[
    "dot", "spark", "star", "impact", "ring", "shard", "flame", "smoke", "beam", "pillar",
    "glow", "streak", "flare", "twinkle", "halo", "cloud", "shaft", "bubble",
    "line", "hoop", "polygon", "rays",
]  # fmt: skip
Layer: TypeAlias = Literal["front", "behind"]
Gravity: TypeAlias = Annotated[float, Meta(ge=-1e9, le=1e9)]
Overrides: TypeAlias = tuple[tuple[str, Any], ...]


def _read_image(name: str, value: Any) -> Any:
    if isinstance(value, list | tuple) and 0 < len(value) <= MOST_FRAMES:
        return tuple(_read_picture(f"{name}[{at}]", each) for at, each in enumerate(value))
    return _read_picture(name, value)


def _read_picture(name: str, value: Any) -> Any:
    is_blank = isinstance(value, str) and not value
    if is_blank or value is None or isinstance(value, int | float | list | tuple | dict):
        forms = f"the name of an image file, a picture, or a list of up to {MOST_FRAMES:,} of them"
        raise checks.wrong(name, forms, value)
    return os.fspath(value) if isinstance(value, os.PathLike) else value


_FILES = [{"type": "string"}, {"type": "array", "items": {"type": "string"}, "minItems": 1}]
_Image: TypeAlias = Annotated[
    Any, Parser(_read_image, {"title": "an image file, or a list", "anyOf": _FILES}, kind="names")
]
_Angles: TypeAlias = Annotated[Any, range_of(Degrees)]
_Count: TypeAlias = Annotated[int, Meta(ge=1, le=MOST_FRAMES)]
_Started: TypeAlias = Annotated[int, Meta(ge=1, le=MOST_STARTED)]


class ParticleStyle(Definition, frozen=True, kw_only=True):
    """How one kind of particle looks and moves. Lengths are in the game's units.

    A range is a number, or two that each particle draws its own from. One animated sprite, such
    as a muzzle flash, is a burst of one with a `speed` of 0.
    """

    shape: Shape | None = None
    """A built-in picture. With no image either, it is a dot."""
    shades: Colors | None = None
    """The bands of colour that the shape is painted in, from its edge or shadow to its core."""
    image: _Image | None = None
    """An image file, the engine's own surface or texture, or an array of RGBA bytes. A list of
    them, or an animated file, is a flipbook."""
    frames: tuple[_Count, _Count] = (1, 1)
    """The columns and rows of a flipbook in the image. It is read like a page, and empty cells
    at its end are left out."""
    spacing: Annotated[int, Meta(ge=0, le=1000)] = 0
    """The pixels between those cells."""
    frame_rate: Annotated[float, Meta(ge=0, le=1000)] | None = None
    """If left out, the frames play once over a particle's life. Otherwise each particle starts at
    any frame, and loops at this many a second, so at 0 it keeps that frame."""
    blend: Literal["normal", "additive"] = "normal"
    """Additive particles only ever brighten the picture."""
    layer: Layer = "front"
    """In front of the game's sprites, or behind them."""
    flat: bool = False
    """In 3D, it lies level, as a ring on the ground does, and does not face the camera.
    With `stick`, it lies on the surface that it hit."""

    emitter: Literal["point", "line", "ring", "area"] = "point"
    """What they start on. A line lies across their direction, and an area is a disc or a ball.
    With no direction to keep to, they fly outward from a ring or an area."""
    radius: Length = 0.0
    """Of a ring or an area, or half the length of a line."""
    speed: Range | None = None
    """In the game's units a second. 14 to 44 base units, if left out."""
    gravity: Gravity = 0.0
    """Downward, in the game's units a second squared."""
    drag: Length = 4.0
    """How quickly they slow down, per second."""
    sway: Length = 0.0
    """How far they swing to each side of their path, as leaves and bubbles do."""
    lifetime: Range = (0.35, 0.7)
    """Seconds."""

    bounce: Fraction | None = None
    """The share of its speed that it rebounds from a solid with. At 0 it slides."""
    friction: Fraction | None = None
    """How much a solid slows it as it bounces or slides. It is 0.4 if there is only a `bounce`."""
    stick: Seconds = 0.0
    """Seconds that it stays as a mark, where it hits a solid or, with a `bounce`, comes to rest.
    With no gravity, it also stays wherever its life ends."""
    on_hit: Name | None = None
    """A style to start where it first hits a solid. With no `bounce`, that ends its flight."""
    hit_count: _Started = 1
    """How many of that."""
    on_end: Name | None = None
    """A style to start where its flight ends."""
    end_count: _Started = 1
    """How many of that."""

    size: Range | None = None
    """The picture's height. If left out, an image in 2D has its own, and the rest are about one
    base unit."""
    aspect: Annotated[float, Meta(gt=0, le=1000)] | None = None
    """Its width over its height. The picture's own, if left out."""
    rotation: _Angles = (0.0, 0.0)
    """Degrees clockwise at birth, as a range."""
    spin: _Angles = (0.0, 0.0)
    """Degrees clockwise each second, as a range."""
    align: bool = False
    """Turns the picture's right side the way that it moves, before any `rotation`."""
    stretch: Annotated[float, Meta(ge=0, le=10)] = 0.0
    """Aligns it, and draws it out backward over this many seconds of its travel."""

    colors: Colors = ((1.0, 1.0, 1.0),)
    """Each particle takes one of these, which multiplies its picture."""
    end_color: SolidColor | None = None
    """What that colour turns to, mostly late in its life."""
    color_over_life: Colors | None = None
    """Up to 16 colours, spread evenly over its life, that multiply it too."""
    size_over_life: Curve | None = None
    """Multiplies its size."""
    opacity_over_life: Curve | None = None
    """Its opacity. By default it fades late, unless it sticks or is a flipbook that plays once."""

    @property
    def names_files(self) -> bool:
        """Whether its image has yet to be read from a file, as `Feel.register_style` does."""
        sources = self.image if type(self.image) is tuple else (self.image,)
        return any(isinstance(source, str) for source in sources)

    def needs(self) -> list[tuple[Literal["style"], str]]:
        """The styles that it starts."""
        return [("style", name) for name in (self.on_hit, self.on_end) if name]

    def __post_init__(self) -> None:
        if self.spacing and self.frames == (1, 1):
            raise OomphError("spacing needs frames to lie between")
        if (self.hit_count > 1 and not self.on_hit) or (self.end_count > 1 and not self.on_end):
            raise OomphError("hit_count goes with on_hit, and end_count with on_end")
        if self.image is not None and (self.shape or self.shades):
            raise OomphError("a style with an image has no shape or shades")
        if self.image is None and self.frames != (1, 1):
            raise OomphError("frames needs an image to cut them from")
        if self.frames[0] * self.frames[1] > MOST_FRAMES:
            raise checks.wrong("frames", f"{MOST_FRAMES} or fewer in all", self.frames)
        if (self.emitter == "point") != (self.radius == 0):
            raise OomphError('a radius goes with an emitter of "line", "ring" or "area"')
        for name in ("shades", "color_over_life"):
            if len(colors := getattr(self, name) or ()) > MOST_STOPS:
                raise checks.wrong(name, f"{MOST_STOPS} colours or fewer", colors)


def read_overrides(given: Mapping[str, Any]) -> Overrides:
    """Checks them as a style's own options are checked. None leaves an option as it is."""
    if wrong := given.keys() - OVERRIDES:
        raise unknown("option", min(wrong), OVERRIDES)
    fields = fields_of(ParticleStyle)
    return tuple(
        (name, fields[name].parser.read(name, value))
        for name, value in given.items()
        if value is not None
    )
