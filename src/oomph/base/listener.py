"""Where the player's ears and unshaken camera are. `Audio` and `Feel` share one listener."""

import math

from oomph.base import checks
from oomph.base.space import (
    ORIGIN,
    Locator,
    Point,
    Position,
    Space,
    cross,
    dot,
    normalised,
    to_point,
)

_DEFAULT_VIEW_WIDTH = 80.0  # base units


class Listener:
    """The point that every distance and direction is measured from.

    It starts at the origin, facing the space's forward.
    """

    __slots__ = ("_forward", "_position", "_right", "_space", "_up", "_view_width", "locator")

    def __init__(self, space: Space) -> None:
        self._space = checks.instance("space", space, Space)
        self._position = ORIGIN
        self._right, self._up, self._forward = space.right, space.up, space.forward
        self._view_width = _DEFAULT_VIEW_WIDTH * space.unit
        self.locator: Locator | None = None
        """Finds the position of the engine's own objects, such as sprites. Adapters set it."""

    @property
    def space(self) -> Space:
        return self._space

    @property
    def position(self) -> tuple[float, ...]:
        return self._position[: self._space.dimensions]

    @position.setter
    def position(self, position: Position) -> None:
        self._position = self.locate(position, "listener.position")

    @property
    def forward(self) -> Point:
        """The direction that it faces in 3D. In 2D the listener always looks into the screen."""
        return self._forward

    @forward.setter
    def forward(self, direction: Position) -> None:
        self._turn(self._direction(direction, "listener.forward"), self._up)

    @property
    def up(self) -> Point:
        """The top of its head. Set it only if the camera rolls or, in 2D, rotates."""
        return self._up

    @up.setter
    def up(self, direction: Position) -> None:
        self._turn(self._forward, self._direction(direction, "listener.up"))

    @property
    def right(self) -> Point:
        """The direction of its right ear, which follows from `forward` and `up`."""
        return self._right

    @property
    def view_width(self) -> float:
        """In 2D, the width of the view in the game's units. A sound at its edge is fully panned."""
        return self._view_width

    @view_width.setter
    def view_width(self, width: float) -> None:
        self._view_width = checks.number("listener.view_width", width, 1e-9)

    def locate(self, thing: Position, name: str = "position") -> Point:
        """Where a thing is, as x, y and z. `name` is what an error calls it."""
        if self.locator is not None and type(thing) is not tuple:
            found = self.locator(thing)
            thing = thing if found is None else found
        point = to_point(thing, name)
        # In 2D engines, z is only an order of drawing.
        return (point[0], point[1], 0.0) if point[2] and self._space.dimensions == 2 else point

    def distance_to(self, thing: Position) -> float:
        """How far away a thing is, in the game's units."""
        return math.dist(self._position, self.locate(thing))

    def _direction(self, direction: Position, name: str) -> Point:
        unit = normalised(to_point(direction, name))
        if unit is None:
            raise checks.wrong(name, "a direction with some length", direction)
        return unit

    def _turn(self, forward: Point, up: Point) -> None:
        space = self._space
        self._forward, self._up = forward, up
        # Looking straight up or down says nothing about the right, so that stays as it was.
        if right := normalised(cross(forward, up)):
            handedness = dot(cross(space.forward, space.up), space.right)
            self._right = (right[0] * handedness, right[1] * handedness, right[2] * handedness)
