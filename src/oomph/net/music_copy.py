"""A client's copy of the server's music."""

import contextlib

from oomph.audio.audio import Audio
from oomph.core.errors import OomphError
from oomph.net import wire
from oomph.net.music_timeline import join, missing, turns_left
from oomph.net.playback import Playback
from oomph.net.timing import Stamp


class MusicCopy:
    """Does what each of the server's calls did. When it cannot, or finds that it has fallen behind,
    it joins the music afresh. Times are on the audio's clock, which goes on while a game stalls."""

    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self.message = wire.SetMusic(0, 0, 0, [], "resent")
        self._stamp = Stamp(0.0, 0.0)
        self._due = False
        """Whether what plays is still to be brought in line with `message`."""
        self._relied_on: list[Stamp] = []
        """Those of the messages that decided where the music is."""
        self._sources: object = None
        """The definitions and sounds of its pieces, when it last played."""
        self._lacked: set[str] = set()
        """The pieces that were not registered when it worked out where the music is."""

    def take(self, message: wire.SetMusic) -> None:
        had = [] if self._due else [piece.number for piece in self.message.pieces]
        numbers, audio = [piece.number for piece in message.pieces], self._playback.audio
        before, self.message, self._stamp = self.message, message, self._stamp_of(message)
        self._due = True
        if not numbers:
            self._relied_on, self._lacked = [], set()
            self._playback.change_music(message)
        elif message.cause == "skip":
            if had == numbers and audio is not None and _skips(before) == _skips(message)[:-1]:
                audio.skip_track(crossfade=message.fade)
                self._relied_on = [*self._relied_on[-wire.MOST_PIECES :], self._stamp]
            elif had != numbers or _skips(before) != _skips(message):
                self._join()
        elif had == numbers and _skips(before) != _skips(message):
            self._join()
        elif message.cause == "resent":
            if had != numbers or audio is None or audio.music is None:
                self._join()
        elif numbers in (had, [*had, message.number][-wire.MOST_PIECES :]):  # none was missed
            self._follow(before, is_news=had != numbers)
        else:
            self._join()
        self._due = False

    def take_over(self, message: wire.SetMusic) -> None:
        """Takes over another server's or client's music, which the next sync keeps or ends."""
        pieces = [wire.Piece(0, piece.name) for piece in message.pieces]
        self.message = wire.SetMusic(0, 0, 0, pieces, "resent")
        self.suspend()

    def suspend(self) -> None:
        """What plays is left to play, but nothing is started until the server says so again."""
        self._due, self._relied_on, self._sources = False, [], None

    def drop_older(self, number: int) -> None:
        if self.message.number >= number:
            return
        names, audio = [piece.name for piece in self.message.pieces], self._playback.audio
        self.message = wire.SetMusic(0, number, 0, [], "call")
        self.suspend()
        if audio is not None and audio.music is not None and audio.music.name in names:
            audio.stop_music()  # and not the game's own, such as a menu's

    def correct(self, message: wire.Message) -> None:
        if not self._relied_on:
            return
        later = self._stamp_of(message)
        self._stamp = self._stamp.corrected(later)
        self._due |= any(stamp.lateness(later) for stamp in self._relied_on)

    def reconcile(self) -> None:
        audio = self._playback.audio
        if audio is not None and self._relied_on and not self._due:
            # Music that has ended with its sounds unchanged has run out, or the game stopped it.
            if audio.music is not None:
                self._sources = self._find_sources()
                with contextlib.suppress(OomphError):
                    self._due = self._misjudged(audio)
            else:
                self._due = self._sources != self._find_sources()
        if self._due:
            with contextlib.suppress(OomphError):
                self._join()
                self._due = False

    def _follow(self, before: wire.SetMusic, *, is_news: bool) -> None:
        piece = self.message.pieces[-1]
        audio = self._playback.with_music(piece.name)
        if is_news and self._is_out_of_turn(audio):
            self._join()
            return
        if before.pieces and before.pieces[-1].queued and not piece.queued:
            player = audio._engine.music
            player.drop_queue()  # asking for what still plays would leave it
            # Behind a change that still waits for its beat, a queue cannot be dropped alone.
            if player._queue and audio.music is not None and audio.music.name == piece.name:
                self._join()
                return
        self._playback.change_music(self.message)
        if is_news:
            self._relied_on = [*self._relied_on[-wire.MOST_PIECES :], self._stamp]
        self._sources = self._find_sources()

    def _is_out_of_turn(self, audio: Audio) -> bool:
        """Whether a slight delay has put the latest call on the other side of the change before it.
        It would then cancel a change that others have heard, or start what they never left."""
        earlier, turns = self.message.pieces[:-1], []
        with contextlib.suppress(OomphError):  # an earlier piece may have lost a sound
            turns = turns_left(audio, earlier, missing(self._playback, earlier))
        if audio.music is None or (heard := audio._engine.music._heard()) is None or not turns:
            return False
        return heard.name != turns[0].piece.name and any(one.name == heard.name for one in earlier)

    def _misjudged(self, audio: Audio) -> bool:
        """Whether a piece that has been registered since the last join moves the music."""
        pieces = self.message.pieces
        if not self._lacked or self._lacked <= (lacked := missing(self._playback, pieces)):
            return False
        before, self._lacked = self._lacked | lacked, lacked
        return turns_left(audio, pieces, before) != turns_left(audio, pieces, lacked)

    def _join(self) -> None:
        pieces, playback = self.message.pieces, self._playback
        if not pieces:
            if playback.audio is not None:
                playback.audio.stop_music()
            return
        audio = playback.with_music(pieces[-1].name)
        join(playback, pieces, self._stamp.since(self._stamp.server, audio.time))
        self._relied_on, self._sources = [self._stamp], self._find_sources()
        self._lacked = missing(playback, pieces)

    def _stamp_of(self, message: wire.Message) -> Stamp:
        audio = self._playback.audio
        return Stamp(message.sent, 0.0 if audio is None else audio.time)

    def _find_sources(self) -> object:
        return [self._playback.music_sources(piece.name) for piece in self.message.pieces]


def _skips(message: wire.SetMusic) -> tuple[float, ...]:
    return message.pieces[-1].skips
