"""The handler for a game pad's motors."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from msgspec import Meta

from oomph.data.options import Fraction, Seconds
from oomph.handlers.envelopes import plateau
from oomph.responses.handler import Animation, Kind
from oomph.responses.runtime.run import Run


class Rumble(Animation, frozen=True, kw_only=True):
    """Rumbles a game pad, through `frame.rumble`.

    Intensity multiplies both motors, up to 1.
    """

    kind: ClassVar[Kind] = "haptics"

    low: Fraction = 0.5
    """The heavy motor."""
    high: Fraction = 0.8
    """The light motor."""
    duration: Seconds | None = 0.2
    """Seconds. It eases off over the last two fifths. None keeps it up until it is released."""
    player: Annotated[int, Meta(ge=0, le=63)] = 0
    """Whose pad, counting from 0."""

    def draw(self, runs: Sequence[Run]) -> None:
        for run in runs:
            strength = run.intensity * plateau(run.progress, 0.0, 0.6, 0.4)
            run.frame.add_rumble(self.low * strength, self.high * strength, self.player)
