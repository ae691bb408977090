"""What passes between oomph and whatever draws the game: pictures and triangles go out, and the
camera and the shapes of targets come in."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from oomph.core import checks
from oomph.core.errors import unknown
from oomph.core.space import Point, Position, to_point
from oomph.stage.frame import Strip
from oomph.stage.labels.places import LabelPlaces
from oomph.stage.palette import NO_PALETTE, Palette
from oomph.stage.particles import Floats, Particles
from oomph.stage.particles.images import ImageReader, Pixels
from oomph.stage.particles.style import Layer
from oomph.stage.particles.target_colors import TargetColors
from oomph.stage.strips import overrides_for, strip_quads
from oomph.stage.viewpoint import Viewpoint, usual_viewpoint

LAYERS: tuple[Layer, ...] = ("behind", "front")

BoundsFinder: TypeAlias = Callable[[Any], tuple[Position, Position] | None]
PictureFinder: TypeAlias = Callable[[Any], tuple[Pixels, Position, tuple[float, float]] | None]


class Texture(NamedTuple):
    """A picture that triangles are drawn with. Upload it again whenever its `version` changes."""

    name: str
    """Which one it is: "particles", "labels", "hud labels" or "captions"."""
    pixels: Pixels
    """Shape (height, width, 4), premultiplied, with v = 0 in its first row."""
    version: int
    smooth: bool
    """Whether to filter it linearly, or else to take the nearest texel."""
    changed_rows: range | None = None
    """The only rows that differ from the version one lower, or None if any may."""

    def triangles(self, quads: Floats) -> Floats:
        """Quads that use this texture, in the form of `Graphics.triangles`."""
        from oomph.native.particles import triangles

        return triangles(quads, *self.pixels.shape[1::-1])


class Graphics:
    """Particles, ribbons, beams and vanishing targets, as triangles for any engine to draw.

    An engine's adapter does all of this. With a plain `Feel`, set `viewpoint`, and in each frame
    draw `triangles` with `atlas` as their texture.
    """

    def __init__(self, particles: Particles) -> None:
        self._particles, self._palette = particles, NO_PALETTE
        particles._bounds_of = self.bounds
        self._on_pixel_art: Callable[[Palette | None], None] = lambda _: None  # to draw ahead
        self._viewpoint: Viewpoint | None = None
        self._recorded: tuple[object, Any] = None, None
        # Only an adapter says, since a game may not keep its own viewpoint up with its camera.
        self._visible_radius = math.inf
        self.strips: list[Strip] = []
        """The ribbons and beams of the frame that is shown."""
        self.bounds_of: BoundsFinder | None = None
        """Gives a target's centre and its size along each axis, or None. Without it, the flash
        limit does not count targets, and particles cannot start from their feet or edges."""
        self._pixels_of: Callable[[Any], Any] | None = None
        """`Backend.pixels_of`."""
        self._fill_of: Callable[[Any], float] | None = None
        """`Backend.fill_of`."""
        self.picture_of: PictureFinder | None = None
        """Gives a target's RGBA bytes as it appears on screen, its centre, and the picture's width
        and height in the game's units; or None. `vanish` needs it, unless the `Backend` has it."""
        self.target_colors = TargetColors(solid=particles._space.dimensions == 3)
        """Keeps the main colours of each target."""
        self.beyond_view: Callable[[Point], float] = self._beyond_viewpoint
        """Gives how far a point lies outside the view, in heights of it. It is 0 inside."""
        self.label_places = LabelPlaces()
        """Keeps floating text apart."""

    @property
    def read_image(self) -> ImageReader | None:
        """Gives the RGBA bytes of an engine's picture, or None."""
        return self._particles.styles.read_image

    @read_image.setter
    def read_image(self, reader: ImageReader | None) -> None:
        self._particles.styles.read_image = reader

    @property
    def viewpoint(self) -> Viewpoint | None:
        """What the camera sees. Until it is set, the flash limit counts nothing by its area."""
        return self._viewpoint

    @viewpoint.setter
    def viewpoint(self, view: Viewpoint | None) -> None:
        view = None if view is None else _checked(view)
        if self._viewpoint is None and view is not None:  # the game means to draw
            self._particles._get_ready()
        self._viewpoint = view

    @property
    def view(self) -> Viewpoint:
        """The game's viewpoint, or a usual one if it has given none."""
        return self._viewpoint or usual_viewpoint(self._particles._space)

    @property
    def hud_view(self) -> Viewpoint:
        """The flat, fixed viewpoint through which effects on the HUD of a 3D game are seen."""
        return usual_viewpoint(self._particles._space)._replace(size=self.view.size)

    @property
    def pixel_art(self) -> bool:
        """Whether new particles have hard edges and few colours, and lie on whole units."""
        return self._particles._pixel_art is not None

    @pixel_art.setter
    def pixel_art(self, pixel_art: bool) -> None:
        is_on = checks.instance("pixel_art", pixel_art, bool)
        self._particles._pixel_art = self._palette if is_on else None
        self._on_pixel_art(self._particles._pixel_art)

    @property
    def palette(self) -> Palette:
        """The colours of the theme's palette, as a tuple. It is empty if the theme has none."""
        return self._palette

    @palette.setter
    def palette(self, palette: Palette) -> None:
        self._palette, self.pixel_art = Palette(palette), self.pixel_art

    @property
    def strict_palette(self) -> Palette:
        """The same in pixel art, where all that oomph draws keeps to it. Otherwise it is empty."""
        return self._particles._pixel_art or NO_PALETTE

    def bounds(self, target: Any) -> tuple[Point, Point] | None:
        """A target's centre and size, if `bounds_of` can say."""
        found = None if target is None or self.bounds_of is None else self.bounds_of(target)
        if found is None:
            return None
        return to_point(found[0], "the centre from bounds_of"), to_point(found[1], "its size")

    @property
    def busy(self) -> bool:
        """Whether there is anything to draw."""
        return bool(self._particles.count or self.strips)

    @property
    def _hud_busy(self) -> bool:
        particles = self._particles
        return bool(particles._hud_used and particles.count) or any(s.hud for s in self.strips)

    def triangles(self, layer: Layer = "front") -> Floats:
        """Shape (vertices, 10): x, y, z in the world; u, v; red, green, blue, alpha; and depth.

        Draw them in order, as the texel times the colour, blended with ONE and
        ONE_MINUS_SRC_ALPHA. In 3D, depth is the distance over which to fade into a surface.
        """
        quads = self.quads(layer)  # first, because it may make the atlas larger
        return self.texture.triangles(quads)

    def quads(self, layer: Layer = "front") -> Floats:
        """The same with shape (21, quads), which holds until the next call.

        The rows are x, y and z of four corners, clockwise from the picture's top left; the left,
        top, width and height of that picture in the atlas; red, green, blue and alpha; and depth.
        """
        if layer not in LAYERS:
            raise unknown("layer", layer, LAYERS)
        strips = self.strip_quads(layer, self.strips, self.view) if self.strips else []
        particles = self.particle_quads(layer, self._visible_radius)
        return np.hstack([*strips, particles]) if strips else particles

    def hud_quads(self) -> Floats:
        """The same for all that is on the HUD, as `hud_view` sees it."""
        view, rows = self.hud_view, []
        for layer in LAYERS:
            rows += self.strip_quads(layer, self.strips, view, hud=True)
            rows.append(self.particle_quads(layer, hud=True).copy())
        return np.hstack(rows)

    def particle_quads(
        self, layer: Layer, radius: float = math.inf, *, hud: bool = False
    ) -> Floats:
        """Those of `quads` that are particles, less bursts beyond `radius` from the viewpoint."""
        particles, view = self._particles, self.native_view(hud=hud)
        return particles._bursts.quads(
            particles.count, view, layer == "behind", hud=hud, radius=radius
        )

    def strip_quads(
        self, layer: Layer, strips: list[Strip], view: Viewpoint, *, hud: bool = False
    ) -> list[Floats]:
        """Quads for any strips. Call it before `particle_quads`: it may repack the atlas."""
        styles, pixel_art, found = self._particles._native_styles, self._particles._pixel_art, []
        for strip in strips:
            if strip.style.layer != layer or strip.hud != hud:
                continue
            if native := styles.find(strip.style, pixel_art, overrides_for(strip, pixel_art)):
                styles.pinned.append(native.sheet)
                found.append((strip, native.sheet))
        styles.pinned.clear()
        placed = [(strip, styles.atlas.regions(sheet)) for strip, sheet in found]
        return [strip_quads(placed, self._record(view), pixel_art)] if placed else []

    @property
    def atlas(self) -> Pixels:
        """Shape (height, width, 4), premultiplied, with v = 0 in its first row. Read it after
        `triangles`."""
        return self._particles._native_styles.atlas.pixels

    @property
    def atlas_version(self) -> int:
        """Changes whenever `atlas` has to be uploaded again."""
        return self._particles._native_styles.atlas.version

    @property
    def texture(self) -> Texture:
        """`atlas`, with its version and its filter."""
        atlas, smooth = self._particles._native_styles.atlas, not self.pixel_art
        return Texture("particles", atlas.pixels, atlas.version, smooth, atlas.changed_rows)

    def _beyond_viewpoint(self, point: Point) -> float:
        return self._viewpoint.beyond(point, self._particles._space) if self._viewpoint else 0.0

    def native_view(self, *, hud: bool = False) -> Any:
        """`view` or `hud_view`, as `label_places` and the rest of oomph's C take it."""
        return self._record(self.hud_view if hud else self.view)

    def _record(self, view: Viewpoint) -> Any:
        """A viewpoint as the C takes it."""
        if (wanted := (view, self._particles._pixel_art is not None)) != self._recorded[0]:
            from oomph.native.particles import Record

            self._recorded = wanted, Record("Viewpoint", view._asdict() | {"pixel_art": wanted[1]})
        return self._recorded[1]


def _checked(view: Viewpoint) -> Viewpoint:
    checks.instance("viewpoint", view, Viewpoint)
    width, height, _ = to_point(view.size, "the viewpoint's size")
    return Viewpoint(
        to_point(view.at, "the viewpoint's place"),
        to_point(view.right, "right"),
        to_point(view.up, "up"),
        to_point(view.forward, "forward"),
        # A window may be minimised to nothing.
        max(checks.number("the viewpoint's height", view.height, 0.0), 1e-9),
        (max(width, 1.0), max(height, 1.0)),
        bool(view.perspective),
    )
