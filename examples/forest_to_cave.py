"""Walk from a forest into a cave while the music builds. It needs no files and no window.

python examples/forest_to_cave.py             plays it
python examples/forest_to_cave.py walk.wav    writes it to a file instead
"""

import sys
import time

import numpy as np
import soundfile

import oomph

RATE, FPS, SECONDS = 48_000, 50, 24
BPM = 120
CAVE_MOUTH, CAVE_END = 30, 60
chance = np.random.default_rng(1)


def note(hertz, seconds, decay, glide=0.0):
    t = np.arange(round(seconds * RATE)) / RATE
    edges = np.minimum(1, np.minimum(t, seconds - t) * 300)
    return np.sin(2 * np.pi * hertz * t * (1 + glide * t)) * np.exp(-decay * t) * edges


def rustle(seconds, cutoff):
    """Noise that is made from its spectrum loops without a seam."""
    frames = round(seconds * RATE)
    hertz = np.fft.rfftfreq(frames, 1 / RATE)
    wave = np.fft.irfft(
        np.fft.rfft(chance.normal(size=frames)) * (hertz > 60) / (1 + (hertz / cutoff) ** 2), frames
    )
    return wave / np.abs(wave).max()


def register_sounds(audio):
    audio.register("wind", rustle(4, 400), volume=0.12)
    audio.register(
        "bird", [np.tile(note(hz, 0.09, 9, glide=2), 3) for hz in (2300, 2900)], volume=0.2
    )
    audio.register("drip", note(1300, 0.12, 35, glide=3), volume=0.4, speed=(0.8, 1.3))
    audio.register(
        "step", rustle(0.1, 900) * np.linspace(1, 0, 4800) ** 4, volume=0.4, speed=(0.9, 1.1)
    )
    audio.register("river", rustle(3, 3000), volume=0.2, loop=True)
    audio.register("pad", sum(note(hz, 4, 0.4) for hz in (110, 165, 262)), volume=0.05)
    tune = (440, 523, 659, 523, 587, 523, 494, 392)
    audio.register("tune", np.concatenate([note(hz, 0.25, 9) for hz in tune]), volume=0.12)
    audio.register("drum", note(95, 0.5, 12, glide=-0.9), volume=0.35)


def walk(audio):
    """Moves the listener on by one frame each time that it is resumed."""
    register_sounds(audio)
    audio.reverb = "forest"
    audio.reverb_zone(oomph.Box((CAVE_MOUTH, -9, -9), (CAVE_END, 9, 9)), "cave")
    audio.occlusion = oomph.RayOcclusion(
        lambda ear, sound: (ear[0] > CAVE_MOUTH) != (sound[0] > CAVE_MOUTH)
    )
    audio.listener.forward = (1, 0, 0)
    audio.play("river", at=(22, 0, 8), occlusion=True)
    forest = audio.soundscape(bed="wind", chirps=["bird"], interval=(0.5, 2))
    music = audio.play_layers({"pad": "pad", "tune": "tune", "drum": "drum"}, start="pad", bpm=BPM)
    audio.on(oomph.Beat, lambda beat: audio.play("step"))

    for frame in range(SECONDS * FPS):
        along = frame / (SECONDS * FPS)
        audio.listener.position = (along * CAVE_END, 0, 0)
        music.set_weights({"pad": 1, "tune": 2 * along - 0.4, "drum": 3 * along - 1.5})
        if forest.active and along * CAVE_END > CAVE_MOUTH:
            print("Into the cave.")
            forest.stop()
            audio.soundscape(chirps=["drip"], interval=(0.3, 1.5), radius=12)
        audio.update(1 / FPS)
        yield
    audio.stop_all(fade=1)
    yield from range(2 * FPS)


if len(sys.argv) > 1:
    with oomph.Audio.offline(seed=1) as audio:
        soundfile.write(
            sys.argv[1], np.concatenate([audio.render(RATE // FPS) for _ in walk(audio)]), RATE
        )
else:
    with oomph.Audio(seed=1) as audio:
        for _ in walk(audio):
            time.sleep(1 / FPS)
