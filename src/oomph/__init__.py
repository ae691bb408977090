"""Game feel and game audio for Python games: one call makes a hit land."""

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
from oomph.player.settings import Settings
from oomph.stage.frame import Frame
from oomph.stage.look import Look

__all__ = [
    "Alert",
    "Event",
    "Frame",
    "Hearer",
    "Listener",
    "Look",
    "Noise",
    "OomphError",
    "OomphWarning",
    "Panda3DOcclusion",
    "PathOcclusion",
    "PymunkOcclusion",
    "RayOcclusion",
    "Reverb",
    "Settings",
    "Space",
    "TileGrid",
]
