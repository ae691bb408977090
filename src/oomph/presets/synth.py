"""A small synthesiser: a sound is a few layers of tone and noise, each with its own envelope.

Tones are sums of sines and noise is shaped in the spectrum, so neither can alias. A layer is
computed only for as long as it can be heard, which keeps a whole sound to a few milliseconds.
"""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Samples: TypeAlias = NDArray[np.float32]
Partials: TypeAlias = Sequence[tuple[float, float]]
"""Each partial's multiple of the pitch, and its gain."""

SINE: Partials = ((1, 1.0),)
REED: Partials = tuple((n, 1 / n) for n in (1, 3, 5, 7, 9))
BRASS: Partials = tuple((n, 1 / n) for n in range(1, 9))
CHIME: Partials = ((1, 1.0), (2, 0.4), (3, 0.16), (4.01, 0.08))
METAL: Partials = ((1, 1.0), (1.51, 0.7), (2.27, 0.6), (3.16, 0.4), (4.43, 0.25))

_CEILING = 0.7  # just under −3 dBFS
_LOUDNESS_WINDOW = 0.2  # seconds: about how long the ear adds up energy


class Synth:
    """Collects layers. Times are seconds and pitches are hertz; `tuning` multiplies every pitch."""

    def __init__(self, sample_rate: int, *, seed: int, tuning: float = 1.0) -> None:
        self._rate = sample_rate
        self._tuning = tuning
        self._random = np.random.default_rng(seed)
        self._layers: list[tuple[int, Samples]] = []

    def tone(
        self,
        length: float,
        pitch: float,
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
        to = pitch if to is None else to
        hertz = (to + (pitch - to) * np.exp(time / -glide)) * self._tuning
        if wobble:
            hertz *= 1 + wobble * np.sin(time * (math.tau * 23))
        phase = (np.cumsum(hertz, dtype=np.float64) * (math.tau / self._rate)).astype(np.float32)
        highest = 0.48 * self._rate / hertz.max()
        envelope = _envelope(time, attack)
        wave = np.zeros_like(time)
        for multiple, strength in partials:
            if multiple < highest:
                # As in anything struck, the higher a partial, the sooner it dies.
                damping = np.exp(time * ((1 - multiple) * 0.8 / length))
                wave += strength * damping * np.sin(phase * multiple)
        wave *= envelope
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
        """Adds noise between two pitches. `crackle` breaks it into so many grains a second."""
        time = self._time(length)
        size = 1024 * math.ceil(len(time) / 1024)  # a length that the FFT is quick at
        hertz = np.arange(1, size // 2 + 1, dtype=np.float32) * (self._rate / size / self._tuning)
        shape = 1 / ((1 + (low / hertz) ** 2) * (1 + (hertz / high) ** 2) * np.sqrt(hertz))
        angle = self._random.random(len(hertz), dtype=np.float32) * math.tau
        spectrum = np.zeros(len(hertz) + 1, np.complex64)
        spectrum.real[1:], spectrum.imag[1:] = shape * np.cos(angle), shape * np.sin(angle)
        wave = np.fft.irfft(spectrum)[: len(time)]
        # Rounding off the rare peaks lets the noise be louder under the same ceiling.
        wave = np.tanh(wave * (0.6 / wave.std()))
        if crackle:
            grains = self._random.random(int(crackle * length) + 2) ** 3 * 2
            wave *= np.interp(time, np.linspace(0, length, len(grains)), grains)
        self._add(wave * _envelope(time, attack), at, gain)

    def finish(self, loudness: float) -> Samples:
        """Mixes the layers, at `loudness` dB in the loudest 0.2 s or as near as the peaks allow."""
        mix = np.zeros(max(start + len(layer) for start, layer in self._layers), np.float32)
        for start, layer in self._layers:
            mix[start : start + len(layer)] += layer
        # Take the offset out under the sound's own outline, so that both ends stay at zero.
        outline = _envelope(self._time(len(mix) / self._rate), attack=0.02)
        mix -= outline * (mix.sum() / outline.sum())
        window = round(_LOUDNESS_WINDOW * self._rate)
        energy = np.cumsum(np.square(np.pad(mix, (1, window))), dtype=np.float64)
        level = math.sqrt((energy[window:] - energy[:-window]).max() / window)
        mix *= min(10 ** (loudness / 20) / level, _CEILING / float(np.abs(mix).max()))
        return mix

    def _time(self, length: float) -> Samples:
        return np.arange(round(length * self._rate), dtype=np.float32) / np.float32(self._rate)

    def _add(self, wave: Samples, at: float, gain: float) -> None:
        self._layers.append((round(at * self._rate), wave * gain))


def _envelope(time: Samples, attack: float) -> Samples:
    """Rises smoothly from zero, decays as a struck thing does, and ends at exactly zero."""
    rise = np.minimum(time / attack, 1)
    fall = np.maximum(time - attack, 0) / (time[-1] - attack)
    envelope = rise * rise * (3 - 2 * rise) * np.exp(-2.4 * fall) * (1 - fall)
    return np.asarray(envelope, np.float32)
