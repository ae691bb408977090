"""Handlers that change how the target is drawn. They write to its `Look`, never to the target."""

import math
from collections import deque
from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from oomph.core.colors import alpha_of
from oomph.core.space import Point
from oomph.data.options import Amount, Color, Fraction, Hertz, Length, Seconds, SolidColor
from oomph.handlers.copies import replace_older
from oomph.handlers.envelopes import plateau
from oomph.responses.handler import Animation, Handler, Playing
from oomph.responses.runtime.run import Run
from oomph.stage.frame import WHITE
from oomph.stage.noise import noise

_THINNEST = 0.05  # the least that a target is scaled to, so that it never turns inside out


class OnTarget(Handler, frozen=True, kw_only=True):
    """The base of the handlers that change a look from a generator."""

    needs_target: ClassVar[bool] = True
    outlives_target: ClassVar[bool] = True


class LookAnimation(Animation, frozen=True, kw_only=True):
    """The base of the animations that change a look."""

    needs_target: ClassVar[bool] = True
    outlives_target: ClassVar[bool] = True


class Flash(LookAnimation, frozen=True, kw_only=True):
    """Turns the target a solid colour, which then drains away.

    Intensity multiplies the amount, up to 1.
    """

    first_progress: ClassVar[float] = 0.5

    color: Color = WHITE
    """What it turns."""
    amount: Fraction = 1.0
    """How solid the colour is."""
    duration: Seconds | None = 0.15
    """Seconds. It is at its fullest for the first third. None keeps it until its release."""

    def draw(self, runs: Sequence[Run]) -> None:
        amount, color = self.amount * alpha_of(self.color), self.color
        for run, look in self.with_looks(runs):
            t, full = run.progress, amount * run.intensity
            left = 1.0 if t < 1 / 3 else 2.25 * (1.0 - t) * (1.0 - t)
            look.add_flash(full * left if full < 1.0 else left, color)


class Outline(LookAnimation, frozen=True, kw_only=True):
    """Draws a line round the target, which then thins away.

    Intensity multiplies the width.
    """

    color: SolidColor = WHITE
    """The line's colour."""
    width: Amount = 3.0
    """In pixels of a 720-line picture."""
    duration: Seconds | None = 0.4
    """Seconds. None keeps it until the session is released."""

    def draw(self, runs: Sequence[Run]) -> None:
        for run in runs:
            left = plateau(run.progress, 0, 0.5, 0.5)
            run.look.add_outline(self.width * run.intensity * left, self.color)


class Afterimage(OnTarget, frozen=True, kw_only=True):
    """Trails see-through copies behind a moving target. The target needs a position.

    Intensity multiplies their opacity, up to 1.
    """

    count: Annotated[int, Meta(ge=1, le=32)] = 3
    """How many copies."""
    spacing: Annotated[float, Meta(gt=0, le=1)] = 0.05
    """Seconds by which each lags the one before."""
    opacity: Fraction = 0.55
    """Of the nearest copy. The others are fainter."""
    color: Color = WHITE
    """The copies' colour."""
    duration: Seconds | None = 0.4
    """Seconds. None keeps it until the session is released."""

    def play(self, run: Run) -> Playing:
        path: deque[tuple[float, Point]] = deque()
        axes = run.space.dimensions
        for t in run.over(self.duration):
            if (here := run.local_position()) is None:
                return
            if path and path[-1][0] >= run.age:  # time stands still
                path.pop()
            path.append((run.age, here))
            while len(path) > 1 and path[1][0] <= run.age - self.count * self.spacing:
                path.popleft()
            opacity = min(self.opacity * run.intensity, 1.0) * plateau(t, 0, 0.6, 0.4)
            look = run.look
            for place in range(self.count, 0, -1):
                then = _along(path, run.age - place * self.spacing)
                offset = tuple(then[axis] - here[axis] for axis in range(axes))
                if any(offset) and opacity:
                    fainter = 1.0 - (place - 1) / self.count
                    look.add_ghost(offset, opacity * fainter * alpha_of(self.color), self.color)
            yield None


def _along(path: deque[tuple[float, Point]], when: float) -> tuple[float, ...]:
    """Where a path was at some time, between the frames that recorded it."""
    start, before = path[0]
    for end, after in path:
        if end >= when:
            part = (when - start) / (end - start) if end > start else 0.0
            return tuple(a + (b - a) * part for a, b in zip(before, after, strict=True))
        start, before = end, after
    return before


class Blink(LookAnimation, frozen=True, kw_only=True):
    """Hides and shows the target in turn, as when it cannot be hurt.

    At an intensity below 1 the target is dimmed by that much, rather than hidden.
    """

    frequency: Hertz = 8.0
    """Blinks each second."""
    duration: Seconds | None = 0.6
    """Seconds. None keeps it up until the session is released."""

    def draw(self, runs: Sequence[Run]) -> None:
        for run in runs:
            if (run.cycles(self.frequency) + 1e-6) % 1.0 < 0.5:
                run.look.add_transparency(run.intensity)


class Flicker(LookAnimation, frozen=True, kw_only=True):
    """Dims the target unevenly, like a failing lamp.

    Intensity multiplies the amount, up to 1.
    """

    amount: Fraction = 0.8
    """The most opacity that it loses."""
    frequency: Hertz = 13.0
    """Dips each second."""
    duration: Seconds | None = 0.4
    """Seconds. None keeps it up until the session is released."""

    def start(self, run: Run) -> int:
        return run.seed

    def draw(self, runs: Sequence[Run]) -> None:
        for run in runs:
            depth = min(self.amount * run.intensity, 1.0) * plateau(run.progress, 0, 0.7, 0.3)
            dimmed = 0.5 + 0.5 * noise(run.state, run.cycles(self.frequency))
            run.look.add_transparency(depth * dimmed)


class ScalePunch(LookAnimation, frozen=True, kw_only=True):
    """Pops the target bigger. It dips just under its own size on the way back.

    Intensity multiplies the amount.
    """

    held_progress: ClassVar[float] = 0.1

    amount: Annotated[float, Meta(ge=-1, le=100)] = 0.25
    """The change in size at the peak. Below 0 it shrinks."""
    duration: Seconds | None = 0.3
    """Seconds. None keeps it at its peak until the session is released."""

    def start(self, run: Run) -> None:
        replace_older(run)

    def draw(self, runs: Sequence[Run]) -> None:
        for run in runs:
            size = max(1.0 + self.amount * run.intensity * _pop(run.progress), _THINNEST)
            run.look.add_scale(size, size, size)


def _pop(t: float, attack: float = 0.1) -> float:
    if t < attack:
        return math.sin(t / attack * math.pi / 2)
    t = (t - attack) / (1.0 - attack)
    return math.cos(1.5 * math.pi * t) * math.pow(1.0 - t, 1.5)


class Squash(LookAnimation, frozen=True, kw_only=True):
    """Flattens the target, which wobbles back like jelly. Its area or volume never changes.

    Intensity multiplies the amount.
    """

    amount: Annotated[float, Meta(ge=-4, le=0.95)] = 0.3
    """How much of its height it loses at first. Below 0 it is stretched instead."""
    frequency: Hertz = 8.0
    """Wobbles each second."""
    axis: Literal["up", "x", "y", "z"] = "up"
    """The axis that is flattened."""
    planted: bool = False
    """Keeps its feet on the ground. Otherwise it is flattened about its centre."""
    duration: Seconds | None = 0.35
    """Seconds. None keeps it wobbling until the session is released."""

    def start(self, run: Run) -> None:
        replace_older(run)

    def draw(self, runs: Sequence[Run]) -> None:
        space, kept, frequency = runs[0].space, 1.0 - self.amount, self.frequency
        axis = (2 if space.up[2] else 1) if self.axis == "up" else "xyz".index(self.axis)
        spread, cos, tau = -0.5 if space.dimensions == 3 or axis == 2 else -1.0, math.cos, math.tau
        for run, look in self.with_looks(runs):
            depth, left = run.intensity if run.intensity < 3.0 else 3.0, 1.0 - run.progress
            # As a power, so that a squash and the stretch after it match, at any intensity.
            along = kept ** (depth * cos(run.cycles(frequency) * tau) * left * left)
            across = along**spread
            if self.planted:
                look.plant()
            if axis == 1:
                look.add_scale(across, along, across)
            elif axis == 2:
                look.add_scale(across, across, along)
            else:
                look.add_scale(along, across, across)


class Jiggle(LookAnimation, frozen=True, kw_only=True):
    """Rattles the target on the spot, first along the play's direction.

    Intensity multiplies the distance and the angle.
    """

    distance: Length | None = None
    """How far it moves at first. 0.4 base units in 2D and 0.2 in 3D, if left out."""
    angle: Annotated[float, Meta(ge=0, le=180)] = 6.0
    """Degrees that it rocks by at first."""
    frequency: Hertz = 10.0
    """Swings there and back, each second."""
    duration: Seconds | None = 0.35
    """Seconds. None keeps it up until the session is released."""

    def start(self, run: Run) -> tuple[Point, float]:
        replace_older(run)
        distance = run.length(self.distance, 0.4 if run.space.dimensions == 2 else 0.2)
        return run.as_seen(run.context.direction) or run.listener.right, distance

    def draw(self, runs: Sequence[Run]) -> None:
        for run in runs:
            (direction, distance), left, look = run.state, 1.0 - run.progress, run.look
            strength, turned = run.intensity * left * left, run.cycles(self.frequency) * math.tau
            look.add_offset(direction, distance * strength * math.cos(turned))
            look.add_rotation(self.angle * strength * math.sin(turned))
