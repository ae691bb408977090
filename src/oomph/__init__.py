"""Game feel and game audio for Python games: one call makes a hit land."""

from oomph import handlers
from oomph.audio.hearing import Alert, Hearer, Noise
from oomph.audio.occlusion import (
    Panda3DOcclusion,
    PathOcclusion,
    PymunkOcclusion,
    RayOcclusion,
    TileGrid,
)
from oomph.audio.reverb_presets import Reverb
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
from oomph.responses.handler import Handler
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
    "Choreography",
    "Comfort",
    "Context",
    "Event",
    "Feel",
    "Frame",
    "Handler",
    "Hearer",
    "ImpulseRequest",
    "Listener",
    "Look",
    "Noise",
    "OomphError",
    "OomphWarning",
    "Panda3DOcclusion",
    "PathOcclusion",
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
    "Space",
    "SpawnRequest",
    "TileGrid",
    "handlers",
    "intensity_at",
    "spring_step",
]
