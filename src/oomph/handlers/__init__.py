"""The built-in effects, one module to a family. They use only what a game's own handler can."""

from oomph.handlers.buses import Duck, Muffle
from oomph.handlers.camera import CameraFocus, Kick, Shake, Zoom
from oomph.handlers.gameplay import Attract, Chain, Emit, Impulse, Log, SetActive, Spawn
from oomph.handlers.light import Darkness, Light
from oomph.handlers.motion import Bounce, LookAt, Oscillate, Recoil, Spin
from oomph.handlers.particles import Particles
from oomph.handlers.pitch import Pitch
from oomph.handlers.rumble import Rumble
from oomph.handlers.screen import (
    Bloom,
    Blur,
    Chromatic,
    ColorGrade,
    ScreenFade,
    Shockwave,
    Vignette,
)
from oomph.handlers.screen_filters import Crt, Glitch, Letterbox, Pixelate, Ripple, SpeedLines
from oomph.handlers.sound import Sound
from oomph.handlers.soundtrack import Music, Reverb, Speak, StopMusic
from oomph.handlers.strips import Beam, Ribbon
from oomph.handlers.target import (
    Afterimage,
    Blink,
    Flash,
    Flicker,
    Jiggle,
    Outline,
    ScalePunch,
    Squash,
)
from oomph.handlers.text import FloatingText
from oomph.handlers.time import HitStop, SlowMotion
from oomph.handlers.vanish import Vanish

__all__ = [
    "Afterimage",
    "Attract",
    "Beam",
    "Blink",
    "Bloom",
    "Blur",
    "Bounce",
    "CameraFocus",
    "Chain",
    "Chromatic",
    "ColorGrade",
    "Crt",
    "Darkness",
    "Duck",
    "Emit",
    "Flash",
    "Flicker",
    "FloatingText",
    "Glitch",
    "HitStop",
    "Impulse",
    "Jiggle",
    "Kick",
    "Letterbox",
    "Light",
    "Log",
    "LookAt",
    "Muffle",
    "Music",
    "Oscillate",
    "Outline",
    "Particles",
    "Pitch",
    "Pixelate",
    "Recoil",
    "Reverb",
    "Ribbon",
    "Ripple",
    "Rumble",
    "ScalePunch",
    "ScreenFade",
    "SetActive",
    "Shake",
    "Shockwave",
    "SlowMotion",
    "Sound",
    "Spawn",
    "Speak",
    "SpeedLines",
    "Spin",
    "Squash",
    "StopMusic",
    "Vanish",
    "Vignette",
    "Zoom",
]
