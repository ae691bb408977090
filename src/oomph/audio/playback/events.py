"""What the audio engine tells the game. Listen with `audio.on(Cue, callback)`."""

from typing import TYPE_CHECKING

from oomph.base.events import Event

if TYPE_CHECKING:
    from oomph.audio.playback.handle import Handle


class SoundEnded(Event, frozen=True):
    """A sound finished, or was stopped or evicted. Each play that started sends exactly one."""

    sound: str
    handle: "Handle"


class Cue(Event, frozen=True):
    """A playing sound passed one of its cues."""

    sound: str
    name: str
    handle: "Handle"
    time: float
    """The cue's place, in seconds into the sound."""


class Beat(Event, frozen=True):
    """The music passed a beat."""

    sound: str
    bar: int
    """Counted from 0 at the start of the sound."""
    beat: int
    """Counted from 0 within the bar."""
    time: float
    """The beat's place, in seconds into the sound."""


class Subtitle(Event, frozen=True):
    """A line of dialogue with text has begun."""

    text: str
    duration: float
    """Seconds."""
    sound: str


class SubtitleEnded(Event, frozen=True):
    """The line that sent the last `Subtitle` is over, however it ended."""

    text: str
    sound: str
