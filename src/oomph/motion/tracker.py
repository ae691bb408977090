"""How a following camera gets from one reading to the next.

Between two readings a target is taken to have moved in a straight line, and the camera's spring is
solved exactly for that. So the frame rate hardly matters.
"""

import contextlib
import functools
import math
from collections.abc import Collection, Sequence
from operator import add, mul, sub
from typing import Any, NamedTuple

from oomph.core.errors import OomphError
from oomph.core.space import to_box, to_point
from oomph.motion.framing import Framing, Vector, clamp, places_of
from oomph.motion.surroundings import Surroundings
from oomph.stage.spring import transition

_PACE_TIME = 0.4  # seconds over which speed is averaged, so that a turn does not whip the view
_LONGEST_LEAD = 0.3  # of the view
_LONGEST_LAG = 0.4  # of the view, so that the camera never loses a fast target
_OFF_TICK = 1.0  # seconds for which a target that moved between ticks is taken to ignore them
_NO_TIME = 1e-6


class _State(NamedTuple):
    """The camera at one reading. The last three have the spread as one more axis."""

    time: float
    focus: Vector
    targets: int
    anchor: Vector
    """The middle of the dead zone."""
    pace: Vector
    """The anchor's recent velocity."""
    goal: Vector
    at: Vector
    velocity: Vector


class Tracker:
    """Owns where the camera was as the last frame ended, and works on from there at each reading.

    Its settings have been checked. Call `changed` after setting one.
    """

    def __init__(self, world: Surroundings, framing: Framing) -> None:
        self._world, self._framing = world, framing
        self._zero: Vector = (0.0,) * world.listener.space.dimensions
        self.members: Collection[Any] = ()
        self.offset: Vector = self._zero
        self.look_ahead: Vector = self._zero
        self.smoothing: Vector = (*self._zero, 0.0)
        """For each axis, and then for the spread."""
        self.slack: Vector = self._zero
        """Half of the dead zone."""
        self.whole = False
        self.accumulator: float | None = None
        self._off_tick_until = -math.inf
        self._seen: object = None
        self._latest: _State
        self._entering = False
        """Whether it may be outside its bounds, on its way into new ones."""

    @property
    def spread(self) -> float:
        return self._latest.at[-1]

    def changed(self) -> None:
        self._seen = None

    def reframed(self, *, new_bounds: bool = False) -> None:
        self._seen = None
        if new_bounds:
            self._entering = self.smoothing[-1] >= _NO_TIME
        if self._world.game.now == self._rested_at:  # nothing has been shown to glide from
            self.snap()

    def retarget(self, members: Collection[Any]) -> None:
        self.members = members
        self._before = self._latest = self._latest._replace(targets=0)

    def snap(self) -> None:
        if places := places_of(self._world.listener, self.members):
            self.rest_on(_middle(places), places)

    def _unticked(self) -> float:
        return self._world.unticked if self.accumulator is None else self.accumulator

    def rest_on(self, focus: Vector, places: Sequence[Vector]) -> None:
        world, goal = self._world, self._goal(focus, self._zero, places)
        time = world.game.now - self._unticked()
        state = _State(time, focus, len(places), focus, self._zero, goal, goal, [0.0] * len(goal))
        self._before = self._latest = state
        self._frame = self._rested_at = world.game.now
        self._seen, self._entering = None, False
        self.shown = self._shown_before = self.rounded(goal[:-1])

    def rounded(self, position: Vector) -> Vector:
        return [round(at, 0) for at in position] if self.whole else position

    def catch_up(self) -> None:
        world = self._world
        now, places = world.game.now, places_of(world.listener, self.members)
        if (seen := (now, self._unticked(), places)) == self._seen:
            return
        if now != self._frame:
            self._before, self._shown_before, self._frame = self._latest, self.shown, now
        before = self._before
        focus = _middle(places) if places else before.focus
        # A target that moves in ticks is followed in the same ticks, or it would shudder on screen.
        time = now - seen[1]
        if seen[1] and time - before.time < _NO_TIME and focus != before.focus:
            self._off_tick_until = now + _OFF_TICK
        time = now if now < self._off_tick_until else time
        moves = time - before.time >= _NO_TIME
        self._latest = self._stepped(before, time, focus, places) if moves else before
        self.shown, self._seen = self._placed(before, self._latest), seen

    def _stepped(
        self, before: _State, time: float, focus: Vector, places: Sequence[Vector]
    ) -> _State:
        dt, same_targets = time - before.time, len(places) == before.targets
        anchor, pace, kept = [], [], math.exp(-dt / _PACE_TIME)
        for axis, middle in enumerate(focus):
            was, slack, old_pace = before.anchor[axis], self.slack[axis], before.pace[axis]
            anchor.append(here := clamp(was, middle - slack, middle + slack))
            # A target that joins or leaves moves the middle, but nothing has run anywhere.
            speed = (here - was) / dt if same_targets else old_pace
            pace.append(speed + (old_pace - speed) * kept)
        goal, at, velocity = self._goal(anchor, pace, places), [], []
        for axis, lag in enumerate(self.smoothing):
            drift, (a, b, c, d) = (goal[axis] - before.goal[axis]) / dt, _transition(dt, lag)
            # A critically damped spring settles to `lag` seconds behind a goal that drifts evenly.
            gap = before.at[axis] - (before.goal[axis] - drift * lag)
            closing = before.velocity[axis] - drift
            at.append(goal[axis] - drift * lag + a * gap + b * closing)
            velocity.append(drift + c * gap + d * closing)
        at[-1] = max(at[-1], min(before.at[-1], self._framing.least_spread))
        if self.smoothing[-1] >= _NO_TIME and same_targets:
            self._keep_up(before, focus, at)
        return _State(time, focus, len(places), anchor, pace, goal, at, velocity)

    def _keep_up(self, before: _State, focus: Vector, at: list[float]) -> None:
        """In 2D, moves `at` just far enough that the target does not slip out of view."""
        if len(focus) == 3 or (size := self._framing.size) is None:
            return
        if self._framing.share_of_view(list(map(sub, focus, before.focus)), size) > 0.5:
            return  # a teleport, which it glides after
        for axis, middle in enumerate(focus):
            if abs(at[axis] - middle) > (reach := size[axis] * at[-1] * _LONGEST_LAG):
                # A wide offset or dead zone is the game's choice, and a glide may start far off.
                reach = max(reach, abs(self.offset[axis]) + self.slack[axis])
                was = before.at[axis] - before.focus[axis]
                bounded = self._framing.confined(focus, at[-1])[axis]
                low, high = middle + min(was, -reach), middle + max(was, reach)
                at[axis] = clamp(at[axis], min(low, bounded), max(high, bounded))

    def _goal(self, anchor: Vector, pace: Vector, places: Sequence[Vector]) -> Vector:
        framing, centre, flat = self._framing, list(anchor), len(anchor) == 2
        if any(self.look_ahead):
            lead, excess = list(map(mul, pace, self.look_ahead)), 1.0
            if (size := framing.size) is not None:
                longest = framing.least_spread * _LONGEST_LEAD
                excess = max(framing.share_of_view(lead, size) / longest, 1.0)
            for axis, seconds in enumerate(self.look_ahead):
                if seconds:  # it also leads by what the spring lags
                    centre[axis] += lead[axis] / excess + pace[axis] * self.smoothing[axis]
        if flat:
            eye = centre = list(map(add, centre, self.offset))
        spread = framing.spread_for(places, centre)
        if not flat:
            eye = [at + away * spread for at, away in zip(centre, self.offset, strict=True)]
        return *framing.confined(eye, spread), spread

    def _placed(self, before: _State, now: _State) -> Vector:
        position, spread, last = now.at[:-1], now.at[-1], self._shown_before
        if self.whole:
            corner = self._corner(now.focus)
            position = [
                _on_a_pixel(before, now, axis, corner[axis], shown)
                for axis, shown in enumerate(last)
            ]
        inside = self._framing.confined(position, spread, whole=self.whole)
        if self._entering:
            self._entering = list(last) != list(self._framing.confined(last, spread))
            return list(map(clamp, position, map(min, inside, last), map(max, inside, last)))
        return inside

    def _corner(self, focus: Vector) -> Vector:
        """A point that crosses a whole unit just as the target's picture moves by a pixel."""
        corner = focus
        if len(self.members) == 1 and len(focus) == 2:
            box = getattr(target := next(iter(self.members)), "rect", target)
            with contextlib.suppress(OomphError):
                corner = (to_box(box, "rect") if hasattr(box, "center") else to_point(target))[:2]
        # pygame, whose y is down, drops the part of a pixel. OpenGL takes the nearest pixel.
        return [at + 0.5 for at in corner] if self._world.listener.space.up[1] > 0 else corner


@functools.lru_cache(maxsize=64)
def _transition(dt: float, lag: float) -> tuple[float, float, float, float]:
    """An axis with no lag keeps nothing of its past."""
    return transition(dt, (2 / lag) ** 2, 4 / lag) if lag >= _NO_TIME else (0.0, 0.0, 0.0, 0.0)


def _on_a_pixel(before: _State, now: _State, axis: int, corner: float, last: float) -> float:
    """Rounded apart, a camera and the target that it keeps up with would differ by a pixel in
    every other frame. So the gap between them is rounded, and no step goes backward."""
    at, step = now.at[axis], now.focus[axis] - before.focus[axis]
    moved, steady = at - before.at[axis], now.pace[axis] * (now.time - before.time)
    if min(abs(moved - step), abs(moved - steady)) >= abs(moved):  # it is not keeping up
        whole: float = round(at)
    elif step % 1:
        whole = math.floor(corner) + math.floor(at - corner + 0.5 + _NO_TIME)
    else:  # a target on whole pixels moves in uneven steps, so its gap stays as long as it can
        gap, was = at - corner, last - math.floor(corner - step)
        kept = clamp(was, math.floor(gap + _NO_TIME), math.ceil(gap - _NO_TIME))
        whole = math.floor(corner) + kept
    return float(whole) if (whole - last) * moved > 0 else last


def _middle(places: Sequence[Vector]) -> Vector:
    if len(places) == 1:
        return places[0]
    return tuple((min(axis) + max(axis)) / 2 for axis in zip(*places, strict=True))
