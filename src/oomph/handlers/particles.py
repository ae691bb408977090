"""Handlers that put things into the world for a moment: sparks, smoke and debris."""

import math
from collections.abc import Iterable
from functools import partial
from typing import Annotated, ClassVar, Literal, TypeAlias

from msgspec import Meta

from oomph.core.errors import OomphError
from oomph.core.space import HudPoint, Point, Space, between, moved
from oomph.data.options import Colors, Direction, Length, Name, Range, Seconds, SolidColor
from oomph.handlers.places import origin_of, place_of, scale_to_fit, turned_to_hud
from oomph.handlers.teleports import Teleports
from oomph.responses.handler import Handler, Kind, Need, Playing
from oomph.responses.runtime.run import Run
from oomph.stage.particles import OVERRIDES, Emitter, ParticleStyle
from oomph.stage.particles import Particles as Pool
from oomph.stage.particles.style import Gravity

_Site: TypeAlias = tuple[Point, bool, Point | None, float]
"""Where particles start, whether that is on the HUD, the way that the play aims them, and their
scale on its target."""


class Styled(Handler, frozen=True, kw_only=True):
    """The base of the handlers that draw with a particle style."""

    kind: ClassVar[Kind] = "particles"

    style: Name | ParticleStyle = "spark"
    """How they look and move: a `ParticleStyle`, or the name of one."""

    def __post_init__(self) -> None:
        super().__post_init__()
        # A named style's file is read as it is registered, and not in the middle of a frame.
        if isinstance(self.style, ParticleStyle) and self.style.names_files:
            raise OomphError(
                "a style with an image file needs a name: use register_style or [particles.NAME]"
            )

    def needs(self) -> Iterable[Need]:
        """Its style if that goes by name, or else those that it starts."""
        if isinstance(self.style, str):
            return [Need("style", self.style)]
        return [Need(*each) for each in self.style.needs()]


class Particles(Styled, frozen=True, kw_only=True):
    """Throws out a burst of particles, or leaves a trail of them behind the target.

    Intensity multiplies the count, and so does a quality below 1. What is left out comes from the
    style. Particles that are in the air finish their flight if the session is stopped.
    """

    mode: Literal["burst", "trail"] = "burst"
    """All at once from where the play happened, or bit by bit from where the target is."""
    count: Annotated[int, Meta(ge=0, le=100_000)] = 16
    """How many in a burst, or in each second of a trail."""
    duration: Seconds | None = 0.4
    """Seconds that a trail lasts. None keeps it up until the session is released."""
    prewarm: Annotated[float, Meta(ge=0, le=60)] = 0.0
    """It starts as if it had been going for this many seconds, so that rain fills the screen."""
    origin: Literal["centre", "feet", "front", "back", "view"] = "centre"
    """Where on the target they start, unless the play has a place of its own. Its "front" is the
    side that the play's direction points to, and its "back" the side that a blow strikes. The
    "view" is the middle of the screen, wherever the camera goes, as for weather."""
    scales: Literal["count", "size"] = "count"
    """What intensity changes. With "size" they grow by its square root, up to double, and their
    count never changes, which suits a single animated sprite."""
    direction: Direction | None = None
    """If left out, the play's normal, or else its direction, or else every way."""
    spread: Annotated[float, Meta(ge=0, le=360)] = 100.0
    """The width of the cone about that direction, in degrees. At 0, particles from the "front"
    are left out when there is no direction."""
    speed: Range | None = None
    """In the game's units a second."""
    lifetime: Range | None = None
    """Seconds."""
    size: Range | None = None
    """A height, in the game's units."""
    colors: Colors | None = None
    """Each particle takes one of these."""
    target_colors: bool = False
    """They take the main colours of the target's picture instead, if the engine has one."""
    end_color: SolidColor | None = None
    """What they turn to as they age."""
    gravity: Gravity | None = None
    """Downward, in the game's units a second squared."""
    drag: Length | None = None
    """How quickly they slow down, per second."""
    fit: Range | None = None
    """The sizes of target that it is made for, in the game's units. On a smaller or larger one,
    their size, travel and count follow."""
    near: Length = 0.0
    """In 3D, those that start nearer to the camera than this are made smaller, so that they look
    no larger than from this far. It suits a gun that is seen both in first and in third person."""

    @property
    def endless(self) -> bool:
        return self.duration is None and self.mode == "trail"

    def precompute(self, space: Space, particles: Pool) -> Emitter:
        return particles.emitter(self.style, **{name: getattr(self, name) for name in OVERRIDES})

    def play(self, run: Run) -> Playing | None:
        """Launches the burst, or starts the trail."""
        emitter: Emitter = run.precomputed
        if self.target_colors:
            picture = partial(run.target_picture, quietly=True)
            if colors := run.graphics.target_colors.of(run.target, run.frame, picture):
                emitter = emitter.with_colors(colors)
        if self.mode == "trail":
            return self._trail(run, emitter)
        _, _, _, fit = site = run.measured((self.origin, self.fit), self._site)
        count = math.ceil(self._wanted(run, fit) - 1e-9)
        self._emit(run, emitter, site, count, run.seed, run.late + self.prewarm)
        return None

    def _trail(self, run: Run, emitter: Emitter) -> Playing:
        """One is born each time that a whole one is owed, however that falls between frames."""
        owed, before, seed = 0.0, 0.0, run.seed
        was, hud, _, fit = site = self._site(run, run.locate(run.target))
        teleports = Teleports(run.space)
        if self.prewarm:
            self._prewarm(run, emitter, site)
        for _ in run.over(self.duration):
            at = None if run.target_gone else run.locate(run.target) or run.context.at
            was_hud, follows = hud, at or self.origin == "view"
            here, hud = self._start(run, at or was) if follows else (was, hud)
            passed, before = run.age - before, run.age
            if teleports.is_one(was, here, passed) or hud != was_hud:
                was = here
            earned = self._wanted(run, fit) * passed
            if count := int(owed + earned):
                first, last = (1 - owed) / earned, (count - owed) / earned
                age, span, seed = (1 - last) * passed, (last - first) * passed, seed + 1
                site = between(was, here, last), hud, _aim(run), fit
                self._emit(run, emitter, site, count, seed, age, between(was, here, first), span)
            owed, was = owed + earned - count, here
            yield None

    def _site(self, run: Run, place: Point | None = None) -> _Site:
        at, hud = self._start(run, place or place_of(run))
        return at, hud, _aim(run), scale_to_fit(run, self.fit) if self.fit else 1.0

    def _start(self, run: Run, place: Point) -> tuple[Point, bool]:
        """Where they start for a play at that place, and whether that is on the HUD."""
        if self.origin != "view":
            return origin_of(run, self.origin, place), type(place) is HudPoint
        view = run.graphics.view
        return moved(view.at, view.forward, 10 * run.space.unit * view.perspective), False

    def _prewarm(self, run: Run, emitter: Emitter, site: _Site) -> None:
        style, (at, _, _, fit) = emitter.style, site
        longest = (self.lifetime or style.lifetime)[1] + style.stick
        # Those born earlier would be gone, and would only count against the budget.
        span = self.prewarm if style.on_end else min(self.prewarm, longest)
        if count := round(self._wanted(run, fit) * span):
            gap = span / count
            self._emit(run, emitter, site, count, run.seed, gap / 2, at, span - gap)

    def _wanted(self, run: Run, fit: float) -> float:
        if self.scales == "size":
            return self.count * (run.intensity > 0)
        quality = run.quality
        return self.count * run.intensity * (quality if quality < 1.0 else 1.0) * math.sqrt(fit)

    def _emit(
        self,
        run: Run,
        emitter: Emitter,
        site: _Site,
        count: int,
        seed: int,
        age: float,
        since: Point | None = None,
        span: float = 0.0,
    ) -> None:
        at, hud, aim, fit = site
        way = self.direction or aim
        if way is None and self.origin == "front" and not self.spread:
            return  # a muzzle flame that points anywhere is worse than none
        scale = fit if self.scales == "count" else fit * math.sqrt(min(run.intensity, 4.0))
        if self.near and not hud and (view := run.graphics.view).perspective:
            scale *= min(math.dist(at, view.at) / self.near, 1.0)
        spread = self.spread
        if hud and not self.direction:  # with no direction a ring lies level, and would not show
            way, spread = (turned_to_hud(run, way), spread) if way else (run.space.forward, 360)
        emitter.emit(
            count, at, way, spread, seed, run.clock, age,
            since=since, span=span, scale=scale, travel=fit, hud=hud,
        )  # fmt: skip


def _aim(run: Run) -> Point | None:
    context = run.context
    aim = context.normal or context.direction
    return aim and run.as_seen(aim)
