"""Handlers for light and darkness."""

from typing import Annotated, NamedTuple

from msgspec import Meta

from oomph.core.colors import alpha_of
from oomph.core.space import HudPoint, Point, moved
from oomph.data.options import Color, Fraction, Length, Seconds
from oomph.handlers.places import Origin, origin_of, place_of
from oomph.handlers.screen import ScreenEffect
from oomph.responses.runtime.run import Run
from oomph.stage.frame import Frame
from oomph.stage.noise import noise
from oomph.stage.particles.styles import particle_unit
from oomph.stage.viewpoint import usual_viewpoint

_RADIUS = 20.0  # in the units that particles are sized in: 200 pixels of a 720-line picture
_MARGIN = 0.25  # heights of the view, which a shake or a zoom may uncover
_FLICKERS = 7.0, 2.3  # a second: a flame has a quick flutter on top of a slow sway


class _Place(NamedTuple):
    at: Point
    target_at: Point | None
    """Where its target was then, if it has to follow that for itself."""
    radius: float


class Light(ScreenEffect, frozen=True, kw_only=True):
    """Brightens the scene round where the play happened, and follows the target. It cuts through
    `darkness`, and casts no shadows. Lights add up to 1.5 times the picture's own brightness.

    Intensity multiplies the amount.
    """

    color: Color = (1.0, 0.85, 0.6)
    """White gives the picture back its own colours."""
    radius: Length | None = None
    """How far it reaches, in the game's units. Left out, it suits the presets' size."""
    amount: Annotated[float, Meta(ge=0, le=10)] = 1.0
    """What it adds at its centre, where 1 undoes total darkness."""
    in_darkness: Annotated[float, Meta(ge=0, le=10)] = 0.0
    """How much white it adds to that in total darkness, so that a fire's particles stay bright."""
    flicker: Fraction = 0.0
    """How much of that it loses now and then, like a flame."""
    origin: Origin = "centre"
    """The part of the target that it shines from. "front" is along the play's direction."""

    @property
    def falls_off(self) -> bool:
        return False  # it is in the world, so distance already makes it small

    def start(self, run: Run) -> _Place:
        at = place_of(run)
        at = at if self.origin == "centre" else origin_of(run, self.origin, at)
        radius = _RADIUS * particle_unit(run.space) if self.radius is None else self.radius
        if type(run.context.at) is HudPoint:  # the HUD is not lit
            return _Place(at, None, 0.0)
        # The context of an endless play keeps up with its target.
        return _Place(at, None if self.endless else run.locate(run.target), radius)

    def show(self, run: Run, strength: float) -> None:
        at, target_at, radius = run.state
        if run.context.at is None:
            at = place_of(run)
        elif target_at and (now := run.locate(run.target)) and now != target_at:
            at = moved(at, moved(now, target_at, -1))
            run.state = _Place(at, now, radius)
        if beyond := run.graphics.beyond_view(at):
            view = run.graphics.view
            height = (usual_viewpoint(run.space) if view.perspective else view).height
            if beyond > radius / height + _MARGIN:
                return  # or the whole picture would be worked on for nothing
        strength *= alpha_of(self.color)
        if self.flicker:
            seed, age = run.seed, run.age
            dip = 0.5 + 0.2 * noise(seed, age * _FLICKERS[0])
            dip += 0.3 * noise(seed + 1, age * _FLICKERS[1])
            strength *= 1 - self.flicker * run.comfort.flash * dip
        (red, green, blue), own = self.color, self.amount * strength
        # This frame's darkness may not have been added yet.
        white = self.in_darkness * run.last_frame.darkness * strength
        color = red * own + white, green * own + white, blue * own + white
        run.frame.add_light(at, radius, color, run.seed)


class Darkness(ScreenEffect, frozen=True, kw_only=True):
    """Dims the scene wherever no `light` falls. Of several, the darkest wins.

    Intensity multiplies the amount, up to 1.
    """

    amount: Fraction = 0.8
    """How dark it is."""
    color: Color = (0.0, 0.02, 0.1)
    """What multiplies the picture at an amount of 1."""
    duration: Seconds | None = 1.0
    """Seconds from its start to its release. None keeps it until the session is released."""
    release: Seconds = 0.5
    """Seconds to ease out."""

    def apply(self, frame: Frame, strength: float) -> None:
        frame.add("darkness", self.amount * strength * alpha_of(self.color), self.color)
