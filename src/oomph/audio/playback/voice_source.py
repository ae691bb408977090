"""Gives each voice its samples: from memory, or from a stream while the voice can be heard."""

import math
from operator import itemgetter
from typing import TYPE_CHECKING

from oomph.audio.mixing.buses import Bus
from oomph.audio.mixing.native_mixer import NativeMixer
from oomph.audio.playback.cues import Cues
from oomph.audio.playback.stream import STALL_SECONDS, Stream
from oomph.audio.playback.sync_points import END, SyncPoint
from oomph.audio.playback.voice import STOPPING, Voice
from oomph.core.errors import OomphError
from oomph.native import codes

if TYPE_CHECKING:
    from oomph.native.mixer import StreamBuffer

MAX_STREAMS = 64
_FASTEST = 32  # the highest speed times the highest Doppler shift
_MOST_WAITING_SEEKS = 32  # of one stream: each keeps a buffer until the mixer has made it
_RESERVE = 32  # streams of voices that have given way, and are fading out


class VoiceSources:
    """Owns the streams, and knows which voice has each.

    A streamed voice that is virtual is *parked*: it has none, and its playhead runs on over a
    buffer that is never filled.
    """

    def __init__(self, mixer: NativeMixer, cues: Cues, music_bus: Bus | None) -> None:
        self._mixer, self._c, self._cues = mixer, mixer.c, cues
        self.music_bus = music_bus
        self.streaming: dict[Voice, Stream] = {}
        self._updated_at = 0.0
        self.dropped_seeks = 0
        self._nothing: StreamBuffer | None = None

    def would_stream(self, voice: Voice) -> bool:
        # Music that was not preloaded is streamed whatever its length, so it never stalls a frame.
        variation = voice.variation
        return variation.streams or (
            self._is_music(voice) and variation.may_stream and variation.clip.samples is None
        )

    def is_full(self) -> bool:
        count = len(self.streaming)
        if MAX_STREAMS <= count < MAX_STREAMS + _RESERVE:
            count = sum(voice.active and not voice.virtual for voice in self.streaming)
        return count >= MAX_STREAMS

    def free_reserve(self) -> None:
        """If voices that are ending hold every spare stream, the least audible loses its own."""
        if len(self.streaming) >= MAX_STREAMS + _RESERVE:
            ending = (each for each in self.streaming if each.stop_from is not None)
            if voice := min(ending, key=lambda each: (not each.waits, each.level()), default=None):
                self.park(voice)

    def victim(self, voice: Voice) -> Voice | None:
        """The voice that must give up its stream to this one."""
        if len(self.streaming) >= MAX_STREAMS + _RESERVE:
            return None
        mixed = (
            (each.standing(), each) for each in self.streaming if each.active and not each.virtual
        )
        others = (pair for pair in mixed if not pair[1].protected or pair[0][0] == STOPPING)
        standing, lowest = min(others, key=itemgetter(0), default=(None, None))
        return (
            lowest
            if standing and (voice.protected or standing[:2] < voice.standing()[:2])
            else None
        )

    def open(self, voice: Voice, *, parked: bool = False, wait: bool = True) -> None:
        """Gives a voice that has not started its source. Raises if its file is bad."""
        variation, sound = voice.variation, voice.sound
        ratio = variation.clip.sample_rate / self._mixer.sample_rate
        resample = sound.options.resample
        sinc = resample == "sinc" or (resample is None and self._is_music(voice) and ratio != 1)
        sinc_ratio = ratio * voice.total_speed() if sinc else None
        if not self.would_stream(voice):
            known = None if sinc else variation.cubic_source
            voice.source = known or variation.source(variation.load(), sinc_ratio, sound.crowd)
            if not sinc:
                variation.cubic_source = voice.source
            return
        stream = None if parked else self._continue(voice, wait=wait)
        voice.source = variation.source(self._buffer_of(stream), sinc_ratio, sound.crowd)
        voice.streamed = True
        self._give(voice, stream)

    def close(self, voice: Voice) -> None:
        """The mixer must be done with the voice, or never have had it."""
        self._give(voice, None)
        voice.old_streams, voice.source = (), None

    def recount(self, *voices: Voice) -> None:
        """For voices that have traded streams."""
        for voice in voices:
            self.streaming.pop(voice, None)
        self.streaming.update((voice, voice.stream) for voice in voices if voice.stream)

    def update(self) -> None:
        """Helps the streams' threads, which a game that is busy in Python can starve."""
        now = self._c.clock() / self._mixer.sample_rate  # a game may clamp its own `dt`
        stalled, self._updated_at = now - self._updated_at > STALL_SECONDS, now
        if not self._mixer.offline:
            for stream in self.streaming.values():
                stream.decode_if_low(stalled=stalled)
            # A far seek needs the GIL many times over, and a busy game gives it up only every 5 ms.
            if seeking := next((s for s in self.streaming.values() if not s.ready.is_set()), None):
                seeking.wait_briefly()

    def decode_ahead(self, frames: int) -> int:
        """Offline: decodes for the next `frames` at any speed, or fewer, and returns how many."""
        rate = self._mixer.sample_rate
        for stream in self.streaming.values():
            frames = min(frames, stream.capacity * rate // (2 * _FASTEST * stream.rate))
        for stream in self.streaming.values():
            stream.fill(frames * _FASTEST * stream.rate // rate + 2**13)
        return frames

    def seek(self, voice: Voice, travel: int) -> None:
        self._cues.catch_up(voice)
        if len(voice.old_streams) >= _MOST_WAITING_SEEKS:
            self.dropped_seeks += 1
            return
        released, stream = (
            voice.last_origin is not None,
            voice.stream and self._start(voice, travel),
        )
        if not self._c.jump(voice.id, travel, stream.buffer if stream else None):
            self._drop(stream)
            return
        self._give(voice, stream)
        voice.jumps += 1
        voice.travel = voice.shown = travel
        if released:
            voice.last_origin = 0
            if not voice.streamed:
                self._c.leave_loop(voice.id, int(voice.variation.loop()[1]), True)
        if voice.streamed and not stream:
            self.end_parked(voice)

    def park(self, voice: Voice) -> None:
        if self._swap(voice, None):
            self.end_parked(voice)

    def end_parked(self, voice: Voice) -> None:
        """With no stream to say where it ends, the file's header must."""
        if not voice.is_endless():
            clip = voice.variation.clip
            frames = round(clip.duration(exact=False) * clip.sample_rate)
            self._c.leave_loop(voice.id, frames + (voice.last_origin or 0), False)

    def unpark(self, voice: Voice) -> None:
        if self._restream(voice, wait=False):
            self._c.leave_loop(voice.id, 0, False)

    def leave_loop(self, voice: Voice, *, plays_tail: bool) -> SyncPoint:
        """Makes this pass the last, and returns the point at which the voice then ends."""
        if voice.is_endless():
            _, end, origin = next(voice.passes(self._cues.reachable(voice)))
            if not voice.streamed or (not plays_tail and end < math.inf):
                self._c.leave_loop(voice.id, int(origin + end), plays_tail)
                voice.last_origin = int(origin) if plays_tail else None
            else:  # its stream has already unrolled the passes to come
                voice.last_origin = int(next(voice.passes(voice.travel))[2])
                self._restream(voice) if voice.stream else self.end_parked(voice)
        return SyncPoint(voice, END)

    def rejoin_loop(self, voice: Voice) -> None:
        if voice.loops:
            self._c.leave_loop(voice.id, 0, False)
            had_left, voice.last_origin = voice.last_origin is not None, None
            if had_left and voice.stream:
                self._restream(voice)

    def _restream(self, voice: Voice, *, wait: bool = True) -> bool:
        self._cues.catch_up(voice)
        try:
            return self._swap(voice, self._continue(voice, wait=wait))
        except OomphError as error:  # its file has gone, and there may be no call to fail
            self._mixer.warnings.append(f"a stream ended early: {error}")
            self._c.leave_loop(voice.id, max(int(voice.travel), 1), False)
            return False

    def _swap(self, voice: Voice, stream: Stream | None) -> bool:
        if not self._c.restream(voice.id, self._buffer_of(stream)):
            self._drop(stream)
            return False
        voice.jumps += 1
        self._give(voice, stream)
        return True

    def _continue(self, voice: Voice, *, wait: bool) -> Stream:
        return self._start(voice, int(voice.travel), voice.last_origin or 0, wait=wait)

    def _start(self, voice: Voice, travel: int, origin: int = 0, *, wait: bool = True) -> Stream:
        loops, warnings = voice.is_endless(), self._mixer.warnings
        stream = Stream(voice.variation, travel, loops=loops, origin=origin, warnings=warnings)
        if self._mixer.offline:
            stream.open(0.0)
        else:
            stream.run_in_background(wait=wait)
        return stream

    def _give(self, voice: Voice, stream: Stream | None) -> None:
        if voice.stream:
            voice.stream.close()
            voice.old_streams = [*voice.old_streams, voice.stream]
        voice.stream = stream
        if stream:
            self.streaming[voice] = stream
        else:
            self.streaming.pop(voice, None)

    def _drop(self, stream: Stream | None) -> None:
        if stream:
            stream.close()

    def _buffer_of(self, stream: Stream | None) -> "StreamBuffer":
        from oomph.native.mixer import StreamBuffer

        if stream:
            return stream.buffer
        if self._nothing is None:
            self._nothing = StreamBuffer(1, 2**14, 0)
        return self._nothing

    def _is_music(self, voice: Voice) -> bool:
        return voice.bus is self.music_bus or bool(voice.flags & codes.EQUAL_POWER)
