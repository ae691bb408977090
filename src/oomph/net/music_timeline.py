"""Works out, from the server's latest calls, what music a player who heard them all has now.

Only a client can: the server knows neither how long a piece is, nor where its bars and cues fall.
"""

import math
from typing import NamedTuple

from oomph.audio.audio import Audio
from oomph.audio.playback.tempo import beats_in
from oomph.data.follower import read_once
from oomph.net import wire
from oomph.net.playback import Playback, resumed_at, volume_of


class _Turn(NamedTuple):
    piece: wire.Piece
    start: float
    """Seconds from now, so below 0 once it has begun."""
    ahead: float
    """How much further on than that its music is, from a resume and from skips."""

    def elapsed(self, time: float) -> float:
        return time - self.start + self.ahead


def join(playback: Playback, pieces: list[wire.Piece], waited: float) -> None:
    """Plays the music from its place, `waited` seconds after the pieces had their ages."""
    audio = playback.with_music(pieces[-1].name)
    heard, *waiting = turns_left(audio, pieces, missing(playback, pieces), waited)
    audio._engine.music.join(heard.piece.name, volume_of(heard.piece), heard.elapsed(0.0))
    for turn in waiting:
        playback.ask_for(turn.piece, None)


def missing(playback: Playback, pieces: list[wire.Piece]) -> set[str]:
    """Those that are not registered here, such as an earlier level's."""
    return {piece.name for piece in pieces if not playback.has_music(piece.name)}


def turns_left(
    audio: Audio, pieces: list[wire.Piece], lacked: set[str], waited: float = 0.0
) -> list[_Turn]:
    """The one that is heard, and those that wait. What is `lacked` keeps nothing waiting."""
    turns: list[_Turn] = []
    for piece in pieces:
        asked = -piece.age - waited
        turns = [] if piece.name in lacked else _asked_for(audio, turns, piece, asked)
        for skip in piece.skips:
            if turns and skip >= piece.played:
                turns = _skipped(audio, turns, asked + skip - piece.played)
    return _from(turns, 0.0)


def _asked_for(audio: Audio, turns: list[_Turn], piece: wire.Piece, time: float) -> list[_Turn]:
    new = _Turn(piece, time, resumed_at(audio, piece))
    if not turns:
        return [new]
    if piece.queued:
        time = max(time, turns[-1].start)
        return [*turns, new._replace(start=time + _pass_left(audio, turns[-1], time))]
    heard, *waiting = _from(turns, time)
    if waiting and not waiting[0].piece.queued and waiting[0].piece.name == piece.name:
        return [heard, waiting[0]]
    if heard.piece.name == piece.name and _pass_left(audio, heard, time):
        return [heard]
    wait = _wait(audio, heard.piece.name, heard.elapsed(time), piece)
    return [heard, new._replace(start=time + wait)]


def _skipped(audio: Audio, turns: list[_Turn], time: float) -> list[_Turn]:
    heard, *waiting = _from(turns, time)
    if not waiting:
        found = audio._engine.music.position(heard.piece.name, heard.elapsed(time))
        return [heard._replace(ahead=heard.ahead + found.until_next) if found else heard]
    if not waiting[0].piece.queued:
        return turns
    sooner = waiting[0].start - time
    return [turn._replace(start=turn.start - sooner) for turn in waiting]


def _pass_left(audio: Audio, turn: _Turn, time: float) -> float:
    """How long music that was queued behind it at that time would wait."""
    found = audio._engine.music.position(turn.piece.name, turn.elapsed(time))
    return found.until_queued if found else 0.0


def _from(turns: list[_Turn], time: float) -> list[_Turn]:
    """The one that is heard at some time, and those that wait."""
    return turns[max((at for at, turn in enumerate(turns) if turn.start <= time), default=0) :]


def _wait(audio: Audio, heard: str, elapsed: float, piece: wire.Piece) -> float:
    """At so many seconds into some music, how long a piece would wait for its beat or its cue."""
    player, game = audio._engine.music, audio._engine.params.game
    division = piece.quantize or read_once(player._find(piece.name)[1], game).quantize
    if not (division or piece.cue) or (found := player.position(heard, elapsed)) is None:
        return 0.0
    _, music, sounds = player._find(heard)
    parts = [sounds[name] for name in found.entry.names]
    length = max(part.variations[0].clip.duration(exact=False) for part in parts)
    place = found.entry.offset % length
    if piece.cue:
        cues = [time for part in parts for time, name in part.cues if name == piece.cue]
        return min(((time - place) % length for time in cues), default=0.0)
    tempo = next((part.options for part in parts if part.options.bpm), read_once(music, game))
    if not (tempo.bpm and division):
        return 0.0
    spacing = beats_in(division, tempo.beats_per_bar) * 60 / tempo.bpm
    return float(min(math.ceil(place / spacing) * spacing, length) - place)
