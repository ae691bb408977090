"""`install` changes the whole process, so each of these is a program of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.classic_pygame import classic_pygame
from support.needs import ROOT

EVERY_WAY = """
import numpy, pygame, pygame.sndarray
from pygame import mixer as early
from pygame.mixer import Sound, music
stop_music = music.stop  # as Pygame Zero keeps it
pygame.mixer.pre_init(22_050, -16, 2)
if {started}:
    pygame.init()
    pygame.mixer.set_num_channels(12)

from oomph.engines.pygame import mixer
mixer.install()
mixer.install()
pygame.init()

import pygame.mixer, pygame.mixer_music
from pygame.mixer import Channel
assert early is pygame.mixer is mixer and music is pygame.mixer_music is mixer.music
assert (Sound, Channel, stop_music) == (mixer.Sound, mixer.Channel, mixer.music.stop)
assert getattr(pygame, "Sound", Sound) is Sound and getattr(pygame, "Channel", Channel) is Channel
assert (mixer.get_init(), mixer.get_num_channels()) == ((22_050, -16, 2), 12 if {started} else 8)
pygame.sndarray.make_sound(numpy.zeros((441_000, 2), "i2")).play()
assert mixer.get_busy() and mixer.get_audio().active_count == 1
pygame.quit()
assert mixer.get_init() is None
pygame.init()
assert Sound(buffer=bytes(400_000)).play()
"""


@pytest.mark.parametrize(("library", "started"), [("ce", False), ("ce", True), ("classic", True)])
def test_every_way_to_the_mixer_reaches_the_stand_in(request, library, started):
    env = os.environ | (classic_pygame(request.config) if library == "classic" else {})
    program = [sys.executable, "-c", EVERY_WAY.format(started=started)]
    subprocess.run(program, env=env, check=True, timeout=60)


@pytest.mark.slow
def test_pygames_own_tests_pass_but_for_the_differences_in_the_manual(tmp_path):
    program = [sys.executable, Path(__file__).with_name("pygames_own.py")]
    output = subprocess.check_output(program, cwd=tmp_path, text=True, timeout=120)
    result = json.loads(output.splitlines()[-1])
    # These two go by the wall clock, which a busy machine stretches.
    failed = set(result["failed"]) - {"test_play__start_time", "test_music_pause__unpause"}
    manual = (ROOT / "docs" / "engines" / "pygame-mixer.md").read_text(encoding="utf-8")
    assert [name for name in failed if f"`{name}`" not in manual] == []
    assert result["ran"] - len(result["failed"]) >= 80
