"""One effect: a frozen definition with one method.

`play` either acts and returns, or is a generator. A generator's locals are the state of that one
play and its `finally` is the clean-up. A bare `yield` waits for the next frame, and `yield 0.5`
sleeps for half a second. An `Animation` has a `draw` method instead.
"""

import enum
import inspect
import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, TypeAlias, get_args

from msgspec import Meta

from oomph.audio.playback.tempo import Division
from oomph.core.errors import OomphError, hint
from oomph.core.space import Space
from oomph.data.definition import FIXED, Parametric
from oomph.data.options import Amount, Curve, Fraction, Length, Names, Seconds
from oomph.stage.look import Look
from oomph.stage.particles import Particles

Kind: TypeAlias = Literal[
    "audio", "haptics", "camera", "post", "particles", "time", "target", "gameplay"
]
Playing: TypeAlias = Iterator[float | None]
"""What a lasting handler's `play` returns."""
_USUAL_RISE, _USUAL_RELEASE = 0.15, 0.2
_KINDS = get_args(Kind)
_SCHEDULING = ("every", "times", "when")
_target_of = operator.attrgetter("_target")


class Need(NamedTuple):
    """A name that must exist before a handler can play, or a parameter that it reads by name."""

    kind: Literal["sound", "bus", "response", "style", "music", "reverb", "parameter"]
    name: str


class Handler(Parametric, frozen=True, kw_only=True):
    """The base of every handler, and the options that they all have."""

    kind: ClassVar[Kind] = "target"
    """What a profile suppresses it as. The response's radius weakens some kinds."""
    needs_target: ClassVar[bool] = False
    """If true, it is skipped when a play has no target, and ends when its target is gone."""
    outlives_target: ClassVar[bool] = False
    """If true, it goes on drawing on a target that the game has removed, which an engine's adapter
    then shows from a copy. `run.target` may be None by then. An endless run still ends."""
    applies_attack: ClassVar[bool] = False
    """If true, its own code eases it in over `attack`, so `run.over(None)` does not."""

    enabled: bool = True
    """False leaves it out."""
    chance: Fraction = 1.0
    """How likely it is to take part in a play."""
    delay: Seconds = 0.0
    """Seconds to wait before it starts."""
    intensity: Amount = 1.0
    """Multiplies the session's intensity."""
    jitter: Amount = 0.0
    """Up to this much is added to its intensity or taken away. An intensity of 0 stays 0."""
    curve: Curve | None = None
    """Multiplies its intensity over its lifetime. What acts in one instant takes the peak."""
    max_distance: Length | None = None
    """It is skipped when the play is farther than this from the listener."""
    fade_distance: Length | None = None
    """Its intensity falls in a straight line from here to `max_distance`."""
    target_tags: Names = ()
    """It is skipped unless the target has all of these tags."""
    source_tags: Names = ()
    """It is skipped unless the source has all of these tags."""
    min_quality: Amount = 0.0
    """It is skipped while `feel.quality` is lower."""
    quantize: Division | None = None
    """It waits for the music's next bar, beat or note, and then for its delay."""
    clock: Literal["real", "game"] = "real"
    """On the game's clock, its delay and lifetime slow down and stop with the game."""
    every: Annotated[float, Meta(ge=0.01, le=86_400)] | Division | None = None
    """It plays again at this many seconds, or on each beat or bar of the music, until released."""
    times: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    """With `every`, how many times it plays at the most."""
    when: Annotated[Literal["start", "release"], FIXED] = "start"
    """With "release", it waits until its session is released, and then for its delay."""
    attack: Seconds | None = None
    """Seconds in which it eases in. Unless the handler says so, only an endless one does."""
    release: Seconds | None = None
    """Seconds in which it eases out. Unless the handler says so, only an endless one does, when its
    session is released, and it then takes 0.2 if this is left out."""

    def __init_subclass__(cls) -> None:
        for name in _SCHEDULING:
            if name in vars(cls) or name in inspect.get_annotations(cls):
                raise OomphError(
                    f"every handler has the option {name!r}; give {cls.__name__}'s another name"
                )

    def __post_init__(self) -> None:
        super().__post_init__()
        if (kind := self.kind) not in _KINDS:
            raise OomphError(f"{type(self).__name__}.kind cannot be {kind!r}{hint(kind, _KINDS)}")
        fade, farthest = self.fade_distance, self.max_distance
        if fade is not None and (farthest is None or fade > farthest):
            raise OomphError(f"fade_distance of {fade:g} needs a max_distance of that or more")
        if self.times is not None and self.every is None:
            raise OomphError("times needs every, the time from one to the next")
        if self.when == "release":
            if self.every and self.times is None:
                raise OomphError('with when="release" nothing is left to end it; give it times')
            if self.endless and getattr(self, "duration", 0) is None and kind != "gameplay":
                raise OomphError(
                    'with when="release" nothing is left to end it; give it a duration'
                )

    def precompute(self, space: Space, particles: Particles) -> Any:
        """Works out what is the same in every play. `play` finds it in `run.precomputed`.

        It is called once for each `Feel`, and again whenever an option that follows a parameter
        changes.
        """

    def play(self, run: Any) -> Playing | None:
        """Acts and returns, or is a generator. `run` is an `oomph.Run`."""
        raise OomphError(f"{type(self).__name__} has no play method")

    def needs(self) -> Iterable[Need]:
        """The sounds, buses, responses and particle styles that it names, to catch a typo."""
        return ()

    @property
    def endless(self) -> bool:
        """Whether it goes on until it is released. It does with `duration=None` or `stay=True`."""
        return getattr(self, "duration", 0) is None or getattr(self, "stay", False) is True

    @property
    def falls_off(self) -> bool:
        """Whether the response's `radius` weakens it."""
        return self.kind in ("camera", "post", "time", "haptics")

    @classmethod
    def type_name(cls) -> str:
        """Its `type` in a data file: `HitStop` is "hit_stop"."""
        return re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()


class Animation(Handler, frozen=True, kw_only=True):
    """A handler that is a function of its age. It has a `duration`, and `draw` in place of `play`.

    It needs no generator, and one call draws every copy of it, so it is cheaper in a crowd.
    """

    first_progress: ClassVar[float] = 1.0
    """The first frame that is shown is no further on than this."""
    held_progress: ClassVar[float] = 0.0
    """Where its progress stays if it is endless."""

    @property
    def total_duration(self) -> float | None:
        """Seconds in which its progress goes from 0 to 1. None is until it is released."""
        duration: float | None = self.duration  # type: ignore[attr-defined]
        return duration

    def start(self, run: Any) -> Any:
        """Works out what one play keeps from frame to frame. `draw` finds it in `run.state`.

        It is called again if the play's context or the handler's options change.
        """

    def draw(self, runs: Sequence[Any]) -> None:
        """Adds each `oomph.Run` to this frame, by its `progress`, `age` and `intensity`."""
        raise OomphError(f"{type(self).__name__} has no draw method")

    @staticmethod
    def with_looks(runs: Sequence[Any]) -> Iterator[tuple[Any, Look]]:
        """Each run with its `look`, which in a crowd is quicker than asking them one by one."""
        if not runs:
            return iter(())
        looks = map(runs[0]._stage.draft_looks.__getitem__, map(_target_of, runs))
        return zip(runs, looks, strict=True)

    def play(self, run: Any) -> Playing:
        """Draws one run by itself. That is needed if it is endless, or has a curve or a `By`."""

        def start() -> None:
            run.state = run.handler.start(run)

        start()
        run.on_change, runs = start, (run,)
        first, held = self.first_progress, self.held_progress
        for progress in run.over(self.total_duration, first=first, held=held):
            run.progress = progress
            run.handler.draw(runs)
            yield None


class Lifetime(enum.IntEnum):
    """What a release means to a handler. A response has the highest of its handlers'."""

    FINITE = 0
    """It plays once, and ends by itself."""
    REPEATS = 1
    """It plays so many times, unless it is released first."""
    ON_RELEASE = 2
    """It waits for the release."""
    ENDLESS = 3
    """It goes on until the release."""


def lifetime_of(handler: Handler) -> Lifetime:
    """As far as its options say. A sound that loops and a chain can make it endless too."""
    if handler.when == "release":
        return Lifetime.ON_RELEASE
    if handler.endless or (handler.every and handler.times is None):
        return Lifetime.ENDLESS
    return Lifetime.REPEATS if handler.every else Lifetime.FINITE


def rise_of(handler: Handler) -> float:
    """The seconds in which an endless handler eases in, where it must not jump."""
    return handler.attack or _USUAL_RISE


def release_of(handler: Handler) -> float:
    """The seconds in which an endless handler eases out."""
    return _USUAL_RELEASE if handler.release is None else handler.release
