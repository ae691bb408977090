"""What a rhythm game reads from a sound that a real PulseAudio server is playing."""

import time

import numpy as np
import pytest
from support.live import tone

from oomph import Audio


def test_a_sounds_time_rises_between_blocks_and_what_is_heard_lags_by_the_latency(pulse):
    with Audio(max_voices=8, latency=0.06) as audio:
        audio.register("song", tone(5))
        handle, readings = audio.play("song"), []
        time.sleep(0.5)
        for _ in range(300):
            with audio.together():
                readings.append((handle.time, handle.heard_time))
            time.sleep(0.003)  # several times in each block
        mixed, heard = np.array(readings).T
        assert np.diff(mixed).min() >= 0
        assert np.mean(np.diff(mixed) > 0) > 0.9
        assert np.median(mixed - heard) == pytest.approx(audio.latency, abs=0.002)

        handle.pause()
        time.sleep(0.3)
        held = handle.time
        time.sleep(0.1)
        assert handle.time == handle.heard_time == held
