"""Game feel and game audio for Python games: one call makes a hit land."""

import typing as _typing

from oomph import handlers
from oomph.audio.audio import Audio
from oomph.audio.dialogue import Line
from oomph.audio.ducks import Duck
from oomph.audio.events import Beat, Cue, SoundEnded, Subtitle, SubtitleEnded
from oomph.audio.handle import Handle
from oomph.audio.hearing import Alert, Hearer, Noise
from oomph.audio.layers import Layers
from oomph.audio.occlusion import (
    Panda3DOcclusion,
    PathOcclusion,
    PymunkOcclusion,
    RayOcclusion,
    TileGrid,
)
from oomph.audio.preload import Preload
from oomph.audio.reverb_presets import Reverb
from oomph.audio.soundscape import Soundscape
from oomph.audio.zones import Box, Sphere, Zone
from oomph.base.errors import OomphError, OomphWarning
from oomph.base.events import Event
from oomph.base.listener import Listener
from oomph.base.space import Space
from oomph.feel import Feel
from oomph.player.comfort import Comfort
from oomph.player.settings import Settings
from oomph.responses.choreography import Choreography, Role
from oomph.responses.context import Context
from oomph.responses.events import (
    ActiveRequest,
    AttractRequest,
    ImpulseRequest,
    Reloaded,
    ReloadFailed,
    SessionEnded,
    Signal,
    SpawnRequest,
)
from oomph.responses.handler import Handler, Need
from oomph.responses.insight import Explanation
from oomph.responses.plan import intensity_at
from oomph.responses.profile import Profile
from oomph.responses.response import Response
from oomph.responses.run import Run
from oomph.responses.session import Session
from oomph.stage.frame import Frame
from oomph.stage.look import Look
from oomph.stage.spring import spring_step

__all__ = [
    "ActiveRequest",
    "Alert",
    "AttractRequest",
    "Audio",
    "Beat",
    "Box",
    "Choreography",
    "Comfort",
    "Context",
    "Cue",
    "Duck",
    "Event",
    "Explanation",
    "Feel",
    "Frame",
    "Handle",
    "Handler",
    "Hearer",
    "ImpulseRequest",
    "Layers",
    "Line",
    "Listener",
    "Look",
    "Need",
    "Noise",
    "OomphError",
    "OomphWarning",
    "Panda3DOcclusion",
    "PathOcclusion",
    "Preload",
    "Profile",
    "PymunkOcclusion",
    "RayOcclusion",
    "ReloadFailed",
    "Reloaded",
    "Response",
    "Reverb",
    "Role",
    "Run",
    "Session",
    "SessionEnded",
    "Settings",
    "Signal",
    "SoundEnded",
    "Soundscape",
    "Space",
    "SpawnRequest",
    "Sphere",
    "Subtitle",
    "SubtitleEnded",
    "TileGrid",
    "Zone",
    "handlers",
    "intensity_at",
    "spring_step",
]

if _typing.TYPE_CHECKING:
    from oomph import net as net
else:

    def __getattr__(name):
        """Loads `oomph.net` on first use."""
        if name != "net":
            raise AttributeError(f"module 'oomph' has no attribute {name!r}")
        import oomph.net

        return oomph.net
