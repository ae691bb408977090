"""Small things that the tests of `Feel` share."""

import numpy as np

from oomph import Response, testing

RATE = 48_000
LOOK_AHEAD = 64  # frames by which the limiter delays the mix
FRAME_RATES = [10, 30, 60, 240]


class Thing:
    """A target with a position."""

    def __init__(self, x=0.0, y=0.0, z=0.0, tags=()):
        self.x, self.y, self.z, self.tags = x, y, z, tags


def one(handler, **options):
    return Response([handler], **options)


def run(feel, seconds, fps=60, **options):
    return testing.record(feel, seconds, fps=fps, **options)


def with_hum(bus="sfx", level=0.25, **options):
    """An offline Feel with a constant signal on a bus, so that each sample is the bus's gain."""
    feel = testing.offline(**options)
    feel.audio.register("hum", np.full(4800, level, np.float32), bus=bus, loop=True)
    feel.audio.register("blip", np.full(4800, 0.125, np.float32))
    feel.audio.play("hum")
    feel.audio.render(480)
    return feel


def gain_at(recording, seconds, level=0.25):
    return recording.samples[round(seconds * RATE) + LOOK_AHEAD, 0] / level


def peak(vectors):
    return max(float(np.linalg.norm(vector)) for vector in vectors)
