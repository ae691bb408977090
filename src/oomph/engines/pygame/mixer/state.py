"""The stand-in's state. `pygame.mixer` is a module, so this is global too."""

import contextlib
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

import pygame

from oomph.audio.audio import Audio
from oomph.audio.mixing.native_mixer import LONGEST_TIME
from oomph.audio.playback.budget import MAX_VOICES
from oomph.audio.sounds.engine_sounds import pygame_mixer
from oomph.core import checks, threads
from oomph.core.errors import OomphError
from oomph.core.space import Space
from oomph.engines.mixers.host import host_of
from oomph.engines.mixers.player import Player
from oomph.engines.mixers.track import Playable
from oomph.engines.pygame.mixer.pcm import Format

_CHANNELS = 8
_SPARE_VOICES = 4  # for the music, and for the sounds that take over from others

# By its full name, since a game may have set `pygame.mixer` to the stand-in.
REAL_MIXER: Any = import_module("pygame.mixer")

host = host_of("pygame")


class StartedMixer:
    """A mixer that has been started. Owns its channels, its music, and pygame's own mixer if it
    had to open that to decode a file."""

    def __init__(self, raw_format: Format, device: str | None) -> None:
        self.format = raw_format
        self.music = Player(host, host.start(Space.SCREEN, device, mono=raw_format.channels == 1))
        self.loaded: Playable | None = None
        """The music that was last loaded, unless a queued one has started since."""
        self.pygames_music: Any = None
        """pygame's own music module, while that has the music."""
        self.channels: list[Player] = []
        self.end_events: dict[int, int] = {}
        self.reserved = 0
        self.decoders: list[threads.Thread] = []
        self._borrowed = contextlib.ExitStack()
        self.resize(_CHANNELS)

    @property
    def audio(self) -> Audio:
        return host.start(Space.SCREEN)

    def resize(self, count: int) -> None:
        if count > MAX_VOICES - _SPARE_VOICES:
            raise pygame.error(f"the most channels is {MAX_VOICES - _SPARE_VOICES}")
        for index, player in enumerate(self.channels[count:], count):
            player.stop()
            self.end_events.pop(index, None)
        added = [Player(host, self.audio) for _ in range(len(self.channels), count)]
        self.channels = self.channels[:count] + added

    def idle_channel(self, first: int) -> int | None:
        tracks = enumerate(Player.tracks(self.channels[first:]), first)
        return next((index for index, track in tracks if track is None), None)

    def real_mixer(self) -> Any:
        """pygame's own, which stays open from here on."""
        return REAL_MIXER if REAL_MIXER.get_init() else self._borrowed.enter_context(pygame_mixer())

    def take_music_back(self) -> None:
        music, self.pygames_music = self.pygames_music, None
        if music and REAL_MIXER.get_init():
            music.set_endevent()
            music.unload()

    def close(self) -> None:
        for player in [*self.channels, self.music]:
            player.stop(announce=False)
        self.take_music_back()
        for thread in self.decoders:
            thread.join()
        self._borrowed.close()


class State:
    """What outlasts `quit`: the defaults, and the music's end event."""

    def __init__(self) -> None:
        self.format: Format | None = None
        """What `pre_init` asked for."""
        self.device: str | None = None
        self.music_end_event = pygame.NOEVENT
        self.started: StartedMixer | None = None
        self._was_quit = False
        self._lock = threads.RLock()  # games load their sounds on threads

    def start(
        self, raw_format: Format, device: str | None, audio: Audio | None = None
    ) -> StartedMixer:
        with self._lock:
            if audio is not None:
                host.pin(checks.instance("audio", audio, Audio))
            if self.started is None:
                with as_pygame_error():
                    self.started, self._was_quit = StartedMixer(raw_format, device), False
                self.started.music.set_on_end(poster_of(self.music_end_event))
                pygame.register_quit(self._on_pygame_quit)
            return self.started

    def stop(self) -> None:
        with self._lock:
            mixer, self.started, self._was_quit = self.started, None, True
            if mixer:
                mixer.close()
            host.stop()

    def running(self) -> StartedMixer | None:
        """`pygame.init()` starts the real mixer, so it counts as starting this one."""
        if self.started is None and pygame.get_init() and not self._was_quit:
            return self.start(self.format or Format(), self.device)
        return self.started

    def require(self) -> StartedMixer:
        if mixer := self.running():
            return mixer
        raise pygame.error("mixer not initialized")

    def _on_pygame_quit(self) -> None:
        self.stop()
        self._was_quit = False


state = State()


@contextlib.contextmanager
def as_pygame_error() -> Iterator[None]:
    try:
        yield
    except OomphError as error:
        raise pygame.error(str(error)) from error


def poster_of(event_type: int, **fields: int) -> Callable[[], None] | None:
    """A function that posts an end event, or None for `NOEVENT`."""

    def post() -> None:
        # With no display there is no queue, and a full one loses the event, as in pygame.
        with contextlib.suppress(pygame.error):
            pygame.event.post(pygame.event.Event(event_type, fields))

    return post if event_type else None


def quantised_volume(wanted: float, current: float) -> float:
    """pygame keeps a volume in 128ths, and ignores a negative one."""
    return int(min(wanted, 1.0) * 128) / 128 if wanted >= 0 else current


def seconds_of(name: str, milliseconds: float) -> float:
    if type(milliseconds) is int and not milliseconds:
        return 0.0
    return time_of(name, milliseconds, 1000)


def time_of(name: str, value: float, in_a_second: int = 1) -> float:
    """In seconds. To pygame a bool is a number, and no time is negative or too long."""
    number = checks.number(name, int(value) if type(value) is bool else value)
    return min(max(number, 0.0) / in_a_second, LONGEST_TIME)
