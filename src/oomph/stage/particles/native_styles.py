"""Styles in the form that C reads, made once and kept while they are in use."""

import itertools
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from oomph.core import curves
from oomph.core.colors import Rgb
from oomph.core.space import Space
from oomph.native.particles import Bursts, Record
from oomph.stage.palette import Palette
from oomph.stage.particles import shapes
from oomph.stage.particles.atlas import Atlas
from oomph.stage.particles.pixel_styles import image_on_palette, pixel_shape
from oomph.stage.particles.sheet import Sheet
from oomph.stage.particles.style import MOST_STOPS, Overrides, ParticleStyle
from oomph.stage.particles.styles import SOLID, Styles, particle_unit

_KEPT = 256  # styles, before the idle ones are forgotten
_EMITTERS = ("point", "line", "ring", "area")
_FADE_LATE = ((0.5, 1.0), (0.8, 0.6), (1.0, 0.0))
_FRICTION = 0.4
_CHANGE_PIXELS = {"size", "colors", "end_color"}  # overrides that pixel art has a picture for
_PIXELS_IN_3D = 4  # to a base unit, since what it covers of the screen is not known
_SOFTNESS = {
    "smoke": 0.85,
    "cloud": 1.0,
    "glow": 1.0,
}  # for a game that draws the plain arrays as capsules


class NativeStyle(NamedTuple):
    """A style, its sheet, and the two of them as an `OomphStyle`."""

    style: ParticleStyle
    sheet: Sheet
    record: Record
    collides: bool
    """Whether solids stop it."""
    has_sequel: bool
    """Whether it leaves a mark or starts a style, even if there are no solids."""


class NativeStyles:
    """Owns the native styles of one `Feel`, and the atlas that their sheets are in."""

    def __init__(self, space: Space, styles: Styles, bursts: Bursts) -> None:
        self._space, self._styles, self._bursts = space, styles, bursts
        self._made: dict[Hashable, NativeStyle] = {}
        self._room = _KEPT
        self.atlas = Atlas(self._sheets_in_use, bursts.__len__)
        self.pinned: list[Sheet] = []
        """Sheets that stay in the atlas, although no burst uses them."""
        self.links: list[str] = []
        """The names of the styles that others start. C knows each by its index."""
        self._link_numbers: dict[str, int] = {}
        self.version = 0
        """Goes up when idle styles are forgotten. Whoever has kept one must then find it again."""

    def draw_ahead(self) -> None:
        shapes.draw_ahead()
        self.atlas.get_ready()

    def find(
        self, style: ParticleStyle, pixel_art: Palette | None, overrides: Overrides = ()
    ) -> NativeStyle | None:
        """None if the atlas has no room for its picture. `pixel_art` is None for smooth pictures,
        and otherwise the palette to keep to, which may be empty."""
        # The entry keeps its style alive, so no other can take that address.
        key = id(style), overrides, pixel_art
        if (native := self._made.get(key)) is None:
            if len(self._made) >= self._room:
                self._forget_idle()
            if not overrides:
                native = self._make(style, pixel_art)
            elif _changes_picture(overrides, pixel_art):
                native = self._make(style, pixel_art, overrides)
            elif native := self.find(style, pixel_art):
                record = Record("Style", _overridden(overrides), native.record)
                native = native._replace(record=record)
            else:
                return None
        if not self.atlas.add(native.sheet):
            return None
        self._made[key] = native
        return native

    def _forget_idle(self) -> None:
        used = self._bursts.in_use({key: native.record for key, native in self._made.items()})
        self._made = {key: native for key, native in self._made.items() if key in used}
        self._room = max(_KEPT, 2 * len(self._made))
        self.version += 1

    def _sheets_in_use(self) -> Iterator[Sheet]:
        self._forget_idle()
        return itertools.chain((native.sheet for native in self._made.values()), self.pinned)

    def _make(
        self, style: ParticleStyle, pixel_art: Palette | None, overrides: Overrides = ()
    ) -> NativeStyle:
        if (native := _made_ahead.get((id(style), overrides, pixel_art, self._space))) is None:
            image = None if style.image is None else cast(Sheet, self._styles.prepare(style).image)
            native = _unbound(style, overrides, image, self._space, pixel_art)
        sheet = native.sheet
        pictures = {
            "frames": sheet.frames,
            "levels": len(sheet.blocks),
            "cover": sheet.cover,
            "width": sheet.texels[0],
            "height": sheet.texels[1],
            "colors": sheet.colors,
            "snapshot": sheet.snapshot,
            "regions": self.atlas.regions(sheet),
        }
        fields = {
            "sheet": Record("Sheet", pictures),
            "on_hit": self._link(style.on_hit, style.hit_count),
            "on_end": self._link(style.on_end, style.end_count),
        }
        return native._replace(record=Record("Style", fields, native.record))

    def _link(self, name: str | None, count: int) -> tuple[int, int]:
        """An `OomphLink`."""
        if name is None:
            return 0, 0
        if (number := self._link_numbers.setdefault(name, len(self.links))) == len(self.links):
            self.links.append(name)
        return number, count


_made_ahead: dict[Hashable, NativeStyle] = {}


def make_ahead(
    style: ParticleStyle, overrides: Overrides, space: Space, pixel_art: Palette | None
) -> Sheet:
    """Does most of what `find` will do for a shape. Any thread may, as every `Feel` shares it."""
    if len(_made_ahead) >= _KEPT:
        _made_ahead.clear()
    overrides = overrides if _changes_picture(overrides, pixel_art) else ()
    native = _unbound(style, overrides, None, space, pixel_art)
    _made_ahead[id(style), overrides, pixel_art, space] = native
    return native.sheet


def _unbound(
    written: ParticleStyle,
    overrides: Overrides,
    image: Sheet | None,
    space: Space,
    pixel_art: Palette | None,
) -> NativeStyle:
    """A style without what belongs to one `Feel`: its place in the atlas, and its links."""
    style = _with(written, overrides) if overrides else written
    unit, shape = particle_unit(space), style.shape or "dot"
    if image is None:
        size, aspect = _size_of(style, unit), shapes.SHAPES[shape].aspect
        style, sheet = _drawn(style, space, pixel_art)
    else:
        size = (image.height if space.dimensions == 2 else space.unit,) * 2
        aspect = image.width / image.height
        style, sheet = image_on_palette(style, image, pixel_art) if pixel_art else (style, image)
    plays_once = sheet.frames > 1 and style.frame_rate is None
    rebounds = style.bounce is not None or style.friction is not None
    collides = rebounds or bool(style.stick or style.on_hit)
    tints = np.transpose(style.color_over_life or [(1, 1, 1)])
    times = np.linspace(0, 1, len(tints[0]))
    fields = {
        "speed": style.speed or (14 * unit, 44 * unit),
        "lifetime": style.lifetime,
        "size": style.size or size,
        "rotation": [angle / 360 for angle in style.rotation],
        "spin": [angle / 360 for angle in style.spin],
        "gravity": style.gravity,
        "drag": style.drag,
        "sway": style.sway,
        "collides": collides,
        "bounce": (style.bounce or 0) if rebounds else -1,
        "friction": _FRICTION if style.friction is None else style.friction,
        "stick": style.stick,
        "stretch": style.stretch,
        "aspect": style.aspect or aspect,
        "radius": style.radius,
        "softness": _SOFTNESS.get(shape, 0.0),
        "frame_rate": -1 if style.frame_rate is None else style.frame_rate,
        "emitter": _EMITTERS.index(style.emitter),
        "behind": style.layer == "behind",
        "additive": style.blend == "additive",
        "aligned": style.align or style.stretch > 0,
        "flat": style.flat,
        "hard": style.image is None,
        "size_curve": _ramps(style.size_over_life or SOLID),
        "opacity_curve": _ramps(
            style.opacity_over_life or (SOLID if plays_once or style.stick else _FADE_LATE)
        ),
        "tint_curves": [_ramps(list(zip(times, part, strict=True))) for part in tints],
        **_paint(style.colors, style.end_color),
    }
    has_sequel = bool(style.on_end or (style.stick and not style.gravity))
    return NativeStyle(written, sheet, Record("Style", fields), collides, has_sequel)


def _drawn(
    style: ParticleStyle, space: Space, pixel_art: Palette | None
) -> tuple[ParticleStyle, Sheet]:
    """The sheet of a style's shape, and the style to draw that with."""
    if pixel_art is None:
        return style, shapes.sheet_of(style.shape or "dot", style.shades)
    unit = particle_unit(space)
    pixel = 1.0 if space.dimensions == 2 else unit / _PIXELS_IN_3D
    return pixel_shape(style, _size_of(style, unit), pixel, pixel_art)


def _size_of(style: ParticleStyle, unit: float) -> tuple[float, float]:
    return style.size or (0.5 * unit, 1.1 * unit)


def _changes_picture(overrides: Overrides, pixel_art: Palette | None) -> bool:
    return pixel_art is not None and not _CHANGE_PIXELS.isdisjoint(dict(overrides))


def _with(style: ParticleStyle, overrides: Overrides) -> ParticleStyle:
    changes = dict(overrides)
    return style.replace(**{"end_color": None} | changes if "colors" in changes else changes)


def _overridden(overrides: Overrides) -> dict[str, Any]:
    fields = dict(overrides)
    colors, end_color = fields.pop("colors", None), fields.pop("end_color", None)
    if colors:  # the style's end colour belongs with its own colours
        return fields | _paint(colors, end_color)
    return fields | ({"end_color": end_color, "cooling": 1.0} if end_color else {})


def _paint(colors: Sequence[Rgb], end_color: Rgb | None) -> dict[str, Any]:
    palette = {"color_count": len(colors), "colors": np.array(colors, np.float32)}
    return palette | {"end_color": end_color or (0, 0, 0), "cooling": float(end_color is not None)}


def _ramps(curve: curves.Curve) -> tuple[Any, ...]:
    """An `OomphCurve`. Whatever is not a few keyframes is sampled."""
    if isinstance(curve, str) or callable(curve) or len(curve) > MOST_STOPS + 1:
        function = curves.as_function(curve)
        curve = [(step / MOST_STOPS, function(step / MOST_STOPS)) for step in range(MOST_STOPS + 1)]
    ramps = [
        (start, 1 / max(end - start, 1e-6), high - low)
        for (start, low), (end, high) in itertools.pairwise(curve)
        if high != low
    ]
    return curve[0][1], len(ramps), ramps
