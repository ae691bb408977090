"""What the edges share. They run without pytest, which would double the time of each process."""

import contextlib
import resource
import warnings

import numpy as np

from oomph import Audio, OomphError

EDGES = {}


def edge(title):
    """Names the row of the page that a function tries."""
    return lambda function: EDGES.setdefault(title, function)


def cap(mebibytes=320, seconds=12):
    """By default, too little to hold the largest sound, or to wait for quadratic work."""
    for kind, most in (
        (resource.RLIMIT_DATA, mebibytes * 2**20),
        (resource.RLIMIT_CPU, seconds),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(kind, (most, resource.getrlimit(kind)[1]))


@contextlib.contextmanager
def error(*words):
    try:
        yield
    except OomphError as raised:
        message = str(raised)
    else:
        raise AssertionError("it was accepted")
    assert all(str(word) in message for word in words), message


@contextlib.contextmanager
def warned():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield caught


def steady_audio(**options):
    """It knows "level": a loop that is 0.01 throughout."""
    audio = Audio.offline(seed=1, **options)
    audio.register("level", np.full(480, 0.01), loop=True, crowd=False)
    return audio


def level(audio):
    """What is heard once every short fade is over."""
    return round(float(audio.render(audio.sample_rate // 4)[-1, 0]), 4)
