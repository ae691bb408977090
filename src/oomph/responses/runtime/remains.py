"""Targets that are still drawn for a moment after the game has removed them."""

from collections.abc import Iterator
from typing import Any

from oomph.responses.runtime.targets import Target
from oomph.stage.clock import INSTANT
from oomph.stage.look import Look
from oomph.stage.stage import Stage


class Remains:
    """Owns the list of targets that have remains: an adapter's record of a picture and a place."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.targets: dict[Target, None] = {}

    def keep(self, target: Target, remains: object, now: float) -> None:
        target.remains, self.targets[target] = remains, None
        target.shown_until = max(target.shown_until, now)  # its flash starts next frame

    def shown(self, now: float) -> Iterator[tuple[Any, Any, Look]]:
        stage = self._stage
        for target in self.targets:
            look = stage.looks.get(target)
            if now <= target.shown_until + INSTANT or (look is not None and look.flash > 0):
                yield target.remains, target.get(), look or stage.plain_look()

    def prune(self) -> None:
        """Lets go of those that nothing plays or draws on."""
        looks = self._stage.looks
        for target in [one for one in self.targets if not one.sessions and one not in looks]:
            target.remains = None
            del self.targets[target]
