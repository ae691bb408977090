"""Tracks, layers, cues and beats."""

import numpy as np
import pytest
import soundfile
from support.waves import DELAY, RATE, constant, events_of, heard, largest_step, noise, run, settled

from oomph import Audio, Beat, Cue, OomphError


@pytest.fixture
def audio():
    """Its two tracks are a constant on the left, and one on the right."""
    audio = Audio.offline()
    audio.register("left", np.outer(constant(0.5, 4), [1, 0]), bpm=120, cues={"drop": 3.25})
    audio.register("right", np.outer(constant(0.5, 4), [0, 1]), bpm=60)
    return audio


def test_music_loops_on_its_bus_and_asking_again_does_nothing(audio):
    handle = audio.play_music("left", volume=0.5)
    assert heard(audio, 1)[0, 0] == 0.25
    audio.set_bus_volume("music", 0.5)
    assert settled(audio, 9) == (0.125, 0)
    assert audio.play_music("left") is handle is audio.music
    audio.stop_music(fade=0.1)
    assert (settled(audio), audio.music) == ((0, 0), None)


def test_a_crossfade_keeps_its_power_for_two_seconds(audio):
    first = audio.play_music("left")
    audio.render(RATE)
    audio.play_music("right")
    output = heard(audio, 3 * RATE)
    assert np.allclose(np.hypot(*output.T), 0.5, atol=1e-4)
    assert output[RATE, 0] == pytest.approx(output[RATE, 1])
    assert not output[2 * RATE :, 0].any()
    assert not first.active


def test_changing_music_during_a_fade_is_smooth_and_leaves_one_track(audio):
    blocks = []
    for turn in range(20):
        audio.play_music(("left", "right")[turn % 2], crossfade=1)
        blocks.append(audio.render(4800))
    assert largest_step(np.concatenate(blocks)) < 1e-3
    assert (settled(audio, 2), audio.active_count) == ((0, 0.5), 1)


@pytest.mark.parametrize(
    ("when", "seconds"),
    [
        ({"quantize": "beat"}, 1),
        ({"quantize": "1/8"}, 0.75),
        ({"quantize": "bar"}, 2),
        ({"cue": "drop"}, 3.25),
    ],
)
def test_a_change_waits_for_its_moment_to_the_sample(audio, when, seconds):
    audio.play_music("left")
    before = audio.render(30_001)
    audio.play_music("right", crossfade=0, **when)
    output = np.concatenate([before, audio.render(4 * RATE)])[DELAY:]
    moment = round(seconds * RATE)
    assert np.flatnonzero(output[:, 1])[0] == moment
    assert output[moment, 0] == 0.5
    assert not output[moment + 240 :, 0].any()


def test_a_cue_that_has_passed_is_waited_for_in_the_next_pass(audio):
    audio.play_music("left")
    audio.render(round(3.5 * RATE))
    with pytest.raises(OomphError, match="did you mean 'drop'"):
        audio.play_music("right", cue="dorp")
    audio.play_music("right", crossfade=0, cue="drop")
    assert np.flatnonzero(heard(audio, 5 * RATE)[:, 1])[0] == 3.75 * RATE


def test_a_waiting_change_can_be_replaced(audio):
    audio.register("both", constant(0.125))
    audio.play_music("left")
    audio.render(1000)
    audio.play_music("right", crossfade=0, quantize="bar")
    audio.play_music("both", crossfade=0)
    assert (audio.render(3 * RATE)[400:] == 0.125).all()


@pytest.mark.parametrize("change", ["play_music", "stop_music"])
def test_asking_again_for_the_track_that_is_heard_calls_off_a_waiting_change(audio, change):
    first = audio.play_music("left")
    audio.render(RATE)
    getattr(audio, change)(*["right"] * (change == "play_music"), quantize="bar")
    audio.render(RATE // 2)
    assert audio.play_music("left", quantize="bar") is first is audio.music
    assert (audio.render(5 * RATE) == (0.5, 0)).all()
    assert (first.time, audio.active_count, audio.next_beat("bar")) == (2.5, 1, 8)
    audio.stop_music(fade=0.1)
    assert settled(audio) == (0, 0)


def test_a_waiting_change_that_is_put_off_leaves_no_gap(audio):
    audio.register("both", constant(0.125))
    audio.play_music("left")
    audio.render(RATE)
    audio.play_music("right", crossfade=0, quantize="bar")
    audio.play_music("both", crossfade=0, cue="drop")
    output, moment = heard(audio, 3 * RATE), round(2.25 * RATE)
    assert (output[:moment] == (0.5, 0)).all()
    assert (output[moment + 240 :] == 0.125).all()


def test_a_game_that_keeps_changing_its_mind_does_not_pile_tracks_up(audio):
    blocks = []
    for turn in range(30):  # as a player dithers on the border of two regions
        audio.play_music(("left", "right")[turn % 2])
        blocks.append(audio.render(RATE // 10))
    assert np.concatenate(blocks).max() < 0.8  # unchecked, the copies reach the limiter


def test_a_sound_that_is_stopped_as_it_fades_in_gets_no_louder(audio):
    handle = audio.play("left", fade_in=2)
    reached = audio.render(RATE // 4)[-1, 0]
    handle.stop(fade=2)
    output = audio.render(3 * RATE)[:, 0]
    assert output.max() == pytest.approx(reached, abs=1e-3)
    assert output[RATE] == pytest.approx(reached / 2, abs=1e-3)


def test_beats_come_once_each_across_loops_and_a_change_of_track(audio):
    beats = events_of(audio, Beat)
    assert audio.next_beat() is None
    audio.play_music("left")
    run(audio, 4.7)
    assert (audio.next_beat(), audio.next_beat("1/16"), audio.next_beat("bar")) == (5, 4.75, 6)
    audio.play_music("right", quantize="bar")
    run(audio, 2.8)
    left = [("left", *divmod(beat % 8, 4)) for beat in range(12)]
    assert [(beat.sound, beat.bar, beat.beat) for beat in beats] == [
        *left,
        ("right", 0, 0),
        ("right", 0, 1),
    ]


@pytest.mark.parametrize("fps", [1, 50])
def test_each_cue_fires_once_a_pass_however_rare_the_updates(fps):
    audio = Audio.offline()
    audio.register(
        "loop", constant(seconds=0.2), loop=True, cues={"top": 0, "mid": 0.1, "end": 0.2}
    )
    cues = events_of(audio, Cue)
    handle = audio.play("loop")
    run(audio, 2, fps)
    assert [cue.name for cue in cues] == ["top", "mid", "end"] * 10
    assert (cues[1].sound, cues[1].handle, cues[1].time) == ("loop", handle, 0.1)


def test_a_sound_that_ended_between_updates_still_reports_its_cues():
    audio = Audio.offline()
    audio.register("shot", constant(seconds=0.1), cues={"bang": 0.05, "never": 5})
    cues = events_of(audio, Cue)
    audio.play("shot")
    run(audio, 1, fps=1)
    assert [cue.name for cue in cues] == ["bang"]


def test_a_seek_fires_nothing_that_it_skips():
    audio = Audio.offline()
    audio.register("song", constant(seconds=5), cues={"a": 0.1, "b": 1, "c": 2, "d": 3})
    cues = events_of(audio, Cue)
    handle = audio.play("song")
    audio.render(RATE // 2)
    handle.seek(2)
    audio.render(RATE // 2)
    handle.seek(0)
    run(audio, 0.5)
    assert [cue.name for cue in cues] == ["a", "c", "a"]


def test_a_callback_that_raises_does_not_lose_the_other_events():
    audio = Audio.offline()
    audio.register("song", constant(), cues={"a": 0, "b": 0.01})

    @audio.on(Cue)
    def fail(cue):
        raise KeyError(cue.name)

    cues = events_of(audio, Cue)
    audio.play("song")
    with pytest.raises(KeyError, match="a"):
        run(audio, 0.1)
    assert len(cues) == 2


def test_weights_fade_and_omitted_layers_go_to_zero(audio):
    layers = audio.play_layers({"calm": "left", "combat": "right"}, start="calm", volume=0.5)
    assert tuple(heard(audio, 1)[0]) == (0.25, 0)
    layers.set_weights({"combat": 0.8})
    assert heard(audio, round(0.75 * RATE) + 1)[-1] == pytest.approx([0.125, 0.1])
    assert settled(audio, 1) == pytest.approx((0, 0.2))
    with pytest.raises(OomphError, match="did you mean 'calm'"):
        layers.set_weights({"clam": 1})
    layers.stop()
    assert settled(audio, 0.5)[1] > 0.1
    assert (settled(audio, 0.6), layers.active) == ((0, 0), False)


@pytest.mark.parametrize("moving", [False, True])
def test_weights_set_in_every_frame_are_followed(audio, moving):
    layers = audio.play_layers({"calm": "left", "combat": "right"}, start="calm")
    blocks = []
    for frame in range(150):
        layers.set_weights({"combat": 1 - moving * 0.01 * (frame % 2)})
        blocks.append(run(audio, 0.02))
    assert blocks[-1][-1] == pytest.approx([0, 0.5], abs=0.01)
    assert largest_step(np.concatenate(blocks)[100:]) < 1e-4


def test_each_stem_wraps_at_its_own_length_on_one_playhead():
    audio, short, long = Audio.offline(), noise(0.3) * [1, 0], noise(0.7, seed=2) * [0, 1]
    audio.register("short", short)
    audio.register("long", long)
    layers = audio.play_layers({"short": "short", "long": "long"})
    audio.render(1234)
    layers.seek(20)
    frames = 20 * RATE + np.arange(240, RATE)
    assert np.array_equal(
        heard(audio, RATE)[240:], short[frames % len(short)] + long[frames % len(long)]
    )
    assert layers.time == pytest.approx(21, abs=0.002)


def test_a_streamed_stem_and_its_inverse_cancel_for_ten_minutes(tmp_path):
    audio, samples = Audio.offline(), noise(3.21, rate=44_100)
    soundfile.write(tmp_path / "stem.wav", samples, 44_100, "FLOAT")
    audio.register("inverse", -samples, sample_rate=44_100)
    layers = audio.play_layers({"stem": tmp_path / "stem.wav", "inverse": "inverse"}, start="stem")
    assert audio.render(RATE).any()
    layers.pause(fade=0.1)
    layers.set_weights({"stem": 1, "inverse": 1}, fade=0.1)
    audio.render(RATE)
    layers.resume()
    assert max(np.abs(audio.render(60 * RATE)).max() for _ in range(10)) < 1e-7
    assert layers.time == pytest.approx(601.1, abs=1 / 44_100)


def test_a_pause_keeps_a_waiting_change_on_the_bar(audio):
    beats = events_of(audio, Beat)
    audio.play_music("left")
    run(audio, 0.5)
    audio.play_music("right", crossfade=0, quantize="bar")
    audio.pause_bus("music")
    run(audio, 3)
    audio.resume_bus("music")
    output = run(audio, 2)[DELAY:]
    moment = round(1.5 * RATE) - 240  # it played on while the pause faded
    assert np.flatnonzero(output[:, 1])[0] == moment
    assert (output[moment, 0], output[moment + 240, 0]) == (0.5, 0)
    assert [beat.sound for beat in beats] == ["left"] * 4 + ["right"]


def test_a_pause_cannot_bring_back_a_track_that_was_just_cut_off(audio):
    track = audio.play_music("left")
    audio.stop_music(cue="drop")
    track.stop()
    audio.pause_bus("music")
    audio.render(1000)
    audio.resume_bus("music")
    assert not run(audio, 1).any()
