"""Launches the bursts of one style."""

import contextlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from oomph.core.colors import Rgb, read_colors
from oomph.core.errors import OomphError
from oomph.core.space import ORIGIN, Point
from oomph.data.options import Colors
from oomph.stage.particles.style import Overrides, ParticleStyle

if TYPE_CHECKING:
    from oomph.stage.particles.native_styles import NativeStyle
    from oomph.stage.particles.pool import Particles

CLOCKS = "real", "game", "menu"
"""In the order that C knows them by."""
_CLOCK_NUMBERS = {name: number for number, name in enumerate(CLOCKS)}
_VARIANTS_KEPT = 256


class Emitter:
    """A style that is ready to launch, from `Particles.emitter`. It suits a handler that is played
    often. If its style has a name, it follows whatever is registered under that name."""

    def __init__(
        self, particles: "Particles", style: str | ParticleStyle, overrides: Overrides
    ) -> None:
        self._particles, self._style, self._overrides = particles, style, overrides
        self._name = style if isinstance(style, str) else ""
        self._found: ParticleStyle | None = None
        self._native: NativeStyle | None = None
        self._made_from: object = None
        self._variants: dict[tuple[Rgb, ...], Emitter] = {}

    @property
    def style(self) -> ParticleStyle:
        """The style as it is now, without the overrides. If its name has gone, as it last was."""
        try:
            self._found = self._particles._styles.find(self._style)
        except OomphError:
            if self._found is None:
                raise
        return self._found

    def emit(
        self,
        count: int,
        at: Point,
        direction: Point | None,
        spread: float,
        seed: int,
        clock: str = "real",
        age: float = 0.0,
        *,
        since: Point | None = None,
        span: float = 0.0,
        frame: int = -1,
        scale: float = 1.0,
        travel: float = 1.0,
        hud: bool = False,
    ) -> int:
        """Launches a burst that is `age` seconds old, and returns how many it has.

        It is `Particles.emit` without the checks, so each place must be three floats. With a
        `span`, the particles were born evenly over that many seconds before, on the way from
        `since` to `at`. With a `frame`, they all keep that frame of their picture. `scale`
        multiplies their size, and `travel` the lengths of their paths. With `hud`, they are drawn
        on the HUD and not in the world.
        """
        particles = self._particles
        sources = (
            particles._styles.registered.get(self._name),
            particles._native_styles.version,
            particles._pixel_art,
        )
        if sources != self._made_from:
            self._prepare(sources)
        if (native := self._native) is None:
            particles._dropped += count
            return 0
        if particles._count + count > particles._budget:
            count = particles._thinned(count)
        if count <= 0:
            return 0
        if hud:
            particles._hud_used = True
        (x, y, z), (x0, y0, z0), (dx, dy, dz) = at, since or at, direction or ORIGIN
        with_bodies = native.has_sequel or (native.collides and particles._solids is not None)
        alive = particles._bursts.add(
            native.record, with_bodies, count, _CLOCK_NUMBERS[clock], frame, seed & 0xFFFF_FFFF,
            x, y, z, x0, y0, z0, dx, dy, dz, spread / 360, span, scale, travel, age, hud,
        )  # fmt: skip
        particles._count += alive
        particles._rows, particles._unshown = None, True
        if with_bodies and not alive:  # it is over before any frame, but what follows it may not be
            particles._start(particles._collide(len(particles._bursts) - 1, launching=True))
        return count

    def with_colors(self, colors: Colors) -> "Emitter":
        """The same, in another colour or a list of them."""
        with contextlib.suppress(KeyError, TypeError):  # those that it has seen need no check
            return self._variants[colors]
        colors = read_colors("colors", colors)
        if (emitter := self._variants.get(colors)) is None:
            if len(self._variants) == _VARIANTS_KEPT:
                self._variants.clear()
            overrides = tuple((dict(self._overrides) | {"colors": colors}).items())
            emitter = self._variants[colors] = Emitter(self._particles, self._style, overrides)
            emitter._found = self._found
        return emitter

    def _prepare(self, sources: Sequence[object]) -> None:
        particles = self._particles
        for _, name in self.style.needs():  # a wrong name is an error now, and not in mid-flight
            _ = particles._linked_emitter(name).style
        self._native = particles._native_styles.find(
            self.style, particles._pixel_art, self._overrides
        )
        # A name in the wrong letter case would not show that its style was registered again.
        lasting = self._native is not None and (not self._name or self._name in particles._styles)
        self._made_from = sources if lasting else None
