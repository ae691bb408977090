"""The HRTF beside OpenAL Soft's default one, in time per voice per frame.

The voices of the mixer benchmark circle the listener, and each is moved before every 800 frames, as
at 60 fps. Only the mixing is timed, which is where both work out their new filters.
"""

from benchmarks.openal import OpenAL

# isort: split
import math
import time
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.measure import Row, Timing, faster, require
from benchmarks.mixer import RATE, SOURCE_RATE, VOICES, layout, noise
from oomph import Audio

FRAMES, ROUNDS = 800, 400
Move = Callable[[int, tuple[float, ...]], object]


def ours() -> tuple[Move, Callable[[], np.ndarray]]:
    audio = Audio.offline(max_voices=VOICES)
    audio.headphones = True
    for index, samples in enumerate(noise(2 * SOURCE_RATE)):
        audio.register(f"{index}", samples, sample_rate=SOURCE_RATE, loop=True)
    handles = [
        audio.play(f"{buffer}", at=at, speed=speed, volume=volume)
        for buffer, at, speed, volume in layout(VOICES)
    ]
    audio.update(0.0)
    require(audio.active_count == VOICES, "oomph is not playing every voice")
    return lambda voice, at: setattr(handles[voice], "position", at), lambda: audio.render(FRAMES)


def theirs(openal: OpenAL) -> tuple[Move, Callable[[], np.ndarray]]:
    buffers = [openal.buffer(each.tobytes(), SOURCE_RATE) for each in noise(2 * SOURCE_RATE)]
    sources = [openal.loop(buffers[buffer], *rest) for buffer, *rest in layout(VOICES)]
    output = np.zeros((FRAMES, 2), np.float32)

    def render() -> np.ndarray:
        openal.render(output.ctypes.data, FRAMES)
        return output

    return lambda voice, at: openal.move(sources[voice], at), render


def rows() -> Iterator[Row]:
    openal = OpenAL(RATE, VOICES, "Cubic Spline", hrtf=True)
    mixers, times = (ours(), theirs(openal)), ([], [])
    for frame in range(ROUNDS):
        for (move, render), taken in zip(mixers, times, strict=True):
            for voice in range(VOICES):
                angle = voice + frame / 20
                move(voice, (5 * math.cos(angle), 2 * math.sin(voice), 5 * math.sin(angle)))
            start = time.thread_time()
            output = render()
            taken.append(time.thread_time() - start)
            require(output.std() > 0.005, "a mixer made no sound")
    own, peer = (Timing.of(taken[10:]).per(VOICES * FRAMES) for taken in times)
    beside = f"OpenAL Soft {openal.version}, default HRTF"
    yield faster("256 pitched, moving voices on headphones", own, beside, peer, 3)
