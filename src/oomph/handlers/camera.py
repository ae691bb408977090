"""Handlers that move the camera. The listener stays where it is."""

import math
from collections.abc import Sequence
from typing import Annotated, ClassVar, TypeAlias

from msgspec import Meta

from oomph.core.curves import smoothstep
from oomph.core.errors import OomphError
from oomph.core.listener import Listener
from oomph.core.space import ORIGIN, Point, Space, blend, cross, dot, moved, normalised, scaled
from oomph.data.options import Direction, Fraction, Hertz, Length, Seconds
from oomph.handlers.envelopes import plateau, punch
from oomph.handlers.places import place_of
from oomph.responses.handler import Animation, Handler, Kind, Playing
from oomph.responses.runtime.run import Run
from oomph.stage.camera import KICK_LENGTH
from oomph.stage.noise import uniform

LIFT = 0.6
"""In 3D, how much of a kick with no direction goes upward, for each part that goes sideways."""
PUNCH_PEAK = 0.12
"""How far through its life a `punch` is at its strongest."""
_Turn: TypeAlias = Annotated[float, Meta(ge=0, le=90)]


class Kick(Handler, frozen=True, kw_only=True):
    """Knocks the camera, which springs back. Kicks share one spring, so they pile up.

    Intensity multiplies the distance and the angle.
    """

    kind: ClassVar[Kind] = "camera"

    distance: Length | None = None
    """How far the camera travels at the peak. Half a base unit if left out."""
    direction: Direction | None = None
    """If left out, the play's direction, or else a seeded one."""
    angle: _Turn = 0.0
    """In 3D, degrees that it turns at the peak: toward its travel, and up if that is backward.
    Only a turn moves far scenery."""
    reverse: bool = False
    """Knocks it against the direction, as a gun does. In 3D, with no direction, straight back."""

    def play(self, run: Run) -> Playing:
        space, given = run.space, self.direction or run.context.direction
        way = given and _as_the_camera_sees(given, run.listener)
        if way is None:
            way = space.forward if self.reverse and space.dimensions == 3 else _seeded(run, space)
        strength = -run.intensity if self.reverse else run.intensity
        peak = strength * (0.5 * space.unit if self.distance is None else self.distance)
        pitch, yaw, _ = self._turn(way, strength, space) if space.dimensions == 3 else ORIGIN
        with run.camera.kick(scaled(way, peak), run.late, pitch=pitch, yaw=yaw):
            yield KICK_LENGTH

    def _turn(self, way: Point, strength: float, space: Space) -> Point:
        tip = dot(way, space.up) - dot(way, space.forward)
        if turn := normalised((tip, dot(way, space.right), 0.0)):
            return scaled(turn, self.angle * strength)
        return self.angle * abs(strength), 0.0, 0.0


class Shake(Animation, frozen=True, kw_only=True):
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
    roll: _Turn = 1.5
    """The most degrees that the picture turns, at a trauma of 1."""
    frequency: Hertz = 17.0
    """Swings from side to side and back, each second."""
    angle: _Turn = 0.0
    """In 3D, the most degrees that it pitches and yaws, at a trauma of 1."""

    def start(self, run: Run) -> int:
        return run.seed

    def draw(self, runs: Sequence[Run]) -> None:
        space, shake, frequency = runs[0].space, runs[0].camera.shake, self.frequency
        usual = space.unit * (1.6 if space.dimensions == 2 else 0.5)
        distance, roll, angle = (
            usual if self.distance is None else self.distance,
            self.roll,
            self.angle,
        )
        for run in runs:
            full = self.trauma * run.intensity
            trauma = (full if full < 1.0 else 1.0) * (1.0 - run.progress)
            shake(trauma, distance, roll, run.cycles(frequency), run.state, angle=angle)


class Zoom(Animation, frozen=True, kw_only=True):
    """Punches the camera in or out, and lets it settle back. Zooms add up to twice the strongest.

    Intensity multiplies the change. With neither `amount` nor `fov`, it magnifies by a tenth in
    2D and widens the view by 15° in 3D.
    """

    kind: ClassVar[Kind] = "camera"
    held_progress: ClassVar[float] = PUNCH_PEAK

    amount: Annotated[float, Meta(ge=-0.75, le=3)] | None = None
    """The change in magnification: 0.1 is a tenth closer."""
    fov: Annotated[float, Meta(ge=-170, le=170)] | None = None
    """Or else degrees to add to the field of view."""
    base_fov: Annotated[float, Meta(ge=1, le=170)] = 60.0
    """The game's own field of view, by which `fov` is turned into a magnification."""
    duration: Seconds | None = 0.3
    """Seconds, out and back. None keeps it until the session is released."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.amount is not None and self.fov is not None:
            raise OomphError("a zoom takes amount or fov, not both")

    def draw(self, runs: Sequence[Run]) -> None:
        amount = self.amount
        if amount is None and self.fov is None and runs[0].space.dimensions == 2:
            amount = 0.1
        for run in runs:
            strength = run.intensity * punch(run.progress, PUNCH_PEAK)
            if amount is None:
                fov = self.base_fov + (15.0 if self.fov is None else self.fov) * strength
                run.frame.add_zoom(_width(self.base_fov) / _width(min(max(fov, 1.0), 170.0)))
            else:
                run.frame.add_zoom(max(1.0 + amount * strength, 0.01))


class CameraFocus(Animation, frozen=True, kw_only=True):
    """Takes the camera to the target, or to where the play happened, and back.

    Intensity is how much of the way it goes, up to all of it. In 3D the camera turns to look. In
    2D a camera from `Feel.follow` travels there, and any other goes as far as the zoom allows.
    """

    kind: ClassVar[Kind] = "camera"
    applies_attack: ClassVar[bool] = True

    zoom: Annotated[float, Meta(ge=0.25, le=4)] = 1.5
    """The magnification once it is there."""
    duration: Seconds | None = 1.2
    """Seconds from its start until it turns back. None stays until the session is released."""
    attack: Seconds = 0.4
    """Seconds to get there."""
    release: Seconds = 0.5
    """Seconds to come back."""

    @property
    def total_duration(self) -> float | None:
        return None if self.duration is None else self.duration + self.release

    def start(self, run: Run) -> tuple[Point, Point | None]:
        return place_of(run), run.locate(run.target)

    def draw(self, runs: Sequence[Run]) -> None:
        until = math.inf if self.duration is None else self.duration
        for run in runs:
            at, was = run.state
            if was and (now := run.locate(run.target)):  # one that is gone stays where it was
                run.state = at, _ = moved(at, moved(now, was, -1)), now
            going = smoothstep(run.age / self.attack) if run.age < self.attack else 1.0
            weight = min(run.intensity, 1.0) * going * plateau(run.age, 0.0, until, self.release)
            run.camera.focus(at, weight, self.zoom)


def _width(fov: float) -> float:
    return math.tan(math.radians(fov) / 2)


def _as_the_camera_sees(direction: Point, listener: Listener) -> Point | None:
    space, right = listener.space, listener.right
    if space.dimensions == 2 and right == space.right:  # most 2D cameras never turn
        return normalised((direction[0], direction[1], 0.0))
    ahead = listener.forward if space.dimensions == 3 else space.forward
    up = scaled(cross(right, ahead), dot(cross(space.right, space.forward), space.up))
    depth = dot(direction, ahead) if space.dimensions == 3 else 0.0
    return _in_axes(space, dot(direction, right), dot(direction, up), depth)


def _seeded(run: Run, space: Space) -> Point:
    angle = uniform(run.seed) * math.tau
    if space.dimensions == 2:
        return blend(math.cos(angle), space.right, math.sin(angle), space.up)
    return _in_axes(space, math.cos(angle), LIFT, math.sin(angle)) or space.up


def _in_axes(space: Space, right: float, up: float, ahead: float) -> Point | None:
    return normalised(moved(blend(right, space.right, up, space.up), space.forward, ahead))
