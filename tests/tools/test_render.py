import numpy as np
import pytest
import soundfile
from PIL import Image, ImageSequence
from support.command import oomph as run

from oomph import OomphError
from oomph.tools import drawing
from oomph.tools.render import command


def test_a_preset_needs_no_file(tmp_path):
    result = run("render", "hit", "--out", tmp_path / "new")
    assert result.returncode == 0, result.stderr
    assert all(f"hit.{kind}" in result.stdout for kind in ("wav", "gif", "png"))
    samples, rate = soundfile.read(tmp_path / "new" / "hit.wav")
    assert abs(samples[: rate // 50]).max() > 0.2
    assert not samples[-rate // 10 :].any()
    with Image.open(tmp_path / "new" / "hit.gif") as film:
        dummy = [each.convert("RGB").getpixel((335, 192)) for each in ImageSequence.Iterator(film)]
    assert min(dummy[0]) > 230  # its flash
    assert min(dummy[-1]) < 150


def test_a_files_response_is_rendered_with_its_timing_under_a_safe_name(tmp_path):
    soundfile.write(tmp_path / "tick.wav", np.full(4800, 0.5), 48_000)
    (tmp_path / "feel.toml").write_text(
        '[sounds.tick]\nfile = "tick.wav"\nbus = "guns"\n'
        '[responses."../$a^$"]\nhandlers = [\n'
        '  { type = "sound", name = "tick", placed = false, delay = 0.3 },\n'
        '  { type = "blur", duration = 0.1, release = 0 },\n]'
    )
    out = tmp_path / "out"
    command([str(tmp_path / "feel.toml"), "../$a^$"], out, intensity=0.5, bus=["guns"])
    samples, rate = soundfile.read(out / "____a__.wav")
    assert np.flatnonzero(samples[:, 0])[0] / rate == pytest.approx(0.3, abs=0.006)
    assert samples[round(0.35 * rate), 0] == pytest.approx(0.25, abs=0.01)

    plot = np.asarray(Image.open(out / "____a__.png").convert("RGB"))[:, 120:820]

    def seconds_in(color):
        columns = np.flatnonzero((plot == color).all(axis=2).sum(axis=0) > 8)
        return columns[[0, -1]] / 700 * len(samples) / rate

    assert seconds_in(drawing.VIOLET) == pytest.approx([0, 0.1], abs=0.01)
    assert seconds_in(drawing.GREEN)[0] == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (["hti"], {}, "did you mean 'hit'"),
        (["feel.toml"], {}, "name one response"),
        (["absent.toml", "hit"], {}, "absent.toml"),
        (["hit"], {"distance": float("nan")}, "--distance must be"),
        (["hit"], {"profile": "cinema"}, "did you mean 'cinematic'"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, words, options, message):
    with pytest.raises(OomphError, match=message):
        command(words, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()
