"""Decides how much of each frame may show. This is a flash limit, and no promise of medical safety.

A frame that the meter allows is left as it is. Otherwise, whatever is in the way goes only part of
the way from what it last showed to what it should show. That dims or shrinks what is new, and
lengthens what is showing. Nothing is ever removed.
"""

import bisect
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from oomph.settings.comfort import Comfort
from oomph.stage.flashes.births import ROOM, Births, fit, least_size
from oomph.stage.flashes.lights import RapidLights
from oomph.stage.flashes.listed import Labels, Strips
from oomph.stage.flashes.picture import CameraMove, ScreenEffects
from oomph.stage.flashes.sources import Bursts, Change, Kind, Source
from oomph.stage.flashes.targets import Targets
from oomph.stage.frame import Frame
from oomph.stage.graphics import LAYERS, Graphics
from oomph.stage.look import Look

if TYPE_CHECKING:
    from oomph.native.flashes import Meter

# Seconds. While only small things show, and they are far from the limit, few frames are measured.
# The waits are uneven, so that no flicker can keep in step with them.
_WAITS = (0.06, 0.08)

# Of a field. What is smaller is spared for longer, so that a large flash cannot dim every spark.
_SMALL = 0.05
_FAINT = 0.05  # of a flash

# The ways to hold a frame back, from the mildest: how far each `Kind` of change goes. They are
# searched by halving, so no frame is measured more than seven times.
_PLANS = (
    (0.5, 1.0, 1.0, 1.0, 1.0, 1.0),
    (0.25, 1.0, 1.0, 1.0, 1.0, 1.0),
    (0.1, 1.0, 1.0, 1.0, 1.0, 1.0),
    (0.03, 1.0, 1.0, 1.0, 1.0, 1.0),
    (0.0, 1.0, 1.0, 1.0, 1.0, 1.0),
    (0.0, 0.5, 0.5, 1.0, 1.0, 1.0),
    (0.0, 0.25, 0.25, 1.0, 1.0, 1.0),
    (0.0, 0.1, 0.1, 1.0, 1.0, 1.0),
    (0.0, 0.5, 0.5, 0.25, 1.0, 1.0),
    (0.0, 0.5, 0.5, 0.0, 1.0, 1.0),
    (0.0, 0.5, 0.5, 0.0, 0.25, 1.0),
    (0.0, 0.5, 0.5, 0.0, 0.03, 1.0),
    (0.0, 0.5, 0.5, 0.0, 0.03, 0.4),
    (0.0, 0.25, 0.25, 0.0, 0.01, 0.1),
    (0.0, 0.1, 0.1, 0.0, 0.0, 0.0),
)


class FlashLimit:
    """Owns the meter, and what each source of flashes last showed."""

    def __init__(self, graphics: Graphics) -> None:
        self._graphics = graphics
        self._bursts, self._strips = Bursts(graphics), Strips(graphics)
        self._camera, self._screen = CameraMove(graphics), ScreenEffects(graphics)
        self._labels, self._hud_labels = Labels(graphics), Labels(graphics, hud=True)
        drawn = Targets(graphics), self._strips, self._bursts, self._labels, self._hud_labels
        self._all: tuple[Source, ...] = (*drawn, self._camera, self._screen)
        """From back to front. Only the last can be measured without a viewpoint."""
        self._sources: list[Source] = []
        self._lights = RapidLights()
        self._drawn: object = None
        """What the meter's drawing is good for, until something in it moves."""
        self._due = self._wait = 0.0
        self.changed = 0
        """How many frames it has changed."""

    def apply(
        self,
        frame: Frame,
        looks: dict[Any, Look],
        now: float,
        comfort: Comfort,
        force: bool = False,
    ) -> None:
        """Changes the frame, the looks and the particles. With `force` it only counts them."""
        limited = False
        if frame.lights and comfort.flash_limit:
            limited = self._lights.shrink(frame, self._graphics.view, now)
        known = self._all if self._graphics._viewpoint else self._all[-1:]
        sources = [one for one in known if one.take(frame, looks, now)]
        if not (sources or self._sources) or not (comfort.flash_limit or comfort.flash < 1):
            return
        self._sources, meter = sources, self._meter
        urgent = [one.is_urgent(meter) for one in sources]
        calm = sources and comfort.flash == 1 and not (any(urgent) or meter.is_crowded(now))
        if calm and now < self._due and not limited:
            return
        self._wait = _WAITS[self._wait == _WAITS[0]]
        self._due, self._drawn = now + self._wait, None
        meter.advance(now)
        self._camera.aim(meter)
        if comfort.flash < 1 and self._strips in sources:
            self._narrow_strips(meter, comfort.flash)
        if self._bursts in sources:
            limited |= self._births.admit(now, comfort, shaken=self._camera in sources)
        if not self._allows(meter) and comfort.flash_limit and not force:
            self._hold_back(meter)
            limited = True
        meter.show()
        self.changed += limited

    @cached_property
    def _meter(self) -> "Meter":
        from oomph.native.flashes import Meter  # a game with nothing to measure needs no C

        return Meter()

    @cached_property
    def _births(self) -> Births:
        return Births(self._bursts, self._meter)

    def _draw(self, meter: "Meter", sources: Sequence[Source], filtered: bool = False) -> None:
        """As the engines do: the world, any screen effects, and then text and the HUD."""
        graphics, self._drawn = self._graphics, None
        meter.clear()
        if graphics.viewpoint:
            meter.look(graphics.native_view(), hud=False)
            _draw_layers(meter, [one for one in sources if one is not self._labels], hud=False)
        if filtered:
            meter.put_under()
        if self._labels in sources:
            _draw_layers(meter, [self._labels], hud=False)
        if graphics.viewpoint and (graphics._hud_busy or self._hud_labels in sources):
            meter.look(graphics.native_view(hud=True), hud=True)
            _draw_layers(meter, sources, hud=True)

    def _allows(self, meter: "Meter") -> bool:
        effects = self._screen.values(meter.size)
        self._draw_all(meter, filtered=effects is not None)
        return meter.allows(effects)

    def _draw_all(self, meter: "Meter", *, filtered: bool) -> None:
        """Of all that a screen effect does, only a fade over text changes the drawing."""
        wanted = filtered, self._labels in self._sources and self._screen.uncovered
        if wanted != self._drawn:
            self._camera.aim(meter)
            self._draw(meter, self._sources, filtered)
            self._drawn = wanted

    def _move(self, changes: Iterable[Change], part: float) -> None:
        for change in changes:
            change.move(part)
            if change.owner is not self._screen:
                self._drawn = None

    def _hold_back(self, meter: "Meter") -> None:
        """Applies the mildest plan that the meter allows to what is in the fields that refused."""
        changes = [change for source in self._sources for change in source.changes()]
        groups = self._groups(meter, changes)
        plans = list(dict.fromkeys(tuple(plan[kind] for kind in groups) for plan in _PLANS))
        applied = (1.0,) * len(groups)

        def follow(plan: tuple[float, ...]) -> bool:
            nonlocal applied
            for group, was, part in zip(groups.values(), applied, plan, strict=True):
                if part != was:
                    self._move(group, part)
            applied = plan
            return self._allows(meter)

        mildest = bisect.bisect_left(plans, True, key=follow)
        if mildest == len(plans):  # new shapes stay tiny, and nothing else changes anywhere
            self._move((one for one in changes if one.kind != Kind.NEW_SHAPE), 0.0)
            self._allows(meter)
            return
        plan = plans[mildest]
        # If it was something else that was in the way, a new flash should still show.
        hidden = Kind.NEW_LIGHT in groups and plan[0] == 0 and min(plan[1:], default=1) < 1
        if not (hidden and follow((_FAINT, *plan[1:]))) and plan != applied:
            follow(plan)

    def _groups(self, meter: "Meter", changes: list[Change]) -> dict[Kind, list[Change]]:
        """Those that begin or end in the fields that refused, in the order of their kinds."""

        def draw_both_ends() -> None:
            for part in (0.0, 1.0):
                self._move(drawn, part)
                self._draw_all(meter, filtered=self._screen.values(meter.size) is not None)

        areas: dict[Any, float] = dict.fromkeys((self._camera, self._screen), math.inf)
        if drawn := [change for change in changes if change.owner not in areas]:
            areas |= meter.tally(draw_both_ends)
        groups, born = defaultdict(list), sum(one.lasts and one.owner in areas for one in drawn)
        for change in changes:
            if (area := areas.get(change.owner)) is not None:
                small = change.kind < Kind.NEW_SMALL and area <= _SMALL
                if change.lasts:
                    least = min(least_size(area, born) / 2, 1.0)
                    change = change._replace(move=partial(_move_at_least, change, least))
                groups[Kind.NEW_SMALL if small else change.kind].append(change)
        return dict(sorted(groups.items()))

    def _narrow_strips(self, meter: "Meter", flash: float) -> None:
        def areas() -> np.ndarray:
            self._draw(meter, [self._strips])
            return meter.areas()

        if (over := areas() / ROOM).max() > 1:
            meter.marked[:], sizes = over > 1, self._strips.sizes()
            fit(areas, over.max(), ROOM, meter.tally(areas), sizes, flash)


def _draw_layers(meter: "Meter", sources: Sequence[Source], *, hud: bool) -> None:
    for layer in LAYERS:
        for source in sources:
            source.draw(meter, layer, hud)


def _move_at_least(change: Change, least: float, part: float) -> None:
    change.move(max(part, least))
