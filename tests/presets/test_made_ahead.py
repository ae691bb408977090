"""A game with a device has its presets made on a thread, and gets just what it would have made."""

import os
import subprocess
import sys

PROGRAM = """
import hashlib, sys, threading
import numpy as np
from oomph import Audio, Feel, ParticleStyle, Space
from oomph.presets import sounds

def pictures():
    regions = dict.fromkeys(map(tuple, feel.graphics.quads()[12:16].T.round().astype(int)))
    found = (feel.graphics.atlas[y : y + h, x : x + w].tobytes() for x, y, w, h in regions)
    return b"".join(dict.fromkeys(found))  # one that both threads drew at once is in it twice

makers, synthesise = set(), sounds.synthesise
sounds.synthesise = lambda *args: makers.add(threading.current_thread().name) or synthesise(*args)
if sys.argv[1] != "alone":
    live = Feel(audio=Audio(space=Space.SCREEN))
for thread in threading.enumerate():
    if thread.name == "oomph presets" and sys.argv[1] == "after":
        thread.join()
feel, seen = Feel(audio=Audio.offline(space=Space.SCREEN, seed=1), seed=1), hashlib.sha256()
for name in feel.names:
    feel.play(name, target=1, at=(0, 0))
    feel.update(0.02)
    seen.update(feel.audio.render(960).tobytes() + feel.particles.positions.tobytes())
    seen.update(pictures())
version = feel.graphics.atlas_version
for name in feel.names:
    feel.stop_all()
    feel.update(10.0)
    feel.play(name, target=1, at=(0, 0))
assert feel.graphics.atlas_version == version or sys.argv[1] != "after", "it was packed again"
# The game's own fill the room below them many times over, and the last is too large for it.
for shade, side in enumerate([200] * 40 + [900]):
    feel.stop_all()
    feel.play("hit", target=1, at=(0, 0))
    feel.particles.emit(1, style=ParticleStyle(image=np.full((side, side, 4), 99 + shade, "u1")))
    feel.update(0.02)
    seen.update(pictures())
feel.play("explosion", target=1, at=(0, 0))
feel.update(0.02)
seen.update(pictures())
assert len(feel.graphics.atlas) in (2048, 4096)
print(seen.hexdigest(), *sorted(makers), sep=",", end="")
"""


def test_presets_are_made_off_the_games_thread_and_a_seeded_run_is_the_same_either_way():
    def run(when):
        command, env = [sys.executable, "-c", PROGRAM, when], os.environ | {"OOMPH_BACKEND": "null"}
        return subprocess.check_output(command, env=env, text=True, timeout=120).split(",")

    alone, during, after = map(run, ("alone", "during", "after"))
    assert alone[0] == during[0] == after[0]
    assert (alone[1:], after[1:]) == (["MainThread"], ["oomph presets"])


PIXEL_ART = """
import threading
from oomph import Audio, Feel, Space
from oomph.stage.particles import shapes

feel = Feel(audio=Audio(space=Space.SCREEN.scaled(0.3)))
feel.graphics.pixel_art = True
for thread in threading.enumerate():
    if thread.name == "oomph presets":
        thread.join()
before = shapes.pixel_sheet_of.cache_info().misses
for name in "hit", "explosion", "pickup", "level_up":
    feel.play(name, target=1, at=(0, 0))
    feel.update(0.3)
assert feel.particles.count
assert shapes.pixel_sheet_of.cache_info().misses == before > 0
for _ in range(2):
    version = feel.graphics.atlas_version
    for name in feel.names:
        feel.play(name, target=1, at=(0, 0))
        feel.update(5.0)
assert feel.graphics.atlas_version == version, "it was packed again"
"""


def test_pixel_art_is_drawn_ahead_too():
    env = os.environ | {"OOMPH_BACKEND": "null"}
    subprocess.run([sys.executable, "-c", PIXEL_ART], env=env, check=True, timeout=120)


SCENES = """
import gc, threading
from oomph import Audio, Feel, Space

audio, seen = Audio(space=Space.SCREEN), []
for scene in range(3):
    feel = Feel(audio=audio, seed=1)
    for thread in threading.enumerate():
        if thread.name == "oomph presets":
            thread.join()
    for name in feel.names:
        feel.play(name, target=1, at=(0, 0))
    feel.update(0.02)
    graphics = feel.graphics
    regions = graphics.quads()[12:16].T.round().astype(int)
    seen.append([graphics.atlas[y : y + h, x : x + w].tobytes() for x, y, w, h in regions])
    assert seen[-1] == seen[0] and any(map(any, seen[-1])), scene
    if scene % 2:
        feel.close()
    del feel, graphics
    gc.collect()
"""


def test_the_next_scene_has_the_same_pictures_once_the_last_one_is_collected():
    env = os.environ | {"OOMPH_BACKEND": "null"}
    subprocess.run([sys.executable, "-c", SCENES], env=env, check=True, timeout=120)
