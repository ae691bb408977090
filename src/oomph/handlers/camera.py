"""Handlers that move the camera. The listener stays where it is."""

import math
from typing import Annotated, ClassVar

from msgspec import Meta

from oomph.base.errors import OomphError
from oomph.base.space import Point, cross, dot, normalised
from oomph.handlers.envelopes import punch
from oomph.responses.handler import Handler, Playing
from oomph.responses.options import Direction, Fraction, Hertz, Kind, Length, Seconds
from oomph.responses.runtime.run import Run
from oomph.stage.camera import KICK_LENGTH
from oomph.stage.noise import uniform

LIFT = 0.6
"""In 3D, how much of a kick with no direction goes upward, for each part that goes sideways."""


class Kick(Handler, frozen=True, kw_only=True):
    """Knocks the camera, which springs back. Kicks share one spring, so they pile up.

    Intensity multiplies the distance.
    """

    kind: ClassVar[Kind] = "camera"

    distance: Length | None = None
    """How far the camera travels at the peak. Half a base unit if left out."""
    direction: Direction | None = None
    """If left out, the play's direction, or else a seeded one."""

    def play(self, run: Run) -> Playing:
        given = self.direction or run.context.direction
        x, y, z = (given and _as_the_camera_sees(given, run)) or _seeded(run)
        peak = run.length(self.distance, 0.5) * run.intensity
        with run.camera.kick((x * peak, y * peak, z * peak), run.late):
            yield KICK_LENGTH


class Shake(Handler, frozen=True, kw_only=True):
    """Rattles the camera with smooth noise. It moves by the square of a trauma that drains away.

    Intensity multiplies the trauma, up to 1. Shakes that overlap add their trauma.
    """

    kind: ClassVar[Kind] = "camera"

    trauma: Fraction = 0.7
    """The trauma that it starts with."""
    duration: Seconds | None = 0.45
    """Seconds for the trauma to drain. None keeps it up until the session is stopped."""
    distance: Length | None = None
    """The farthest that the camera moves, at a trauma of 1. 1.6 base units in 2D, 0.5 in 3D."""
    roll: Annotated[float, Meta(ge=0, le=90)] = 1.5
    """The most degrees that the picture turns, at a trauma of 1."""
    frequency: Hertz = 17.0
    """Swings from side to side and back, each second."""

    def play(self, run: Run) -> Playing:
        distance = run.length(self.distance, 1.6 if run.space.dimensions == 2 else 0.5)
        shake, seed = run.camera.shake, run.seed
        for t in run.over(self.duration):
            trauma = min(self.trauma * run.intensity, 1.0) * (1.0 - t)
            shake(trauma, distance, self.roll, run.age * self.frequency, seed)
            yield None


class Zoom(Handler, frozen=True, kw_only=True):
    """Punches the camera in or out, and lets it settle back.

    Intensity multiplies the change. With neither `amount` nor `fov`, it magnifies by a tenth in
    2D and widens the view by 15° in 3D.
    """

    kind: ClassVar[Kind] = "camera"

    amount: Annotated[float, Meta(ge=-0.75, le=3)] | None = None
    """The change in magnification: 0.1 is a tenth closer."""
    fov: Annotated[float, Meta(ge=-170, le=170)] | None = None
    """Or else degrees to add to the field of view."""
    base_fov: Annotated[float, Meta(ge=1, le=170)] = 60.0
    """The game's own field of view, by which `fov` is turned into a magnification."""
    duration: Seconds = 0.3
    """Seconds, out and back."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.amount is not None and self.fov is not None:
            raise OomphError("a zoom takes amount or fov, not both")

    def play(self, run: Run) -> Playing:
        amount = self.amount
        if amount is None and self.fov is None and run.space.dimensions == 2:
            amount = 0.1
        for t in run.over(self.duration):
            strength = run.intensity * punch(t)
            if amount is None:
                fov = self.base_fov + (15.0 if self.fov is None else self.fov) * strength
                run.frame.add_zoom(_width(self.base_fov) / _width(min(max(fov, 1.0), 170.0)))
            else:
                run.frame.add_zoom(max(1.0 + amount * strength, 0.01))
            yield None


def _width(fov: float) -> float:
    return math.tan(math.radians(fov) / 2)


def _as_the_camera_sees(direction: Point, run: Run) -> Point | None:
    space, right, ahead = run.space, run.listener.right, run.listener.forward
    up = _along(cross(right, ahead), dot(cross(space.right, space.forward), space.up))
    depth = dot(direction, ahead) if space.dimensions == 3 else 0.0
    return _in_axes(run, dot(direction, right), dot(direction, up), depth)


def _seeded(run: Run) -> Point:
    angle = uniform(run.seed) * math.tau
    across, other = math.cos(angle), math.sin(angle)
    parts = (across, other, 0.0) if run.space.dimensions == 2 else (across, LIFT, other)
    return _in_axes(run, *parts) or run.space.up


def _in_axes(run: Run, right: float, up: float, ahead: float) -> Point | None:
    axes = zip(run.space.right, run.space.up, run.space.forward, strict=True)
    x, y, z = (a * right + b * up + c * ahead for a, b, c in axes)
    return normalised((x, y, z))


def _along(vector: Point, sign: float) -> Point:
    return vector[0] * sign, vector[1] * sign, vector[2] * sign
