"""A stand-in for `pygame.mixer.music`: one streamed file at a time, on the music bus."""

import functools
import operator
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import pygame

from oomph.audio.sounds.decode.formats import opened
from oomph.engines.mixers.track import Track
from oomph.engines.pygame.mixer.files import Song
from oomph.engines.pygame.mixer.state import (
    StartedMixer,
    as_pygame_error,
    poster_of,
    quantised_volume,
    seconds_of,
    state,
    time_of,
)

__all__ = [
    "fadeout",
    "get_busy",
    "get_endevent",
    "get_metadata",
    "get_pos",
    "get_volume",
    "load",
    "pause",
    "play",
    "queue",
    "rewind",
    "set_endevent",
    "set_pos",
    "set_speed",
    "set_volume",
    "stop",
    "unload",
    "unpause",
]

_P = ParamSpec("_P")
_T = TypeVar("_T")


def _or_pygames(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """While pygame's own player has the music, its function of the same name is called."""

    @functools.wraps(function)
    def either(*args: _P.args, **keywords: _P.kwargs) -> _T:
        music = state.require().pygames_music
        chosen = getattr(music, function.__name__) if music else function
        return chosen(*args, **keywords)

    return either


def load(filename: Any, namehint: str = "") -> None:
    """Takes a path or an open file, and stops the music. A fade-out finishes first, though this
    returns at once. The format comes from the content, or else from `namehint`."""
    mixer = state.require()
    song = Song(mixer, filename, namehint)
    unload()
    mixer.loaded = song
    if song.needs_pygames_player:
        mixer.pygames_music = music = mixer.real_mixer().music
        music.load(song.for_pygame())
        music.set_volume(mixer.music.volume)
        music.set_endevent(state.music_end_event)


def unload() -> None:
    """Stops the music, once any fade-out has finished, and forgets it."""
    mixer = state.require()
    mixer.music.stop_after_fade()
    mixer.take_music_back()
    mixer.loaded = mixer.music.latest = None


@_or_pygames
def play(loops: int = 0, start: float = 0.0, fade_ms: int = 0) -> None:
    """Plays it `loops` times, once at 0 or for ever at −1, from `start` seconds."""
    mixer = state.require()
    offset, fade_in = time_of("start", start), seconds_of("fade_ms", fade_ms)
    track = _track(mixer, _loaded(mixer), loops)._replace(offset=offset, fade_in=fade_in)
    with as_pygame_error():
        mixer.music.play(track, announce=False)


@_or_pygames
def queue(filename: Any, namehint: str = "", loops: int = 0) -> None:
    """Plays it, with no gap, when the current music ends by itself."""
    mixer = state.require()
    mixer.music.queue(_track(mixer, Song(mixer, filename, namehint), loops))


@_or_pygames
def stop() -> None:
    """Stops at once, and drops what is queued."""
    state.require().music.stop()


@_or_pygames
def pause() -> None:
    """Keeps its place."""
    state.require().music.set_paused(True)


@_or_pygames
def unpause() -> None:
    """Goes on from a pause."""
    state.require().music.set_paused(False)


@_or_pygames
def fadeout(time: int, /) -> None:
    """Fades out, drops what is queued, and returns at once."""
    player = state.require().music
    player.queue(None)
    player.fade_out(time / 1000)


@_or_pygames
def rewind() -> None:
    """Jumps to the start."""
    state.require().music.seek(0.0)


@_or_pygames
def set_pos(pos: float, /) -> None:
    """Jumps to `pos` seconds from the start, in every format."""
    player = state.require().music
    if not player.playing():
        raise pygame.error("Music isn't playing")
    with as_pygame_error():
        player.seek(time_of("pos", pos))


@_or_pygames
def get_pos() -> int:
    """The milliseconds that it has played for, wherever in the file; −1 if it is not playing."""
    player = state.require().music
    return int(player.seconds_played() * 1000) if player.playing() else -1


def set_volume(volume: float, /) -> None:
    """From 0 to 1, for this and later music."""
    player = state.require().music
    player.volume = quantised_volume(volume, player.volume)
    player.apply_volume()
    if music := state.require().pygames_music:
        music.set_volume(player.volume)


def get_volume() -> float:
    """From 0 to 1, in 128ths."""
    return state.require().music.volume


def set_speed(speed: float, /) -> None:
    """The pitch and pace of this and later music: 2 is an octave up. An addition."""
    state.require().music.set_speed(speed)


@_or_pygames
def get_busy() -> bool:
    """Whether it is playing, and not paused."""
    player = state.require().music
    return player.playing() is not None and not player.paused


def set_endevent(type: int = pygame.NOEVENT, /) -> None:
    """The type of event to post whenever a track ends. With none, it posts nothing."""
    state.music_end_event = operator.index(type)
    if state.started:
        state.started.music.set_on_end(poster_of(state.music_end_event))
        if music := state.started.pygames_music:
            music.set_endevent(state.music_end_event)


def get_endevent() -> int:
    """The type that `set_endevent` was given."""
    return state.music_end_event


def get_metadata(filename: Any = None, namehint: str = "") -> dict[str, str]:
    """The title, album, artist and copyright of a file, or of the loaded music."""
    from tinytag import TinyTag, TinyTagException

    mixer = state.require()
    song = _loaded(mixer) if filename is None else Song(mixer, filename, namehint)
    if not (song.clip and song.clip.file) and hasattr(
        real := mixer.real_mixer().music, "get_metadata"
    ):
        return dict(real.get_metadata(song.for_pygame()))
    with as_pygame_error(), opened(song.file, song.label) as file:
        try:
            tags: dict[str, Any] = TinyTag.get(file_obj=file, duration=False).as_dict()
        except TinyTagException:
            tags = {}
    return {key: tags.get(key, [""])[0] for key in ("title", "album", "artist", "copyright")}


def _loaded(mixer: StartedMixer) -> Song:
    mixer.music.poll()
    song = mixer.music.latest.playable if mixer.music.latest else mixer.loaded
    if not isinstance(song, Song):
        raise pygame.error("music not loaded")
    return song


def _track(mixer: StartedMixer, song: Song, loops: int) -> Track:
    # Whatever its docs say, pygame's music counts passes, where its Sounds count repeats.
    passes = operator.index(loops)
    repeats = passes - 1 if passes > 0 else passes
    song.prepare(mixer)
    return Track(song, repeats=repeats, bus="music")
