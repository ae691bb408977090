"""The order of a frame's drawing, which is the same in every engine."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from msgspec.structs import replace

from oomph.core.errors import OomphError
from oomph.core.space import Point
from oomph.engines.common.captions import CaptionPictures
from oomph.engines.common.labels import LabelPictures
from oomph.engines.common.unseen import UnseenLooks
from oomph.responses.runtime.runtime import Runtime
from oomph.stage.backend import Backend
from oomph.stage.frame import OVER_THE_HUD, SCREEN_EFFECTS, Frame
from oomph.stage.look import Look
from oomph.stage.particles.style import Layer
from oomph.stage.screen import Screen
from oomph.stage.viewpoint import Viewpoint


class Compositor:
    """Has a `Backend` draw each frame, and keeps the listener on its camera.

    The game draws its world inside `with compositor.world():`, then its HUD, and then `finish`
    follows. An adapter whose games have no such block calls the parts itself.
    It does not keep the `Feel` alive, so a backend may hold it.
    """

    def __init__(self, runtime: Runtime, backend: Backend) -> None:
        self._runtime, self._stage, self._backend = runtime, runtime.stage, backend
        self._graphics, self._labels = backend.graphics, LabelPictures(backend)
        self._hud_labels = LabelPictures(backend, hud=True)
        self._caption_pictures = CaptionPictures(backend)
        self.frame_number = 0
        """How many times the `Feel` has been updated."""
        self.in_world = False
        """Whether the block of `world` is open."""
        self._polls_camera = True
        """False while the adapter itself calls `follow_camera` at each change."""
        self._view: Viewpoint | None = None
        self._ears, self._view_width = runtime.listener._pose.position, 0.0
        self.covers_hud = False
        """Whether `finish` is expected to draw a change of scene and captions, as it last did."""
        self._drew_behind = self._finished = False
        self._drawn_frame = -1
        self._unseen = UnseenLooks(runtime, backend)

    # What there is to draw

    @property
    def idle(self) -> bool:
        """Whether no effect has anything to draw. It costs next to nothing."""
        return self._runtime.idle and not self._graphics.busy

    @property
    def has_captions(self) -> bool:
        """Whether there may be captions to draw, which `idle` leaves out."""
        audio = self._runtime.audio
        return audio is not None and audio._engine.captions.showing and not self._runtime.closed

    @property
    def frame(self) -> Frame:
        """What the camera and the screen should show."""
        self._runtime.catch_up()
        return self._stage.frame

    def look(self, target: Any) -> Look | None:
        """A target's look, or None if it is at rest."""
        self._runtime.catch_up()
        if not (looks := self._stage.looks):
            return None
        if type(target) is self._unseen.watched_class:
            self._unseen.settle()
        look = looks.get(self._runtime.targets.find(target))
        return None if look is None or look.at_rest else look

    def looks(self) -> list[tuple[Any, Look]]:
        """Each target that is not at rest, with its look."""
        self._runtime.catch_up()
        at_rest = self._stage.plain_look()
        return [
            (target, look)
            for known, look in self._stage.looks.items()
            if look != at_rest and (target := known.get()) is not None
        ]

    def snapshots(self) -> list[tuple[Any, Any, Look]]:
        """The snapshot, the target and the look of each that must show even if it is removed: it
        is flashing, or standing through a hit stop. A target that is gone is None."""
        return self._runtime.snapshots()

    def removed(self) -> list[tuple[Any, Look]]:
        """The snapshot and look of each of those that the game no longer draws."""
        is_drawn = self._backend.is_drawn
        return [
            (snapshot, look)
            for snapshot, target, look in self._runtime.snapshots()
            if target is None or not is_drawn(target, snapshot)
        ]

    def snapshot_of(self, target: Any) -> Any:
        """The snapshot that is kept of a target, or None."""
        known = self._runtime.targets.find(target)
        return known and known.snapshot

    # Drawing

    @contextmanager
    def world(self) -> Iterator[None]:
        """Applies the looks for the length of the block, and then draws `front`."""
        if self.in_world:
            raise OomphError("feel.drawing() is already open; put the whole world in one block")
        with ExitStack() as undo:
            self.in_world = True
            undo.callback(setattr, self, "in_world", False)
            self.apply_looks(undo)
            yield
            self.front()

    def apply_looks(self, undo: ExitStack) -> None:
        """Gives every target its look, until `undo` closes."""
        if not self._runtime.idle:
            self._backend.apply_looks(self.looks(), undo)

    def behind(self, *, in_block: bool = False) -> None:
        """Draws the "behind" layer, over the background. If it is not called, `front` does it.

        With `in_block`, it is an error to call it outside `world`.
        """
        if in_block and not self.in_world:
            raise OomphError("call feel.draw_behind() inside `with feel.drawing():`")
        self._drew_behind = True
        self._runtime.catch_up()
        if self._graphics.busy and self.follow_camera():
            self._draw_particles("behind")

    def front(self) -> None:
        """Draws all that goes over the world: removed targets, particles, the screen effects, and
        then the floating text, which those would make hard to read."""
        if self._begin_front():
            self._draw_front()

    def _begin_front(self) -> bool:
        """Notes that this frame is drawn. False if there is certainly nothing more to do."""
        if self._drawn_frame != self.frame_number:
            self._drawn_frame = self.frame_number
            self.covers_hud, self._finished = self._finished, False
        runtime = self._runtime
        if self._polls_camera or not runtime.idle or self._graphics.busy:
            return True
        self._drew_behind = False
        return runtime.audio is not None and runtime.audio._engine.captions.on

    def _draw_front(self) -> None:
        self._draw_effects()
        if not self.covers_hud:
            self.captions()

    def _draw_effects(self) -> None:
        drew_behind, self._drew_behind = self._drew_behind, False
        if not self.follow_camera() or self.idle:
            if not self.idle and type(self._backend).viewpoint is Backend.viewpoint:
                self._backend.cannot_show("what oomph draws", "its adapter has no viewpoint")
            return
        backend, frame, busy = self._backend, self.frame, self._graphics.busy
        if busy and not drew_behind:
            self._draw_particles("behind")
        if removed := self.removed():
            backend.draw_snapshots(removed)
        if busy:
            self._draw_particles("front")
        # What is wholly hidden stays so, even if the game leaves `finish` out of this frame.
        if self.covers_hud and frame.uncovered > 0 and (frame.curtain or _scene_fade(frame)):
            frame = replace(frame, fade=frame.fade - _scene_fade(frame), curtain=None)
        if self.covers_hud and _filters(frame):
            frame = replace(frame, pixelate=0.0, glitch=0.0, crt=0.0)
        screen = self._screen(frame, moves=True)
        if screen.needs_pass:
            backend.draw_screen(screen)
        if frame.labels and (quads := self._labels.quads(frame, screen, frame.uncovered)).size:
            backend.draw_labels(quads, self._labels.texture)

    def finish(self) -> None:
        """Draws the effects that are on the HUD, then a fade, an iris or a wipe, and then the
        captions. If the last frame had no call to this, `front` has drawn those under the HUD."""
        self._finished, frame = True, self.frame
        if self._runtime.closed:
            return
        if self._graphics._hud_busy and (quads := self._graphics.hud_quads()).size:
            self._backend.draw_hud_quads(quads, self._graphics.texture)
        if frame.hud_labels:
            labels, still = self._hud_labels, self._screen(Frame(frame.dimensions), moves=False)
            if (quads := labels.quads(frame, still, 1.0)).size:
                self._backend.draw_hud_quads(quads, labels.texture)
        if cover := self.cover(filters=True):
            self._backend.draw_cover(cover)
        self.captions()

    def captions(self) -> None:
        """Draws the captions and the subtitle, if the player wants them."""
        audio, backend, pictures = self._runtime.audio, self._backend, self._caption_pictures
        if self.has_captions and audio and (size := backend.caption_area()) and min(size) > 0:
            quads = pictures.quads(audio._engine.captions.shown(), audio.caption_style, size)
            if quads.size:
                backend.draw_captions(quads, pictures.texture)

    def cover(self, *, filters: bool = False) -> Screen | None:
        """This frame's change of scene alone, if it has one, or with the `filters` over the HUD."""
        frame = self.frame
        shown = _filters(frame) if filters else {}
        if not (frame.curtain or _scene_fade(frame) or shown):
            return None
        if not self._view or self._runtime.closed:
            return None
        fade, color = _scene_fade(frame), frame.fade_color
        cover = Frame(frame.dimensions, fade=fade, fade_color=color, curtain=frame.curtain, **shown)
        return self._screen(cover, moves=False)

    def _next_frame(self) -> None:
        """Call it just before each update."""
        drawn = self._drawn_frame == self.frame_number
        if drawn and self._stage.looks and self._backend.look_remedy:
            self._unseen.check_frame()
        self.frame_number += 1
        if self._polls_camera:
            self.follow_camera()

    def follow_camera(self) -> bool:
        """Brings the viewpoint and the listener to the camera. False if there is nothing to see."""
        if self._runtime.closed or (view := self._backend.viewpoint()) is None:
            return False
        listener = self._runtime.listener
        # In 3D the ears may depend on the scene, as well as on the camera.
        if view is self._view and listener._pose.space.dimensions == 2:
            return True
        if view is not self._view:
            if view != self._view:
                self._graphics.viewpoint = view
                self._turn_listener(self._graphics.view)
            self._view = view
        # If it is not where it was left, the game has placed it.
        if listener._pose.position == self._ears != (ears := self._backend.ears(view)):
            listener.position = ears
            self._ears = listener._pose.position
        return True

    def _draw_particles(self, layer: Layer) -> None:
        if (frame := self.frame).dimensions == 2:  # in 3D, a second camera may see the rest
            view = self._graphics.view
            corner = math.hypot(*view.size) / 2 * view.height / view.size[1]
            self._graphics._visible_radius = corner / min(frame.zoom, 1) + math.hypot(*frame.offset)
        self._backend.draw_particles(layer)

    def _turn_listener(self, view: Viewpoint) -> None:
        """Each part is written only as the camera changes it, so the game's own value stays."""
        listener, before = self._runtime.listener, self._view
        if listener.space.dimensions == 3:
            listener.forward, listener.up = view.forward, view.up
        else:
            if view.up != (before or listener.space).up:
                listener.up = view.up
            if (width := self._backend.view_width(view)) != self._view_width:
                listener.view_width = self._view_width = width

    def _screen(self, frame: Frame, *, moves: bool) -> Screen:
        backend, shown = self._backend, self.frame

        def locate(point: Point) -> tuple[float, float] | None:
            [(x, y)] = backend.project(np.array([point]), shown).tolist()
            if x != x:  # NaN
                return None
            return (x, y) if moves else self._screen(shown, moves=True).moved(x, y)

        graphics, view = self._graphics, self._graphics.view
        (width, height), flat = view.size, frame.dimensions == 2
        return Screen(
            frame,
            (int(width), int(height)),
            locate,
            backend.shift(frame) if flat else None,
            graphics.pixel_art,
            view=view,
            locate_all=lambda points, anchors: backend.project(points, shown, anchors),
            palette=graphics.strict_palette,
            grain=height / view.height if flat else 1.0,
        )


def _scene_fade(frame: Frame) -> float:
    """A flash, or a dimming behind a menu, stays under the HUD."""
    return frame.fade if frame.scene_fade else 0.0


def _filters(frame: Frame) -> dict[str, Any]:
    """The fields of the filters that are on, and that go over the HUD."""
    return {
        field: getattr(frame, field)
        for name in OVER_THE_HUD
        if getattr(frame, name)
        for field in (name, *SCREEN_EFFECTS[name].settings)
    }
