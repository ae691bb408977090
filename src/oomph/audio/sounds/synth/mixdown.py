"""Mixes a sound from layers of tone, noise and grains, each with its envelope, and levels it.

Tones are sums of sines and noise is shaped in the spectrum, so neither can alias. A sound's
variations are the rows of one array, and share whatever they have in common, which keeps all of
them together to a few milliseconds.
"""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from oomph.audio.sounds.loudness import measure
from oomph.audio.sounds.synth.chance import Chance
from oomph.audio.sounds.synth.patch import Patch, Samples, bursts, envelope, times

Pitch: TypeAlias = float | Sequence[float]
"""Hertz: one pitch, or one for each variation."""
Partials: TypeAlias = Sequence[tuple[float, float]]
"""Each partial's multiple of the pitch, and its gain."""

SINE: Partials = ((1, 1.0),)
REED: Partials = tuple((n, 1 / n) for n in (1, 3, 5, 7))
BRASS: Partials = tuple((n, 1 / n) for n in range(1, 7))
CHIME: Partials = ((1, 1.0), (2, 0.4), (3, 0.16), (4.01, 0.08))
METAL: Partials = ((1, 1.0), (1.51, 0.7), (2.27, 0.6), (3.16, 0.4), (4.43, 0.25))
DRUM: Partials = ((1, 1.0), (1.59, 0.7), (2.3, 0.45))  # modes of a round skin

_DETUNINGS = np.array([[0.0], [1.0], [-1.0], [0.45]], np.float32)
_HIGHEST = 0.48  # of the sample rate


class Mixdown:
    """Mixes layers into `length` seconds. Times are seconds and pitches are hertz.

    The variations differ in their noise and grains, in the balance of their layers, and in pitch
    by up to the fraction `spread`. With `loop`, what runs past the end comes round to the start.
    """

    def __init__(
        self,
        sample_rate: int,
        length: float,
        *,
        chance: Chance,
        variations: int = len(_DETUNINGS),
        spread: float = 0.0,
        loop: bool = False,
    ) -> None:
        self._rate, self._loop, self._chance, self._count = sample_rate, loop, chance, variations
        self._tuning = 1 + _DETUNINGS[:variations] * np.float32(spread)
        self._mix = np.zeros((variations, round(length * sample_rate)), np.float32)

    def patch(
        self, patch: Patch, pitch: Pitch | None = None, *, at: float = 0.0, gain: float = 1.0
    ) -> None:
        """Adds what a `Synth` plays, at its own pitch or another."""
        pitches = np.reshape(patch.pitch if pitch is None else pitch, (-1, 1)) * self._tuning
        tuned = (patch._replace(pitch=each) for each in pitches.ravel().tolist())
        waves = [each.render(self._rate, self._chance) for each in tuned]
        gains = self._gains(gain * math.sqrt(0.5))  # the power of a sine of that gain
        for row, wave, own in zip(self._mix, waves, gains, strict=True):
            wave *= own
            self._place(row, wave, at)

    def tone(
        self,
        length: float,
        pitch: Pitch,
        to: float | None = None,
        *,
        glide: float = 0.03,
        partials: Partials = SINE,
        wobble: float = 0.0,
        drive: float = 0.0,
        attack: float = 0.001,
        at: float = 0.0,
        gain: float = 1.0,
    ) -> None:
        """Adds a note that slides from `pitch` toward `to`, most of the way in `glide` seconds.

        `wobble` is the depth of a fast vibrato. `drive` saturates the note, so that a deep one
        carries on small speakers; keep it to low sines, whose overtones die out in time.
        """
        time = self._time(length)
        phase, top = self._slide(time, pitch, to, glide, wobble)
        outline = envelope(time, attack)
        wave = np.zeros_like(phase)
        for multiple, strength in partials:
            if top * multiple < _HIGHEST * self._rate:
                # As in anything struck, the higher a partial, the sooner it dies.
                damping = np.exp(time * ((1 - multiple) * 0.8 / length))
                wave += np.sin(phase * multiple) * (strength * damping * outline)
        self._add(np.tanh(wave * drive) if drive else wave, at, gain)

    def noise(
        self,
        length: float,
        low: float,
        high: float,
        *,
        crackle: float = 0.0,
        attack: float = 0.0005,
        at: float = 0.0,
        gain: float = 1.0,
    ) -> None:
        """Adds noise between two pitches. `crackle` breaks it into so many bursts a second."""
        time = self._time(length)
        wave = self._band(len(time), low, high)
        if crackle:
            wave *= self._turned(bursts(time[-1], crackle, self._chance)(time), len(time))
        self._add(wave * envelope(time, attack), at, gain)

    def whoosh(
        self,
        length: float,
        pitch: float,
        to: float,
        *,
        width: float,
        glide: float,
        attack: float,
        at: float = 0.0,
        gain: float = 1.0,
    ) -> None:
        """Adds a band of noise, `width` hertz to each side of a pitch that slides as a note's."""
        time = self._time(length)
        phase, top = self._slide(time, pitch, to, glide)
        if top < _HIGHEST * self._rate:
            wave = self._band(len(time), width / 4, width) * np.sin(phase)
            self._add(wave * envelope(time, attack), at, gain * math.sqrt(2))

    def grains(
        self,
        count: int,
        span: float,
        pitches: Sequence[float],
        *,
        ring: float,
        scatter: float = 0.0,
        rise: float = 0.0,
        fade: float = 2.5,
        at: float = 0.0,
        gain: float = 1.0,
    ) -> None:
        """Strews tiny notes over `span` seconds: debris, sparkles or, if they `rise`, bubbles.

        Each lasts `ring` seconds, at one of `pitches` or up to `scatter` octaves from it. They
        grow quieter as they go, by a factor of e to the `fade`.
        """
        time, uniform, shape = self._time(ring), self._chance.uniform, (self._count, count)
        hertz = np.take(pitches, uniform(0, len(pitches), *shape).astype(int))
        hertz = hertz * 2 ** uniform(-scatter, scatter, *shape)
        when = (np.arange(count) + uniform(0, 1, *shape)) / count
        strength = uniform(0.45, 1, *shape) * np.exp(-fade * when) * gain
        strength *= hertz * (1 + rise) < _HIGHEST * self._rate
        phase = math.tau * time * (1 + time * (rise / 2 / ring))
        waves = np.sin(hertz.astype(np.float32)[..., None] * phase) * envelope(time, 0.0007)
        waves *= strength.astype(np.float32)[..., None]
        for row, starts, grains in zip(self._mix, at + when * span, waves, strict=True):
            for start, grain in zip(starts.tolist(), grains, strict=True):
                self._place(row, grain, start)

    def saturate(self, drive: float) -> None:
        """Crushes the layers so far into one. The bass gains overtones that small speakers play."""
        self._mix *= drive / np.abs(self._mix).max(axis=1, keepdims=True)
        np.tanh(self._mix, out=self._mix)

    def echo(self, *delays: float, gain: float) -> None:
        """Repeats the layers so far after each delay, each time `gain` times as loud again."""
        dry = self._mix.copy()
        for delay in delays:
            dry *= gain
            self._place(self._mix, dry, delay)

    def trim(self) -> None:
        """Takes out any offset that saturation left, and fades what would run past the end."""
        mix = self._mix
        if self._loop:
            mix -= mix.mean(axis=1, keepdims=True)
        else:
            last = mix.shape[1] // 8
            mix[:, -last:] *= np.linspace(1, 0, last, dtype=np.float32) ** 2
            # Take the offset out under the sound's own outline, so that both ends stay at zero.
            outline = envelope(self._time(mix.shape[1] / self._rate), attack=0.02)
            mix -= outline * (mix.sum(axis=1, keepdims=True) / outline.sum())

    def levelled(self, loudness: float, ceiling: float) -> list[Samples]:
        """The variations, at `loudness` LUFS on average, or as near as their peaks allow."""
        measured = [measure(row[None], self._rate) for row in self._mix]
        # The ear compares short sounds by their loudest 0.2 s, so those are made equal first.
        loudest = np.sqrt([np.convolve(each.powers, [1, 1]).max() for each in measured])
        if math.isfinite(has := np.mean([each.loudness for each in measured])):
            mean = math.exp(math.fsum(map(math.log, loudest)) / len(loudest))
            gains = 10 ** ((loudness - has) / 20) * mean / loudest
            for row, gain, each in zip(self._mix, gains, measured, strict=True):
                row *= float(min(gain, ceiling / each.peak))
        return list(self._mix)

    def _slide(
        self, time: Samples, pitch: Pitch, to: float | None, glide: float, wobble: float = 0.0
    ) -> tuple[Samples, float]:
        """The phase of a sliding pitch in each variation, and the highest pitch of any."""
        first = np.array(pitch, np.float32).reshape(-1, 1) * self._tuning
        if to is None:
            phase, top = first * (math.tau * time), first.max()
        else:
            last, spent = to * self._tuning, math.tau * glide * (1 - np.exp(time / -glide))
            phase, top = last * (math.tau * time - spent) + first * spent, max(*first, *last)[0]
        if wobble:
            phase += first * (wobble / 23 * np.sin(time * (math.tau * 23)))
        return phase, float(top) * (1 + wobble)

    def _band(self, frames: int, low: float, high: float) -> Samples:
        size = 2048 * math.ceil(frames / 2048)  # a length that the FFT is quick at
        hertz = np.arange(1, size // 2 + 1, dtype=np.float32) * (self._rate / size)
        shape = 1 / ((1 + (low / hertz) ** 2) * (1 + (hertz / high) ** 2) * np.sqrt(hertz))
        angle = self._chance.uniform(0, math.tau, len(hertz))
        spectrum = np.zeros(len(hertz) + 1, np.complex64)
        spectrum.real[1:], spectrum.imag[1:] = shape * np.cos(angle), shape * np.sin(angle)
        wave = np.fft.irfft(spectrum)
        # Rounding off the rare peaks lets the noise be louder under the same ceiling.
        return self._turned(np.tanh(wave * (0.6 / wave.std())), frames)

    def _time(self, length: float) -> Samples:
        return times(length, self._rate)

    def _gains(self, gain: float) -> Samples:
        return self._chance.uniform(0.88 * gain, 1.12 * gain, self._count, 1)

    def _add(self, waves: Samples, at: float, gain: float) -> None:
        waves *= self._gains(gain)
        self._place(self._mix, waves, at)

    def _place(self, mix: Samples, waves: Samples, at: float) -> None:
        rest = mix[..., round(at * self._rate) :]
        fits = min(rest.shape[-1], waves.shape[-1])
        rest[..., :fits] += waves[..., :fits]
        if self._loop:
            mix[..., : waves.shape[-1] - fits] += waves[..., fits:]

    def _turned(self, wave: Samples, frames: int) -> Samples:
        """One stretch of noise, begun at another place for each variation, does for several."""
        twice, apart = np.concatenate([wave, wave]), len(wave) // self._count
        return np.stack([twice[row * apart :][:frames] for row in range(self._count)])
