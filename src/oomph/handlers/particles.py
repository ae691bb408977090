"""Handlers that put things into the world for a moment: sparks, smoke and numbers."""

import math
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from oomph.base.space import Point
from oomph.handlers.envelopes import plateau
from oomph.handlers.text import filled
from oomph.responses.handler import Handler, Playing
from oomph.responses.options import Color, Colors, Direction, Kind, Length, Range, Seconds
from oomph.responses.runtime.run import Run
from oomph.stage.frame import WHITE

_MOST_PUFFS = 8  # places along the path of a trail, in one frame


class Particles(Handler, frozen=True, kw_only=True):
    """Throws out a burst of particles, or leaves a trail of them behind the target.

    Intensity multiplies the count, and so does a quality below 1. What is left out comes from the
    style. Particles that are in the air finish their flight if the session is stopped.
    """

    kind: ClassVar[Kind] = "particles"

    style: Literal["spark", "smoke", "debris", "dot"] = "spark"
    """How they look and move."""
    mode: Literal["burst", "trail"] = "burst"
    """All at once from where the play happened, or bit by bit from where the target is."""
    count: Annotated[int, Meta(ge=0, le=100_000)] = 16
    """How many in a burst, or in each second of a trail."""
    duration: Seconds | None = 0.4
    """Seconds that a trail lasts. None keeps it up until the session is stopped."""
    direction: Direction | None = None
    """If left out, the play's normal, or else its direction, or else every way."""
    spread: Annotated[float, Meta(ge=0, le=360)] = 100.0
    """The width of the cone about that direction, in degrees."""
    speed: Range | None = None
    """In the game's units a second."""
    lifetime: Range | None = None
    """Seconds."""
    size: Range | None = None
    """A diameter, in the game's units."""
    colors: Colors | None = None
    """Each particle takes one of these."""
    end_color: Color | None = None
    """What they turn to as they age."""
    gravity: Annotated[float, Meta(ge=-1e9, le=1e9)] | None = None
    """Downward, in the game's units a second squared."""
    drag: Length | None = None
    """How quickly they slow down, per second."""

    def play(self, run: Run) -> Playing | None:
        if self.mode == "trail":
            return self._trail(run)
        wanted = self.count * run.intensity * min(run.quality, 1.0)
        self._emit(run, math.ceil(wanted - 1e-9), _place(run), 0)
        return None

    def _trail(self, run: Run) -> Playing:
        owed, before, puffs = 0.0, 0.0, 0
        was = run.locate(run.target) or _place(run)
        for _ in run.over(self.duration):
            here = run.locate(run.target) or was
            owed += self.count * run.intensity * min(run.quality, 1.0) * (run.age - before)
            # Spread along the way that it came, or a fast target would leave clumps.
            for left in range(min(int(owed), _MOST_PUFFS), 0, -1):
                count, puffs = int(owed) // left, puffs + 1
                x, y, z = (a + (b - a) / left for a, b in zip(was, here, strict=True))
                owed, was = owed - count, (x, y, z)
                self._emit(run, count, was, puffs)
            before = run.age
            yield None

    def _emit(self, run: Run, count: int, at: Point, puff: int) -> None:
        context, seed = run.context, run.seed + puff
        run.particles.emit(
            count,
            at=at,
            style=self.style,
            direction=self.direction or context.normal or context.direction,
            spread=self.spread,
            speed=self.speed,
            lifetime=self.lifetime,
            size=self.size,
            colors=self.colors,
            end_color=self.end_color,
            gravity=self.gravity,
            drag=self.drag,
            seed=seed,
        )


class _TextOptions(Handler, frozen=True, kw_only=True):
    color: Color = WHITE
    """The text's colour."""
    size: Annotated[float, Meta(gt=0, le=720)] = 36.0
    """Line height, in pixels of a 720-line picture."""
    rise: Length | None = None
    """How far it floats up. 5 base units in 2D and 2.5 in 3D, if left out."""
    duration: Seconds = 0.8
    """Seconds."""


class FloatingText(_TextOptions, frozen=True):
    """Pops up a damage number or a word, which rises and fades.

    The size goes with the square root of the intensity, up to double.
    """

    kind: ClassVar[Kind] = "particles"

    text: str = "{magnitude}"
    """`{magnitude}`, `{intensity}` and `{tag}` are filled in, numbers to two decimals at most."""

    def play(self, run: Run) -> Playing:
        text, (x, y, z) = filled(self.text, run), _place(run)
        rise = run.length(self.rise, 5.0 if run.space.dimensions == 2 else 2.5)
        # Each leans its own way, so that a run of numbers can all be read.
        lean = run.random.uniform(-0.45, 0.45)
        axes = zip(run.space.up, run.listener.right, strict=True)
        dx, dy, dz = ((up + right * lean) * rise for up, right in axes)
        for t in run.over(self.duration):
            risen = 1.0 - (1.0 - t) ** 4
            pop = 1.0 + 0.6 * max(1.0 - t / 0.18, 0.0) ** 2
            size = self.size * min(math.sqrt(run.intensity), 2.0) * pop
            at = x + dx * risen, y + dy * risen, z + dz * risen
            run.frame.add_label(text, at, size, self.color, plateau(t, 0, 0.6, 0.4))
            yield None


def _place(run: Run) -> Point:
    """Where the play happened or, if nowhere, in the middle of the view."""
    if at := run.locate(run.context.at):
        return at
    listener = run.listener
    ahead = 10 * run.space.unit if run.space.dimensions == 3 else 0.0
    start = listener.locate(listener.position)
    x, y, z = (at + way * ahead for at, way in zip(start, listener.forward, strict=True))
    return x, y, z
