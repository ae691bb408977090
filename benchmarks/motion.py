"""What tweens, springs and the following camera cost: nothing until they are read."""

from collections.abc import Iterator

from benchmarks.measure import Row, compare, costs, require
from oomph import Feel, Space

FRAME = 1 / 60
CALLS = 100  # in one timed function, so that the timer's own call does not hide theirs


class Hero:
    x = y = 0.0

    def nothing(self) -> None:
        pass


def unread() -> Row:
    crowded, empty = Feel(), Feel()
    tweens = [crowded.tween(0.0, 1.0, duration=1e6, curve="linear") for _ in range(10_000)]
    times = compare(lambda: crowded.update(FRAME), lambda: empty.update(FRAME), calls=5000)
    require(0 < tweens[-1].value < 1, "the tweens are under way")
    # The two run the same code, so the allowance is for noise.
    return costs("`update` with 10,000 unread tweens", times[0], "with none", times[1], 1.1)


def reading() -> Iterator[Row]:
    feel, hero, turns = Feel(space=Space.SCREEN), Hero(), range(CALLS)
    tween, spring = feel.tween(0, 300, duration=1, curve="ease_out_back"), feel.spring(0.0)
    spring.target = 300
    feel.update(0.1)
    require(not (tween.done or spring.done), "both are moving")
    camera = feel.follow(hero, dead_zone=(80, 40), look_ahead=0.2, size=(640, 360))

    def nothing() -> None:
        for _ in turns:
            hero.nothing()

    def read_tween() -> None:
        for _ in turns:
            _ = tween.value

    def read_spring() -> None:
        for _ in turns:
            _ = spring.value

    def follow() -> object:
        hero.x += 300 * feel.update(FRAME)
        return camera.position

    timings = compare(nothing, read_tween, read_spring, calls=50)
    call, tweened, sprung = (timing.per(CALLS) for timing in timings)
    yield costs("Reading a number from a tween", tweened, "an empty method call", call, 25)
    yield Row("Reading a number from a spring", sprung, "", "", "")
    yield Row("A frame of a following camera", *compare(follow, calls=200), "", "", "")


def rows() -> Iterator[Row]:
    yield unread()
    yield from reading()
