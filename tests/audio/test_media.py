"""The formats of the `media` extra. Another build of FFmpeg writes the files."""

import functools
import io
import random
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
import soundfile
from support.needs import program
from support.playing import RATE, heard

from oomph import OomphError, OomphWarning
from oomph.web.packer import media

FRAMES = 4 * RATE + 123  # not a whole number of milliseconds
TIME = np.arange(FRAMES) / RATE
CHIRPS = 0.5 * np.sin(2 * np.pi * np.outer(TIME + TIME**2 / 8, [220, 330]))
GAPLESS = ["aac.m4a", "alac.m4a", "libopus.webm", "flac.oga"]
EVERY = [*GAPLESS, "aac.aac", "wmav2.wma", "libvorbis.webm"]


@functools.cache
def encoded(name, *options):
    with tempfile.TemporaryDirectory() as folder:
        soundfile.write(source := Path(folder, "in.wav"), CHIRPS, RATE)
        command = [program("ffmpeg"), "-v", "error", "-i", source, *options]
        subprocess.run([*command, "-c:a", Path(name).stem, path := Path(folder, name)], check=True)
        return path.read_bytes()


def level(samples):
    return np.sqrt(np.mean(np.square(samples)))


@pytest.mark.parametrize("name", EVERY)
def test_it_plays_the_same_loaded_streamed_and_from_far_in(name, tmp_path):
    (path := tmp_path / name).write_bytes(encoded(name))
    loaded = heard(path, FRAMES + 3_000, stream=False)
    assert level(loaded) == pytest.approx(level(CHIRPS), rel=0.05)
    assert np.allclose(heard(path, len(loaded), stream=True), loaded, atol=1e-4)
    far = heard(path, 9_000, offset=3.5, stream=True)
    assert np.allclose(far[1_000:], loaded[int(3.5 * RATE) :][1_000:9_000], atol=1e-3)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("name", GAPLESS)
def test_a_loop_has_no_gap(name, stream):
    second_pass = heard(encoded(name), 2 * FRAMES, loop=True, stream=stream)[FRAMES:]
    assert level(second_pass - CHIRPS) < 0.012  # one frame late would be 0.02


def test_a_tag_that_is_not_utf_8_does_no_harm():
    data = encoded("alac.m4a", "-metadata", "title=Cafe noir")
    assert b"Cafe noir" in data
    latin = data.replace(b"Cafe noir", b"Caf\xe9 noir")
    assert np.array_equal(heard(latin, 4_800), heard(data, 4_800))


def with_apples_tag(data, name, value):
    """Puts a free-form tag last in the list of tags, which FFmpeg writes last in the file."""

    def box(kind, body):
        return struct.pack(">I4s", len(body) + 8, kind) + body

    parts = box(b"mean", b"\0\0\0\0com.apple.iTunes"), box(b"name", bytes(4) + name.encode())
    tag = box(b"----", b"".join(parts) + box(b"data", b"\0\0\0\1\0\0\0\0" + value.encode()))
    data = bytearray(data)
    for at in [data.rindex(kind) - 4 for kind in (b"moov", b"udta", b"meta", b"ilst")]:
        data[at : at + 4] = (int.from_bytes(data[at : at + 4]) + len(tag)).to_bytes(4)
    return bytes(data) + tag


def test_the_delay_and_padding_that_apples_encoder_records_are_dropped():
    plain = encoded("aac.m4a", "-use_editlist", "0")
    data = with_apples_tag(plain, "iTunSMPB", f" 00000000 00000400 00000000 {FRAMES - 500:016X}")
    assert level(heard(data, 2 * FRAMES, loop=True)[FRAMES - 500 :][:RATE] - CHIRPS[:RATE]) < 0.012


@pytest.mark.parametrize("name", ["aac.m4a", "flac.oga", "libopus.webm"])
def test_loop_tags_are_kept_even_for_a_browser(name):
    if name == "aac.m4a":
        data = with_apples_tag(encoded(name), "LOOPSTART", str(3 * RATE))
    else:
        data = encoded(name, "-metadata", f"LOOPSTART={3 * RATE}")
    packed = media.converted({name: data, "notes.txt": b"Hello"})
    assert (soundfile.info(io.BytesIO(packed[name])).subtype, packed["notes.txt"]) == (
        "OPUS",
        b"Hello",
    )
    for file in data, packed[name]:
        again = heard(file, FRAMES + RATE // 2, loop=True, stream=True)[FRAMES:]
        assert level(again - CHIRPS[3 * RATE :][: RATE // 2]) < 0.02


@pytest.mark.parametrize("layout", ["mono", "4.0", "5.1", "7.1"])
def test_the_centre_is_heard_in_both_ears(layout):
    left, right = heard(encoded("aac.m4a", "-t", "0.3", "-af", f"pan={layout}|FC=c0"), 9_000).T
    assert level(left) == pytest.approx(level(right), rel=0.01)
    assert level(left) > 0.2


def test_a_film_plays_its_sound_and_a_silent_one_says_so():
    picture = "-f", "lavfi", "-i", "color=size=16x16:duration=1", "-c:v", "mpeg4"
    assert level(heard(encoded("aac.mp4", *picture), RATE) - CHIRPS[:RATE]) < 0.012
    with pytest.raises(OomphError, match="has no sound track"):
        heard(encoded("aac.mp4", *picture, "-an"), RATE)


@pytest.mark.parametrize("name", EVERY)
def test_a_damaged_file_plays_or_raises_an_oomph_error(name):
    chance, played = random.Random(1), 0
    whole = encoded(name)
    for turn in range(8):
        data = bytearray(whole[: chance.randrange(40, len(whole))] if turn % 2 else whole)
        for _ in range(0 if turn % 2 else 6):
            data[chance.randrange(40, len(data))] = chance.randrange(256)
        try:
            played += bool(np.isfinite(heard(bytes(data), 100, stream=turn > 3)).all())
        except OomphError:
            continue
    assert played


@pytest.mark.parametrize("name", ["aac.m4a", "aac.aac", "wmav2.wma", "libopus.webm", "flac.oga"])
def test_without_the_extra_the_error_names_it(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    monkeypatch.delitem(sys.modules, "oomph.audio.sounds.decode.media", raising=False)
    monkeypatch.delitem(sys.modules, "pygame.mixer", raising=False)  # or it would decode some
    with pytest.raises(OomphError, match=r"which needs the 'media' extra"):
        heard(encoded(name), 100)
    with pytest.warns(OomphWarning, match=rf"will not play in a browser: {name}.*'media' extra"):
        assert media.converted({name: encoded(name)}) == {name: encoded(name)}
