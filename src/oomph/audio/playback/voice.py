"""What Python knows of one playing sound. Games see it through a `Handle`."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from oomph.audio.mixing.contributions import Contributions, Pausers
from oomph.audio.mixing.ducks import Dip
from oomph.audio.playback.stream import Stream
from oomph.audio.sounds.sound import FASTEST, Sound
from oomph.base.space import Point

if TYPE_CHECKING:
    from oomph.native.mixer import Source

Occluder = Callable[[tuple[float, ...], tuple[float, ...]], float]


class Voice:
    """The class holds the usual values, so that a plain play sets only what is its own."""

    id = 0
    handle: Any = None
    """What the game was given, for the events that it sends."""
    reason: str | None = None
    """Why it was refused."""
    source: "Source | None" = None
    streams: Sequence[Stream] = ()
    """The newest is playing. Older ones wait for the mixer to finish a seek."""

    # How it was started. Times are frames.
    volume = speed = 1.0
    start = 0
    offset = 0.0  # seconds
    fade_in = 0
    flags = 0
    protected = False
    may_wait = False  # as a virtual voice, where another would be refused
    exempt: object = None
    """The owner whose ducks it ignores."""
    bpm: float | None = None

    # Who has changed it since.
    gains: Contributions | None = None
    speeds: Contributions | None = None
    pausers: Pausers = {}  # noqa: RUF012 - it is replaced, and never changed

    # Its life. `tier` is its place in the budget, or None if it holds no voice.
    tier: int | None = None
    active = True
    virtual = False
    stop_from: int | None = None
    cut = False
    ducks: Sequence[Dip] = ()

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

    def __init__(self, sound: Sound) -> None:
        self.sound, options = sound, sound.options
        self.variation, self.own_volume, self.own_speed = sound.usual
        self.bus, self.priority, self.loops = sound.bus, options.priority, options.loop

    @property
    def paused(self) -> bool:
        return bool(self.pausers)

    @property
    def held(self) -> bool:
        """Whether it or its bus is paused."""
        return bool(self.pausers) or self.bus.paused

    def total_speed(self) -> float:
        """What its owners' speeds come to, once their fades are over."""
        return min(self.speeds.total if self.speeds else self.speed * self.own_speed, FASTEST)

    def seconds(self) -> float:
        """How far into the sound it was when last seen."""
        clip, travel = self.variation.clip, self.travel
        frame = self.variation.fold(travel) if self.loops else min(travel, clip.frames or travel)
        return frame / clip.sample_rate

    def is_steerable(self) -> bool:
        """Stopping is final: after it, nothing but another stop changes a voice."""
        return self.active and self.stop_from is None
