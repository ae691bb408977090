"""One effect: a frozen definition with one method.

`play` either acts and returns, or is a generator. A generator's locals are the state of that one
play and its `finally` is the clean-up. A bare `yield` waits for the next frame, and `yield 0.5`
sleeps for half a second.
"""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, TypeAlias, get_args

from oomph.audio.playback.tempo import Division
from oomph.base.definition import Definition
from oomph.base.errors import OomphError, hint
from oomph.responses.options import Amount, Curve, Fraction, Kind, Length, Names, Seconds

if TYPE_CHECKING:
    from oomph.responses.runtime.run import Run

Playing: TypeAlias = Iterator[float | None]
"""What a lasting handler's `play` returns."""
_KINDS = get_args(Kind)


class Need(NamedTuple):
    """A name that must exist before a handler can play."""

    kind: Literal["sound", "bus", "response"]
    name: str


class Handler(Definition, frozen=True, kw_only=True):
    """The base of every handler, and the options that they all have."""

    kind: ClassVar[Kind] = "target"
    """What a profile suppresses it as. The response's radius weakens some kinds."""
    needs_target: ClassVar[bool] = False
    """If true, it is skipped when a play has no target, and ends when its target is gone."""
    outlives_target: ClassVar[bool] = False
    """If true, it goes on drawing on a target that the game has removed, which an engine's adapter
    then shows from a copy. `run.target` may be None by then. An endless run still ends."""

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

    def __post_init__(self) -> None:
        super().__post_init__()
        if (kind := self.kind) not in _KINDS:
            raise OomphError(f"{type(self).__name__}.kind cannot be {kind!r}{hint(kind, _KINDS)}")
        fade, farthest = self.fade_distance, self.max_distance
        if fade is not None and (farthest is None or fade > farthest):
            raise OomphError(f"fade_distance of {fade:g} needs a max_distance of that or more")

    def play(self, run: "Run") -> Playing | None:
        raise OomphError(f"{type(self).__name__} has no play method")

    def needs(self) -> Iterable[Need]:
        """The sounds, buses and responses that it names, so that a typo is caught early."""
        return ()

    @property
    def falls_off(self) -> bool:
        """Whether the response's `radius` weakens it."""
        return self.kind in ("camera", "post", "time", "haptics")

    @classmethod
    def type_name(cls) -> str:
        """Its `type` in a data file: `HitStop` is "hit_stop"."""
        return re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()
