"""The life of every voice: it starts, may go virtual and come back, stops, and is collected.

A virtual voice keeps its place in the mixer with its gain at zero. That costs no mixing, and its
playhead runs on, so it comes back in phase.
"""

import weakref
from collections import deque

from oomph.audio.mixing.buses import Bus, Buses
from oomph.audio.mixing.connection import VOICE_SLOTS, Connection, Ids
from oomph.audio.mixing.contributions import owner_id
from oomph.audio.mixing.ducks import Ducks
from oomph.audio.playback.budget import PROTECTED, Budget
from oomph.audio.playback.cues import Audience, Cues
from oomph.audio.playback.rules import Rules
from oomph.audio.playback.steering import Steering
from oomph.audio.playback.stream import MAX_STREAMS, Streams
from oomph.audio.playback.voice import Voice
from oomph.audio.sounds.sound import Sound
from oomph.native import codes

_EVICTION_FADE = 0.1
_MOST_WAITING_SEEKS = 32  # of one stream: each holds a buffer until the mixer has made it


class VoicePool:
    """Owns every voice until the mixer gives it back, and the parts that serve it."""

    def __init__(
        self, connection: Connection, buses: Buses, audience: Audience, max_voices: int
    ) -> None:
        self.connection, self._mixer, self._audience = connection, connection.mixer, audience
        self._buses = buses
        self._music_bus = buses.by_name.get("music")
        self.budget = Budget(max_voices)
        self.streams = Streams(offline=connection.offline)
        self.ducks = Ducks(connection, self.collect)
        self.cues = Cues(connection, audience)
        self._rules = Rules(connection, self.ducks)
        self.steering = Steering(connection, self._rules)
        self.playing: dict[int, Voice] = {}
        """Every voice that the mixer has not given back, and so every buffer that it may read."""
        connection.mixer.borrowed = self.playing
        self.placed: dict[Voice, None] = {}
        self.virtual: dict[Voice, None] = {}
        self.waiting: weakref.WeakSet[Voice] = weakref.WeakSet()
        """Stems that have not started, because another is not ready."""
        self.played = self.rejected = self.evicted = self.dropped_seeks = 0
        self.refusals: deque[tuple[float, str, str]] = deque(maxlen=16)
        self._ids = Ids(VOICE_SLOTS)
        self._eviction_fade = connection.fade(_EVICTION_FADE)

    def obstacle(self, sound: Sound, rank: int, *, audible: bool) -> str | None:
        """Why a play cannot start now, if it cannot."""
        budget = self.budget
        if self.connection.closed:
            return "the audio is closed"
        if sound.has_rules and self._rules.is_cooling(sound):
            return "it is on cooldown"
        if budget.count >= budget.limit or not self._ids.free:
            self.collect()
            if not self._ids.free:
                return f"{VOICE_SLOTS} voices are already playing, virtual or scheduled"
            if audible and budget.count >= budget.limit and not budget.victim(rank):
                return (
                    None if self._rules.surplus(sound) else "no voice is free, and all outrank it"
                )
        return None

    def start(self, voice: Voice) -> str | None:
        """Starts a voice, or returns why it was refused. Raises if its file is bad."""
        sound, budget = voice.sound, self.budget
        rank = PROTECTED if voice.protected else voice.priority
        audible = voice.left > 0 or voice.right > 0 or voice.protected
        if voice.may_wait and budget.count >= budget.limit and not budget.victim(rank):
            audible = False
        if reason := self.obstacle(sound, rank, audible=audible):
            return self.refuse(voice, reason)
        source = voice.variation.cubic_source
        if source is None or voice.protected or voice.bus == self._music_bus:
            if not self.open(voice):
                return self.refuse(voice, f"{MAX_STREAMS} sounds are already streaming")
            source = voice.source
            assert source is not None
        voice.id = voice_id = self._ids.free.pop()
        self.playing[voice_id] = voice
        flags = voice.flags | voice.loops * codes.LOOP | (not audible) * codes.MUTED
        owner = 0 if voice.exempt is None else owner_id(voice.exempt)
        play = self.connection.pack_play(
            voice.start, int(voice.travel), voice.end,
            voice_id, voice.bus.index, flags, owner, voice.fade_in,
            voice.volume, voice.own_volume, voice.speed, voice.own_speed,
            voice.left, voice.right, voice.occlusion,
        )  # fmt: skip
        if not self._mixer.play(source.pointer, play):
            self._ids.give_back(self.playing.pop(voice_id).id)
            return self.refuse(voice, "the command queue is full")

        self.played += 1
        if not audible:
            voice.virtual = True
            self.virtual[voice] = None
        if sound.has_rules or voice.bpm:
            self._follow_rules(voice)
        if audible:
            if budget.count >= budget.limit and (victim := budget.victim(rank)):
                self._evict(victim)
            budget.add(voice, rank)
        return None

    def open(self, voice: Voice, *, wait: bool = True) -> bool:
        """Gives a voice its samples. False if it would be one stream too many."""
        if voice.source is not None:
            return True
        variation, resample = voice.variation, voice.sound.options.resample
        step = variation.clip.sample_rate / self.connection.sample_rate
        is_music = voice.bus == self._music_bus or bool(voice.flags & codes.EQUAL_POWER)
        sinc = resample == "sinc" or (resample is None and is_music and step != 1)
        sinc_step = step * voice.total_speed() if sinc else None
        # Music that was not preloaded is streamed whatever its length, so it never stalls a frame.
        if variation.streams or (
            is_music and variation.may_stream and variation.clip.samples is None
        ):
            if len(self.streams.open) >= MAX_STREAMS:
                return False
            stream = self.streams.start(variation, int(voice.travel), loops=voice.loops, wait=wait)
            voice.streams, voice.source = [stream], variation.source(stream.buffer, sinc_step)
        else:
            voice.source = variation.source(variation.clip.load(), sinc_step)
            if not sinc:
                variation.cubic_source = voice.source
        return True

    def refuse(self, voice: Voice, reason: str) -> str:
        self.rejected += 1
        voice.reason = reason
        self.refusals.append(
            (self._mixer.clock() / self.connection.sample_rate, voice.sound.name, reason)
        )
        self.discard(voice)
        return reason

    def stop(self, voice: Voice, fade: int, start: int = 0) -> None:
        """Fades a voice out, from a frame or from now. A later call can only end it sooner."""
        if voice.cut or voice.id not in self.playing:
            return
        voice.cut = fade <= self.connection.declick and not start
        # The queue keeps room for a voice's first stop, and for the one that cuts it off.
        self._mixer.stop(voice.id, start, fade, voice.cut or voice.stop_from is None)
        voice.stop_from = start if voice.stop_from is None else min(start, voice.stop_from)
        if voice.cut:
            self._retire(voice)
        else:
            self.budget.mark_stopping(voice)

    def stop_all(self, fade: int) -> None:
        for voice in self.playing.values():
            self.stop(voice, fade)
        for voice in list(self.waiting):
            self.discard(voice)

    def abandon(self) -> None:
        """Lets go of every voice and duck, once the mixer will never render again."""
        with self.connection.lock:
            self.collect()
            while self.playing:
                self.discard(self.playing.popitem()[1])
            for duck in list(self.ducks.live):
                self.ducks.ended(duck)
            self.cues.watched.clear()

    def set_bus_paused(self, bus: Bus, owner: object, pauses: bool, fade: float) -> None:
        with self.connection.together():
            changed = self._buses.set_paused(bus, owner, pauses, fade)
            for voice in list(self.playing.values()) if changed else ():
                if voice.active and voice.bus in changed:
                    self._rules.hold_ducks(voice)

    def seek(self, voice: Voice, travel: int) -> None:
        self.cues.catch_up(voice)
        if len(voice.streams) > _MOST_WAITING_SEEKS:
            self.dropped_seeks += 1
            return
        stream = (
            self.streams.start(voice.variation, travel, loops=voice.loops)
            if voice.streams
            else None
        )
        if not self._mixer.jump(voice.id, travel, stream.buffer if stream else None):
            if stream:
                self.streams.close(stream)
            return
        if stream:
            self.streams.close(voice.streams[-1])
            voice.streams = [*voice.streams, stream]
        voice.jumps += 1
        voice.travel = travel

    def go_virtual(self, voice: Voice, fade: int) -> None:
        if self._mixer.set_voice(voice.id, codes.VOICE_MUTED, 0, True, fade):
            self.budget.remove(voice)
            voice.virtual = True
            self.virtual[voice] = None
            self._rules.hold_ducks(voice)
        else:
            self.stop(voice, self.connection.declick)

    def revive(self) -> None:
        """Brings back the virtual voices that can be heard, if there is room or they outrank."""
        budget = self.budget
        heard = [voice for voice in self.virtual if voice.left > 0 or voice.right > 0]
        for voice in sorted(heard, key=lambda voice: -voice.priority):
            if voice.stop_from is not None:
                continue
            if budget.count >= budget.limit:
                # Only a lower priority gives way, or two loops would take turns for ever.
                if not (victim := budget.victim(voice.priority - 1)):
                    return
                self._evict(victim)
            if self._mixer.set_voice(voice.id, codes.VOICE_MUTED, 0, False, self._eviction_fade):
                del self.virtual[voice]
                voice.virtual = False
                budget.add(voice, voice.priority)
                self._rules.hold_ducks(voice)

    def set_limit(self, limit: int) -> None:
        budget = self.budget
        budget.limit = limit
        while budget.count > limit and (victim := budget.victim(4)):
            self._evict(victim)

    def collect(self) -> None:
        """Takes back the voices and ducks that the mixer has finished with."""
        with self.connection.lock:
            for ended, is_duck, travel in self._mixer.poll():
                if is_duck:
                    self.ducks.ended(ended)
                    continue
                voice = self.playing.pop(ended)
                self._ids.give_back(ended)
                self.cues.finish(voice, travel)
                self._audience.ended(voice)
                self.discard(voice)

    def discard(self, voice: Voice) -> None:
        """Lets go of everything that a voice holds. The mixer must be done with it."""
        self._retire(voice)
        if voice.streams:
            self.close_stream(voice)
        voice.handle = voice.source = voice.exempt = voice.followed = None

    def close_stream(self, voice: Voice) -> None:
        for stream in voice.streams[-1:]:
            self.streams.close(stream)
        voice.streams, voice.source = (), None

    def _retire(self, voice: Voice) -> None:
        """The game sees a voice as over from here, though it may still be fading."""
        if voice.active:
            voice.active = False
            self.budget.remove(voice)
            if voice.virtual:
                voice.virtual = False
                del self.virtual[voice]
            if voice.point is not None:
                self.placed.pop(voice, None)
            if voice.sound.has_rules:
                self._rules.leave(voice)

    def _evict(self, victim: Voice, *, may_return: bool = True) -> None:
        slowly = self.budget.reserve(self._mixer.clock(), self._eviction_fade)
        fade = self._eviction_fade if slowly else self.connection.declick
        if victim.stop_from is None:
            self.evicted += 1
            if victim.loops and may_return:
                self.go_virtual(victim, fade)
                return
        self.stop(victim, fade)
        self._retire(victim)

    def _follow_rules(self, voice: Voice) -> None:
        if surplus := self._rules.surplus(voice.sound):
            self._evict(surplus, may_return=False)
        self._rules.enter(voice)
        self.cues.watch(voice)
