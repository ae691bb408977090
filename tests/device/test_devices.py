"""Listing, choosing, losing and regaining the outputs of a real PulseAudio server."""

import gc
import os
import signal
import threading
import time

import numpy as np
import pytest
from support.live import is_heard, peak, run, tone
from support.pulse import wait_until

from oomph import Audio, By, Cue, OomphError, OomphWarning, dsp

NO_DEVICE = "no sound device"


def humming(**options):
    audio = Audio(max_voices=8, **options)
    audio.register("hum", tone(), loop=True)
    return audio, audio.play("hum")


def keeps_time(audio):
    """Whether the audio clock follows the real one for half a second."""
    began, real = audio.time, time.monotonic()
    run(audio, 0.5)
    return audio.time - began == pytest.approx(time.monotonic() - real, rel=0.3)


def our_threads():
    return [thread for thread in threading.enumerate() if thread.name == "oomph device"]


def test_the_device_plays_the_mix_sample_for_sample(pulse):
    click = np.random.default_rng(1).uniform(-0.5, 0.5, (64, 2)).astype("f4")
    with pulse.record() as recording, Audio(max_voices=8) as audio:
        assert (audio.device, audio.latency) == ("Speakers", 0.02)
        audio.register("click", click)
        for _ in range(3):
            audio.play("click")
            run(audio, 0.1)
    heard = recording.samples[recording.samples.any(axis=1)]
    np.testing.assert_allclose(heard[-64:], click, atol=1e-6)


def test_outputs_are_listed_and_chosen_by_name_in_any_case(pulse):
    pulse.plug("Kopfhörer")
    assert Audio.devices() == ["Speakers", "Kopfhörer"]
    audio, _ = humming(device="KOPFHÖRER")
    with audio:
        assert audio.device == "Kopfhörer"
        assert is_heard(audio, pulse, "Kopfhörer")
        audio.device = None
        assert is_heard(audio, pulse, "Speakers")
        assert audio.device == "Speakers"
        with pulse.record("Kopfhörer") as recording:
            recording.wait(0.2)
        assert peak(recording) == 0


def test_an_unknown_device_is_an_error_that_changes_nothing(pulse):
    with pytest.raises(OomphError, match=r"unknown sound device 'Speekers'.*'Speakers'"):
        Audio(device="Speekers", max_voices=8)
    audio, _ = humming()
    with audio:
        with pytest.raises(OomphError, match="device must be a str"):
            audio.device = 0
        assert is_heard(audio, pulse)


def test_an_unknown_backend_is_an_error(monkeypatch):
    monkeypatch.setenv("OOMPH_BACKEND", "nul")
    with pytest.raises(OomphError, match="did you mean 'null'"):
        Audio(max_voices=8)


def test_the_null_backend_keeps_time_without_a_warning():
    with Audio(max_voices=8) as audio:
        assert (audio.device, audio.latency, Audio.devices()) == (None, 0, [])
        assert keeps_time(audio)


def test_with_no_device_it_warns_once_runs_on_and_plays_when_one_appears(stopped_pulse):
    with pytest.warns(OomphWarning, match=NO_DEVICE):
        audio, hum = humming()
    with audio:
        cues = []
        audio.on(Cue, cues.append)
        audio.register("line", tone(0.3), cues={"word": 0.2})
        line = audio.play("line")
        assert keeps_time(audio)  # a second warning would fail the test
        run(audio, 2, until=lambda: cues and not line.active)
        assert [cue.name for cue in cues] == ["word"]
        assert (line.active, hum.active, audio.device) == (False, True, None)

        stopped_pulse.start()
        assert is_heard(audio, stopped_pulse)
        assert audio.device == "Speakers"


def test_a_fade_goes_on_while_the_server_is_dead(pulse):
    audio, hum = humming()
    with audio:
        hum.set_volume(0.2, fade=1)
        run(audio, 0.2)
        fading_until = audio.time + 1
        pulse.kill()
        with pytest.warns(OomphWarning, match=NO_DEVICE) as warnings:
            run(audio, 5, until=lambda: audio.time > fading_until)
        assert len(warnings) == 1
        assert audio.device is None
        assert keeps_time(audio)

        pulse.start()
        assert is_heard(audio, pulse)
        with pulse.record() as recording:
            recording.wait(0.2)
        assert peak(recording, 0.2) == pytest.approx(0.5 * 0.2, abs=0.002)
    wait_until(lambda: not our_threads(), "the dead device to be closed")


@pytest.mark.filterwarnings(f"ignore:.*{NO_DEVICE}")
def test_sound_returns_after_each_quick_restart(pulse):
    audio, _ = humming()
    with audio:
        for _ in range(2):
            pulse.kill()
            pulse.start()
            assert is_heard(audio, pulse)


def test_unplugged_headphones_give_way_to_the_default_until_they_are_back(pulse):
    pulse.plug("Headphones")
    audio, _ = humming(device="Headphones")
    with audio:
        pulse.unplug("Headphones")
        assert is_heard(audio, pulse, "Speakers")
        assert audio.device == "Speakers"
        pulse.plug("Headphones")
        assert is_heard(audio, pulse, "Headphones")
        assert audio.device == "Headphones"


def test_the_default_follows_the_systems_choice(pulse):
    audio, _ = humming()
    with audio:
        pulse.plug("Headphones")
        pulse.control("set-default-sink", "Headphones")
        assert is_heard(audio, pulse, "Headphones")
        run(audio, 2, until=lambda: audio.device == "Headphones")
        assert audio.device == "Headphones"


@pytest.mark.filterwarnings(f"ignore:.*{NO_DEVICE}")
def test_a_hung_server_stops_neither_the_clock_nor_a_close(pulse):
    audio, _ = humming()
    with audio:
        os.kill(pulse.process.pid, signal.SIGSTOP)
        run(audio, 0.6)
        assert keeps_time(audio)
        assert len(our_threads()) <= 3  # the hung device, the silent one, and one new try
        os.kill(pulse.process.pid, signal.SIGCONT)
        assert is_heard(audio, pulse)
        assert keeps_time(audio)

        os.kill(pulse.process.pid, signal.SIGSTOP)
        began = time.monotonic()
    assert time.monotonic() - began < 2
    closed_at = audio.time
    os.kill(pulse.process.pid, signal.SIGCONT)
    wait_until(lambda: not our_threads(), "the device to be closed")
    assert audio.time == closed_at


def test_an_audio_that_is_dropped_lets_go_of_its_device(pulse):
    audio, hum = humming()
    audio.add_bus("radio", effects=[dsp.Echo(beats=1, mix=By("cave", [(0, 0), (1, 1)]))])
    audio.play_music("hum")
    audio.update(0.1)
    assert pulse.control("list", "short", "sink-inputs")
    del audio, hum
    gc.collect()
    wait_until(lambda: not pulse.control("list", "short", "sink-inputs"), "the stream to close")
