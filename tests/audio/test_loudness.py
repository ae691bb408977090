"""`loudness` on sounds and buses, and night mode, measured on what the mixer renders."""

import re
import subprocess

import numpy as np
import pytest
import soundfile
from scipy import signal
from support.needs import program

from oomph import Audio, By, Feel, Music, OomphError, Settings, Synth, dsp, net, testing
from oomph.audio.sounds.clip import Clip
from oomph.core import threads

RATE = 48_000


def tone(lufs, seconds=1.0, hertz=1000):
    """ITU-R BS.1770: in both channels, a tone near 1 kHz has the loudness of its peak."""
    wave = np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)
    return (10 ** (lufs / 20) * wave).astype(np.float32)


def heard(audio, seconds=0.5, hertz=1000):
    """The dB of one tone in the output, once any glide is over."""
    audio.update(0.01)
    samples = audio.render(round(seconds * RATE))[-RATE // 4 :, 0]
    return 20 * np.log10(abs(np.fft.rfft(samples)[hertz // 4]) * 8 / RATE + 1e-12)


def near(level, within=0.15):
    return pytest.approx(level, abs=within)


def by_ffmpeg(samples):
    options = f"-nostats -f f32le -ar {RATE} -ac 2 -i - -af ebur128 -f null -".split()
    command = [program("ffmpeg"), *options]
    log = subprocess.run(command, input=samples.tobytes(), capture_output=True, check=True).stderr
    return float(re.findall(rb"I: +(\S+) LUFS", log)[-1])


@pytest.fixture
def audio():
    with Audio.offline(seed=1) as made:
        yield made


@pytest.mark.parametrize(
    ("rate", "channels", "band", "gain"),
    [(44_100, 2, (25, 90), 1.0), (22_050, 1, (3000, 6000), 0.03), (48_000, 2, (80, 16_000), 0.3)],
)
def test_files_reach_their_target_by_ffmpegs_meter(audio, tmp_path, rate, channels, band, gain):
    noise = np.random.default_rng(1).normal(size=(3 * rate, channels))
    noise = signal.sosfilt(signal.butter(4, band, "band", fs=rate, output="sos"), noise, axis=0)
    noise[rate : 2 * rate] *= 0.01  # a pause, which the gate leaves out
    soundfile.write(tmp_path / "a.wav", gain * noise, rate, "FLOAT")
    audio.register("a", tmp_path / "a.wav", loudness=-24, resample="sinc")
    audio.play("a")
    assert by_ffmpeg(audio.render(3 * RATE)) == near(-24, 0.3)


@pytest.mark.parametrize("level", [-6, -38])
@pytest.mark.parametrize(
    ("play", "target"),
    [
        (Audio.play, -21),
        (Audio.speak, -18),
        (Audio.play_music, -26),
        (lambda audio, name: audio.play(name, bus="ambient"), -31),
        (lambda audio, name: audio.play(name, bus="menus"), -26),
        (lambda audio, name: audio.play(name, bus="own"), -21),
    ],
)
def test_auto_is_the_level_of_the_role_of_the_bus_that_it_plays_on(audio, level, play, target):
    audio.add_bus("menus", parent="ui")
    audio.add_bus("own")
    audio.register("a", tone(level, 4), loudness="auto")
    play(audio, "a")
    assert heard(audio, 3) == near(target)


@pytest.mark.parametrize(
    ("master", "bus", "own", "expected"),
    [
        (None, None, None, -10),
        ("auto", None, None, -21),
        ("auto", "off", None, -10),
        ("auto", "off", "auto", -21),
        (-30, None, None, -30),
        (None, -16, "auto", -16),
        (None, -16, "off", -10),
        (None, "auto", -14, -14),
    ],
)
def test_the_nearest_that_says_wins_and_volume_comes_on_top(audio, master, bus, own, expected):
    audio.register("a", tone(-10), loudness=own, volume="-3 dB")
    audio.add_bus("master", loudness=master)
    audio.add_bus("sfx", loudness=bus)
    audio.play("a", volume="-2 dB")
    assert heard(audio) == near(expected - 5)


def test_a_volume_that_follows_a_parameter_keeps_the_level(audio):
    volume = By("x", [[0, 1], [1, 0.5]])
    audio.register("a", tone(-40), loudness="auto", loop=True, volume=volume)
    audio.params["x"] = 0
    audio.play("a").set_volume(0.5)
    audio.params["x"] = 1
    assert heard(audio) == near(-21 - 12.04)


def test_variations_keep_their_balance(audio):
    audio.register("a", [tone(-8, 0.5), tone(-14, 0.5), tone(-200, 0.5)], loudness="auto")
    levels = {round(heard(audio)) for _ in range(12) if audio.play("a")}
    assert sorted(level for level in levels if level > -100) == [-24, -18]


@pytest.mark.parametrize("as_music", [False, True])
def test_stems_keep_their_balance_and_together_have_the_level(audio, as_music):
    audio.add_bus("music", loudness="auto")
    audio.register("loud", tone(-10))
    audio.register("soft", tone(-16, 0.5, 900))
    audio.register_music("song", Music(layers={"loud": 1, "soft": 1}))
    audio.play_music("song") if as_music else audio.play_layers({"a": "loud", "b": "soft"})
    assert heard(audio, 3) - heard(audio, 1, 900) == near(6)
    assert audio.snapshot().loudness == near(-26)


def test_an_intro_keeps_its_balance_with_the_loop_and_each_track_is_levelled(audio):
    audio.add_bus("music", loudness="auto")
    for name, level in ("intro", -16), ("one", -10), ("two", -35):
        audio.register(name, tone(level))
    audio.register_music("song", Music(intro="intro", tracks=["one", "two"]))
    audio.play_music("song")
    assert [heard(audio, seconds) for seconds in (0.8, 1, 1)] == near([-32, -26, -26])


@pytest.mark.parametrize(("level", "expected"), [(-65, -65), (-55, -55 + 24.08)])
def test_silence_is_not_boosted_and_nothing_by_over_24_db(audio, level, expected):
    audio.register("a", tone(level), loudness="auto")
    audio.play("a")
    assert heard(audio) == near(expected)


@pytest.mark.parametrize(
    ("loop", "expected"), [(False, -21), (True, -34 + 20 * np.log10(0.94 / 0.5))]
)
def test_a_peak_is_limited_in_the_sound_and_never_pushed_into_the_mixs_limiter(
    audio, loop, expected
):
    spiky = tone(-34)
    spiky[2000] = 0.5
    audio.register("a", spiky, loudness="auto", loop=loop)
    for _ in range(2):
        audio.play("a")
        assert audio.render(4800).max() == near(0.94, 0.005)
        assert heard(audio) == near(expected, 0.3)
        audio.stop_all()
        audio.render(480)


def test_levelling_does_not_decide_which_voice_gives_way():
    with Audio.offline(max_voices=1) as audio:
        audio.register("faint", tone(-40), loudness="auto", loop=True)
        audio.register("loud", tone(-3, hertz=1008), loudness="auto")
        audio.play("faint")
        assert audio.play("loud")
        assert heard(audio, hertz=1008) == near(-21)


@pytest.mark.parametrize(
    "start",
    [
        lambda audio: audio.play("hum"),
        lambda audio: audio.play_music("song"),
        lambda audio: audio.play_layers({"a": "hum", "b": "other"}),
    ],
)
def test_what_is_playing_follows_each_reload_as_a_fresh_start_would(audio, tmp_path, start):
    for name, level, hertz in ("a", -10, 1000), ("b", -35, 1000), ("c", -8, 500), ("d", -30, 500):
        soundfile.write(tmp_path / f"{name}.wav", tone(level, 0.5, hertz), RATE, "FLOAT")
    file, chance = tmp_path / "feel.toml", np.random.default_rng(3)

    def write():
        own, bus = chance.choice(["", "", 'loudness = "auto"', "loudness = -30"], 2)
        hum, other, route = map(chance.choice, (["a", "b"], ["c", "d"], ["sfx", "ambient"]))
        file.write_text(
            f'music.song.layers = {{ hum = 1, other = 1 }}\nsounds.other.file = "{other}.wav"\n'
            f"[buses.master]\n{bus}\n"
            f'[sounds.hum]\nfile = "{hum}.wav"\nloop = true\nbus = "{route}"\n{own}'
        )

    write()
    audio.load(file)
    start(audio)
    for _ in range(15):
        write()
        audio.load(file)
        with Audio.offline() as fresh:
            fresh.load(file)
            start(fresh)
            assert heard(audio, 2.5) == near(heard(fresh, 2.5), 0.01), file.read_text()


def test_each_player_makes_and_levels_what_the_server_plays_however_late_they_join(tmp_path):
    soundfile.write(tmp_path / "a.wav", tone(-6), RATE, "FLOAT")
    (file := tmp_path / "feel.toml").write_text(
        'buses.master.loudness = "auto"\nsounds.song.file = "a.wav"\n'
        "[sounds.hum]\nloop = true\nloudness = -30\n"
        'synth = { kind = "tone", wave = "sine", pitch = 500, sustain = 4 }\n'
        '[responses.scene]\nreplication = "server"\nhandlers = [\n'
        '{ type = "music", name = "song" }, { type = "sound", name = "hum", placed = false }]'
    )
    host = testing.offline()
    host.load(file)
    server = net.Server(feel=host)
    host.play("scene")
    host.update(0.1)
    player = testing.offline()
    player.load(file)
    client = net.Client(feel=player)
    server.connect("late", client.receive)
    player.update(0.01)
    assert [heard(player.audio, 2.5), heard(player.audio, 0.5, 500)] == near([-26, -29.3], 0.3)


@pytest.mark.parametrize("late", [0, 2])
def test_a_stream_is_measured_on_a_thread_and_glides_to_its_level(tmp_path, monkeypatch, late):
    soundfile.write(tmp_path / "a.wav", tone(-24, 12), RATE, "FLOAT")
    may_go, done, measure = threads.Event(), threads.Event(), Clip.measure

    def slowly(clip, **keywords):
        assert may_go.wait(60)  # which only the game's thread sets
        measure(clip, **keywords)
        done.set()

    monkeypatch.setattr(Clip, "measure", slowly)
    with Audio.offline() as audio:
        audio.register("a", tmp_path / "a.wav", loudness="auto", bus="music")
        monkeypatch.setattr(audio._engine.factory.leveller, "_may_stall", False)
        audio.play("a")
        levels = []
        for frame in range(450):
            if frame == late * 50:
                may_go.set()
                assert done.wait(60)
            audio.update(0.02)
            levels.append(20 * np.log10(audio.render(960).max()))
    assert max(levels) == near(-26)
    if late:
        assert np.abs(np.diff(levels[1:])).max() < 0.05
    assert levels[-1 if late else 12] == near(-26)


def test_preload_measures_so_that_no_play_has_to(audio, tmp_path, monkeypatch):
    soundfile.write(tmp_path / "a.wav", tone(-10, 11), RATE)
    audio.add_bus("music", loudness="auto")
    audio.register("a", tmp_path / "a.wav")
    assert audio.preload().wait(60)
    monkeypatch.delattr(Clip, "measure")
    audio.play_music("a")
    assert heard(audio, 3) == near(-26)


@pytest.mark.parametrize("name", ["oomph:land", "step"])
def test_presets_and_synths_keep_their_weight_on_a_levelled_bus(name):
    def peak(loudness):
        audio = Feel(audio=Audio.offline()).audio
        audio.add_bus("sfx", loudness=loudness)
        audio.register("step", Synth("step"))
        audio.play(name, seed=1)
        return 20 * np.log10(audio.render(9600).max())

    assert [peak("auto"), peak(-27)] == near([peak(None), peak(None) - 6], 0.01)


def test_a_synth_that_says_its_own_loudness_has_it(audio):
    audio.register("a", Synth("blip"), loudness=-18)
    audio.play("a")
    assert by_ffmpeg(audio.render(RATE * 2 // 5)) == near(-18, 0.3)


@pytest.mark.parametrize("wrong", ["loud", 16, -51, True, By("x", [[0, -20], [1, -10]])])
def test_a_wrong_loudness_is_refused(audio, wrong):
    with pytest.raises(OomphError, match="loudness"):
        audio.register("a", tone(-10), loudness=wrong)


def test_night_narrows_the_range_whatever_the_players_volume(audio, tmp_path):
    def levels():
        found = []
        for level in -50, -21, -3:
            audio.register("a", tone(level, 2))
            audio.play("a")
            found.append(heard(audio, 2))
        return found

    settings = Settings(path=tmp_path / "settings.toml")
    audio.bind_settings(settings)
    settings["night"] = True
    assert levels() == near([-40, -21, -15], 0.5)
    settings["volume.master"] = 0.5
    assert levels() == near([-46, -27, -21], 0.5)
    settings.reset()
    assert levels() == near([-50, -21, -3])


def test_night_comes_and_goes_smoothly_beside_all_of_the_games_own_effects(audio):
    audio.register("a", tone(-3), loop=True)
    audio.play("a")
    audio.set_bus_effects("master", [dsp.Equalizer()] * 8)
    blocks = [audio.render(RATE // 2)]
    audio.night = True
    blocks.append(audio.render(RATE // 2))
    audio.set_bus_effects("master", [dsp.Equalizer()] * 7)
    assert audio.night
    blocks.append(audio.render(RATE // 2))
    audio.night = False
    blocks.append(audio.render(RATE // 2))
    assert [20 * np.log10(block[-480:].max()) for block in blocks] == near([-3, -15, -15, -3], 0.5)
    assert np.abs(np.diff(np.concatenate(blocks)[4800:, 0], 2)).max() < 0.015


@pytest.mark.parametrize("seconds", [0.01, 0.1, 0.25])
@pytest.mark.parametrize("how", ["sound", "play", "music"])
def test_a_short_loop_is_levelled_as_it_repeats(audio, seconds, how):
    audio.register("hum", tone(-3, seconds), loudness=-24, loop=how == "sound")
    audio.play("hum", loop=False, volume=0)  # alone, it needs more gain
    if how == "music":
        audio.play_music("hum", crossfade=0)
    else:
        audio.play("hum", loop=how == "play" or None)
    assert heard(audio) == near(-24)
