"""Shows a `Look` on arcade's sprites.

While the game draws, a sprite holds the look's values in the fields that its lists copy to the
graphics card. The public setters are passed by, because they would also move its hit box and its
place in a spatial hash. One that flashes, or has an outline or afterimages, is hidden, and the
painter draws it at the front of its list.
"""

import cmath
import math
from contextlib import ExitStack
from typing import Any

import arcade

from oomph.engines.pyglet.looks import Paint, StandIns, after_draw
from oomph.engines.pyglet.painter import QUAD, Figure, figure, needs_painter
from oomph.stage.look import Look

_CORNERS = ((-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5))
_TEXELS = (0, 2, 6, 4)  # where those corners are in a region's texture coordinates


class SpriteLooks:
    def __init__(self, paint: Paint) -> None:
        self._paint = paint
        self._dressed: dict[arcade.BasicSprite, Look] = {}
        self._waiting: dict[int, list[arcade.BasicSprite]] = {}

    def show(self, target: arcade.BasicSprite, look: Look, undo: ExitStack) -> None:
        """Dresses a sprite until `undo` closes."""
        if not target.visible:
            return
        (x, y), angle = target.position, math.radians(getattr(target, "angle", 0.0))
        # The look scales along the world's axes, and a sprite only along its own.
        cos, sin, (wide, tall) = math.cos(angle), math.sin(angle), look.scale
        if look.planted:
            y -= (abs(target.height * cos) + abs(target.width * sin)) * (1 - tall) / 2
        shown = {
            "_position": (x + look.offset[0], y + look.offset[1]),
            "_width": target.width * math.hypot(wide * cos, tall * sin),
            "_height": target.height * math.hypot(wide * sin, tall * cos),
            "_angle": getattr(target, "_angle", 0.0) + look.rotation,
            "_color": target.color.replace(a=round(target.alpha * look.opacity * look.visible)),
            "_visible": not needs_painter(look),
        }
        undo.callback(_restore, target, {name: getattr(target, name) for name in shown}, shown)
        _assign(target, shown)
        if needs_painter(look):
            if not self._dressed:
                undo.callback(self._dressed.clear)
                # A lone sprite has no `draw` of its own to follow.
                undo.callback(setattr, arcade, "draw_sprite", arcade.draw_sprite)
                vars(arcade)["draw_sprite"] = self.draw_alone
            self._dressed[target] = look
            for sprites in target.sprite_lists:
                self._follow(sprites, undo).append(target)

    def draw_alone(self, sprite: arcade.BasicSprite, **options: Any) -> None:
        """Takes the keywords of `arcade.draw_sprite`."""
        if sprite not in self._dressed:
            arcade.draw.draw_sprite(sprite, **options)
            return
        context = arcade.get_window().ctx
        atlas: Any = options.get("atlas") or context.default_atlas
        atlas.texture.filter = (
            context.NEAREST if options.get("pixelated") else context.LINEAR,
        ) * 2
        tint = (1.0, 1.0, 1.0, options.get("alpha", 255) / 255)
        self._paint([(_figure(sprite, atlas, tint), self._dressed[sprite])])

    def _follow(self, sprites: Any, undo: ExitStack) -> list[arcade.BasicSprite]:
        """The sprites that the painter draws whenever the game draws this list."""
        if id(sprites) not in self._waiting:
            waiting = self._waiting[id(sprites)] = []

            def paint() -> None:
                if sprites.visible and sprites.atlas:
                    self._paint(self._stand_ins(waiting, sprites))

            after_draw(sprites, paint, undo)
            undo.callback(self._waiting.clear)
        return self._waiting[id(sprites)]

    def _stand_ins(self, waiting: list[arcade.BasicSprite], sprites: Any) -> StandIns:
        tint = sprites.color_normalized
        return [(_figure(each, sprites.atlas, tint), self._dressed[each]) for each in waiting]


def _figure(sprite: Any, atlas: Any, tint: tuple[float, ...]) -> Figure:
    coordinates = atlas.add(sprite.texture)[1].texture_coordinates
    turn, centre = cmath.rect(1, -math.radians(sprite._angle)), complex(*sprite.position)
    corners = [centre + complex(x * sprite.width, y * sprite.height) * turn for x, y in _CORNERS]
    return figure(
        atlas.texture.glo.value,
        [(corners[i].real, corners[i].imag, sprite.depth) for i in QUAD],
        [coordinates[_TEXELS[i] : _TEXELS[i] + 2] for i in QUAD],
        [own * shared for own, shared in zip(sprite.color.normalized, tint, strict=True)],
    )


def _assign(sprite: arcade.BasicSprite, values: dict[str, Any]) -> None:
    for name, value in values.items():
        setattr(sprite, name, value)
    for sprites in sprite.sprite_lists:
        sprites._update_all(sprite)


def _restore(sprite: arcade.BasicSprite, own: dict[str, Any], shown: dict[str, Any]) -> None:
    # A value that the game set while it drew stays.
    _assign(sprite, {name: own[name] for name in own if getattr(sprite, name) is shown[name]})
