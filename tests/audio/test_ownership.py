"""An `Audio` that is dropped closes, and those who share one do not disturb each other."""

import gc
import os
import threading
from pathlib import Path

import pytest
import soundfile
from support.pulse import wait_until
from support.waves import RATE, constant, run, tone

from oomph import Audio, Feel, Settings, SoundEnded


class Scene:
    """It refers to its audio, and the audio to it in every way that it can."""

    def __init__(self, audio, file, settings):
        self.audio, self.x, self.y = audio, 1, 2
        audio.register("song", file, stream=True, loop=True)
        audio.register("hum", constant(), loop=True, duck={"music": 0.5})
        audio.on(SoundEnded, self.ignore)
        audio.bind_settings(settings)
        audio.occlusion = self.ignore
        audio.reverb_zone(self.ignore, "cave")
        audio.play_music("song")
        audio.speak("song")
        audio.soundscape(bed="song")
        audio.duck("sfx", 0.5, owner=self)
        self.handle = audio.play("hum", follow=self, exempt=self, occlusion=True)
        audio.update(0.01)

    def ignore(self, *_):
        return 0


@pytest.fixture
def song(tmp_path, monkeypatch):
    monkeypatch.setenv("OOMPH_BACKEND", "null")
    with soundfile.SoundFile(tmp_path / "song.ogg", "w", RATE, 1) as file:
        for _ in range(20):  # one long write overflows the encoder's stack on Windows
            file.write(tone(440, 1))
    return tmp_path / "song.ogg"


def open_files():
    links = Path("/proc/self/fd").glob("*") if os.name == "posix" else ()  # Wine shows it too
    return {os.path.realpath(each) for each in links}


@pytest.mark.parametrize("make", [lambda: Audio(max_voices=8), Audio.offline])
def test_a_dropped_audio_leaves_no_thread_file_or_memory(song, make):
    threads, settings = set(threading.enumerate()), Settings(path=song.with_name("settings.toml"))
    for _ in range(3):
        Scene(make(), song, settings)

    def is_clean():
        gc.collect()
        return set(threading.enumerate()) <= threads and str(song) not in open_files()

    wait_until(is_clean, "the threads and the files to go")
    gc.collect()
    assert not [each for each in gc.get_objects() if type(each) is Scene]


@pytest.mark.parametrize("make", [lambda: Audio(max_voices=8), Audio.offline])
def test_a_handle_does_not_keep_its_audio_playing(song, make):
    audio = make()
    handle, duck = audio.play(song, loop=True), audio.duck("sfx", 0.5)
    del audio
    wait_until(lambda: not (handle.active or duck.active), "the sound to end")
    wait_until(lambda: str(song) not in open_files(), "its file to be closed")
    handle.seek(1)


def test_a_pause_of_the_game_reaches_every_bus_but_those_of_music_and_ui():
    feel = Feel(audio=Audio.offline())
    audio, levels = feel.audio, {"weapons": 1, "guns": 2, "late": 4, "stems": 8, "menu": 16}
    for bus, parent in ("weapons", None), ("guns", "weapons"), ("stems", "music"), ("menu", "ui"):
        audio.add_bus(bus, parent=parent)
    feel.paused = True
    audio.add_bus("late")
    audio.register("hum", constant(0.01), loop=True)
    for bus, level in levels.items():
        audio.play("hum", bus=bus, volume=level)

    def level():
        return round(run(audio, 0.1)[-1, 0] * 100)

    assert level() == 8 + 16
    assert set(feel.paused_buses) == {"sfx", "ambient", "voice", "weapons", "guns", "late"}
    audio.play("hum", bus="guns", pausable=False, volume=0.5)
    audio.play("hum", bus="weapons", pausable=False, volume=0.5)
    audio.add_bus("late", parent="ui")
    assert level() == 8 + 16 + 4 + 1
    feel.paused_buses = ["music"]
    assert level() == 32 - 8
    feel.paused = False
    assert level() == 32
