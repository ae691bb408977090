"""Which voices are heard when too many want to be: in all, or as copies of one sound."""

import heapq
from collections.abc import Callable
from typing import TypeAlias

from oomph.audio.playback.voice import Standing, Voice

Ranked: TypeAlias = tuple[Voice, Standing]

MAX_VOICES = 4096
MARGIN = 1.5
"""Levels within this factor (3.5 dB) count as equal, so that a new play replaces a similar old one,
and two loops do not take turns."""
_RANK_EVERY, _RANKED_A_SECOND = 0.05, 640  # seconds, or longer if that would be more voices
_LEAST_SHARE = 4


class Budget:
    """Counts voices toward a limit, and knows which of them has the lowest standing.

    Protected voices never give way. They count for at most half of the limit, so that music of many
    layers leaves room for the game's other sounds.
    """

    def __init__(self, limit: int, now: Callable[[], float]) -> None:
        self._now = now
        self._voices: dict[int, Voice] = {}  # by serial number, without the protected
        self.protected: dict[Voice, None] = {}
        self.count = 0
        self.set_limit(limit)
        # Standings change all the time, so all are ranked only now and then, and only when full.
        self._heap: list[Standing] = []
        self._ranked_until = 0.0
        self.newest_loudest = 0.0, 0.0
        """When a voice was last added, and the highest level of those that were added then."""

    def set_limit(self, limit: int) -> None:
        self.limit = limit
        self.room = limit + max(len(self.protected) - max(limit // 2, _LEAST_SHARE), 0)
        """It is full when `count` has reached this."""

    def add(self, voice: Voice, standing: Standing | None = None) -> None:
        """`standing` is the voice's own, if it is known."""
        self.count += 1
        if voice.protected:
            self.protected[voice] = None
            self.set_limit(self.limit)
            return
        self._voices[voice.serial] = voice
        if standing and self._heap:
            heapq.heappush(self._heap, standing)
        elif self._heap:
            self.demote(voice)

    def remove(self, voice: Voice) -> None:
        if self._voices.pop(voice.serial, None):
            self.count -= 1
        elif voice in self.protected:
            self.count -= 1
            del self.protected[voice]
            self.set_limit(self.limit)

    def demote(self, voice: Voice) -> None:
        """For a voice whose standing has fallen too far to wait for the next ranking."""
        if self._heap and self._now() < self._ranked_until:
            heapq.heappush(self._heap, voice.standing())
        else:
            self.forget_ranking()

    def forget_ranking(self) -> None:
        self._heap = []

    def outranks(self, standing: tuple[int, int, float]) -> bool:
        """Whether every voice stands at least as high. The last ranking usually settles it."""
        if self._heap and standing <= self._heap[0] and self.newest_loudest[0] < self._ranked_until:
            return True
        lowest = self.lowest()
        return lowest is not None and standing <= lowest[1]

    def lowest(self) -> Ranked | None:
        voices, heap = self._voices, self._heap
        if (now := self._now()) >= self._ranked_until or not heap:
            heap = self._heap = sorted(voice.standing() for voice in voices.values())
            self._ranked_until = now + max(_RANK_EVERY, len(heap) / _RANKED_A_SECOND)
        while heap:
            if (voice := voices.get(heap[0][3])) is None:
                heapq.heappop(heap)
            elif (standing := voice.standing()) > heap[0]:
                heapq.heapreplace(heap, standing)
            else:
                return voice, standing
        return None
