"""The responses that a client has played ahead of the server, and whose copies it awaits."""

from collections import OrderedDict, deque
from collections.abc import Hashable

from oomph.responses.runtime.session import Session

# The server may never confirm a play, and a game may use its key again later.
_PATIENCE = 10.0  # seconds
_MOST = 4096


class Predictions:
    def __init__(self) -> None:
        self._awaited: OrderedDict[Hashable, tuple[deque[Session], float]] = OrderedDict()
        """For each, the sessions whose copies are due, and until when. The oldest is first."""

    def add(self, play: Hashable, session: Session, now: float) -> None:
        (due := self._due(play, now)).append(session)
        self._awaited[play] = due, now + _PATIENCE
        self._awaited.move_to_end(play)
        while len(self._awaited) > _MOST or next(iter(self._awaited.values()))[1] < now:
            self._awaited.popitem(last=False)

    def confirm(self, play: Hashable, now: float) -> Session | None:
        """The session that this copy from the server stands for, if it has been played already."""
        due = self._due(play, now)
        if len(due) <= 1:
            self._awaited.pop(play, None)
        return due.popleft() if due else None

    def _due(self, play: Hashable, now: float) -> deque[Session]:
        if play in self._awaited and now <= self._awaited[play][1]:
            return self._awaited[play][0]
        return deque(maxlen=_MOST)
