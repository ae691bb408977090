"""The sources of flashes that act on the game's whole picture: the camera and screen effects."""

import math
import operator
from functools import partial
from typing import TYPE_CHECKING, Any

from oomph.core.space import Point, dot, moved, to_point
from oomph.stage.effect_rules import Pixel, Ring, Rule
from oomph.stage.flashes.sources import URGENT, Change, Kind, Source, mixed, mixed_with_color
from oomph.stage.frame import SCREEN_EFFECTS, Frame
from oomph.stage.graphics import Graphics
from oomph.stage.look import Look
from oomph.stage.screen import Screen
from oomph.stage.viewpoint import Viewpoint

if TYPE_CHECKING:
    from oomph.native.flashes import Meter

_SCENES_APART = 1.2  # seconds
_EFFECTS = [field for name, rule in SCREEN_EFFECTS.items() for field in (name, *rule.settings)]
_effects_of = operator.attrgetter(*_EFFECTS)
_NO_EFFECTS = _effects_of(Frame(2))
# Each effect, and where it and its settings are among those.
_ROWS = [
    (name, rule, slice(_EFFECTS.index(name), _EFFECTS.index(name) + 1 + len(rule.settings)))
    for name, rule in SCREEN_EFFECTS.items()
]

_MOVES = "offset", "yaw", "pitch", "roll", "zoom"
_moves_of = operator.attrgetter(*_MOVES)
_STILL = {2: _moves_of(Frame(2)), 3: _moves_of(Frame(3))}
_USUAL_DEPTH = 10  # base units from a 3D camera to what it sees
_SLIGHT = 0.02  # of the picture's height


class CameraMove(Source):
    """A camera that shakes far enough makes the edges in the game's own picture flash."""

    def __init__(self, graphics: Graphics) -> None:
        self._graphics, self._space = graphics, graphics._particles._space
        self._before = self._shown = self._aimed = self._still = _STILL[self._space.dimensions]

    def take(self, frame: Frame, looks: dict[Any, Look], now: float) -> bool:
        self._frame, self._before, self._shown = frame, self._shown, _moves_of(frame)
        return not self._shown == self._before == self._aimed

    def is_urgent(self, meter: "Meter") -> bool:
        (x, y, roll, zoom), was = self._on_picture(self._shown), self._on_picture(self._aimed)
        turned = math.radians(roll - was[2]), math.log(zoom / was[3])
        return math.hypot(x - was[0], y - was[1], *turned) > _SLIGHT

    def aim(self, meter: "Meter") -> None:
        """Moves the meter's camera to where this now stands."""
        if self._aimed != self._shown:
            self._aimed = self._shown
            meter.move(*self._on_picture(self._shown))

    def changes(self) -> list[Change]:
        was, wanted = self._before, self._shown
        return (
            [Change(self, partial(self._move, was, wanted), Kind.MOTION)] if was != wanted else []
        )

    def _move(self, was: tuple[Any, ...], wanted: tuple[Any, ...], part: float) -> None:
        self._shown = tuple(mixed(*pair, part) for pair in zip(was, wanted, strict=True))
        for name, value in zip(_MOVES, self._shown, strict=True):
            setattr(self._frame, name, value)

    def _on_picture(self, moves: tuple[Any, ...]) -> tuple[float, float, float, float]:
        (offset, yaw, pitch, roll, zoom), space, view = moves, self._space, self._graphics.view
        depth, offset = _USUAL_DEPTH * space.unit if view.perspective else 1.0, to_point(offset)
        right = dot(offset, space.right) / depth + math.radians(yaw)
        up = dot(offset, space.up) / depth + math.radians(pitch)
        return right / view.height, up / view.height, roll, zoom


class ScreenEffects(Source):
    """They move as one, but for shockwaves."""

    def __init__(self, graphics: Graphics) -> None:
        self._graphics = graphics
        self._before = self._shown = _NO_EFFECTS
        self._covered, self._covered_at = 0.0, -math.inf
        """How much a change of scene last hid, and when it last hid anything."""
        self._lit = 0.0
        """How many fields the lights covered in the last frame."""
        self._values: dict[str, Any] = {}
        self._values_for: tuple[Any, ...] = ()
        self._closing = False
        """Whether one is covering the picture, with no other lately."""

    def take(self, frame: Frame, looks: dict[Any, Look], now: float) -> bool:
        self._frame, self._before, self._shown = frame, self._shown, _effects_of(frame)
        if self._shown == _NO_EFFECTS == self._before:
            self._covered = 0.0
            return False
        covered = 1 - frame.uncovered if frame.scene_fade or frame.curtain else 0.0
        alone = self._closing or now > self._covered_at + _SCENES_APART
        self._closing = alone and covered >= self._covered and covered > 0
        self._covered, self._covered_at = covered, now if covered else self._covered_at
        return True

    @property
    def uncovered(self) -> float:
        return self._frame.uncovered

    def is_urgent(self, meter: "Meter") -> bool:
        """A few small lights that come, go or move about are left to the next measurement."""
        before, shown, at = self._before, self._shown, _EFFECTS.index("lights")
        if before == shown:
            return False
        lit = 9 * sum(self._covered_by(light) for light in shown[at]) if shown[at] else 0.0
        jump, self._lit = abs(lit - self._lit), lit
        return jump > URGENT or before[:at] != shown[:at] or before[at + 1 :] != shown[at + 1 :]

    def _covered_by(self, light: Any) -> float:
        """About how much of the picture it would light in full."""
        view = self._graphics.view
        depth = math.dist(light.at, view.at) if view.perspective else 1.0
        radius = light.radius / max(view.height * depth, 1e-9)
        return float(min(radius**2 * view.size[1] / view.size[0], 1.0) * max(light.color))

    def values(self, size: tuple[int, int]) -> dict[str, Any] | None:
        """For the kernels, on a picture of that size. None at rest."""
        if self._shown == _NO_EFFECTS:
            return None
        view = self._graphics.view
        if self._values_for == (self._shown, view):
            return self._values

        screen = Screen(self._frame, size, partial(_locate, view, size), view=view)
        self._values, self._values_for = screen.values(), (self._shown, view)
        return self._values

    def changes(self) -> list[Change]:
        was, wanted, changes, new, moving = self._before, self._shown, [], False, []
        for name, rule, fields in _ROWS:
            if (old := was[fields]) == (now := wanted[fields]):
                continue
            if name == "rings":
                changes.append(Change(self, partial(self._bend, old[0], now[0]), Kind.MOTION))
            # The game is about to change what is behind a change of scene, and one way is only half
            # of a flash.
            elif not (self._closing and name in ("fade", "curtain")):
                new |= abs(rule.strength(now[0])) > abs(rule.strength(old[0]))
                moving.append((name, rule, old, now))
        if moving:
            kind = Kind.NEW_LIGHT if new else Kind.LIGHT
            changes.append(Change(self, partial(self._move, moving), kind))
        return changes

    def _bend(self, was: list[Ring], wanted: list[Ring], part: float) -> None:
        """A slow shockwave would look broken, so it is made weaker, or as a last resort waits."""
        self._frame.rings = SCREEN_EFFECTS["rings"].scaled(wanted, part) if part else was
        self._shown = _effects_of(self._frame)

    def _move(self, moving: list[tuple[str, Rule, Any, Any]], part: float) -> None:
        for name, rule, (old, *were), (new, *wanted) in moving:
            setattr(self._frame, name, getattr(rule, "between", mixed)(old, new, part))
            for setting, was, now in zip(rule.settings, were, wanted, strict=True):
                setattr(self._frame, setting, mixed_with_color((old, was), (new, now), part)[1])
        self._shown = _effects_of(self._frame)


def _locate(view: Viewpoint, size: tuple[int, int], point: Point) -> Pixel | None:
    """`Viewpoint.to_pixels` for one point, and a picture of another size."""
    seen = moved(point, view.at, -1)
    if (depth := dot(seen, view.forward) if view.perspective else 1.0) <= 1e-4:
        return None
    height = view.height * depth
    across = dot(seen, view.right) / height * view.size[1] / view.size[0]
    return (0.5 + across) * size[0], (0.5 - dot(seen, view.up) / height) * size[1]
