"""Cue and beat events, and the beat clock.

The mixer reports only how far each voice has travelled. Everything between two reports is worked
out here, so nothing is missed however late an update comes, and no queue can overflow.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, takewhile
from typing import Protocol

from oomph.audio.mixing.connection import Connection
from oomph.audio.playback.tempo import beats_from, cues_from
from oomph.audio.playback.voice import Voice

# Between two updates, in which a loop a few frames long could make millions of passes.
_MOST_PASSES, _MOST_CUES = 4096, 65_536
_DEVICE_LEAD = 0.03  # seconds for a command to be sure of reaching a device's mixer in time


class Audience(Protocol):
    """Is told what happens to voices."""

    def ended(self, voice: Voice) -> None: ...
    def passed_cue(self, voice: Voice, name: str) -> None: ...
    def passed_beat(self, voice: Voice, count: int, frame: int) -> None: ...


class Cues:
    """Owns what is known of each voice's travel, and finds the cues and beats along it."""

    def __init__(self, connection: Connection, audience: Audience) -> None:
        self._connection, self._audience = connection, audience
        self.watched: dict[Voice, None] = {}

    def watch(self, voice: Voice) -> None:
        if voice.sound.cues or voice.bpm:
            self.watched[voice] = None

    def update(self) -> None:
        for voice in self.watched:
            self.catch_up(voice)

    def catch_up(self, voice: Voice) -> int:
        """Brings `voice.travel` up to date, and returns the clock at which it is true."""
        progress = self._connection.mixer.progress(voice.id, voice.jumps)
        if progress is None:
            return max(self._connection.mixer.clock(), voice.start)
        if len(voice.streams) > 1:
            voice.streams = voice.streams[-1:]
        if not progress[0]:  # it has not begun, and a pause may have put that off
            voice.start = progress[1]
        self._reach(voice, progress[0])
        return progress[1]

    def finish(self, voice: Voice, travel: int) -> None:
        # It may have ended before the mixer made its last seek.
        if not voice.jumps or self._connection.mixer.progress(voice.id, voice.jumps):
            self._reach(voice, travel)
        self.watched.pop(voice, None)

    def conductor(self) -> Voice | None:
        """The newest voice with a tempo that has begun, or else the first that will."""
        now = self._connection.mixer.clock()
        # One that has been stopped leads on only if its stop waits for a set time.
        first = None
        for voice in reversed(self.watched):
            if voice.bpm and voice.stop_from != 0:
                if voice.start <= now:
                    return voice
                first = voice
        return first

    def next_beat(self, division: str) -> int | None:
        voice = self.conductor()
        if voice is None:
            return None
        return self._next(voice, lambda *span: beats_from(voice, division, *span))

    def next_cue(self, voice: Voice, name: str) -> int | None:
        def named(begin: float, end: float) -> Iterator[tuple[int, str]]:
            return (cue for cue in cues_from(voice, begin, end) if cue[1] == name)

        return self._next(voice, named)

    def _next(
        self, voice: Voice, marks: Callable[[float, float], Iterator[tuple[int, object]]]
    ) -> int | None:
        """The clock at the next mark that there is still time to act on."""
        if voice.held:
            return None
        connection, clock = self._connection, self.catch_up(voice)
        per_second = voice.variation.clip.sample_rate * voice.total_speed()
        lead = -0.5 if connection.offline else _DEVICE_LEAD * per_second
        ahead = voice.variation.passes(max(voice.travel + lead, 0.0), loops=voice.loops)
        for begin, end, origin in islice(ahead, 2):
            for frame, _ in marks(begin, end):
                wait = (origin + frame - voice.travel) / per_second
                return clock + max(round(wait * connection.sample_rate), 0)
        return None

    def _reach(self, voice: Voice, travel: float) -> None:
        seen, voice.travel = voice.travel, max(travel, voice.travel)
        if travel > seen and voice in self.watched:
            most = min(max(_MOST_CUES // (len(voice.sound.cues) or 1), 2), _MOST_PASSES)
            passes = islice(voice.variation.passes(seen, loops=voice.loops), most)
            for begin, end, origin in takewhile(lambda each: each[0] + each[2] < travel, passes):
                found = self._marks_in(voice, begin, end, travel - origin)
                for _, announce in sorted(found, key=lambda each: each[0]):
                    announce()

    def _marks_in(
        self, voice: Voice, begin: float, end: float, reached: float
    ) -> Iterator[tuple[int, Callable[[], None]]]:
        for frame, name in cues_from(voice, begin, end):
            if frame >= reached:
                break
            yield frame, partial(self._audience.passed_cue, voice, name)
        for frame, count in beats_from(voice, "beat", begin, end):
            if frame >= reached or self.conductor() not in (voice, None):
                break
            yield frame, partial(self._audience.passed_beat, voice, count, frame)
