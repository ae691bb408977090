"""One frame's worth of effects: begun at rest, added to by handlers, then finished and shown."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from oomph.base.space import Space
from oomph.player.comfort import Comfort
from oomph.stage.camera import Camera
from oomph.stage.clock import Holds, Span, average, lowest
from oomph.stage.flash_limit import FlashLimit
from oomph.stage.frame import Frame
from oomph.stage.look import Look
from oomph.stage.particles import Particles
from oomph.stage.soften import soften_frame, soften_look

WIDEST_ZOOM = 4.0


class Stage:
    """Handlers write to a draft, and the game reads only what `finish` showed.

    Every frame is a new object, so one that the game keeps never changes. A target is known here
    only by a key.
    """

    def __init__(self, space: Space, seed: int) -> None:
        self.comfort = Comfort()
        self.camera = Camera(space)
        self.particles = Particles(space, seed)
        self.flash_limit = FlashLimit()
        self.holds = Holds()
        self.target_holds: dict[Any, Holds] = {}
        self.plain_look: Callable[[], Look] = Look(space.dimensions).__copy__  # type: ignore[attr-defined]
        self._dimensions = space.dimensions
        self.frame = Frame(space.dimensions)
        self.looks: dict[Any, Look] = {}
        self._new_draft()

    @property
    def settled(self) -> bool:
        """Whether the next frame will be at rest too, if nothing is added to it."""
        moving = self.camera._ringing or self.particles.count or self.holds.live
        return not (moving or self.looks or self.target_holds) and self.frame.at_rest

    def begin(self, dt: float) -> None:
        self._new_draft()
        self.camera._step(dt)
        self.particles._step(dt)

    def time_scale(self, start: float, end: float) -> float:
        """The mean scale of the game's time over this frame. Each held target learns its own."""
        if end <= start or not (self.holds.live or self.target_holds):
            return 1.0
        shared = self.holds.spans(start, end, self.comfort.hit_stop)
        for key, holds in list(self.target_holds.items()):
            self._slow_target(key, holds.spans(start, end, self.comfort.hit_stop), shared)
            if holds.over(start):
                del self.target_holds[key]
        return average(shared)

    def finish(self, now: float, *, post: bool, paused: bool) -> None:
        """Shows the draft. `now` runs on through a pause, as the player's eyes do."""
        frame, looks, comfort = self.draft, self.draft_looks, self.comfort
        self.camera._add_to(frame)
        frame.zoom = min(max(frame.zoom, 1 / WIDEST_ZOOM), WIDEST_ZOOM)
        soften_frame(frame, comfort, comfort.post * post, 0.0 if paused else comfort.rumble)
        self.flash_limit.apply(frame, now, comfort.flash_limit)
        if comfort.motion < 1 or comfort.flash < 1:
            for look in looks.values():
                soften_look(look, comfort.motion, comfort.flash)
        self.frame, self.looks = frame, looks
        # What handlers add between updates, as they start, is never shown.
        self._new_draft()

    def clear(self, now: float) -> None:
        """Puts everything at rest, at once."""
        self.camera._rest()
        self.particles.clear()
        self.holds, self.target_holds = Holds(), {}
        self.begin(0.0)
        self.flash_limit.apply(self.draft, now, enabled=False)
        self.finish(now, post=False, paused=False)

    def _new_draft(self) -> None:
        self.draft = Frame(self._dimensions)
        self.draft_looks: defaultdict[Any, Look] = defaultdict(self.plain_look)

    def _slow_target(self, key: Any, own: list[Span], shared: list[Span]) -> None:
        # The game multiplies this by a `dt` that is already slowed, and the lowest scale is to win.
        both, game = average(lowest(own + shared, own[0][0], own[-1][1])), average(shared)
        if (scale := both / game if game else average(own)) != 1.0:
            self.draft_looks[key].time_scale = scale
