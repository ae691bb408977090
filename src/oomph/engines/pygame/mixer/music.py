"""A stand-in for `pygame.mixer.music`: one streamed file at a time, on the music bus."""

import operator
from typing import Any

import pygame

from oomph.audio.audio import parts_of
from oomph.audio.mixing.connection import LONGEST_TIME
from oomph.audio.sounds.clip import Clip
from oomph.audio.sounds.decode.formats import identify, opened
from oomph.audio.sounds.sound import SoundOptions
from oomph.base import checks
from oomph.engines.pygame.mixer._deck import Deck, as_pygame_error, host, open_clip
from oomph.engines.pygame.mixer._player import Track, quantised_volume
from oomph.engines.pygame.mixer._sound import seconds_of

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


def load(filename: Any, namehint: str = "") -> None:
    """Takes a path or an open file, and stops the music. The format comes from the content."""
    player = host.deck().music
    clip = open_clip(filename)
    player.stop(announce=False)
    player.last_source = clip


def unload() -> None:
    player = host.deck().music
    player.stop(announce=False)
    player.last_source = None


def play(loops: int = 0, start: float = 0.0, fade_ms: int = 0) -> None:
    """Plays it `loops` + 1 times, or for ever at −1, from `start` seconds."""
    deck = host.deck()
    track = _track(deck, _loaded(deck), loops)._replace(
        offset=_position("start", start), fade_in=seconds_of("fade_ms", fade_ms)
    )
    deck.make_room()
    with as_pygame_error():
        deck.music.play(track, announce=False)


def queue(filename: Any, namehint: str = "", loops: int = 0) -> None:
    """Plays it, with no gap, when the current music ends by itself."""
    deck = host.deck()
    deck.music.queue(_track(deck, open_clip(filename), loops))


def stop() -> None:
    host.deck().music.stop()


def pause() -> None:
    host.deck().music.set_paused(True)


def unpause() -> None:
    host.deck().music.set_paused(False)


def fadeout(time: int, /) -> None:
    """Fades out, drops what is queued, and returns at once."""
    player = host.deck().music
    player.queue(None)
    player.fade_out(time / 1000)


def rewind() -> None:
    host.deck().music.seek(0.0)


def set_pos(pos: float, /) -> None:
    """Jumps to `pos` seconds from the start, in every format."""
    player = host.deck().music
    if not player.playing():
        raise pygame.error("Music isn't playing")
    with as_pygame_error():
        player.seek(_position("pos", pos))


def get_pos() -> int:
    """The milliseconds that it has played for, wherever in the file; −1 if it is not playing."""
    player = host.deck().music
    return int(player.seconds_played() * 1000) if player.playing() else -1


def set_volume(volume: float, /) -> None:
    player = host.deck().music
    player.volume = quantised_volume(volume, player.volume)
    player.apply_volume()


def get_volume() -> float:
    return host.deck().music.volume


def set_speed(speed: float, /) -> None:
    """The pitch and pace of this and later music: 2 is an octave up. An addition."""
    host.deck().music.set_speed(speed)


def get_busy() -> bool:
    player = host.deck().music
    return player.playing() is not None and not player.paused


def set_endevent(type: int = pygame.NOEVENT, /) -> None:
    host.music_end_event = operator.index(type)
    if host.started:
        host.started.music.set_end_event(host.music_end_event)


def get_endevent() -> int:
    return host.music_end_event


def get_metadata(filename: Any = None, namehint: str = "") -> dict[str, str]:
    """The title, album, artist and copyright of a file, or of the loaded music."""
    from tinytag import TinyTag, TinyTagException

    deck = host.deck()
    clip = _loaded(deck) if filename is None else open_clip(filename)
    with as_pygame_error(), opened(clip.file, clip.label) as file:
        try:
            tags: dict[str, Any] = TinyTag.get(file_obj=file, duration=False).as_dict()
        except TinyTagException:
            tags = {}
    return {key: tags.get(key, [""])[0] for key in ("title", "album", "artist", "copyright")}


def _loaded(deck: Deck) -> Clip:
    deck.music.tend()
    clip: Clip | None = deck.music.last_source
    if clip is None:
        raise pygame.error("music not loaded")
    return clip


def _track(deck: Deck, clip: Clip, loops: int) -> Track:
    audio, frames = deck.audio, 0
    options = SoundOptions(stream=True)
    with as_pygame_error():
        if operator.index(loops) > 0:
            with opened(clip.file, clip.label) as file:
                only_estimated = identify(file, clip.label) == "MP3"
            frames = round(clip.duration(exact=only_estimated) * clip.sample_rate)
            # The last pass must reach the end of the file, so every pass is the whole file.
            options = SoundOptions(stream=True, loop_start=0, loop_end=LONGEST_TIME)
        sound = parts_of(audio).bank.sound(
            clip.path.name if clip.path else "music", [clip], options
        )
    return Track(clip, sound, frames, loops, bus="music" if "music" in audio.buses else None)


def _position(name: str, seconds: float) -> float:
    return min(max(checks.number(name, seconds), 0.0), LONGEST_TIME)
