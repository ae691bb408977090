"""A stand-in for `pygame.mixer`: `from oomph.engines.pygame import mixer`.

It plays through an oomph `Audio`, which `get_audio` returns, and the game need not call `update`.
As in pygame, times are in milliseconds and failures raise `pygame.error`.
"""

import operator
from importlib import import_module

import pygame

from oomph.audio.audio import Audio
from oomph.engines.pygame.mixer import music
from oomph.engines.pygame.mixer._deck import host
from oomph.engines.pygame.mixer._pcm import Format
from oomph.engines.pygame.mixer._sound import Channel, Sound

__all__ = [
    "Channel",
    "ChannelType",
    "Sound",
    "SoundType",
    "fadeout",
    "find_channel",
    "get_audio",
    "get_busy",
    "get_driver",
    "get_init",
    "get_num_channels",
    "get_sdl_mixer_version",
    "get_soundfont",
    "init",
    "music",
    "pause",
    "pre_init",
    "quit",
    "set_num_channels",
    "set_reserved",
    "set_soundfont",
    "stop",
    "unpause",
]

ChannelType, SoundType = Channel, Sound


def pre_init(
    frequency: int = 0,
    size: int = 0,
    channels: int = 0,
    buffer: int = 0,
    devicename: str | None = None,
    allowedchanges: int = -1,
) -> None:
    """Sets the defaults of `init`. 0 stands for 44,100 Hz, signed 16 bits and stereo."""
    host.format, host.device = Format().changed(frequency, size, channels), devicename


def init(
    frequency: int = 0,
    size: int = 0,
    channels: int = 0,
    buffer: int = 0,
    devicename: str | None = None,
    allowedchanges: int = -1,
    *,
    audio: Audio | None = None,
) -> None:
    """Starts the mixer, on an `Audio` of its own unless it is given one. After `pygame.init()` it
    also starts by itself when first used.

    The format is that of raw samples, in `Sound(buffer=)` and `get_raw`. oomph chooses the
    device's format and buffer, so `buffer` and `allowedchanges` are there only for old callers.
    """
    host.start(host.format.changed(frequency, size, channels), devicename or host.device, audio)


def quit() -> None:
    """Stops everything. The device closes too, unless the game or a `Feel` shares the `Audio`."""
    host.stop()


def get_init() -> tuple[int, int, int] | None:
    """The frequency, size and channels of raw samples, or None if the mixer has not started."""
    deck = host.running()
    return deck.format.reported() if deck else None


def get_audio() -> Audio:
    """The `Audio` that it plays through, for buses, reverb and the rest."""
    return host.share()


def get_driver() -> str:
    host.deck()
    return "oomph"


def stop() -> None:
    for player in host.deck().channels:
        player.stop()


def pause() -> None:
    for player in host.deck().channels:
        player.set_paused(True)


def unpause() -> None:
    for player in host.deck().channels:
        player.set_paused(False)


def fadeout(time: int, /) -> None:
    for player in host.deck().channels:
        player.fade_out(time / 1000)


def get_busy() -> bool:
    return host.started is not None and any(player.playing() for player in host.started.channels)


def set_num_channels(count: int, /) -> None:
    host.deck().resize(max(operator.index(count), 0))


def get_num_channels() -> int:
    return len(host.deck().channels)


def set_reserved(count: int, /) -> int:
    """Keeps the first channels from `Sound.play`, and returns how many that is."""
    deck = host.deck()
    deck.reserved = min(max(operator.index(count), 0), len(deck.channels))
    return deck.reserved


def find_channel(force: bool = False) -> Channel | None:
    """An idle channel, reserved or not. With `force`, else the one that has played longest."""
    deck = host.deck()
    index = deck.idle_channel(0)
    if index is None and force and deck.channels:
        index = min(range(len(deck.channels)), key=lambda each: deck.channels[each].began)
    return None if index is None else Channel(index)


def get_sdl_mixer_version(linked: bool = True) -> tuple[int, int, int]:
    """pygame's own answer. The stand-in does not use SDL_mixer."""
    # By its full name, since a game may have set `pygame.mixer` to this module.
    version: tuple[int, int, int] = import_module("pygame.mixer").get_sdl_mixer_version(linked)
    return version


def get_soundfont() -> None:
    """Always None: oomph plays no MIDI."""


def set_soundfont(path: str | None = None, /) -> None:
    if path:
        raise pygame.error("oomph plays no MIDI, so it takes no soundfont")
