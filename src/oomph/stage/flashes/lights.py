"""Makes lights smaller where they come too often.

A gun's would otherwise use up all three flashes for as long as it fires, and everything near it
would have to be held back.
"""

import math
from collections import deque
from collections.abc import Hashable

from oomph.stage.flashes.sources import SECOND
from oomph.stage.frame import Frame
from oomph.stage.screen_lights import PointLight
from oomph.stage.viewpoint import Viewpoint

_ROOM = 0.06  # of a field, which such a light may cover
_BRIEF = 1 / 3  # seconds: one that lasts longer is no flash, and takes as long to grow back
_LARGER = 1.5  # times the radius of the others, from which a light is not one of them
_REMEMBERED = 32


class RapidLights:
    """Owns the record of where large lights have lately come on."""

    def __init__(self) -> None:
        self._born: deque[tuple[float, PointLight]] = deque(maxlen=_REMEMBERED)
        self._keys: set[Hashable] = set()
        self._small: dict[Hashable, tuple[float, float, float]] = {}
        """For each that is made smaller: when it came on, and its small and its whole radius."""

    def shrink(self, frame: Frame, view: Viewpoint, now: float) -> bool:
        """True if it has begun to shrink any. One with no `key` is left alone."""
        keys, count = {light.key for light in frame.lights}, len(self._small)
        if new := keys - self._keys - {None}:
            for light in frame.lights:
                if light.key in new:
                    self._admit(light, view, now)
        self._keys, begun = keys, len(self._small) > count
        if self._small:
            frame.lights = [self._sized(light, now) for light in frame.lights]
            self._small = {key: one for key, one in self._small.items() if now < one[0] + SECOND}
        return begun

    def _admit(self, light: PointLight, view: Viewpoint, now: float) -> None:
        distance = max(math.dist(light.at, view.at), 1e-3) if view.perspective else 1.0
        field = (view.height * distance) ** 2 * view.size[0] / view.size[1] / 9
        if (small := math.sqrt(_ROOM * field / math.pi)) >= light.radius:
            return
        # One that surrounds the camera is in every field, so it may not take three at a stretch.
        surrounds = view.perspective and distance < light.radius
        most, since = (1, now - _BRIEF) if surrounds else (3, now - SECOND)
        earlier = {
            then
            for then, other in self._born
            if since < then < now
            and math.dist(light.at, other.at) < light.radius < _LARGER * other.radius
        }
        self._born.append((now, light))
        if len(earlier) >= most:
            self._small[light.key] = now, small, light.radius

    def _sized(self, light: PointLight, now: float) -> PointLight:
        if light.key not in self._small:
            return light
        born, small, whole = self._small[light.key]
        grown = (now - born) / _BRIEF - 1
        return (
            light if grown >= 1 else light._replace(radius=small + (whole - small) * max(grown, 0))
        )
