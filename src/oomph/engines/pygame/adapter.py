"""The `Feel` of a pygame game. It draws on the game's surface, and changes nothing else."""

import math
import os
import sys
from collections.abc import Iterable
from typing import Any, Unpack

import pygame

from oomph.audio.audio import Audio
from oomph.base import checks
from oomph.base.errors import OomphError, warn
from oomph.base.space import Position, Space, to_point
from oomph.engines.common import AttachOptions, EngineFeel
from oomph.engines.common.velocity import add_velocity
from oomph.engines.pygame import objects
from oomph.engines.pygame.labels import Labels
from oomph.engines.pygame.looks import draw_look
from oomph.engines.pygame.rumble import Rumble
from oomph.engines.pygame.screen import Screen, checked_size

_TALLEST_PIXEL_ART = 360
_SUSPECT_FRAMES = 30


def attach(
    screen: pygame.Surface | None = None,
    *,
    pixel_art: bool | None = None,
    move_picture: bool = True,
    font: str | os.PathLike[str] | None = None,
    **options: Unpack[AttachOptions],
) -> "PygameFeel":
    """Makes a `Feel` for the surface that the game draws its world on: the window, by default.

    `pixel_art` moves whole pixels and never smooths them; it is on for a surface of up to 360
    lines. With `move_picture=False`, the game itself subtracts `feel.frame.offset` from what it
    draws. `font` is a file for floating text. For the rest, see `AttachOptions`.
    """
    if screen is None and (screen := pygame.display.get_surface()) is None:
        raise OomphError("attach needs a screen; call pygame.display.set_mode first")
    size = checked_size("screen", screen)
    crisp = size[1] <= _TALLEST_PIXEL_ART if pixel_art is None else pixel_art
    view = Screen(
        size,
        crisp=checks.instance("pixel_art", crisp, bool),
        slides=checks.instance("move_picture", move_picture, bool),
    )
    labels = Labels(font)
    _share_with_the_stand_in(options)
    return PygameFeel(view, labels, options)


def _share_with_the_stand_in(options: AttachOptions) -> None:
    """A game that has imported the stand-in for `pygame.mixer` gets one mix, not two."""
    if (stand_in := sys.modules.get("oomph.engines.pygame.mixer")) is None:
        return
    audio = options.get("audio", True)
    if audio is True:
        space = options.get("space") or Space.SCREEN
        options["audio"] = stand_in.host.share(space, options.get("seed"))
    elif isinstance(audio, Audio):
        stand_in.host.offer(audio)


class PygameFeel(EngineFeel):
    """What `attach` returns. Each frame, call `update`, draw the world, `apply`, and draw the HUD.

    Positions are pixels of the world. Rects, sprites and vectors serve as positions too.
    """

    def __init__(self, screen: Screen, labels: Labels, options: AttachOptions) -> None:
        super().__init__("pygame", Space.SCREEN, **options)
        self._screen, self._labels, self._rumble = screen, labels, Rumble()
        self.listener.locator = self.listener.locator or objects.locate
        self._centred = self.listener.position
        self._resize(screen.size)
        self._whole_steps = 0

    def update(self, dt: float) -> float:
        game_dt = EngineFeel.update(self, dt)
        # `Clock.tick` gives whole milliseconds. Taken as seconds, they end every effect unseen.
        self._whole_steps = self._whole_steps + 1 if type(dt) is int and dt else 0
        if self._whole_steps == _SUSPECT_FRAMES:
            warn("feel.update takes seconds, but is getting milliseconds: divide them by 1000")
        if self._stage.frame.rumble or self._rumble.running:
            self._rumble.update(self._stage.frame.rumble)
        return game_dt

    def apply(self, surface: pygame.Surface) -> None:
        """Draws the particles, the camera's moves, the screen effects and the floating text.

        Call it after the world is drawn, and before the HUD. At rest it touches no pixel.
        """
        screen = self._screen
        resting = self._director.idle and not self._stage.particles._count
        if resting and type(surface) is pygame.Surface and surface.get_size() == screen.size:
            return
        if (size := checked_size("surface", surface)) != screen.size:
            self._resize(size)
        frame, particles = self.frame, self.particles
        if not all(size):
            return
        if particles.count:
            screen.draw_particles(surface, particles, frame)
        screen.apply(surface, frame)
        self._labels.draw(surface, frame, screen)

    def blit(
        self, surface: pygame.Surface, image: pygame.Surface, dest: Any, target: Any
    ) -> pygame.Rect:
        """Does `surface.blit(image, dest)`, with the look of `target`. Returns the area drawn on.

        As in pygame, `dest` is the top left corner on the surface: a pair of numbers, or a rect.
        """
        checks.instance("surface", surface, pygame.Surface)
        checks.instance("image", image, pygame.Surface)
        x, y, _ = to_point(dest, "dest")
        looks = self._stage.looks
        look = looks and looks.get(self._director.targets.find(target))
        if not look:
            return surface.blit(image, (x, y))
        screen = self._screen
        corner = int(x), int(y)  # as pygame rounds
        return draw_look(surface, image, corner, look, scale=screen.scale, crisp=screen.crisp)

    def draw(self, sprites: Iterable[Any], surface: pygame.Surface) -> None:
        """Does `sprites.draw(surface)`, with each sprite's look, and less the `view_origin`."""
        checks.instance("surface", surface, pygame.Surface)
        if isinstance(sprites, pygame.sprite.Sprite):
            raise checks.wrong("sprites", "a group or a list, such as [sprite]", sprites)
        left, top = self._screen.drawing_origin(self.frame)
        with_looks = {id(target) for target, _ in self.looks()}
        plain: list[Any] = []
        for sprite in sprites:
            image, dest = sprite.image, sprite.rect
            if left or top:
                dest = math.floor(dest[0] - left), math.floor(dest[1] - top)
            if id(sprite) in with_looks:
                surface.blits(plain, False)
                plain.clear()
                self.blit(surface, image, dest, sprite)
            else:
                plain.append((image, dest))
        surface.blits(plain, False)

    @property
    def view_origin(self) -> tuple[float, float]:
        """The point of the world at the top left of the surface. A scrolling game sets it.

        The listener stays at the centre of the view, until the game moves it somewhere else.
        """
        return self._screen.origin

    @view_origin.setter
    def view_origin(self, origin: Position) -> None:
        self._screen.origin = to_point(origin, "view_origin")[:2]
        self._centre_listener()

    @property
    def pads(self) -> dict[int, Any]:
        """Each player's `Joystick` or `Controller`. If left out, the joystick of that number."""
        return self._rumble.chosen

    def close(self) -> None:
        self._rumble.update({})
        super().close()

    def _resize(self, size: tuple[int, int]) -> None:
        self._screen.size = size
        self.listener.view_width = max(size[0], 1)
        self._centre_listener()

    def _centre_listener(self) -> None:
        if self.listener.position == self._centred:
            self.listener.position = self._centred = self._screen.centre

    def _push(self, thing: Any, change: tuple[float, ...], at: Position | None) -> bool:
        return add_velocity(thing, change)

    def _switch(self, thing: Any, active: bool) -> bool:
        if not isinstance(thing, pygame.sprite.Sprite):
            return False
        objects.switch(thing, active)
        return True
