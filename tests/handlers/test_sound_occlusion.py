import numpy as np
import pytest

from oomph import Response, handlers
from oomph.testing import offline


def peak(provider, *, at=(0, 0, -1), **options):
    feel = offline()
    feel.audio.register("whistle", np.sin(np.arange(9600) * 1.5) / 2, sample_rate=48_000)
    feel.audio.occlusion = provider
    feel.play(Response([handlers.Sound("whistle", **options)]), at=at)
    return abs(feel.audio.render(9600)[4800:9000]).max()


def wall(listener, source):
    return 1.0


def test_a_wall_muffles_only_a_sound_that_asks_for_it():
    assert peak(wall, occlusion=True) < peak(wall) / 10


def test_with_no_provider_or_no_position_it_plays_clear():
    assert peak(None, occlusion=True) == pytest.approx(peak(wall))
    assert peak(wall, at=None, occlusion=True) == pytest.approx(0.5, abs=0.01)
