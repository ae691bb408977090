"""The stand-in's state. `pygame.mixer` is a module, so this is the one global in oomph."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pygame

from oomph.audio.audio import Audio, parts_of
from oomph.audio.playback.budget import MAX_VOICES
from oomph.audio.sounds.clip import Clip
from oomph.base import checks
from oomph.base.datafile import find_file
from oomph.base.errors import OomphError
from oomph.base.space import Space
from oomph.engines.pygame.mixer._pcm import Format
from oomph.engines.pygame.mixer._player import Player

_CHANNELS = 8
_SPARE_VOICES = 4  # for the music, and for the sounds that take over from others
_TEND_EVERY = 0.01


class Deck:
    """A mixer that has been started: its channels, its music and the thread that tends them."""

    def __init__(self, audio: Audio, raw_format: Format) -> None:
        self.audio, self.format = audio, raw_format
        self._woken = threading.Event()
        self._closed = False
        self.music = Player(audio, self._woken.set)
        self.channels: list[Player] = []
        self.reserved = 0
        self.resize(_CHANNELS)
        if parts_of(
            audio
        ).connection.offline:  # its time is the game's to step, so it has no thread
            parts_of(audio).on_update = self._tend
        else:
            threading.Thread(target=self._run, name="oomph pygame mixer", daemon=True).start()

    def resize(self, count: int) -> None:
        if count > MAX_VOICES - _SPARE_VOICES:
            raise pygame.error(f"the most channels is {MAX_VOICES - _SPARE_VOICES}")
        for player in self.channels[count:]:
            player.stop()
        added = range(len(self.channels), count)
        players = [Player(self.audio, self._woken.set, code=index) for index in added]
        self.channels = self.channels[:count] + players
        self.make_room()

    def make_room(self) -> None:
        """Every channel can always play, even if the device's budget has been set lower."""
        if self.audio.max_voices < (needed := len(self.channels) + _SPARE_VOICES):
            self.audio.max_voices = needed

    def idle_channel(self, first: int) -> int | None:
        channels = self.channels
        return next((i for i in range(first, len(channels)) if not channels[i].playing()), None)

    def close(self) -> None:
        self._closed = True
        self._woken.set()
        parts_of(self.audio).on_update = None
        for player in [*self.channels, self.music]:
            player.stop(announce=False)

    def _tend(self) -> bool:
        """Returns whether any player has something coming up."""
        players = [player for player in [*self.channels, self.music] if player.needs_tending]
        for player in players:
            player.tend()
        return bool(players)

    def _run(self) -> None:
        while not self._closed:
            self._woken.clear()
            if not self._closed:
                self._woken.wait(_TEND_EVERY if self._tend() else None)


class Host:
    """What outlasts `quit`: the defaults, and an `Audio` that others use too."""

    def __init__(self) -> None:
        self.format = Format()
        self.device: str | None = None
        self.music_end_event = pygame.NOEVENT
        self.started: Deck | None = None
        self._shared: Audio | None = None
        self._was_quit = False
        self._lock = threading.RLock()  # games load their sounds on threads

    def start(self, raw_format: Format, device: str | None, audio: Audio | None = None) -> Deck:
        with self._lock:
            if audio is not None:
                checks.instance("audio", audio, Audio)
                if self.started and self.started.audio is not audio:
                    raise pygame.error("the mixer has started with another Audio; quit it first")
                self._shared = audio
            if self.started:
                return self.started
            with as_pygame_error():
                if self._shared and not parts_of(self._shared).connection.closed:
                    audio = self._shared
                    if device is not None:
                        audio.device = device
                else:
                    audio, self._shared = Audio(device=device, space=Space.SCREEN), None
                    audio.mono = raw_format.channels == 1
            self.started, self._was_quit = Deck(audio, raw_format), False
            self.started.music.end_event = self.music_end_event
            pygame.register_quit(self._follow_pygame)
            return self.started

    def stop(self) -> None:
        with self._lock:
            deck, self.started, self._was_quit = self.started, None, True
            if deck:
                deck.close()
                if deck.audio is not self._shared:
                    deck.audio.close()

    def share(self, space: Space = Space.SCREEN, seed: int | None = None) -> Audio:
        """The `Audio` that it uses, or will. The format stays open until the mixer starts."""
        with self._lock:
            if self.started:
                self._shared = self.started.audio
            elif self._shared is None or parts_of(self._shared).connection.closed:
                self._shared = Audio(device=self.device, space=space, seed=seed)
            return self._shared

    def offer(self, audio: Audio) -> None:
        """Uses this `Audio`, unless the mixer has already started on another."""
        with self._lock:
            if self.started is None:
                self._shared = audio

    def running(self) -> Deck | None:
        """`pygame.init()` starts the real mixer, so it counts as starting this one."""
        if self.started is None and pygame.get_init() and not self._was_quit:
            return self.start(self.format, self.device)
        return self.started

    def deck(self) -> Deck:
        if deck := self.running():
            return deck
        raise pygame.error("mixer not initialized")

    def _follow_pygame(self) -> None:
        self.stop()
        self._was_quit = False


host = Host()


@contextmanager
def as_pygame_error() -> Iterator[None]:
    try:
        yield
    except OomphError as error:
        raise pygame.error(str(error)) from error


def open_clip(file: Any) -> Clip:
    """Reads the headers of a path or an open file."""
    if hasattr(file, "read"):
        with as_pygame_error():
            return Clip.of_file(bytes(file.read()), "the file")
    written = os.fsdecode(file)
    try:
        path = find_file(Path(), written).absolute()
    except OomphError as error:
        raise FileNotFoundError(str(error)) from None
    with as_pygame_error():
        return Clip.of_file(path, repr(written))
