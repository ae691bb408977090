"""The kinds of effect that can flash. Each draws itself on the meter, and can be moved to any point
between what it last showed and what it should show now."""

import math
from collections.abc import Callable, Hashable, Iterator
from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from oomph.stage.frame import Frame
from oomph.stage.graphics import Graphics
from oomph.stage.look import Look
from oomph.stage.particles import Floats
from oomph.stage.particles.style import Layer

if TYPE_CHECKING:
    from oomph.native.flashes import Meter

SECOND = 0.995
"""A little less than one, so that rounding cannot make three a second look like four."""
URGENT = 0.15
"""The share of a field that small things must not change, all told, without being measured."""
FUTURES = (0.0, 0.04, 0.1, 0.22, 0.5)
"""Seconds ahead, at which a new burst is measured."""
_SCENERY = 2.0  # seconds: particles that all live this long are fog or weather, and not a flash


class Kind(IntEnum):
    """What a change does. Those of one kind are held back together."""

    NEW_LIGHT = 0
    """A flash, a blink or a screen effect begins or grows stronger."""
    NEW_SHAPE = 1
    """A burst, a strip or a text appears."""
    NEW_SMALL = 2
    """Either of those, over a small area."""
    LIGHT = 3
    """A flash, a blink or a screen effect goes on or ends."""
    MOTION = 4
    """The camera, a shockwave or a target's pose moves."""
    SHAPE = 5
    """A burst, a strip or a text goes on or ends."""


class Change(NamedTuple):
    """What one thing is about to do in this frame."""

    owner: Hashable
    """What its quads or its body are drawn under."""
    move: Callable[[float], None]
    """Makes it go that part of the way: 0 is as it last showed, and 1 is as it should be."""
    kind: Kind
    lasts: bool = False
    """Whether it keeps for life the size that it is moved to."""


class Source:
    """One kind of effect."""

    def take(self, frame: Frame, looks: dict[Any, Look], now: float) -> bool:
        """Takes its part of a new frame. False if there is none, and there was none in the last."""
        raise NotImplementedError

    def is_urgent(self, meter: "Meter") -> bool:
        """Whether it could make a whole flash within a few frames. It follows each `take`."""
        return True

    def draw(self, meter: "Meter", layer: Layer, hud: bool) -> None:
        """Draws its part of one layer of the world or the HUD, as it now stands."""

    def changes(self) -> list[Change]:
        """From the last frame to this one. Nothing has been moved yet."""
        raise NotImplementedError


def mixed(was: Any, wanted: Any, part: float) -> Any:
    """Part of the way between two numbers, or two plain tuples of them. Anything else waits."""
    if part == 1 or was == wanted:
        return wanted
    if part and type(was) is type(wanted) is tuple:
        return tuple(a + (b - a) * part for a, b in zip(was, wanted, strict=True))
    return was + (wanted - was) * part if part and type(was) in (float, int) else was


def mixed_with_color(was: Any, wanted: Any, part: float) -> tuple[float, Any]:
    """The same for pairs of an amount and its colour. One of 0 has no colour of its own."""
    amount = mixed(was[0], wanted[0], part)
    share = part * wanted[0] / amount if amount and 0 < part < 1 else part
    return amount, mixed(was[1], wanted[1], share)


class Bursts(Source):
    """Particles. A new burst is made smaller, and one that is showing ages more slowly."""

    def __init__(self, graphics: Graphics) -> None:
        self._graphics, self._particles = graphics, graphics._particles
        self._aged = False
        self._laid: dict[tuple[Layer, bool], Floats] = {}
        self._now, self._urgent_until = 0.0, -math.inf
        self.new_area = 0.0
        """At most how much of a field the new bursts will cover."""

    def take(self, frame: Frame, looks: dict[Any, Look], now: float) -> bool:
        self._now = now
        self._laid.clear()
        return self._particles._has_bursts

    def is_urgent(self, meter: "Meter") -> bool:
        self.new_area = 0.0
        for _ in self._views(meter):
            self.new_area += meter.new_area(self._particles._bursts)
        if self.new_area > URGENT:
            watched = _SCENERY if self.newborn() else FUTURES[-1]
            self._urgent_until = max(self._urgent_until, self._now + watched)
        return self._now < self._urgent_until

    def draw(self, meter: "Meter", layer: Layer, hud: bool) -> None:
        bursts, graphics = self._particles._bursts, self._graphics
        if self._aged:
            self._aged = False
            self._particles._recount(bursts.recount())
        # The bursts keep one layer's quads, so only the last that was laid out can be used again.
        if (quads := self._laid.get((layer, hud))) is None:
            quads = graphics.particle_quads(
                layer, math.inf if hud else graphics._visible_radius, hud=hud
            )
            self._laid = {key: each for key, each in self._laid.items() if not each.size}
            self._laid[layer, hud] = quads
        meter.draw_quads(
            quads, graphics.atlas, lambda: ((burst, burst.quads) for burst in bursts.each())
        )

    def changes(self) -> list[Change]:
        return [
            self._size(burst)
            if burst.earlier_age < 0
            else Change(burst, partial(self._age, burst, burst.shown_age), Kind.SHAPE)
            for burst in self._particles._bursts.each()
            if burst.earlier_age != burst.shown_age
        ]

    def newborn(self) -> list[Change]:
        """The sizes of the bursts that have not yet been shown, and that would count as a flash."""
        bursts = self._particles._bursts
        with bursts.only_new():
            return [
                self._size(burst)
                for burst in bursts.each()
                if burst.style.lifetime[0] < _SCENERY and not burst.style.sheet.snapshot
            ]

    def foresight(self, meter: "Meter") -> Callable[[float], np.ndarray]:
        """A function that gives what the new bursts will cover of each field, that much later."""
        draw = meter.new_bursts(self._particles._bursts, self._graphics.atlas)

        def areas(ahead: float) -> np.ndarray:
            meter.clear()
            for _ in self._views(meter):
                draw(ahead)
            return meter.areas()

        return areas

    def _views(self, meter: "Meter") -> Iterator[None]:
        """Has the meter look at the world, and then at the HUD if that has particles."""
        graphics = self._graphics
        for hud in (False, True) if self._particles._hud_used else (False,):
            meter.look(graphics.native_view(hud=hud), hud)
            yield

    def _size(self, burst: Any) -> Change:
        return Change(burst, partial(self._shrink, burst, burst.shrink), Kind.NEW_SHAPE, True)

    def _shrink(self, burst: Any, whole: float, part: float) -> None:
        burst.shrink = whole * part
        self._laid.clear()

    def _age(self, burst: Any, wanted: float, part: float) -> None:
        burst.age = burst.shown_age = mixed(burst.earlier_age, wanted, part)
        self._aged = True
        self._laid.clear()
