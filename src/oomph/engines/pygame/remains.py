"""Remembers how targets were last drawn, to go on drawing one that is removed as it is hit."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import msgspec
import pygame

from oomph.base.space import Point
from oomph.engines.pygame.objects import SwitchedOff
from oomph.responses.runtime.targets import hold

_MOST_PIECES = 16


class Piece(NamedTuple):
    """One image of a target, as it went on the surface."""

    image: pygame.Surface
    corner: tuple[int, int]
    origin: tuple[float, float]
    """The point of the world that was at the top left then."""
    flags: int


class Remains(msgspec.Struct):
    """What is left to draw of a target. It does not keep the target alive."""

    pieces: list[Piece]
    groups: set[int]
    """The ids of the groups that a sprite was in."""
    at: Point | None
    """Its position, under a projection, where that cannot be worked out from the pieces."""


_Seen: TypeAlias = dict[int, tuple[Callable[[], Any], list[Any]]]


class Sightings:
    """Owns a note of each target that oomph drew in this frame, and in the one before.

    A frame is known by any object that is new in each. What is drawn after `apply` is the HUD,
    which is no part of the world and leaves no remains.
    """

    def __init__(self) -> None:
        self.applied: object = None
        """The last frame that was applied."""
        self.any = False
        """Whether it holds a note."""
        self._frame: object = None
        self._latest: _Seen = {}
        self._before: _Seen = {}
        self._hud: set[Any] = set()

    def note(self, target: Any, frame: object, sighting: Any = None) -> None:
        """The target is drawn in that frame. A `sighting` says how."""
        key, self.any = _key(target), True
        if frame is self.applied:
            self._hud.add(key)
            return
        if frame is not self._frame:
            self._before, self._latest, self._frame = self._latest, {}, frame
        seen = self._latest.get(key)
        if seen is None:
            seen = self._latest[key] = hold(target), []
        if sighting is not None and len(seen[1]) < _MOST_PIECES:
            seen[1].append(sighting)

    def forget_the_rest(self) -> None:
        """Keeps only what was drawn in the frame that is being applied."""
        self._before, self._hud = {}, set()
        if self._frame is not self.applied:
            self._latest = {}
        self.any = bool(self._latest)

    def is_hud(self, target: Any) -> bool:
        """Whether it was last drawn after `apply` alone."""
        return _key(target) in self._hud and not self.has(target)

    def has(self, target: Any) -> bool:
        """Whether it was drawn in the frame that has just ended."""
        return _key(target) in self._latest

    def of(self, target: Any) -> list[Any]:
        """Its latest sightings, if any."""
        seen = self._latest.get(key := _key(target)) or self._before.get(key)
        # A new object may have been given the address of one that is gone.
        return seen[1] if seen and seen[0]() is not None else []


def groups_of(target: Any) -> set[int]:
    """The ids of a sprite's groups. Anything else has none."""
    return set(map(id, target.groups())) if isinstance(target, pygame.sprite.Sprite) else set()


def is_still_there(target: Any, remains: Remains) -> bool:
    """Whether a sprite is in all the groups that it was in, or has only been switched off."""
    if not isinstance(target, pygame.sprite.Sprite):
        return False
    off = any(isinstance(group, SwitchedOff) for group in target.groups())
    return off or (bool(remains.groups) and remains.groups <= groups_of(target))


def _key(target: Any) -> Any:
    """An id is known by value, and anything else by identity."""
    return (target,) if isinstance(target, (str, int)) else id(target)
