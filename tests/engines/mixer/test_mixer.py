"""The stand-in for pygame.mixer: against the real one, and on rendered samples."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest
import soundfile
from support.stand_in import cut_flac, file_of, left_of, tracker_module
from support.waves import DECLICK, DELAY, RATE, largest_step, run, settled, tone

from oomph import Audio, OomphError, Space
from oomph.engines.pygame import attach


@pytest.fixture
def level(mixer, audio):
    return mixer.Sound(array=np.full(RATE, 0.25, np.float32))


def test_the_same_script_gives_the_same_results_as_pygame(tmp_path):
    soundfile.write(tmp_path / "short.wav", tone(440, 0.05, rate=44_100), 44_100)
    soundfile.write(tmp_path / "silence.wav", np.zeros(2_205), 22_050)
    with soundfile.SoundFile(tmp_path / "long.ogg", "w", 44_100, 1) as file:
        file.title, file.artist = "Théme", "Nobody"
        for _ in range(20):  # one long write overflows the encoder's stack on Windows
            file.write(tone(440, 1, rate=44_100))
    (tmp_path / "text.wav").write_text("This is no sound. " * 20)
    (tmp_path / "cut.flac").write_bytes(cut_flac())
    (tmp_path / "song.mod").write_bytes(tracker_module())
    script = Path(__file__).with_name("script.py")
    options = {"cwd": tmp_path, "stdout": subprocess.PIPE, "text": True}
    runs = [
        subprocess.Popen([sys.executable, script, who], **options) for who in ("pygame", "oomph")
    ]
    outputs = [each.communicate(timeout=120)[0] for each in runs]
    assert [each.returncode for each in runs] == [0, 0]
    real, stand_in = (json.loads(output.splitlines()[-1]) for output in outputs)
    assert list(stand_in.items()) == list(real.items())
    assert real["natural end"][1], "an end event must really have come"


def test_every_public_name_of_pygame_is_there(mixer):
    real = pygame.mixer
    pairs = [(real, mixer), (real.music, mixer.music)]
    for theirs, ours in [*pairs, (real.Sound, mixer.Sound), (real.Channel, mixer.Channel)]:
        assert {name for name in dir(theirs) if name[0] != "_"} <= set(dir(ours))


LEVELS = """
import sys, time, numpy, pygame
pygame.mixer.init(48_000, -16, 2, allowedchanges=0)
sound = pygame.mixer.Sound(array=numpy.full((4_800, 2), 8_192, "i2"))
channel = sound.play(-1)
{calls}
size = lambda: __import__("os").path.getsize("mix.raw")
wanted = size() + 32_768
while size() < wanted:
    time.sleep(0.01)
pygame.mixer.quit()  # or Windows keeps the file locked
print(*numpy.fromfile("mix.raw", "i2", 2, offset=wanted // 4 * 4 - 4) / 32_768)
"""


@pytest.mark.parametrize(
    "calls",
    [
        "sound.set_volume(0.6); channel.set_volume(0.5)",
        "channel.set_volume(0.5); channel.set_volume(0.2, 0.9)",
        "channel.set_volume(0, 1); channel.set_volume(0.5)",
        "channel.set_source_location(45, 100)",
        "channel.set_source_location(-120, 0)",
    ],
)
def test_each_ear_is_as_loud_as_in_pygame(mixer, audio, level, tmp_path, calls):
    disk = os.environ | {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": "mix.raw"}
    program = [sys.executable, "-c", LEVELS.format(calls=calls)]
    output = subprocess.check_output(program, cwd=tmp_path, env=disk, text=True, timeout=60)
    exec(calls, {"sound": level, "channel": level.play(-1)})
    assert settled(audio) == pytest.approx([float(side) for side in output.split()[-2:]], abs=0.004)


def test_loops_play_that_many_more_times(mixer, audio):
    once = tone(440, 0.1)
    mixer.Sound(file_of(once)).play(loops=2)
    left = left_of(audio, 0.5)
    np.testing.assert_allclose(left[: 3 * len(once)], np.tile(once, 3), atol=1e-6)
    assert not left[3 * len(once) :].any()


def test_maxtime_and_fades_end_on_time_without_a_click(mixer, audio, level):
    level.play(-1, maxtime=180, fade_ms=20)
    left = left_of(audio, 0.3)
    assert np.flatnonzero(left)[-1] == pytest.approx(0.18 * RATE, abs=3)
    assert left[RATE // 100] == pytest.approx(0.125, abs=0.01)
    assert largest_step(left) < 2 * 0.25 / DECLICK


def test_a_fadeout_that_is_asked_for_on_every_frame_still_ends(mixer, audio, level):
    level.play(-1)
    settled(audio)
    blocks = []
    for _ in range(11):
        level.fadeout(200)
        blocks.append(run(audio, 0.02))
    assert np.vstack(blocks)[RATE // 10 + DELAY, 0] == pytest.approx(0.125, abs=0.01)
    assert not mixer.get_busy()


@pytest.mark.parametrize("kind", ["channel", "music"])
def test_a_queued_sound_follows_with_no_gap(mixer, audio, kind):
    whole = tone(440, 0.4)
    first, second = file_of(whole[:7_001]), file_of(whole[7_001:])
    if kind == "music":
        mixer.music.load(first)
        mixer.music.play()
        mixer.music.queue(second)
    else:
        mixer.Sound(first).play().queue(mixer.Sound(second))
    np.testing.assert_allclose(left_of(audio, 0.5)[: len(whole)], whole, atol=1e-6)


def test_a_queued_sound_waits_through_a_pause_and_is_dropped_by_stop(mixer, audio, level):
    channel = mixer.Sound(array=np.full(RATE // 10, -0.25, np.float32)).play()
    channel.queue(level)
    run(audio, 0.04)
    channel.pause()
    assert not left_of(audio, 0.4)[DECLICK:].any()
    channel.unpause()
    resumed = left_of(audio, 0.2)[DECLICK:]
    assert set(resumed) == {-0.25, 0.25}
    channel.queue(level)
    channel.stop()
    assert not left_of(audio, 1.5)[DECLICK:].any()


def test_music_repeats_seeks_and_counts_its_time(mixer, audio):
    ramp = np.linspace(0, 0.5, RATE, endpoint=False)
    mixer.music.load(file_of(ramp, "FLAC", "PCM_24"))
    mixer.music.play(loops=2, start=0.5)
    assert left_of(audio, 0.6)[[0, RATE // 2]] == pytest.approx([0.25, 0], abs=1e-4)
    mixer.music.pause()
    run(audio, 1)
    mixer.music.unpause()
    assert mixer.music.get_pos() == 600
    mixer.music.set_pos(0.8)
    left = left_of(audio, 0.4)
    assert left[RATE // 10] == pytest.approx(0.45, abs=1e-3)
    assert not left[RATE // 5 + 10 :].any()
    assert mixer.music.get_pos() == -1


def test_speed_changes_the_pitch(mixer, audio):
    def pitch():
        return abs(np.fft.rfft(run(audio, 0.2)[:, 0])).argmax() * 5

    channel = mixer.Sound(file_of(tone(440))).play(-1, speed=2)
    assert pitch() == 880
    channel.set_speed(0.5)
    assert pitch() == 220
    channel.stop()
    mixer.music.load(file_of(tone(440)))
    mixer.music.set_speed(1.5)
    mixer.music.play()
    assert pitch() == 660


def test_sounds_and_music_play_on_buses(mixer, audio, level):
    level.play(-1)
    level.play(-1, bus="ui")
    mixer.music.load(file_of(np.full(RATE, 0.125)))
    mixer.music.play(-1)
    mixer.get_audio().set_bus_volume("sfx", 0)
    assert settled(audio)[0] == pytest.approx(0.375)
    audio.duck("music", 0)
    assert settled(audio)[0] == pytest.approx(0.25)
    with pytest.raises(OomphError, match="did you mean 'ui'"):
        level.play(bus="uii")


def test_channels_are_never_evicted_or_refused_by_the_voice_budget(mixer, audio, level):
    mixer.set_num_channels(40)
    audio.max_voices = 2
    level.set_volume(1 / 32)
    assert all(level.play(-1) for _ in range(40))
    audio.register("hush", np.zeros(RATE), priority=4)
    for _ in range(100):
        audio.play("hush")
    assert settled(audio)[0] == pytest.approx(40 / 32 * 0.25)


def test_stopping_everything_on_the_audio_frees_the_channels_and_their_queues(mixer, audio, level):
    level.play().queue(level)
    audio.stop_all()
    assert not mixer.get_busy()
    assert not run(audio, 1.2).any()


def test_raw_samples_are_converted_to_the_format_of_the_mixer(mixer):
    mixer.init(22_050, -16, 2, audio=Audio.offline())
    raw = np.frombuffer(mixer.Sound(file_of(tone(440))).get_raw(), np.int16).reshape(-1, 2)
    np.testing.assert_allclose(raw[50:-50, 1] / 2**15, tone(440, rate=22_050)[50:-50], atol=1e-3)


def test_pygame_init_is_enough_and_attach_shares_one_audio(mixer):
    pygame.init()
    sound = mixer.Sound(file_of(tone(440, 20)))
    feel = attach(pygame.Surface((64, 64)))
    assert feel.audio is mixer.get_audio()
    feel.close()
    mixer.quit()
    mixer.init()
    assert sound.play()
    assert feel.audio.active_count == 1
    feel.audio.close()


def test_it_can_take_the_place_of_the_real_module(mixer, monkeypatch):
    version = pygame.mixer.get_sdl_mixer_version()
    monkeypatch.setattr(pygame, "mixer", mixer)
    pygame.init()
    assert pygame.mixer.Sound(file_of(tone(440, 20))).play().get_busy()
    assert pygame.mixer.get_sdl_mixer_version() == version
    pygame.quit()
    assert mixer.get_init() is None


def test_the_audio_given_to_attach_is_the_one_that_plays(mixer):
    with Audio.offline(space=Space.SCREEN) as audio, attach(pygame.Surface((64, 64)), audio=audio):
        mixer.init(RATE, 32, 1)
        mixer.Sound(array=np.full(RATE, 0.25)).play()
        assert settled(audio) == (0.25, 0.25)


@pytest.mark.parametrize("maker", ["pygame", "stand-in"])
def test_audio_plays_and_registers_a_pygame_sound(mixer, maker):
    module = mixer if maker == "stand-in" else pygame.mixer
    module.init(22_050, -16, 2, allowedchanges=0)
    sound = module.Sound(array=np.tile(np.array([8_192, -4_096], np.int16), (22_050, 1)))
    with Audio.offline() as audio:
        audio.play(sound)
        assert settled(audio) == pytest.approx((0.25, -0.125))
        audio.stop_all()
        sound.set_volume(0.5)
        audio.play(sound, distance=20)
        assert settled(audio) == pytest.approx((0.0625, -0.03125))
        audio.stop_all()
        audio.register("old", sound)
        audio.play("old")
        assert settled(audio) == pytest.approx((0.125, -0.0625))
        assert audio.duration("old") == 1


def test_the_real_mixers_sounds_play_on_a_channel(mixer, audio):
    pygame.mixer.init(22_050, -16, 1, allowedchanges=0)
    mixer.Channel(0).play(pygame.sndarray.make_sound(np.full(22_050, 8_192, np.int16)))
    assert settled(audio) == pytest.approx((0.25, 0.25))


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(
    ("size", "edit", "level"),
    [
        (8, 96, -0.25),
        (-8, -32, -0.25),
        (16, 40_961, 8_193 / 2**15),
        (-16, -8_193, -8_193 / 2**15),
        (32, 1e-6, 1e-6),
    ],
)
def test_raw_samples_come_back_exactly_and_an_edit_is_heard(mixer, size, edit, level, channels):
    with Audio.offline(space=Space.SCREEN) as audio:
        mixer.init(RATE, size, channels, audio=audio)
        data = bytes(2**16) if size == 32 else np.arange(2**16, dtype=np.uint16).tobytes()
        sound = mixer.Sound(buffer=data)
        assert sound.copy().get_raw() == sound.get_raw() == data
        sound.play(loops=-1)
        np.asarray(sound)[:] = edit
        assert run(audio, 0.5)[-1] == pytest.approx(level, rel=1e-6)


def test_a_game_that_took_the_audio_first_can_still_attach_to_a_small_picture(mixer):
    mixer.init()
    with mixer.get_audio() as audio:
        assert attach(pygame.Surface((320, 180), 0, 32), quality=1).audio is audio


@pytest.mark.parametrize(("zero", "one"), [(False, True), (np.int64(0), np.int64(1))])
def test_a_bool_or_a_numpy_integer_counts_as_a_number(mixer, audio, level, tmp_path, zero, one):
    soundfile.write(tmp_path / "level.wav", np.full(RATE // 10, 0.25), RATE)
    mixer.music.load(tmp_path / "level.wav")
    mixer.music.play(one, zero, one)
    level.play(zero, zero, one)
    heard = audio.render(RATE // 5)[:, 0]
    assert heard[[RATE // 20, -1]] == pytest.approx([0.5, 0.25], abs=0.01)
