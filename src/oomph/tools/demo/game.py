"""The rules of the arena. Whenever something happens, they tell `Effects` in one line."""

import itertools
import random
from dataclasses import dataclass, field

from pygame import Vector2

from oomph import Context
from oomph.tools.demo import arena
from oomph.tools.demo.effects import Effects

HEALTH = {"hero": 5, "slime": 20, "brute": 70, "barrel": 10}
RADIUS = {"hero": 15, "slime": 15, "brute": 25, "barrel": 15, "gem": 14, "bullet": 6}
SPEED = {"hero": 250, "slime": 70, "brute": 45, "gem": 420, "bullet": 900}
BLAST_RADIUS = 150
_RELOAD, _DASH_RELOAD, _SAFE_TIME, _FUSE, _FALL = 0.16, 0.6, 1.0, 0.1, 0.14  # seconds
_BARRELS = ((800, 270), (840, 316), (440, 120), (430, 460), (150, 150))


@dataclass(eq=False)
class Body:
    """Anything in the arena. It has `x` and `y`, so oomph takes it as a position too."""

    kind: str
    position: Vector2
    health: int = 1
    velocity: Vector2 = field(default_factory=Vector2)
    age: float = 0.0
    gone_at: float | None = None
    """The age at which it leaves. The dead stay for a moment, so that they are seen to fly."""

    @property
    def x(self) -> float:
        return self.position.x

    @property
    def y(self) -> float:
        return self.position.y

    def touches(self, other: "Body") -> bool:
        return self.position.distance_to(other.position) < RADIUS[self.kind] + RADIUS[other.kind]

    def toward(self, point: Vector2) -> Vector2:
        gap = point - self.position
        return gap.normalize() if gap else Vector2(1, 0)


@dataclass
class Controls:
    """What the player, or the script, asks for in one frame."""

    move: Vector2 = field(default_factory=Vector2)
    aim: Vector2 | None = None
    shoot: bool = False
    dash: bool = False
    focus: bool = False


class Game:
    def __init__(self, effects: Effects, *, waves: bool = True) -> None:
        self.effects, self._waves = effects, waves
        self._random = random.Random(1)
        self.reset()

    def reset(self) -> None:
        self.bodies: list[Body] = []
        self.stains: list[Body] = []
        self.hero = self.spawn("hero", (400, 290))
        self.facing = Vector2(1, 0)
        self.wave = self.score = self._hits = 0
        self._shoot_at = self._dash_at = self._safe_until = 0.0
        self._wave_at = 1.0
        self.effects.start(self.hero)

    def spawn(self, kind: str, at: tuple[float, float] | Vector2) -> Body:
        self.bodies.append(Body(kind, Vector2(at), HEALTH.get(kind, 1)))
        return self.bodies[-1]

    def alive(self, *kinds: str) -> list[Body]:
        return [body for body in self.bodies if body.kind in kinds and body.gone_at is None]

    @property
    def enemies(self) -> list[Body]:
        return self.alive("slime", "brute")

    def update(self, dt: float, controls: Controls) -> None:
        """`dt` is game time, as `feel.update` returns it: 0 in a hit stop."""
        if dt == 0:
            return
        if self.hero.gone_at is None:
            self._steer_hero(dt, controls)
        for enemy in self.enemies:
            self._chase(enemy, dt)
        for bullet in self.alive("bullet"):
            self._fly(bullet, dt)
        for gem in self.alive("gem"):
            self._collect(gem, dt)
        self._move(dt)
        self.effects.set_danger(min(len(self.enemies) / 8, 1.0))
        self.effects.follow_hero(
            health=self.hero.health / HEALTH["hero"],
            submerged=arena.is_water(*self.hero.position),
            focused=controls.focus,
        )
        for body in self.bodies.copy():
            if body.gone_at is not None and body.age >= body.gone_at:
                self._remove(body)
        if self.hero not in self.bodies:
            self.reset()
        elif self._waves:
            self._send_waves()

    def _steer_hero(self, dt: float, controls: Controls) -> None:
        hero = self.hero
        move = controls.move.normalize() if controls.move else Vector2()
        arena.slide(hero.position, move * SPEED["hero"] * dt, RADIUS["hero"])
        self.facing = hero.toward(controls.aim) if controls.aim else move or self.facing
        if controls.dash and hero.age >= self._dash_at:
            self._dash_at, self._safe_until = hero.age + _DASH_RELOAD, hero.age + 0.3
            hero.velocity = (move or self.facing) * 1000
            self.effects.play("dash", target=hero, direction=hero.velocity)
        if controls.shoot and hero.age >= self._shoot_at:
            self._shoot_at = hero.age + _RELOAD
            bullet = self.spawn("bullet", hero.position + self.facing * 30)
            bullet.velocity = self.facing * SPEED["bullet"]
            self.effects.shoot(target=hero, at=bullet, direction=self.facing)

    def _chase(self, enemy: Body, dt: float) -> None:
        hero = self.hero
        way = enemy.toward(arena.waypoint(enemy.position, hero.position))
        arena.slide(enemy.position, way * SPEED[enemy.kind] * dt, RADIUS["slime"])
        if enemy.touches(hero) and hero.age >= self._safe_until and hero.gone_at is None:
            self._safe_until = hero.age + _SAFE_TIME
            hero.health -= 1
            hero.velocity = way * 500
            hero.gone_at = None if hero.health else hero.age + 0.8
            self.effects.play("hurt" if hero.health else "death", target=hero, direction=way)

    def _fly(self, bullet: Body, dt: float) -> None:
        targets, steps = self.alive("slime", "brute", "barrel"), int(dt * 60) + 1
        for _ in range(steps):  # in short steps, or a slow frame would carry it through a slime
            bullet.position += bullet.velocity * dt / steps
            if struck := next((body for body in targets if bullet.touches(body)), None):
                self._strike(struck, bullet)
            elif arena.is_wall(*bullet.position):
                back = -bullet.velocity.normalize()
                self.effects.play("ricochet", at=bullet.position + back * 16, normal=back)
            else:
                continue
            self.bodies.remove(bullet)
            return

    def _strike(self, body: Body, bullet: Body) -> None:
        if body.kind == "barrel":
            body.gone_at = body.age
            return
        self._hits += 1
        critical, way = self._hits % 7 == 0, bullet.velocity.normalize()
        damage = 30 if critical else 10
        self._damage(body, damage, way * (300 if body.kind == "slime" else 150))
        name = "critical" if critical else "hit" if body.health > 0 else "heavy_hit"
        self.effects.play(name, target=body, at=bullet, direction=way, magnitude=damage)

    def _damage(self, body: Body, damage: int, push: Vector2) -> None:
        body.health -= damage
        body.velocity = push
        if body.health <= 0:
            body.gone_at = body.age + _FALL

    def _explode(self, barrel: Body) -> None:
        self.effects.play("blast", at=barrel, direction=self.hero.toward(barrel.position))
        victims = []
        for body in self.alive("slime", "brute", "barrel"):
            if (near := 1 - body.position.distance_to(barrel.position) / BLAST_RADIUS) <= 0:
                continue
            if body.kind == "barrel":
                body.gone_at = body.age + _FUSE
                continue
            damage = round(70 + 29 * near)
            self._damage(body, damage, barrel.toward(body.position) * 800)
            victims.append(Context(target=body, magnitude=damage, direction=body.velocity))
        self.effects.play_on_crowd("blown_away", victims)

    def _collect(self, gem: Body, dt: float) -> None:
        if gem.position.distance_to(self.hero.position) < 110:
            gem.position.move_towards_ip(self.hero.position, SPEED["gem"] * dt)
        if gem.touches(self.hero):
            self.bodies.remove(gem)
            self.score += 50
            self.effects.play("pickup", target=self.hero, at=gem)

    def _move(self, dt: float) -> None:
        for first, second in itertools.combinations(self.enemies + self.alive("barrel"), 2):
            if first.kind != "barrel" and first.touches(second):
                apart = second.toward(first.position) * 110 * dt
                arena.slide(first.position, apart, RADIUS["slime"])
        for body in self.bodies:
            body.age += dt
            if body.kind != "bullet" and body.velocity:
                arena.slide(body.position, body.velocity * dt, RADIUS["slime"])
                body.velocity *= 0.0003**dt

    def _remove(self, body: Body) -> None:
        self.bodies.remove(body)
        self.stains.append(body)
        if body.kind == "barrel":
            self._explode(body)
        elif body.kind != "hero":
            self.score += HEALTH[body.kind]
            self.effects.play(f"{body.kind}_pop", target=body)
            if self._random.random() < 0.3:
                self.spawn("gem", body.position)

    def _send_waves(self) -> None:
        now = self.hero.age
        if self.enemies:
            self._wave_at = 0.0
        elif not self._wave_at:
            self._wave_at = now + 2.5
            self.hero.health = HEALTH["hero"]
            self.effects.play("level_up", target=self.hero)
        elif now >= self._wave_at:
            self.wave += 1
            standing = [barrel.position for barrel in self.alive("barrel")]
            for at in _BARRELS:
                if Vector2(at) not in standing:
                    self.effects.play("land", target=self.spawn("barrel", at))
            for count in range(min(4 + 3 * self.wave, 40)):
                door = Vector2(arena.DOORS[count % min(1 + self.wave, len(arena.DOORS))])
                self.spawn("brute" if count % 6 == 5 else "slime", door)
            self.effects.announce(self.wave)
