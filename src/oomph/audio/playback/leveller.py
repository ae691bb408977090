"""Brings the voices that ask for it to their loudness, through each one's `trim`.

A trim is derived from the sound's option, its bus's and the measurements. What would stall a frame
is measured on a thread. Until then a voice plays at a guess, from which it glides.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from oomph.audio.playback.voice import Voice
from oomph.audio.playback.voices import Voices
from oomph.audio.sounds.bank import Bank
from oomph.audio.sounds.clip import Clip
from oomph.audio.sounds.loudness import Trim, together
from oomph.audio.sounds.sound import CompiledSound
from oomph.core import threads

_SILENCE = -60.0  # LUFS
_MOST_BOOST = 16.0  # 24 dB, which is all that the mixer takes
_CEILING = 0.94  # just under the limiter's, which would turn the whole mix down
_CLOSE_ENOUGH = 0.7  # LU: less is not worth limiting a sound's peaks for
_GUESS = -12.0  # LUFS: music as it is usually mastered, so a wrong guess is too quiet
_SLOWEST_GLIDE = 2.0  # dB a second
_PATIENCE = 4.0  # a glide may last this many times as long as the voice has been heard


class _Glide(NamedTuple):
    to: float
    pace: float  # dB a second


class Leveller:
    """Owns the voices whose trim has yet to settle."""

    def __init__(self, voices: Voices, bank: Bank) -> None:
        self._voices, self._bank, self._mixer = voices, bank, voices.mixer
        self._may_stall = self._mixer.offline  # then a render must not depend on a thread
        self.settling: dict[Voice, _Glide | None] = {}
        """Each has None for as long as it is being measured."""

    def start(self, voice: Voice) -> None:
        """Sets the trim of a voice that is about to play. Raises if its file is bad."""
        known, key = voice.sound.trims, (voice.bus.levels, _repeats(voice))
        if voice.levelled_with or (trim := known.get(key)) is None:
            if not self._voices.sources.would_stream(voice):
                voice.variation.load()
            trim = self._find(voice)
            if trim.is_final and not voice.levelled_with:
                known[key] = trim
            # A short sound that has been measured itself is near enough for this one play.
            if not trim.is_final and (voice.loops or voice.protected or _is_guessed(voice)):
                self.settling[voice] = None
        voice.trim = trim.gain
        if trim.short_by > _CLOSE_ENOUGH and trim.is_final and self._can_limit(voice):
            voice.variation = voice.variation.louder(trim.short_by, trim.peak)

    def refresh(self) -> None:
        """For when sounds or buses have been defined anew."""
        for voice in self._voices.playing.values():
            if voice.is_controllable():
                trim = self._find(voice)
                # One that is settling must not be hurried by another sound's reload.
                if not trim.is_final or voice in self.settling:
                    self.settling[voice] = None
                elif trim.gain != voice.trim:
                    voice.set_trim(trim.gain, self._mixer.glide)

    def update(self, dt: float) -> None:
        seconds = min(dt, self._mixer.glide / self._mixer.sample_rate)  # a stall must not jump
        for voice, glide in list(self.settling.items()):
            if not voice.is_controllable():
                del self.settling[voice]
            elif glide is None:
                self.settling[voice] = self._plan_glide(voice)
            else:
                most = 10 ** (glide.pace * seconds / 20)
                trim = min(max(glide.to, voice.trim / most), voice.trim * most)
                if voice.set_trim(trim, self._mixer.fade(seconds)) and trim == glide.to:
                    del self.settling[voice]

    def _can_limit(self, voice: Voice) -> bool:
        """It takes a copy of the samples, which a loop's seam or a stream would not survive."""
        clip = voice.variation.clip
        is_simple = not (_repeats(voice) or clip.is_long)
        return is_simple and not self._voices.sources.would_stream(voice)

    def _plan_glide(self, voice: Voice) -> _Glide | None:
        """A quick one passes for the sound's own attack. Later on, only a slow one is unheard."""
        trim = self._find(voice)
        heard = 0.0 if voice.waits else self._voices.elapsed - voice.born
        pace = abs(20 * math.log10(trim.gain / voice.trim)) / (_PATIENCE * max(heard, 0.01))
        return _Glide(trim.gain, max(pace, _SLOWEST_GLIDE)) if trim.is_final else None

    def _find(self, voice: Voice) -> Trim:
        sound, levels = voice.sound, voice.bus.levels
        if (target := sound.target(levels)) is None:
            return Trim()
        stems = [self._bank.sounds.get(each.name, each) for each in voice.levelled_with] or [sound]
        is_final = self._measure([each.clip for stem in stems for each in stem.variations])
        if (found := _level_of(stems, repeats=_repeats(voice))) is None:
            return Trim(10 ** ((target - _GUESS) / 20), False)
        loudness, peak = found
        if loudness < _SILENCE:
            return Trim(1.0, is_final)
        if sound.loudness is None and len(stems) == 1:
            loudness = voice.variation.clip.made_for or loudness
        wanted = min(10 ** ((target - loudness) / 20), _MOST_BOOST)
        gain = min(wanted, _CEILING / peak)
        return Trim(gain, is_final, 20 * math.log10(wanted / gain), peak)

    def _measure(self, clips: list[Clip]) -> bool:
        """Measures what is quick to, and starts on the rest. Returns whether all are done."""
        slow = []
        for clip in clips:
            if clip.measurement is None and not clip.is_being_measured:
                if self._may_stall or (clip.samples is not None and not clip.is_long):
                    clip.measure()
                else:
                    clip.is_being_measured = True
                    slow.append(clip)
        if slow:
            threads.Thread(target=self._run, args=[slow], name="oomph meter", daemon=True).start()
        return all(clip.measurement is not None for clip in clips)

    def _run(self, clips: list[Clip]) -> None:
        for clip in clips:
            clip.measure(until=lambda: self._mixer.closed)


def _is_guessed(voice: Voice) -> bool:
    return voice.variation.clip.measurement is None


def _repeats(voice: Voice) -> bool:
    """A loop, or a part of some music: no silence follows it."""
    return voice.loops or bool(voice.tempo_rank)


def _level_of(stems: Sequence[CompiledSound], *, repeats: bool) -> tuple[float, float] | None:
    """One loudness and peak for all, which keeps their balance. None if too little is known.

    Variations take turns, so they count by their mean. Stems play together, so they add up.
    """
    known = [[m for each in stem.variations if (m := each.clip.measurement)] for stem in stems]
    if not all(known):
        return None
    if repeats:
        known = [[measurement.looped() for measurement in each] for each in known]
    turns = [together([each[n % len(each)] for each in known]) for n in range(max(map(len, known)))]
    heard = [loudness for turn in turns if (loudness := turn.loudness) >= _SILENCE]
    return sum(heard) / len(heard) if heard else -math.inf, max(turn.peak for turn in turns)
