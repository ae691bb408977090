"""The responses that a client has played ahead of the server, and whose copies it awaits."""

from collections import OrderedDict
from collections.abc import Hashable

# The server may never confirm a play, and a game may use its key again later.
_PATIENCE = 10.0  # seconds
_MOST = 4096


class Predictions:
    def __init__(self) -> None:
        self._awaited: OrderedDict[Hashable, tuple[int, float]] = OrderedDict()
        """For each, how many copies are due and until when. The oldest is first."""

    def add(self, play: Hashable, now: float) -> None:
        self._awaited[play] = self._due(play, now) + 1, now + _PATIENCE
        self._awaited.move_to_end(play)
        while len(self._awaited) > _MOST or next(iter(self._awaited.values()))[1] < now:
            self._awaited.popitem(last=False)

    def confirm(self, play: Hashable, now: float) -> bool:
        """Whether this copy from the server has been played already."""
        due = self._due(play, now)
        if due > 1:
            self._awaited[play] = due - 1, self._awaited[play][1]
        else:
            self._awaited.pop(play, None)
        return due > 0

    def _due(self, play: Hashable, now: float) -> int:
        count, until = self._awaited.get(play, (0, now))
        return count if now <= until else 0
