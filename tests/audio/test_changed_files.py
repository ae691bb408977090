"""A file that changes after `register` plays as it now is."""

import numpy as np
import pytest
import soundfile
from support.waves import RATE, heard, tone

from oomph import Audio


def pitch(audio):
    return 2 * np.abs(np.fft.rfft(audio.render(RATE // 2)[:, 0])).argmax()


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("first", ["play", "preload", "duration"])
def test_a_file_exported_again_at_another_rate_has_its_pitch_length_and_loop(
    tmp_path, stream, first
):
    path, audio = tmp_path / "a.wav", Audio.offline()
    soundfile.write(path, tone(440, 1, rate=22_050), 22_050)
    audio.register("a", path, stream=stream, loop=True, loop_end=0.25)
    soundfile.write(path, np.tile(tone(440, 2, rate=44_100), (2, 1)).T, 44_100)
    if first == "preload":
        loading = audio.preload()
        assert (loading.wait(30), loading.errors) == (True, [])
    elif first == "duration":
        assert audio.duration("a") == 2
    handle = audio.play("a", offset=0.1)
    assert (pitch(audio), audio.duration("a")) == (440, 2)
    assert handle.time == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize("stream", [False, True])
def test_a_file_that_was_caught_half_written_is_whole_at_its_next_play(tmp_path, stream):
    path, audio = tmp_path / "a.wav", Audio.offline()
    soundfile.write(path, np.full(RATE, 0.25), RATE)
    whole = path.read_bytes()
    audio.register("a", path, stream=stream)
    path.write_bytes(whole[: len(whole) // 10])
    audio.play("a")
    assert np.count_nonzero(heard(audio, RATE)[:, 0]) == pytest.approx(RATE / 10, abs=50)
    path.write_bytes(whole)
    audio.play("a")
    assert heard(audio, RATE).all()


def test_a_voice_keeps_the_file_that_it_began_with(tmp_path):
    path, audio = tmp_path / "a.wav", Audio.offline()
    soundfile.write(path, tone(200, 0.5), RATE)
    audio.register("a", path, loop=True)
    soundfile.write(path, tone(440, 1), RATE)
    audio.play("a", pan=-1)
    soundfile.write(path, tone(880, 1, rate=8_000), 8_000)
    audio.play("a", pan=1)
    assert list(2 * np.abs(np.fft.rfft(audio.render(RATE // 2), axis=0)).argmax(0)) == [440, 880]
