"""A camera that follows a target, or frames several."""

import math
from collections.abc import Callable, Collection
from typing import Any

from oomph.core import checks
from oomph.core.errors import OomphError
from oomph.motion.framing import Framing, Vector, per_axis, read_lengths
from oomph.motion.surroundings import Surroundings
from oomph.motion.tracker import Tracker


class _Keyword:
    """A keyword of `Feel.follow` that reads as it was given, and takes effect when it is set."""

    def __init__(self, take: Callable[["Follow", Any], None]) -> None:
        self._take, self.__doc__ = take, take.__doc__

    def __get__(self, camera: "Follow | None", _: object = None) -> Any:
        return self if camera is None else camera._given[self]

    def __set__(self, camera: "Follow", value: Any) -> None:
        self._take(camera, value)
        camera._given[self] = value
        camera._tracker.changed()


class Follow:
    """A place for the camera that follows one target or several, from `Feel.follow`.

    It may be read both before and after the game moves its target.
    """

    __slots__ = "__weakref__", "_bounds", "_framing", "_given", "_target", "_tracker", "_world"

    def __init__(
        self,
        world: Surroundings,
        target: Any,
        *,
        smoothing: Any,
        dead_zone: Any,
        look_ahead: Any,
        offset: Any,
        bounds: Any,
        size: Any,
        zoom: float,
        margin: float,
        whole_pixels: bool,
    ) -> None:
        self._world = world
        self._given: dict[_Keyword, Any] = {}
        self._framing = Framing(world)
        self._tracker = tracker = Tracker(world, self._framing)
        self.smoothing, self.look_ahead, self.dead_zone = smoothing, look_ahead, dead_zone
        self.whole_pixels, self.margin = whole_pixels, margin
        self._framing.resize(size, self._zero)
        self._given[type(self).size], self.offset = size, offset
        self._framing.least_spread = self._spread_at(zoom)
        self._framing.bound(bounds)
        self._bounds, self._target, tracker.members = bounds, target, self._members_of(target)
        tracker.rest_on(self._zero, [])
        tracker.snap()

    def __repr__(self) -> str:
        return f"<Follow at {self.position}, zoom {self.zoom:.3g}>"

    @property
    def position(self) -> tuple[float, ...]:
        """Where to put the camera: the centre of the view in 2D, and the eye in 3D."""
        tracker, stage = self._tracker, self._world.stage
        tracker.catch_up()
        shown = tracker.shown
        if len(shown) == 2 and (focus := stage.camera._focus):
            place, weight, _ = focus
            there = self._framing.confined(place[:2], tracker.spread, whole=tracker.whole)
            weight *= stage.comfort.motion
            pairs = zip(shown, there, strict=True)
            shown = tracker.rounded([a + (b - a) * weight for a, b in pairs])
        return tuple(shown)

    @property
    def zoom(self) -> float:
        """The magnification, which is less than was set while it must show several targets. It
        glides to a new one. In 3D, `position` moves along the offset by it."""
        self._tracker.catch_up()
        return 1 / self._tracker.spread

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        self._framing.least_spread = self._spread_at(zoom)
        self._tracker.reframed()

    @_Keyword
    def smoothing(self, seconds: Any) -> None:
        """Seconds that it lags behind the target: one number, or one for each axis."""
        lags = per_axis("smoothing", seconds, len(self._zero))
        self._tracker.smoothing = (*lags, max(lags))

    @_Keyword
    def look_ahead(self, seconds: Any) -> None:
        """Seconds of the target's motion that it leads by: one number, or one for each axis."""
        self._tracker.look_ahead = per_axis("look_ahead", seconds, len(self._zero))

    @_Keyword
    def dead_zone(self, size: Any) -> None:
        """The size of a box in which the target moves without moving the camera, or None."""
        sides = self._zero if size is None else read_lengths("dead_zone", size, len(self._zero))
        self._tracker.slack = [side / 2 for side in sides]

    @_Keyword
    def margin(self, share: float) -> None:
        """The share of the view that is kept clear on each side of several targets."""
        self._framing.margin = checks.number("margin", share, 0.0, 0.45)

    @_Keyword
    def whole_pixels(self, whole: bool) -> None:
        """Whether it lands on whole units."""
        self._tracker.whole = checks.instance("whole_pixels", whole, bool)

    @_Keyword
    def size(self, size: Any) -> None:
        """The width and height of the world that is seen with no zoom. None is the window's."""
        before = self.size
        self._framing.resize(size, self._tracker.offset)
        try:
            self._members_of(self._target)
            self._framing.bound(self._bounds)
        except OomphError:  # one of those needs a size
            self._framing.resize(before, self._tracker.offset)
            raise

    @property
    def target(self) -> Any:
        """What it follows: one thing, or a list or group of them. It glides to a new one."""
        return self._target

    @target.setter
    def target(self, target: Any) -> None:
        self._tracker.retarget(self._members_of(target))
        self._target = target

    @property
    def bounds(self) -> Any:
        """The rect that the view stays inside, or in 3D two corners that the eye stays between.
        It glides into new ones."""
        return self._bounds

    @bounds.setter
    def bounds(self, bounds: Any) -> None:
        self._framing.bound(bounds)
        self._bounds = bounds
        self._tracker.reframed(new_bounds=True)

    @property
    def offset(self) -> tuple[float, ...]:
        """From the target to the camera. It glides to a new one."""
        return tuple(self._tracker.offset)

    @offset.setter
    def offset(self, offset: Any) -> None:
        axes = len(self._zero)
        self._tracker.offset = (
            self._zero if offset is None else read_lengths("offset", offset, axes, least=-1e15)
        )
        self._framing.stand_at(self._tracker.offset)
        self._tracker.changed()

    @property
    def accumulator(self) -> float | None:
        """For a game that counts its own fixed ticks: the seconds that are left over once this
        frame's have run. Set it in each frame. With None, it goes by `Feel.steps`."""
        return self._tracker.accumulator

    @accumulator.setter
    def accumulator(self, seconds: float | None) -> None:
        # A loop that ticks until it is ahead of the clock leaves less than nothing.
        checked = None if seconds is None else checks.number("accumulator", seconds)
        self._tracker.accumulator = checked

    def snap(self) -> None:
        """Jumps to the target, as after a teleport or at the start of a level."""
        self._tracker.snap()

    @property
    def _zero(self) -> Vector:
        return (0.0,) * self._world.listener.space.dimensions

    def _spread_at(self, zoom: float) -> float:
        return 1 / checks.number("zoom", zoom, 0.01, 100.0)

    def _members_of(self, target: Any) -> Collection[Any]:
        listener = self._world.listener
        try:
            listener.locate(target, "target")
        except OomphError:
            if isinstance(target, str) or not isinstance(target, Collection):
                raise
            for member in target:
                listener.locate(member, "each target")
            self._framing.require_size("frame several targets")
            return target
        return (target,)


def view_of(camera: Follow) -> tuple[float, float, float, float]:
    """In 2D, the lowest x and y of what a camera sees, and its width and height."""
    size = camera._framing.require_size("be a view")
    x, y, *_ = camera.position  # which catches up, as each read of `zoom` would again
    zoom = 1 / camera._tracker.spread
    width, height = size[0] / zoom, size[1] / zoom
    left, top = x - width / 2, y - height / 2
    if camera._tracker.whole:
        left, top = math.ceil(left), math.ceil(top)
    return left, top, width, height
