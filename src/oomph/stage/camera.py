"""The two camera movements that every effect shares: one spring, and one shake."""

import contextlib
import math
from collections.abc import Iterator

from oomph.base import checks
from oomph.base.space import ORIGIN, Point, Position, Space, to_point
from oomph.stage.frame import Frame
from oomph.stage.noise import noise
from oomph.stage.spring import DAMPING, PEAK_PER_SPEED, STIFFNESS, transition

KICK_LENGTH = 0.5
"""Seconds until a kick has died down to a twentieth of its peak."""
_FASTEST_PILE_UP = 4 * 14.4  # base units a second: the kicks of four default pulses
_REST = 1e-4  # base units


class Camera:
    """Kicks and shakes pile up here, so that a hundred at once are bounded and cost as one.

    Vectors are relative to the camera's own orientation, in the game's units.
    """

    def __init__(self, space: Space) -> None:
        self._space = space
        self._offset = self._velocity = ORIGIN
        self._ringing = False
        self._kicks = 0
        self._fastest, self._fastest_for = 0.0, 0.0
        self._trauma = self._reach = 0.0
        self._leader = (0.0, 0.0, 0.0, 0.0, 0)

    @contextlib.contextmanager
    def kick(self, travel: Position, age: float = 0.0) -> Iterator[None]:
        """Kicks the spring, `age` seconds ago, so that alone it would peak at `travel`.

        Wait inside the `with` while it rings. If the last effect that does so is stopped, the
        camera is put back at once.
        """
        push = _scaled(to_point(travel, "travel"), 1 / PEAK_PER_SPEED)
        _, moved, _, kept = transition(checks.seconds("age", age), STIFFNESS, DAMPING)
        if (speed := math.hypot(*push)) >= self._fastest:
            self._fastest, self._fastest_for = speed, KICK_LENGTH
        self._offset = _blend(1.0, self._offset, moved, push)
        self._velocity = _capped(_blend(1.0, self._velocity, kept, push), self._speed_limit())
        self._ringing = True
        self._kicks += 1
        try:
            yield
        except GeneratorExit:
            if self._kicks == 1:
                self._rest()
            raise
        finally:
            self._kicks -= 1

    def shake(self, trauma: float, distance: float, roll: float, cycles: float, seed: int) -> None:
        """Adds trauma for this frame. The camera moves by its square.

        The widest shake leads: it gives the `distance` and the degrees of `roll` at a trauma of 1,
        and its noise is read at `cycles`. The others only add trauma, up to 1.
        """
        self._trauma += trauma
        if (reach := trauma * trauma * (distance or 1e-9)) > self._reach:
            self._reach, self._leader = reach, (trauma, distance, roll, cycles, seed)

    def _step(self, dt: float) -> None:
        self._trauma = self._reach = 0.0
        if not self._ringing:
            return
        a, b, c, d = transition(dt, STIFFNESS, DAMPING)
        offset, velocity = self._offset, self._velocity
        self._offset, self._velocity = (
            _blend(a, offset, b, velocity),
            _blend(c, offset, d, velocity),
        )
        self._fastest_for -= dt
        if self._fastest_for <= 0:
            self._fastest = 0.0
        left = math.hypot(*self._offset) + math.hypot(*self._velocity) / math.sqrt(STIFFNESS)
        if left < _REST * self._space.unit:
            self._rest()

    def _add_to(self, frame: Frame) -> None:
        if self._ringing:
            self._offset = _capped(self._offset, self._speed_limit() * PEAK_PER_SPEED)
            frame.add_offset(self._offset)
        if self._reach:
            own, distance, roll, cycles, seed = self._leader
            power = max(min(self._trauma, 1.0), own) ** 2
            # Rates that share no beat, or the camera would move along one diagonal.
            across = noise(seed, cycles) * distance * power
            upward = noise(seed + 1, cycles * 0.77) * distance * power
            frame.add_offset(_blend(across, self._space.right, upward, self._space.up))
            frame.add_roll(noise(seed + 2, cycles * 0.59) * roll * power)

    def _speed_limit(self) -> float:
        return max(_FASTEST_PILE_UP * self._space.unit, self._fastest)

    def _rest(self) -> None:
        self._offset = self._velocity = ORIGIN
        self._ringing, self._fastest = False, 0.0


def _blend(a: float, first: Point, b: float, second: Point) -> Point:
    return a * first[0] + b * second[0], a * first[1] + b * second[1], a * first[2] + b * second[2]


def _scaled(vector: Point, factor: float) -> Point:
    return vector[0] * factor, vector[1] * factor, vector[2] * factor


def _capped(vector: Point, longest: float) -> Point:
    length = math.hypot(*vector)
    return _scaled(vector, longest / length) if length > longest else vector
