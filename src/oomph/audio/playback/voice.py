"""What Python knows of one playing sound. Games see it through a `Handle`."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from oomph.base.space import Point

if TYPE_CHECKING:
    from oomph.audio.mixing.ducks import Duck
    from oomph.audio.playback.handle import Handle
    from oomph.audio.playback.stream import Stream
    from oomph.audio.sounds.sound import Sound
    from oomph.audio.sounds.variation import Variation
    from oomph.native.mixer import Source

Occluder = Callable[[tuple[float, ...], tuple[float, ...]], float]


class Voice:
    """The class holds the usual values, so that a plain play sets only what is its own."""

    id = 0
    handle: "Handle | None" = None
    source: "Source | None" = None
    streams: "Sequence[Stream]" = ()
    """The newest is playing. Older ones wait for the mixer to finish a seek."""

    # How it was started. Times are frames.
    start = 0
    fade_in = 0
    flags = 0
    protected = False
    may_wait = False  # as a virtual voice, where another would be refused
    owner: object = None
    bpm: float | None = None

    # Its life. `tier` is its place in the budget, or None if it holds no voice.
    tier: int | None = None
    active = True
    virtual = False
    paused = False
    stop_from: int | None = None
    cut = False
    ducks: "Sequence[Duck]" = ()

    # Its playhead, as last seen, in frames of its file.
    travel = 0.0
    end = 0
    jumps = 0

    # Its place.
    left = right = 1.0
    point: Point | None = None
    distance: float | None = None
    pan = 0.0
    followed: Callable[[], Any] | None = None
    doppler = 1.0
    occluder: Occluder | bool = False
    occlusion = 0.0
    occlusion_due = 0.0

    def __init__(
        self,
        sound: "Sound",
        variation: "Variation",
        volume: float,
        speed: float,
        bus: int,
        priority: int,
        loops: bool,
    ) -> None:
        self.sound, self.variation = sound, variation
        self.own_volume, self.own_speed = volume, speed
        """The sound's own, which those of a play or a handle multiply."""
        self.volume, self.speed = volume, speed
        self.bus, self.priority, self.loops = bus, priority, loops

    def seconds(self) -> float:
        """How far into the sound it was when last seen."""
        frames = self.variation.clip.frames
        frame = (
            self.variation.fold(self.travel)
            if self.loops
            else min(self.travel, frames or self.travel)
        )
        return frame / self.variation.clip.sample_rate

    def is_steerable(self) -> bool:
        """Stopping is final: after it, nothing but another stop changes a voice."""
        return self.active and self.stop_from is None
