"""Draws an image as its `Look` asks. All the work is done on copies."""

import math

import pygame

from oomph.stage.frame import Color
from oomph.stage.look import Look

_GHOST_TINT = 0.75  # some of the image's own shading stays, so that the ghost reads as the target
_LONGEST_SIDE = 4096
_WIDEST_OUTLINE = 64


def draw_look(
    surface: pygame.Surface,
    image: pygame.Surface,
    corner: tuple[int, int],
    look: Look,
    *,
    scale: float,
    crisp: bool,
) -> pygame.Rect:
    """Draws what would have gone at `corner`, and returns the area that changed.

    `scale` is the picture's height over 720.
    """
    areas: list[pygame.Rect] = []
    sunk = image.get_height() * (1 - look.scale[1]) / 2 if look.planted else 0.0

    def put(picture: pygame.Surface, offset: tuple[float, ...], opacity: float) -> None:
        x = corner[0] + (image.get_width() - picture.get_width()) / 2 + offset[0]
        y = corner[1] + (image.get_height() - picture.get_height()) / 2 + offset[1] + sunk
        picture.set_alpha(to_byte(opacity))
        if area := surface.blit(picture, (math.floor(x + 0.5), math.floor(y + 0.5))):
            areas.append(area)

    if look.ghosts or look.visible:
        body = _transformed(_with_alpha(image), look, crisp)
        colors = {ghost.color for ghost in look.ghosts}
        copies = {color: _tinted(body, color, _GHOST_TINT) for color in colors}
        for ghost in sorted(look.ghosts, key=lambda ghost: ghost.opacity):
            put(copies[ghost.color], ghost.offset, ghost.opacity)
        if look.flash:
            body = _tinted(body, look.flash_color, look.flash)
        if look.outline:
            body = outlined(body, look.outline_color, look.outline * scale, crisp)
        if look.visible:
            put(body, look.offset, look.opacity)
    return areas[0].unionall(areas[1:]) if areas else pygame.Rect(corner, (0, 0))


def outlined(image: pygame.Surface, color: Color, width: float, crisp: bool) -> pygame.Surface:
    """A larger copy, with a line `width` pixels wide round its shape."""
    reach = min(max(round(width), 1), _WIDEST_OUTLINE)
    shape = _tinted(image, color, 1.0)
    result = pygame.Surface([side + 2 * reach for side in image.get_size()], pygame.SRCALPHA, 32)
    # Pixel artists leave out the corners of a thin line.
    steps = 4 if crisp and reach == 1 else min(8 * reach, 32)
    for step in range(steps):
        x, y = (reach + round(reach * f(math.tau * step / steps)) for f in (math.cos, math.sin))
        result.blit(shape, (x, y))
    if width < 1 and not crisp:
        result.fill((255, 255, 255, to_byte(width)), special_flags=pygame.BLEND_RGBA_MULT)
    result.blit(image, (reach, reach))
    return result


def to_byte(fraction: float) -> int:
    return round(255 * min(max(fraction, 0.0), 1.0))


def _with_alpha(image: pygame.Surface) -> pygame.Surface:
    """A copy in which a colour key, a palette or an overall alpha has become alpha per pixel."""
    copy = pygame.Surface(image.get_size(), pygame.SRCALPHA, 32)
    copy.blit(image, (0, 0))
    return copy


def _transformed(image: pygame.Surface, look: Look, crisp: bool) -> pygame.Surface:
    wide, tall = look.scale
    if wide < 0 or tall < 0:
        image = pygame.transform.flip(image, wide < 0, tall < 0)
    # The scale is along the world's axes, so it comes after the turn.
    if look.rotation % 360 and crisp:
        image = pygame.transform.rotate(image, -look.rotation)
    elif look.rotation % 360:
        image = pygame.transform.rotozoom(image, -look.rotation, 1)
    size = tuple(
        min(round(side * abs(factor)), max(side, _LONGEST_SIDE))
        for side, factor in zip(image.get_size(), look.scale, strict=True)
    )
    if size == image.get_size():
        return image
    return (pygame.transform.scale if crisp else pygame.transform.smoothscale)(image, size)


def _tinted(image: pygame.Surface, color: Color, amount: float) -> pygame.Surface:
    copy = image.copy()
    copy.fill([to_byte(1 - amount)] * 3, special_flags=pygame.BLEND_RGB_MULT)
    copy.fill([to_byte(part * amount) for part in color], special_flags=pygame.BLEND_RGB_ADD)
    return copy
