"""Floating text. It is never a format string, so a data file cannot reach into code."""

import functools
import math
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Meta

from oomph.core.colors import alpha_of
from oomph.core.space import ORIGIN, HudPoint, Point, Space, between, moved
from oomph.core.structs import quick_to_set
from oomph.data.options import Color, Length, Seconds
from oomph.data.params import Params
from oomph.handlers.places import place_of
from oomph.responses.handler import Animation, Kind, Need
from oomph.responses.runtime.run import Run
from oomph.stage.frame import WHITE
from oomph.stage.labels.batch import FADING, Labels, pack_path, risen
from oomph.stage.labels.places import pack_wanted, width_of
from oomph.stage.noise import uniform
from oomph.stage.particles import Particles

_OF_THE_PLAY = ("magnitude", "intensity", "tag")
_FIELD = re.compile(r"\{(\w+)(:\+?(?:0\d\d?)?,?(?:\.\df|d)?)?\}")  # a name, and a safe format
_HEAD_START = 0.75  # of its way to a free place
_POP = 0.6  # how much larger it is at first
# What a full crowd takes off a text's size, off its pop, and off its rise.
_SHRINK, _CALM, _SHORTEN = 0.4, 0.5, 0.75
_SIZES_TO_DOUBLE = 6
_OUT_OF_SIGHT = 0.5  # heights of the view beyond its edge


class _Shared(msgspec.Struct):
    """What the plays of one handler have in common."""

    space: Space
    rise: float
    opacity: float
    parameters: tuple[Need, ...]
    largest: float = 0.0
    """The size of its largest text so far, before the intensity and the pop."""


@quick_to_set
class _Floating(msgspec.Struct, eq=False):
    """One text on its way from `start` to `rest`."""

    run: Run
    style: Hashable
    """Texts with the same one can be added up."""
    total: float
    lean: float
    anchor: Point
    start: Point
    hud: bool
    rest: Point = ORIGIN
    text: str = ""
    path: bytes = b""
    """As `Labels` takes it. It is empty for one that is out of sight."""
    room: bytes = b""
    crowding: float = 0.0
    """That of the screen when it began, 0 to 1."""
    scale: float = 1.0
    """Multiplies the size that its intensity gives."""

    def take_over(self, older: "_Floating") -> None:
        """Adds an older number to this one, which goes on from where that has got to."""
        self.total, self.lean = self.total + older.total, older.lean
        self.start = between(older.start, older.rest, risen(older.run.progress))
        older.run.stop()


class FloatingText(Animation, frozen=True, positional="text"):
    """Pops up a damage number or a word, which rises and fades. Neighbours make room for it.

    The size goes with the square root of the intensity, to within 6% and up to double. In a crowd
    it is up to 40% smaller than `size`.
    """

    kind: ClassVar[Kind] = "particles"
    held_progress: ClassVar[float] = 0.5

    text: str = "{magnitude}"
    """`{magnitude}`, `{intensity}` and `{tag}` are filled in, numbers to two decimals at most. So
    is a parameter, as in `{score}`, which counts up or down as that glides. A number can have a
    format such as `{score:,}`, `{score:06}` or `{time:.1f}`."""
    color: Color = WHITE
    """The text's colour."""
    size: Annotated[float, Meta(gt=0, le=720)] = 36.0
    """Line height, in pixels of a 720-line picture."""
    rise: Length | None = None
    """How far it floats up. 5 base units in 2D and 2.5 in 3D, if left out."""
    duration: Seconds | None = 0.8
    """Seconds. None keeps it there until the session is released."""
    add_up: bool = True
    """If its target's last such text has not begun to fade, the two become one that pops again,
    with the sum of their magnitudes. So do neighbours, where there is no room left."""

    def needs(self) -> Iterable[Need]:
        return parameters_in(self.text)

    def precompute(self, space: Space, particles: Particles) -> _Shared:
        usual_rise = space.unit * (5.0 if space.dimensions == 2 else 2.5)
        rise = usual_rise if self.rise is None else self.rise
        return _Shared(space, rise, alpha_of(self.color), parameters_in(self.text))

    def start(self, run: Run) -> _Floating:
        context, shared = run.context, run.precomputed
        at, label = context.at or place_of(run), run.state
        if hud := type(at) is HudPoint:
            at = at.place
        if label is not None:  # its place or its options have changed
            label.start = moved(at, moved(label.start, label.anchor, -1))
            label.rest = moved(at, moved(label.rest, label.anchor, -1))
            label.anchor, label.hud = at, hud
            label.text = label.text and filled(self.text, run, magnitude=label.total)
        else:
            needs = shared.parameters
            own = needs and tuple(run.session.params.own(need.name) for need in needs)
            style = self.add_up and (self.text, self.color, context.tag, hud, own)
            lean = 0.9 * uniform(run.seed) - 0.45
            label = _Floating(run, style, context.magnitude, lean, at, at, hud)
            if self.duration is not None:
                if not hud and run.graphics.beyond_view(at) > _OUT_OF_SIGHT:
                    return label
                self._join_crowd(label)
        if self.duration is None:
            label.rest, label.text = self._usual_rest(label), filled(self.text, run)
        if label.text:
            (x, y, z), (x0, y0, z0), (x1, y1, z1) = label.start, at, label.rest
            color, size = self.color, self.size * label.scale
            shared.largest = size if size > shared.largest else shared.largest
            label.path = pack_path(
                x, y, z, x0, y0, z0, x1 - x, y1 - y, z1 - z, color[0], color[1], color[2],
                size, shared.opacity, _POP * (1 - _CALM * label.crowding),
            )  # fmt: skip
        return label  # type: ignore[no-any-return]

    def draw(self, runs: Sequence[Run]) -> None:
        for run in runs if parameters_in(self.text) else ():
            run.state.text = filled(self.text, run, magnitude=run.state.total)
        shown = [run.state for run in runs if run.state.path and not run.state.hud]
        if len(shown) == len(runs):
            self._show(runs, shown, "labels")
            return
        for field, hud in (("labels", False), ("hud_labels", True)):
            if some := [run for run in runs if run.state.hud is hud and run.state.path]:
                self._show(some, [run.state for run in some], field)

    def _show(self, runs: Sequence[Run], shown: list[_Floating], field: str) -> None:
        labels, intensities = Labels.of(runs[0].frame, field), [run.intensity for run in runs]
        labels.texts += [label.text for label in shown]
        labels.paths += [label.path for label in shown]
        labels.progress += [run.progress for run in runs]
        labels.intensities += intensities
        largest = runs[0].precomputed.largest * (1 + _POP) * math.sqrt(max(intensities))
        labels.largest = max(labels.largest, largest)

    def _usual_rest(self, label: _Floating) -> Point:
        """Each leans its own way, so that a run of numbers can all be read."""
        run = label.run
        space, rise = run.precomputed.space, run.precomputed.rise
        right = space.right if label.hud else run.listener.right
        (x, y, z), up, lean = label.anchor, space.up, label.lean * rise
        return (
            x + up[0] * rise + right[0] * lean,
            y + up[1] * rise + right[1] * lean,
            z + up[2] * rise + right[2] * lean,
        )

    def _join_crowd(self, label: _Floating) -> None:
        """Takes over its target's last number, and finds room among the rest."""
        run, graphics = label.run, label.run.graphics
        (places := graphics.label_places).begin(run.frame)
        older = self.add_up and run.swap_latest(label.style, label)
        if older and older.path and older.run.state is older and older.run.progress < FADING:
            places.release(older)
            label.take_over(older)
        label.text = filled(self.text, run, magnitude=label.total)
        label.rest, label.crowding = self._usual_rest(label), (crowding := places.crowding)

        grown = math.sqrt(run.intensity) if run.intensity < 4.0 else 2.0
        label.scale = 1 - _SHRINK * crowding if grown == 1.0 else _scale(grown, crowding)
        size, width = self.size * grown * label.scale, width_of(label.text)
        # A single digit may be added to. A crowd needs space to be seen through, and a text that
        # strays far in one would seem to be someone else's.
        wide = size * ((width / 2 if width > 1.0 else 0.5) + 0.2 + 0.3 * crowding)
        tall, reach = size * (0.38 + 0.3 * crowding), 4 - 3 * crowding * self.add_up
        view = graphics.native_view(hud=label.hud)
        side, bounded = 1 if label.lean > 0 else -1, graphics.viewpoint is not None
        x, y, z = label.rest
        found = places.claim(label, view, pack_wanted(x, y, z, wide, tall, side, reach, bounded))
        if type(found) is tuple:
            label.rest = moved(label.rest, found)
            if label.start is label.anchor:  # a new one, which must be readable at once
                start = moved(label.start, found, _HEAD_START)
                label.start = between(start, label.rest, _SHORTEN * crowding)
        elif self.add_up and found.style == label.style and found.run.state is found:
            places.hand_over(found, label)
            label.take_over(found)
            label.rest, label.text = found.rest, filled(self.text, run, magnitude=label.total)


def _scale(grown: float, crowding: float) -> float:
    """For a text whose intensity multiplies its size by `grown`."""
    # To one of a few sizes, since the digits of each new one take a millisecond or more to draw.
    steps = round(_SIZES_TO_DOUBLE * math.log2(grown or 1.0))
    wanted = math.pow(2.0, steps / _SIZES_TO_DOUBLE) * (1 - _SHRINK * crowding)
    if crowding:  # most of a crowd's plays are weakened too, and both would leave it unreadable
        wanted = max(wanted, min(1 - _SHRINK, 2 * grown))
    return wanted / (grown or 1.0)


def filled(
    text: str, run: Run, *, magnitude: float | None = None, shown: Callable[[str], str] = str
) -> str:
    """`magnitude` takes the place of the play's own. Words that are filled in pass `shown`."""
    own = run.context.magnitude if magnitude is None else magnitude
    if text == "{magnitude}" and own % 1 == 0:  # most damage numbers
        return str(int(own))
    parts = _split(text).copy()
    for index in range(1, len(parts), 3):
        name, form = parts[index], parts[index + 1] or ""
        if name == "tag":
            value = shown(run.context.tag or "")
        elif name in _OF_THE_PLAY:
            value = _number(run.intensity if name == "intensity" else own, form)
        else:
            value = shown(_parameter(run.session.params, name, form))
        parts[index : index + 2] = value, ""
    return "".join(parts)


@functools.lru_cache(maxsize=256)
def parameters_in(text: str) -> tuple[Need, ...]:
    return tuple(Need("parameter", name) for name in _split(text)[1::3] if name not in _OF_THE_PLAY)


def _parameter(params: Params, name: str, form: str) -> str:
    """A name with no value stays as it is written."""
    if (value := params.current(name)) is None or isinstance(value, str):
        return f"{{{name}{form}}}" if value is None else value
    goal = params.get(name)
    is_whole = isinstance(goal, float | int) and goal % 1 == 0 and not form.endswith("f")
    return _number(round(value) if is_whole else value, form)


def _number(value: float, form: str) -> str:
    """A format that asks for no decimals gives a whole number. Nothing shows as -0."""
    if not form:
        return f"{value:z.2f}".rstrip("0").rstrip(".")
    rest = form.lstrip(":+").removesuffix("d")
    return format(value, "+" * ("+" in form) + "z" + rest + ".0f" * (not rest.endswith("f")))


@functools.lru_cache(maxsize=256)
def _split(text: str) -> list[Any]:
    """Plain text, a name to fill in and its format, in turn."""
    return _FIELD.split(text)
