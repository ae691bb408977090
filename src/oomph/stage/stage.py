"""One frame's worth of effects: begun at rest, added to by handlers, then finished and shown."""

import copy
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from oomph.core.space import Space
from oomph.settings.comfort import Comfort
from oomph.stage.camera import Camera
from oomph.stage.clock import Span, TimeScale, average, lowest
from oomph.stage.comfort import Post, apply_comfort, apply_comfort_to_look
from oomph.stage.flashes.limit import FlashLimit
from oomph.stage.frame import Frame
from oomph.stage.graphics import Graphics
from oomph.stage.look import Look
from oomph.stage.particles import Particles

WIDEST_ZOOM = 4.0


class Stage:
    """Handlers write to a draft, and the game reads only what `finish` showed.

    Every frame is a new object, so one that the game keeps never changes. A target is known here
    only by a key.
    """

    def __init__(self, space: Space, seed: int) -> None:
        self.comfort = Comfort()
        self._space, self.camera = space, Camera(space)
        self._cameras = [self.camera]
        self.particles = Particles(space, seed)
        self.graphics = Graphics(self.particles)
        self.flash_limit = FlashLimit(self.graphics)
        self.time_scale = TimeScale()
        self._target_time_scales: dict[Any, TimeScale] = {}
        self.plain_look: Callable[[], Look] = Look(space.dimensions).__copy__  # type: ignore[attr-defined]
        self._dimensions, self._no_offset = space.dimensions, (0.0,) * space.dimensions
        self.frame, self._blank = Frame(space.dimensions), Frame(space.dimensions)
        self.looks: dict[Any, Look] = {}
        self._held_draft: Frame | None
        self._new_draft()

    @property
    def settled(self) -> bool:
        """Whether the next frame will be at rest too, if nothing is added to it."""
        if self.looks or self.particles.count or self.time_scale.live or self._target_time_scales:
            return False
        return self.frame.at_rest and not any(camera._ringing for camera in self._cameras)

    @property
    def menu_camera(self) -> Camera:
        """A second camera, which goes on through a pause. It is made when it is first used."""
        if len(self._cameras) == 1:
            self._cameras.append(Camera(self._space))
        return self._cameras[1]

    @property
    def held_draft(self) -> Frame:
        """The draft of the effects that last until they are released. They are no flash, and they
        show at any quality."""
        self._held_draft = self._held_draft or Frame(self._dimensions)
        return self._held_draft

    def time_scale_of(self, key: Any) -> TimeScale:
        """The slowdowns of one target's own time."""
        return self._target_time_scales.setdefault(key, TimeScale())

    def begin(self, dt: float, menu_dt: float) -> None:
        """`dt` is 0 in a pause, and `menu_dt` runs on."""
        if self.draft_looks or self._held_draft or self.draft != self._blank:
            self._new_draft()  # those that started since the last frame add to this one afresh
        for camera in self._cameras:
            camera._begin(dt if camera is self.camera else menu_dt)
        self.particles._begin()

    def new_frame(self) -> None:
        """Shows a new frame at rest, in place of one that the game may have written to."""
        self.frame = Frame(self._dimensions)

    def silence_rumble(self) -> None:
        """Takes back the rumble that has been added to this frame so far."""
        self.draft.rumble, self.held_draft.rumble = {}, {}

    def mean_time_scale(self, start: float, end: float) -> float:
        """The game's, over this frame. Each slowed target's own goes into its look."""
        if end <= start or not (self.time_scale.live or self._target_time_scales):
            return 1.0
        shared = self.time_scale.spans(start, end, self.comfort.hit_stop)
        for key, own in list(self._target_time_scales.items()):
            self._slow_target(key, own.spans(start, end, self.comfort.hit_stop), shared)
            if own.over(start):
                del self._target_time_scales[key]
        return average(shared)

    def finish(self, now: float, dt: float, game_dt: float, menu_dt: float, post: Post) -> None:
        """Shows the draft. `now` runs on through a pause, as the player's eyes do."""
        if self.particles.count:
            self.particles._step(dt, game_dt, menu_dt)
        for camera in self._cameras:
            camera._add_to(self.draft, self.graphics._viewpoint)
        self._close_draft(post)
        self._show(self.draft, self.draft_looks, now)

    def amend(self, now: float, post: Post) -> None:
        """Shows the same frame again, with what handlers have added as they started since."""
        self._close_draft(post)
        frame, looks = copy.copy(self.frame), self.looks | self.draft_looks
        frame.rumble = dict(frame.rumble)
        # New text waits for the next frame, because it may replace some that is in this one.
        self.draft.labels, self.draft.hud_labels = [], []
        frame._take_in(self.draft)
        for key in self.draft_looks.keys() & self.looks.keys():
            looks[key] = copy.copy(self.looks[key])
            looks[key]._take_in(self.draft_looks[key])
        self.particles._has_bursts = bool(self.particles.count)
        self._show(frame, looks, now)

    def clear(self, now: float) -> None:
        """Puts everything at rest, at once."""
        for camera in self._cameras:
            camera._rest()
        self.particles.clear()
        self.time_scale, self._target_time_scales = TimeScale(), {}
        self.begin(0.0, 0.0)
        self.flash_limit.apply(self.draft, {}, now, self.comfort, force=True)
        self.finish(now, 0.0, 0.0, 0.0, "none")

    def _close_draft(self, post: Post) -> None:
        """Bounds it, turns it down to the player's comfort, and adds the held draft to it."""
        frame, looks, comfort = self.draft, self.draft_looks, self.comfort
        looks.pop(None, None)  # what was drawn on no target
        if looks and (palette := self.particles._pixel_art):
            for look in looks.values():
                look._keep_to(palette)
        if frame._strongest_zoom > 1.0 or frame.rings:
            frame._bound()
        if post != "all" or comfort.motion * comfort.flash * comfort.post * comfort.rumble < 1:
            apply_comfort(frame, comfort, post, held=False)
            for look in looks.values() if comfort.motion * comfort.flash < 1 else ():
                apply_comfort_to_look(look, comfort)
        if held := self._held_draft:
            held._bound()
            apply_comfort(held, comfort, post, held=True)
            frame._take_in(held)

    def _show(self, frame: Frame, looks: dict[Any, Look], now: float) -> None:
        if frame.zoom != 1.0:
            frame.zoom = min(max(frame.zoom, 1 / WIDEST_ZOOM), WIDEST_ZOOM)
        self.flash_limit.apply(frame, looks, now, self.comfort)
        self.particles._shown()
        self.frame, self.looks = frame, looks
        self.graphics.strips = frame.strips
        self._new_draft()

    def _new_draft(self) -> None:
        self.draft = Frame(self._dimensions, self._no_offset)
        self._held_draft = None
        self.draft_looks: defaultdict[Any, Look] = defaultdict(self.plain_look)

    def _slow_target(self, key: Any, own: list[Span], shared: list[Span]) -> None:
        # The game multiplies this by a `dt` that is already slowed, and the lowest scale is to win.
        both, game = average(lowest(own + shared, own[0][0], own[-1][1])), average(shared)
        if (scale := both / game if game else average(own)) != 1.0:
            self.draft_looks[key].time_scale = scale
