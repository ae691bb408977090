"""Adaptive music: looped stems that start on one sample, and are mixed by weight.

They cannot drift, because playheads are whole-number counters that never wait: not at weight 0,
and not for a stream that is late, which joins in phase when it has caught up.
"""

import threading
import time
from collections.abc import Mapping
from typing import Any

from oomph.audio.mixing.connection import LONGEST_TIME
from oomph.audio.playback.voice import Voice
from oomph.audio.sounds.bank import Bank
from oomph.audio.soundtrack.music import music_voice
from oomph.audio.voice_factory import VoiceFactory
from oomph.base import checks
from oomph.base.errors import OomphError, unknown
from oomph.native import codes


class Layers:
    """The stems that `Audio.play_layers` started. Fades are in seconds."""

    def __init__(self, factory: VoiceFactory, stems: dict[str, Voice], start: Any) -> None:
        self._factory, self._voices, self._connection = factory, factory.voices, factory.connection
        self._stems = stems
        self._volumes = {name: voice.volume for name, voice in stems.items()}
        self._weights = self._checked({start: 1.0} if isinstance(start, str) else start)
        self._waiting = True

    @property
    def active(self) -> bool:
        """True from `play_layers` until they have been stopped and have faded out."""
        self._voices.collect()
        return any(voice.active for voice in self._stems.values())

    @property
    def weights(self) -> dict[str, float]:
        """The weight that each layer has, or is fading toward."""
        return dict(self._weights)

    @property
    def time(self) -> float:
        """Seconds on the shared playhead. It goes on rising when the stems wrap."""
        voice = next(iter(self._stems.values()))
        with self._connection.lock:
            if voice.id and voice.active:
                self._voices.cues.catch_up(voice)
            return voice.travel / voice.variation.clip.sample_rate

    def set_weights(self, weights: Mapping[str, float], *, fade: float = 1.5) -> None:
        """Fades each layer to its weight, 0 to 1, and those left out to 0. Safe in every frame."""
        checked, frames = self._checked(weights), self._connection.fade(fade)
        with self._connection.together():
            for name, weight in checked.items():
                voice, volume = self._stems[name], weight * self._volumes[name]
                if weight == self._weights[name] or not voice.is_steerable():
                    continue
                if self._waiting or self._connection.mixer.set(
                    codes.VOICE_VOLUME, voice.id, volume, frames
                ):
                    self._weights[name] = weight

    def seek(self, time: float) -> None:
        """Moves the playhead. Each stem wraps it at its own length."""
        time = checks.number("time", time, 0.0, LONGEST_TIME)
        with self._connection.together():
            for voice in self._stems.values():
                travel = round(time * voice.variation.clip.sample_rate)
                if not self._waiting:
                    if voice.active:
                        self._voices.seek(voice, travel)
                elif voice.active:
                    self._voices.close_stream(voice)
                    voice.travel = travel
                    self._voices.open(voice, wait=False)

    def pause(self, *, fade: float = 0.0) -> None:
        self._set_paused(True, fade)

    def resume(self, *, fade: float = 0.0) -> None:
        self._set_paused(False, fade)

    def stop(self, *, fade: float = 1.0) -> None:
        frames = self._connection.fade(fade)
        with self._connection.together():
            for voice in self._stems.values():
                self._voices.discard(voice) if self._waiting else self._voices.stop(voice, frames)

    def _checked(self, weights: Any) -> dict[str, float]:
        if not isinstance(weights, Mapping):
            raise checks.wrong("weights", "a dict from layer to weight", weights)
        for name in weights:
            if name not in self._stems:
                raise unknown("layer", name, self._stems)
        return {
            name: min(
                max(checks.number(f"the weight of {name!r}", weights.get(name, 0.0)), 0.0), 1.0
            )
            for name in self._stems
        }

    def _set_paused(self, paused: bool, fade: float) -> None:
        frames = self._connection.fade(fade)
        with self._connection.together():
            for voice in self._stems.values():
                if self._waiting:
                    voice.paused = paused
                elif voice.is_steerable():
                    self._voices.set_paused(voice, paused, frames)

    def _unready(self) -> list[str]:
        streams = {name: voice.streams for name, voice in self._stems.items()}
        return [name for name, each in streams.items() if each and not each[-1].ready.is_set()]

    def _wait_and_start(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        while self._unready() and time.monotonic() < deadline:
            time.sleep(0.002)
        if late := self._unready():
            names = ", ".join(map(repr, late))
            self._voices.streams.troubles.append(f"layers not ready after {timeout:g} s: {names}")
        self._start()

    def _start(self) -> None:
        with self._connection.together():
            self._waiting = False
            self._voices.waiting.difference_update(self._stems.values())
            for name, voice in self._stems.items():
                if voice.active:
                    voice.volume = self._weights[name] * self._volumes[name]
                    paused, voice.paused = voice.paused, False
                    if not (handle := self._factory.start(voice)):
                        self._voices.streams.troubles.append(
                            f"layer {name!r} is not playing: {handle.reason}"
                        )
                    elif paused:
                        handle.pause()


def play_layers(
    factory: VoiceFactory,
    bank: Bank,
    sounds: Mapping[str, Any],
    *,
    start: Any,
    bus: str | None,
    volume: float,
    fade_in: float,
    bpm: float | None,
    load_timeout: float,
) -> Layers:
    if not isinstance(sounds, Mapping) or not sounds:
        raise checks.wrong("layers", "a dict from each layer's name to its sound or file", sounds)
    load_timeout = checks.seconds("load_timeout", load_timeout)
    stems = {
        name: music_voice(factory, bank.named_or_file(sound), volume)
        for name, sound in sounds.items()
    }
    first = next(iter(stems.values()))
    if bpm is not None:
        first.bpm = checks.number("bpm", bpm, 10.0, 1000.0)
    conductor = next((voice for voice in stems.values() if voice.bpm), None)
    for voice in stems.values():
        factory.set_routing(voice, bus, None, None)
        factory.set_timing(voice, None, 0.0, fade_in)
        voice.speed = first.speed  # one playhead has one speed
        voice.bpm = voice.bpm if voice is conductor else None
    layers = Layers(factory, stems, dict.fromkeys(stems, 1.0) if start is None else start)
    try:
        for voice in stems.values():
            factory.voices.open(voice, wait=False)
    except OomphError:
        layers.stop()
        raise
    if layers._unready():
        factory.voices.waiting.update(stems.values())
        wait = layers._wait_and_start
        threading.Thread(target=wait, args=[load_timeout], name="oomph layers", daemon=True).start()
    else:
        layers._start()
    return layers
