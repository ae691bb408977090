"""Streaming, preloading and banks."""

import sys
import time
import tracemalloc

import numpy as np
import pytest
import soundfile
from support.pulse import wait_until
from support.waves import RATE, heard, noise, run, settled, tone

from oomph import Audio, OomphError, OomphWarning


def written(path, samples, rate=44_100):
    with soundfile.SoundFile(path, "w", rate, samples.shape[1]) as file:
        for start in range(0, len(samples), 2**15):  # libsndfile's Vorbis writer needs small blocks
            file.write(samples[start : start + 2**15])
    return path


@pytest.mark.parametrize("suffix", ["wav", "ogg", "flac"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"loop": True},
        {"loop": True, "loop_start": 0.4, "loop_end": 2.9},
        {"loop": True, "loop_start": 2.999},
    ],
    ids=["once", "whole", "region", "tiny"],
)
def test_a_stream_is_the_same_as_the_loaded_file_through_loops_and_seeks(tmp_path, suffix, options):
    path = written(tmp_path / f"song.{suffix}", noise(3, channels=2, rate=44_100))

    def rendered(stream):
        audio = Audio.offline()
        audio.register("song", path, stream=stream, **options)
        handle = audio.play("song", speed=1.5, offset=0.1)
        first = audio.render(RATE)
        handle.seek(2.5 if not options else 100.25)
        return np.concatenate([first, audio.render(12 * RATE)]), handle.active, handle.time

    streamed, loaded = rendered(True), rendered(False)
    assert np.array_equal(streamed[0], loaded[0])
    assert streamed[1:] == loaded[1:]


def test_the_tenth_pass_of_a_streamed_loop_equals_the_first(tmp_path):
    audio = Audio.offline()
    audio.register("song", written(tmp_path / "song.ogg", noise(2.5), RATE), loop=True, stream=True)
    audio.play("song")
    passes = heard(audio, 25 * RATE).reshape(10, -1)
    assert passes[0].any()
    assert np.array_equal(passes[9], passes[0])


def test_a_stream_keeps_up_at_the_highest_speed(tmp_path):
    audio = Audio.offline()
    audio.register(
        "song", written(tmp_path / "song.wav", np.full((44_100 * 11, 1), 0.25)), loop=True
    )
    audio.play("song", speed=16)
    assert np.allclose(heard(audio, 5 * RATE)[20:], 0.25)
    assert audio.stats.dropouts == 0


def test_a_long_file_is_not_decoded_whole(tmp_path):
    path = written(tmp_path / "song.flac", np.zeros((44_100 * 120, 2), np.float32))
    audio = Audio.offline()
    audio.register("song", path)
    tracemalloc.start()
    audio.play("song")
    run(audio, 20, fps=2)
    peak = tracemalloc.get_traced_memory()[1] - 2 * 20 * RATE * 8  # less what `run` gathered
    tracemalloc.stop()
    assert peak < 5e6


def test_a_ten_minute_track_plays_to_its_end_in_under_ten_megabytes(tmp_path):
    second = np.tile(tone(441, rate=44_100)[:, np.newaxis], 2)
    with soundfile.SoundFile(tmp_path / "song.flac", "w", 44_100, 2) as file:
        for _ in range(600):
            file.write(second)
    audio = Audio.offline()
    tracemalloc.start()
    try:
        audio.register("song", tmp_path / "song.flac")
        handle = audio.play("song")
        peaks = [audio.render(RATE).max() for _ in range(600)]
        memory = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peaks == pytest.approx([0.25] * 600, abs=0.01)
    assert (settled(audio), handle.active) == ((0, 0), False)
    assert memory < 10e6 - 2**22  # the ring is C's, so it is not traced: at most 2**19 frames


def test_streams_past_the_limit_are_refused_until_one_ends(tmp_path):
    audio = Audio.offline(max_voices=100)
    audio.register("song", written(tmp_path / "song.wav", noise(1)), stream=True)
    handles = [audio.play("song") for _ in range(65)]
    assert handles[-1].reason == "64 sounds are already streaming"
    handles[0].stop()
    run(audio, 0.02)
    assert audio.play("song")


def test_after_preload_a_play_opens_no_file(tmp_path):
    audio, opened, watching = Audio.offline(), [], [True]
    paths = [
        written(tmp_path / name, noise(seconds)) for name, seconds in (("a.ogg", 1), ("b.flac", 12))
    ]
    for path in paths:
        audio.register(path.stem, path)
    assert audio.assets() == paths
    preload = audio.preload()
    assert preload.wait(30)
    assert (preload.progress, preload.done, preload.errors) == (1, True, [])
    for path in paths:
        path.unlink()
    sys.addaudithook(lambda event, details: watching and event == "open" and opened.append(details))
    audio.play("a", pan=-1)
    audio.play("b", pan=1)
    output = audio.render(4800)
    watching.clear()
    assert output.any(axis=0).all()
    assert opened == []


def test_a_glob_is_a_pool_and_a_path_plays_with_no_name(tmp_path):
    paths = {written(tmp_path / f"step_{number}.wav", noise(0.1)) for number in range(3)}
    audio = Audio.offline()
    audio.register("step", tmp_path.glob("step_*.wav"))
    assert set(audio.assets()) == paths
    assert audio.play(paths.pop())
    assert audio.render(4_800).any()
    assert audio.names == ["step"]
    with pytest.raises(OomphError, match=r"unknown sound .*step_3\.wav"):
        audio.play(tmp_path / "step_3.wav")


def test_with_nothing_playing_update_does_no_work_for_each_registered_sound():
    def steps_of_an_update(sounds):
        audio, steps, tracer = Audio.offline(), [], sys.gettrace()
        for number in range(sounds):
            audio.register(str(number), [0.25] * 10, cues={"top": 0}, duck={"music": 0.5})
            audio.play(str(number), at=(1, 0, 0))
        run(audio, 1)

        def count(*step):
            steps.append(step)
            return count

        sys.settrace(count)
        try:
            audio.update(1 / 60)
        finally:
            sys.settrace(tracer)
        return len(steps)

    assert 0 < steps_of_an_update(300) == steps_of_an_update(0)


def test_preload_collects_every_failure_and_loads_the_rest(tmp_path):
    audio = Audio.offline()
    for name in "abc":
        audio.register(name, written(tmp_path / f"{name}.wav", noise(0.1)), stream=name == "c")
    (tmp_path / "a.wav").unlink()
    (tmp_path / "c.wav").write_bytes(b"")
    preload = audio.preload()
    preload.wait(30)
    assert [str(error)[:9] for error in preload.errors] == ["sound 'a'", "sound 'c'"]
    with pytest.raises(OomphError, match="does not exist"):
        audio.play("a")
    assert audio.play("b")
    assert audio.active_count == 1


@pytest.fixture
def slow_disk(monkeypatch):
    """Files do not open, off the game's thread, until the list that this gives is emptied."""
    import threading

    stalled, real_open = [True], soundfile.SoundFile.__init__

    def slow_open(self, file, *arguments, **options):
        while stalled and "slow" in str(file) and threading.current_thread().daemon:
            time.sleep(0.005)
        real_open(self, file, *arguments, **options)

    monkeypatch.setattr(soundfile.SoundFile, "__init__", slow_open)
    yield stalled
    stalled.clear()


def test_layers_start_without_a_late_stem_which_then_joins_in_phase(tmp_path, slow_disk):
    samples = np.round(tone(220, 3)[:, None] * 2**12) / 2**15
    stems = {
        "prompt": written(tmp_path / "a.wav", samples, RATE),
        "late": written(tmp_path / "slow.wav", -samples, RATE),
    }
    with Audio(max_voices=8) as audio:
        audio.play_layers(stems, load_timeout=0.2)
        assert audio.active_count == 0
        wait_until(lambda: audio.bus_level("music") > 0.01, "the prompt stem")
        with pytest.warns(OomphWarning, match="not ready after 0.2 s: .*'late'"):
            audio.update(0.2)
        slow_disk.clear()
        wait_until(lambda: audio.bus_level("music") < 0.001, "the stems to cancel")
        assert audio.active_count == 2


BANK = """format = 1
[sounds.punch]
file = ["sfx/a.wav", 'SFX\\B.wav']
Priority = 3
speed = [1, 1.0]
volume = 2
bus = "UI"
[responses.left_to_feel]
handlers = []
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "sfx").mkdir()
    for name in ("a.wav", "b.wav"):
        written(tmp_path / "sfx" / name, np.full((RATE, 1), 0.125), RATE)
    return tmp_path


def test_a_bank_loads_as_people_type_it_with_paths_from_its_own_folder(folder):
    (folder / "bank.toml").write_bytes(BANK.replace("\n", "\r\n").encode("utf-8-sig"))
    audio = Audio.offline()
    audio.load(folder / "bank.toml")
    audio.play("punch")
    assert settled(audio) == (0.25, 0.25)
    assert [(voice.bus, voice.priority) for voice in audio.snapshot().voices] == [("ui", 3)]
    assert audio.duration("punch") == 1


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('file = "sfx/a.wav"\nvolum = 1', r"sounds\.bad.*volum.*did you mean 'volume'"),
        ('file = "sfx/a.wav"\nbus = "musci"', r"sounds\.bad.*did you mean 'music'"),
        ('file = "sfx/a.wav"\nrolloff = "liner"', r"sounds\.bad\.rolloff.*did you mean 'linear'"),
        ('file = "sfx/a.wav"\npriority = 9', r"sounds\.bad\.priority"),
        ('file = "sfx/a.wav"\nvolume = nan', r"sounds\.bad\.volume"),
        ('file = "sfx/aa.wav"', r"sounds\.bad\.file.*did you mean '.*a\.wav'"),
        ('file = "bank.toml"', r"sounds\.bad\.file"),
        ("loop = true", r"sounds\.bad.*file"),
    ],
)
def test_a_bank_with_a_mistake_names_it_and_loads_nothing(folder, entry, message):
    (folder / "bank.toml").write_text(f"{BANK}[sounds.bad]\n{entry}\n")
    audio = Audio.offline()
    with pytest.raises(OomphError, match=r"bank\.toml: .*" + message):
        audio.load(folder / "bank.toml")
    assert audio.names == []
