"""The game's sounds, its picture and its data file, made afresh for each run."""

from pathlib import Path

import numpy as np
import soundfile
from PIL import Image

RATE = 48_000
BUSES = ("music", "sfx", "ambient", "voice", "ui")

# Seconds, sample rate and encoding. Those over 10 s are streamed.
EFFECTS = {
    "step_1.wav": (0.15, 44_100, "PCM_16"),
    "step_2.flac": (0.2, 22_050, "PCM_24"),
    "step_3.aiff": (0.25, 48_000, "PCM_16"),
    "boom.ogg": (1.5, 44_100, "VORBIS"),
    "engine.wav": (0.5, 32_000, "FLOAT"),
    "bird.mp3": (0.6, 44_100, "MPEG_LAYER_III"),
    "line_en.ogg": (1.2, 48_000, "OPUS"),
    "line_fr.ogg": (1.1, 48_000, "OPUS"),
    "wind.ogg": (10.5, 22_050, "VORBIS"),
    "radio.mp3": (11, 22_050, "MPEG_LAYER_III"),
}

DATA_FILE = """
[params]
threat = { range = [0, 1], glide = 0.3 }
language = { values = ["en", "fr"] }

[reverbs.crypt]
extends = "cave"
decay = DISTANCE

[zones.cellar]
sphere = { center = [540, 300], radius = 120 }
reverb = "crypt"

[buses.radio]
loudness = -30
speech_duck = 0.8
parent = "voice"
effects = [{ type = "filter", low = 400, high = { by = "threat", map = [[0, 6000], [1, 2000]] } }]

[sounds]
step = { file = ["step_1.wav", "step_2.flac", "step_3.aiff"], speed = [0.9, 1.1], priority = 1 }
boom = { file = "boom.ogg", priority = 4, duck = { ambient = 0.5 }, max_instances = 3 }
engine = { file = "engine.wav", loop = true, doppler = 1, cues = { turn = 0.25 }, volume = 0.3 }
siren = { file = "engine.wav", loop = true, speed = 2, duck = { music = 0.8 }, volume = 0.3 }
bird = { file = "bird.mp3", cooldown = 0.2 }
line = { file = "line_{language}.ogg", subtitle = "The bridge is out." }
wind = { file = "wind.ogg", volume = 0.3 }
radio = { file = "radio.mp3", volume = 0.3, max_instances = 2, bus = "radio" }

[sounds.coin]
synth = { kind = "coin", seed = DISTANCE, variations = 2 }
speed = { by = "streak", map = [[0, "0 st"], [12, "+12 st"]] }
volume = 0.3
caption = "Coin"

[sounds.river]
file = "line_{language}.ogg"
loop = true
loudness = -36
caption = "River"

[sounds.charge]
file = "engine.wav"
loop = true
loop_end = 0.3
reverse = true
reverb = 0.5
lowpass = { by = "threat", map = [[0, 800], [1, 9000]] }

[profiles.night]
intensity = 0.7
muted_channels = ["combat.ranged"]

[responses.strike]
channels = ["combat.melee"]
drama = 0.2
choreography = "melee"
handlers = [
  { type = "sound", name = ["step", "bird"], follow = true, occlusion = true },
  { type = "kick", distance = DISTANCE },
  { type = "hit_stop", target_only = true },
  { type = "flash" },
  { type = "squash", jitter = 0.2 },
  { type = "jiggle", chance = 0.5 },
  { type = "impulse" },
  { type = "floating_text" },
  { type = "wobble", delay = 0.05 },
]

[responses.blast]
radius = 900
cooldown = 0.5
replication = "server"
handlers = [
  { type = "sound", name = "boom", quantize = "1/8" },
  { type = "duck", bus = ["sfx", "music"] },
  { type = "muffle", bus = "ambient", clock = "game" },
  { type = "rumble" },
  { type = "shake" },
  { type = "zoom" },
  { type = "camera_focus" },
  { type = "slow_motion", release = 0.2 },
  { type = "blur" },
  { type = "color_grade", contrast = 0.2 },
  { type = "bloom" },
  { type = "chromatic" },
  { type = "vignette", curve = "bell" },
  { type = "shockwave" },
  { type = "light", flicker = 0.3 },
  { type = "darkness", duration = 0.2 },
  { type = "crt", duration = 0.1 },
  { type = "pixelate", duration = 0.1 },
  { type = "glitch", duration = 0.1 },
  { type = "speed_lines", duration = 0.1 },
  { type = "letterbox", duration = 0.1 },
  { type = "ripple", duration = 0.1 },
  { type = "screen_fade" },
  { type = "particles", count = 300 },
  { type = "particles", style = "rubble", prewarm = 0.1 },
  { type = "particles", style = "leaf" },
  { type = "attract", toward = "at" },
  { type = "chain", name = "land", delay = 0.2, offset = [0, 20], scatter = 40 },
]

[particles.rubble]
gravity = 600
lifetime = 2
sway = 4
bounce = 0.3
stick = 2
on_hit = "smoke"
on_end = "dot"

[particles.leaf]
image = "leaves.png"
frames = [3, 1]
spacing = 1
gravity = 300
friction = 0.5

[responses.shot]
channels = ["combat.ranged"]
replication = "predicted"
handlers = [{ type = "sound", name = "step" }, { type = "scale_punch" }, { type = "log" }]

[responses.charge]
intensity = { by = "threat", map = [[0, 0.3], [1, 1]] }
handlers = [
  { type = "sound", name = "charge", follow = true, volume = 0.3 },
  { type = "pitch", bus = "ambient", duration = "none" },
  { type = "reverb", name = "hangar" },
  { type = "ribbon", duration = "none" },
  { type = "recoil", every = 0.3 },
  { type = "beam", when = "release" },
  { type = "vanish", style = "shatter", when = "release" },
]

[responses.taunt]
handlers = [
  { type = "speak", name = "line", chance = 0.5 },
  { type = "afterimage" },
  { type = "blink" },
  { type = "flicker", target_tags = "elite" },
  { type = "bounce" },
  { type = "spin" },
  { type = "look_at", toward = "listener" },
  { type = "set_active", duration = 0.3, delay = 0.5 },
  { type = "spawn", name = "minion" },
  { type = "emit", name = "taunted", data = { level = 3 } },
]
"""


def write_files(folder: Path) -> None:
    Image.new("RGBA", (26, 8), "olive").save(folder / "leaves.png")
    for index, (name, (seconds, rate, encoding)) in enumerate(EFFECTS.items()):
        time = np.arange(round(seconds * rate)) / rate
        tone = 0.2 * np.sin(2 * np.pi * (110 + 60 * index) * time) * np.sin(np.pi * time / seconds)
        soundfile.write(folder / name, tone, rate, encoding)


def write_data_file(folder: Path, version: int, *, broken: bool = False) -> Path:
    """Each version differs, and has a response that no other has."""
    text = DATA_FILE.replace("DISTANCE", "'far'" if broken else str(2 + version % 7))
    text += f"[responses.draft_{version}]\nhandlers = []\n"
    (folder / "game.toml").write_text(text, encoding="utf-8")
    return folder / "game.toml"
