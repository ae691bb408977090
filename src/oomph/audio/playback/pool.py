"""Starts voices within the budget, and chooses which of them are heard.

When there is no room, the voice with the lowest standing gives way. A *virtual* voice keeps its
place in the mixer with its gain at zero. That costs no mixing, and its playhead runs on, so it
comes back in phase.
"""

import copy
from collections import deque
from collections.abc import Collection
from operator import itemgetter

from oomph.audio.mixing.buses import Bus, Buses
from oomph.audio.mixing.native_mixer import VOICE_SLOTS, NativeMixer
from oomph.audio.mixing.per_owner import owner_id
from oomph.audio.playback.budget import MARGIN, Budget, Ranked
from oomph.audio.playback.cues import VoiceEvents
from oomph.audio.playback.observer import AudioObserver
from oomph.audio.playback.voice import HEARD, STOPPING, UNHEARD, Standing, Voice
from oomph.audio.playback.voice_source import MAX_STREAMS
from oomph.audio.playback.voices import Voices
from oomph.audio.sounds.variation import Variation
from oomph.native import codes

_EVICTION_FADE = 0.1  # seconds
_SLOW_FADES = 16  # evicted voices that may take that long at once
_RETRY_EVERY = 0.1  # seconds, for the virtual voices that have found no room
_OUTRANKED = "no voice is free, and all outrank it"
_TOO_QUIET = "no voice is free, and all are louder"
_TOO_MANY = "it is at max_instances, and its other copies are louder"


class VoicePool(Voices):
    """Adds to `Voices` the ways in which one comes to be heard."""

    def __init__(self, mixer: NativeMixer, buses: Buses, events: VoiceEvents, limit: int) -> None:
        super().__init__(mixer, buses, events, limit)
        self.observers: list[AudioObserver] = []
        self.played = self.rejected = self.evicted = 0
        self.refusals: deque[tuple[float, str, str]] = deque(maxlen=16)
        self._eviction_fade = mixer.fade(_EVICTION_FADE)
        self._slow_fades_end: deque[int] = deque()
        self._collected_at = -1
        self._retry_at, self._was_full = 0.0, False

    def refusal(self, voice: Voice) -> str | None:
        """Why a voice would be refused if it came now."""
        _, reason = self._find_room(voice, voice.standing(), 1 / MARGIN)
        return self._obstacle(voice) or reason

    def is_crowded_out(self, voice: Voice) -> bool:
        """Refuses, for little work, a one-shot that comes with a much louder copy of its sound
        and would only take the place of one as quiet as itself."""
        copies = self.rules.instances.get(voice.sound.name)
        if not copies or copies.count < (voice.sound.max_instances or 0) or voice.loops:
            return False
        (at, loudest), level = copies.newest_loudest, voice.level()
        if not 0 < level * MARGIN < loudest or at != self.now():
            return False
        if not copies.outranks((HEARD, voice.priority, level / MARGIN)):
            return False
        self.refuse(voice, _TOO_MANY)
        return True

    def start(self, voice: Voice) -> str | None:
        """Starts a voice, or returns why it was refused. Raises if its file is bad."""
        sound, budget, victim, standing = voice.sound, self.budget, None, None
        if (sound.has_rules or self.mixer.closed or not self._ids.free) and (
            reason := self._obstacle(voice)
        ):
            return self.refuse(voice, reason)
        voice.serial, voice.born = self.played, self.elapsed
        mixed = voice.left > 0 or voice.right > 0 or voice.protected
        is_full = self._full_budget(voice) if sound.max_instances else budget.count >= budget.room
        if is_full and mixed and not voice.protected:
            standing = voice.standing()
            victim, reason = self._find_room(voice, standing, 1 / MARGIN)
            if reason:
                can_wait = voice.may_wait or (voice.loops and reason is not _OUTRANKED)
                if standing[0] == HEARD and not can_wait:
                    return self.refuse(voice, reason)
                mixed, voice.found_no_room = False, True
        if reason := self._send_play(voice, mixed):
            return self.refuse(voice, reason)
        self.played += 1
        if not mixed:
            voice.virtual = True
            self.virtual[voice] = None
        elif not voice.waits:  # music that waits costs nothing until it begins
            self._admit(voice, standing, victim)
        if voice.bus.paused:
            self._start_in_a_pause(voice)
        if sound.has_rules or voice.bpm:
            if sound.options.cooldown and mixed and voice.level() > 0:
                self.rules.start_cooldown(voice)
            self.rules.update_ducks(voice)
            self.cues.watch(voice)
        for observer in self.observers:
            observer.voice_played(voice, None)
        return None

    def refuse(self, voice: Voice, reason: str) -> str:
        self.rejected += 1
        voice.reason, voice.serial = reason, -1
        self.refusals.append((self._c.clock() / self.mixer.sample_rate, voice.sound.name, reason))
        for observer in self.observers:
            observer.voice_played(voice, reason)
        if voice.source or voice.bindings:
            self.discard(voice)
        voice.active, voice.handle, voice.exempt, voice.followed = False, None, None, None
        return reason

    def open_all(self, voices: Collection[Voice], *, wait: bool) -> None:
        """Opens voices that must start together: all of them or, if a file is bad, none."""
        try:
            for voice in voices:
                self._open(voice, mixed=True, wait=wait)
        except BaseException:
            for voice in voices:
                self.discard(voice)
            raise

    def restart(self, voice: Voice, variation: Variation, bus: Bus) -> None:
        """Crosses a loop over to other samples or another bus, in time. Its handle goes with it."""
        clock, new = self.cues.catch_up(voice), copy.copy(voice)
        new.variation, new.source, new.stream, new.old_streams = variation, None, None, ()
        new.bus, new.streamed, new.jumps, new.fade_in = bus, False, 0, self._eviction_fade
        ahead = 0 if self.mixer.offline or voice.halted else self._eviction_fade
        seconds = voice.travel / voice.variation.clip.sample_rate
        seconds += ahead / self.mixer.sample_rate * voice.total_speed()
        new.start, new.travel = clock + ahead, round(seconds * variation.clip.sample_rate)
        new.shown = new.travel
        if not self._ids.free or self._send_play(new, not voice.virtual):
            self.sources.close(new)
            return
        # The two trade places, so that the one that everything knows is the one that plays on.
        old = dict(vars(voice))
        vars(voice).update(vars(new))
        vars(new).clear()
        vars(new).update(old, handle=None, bindings=None, serial=-1, active=False, ducks=())
        self.playing[voice.id], self.playing[new.id] = voice, new
        self.sources.recount(voice, new)
        self.stop(new, self._eviction_fade, voice.start)
        voice.send_again()
        for duck in voice.ducks:
            duck.release()
        self.update_rules(voice)

    def update_rules(self, voice: Voice) -> None:
        """For a voice whose sound has changed, or that has begun after waiting."""
        if voice.is_controllable():
            if not (voice.virtual or voice.waits):
                self.uncount(voice)
                self._admit(voice, None, None)
            self.rules.update_ducks(voice)
            self.cues.watch(voice)
            copies, limit = voice.copies, voice.sound.max_instances or 0
            if copies and copies.count > limit and (lowest := copies.lowest()):
                self._evict(lowest[0])

    def set_limit(self, limit: int) -> None:
        budget = self.budget
        budget.set_limit(limit)
        budget.forget_ranking()
        while budget.count > budget.room and (lowest := budget.lowest()):
            self._evict(lowest[0])

    def go_virtual(self, voice: Voice, fade: int) -> None:
        if self._c.set_voice(voice.id, codes.VOICE_MUTED, 0, True, fade):
            self.uncount(voice)
            voice.virtual, voice.silent_from = True, self._c.clock() + fade
            self.virtual[voice] = None
            self.rules.update_ducks(voice)
        else:
            self.stop(voice, self.mixer.declick)

    def revive(self, *, by_clock: bool = True) -> None:
        """Brings back the virtual voices that there is room for, or that stand higher than others.

        One that finds no room is tried again when there is some and, `by_clock`, now and then.
        """
        budget, now, opening = self.budget, self.now(), set()
        retries = (by_clock and now >= self._retry_at) or (
            self._was_full and budget.count < budget.room
        )
        due = [
            (voice.standing(), voice)
            for voice in self.virtual
            if (retries or not voice.found_no_room) and (voice.left > 0 or voice.right > 0)
        ]
        for standing, voice in sorted(due, key=itemgetter(0), reverse=True):
            voice.found_no_room = True
            if standing[0] != STOPPING and voice.virtual:
                victim, reason = self._find_room(voice, standing, MARGIN)
                if not reason and voice.virtual and (standing[0] == HEARD or not victim):
                    opening.add(voice)
                    self._bring_back(voice, standing, victim)
        if retries:
            self._retry_at = now + _RETRY_EVERY
        self._was_full = budget.count >= budget.room
        for voice in list(self.sources.streaming):
            if voice.virtual and voice.silent_from <= self._c.clock() and voice not in opening:
                self.sources.park(voice)

    def _obstacle(self, voice: Voice) -> str | None:
        if self.mixer.closed:
            return "the audio is closed"
        if voice.sound.options.cooldown and self.rules.is_cooling(voice):
            return "it is on cooldown"
        if not self._ids.free:
            self.collect()
            if not self._ids.free:
                return f"{VOICE_SLOTS} voices are already playing, virtual or scheduled"
        return None

    def _find_room(
        self, voice: Voice, standing: Standing, margin: float
    ) -> tuple[Ranked | None, str | None]:
        """The voice that must give way to this one, if any must, and else why none will.

        At the same priority, this one must be at least `margin` times as loud.
        """
        if (clock := self._c.clock()) != self._collected_at:  # a voice ends only as that moves
            self._collected_at = clock
            self.collect()
        if not (full := self._full_budget(voice)):
            return None, None
        if lowest := full.lowest():
            state, priority, level, _ = lowest[1]
            if standing[:3] >= (state, priority, level * margin):
                return lowest, None
        if full is not self.budget:
            return None, _TOO_MANY
        return None, _TOO_QUIET if lowest and standing[:2] == lowest[1][:2] else _OUTRANKED

    def _full_budget(self, voice: Voice) -> Budget | None:
        """A copy that gives way frees a voice too, so its sound's own budget comes first."""
        limit, copies = voice.sound.max_instances, self.rules.instances.get(voice.sound.name)
        if limit and copies and copies.count >= limit:
            return copies
        return self.budget if self.budget.count >= self.budget.room else None

    def _admit(self, voice: Voice, standing: Standing | None, victim: Ranked | None) -> None:
        budget = self.budget
        if victim and standing:
            self._evict(victim[0], waits=self._may_return(*victim, voice, standing))
        budget.add(voice, standing)
        if voice.protected:
            leaving = (
                each for each in budget.protected if each.stop_from is not None or each.leaving
            )
            if budget.count > budget.limit and (oldest := next(leaving, None)):
                self._evict(oldest)
            elif budget.count > budget.room and (lowest := budget.lowest()):
                self._evict(lowest[0])
        elif voice.sound.max_instances:
            copies = voice.copies = self.rules.instances[voice.sound.name]
            copies.add(voice, standing)
            copies.newest_loudest = max(copies.newest_loudest, (self.now(), voice.level()))

    def _may_return(self, victim: Voice, its: Standing, voice: Voice, by: Standing) -> bool:
        if not victim.loops:  # one that is only paused or silenced for now may yet be wanted
            return its[0] == UNHEARD and by[0] == HEARD
        # Past its limit a loop is replaced, but one in another place may come to be the nearer.
        is_copy = victim.copies and self._full_budget(voice) is victim.copies
        return not is_copy or victim.point != voice.point

    def _evict(self, victim: Voice, *, waits: bool | None = None) -> None:
        """With `waits`, by default for a loop, it goes virtual. Otherwise it ends."""
        ends, now = self._slow_fades_end, self._c.clock()
        while ends and ends[0] <= now:
            ends.popleft()
        fade = self._eviction_fade if len(ends) < _SLOW_FADES else self.mixer.declick
        if fade == self._eviction_fade:
            ends.append(now + fade)
        if victim.stop_from is None and not victim.leaving:
            self.evicted += 1
            if victim.loops if waits is None else waits:
                self.go_virtual(victim, fade)
                victim.found_no_room = True
                return
        self._retire(victim)
        self.stop(victim, fade)

    def _send_play(self, voice: Voice, mixed: bool) -> str | None:
        """Gives a voice to the mixer, or returns why not."""
        source = voice.variation.cubic_source
        if source is None or voice.protected or voice.bus is self.sources.music_bus:
            if not self._open(voice, mixed=mixed):
                return f"{MAX_STREAMS} sounds are already streaming"
            source = voice.source
            assert source is not None
        voice.id = voice_id = self._ids.free.pop()
        self.playing[voice_id] = voice
        flags = voice.flags | (codes.LOOP if voice.loops else 0) | (0 if mixed else codes.MUTED)
        if voice.protected:
            flags |= codes.ALONE | voice.waits * codes.WAITS
        owner = 0 if voice.exempt is None else owner_id(voice.exempt)
        play = self.mixer.pack_play(
            voice.start, int(voice.travel), voice.end,
            voice_id, voice.bus.index, flags, owner, voice.fade_in,
            voice.volume, voice.own_volume * voice.trim, voice.speed, voice.own_speed,
            voice.left, voice.right, voice.occlusion,
        )  # fmt: skip
        if not self._c.play(source.pointer, play):
            self._ids.give_back(self.playing.pop(voice_id).id)
            return "the command queue is full"
        if voice.streamed and not voice.stream:
            self.sources.end_parked(voice)
        return None

    def _open(self, voice: Voice, *, mixed: bool, wait: bool = True) -> bool:
        """Gives a voice its samples. False if it would be one stream too many."""
        sources, victim = self.sources, None
        if voice.source is not None:
            return True
        if voice.protected:  # music and speech are never refused
            sources.free_reserve()
        needs_room = mixed and sources.would_stream(voice) and sources.is_full()
        if needs_room and not (victim := sources.victim(voice)):
            return False
        sources.open(voice, parked=not mixed, wait=wait)
        if victim:
            self._evict(victim)
        return True

    def _bring_back(self, voice: Voice, standing: Standing, victim: Ranked | None) -> None:
        sources = self.sources
        if voice.streamed:
            if sources.is_full():
                if standing[0] != HEARD or not (streaming := sources.victim(voice)):
                    return
                self._evict(streaming)
                victim = self._find_room(voice, standing, MARGIN)[0]
            if not voice.stream:
                sources.unpark(voice)
            if not (voice.stream and voice.stream.ready.is_set()):
                voice.found_no_room = False  # only its stream is not ready
                return
        if voice.virtual and self._c.set_voice(
            voice.id, codes.VOICE_MUTED, 0, False, self._eviction_fade
        ):
            del self.virtual[voice]
            voice.virtual = voice.found_no_room = False
            self._admit(voice, standing, victim)
            self.rules.update_ducks(voice)

    def _start_in_a_pause(self, voice: Voice) -> None:
        if not voice.pausable:
            voice.send_pause(0)
        # Or every footstep of a game that ran on would sound at once at the resume.
        waits_its_turn = voice.halted and not (voice.loops or voice.start or voice.protected)
        if waits_its_turn and (older := self.rules.defer(voice)):
            self.stop(older, self.mixer.declick)
