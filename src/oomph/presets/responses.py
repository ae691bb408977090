"""The twelve responses that every `Feel` knows by name.

Each is a function of a `Kit`, which fits its lengths to the game's space and its ducks to the
game's buses. To change one, take `feel.response(name)` and register a copy.
"""

from collections.abc import Callable, Sequence
from typing import Any

from oomph import handlers as fx
from oomph.base.space import Space
from oomph.responses.choreography import Choreography
from oomph.responses.handler import Handler
from oomph.responses.response import Response
from oomph.stage.particles import SMALLER_IN_3D

SOUND_PREFIX = "oomph:"

_GOLD, _RED, _ICE = (1.0, 0.84, 0.25), (1.0, 0.15, 0.12), (0.55, 0.85, 1.0)
_FIRE = [(1.0, 0.95, 0.7), (1.0, 0.7, 0.2), (1.0, 0.5, 0.1)]
_EMBER, _SOOT = (0.95, 0.3, 0.05), [(0.45, 0.42, 0.42), (0.28, 0.26, 0.27)]
_DUST = [(0.82, 0.78, 0.7), (0.68, 0.64, 0.58)]


class Kit:
    def __init__(self, space: Space, buses: Sequence[str]) -> None:
        self.space, self._buses = space, buses
        self.unit = space.unit * (1.0 if space.dimensions == 2 else SMALLER_IN_3D)
        self.down = tuple(-part for part in space.up)

    def sound(self, name: str, wander: float = 0.06, *, placed: bool = True) -> Handler:
        return fx.Sound(SOUND_PREFIX + name, speed=(1 - wander, 1 + wander), placed=placed)

    def kick(self, distance: float, **options: Any) -> Handler:
        return fx.Kick(distance=distance * self.unit, **options)

    def on_buses(self, handler: type[fx.Duck | fx.Muffle], *wanted: str, **options: Any) -> Handler:
        buses = [bus for bus in wanted if bus in self._buses]
        return handler(bus=buses or wanted, enabled=bool(buses), **options)

    def particles(
        self,
        style: Any,
        count: int,
        *,
        speed: tuple[float, float],
        size: tuple[float, float],
        gravity: float,
        **options: Any,
    ) -> Handler:
        return fx.Particles(
            style=style,
            count=count,
            speed=[end * self.unit for end in speed],
            size=[end * self.unit for end in size],
            gravity=gravity * self.unit,
            **options,
        )

    def sparks(self, count: int, fastest: float, **options: Any) -> Handler:
        speed = (fastest * 0.35, fastest)
        return self.particles("spark", count, speed=speed, size=(0.3, 0.55), gravity=25, **options)

    def dust(self, count: int, fastest: float, **options: Any) -> Handler:
        options = {"colors": _DUST, "lifetime": (0.25, 0.5)} | options
        speed = (fastest * 0.3, fastest)
        return self.particles("smoke", count, speed=speed, size=(1.5, 2.7), gravity=-4, **options)

    def ground_dust(self, count: int, speed: float) -> list[Handler]:
        """A puff to each side, along the floor."""
        sides = self.space.right, tuple(-part for part in self.space.right)
        return [self.dust(count, speed, direction=side, spread=35) for side in sides]

    def stars(self, count: int, fastest: float, **options: Any) -> Handler:
        options = {"colors": [_GOLD, (1.0, 1.0, 0.85)], "spread": 360} | options
        speed = (fastest * 0.5, fastest)
        return self.particles("dot", count, speed=speed, size=(0.6, 1.2), gravity=-12, **options)


def hit(kit: Kit) -> Response:
    effects = [
        kit.sound("hit"),
        kit.kick(0.35, angle=0.3),
        fx.HitStop(duration=0.04, fatigue=0.6),
        fx.Flash(duration=0.12),
        fx.Squash(amount=0.2, duration=0.25),
        kit.sparks(12, 90, lifetime=(0.15, 0.32)),
    ]
    return Response(effects, channels="combat.hit", drama=0.1, choreography=Choreography("hits"))


def heavy_hit(kit: Kit) -> Response:
    effects = [
        kit.sound("heavy_hit"),
        kit.on_buses(fx.Duck, "music", "ambient", scale=0.6, duration=0.15, attack=0.02),
        kit.kick(0.9, angle=0.8),
        fx.Shake(trauma=0.5, angle=1.2, duration=0.3),
        fx.HitStop(duration=0.08, fatigue=0.6),
        fx.Flash(duration=0.18),
        fx.Squash(amount=0.32),
        fx.Jiggle(frequency=16, duration=0.2, angle=4),
        fx.Chromatic(amount=4, duration=0.04, release=0.14),
        kit.sparks(24, 120),
        fx.Rumble(duration=0.16),
    ]
    return Response(effects, channels="combat.hit", drama=0.15, choreography=Choreography("hits"))


def critical(kit: Kit) -> Response:
    effects = [
        kit.sound("critical", 0.03),
        kit.on_buses(fx.Duck, "music", "ambient", "sfx", duration=0.25, attack=0.02, release=0.3),
        kit.kick(1.1, angle=1),
        fx.Shake(trauma=0.6, angle=1.2, duration=0.35),
        fx.Zoom(amount=0.05, duration=0.35),
        fx.HitStop(duration=0.11, fatigue=0.6),
        fx.SlowMotion(scale=0.35, duration=0.18, release=0.15),
        fx.Flash(duration=0.22),
        fx.Outline(color=_GOLD, duration=0.45),
        fx.ScalePunch(amount=0.3),
        fx.Chromatic(amount=9, duration=0.06, release=0.2),
        fx.Shockwave(radius=0.3, width=0.05, strength=0.018, duration=0.35),
        kit.sparks(40, 160, spread=150),
        fx.Rumble(low=0.8, high=1.0, duration=0.22),
    ]
    return Response(effects, channels="combat.hit", drama=0.15, choreography=Choreography("hits"))


def explosion(kit: Kit) -> Response:
    ball: dict[str, Any] = {"spread": 360, "speed": (10, 75), "gravity": -14, "drag": 5}
    effects = [
        kit.sound("explosion", 0.08),
        kit.on_buses(fx.Duck, "music", "ambient", "sfx", scale=0.35, duration=0.4, release=0.6),
        kit.on_buses(fx.Muffle, "music", "ambient", cutoff=900, duration=0.35, release=0.7),
        kit.kick(1.3, angle=1.2),
        fx.Shake(trauma=0.95, angle=1.6, duration=0.75, frequency=14),
        fx.HitStop(duration=0.06, fatigue=0.6),
        fx.ScreenFade(color=(1.0, 0.93, 0.8), amount=0.3, duration=0.16),
        fx.Shockwave(),
        fx.Blur(amount=5, duration=0.05, release=0.25),
        fx.Flash(),
        kit.particles("smoke", 20, colors=_SOOT, size=(5.5, 10), lifetime=(0.7, 1.4), **ball),
        kit.particles(
            "smoke", 30, size=(4.5, 9), lifetime=(0.2, 0.5), colors=_FIRE, end_color=_EMBER, **ball
        ),
        kit.particles("debris", 16, speed=(35, 85), size=(0.5, 1), gravity=90, spread=360),
        kit.sparks(48, 200, spread=360, lifetime=(0.25, 0.7)),
        # The white-hot core, which fills the frames of the hit stop while the rest spreads.
        kit.particles("dot", 5, size=(8, 13), lifetime=(0.08, 0.16), colors=_FIRE[:1], **ball),
        fx.Rumble(low=1.0, high=0.6, duration=0.5),
    ]
    return Response(
        effects,
        channels="combat.explosion",
        radius=140 * kit.space.unit,
        choreography=Choreography("explosions", primary_lock=0.15),
    )


def land(kit: Kit) -> Response:
    effects = [
        kit.sound("land"),
        kit.kick(0.25, angle=0.5, direction=kit.down),
        fx.Squash(amount=0.32, frequency=4.5, planted=True, duration=0.3),
        *kit.ground_dust(6, 45),
        fx.Rumble(low=0.35, high=0.0, duration=0.08),
    ]
    return Response(effects, channels="movement")


def jump(kit: Kit) -> Response:
    effects = [
        kit.sound("jump", 0.04),
        fx.Squash(amount=-0.35, frequency=3, planted=True, duration=0.28),
        *kit.ground_dust(3, 24),
    ]
    return Response(effects, channels="movement")


def dash(kit: Kit) -> Response:
    effects = [
        kit.sound("dash"),
        kit.kick(0.3, angle=0.25),
        fx.Afterimage(count=4, spacing=0.035, color=_ICE, duration=0.35),
        fx.Squash(amount=0.22, frequency=2.5, duration=0.25),
        fx.Chromatic(amount=4, duration=0.05, release=0.15),
        kit.dust(50, 5, mode="trail", duration=0.22, spread=360),
    ]
    return Response(effects, channels="movement")


def shoot(kit: Kit) -> Response:
    effects = [
        kit.sound("shoot"),
        kit.kick(0.22, angle=1, reverse=True),
        fx.Recoil(distance=0.3 * kit.unit, angle=5, duration=0.18),
        fx.ScalePunch(amount=0.1, duration=0.12),
        kit.sparks(8, 130, spread=30, lifetime=(0.07, 0.16)),
        fx.Rumble(low=0.0, high=0.45, duration=0.06),
    ]
    return Response(effects, channels="combat.shoot")


def pickup(kit: Kit) -> Response:
    effects = [
        kit.sound("pickup", 0.015),
        fx.ScalePunch(amount=0.35),
        fx.Flash(color=(1.0, 1.0, 0.8), amount=0.7, duration=0.2),
        kit.stars(14, 46, lifetime=(0.3, 0.55)),
    ]
    return Response(effects, channels="reward")


def hurt(kit: Kit) -> Response:
    effects = [
        kit.sound("hurt", placed=False),
        kit.on_buses(fx.Muffle, "music", "ambient", cutoff=1200, duration=0.2, release=0.4),
        kit.kick(0.7, angle=1.6),
        fx.Shake(trauma=0.55, angle=1.6, duration=0.3),
        fx.HitStop(duration=0.07, fatigue=0.6),
        fx.Flash(color=_RED, duration=0.2),
        fx.Blink(delay=0.2, duration=0.5),
        fx.Vignette(color=(0.7, 0.0, 0.02), amount=0.6, duration=0.12, release=0.45),
        fx.Chromatic(amount=6, duration=0.05, release=0.2),
        fx.Rumble(low=0.7, high=0.5, duration=0.22),
    ]
    return Response(effects, channels="player.hurt", drama=0.15)


def death(kit: Kit) -> Response:
    slow: dict[str, Any] = {"duration": 0.6, "release": 0.6}
    effects = [
        kit.sound("death", 0.03),
        kit.on_buses(fx.Duck, "music", "ambient", scale=0.3, **slow),
        kit.on_buses(fx.Muffle, "music", "ambient", cutoff=500, **slow),
        kit.kick(0.9, angle=1),
        fx.Shake(trauma=0.7, angle=1.4, duration=0.5),
        fx.Zoom(amount=0.08, duration=1.1),
        fx.HitStop(duration=0.12, fatigue=0.6),
        fx.SlowMotion(scale=0.25, duration=0.5, release=0.4),
        fx.ColorGrade(saturation=-0.8, contrast=0.12, attack=0.1, **slow),
        fx.Vignette(amount=0.55, attack=0.15, **slow),
        fx.Flash(duration=0.3),
        fx.ScalePunch(amount=0.35, duration=0.4),
        kit.particles("dot", 30, speed=(25, 95), size=(0.7, 1.6), gravity=20, spread=360),
        kit.dust(12, 36, spread=360, lifetime=(0.5, 0.9)),
        fx.Rumble(low=1.0, high=0.4, duration=0.5),
    ]
    return Response(effects, channels="player.death", choreography=Choreography("deaths"))


def level_up(kit: Kit) -> Response:
    effects = [
        kit.sound("level_up", 0.0, placed=False),
        kit.on_buses(fx.Duck, "music", scale=0.5, duration=0.7, release=0.5),
        fx.Zoom(amount=0.03, duration=0.6),
        fx.Bloom(amount=0.7, threshold=0.88, attack=0.08, duration=0.25, release=0.6),
        fx.Shockwave(radius=0.4, strength=0.012, duration=0.6),
        fx.Flash(color=(1.0, 0.96, 0.7), duration=0.4),
        fx.Outline(color=_GOLD, width=4, duration=1.0),
        fx.ScalePunch(amount=0.3, duration=0.45),
        fx.Bounce(count=2, decay=0.35, duration=0.55),
        kit.stars(32, 90, lifetime=(0.5, 0.9)),
        kit.stars(45, 55, mode="trail", duration=0.7, direction=kit.space.up, spread=70),
        fx.Rumble(low=0.2, high=0.5, duration=0.35),
    ]
    return Response(effects, channels="reward")


_ALL = (hit, heavy_hit, critical, explosion, land, jump, dash, shoot, pickup, hurt, death, level_up)
RESPONSES: dict[str, Callable[[Kit], Response]] = {make.__name__: make for make in _ALL}
