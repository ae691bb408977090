"""Game feel and game audio for Python games: one call makes a hit land."""

import importlib as _importlib
import typing as _typing

from oomph.core.lazy import LazyImports as _LazyImports
from oomph.core.lazy import collector_paused as _collector_paused

# A name is imported when it is first used, so a program loads only the parts that it needs.
with _LazyImports(globals()) as _module_of:
    from oomph import dsp as dsp
    from oomph import engines as engines
    from oomph import handlers as handlers
    from oomph import net as net
    from oomph import testing as testing
    from oomph.audio.audio import Audio as Audio
    from oomph.audio.diagnostics import AudioSnapshot as AudioSnapshot
    from oomph.audio.diagnostics import AudioStats as AudioStats
    from oomph.audio.diagnostics import BusState as BusState
    from oomph.audio.diagnostics import Refusal as Refusal
    from oomph.audio.diagnostics import VoiceState as VoiceState
    from oomph.audio.events import Beat as Beat
    from oomph.audio.events import Caption as Caption
    from oomph.audio.events import Cue as Cue
    from oomph.audio.events import SoundEnded as SoundEnded
    from oomph.audio.events import Subtitle as Subtitle
    from oomph.audio.events import SubtitleEnded as SubtitleEnded
    from oomph.audio.events import TrackChanged as TrackChanged
    from oomph.audio.handle import Handle as Handle
    from oomph.audio.mixing.ducks import Duck as Duck
    from oomph.audio.mixing.reverb_presets import Reverb as Reverb
    from oomph.audio.sounds.preload import Preload as Preload
    from oomph.audio.sounds.sound import SoundInfo as SoundInfo
    from oomph.audio.sounds.synth.definition import Synth as Synth
    from oomph.audio.soundtrack.definition import Music as Music
    from oomph.audio.soundtrack.dialogue import Line as Line
    from oomph.audio.soundtrack.layers import Layers as Layers
    from oomph.audio.soundtrack.soundscape import Soundscape as Soundscape
    from oomph.audio.spatial.hearing import Alert as Alert
    from oomph.audio.spatial.hearing import Hearer as Hearer
    from oomph.audio.spatial.hearing import Noise as Noise
    from oomph.audio.spatial.occlusion.physics import Panda3DOcclusion as Panda3DOcclusion
    from oomph.audio.spatial.occlusion.physics import PymunkOcclusion as PymunkOcclusion
    from oomph.audio.spatial.occlusion.providers import PathOcclusion as PathOcclusion
    from oomph.audio.spatial.occlusion.providers import RayOcclusion as RayOcclusion
    from oomph.audio.spatial.occlusion.tiles import TileGrid as TileGrid
    from oomph.audio.spatial.regions import Box as Box
    from oomph.audio.spatial.regions import Polyline as Polyline
    from oomph.audio.spatial.regions import Sphere as Sphere
    from oomph.audio.spatial.zones import Zone as Zone
    from oomph.core.errors import OomphError as OomphError
    from oomph.core.errors import OomphWarning as OomphWarning
    from oomph.core.events import Event as Event
    from oomph.core.listener import Listener as Listener
    from oomph.core.space import Space as Space
    from oomph.data.by import By as By
    from oomph.data.options import Amount as Amount
    from oomph.data.options import Color as Color
    from oomph.data.options import Fraction as Fraction
    from oomph.data.options import Length as Length
    from oomph.data.options import Seconds as Seconds
    from oomph.data.params import Params as Params
    from oomph.feel import Feel as Feel
    from oomph.motion.follow import Follow as Follow
    from oomph.motion.spring import Spring as Spring
    from oomph.motion.tween import Tween as Tween
    from oomph.motion.typewriter import Typewriter as Typewriter
    from oomph.responses.channels import Channels as Channels
    from oomph.responses.choreography import Choreography as Choreography
    from oomph.responses.choreography import Role as Role
    from oomph.responses.context import Context as Context
    from oomph.responses.events import ActiveRequest as ActiveRequest
    from oomph.responses.events import AttractRequest as AttractRequest
    from oomph.responses.events import ImpulseRequest as ImpulseRequest
    from oomph.responses.events import Reloaded as Reloaded
    from oomph.responses.events import ReloadFailed as ReloadFailed
    from oomph.responses.events import Signal as Signal
    from oomph.responses.events import SpawnRequest as SpawnRequest
    from oomph.responses.handler import Animation as Animation
    from oomph.responses.handler import Handler as Handler
    from oomph.responses.handler import Need as Need
    from oomph.responses.handler import Playing as Playing
    from oomph.responses.profile import Profile as Profile
    from oomph.responses.response import Response as Response
    from oomph.responses.runtime.explain import Explanation as Explanation
    from oomph.responses.runtime.explain import FeelSnapshot as FeelSnapshot
    from oomph.responses.runtime.plan import intensity_at as intensity_at
    from oomph.responses.runtime.run import Run as Run
    from oomph.responses.runtime.runtime import FeelStats as FeelStats
    from oomph.responses.runtime.session import Factors as Factors
    from oomph.responses.runtime.session import Session as Session
    from oomph.responses.runtime.session import SessionEnded as SessionEnded
    from oomph.responses.runtime.session import Step as Step
    from oomph.settings.caption_style import CaptionStyle as CaptionStyle
    from oomph.settings.comfort import Comfort as Comfort
    from oomph.settings.settings import Settings as Settings
    from oomph.stage.camera import Camera as Camera
    from oomph.stage.effect_rules import Curtain as Curtain
    from oomph.stage.effect_rules import Ring as Ring
    from oomph.stage.frame import Frame as Frame
    from oomph.stage.frame import Label as Label
    from oomph.stage.frame import Strip as Strip
    from oomph.stage.graphics import Graphics as Graphics
    from oomph.stage.look import Ghost as Ghost
    from oomph.stage.look import Look as Look
    from oomph.stage.particles.emitter import Emitter as Emitter
    from oomph.stage.particles.pool import Particles as Particles
    from oomph.stage.particles.style import ParticleStyle as ParticleStyle
    from oomph.stage.screen_lights import PointLight as PointLight
    from oomph.stage.spring import spring_step as spring_step
    from oomph.stage.theme import Theme as Theme
    from oomph.stage.viewpoint import Viewpoint as Viewpoint

if not _typing.TYPE_CHECKING:  # or editors would accept any name
    __all__ = sorted(_module_of.keys() - {"engines", "net", "testing"})

    def __getattr__(name):
        # The editor has no import statement above, so that a frozen game does not carry it.
        if name == "editor" or _module_of.get(name) == "oomph":
            return _importlib.import_module(f"oomph.{name}")
        if name not in _module_of:
            raise AttributeError(f"module 'oomph' has no attribute {name!r}")
        with _collector_paused():
            globals()[name] = getattr(_importlib.import_module(_module_of[name]), name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *_module_of})
