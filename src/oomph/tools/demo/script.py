"""The scripted scene: one fight with oomph off, the same fight with it on, and then the cave."""

from collections.abc import Iterator

from pygame import Vector2

from oomph.tools.demo.game import Controls, Game

SECONDS = 11.0
_CROWD = ((905, 215), (935, 262), (915, 310), (948, 345), (890, 372), (870, 180), (880, 410))


def scene(game: Game) -> Iterator[Controls]:
    """Gives the controls for each frame, for ever."""
    while True:
        for on in (False, True):
            game.effects.switch(on)
            yield from _fight(game)
            yield from _wait(game, 2.0 if on else 0.8)
        game.effects.say("Now listen to the cave.")
        yield Controls(move=Vector2(-2, -1.4), dash=True)
        for place in ((310, 180), (190, 170)):
            while game.hero.position.distance_to(place) > 16:
                yield Controls(move=place - game.hero.position)
        for aim in ((40, 150), (130, 40)):
            yield from _wait(game, 1.0)
            yield Controls(aim=Vector2(aim), shoot=True)
        yield from _wait(game, 2.5)


def _fight(game: Game) -> Iterator[Controls]:
    game.reset()
    first = [game.spawn("slime", (640, 240)), game.spawn("slime", (670, 370))]
    barrel = game.spawn("barrel", (800, 300))
    for at in _CROWD:
        game.spawn("slime", at)
    game.spawn("brute", (890, 255))
    yield from _wait(game, 0.3)
    for slime in first:
        while slime.health > 0:
            in_flight = 10 * len(game.alive("bullet"))
            yield Controls(aim=slime.position, shoot=slime.health > in_flight)
    while barrel in game.bodies:
        yield Controls(aim=barrel.position, shoot=not game.alive("bullet"))


def _wait(game: Game, seconds: float) -> Iterator[Controls]:
    until = game.effects.feel.elapsed + seconds
    while game.effects.feel.elapsed < until:
        yield Controls()
