import re

import numpy as np
from support.command import oomph


def test_it_reports_the_machine_and_plays_left_then_right(pulse):
    with pulse.record() as recording:
        result = oomph("doctor")
    assert (result.returncode, result.stderr) == (0, "")
    for line in (
        r"Libraries +numpy \d",
        r"Bench +compute \d",
        r"Quality +\d\.\d\d: post effects",
        r"Vector path +(avx2|sse2|neon|scalar)",
        r"Devices +Speakers \(in use\)",
        r"Latency +[1-9]\d* ms",
    ):
        assert re.search(line, result.stdout)
    left, right = (np.flatnonzero(abs(side) > 0.05) for side in recording.samples.T)
    assert min(len(left), len(right)) > 10_000
    assert left[-1] < right[0]


def test_a_wrong_device_names_the_nearest(pulse):
    result = oomph("doctor", "--device", "speaker", "--no-tone")
    assert result.returncode == 1
    assert result.stderr == "error: unknown sound device 'speaker'; did you mean 'Speakers'?\n"


def test_with_no_device_it_says_so_and_fails(stopped_pulse):
    result = oomph("doctor")
    assert result.returncode == 1
    assert re.search(r"Devices +none", result.stdout)
    assert result.stderr == "error: no sound device opened, so games will run in silence\n"
