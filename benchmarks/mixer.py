"""The mixer beside OpenAL Soft and pygame.mixer, in time per voice per frame.

Voices loop over 32 buffers of 2 s of noise, panned all round the listener, and are mixed to 48 kHz
stereo, 256 frames a call. OpenAL and oomph get the same floats, and pygame and oomph the same
16-bit samples, unless a row says otherwise.
"""

from benchmarks.openal import OpenAL

# isort: split
import math
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import FRAME, Row, Timing, compare, faster, fits, require, scales
from oomph import Audio, Space

RATE, BLOCK, BUFFERS, VOICES = 48_000, 256, 32, 256
SOURCE_RATE = 44_100


def noise(*shape: int) -> np.ndarray:
    return np.random.default_rng(1).uniform(-0.5, 0.5, (BUFFERS, *shape)).astype(np.float32)


def in_16_bits(samples: np.ndarray) -> np.ndarray:
    return (samples * 32767).astype(np.int16)


def layout(voices: int) -> Iterator[tuple[int, tuple[float, ...], float, float]]:
    """Each voice's buffer, place, speed and volume."""
    chance = np.random.default_rng(2)
    for voice in range(voices):
        angle, speed = chance.uniform(0, math.tau), chance.uniform(0.8, 1.25)
        at = (5 * math.cos(angle), 0.0, 5 * math.sin(angle))
        yield voice % BUFFERS, at, speed, 0.25 / math.sqrt(voices)


def checked(audio: Audio, voices: int) -> Callable[[], object]:
    require(audio.render(RATE * 4)[-BLOCK:].std() > 0.005, "oomph made no sound")
    require(audio.active_count == voices, "oomph is not playing every voice")
    return lambda: audio.render(BLOCK)


def oomph_pitched(voices: int, resample: str, *, occluded: bool = False) -> Callable[[], object]:
    audio = Audio.offline(max_voices=voices)
    audio.occlusion = lambda listener, source: 1.0
    audio.reverb = "generic" if occluded else None
    for index, samples in enumerate(noise(2 * SOURCE_RATE)):
        audio.register(f"{index}", samples, sample_rate=SOURCE_RATE, loop=True, resample=resample)
    for buffer, at, speed, volume in layout(voices):
        audio.play(f"{buffer}", at=at, speed=speed, volume=volume, occlusion=occluded)
    return checked(audio, voices)


def openal_pitched(
    voices: int, resampler: str, *, occluded: bool = False
) -> tuple[Callable[[], object], str]:
    openal = OpenAL(RATE, voices, resampler, occluded=occluded)
    buffers = [openal.buffer(each.tobytes(), SOURCE_RATE) for each in noise(2 * SOURCE_RATE)]
    for buffer, at, speed, volume in layout(voices):
        openal.loop(buffers[buffer], at, speed, volume)
    output = np.zeros((RATE * 4, 2), np.float32)
    address = output.ctypes.data
    openal.render(address, len(output))
    require(output[-BLOCK:].std() > 0.005, "OpenAL made no sound")
    return lambda _keep=output: openal.render(address, BLOCK), f"OpenAL Soft {openal.version}"


def oomph_stereo(voices: int, buffers: np.ndarray, *, scattered: bool) -> Callable[[], object]:
    """pygame cannot start part way through a sound, so its voices of one buffer always read the
    same memory together. Scattered voices do not, and wait for main memory."""
    audio = Audio.offline(max_voices=voices)
    for index, samples in enumerate(buffers):
        audio.register(f"{index}", samples, loop=True)
    for buffer, at, speed, volume in layout(voices):
        offset = (speed - 0.8) * 4 if scattered else 0
        audio.play(f"{buffer}", pan=at[0] / 5, volume=volume, offset=offset)
    return checked(audio, voices)


def pygame_stereo(voices: int, buffers: np.ndarray) -> Timing:
    """SDL's disk driver mixes as fast as it can, on its own thread, while this one sleeps."""
    import pygame

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "mix.raw")
        os.environ.update(
            SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE=str(file), SDL_DISKAUDIODELAY="0"
        )
        pygame.mixer.init(RATE, -16, 2, BLOCK)
        pygame.mixer.set_num_channels(voices)
        sounds = [pygame.mixer.Sound(buffer=each) for each in buffers]
        for buffer, at, _, volume in layout(voices):
            angle = (at[0] / 5 + 1) * math.pi / 4
            channel = sounds[buffer].play(loops=-1)
            channel.set_volume(volume * math.cos(angle), volume * math.sin(angle))
        samples = []
        for _ in range(21):
            size, start = file.stat().st_size, time.process_time()
            time.sleep(0.05)
            samples.append((time.process_time() - start) / ((file.stat().st_size - size) / 4))
        pygame.mixer.quit()
        last = np.fromfile(file, np.int16, 2 * BLOCK, offset=size // 4 * 4)
        require(last.std() > 100, "pygame.mixer made no sound")
    return Timing.of(samples).per(voices)


def per_voice(voices: int, *works: Callable[[], object]) -> list[Timing]:
    return [each.per(voices * BLOCK) for each in compare(*works, calls=200 * VOICES // voices)]


def pitched_rows() -> Iterator[Row]:
    cubic, sinc = ("cubic", "Cubic Spline"), ("sinc", "11th order Sinc")
    for work, voices, (resample, resampler), occluded, target in (
        ("256 pitched, panned voices, cubic", VOICES, cubic, False, 5),
        ("The same, all occluded, with reverb", VOICES, cubic, True, 5),
        ("The same as the first, with 24-tap sinc", VOICES, sinc, False, 2),
        ("The same as the first, with 2,560 voices", 10 * VOICES, cubic, False, 4.5),
    ):
        peer, name = openal_pitched(voices, resampler, occluded=occluded)
        ours, theirs = per_voice(voices, oomph_pitched(voices, resample, occluded=occluded), peer)
        beside = f"{name}, {resampler.lower()}{', low-pass, EFX reverb' * occluded}"
        yield faster(work, ours, beside, theirs, target)


def stereo_rows() -> Iterator[Row]:
    floats = noise(2 * RATE, 2)
    narrow = in_16_bits(floats)
    theirs = {voices: pygame_stereo(voices, narrow) for voices in (VOICES, 10 * VOICES)}
    for work, voices, buffers, scattered in (
        ("256 panned stereo voices at the device rate, started together", VOICES, narrow, False),
        ("The same, each at its own place in its sound", VOICES, narrow, True),
        ("The same as the last, from floats", VOICES, floats, True),
        ("2,560 stereo voices, each at its own place", 10 * VOICES, narrow, True),
    ):
        (ours,) = per_voice(voices, oomph_stereo(voices, buffers, scattered=scattered))
        yield faster(work, ours, "pygame.mixer, 16-bit, started together", theirs[voices], 5)


def crowd_rows() -> Iterator[Row]:
    """Ten hits in each frame, all over a view that moves, with every voice in use."""
    audio, rng = Audio.offline(space=Space.SCREEN, seed=1), np.random.default_rng(1)
    for index, samples in enumerate(noise(RATE // 2)[:3] * np.exp(-np.arange(RATE // 2) / 4800)):
        audio.register(f"{index}", samples, volume=0.1, speed=(0.9, 1.1))
    game, mixing = [], []
    for frame in range(600):
        places = rng.uniform(-640, 640, (10, 2)).tolist()
        start = time.thread_time()
        audio.listener.position = frame % 100, 0
        for hit, (x, y) in enumerate(places):
            audio.play(f"{hit % 3}", at=(x, y))
        audio.update(FRAME)
        middle = time.thread_time()
        require(audio.render(RATE // 60).any(), "oomph made no sound")
        game.append(middle - start), mixing.append(time.thread_time() - middle)
    require(audio.stats.evicted > 1000, "the budget was never full")
    yield fits("600 placed plays a second on 32 voices, with `update`", Timing.of(game), 0.03)
    yield fits("Mixing the same, with the limit on copies", Timing.of(mixing), 0.01)


def rows() -> Iterator[Row]:
    yield from pitched_rows()
    yield from stereo_rows()
    yield from crowd_rows()
    large, small = compare(
        oomph_pitched(10 * VOICES, "cubic"), oomph_pitched(VOICES, "cubic"), calls=50
    )
    yield scales("A block of 2,560 voices", large, "a block of 256", small)
