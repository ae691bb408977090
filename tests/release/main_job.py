"""An explosion on the right, in a pygame window with music playing. Run by an installed oomph."""

import sys

import numpy as np
import pygame
import soundfile

import oomph
from oomph.engines.pygame import attach

soundfile.write("music.ogg", 0.2 * np.sin(np.arange(96_000) * 0.05), 48_000)
screen = pygame.display.set_mode((960, 540))
audio = oomph.Audio.offline(space=oomph.Space.SCREEN)
feel = attach(screen, audio=audio, quality=1.0)
audio.play_music("music.ogg")

feel.play("explosion", at=(700, 270))
feel.pulse(at=(700, 270), duck_bus="music")
steps, blocks, kicks, greys, ducks = [], [], [], [], []
for _ in range(20):
    steps.append(feel.update(1 / 60))
    blocks.append(audio.render(800))
    screen.fill("black")
    screen.fill("white", (400, 0, 160, 540))
    feel.apply(screen)
    row = pygame.surfarray.array_green(screen)[380:420, 270]
    greys.append(len(np.unique(row)))
    kicks.append(np.hypot(*feel.frame.offset))
    ducks += [bus.duck for bus in audio.snapshot().buses if bus.name == "music"]

left, right = np.concatenate(blocks).std(axis=0)
assert right > 1.1 * left > 0, "it is heard on the right"
assert min(ducks) < 0.9, "the music ducks"
assert max(kicks) > 1, "the camera kicks"
assert min(steps) < 0.5 / 60, "time stops"
assert max(greys) > 4, "the picture blurs"

with oomph.Audio() as live:
    live.play_music("music.ogg")
    pygame.time.wait(500)
    assert live.bus_level("music") > 0.1, "a device runs the mixer"
print(f"landed on {sys.version.split()[0]} from {oomph.__file__}")
