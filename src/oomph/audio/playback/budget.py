"""Which voices are heard when there are more than the machine should mix.

Voices wait in tiers, oldest first. A play that finds no room takes the voice at the front of the
first tier that it outranks.
"""

from collections import OrderedDict, deque

from oomph.audio.playback.voice import Voice

MAX_VOICES = 4096
_RESERVE = 16  # victims that may fade slowly at once

# Between these lie the priorities, 1 to 4.
STOPPING, PROTECTED_STOPPING, PROTECTED = 0, 5, 6


class Budget:
    """Owns the count of voices that are heard, and the order in which they give way."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.count = 0
        self._tiers: list[OrderedDict[Voice, None]] = [OrderedDict() for _ in range(PROTECTED + 1)]
        self._fading_until: deque[int] = deque()

    def add(self, voice: Voice, tier: int) -> None:
        voice.tier = tier
        self._tiers[tier][voice] = None
        self.count += 1

    def remove(self, voice: Voice) -> None:
        if voice.tier is not None:
            del self._tiers[voice.tier][voice]
            voice.tier = None
            self.count -= 1

    def mark_stopping(self, voice: Voice) -> None:
        if voice.tier is not None and voice.tier not in (STOPPING, PROTECTED_STOPPING):
            self.remove(voice)
            self.add(voice, PROTECTED_STOPPING if voice.protected else STOPPING)

    def victim(self, rank: int) -> Voice | None:
        """The voice to give way to a play of a priority, or to a PROTECTED one."""
        order = (STOPPING, PROTECTED_STOPPING, 1, 2, 3, 4) if rank == PROTECTED else range(rank + 1)
        for tier in order:
            for voice in self._tiers[tier]:
                return voice
        return None

    def reserve(self, now: int, frames: int) -> bool:
        """Whether one more victim may go on being mixed for that long."""
        fading = self._fading_until
        while fading and fading[0] <= now:
            fading.popleft()
        if len(fading) == _RESERVE:
            return False
        fading.append(now + frames)
        return True
