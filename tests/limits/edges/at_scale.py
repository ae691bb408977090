"""Large inputs that no limit refuses. Work that grew with their square would pass the caps."""

from pathlib import Path

import numpy as np
from at_files import wav
from common import edge, error, level

from oomph import Audio, Choreography, Cue, Feel, Response, Reverb, Sphere


def data_file(text):
    Path("large.toml").write_text(text, encoding="utf-8")
    return "large.toml"


@edge("large_bank")
def large_bank():
    feel, path = Feel(audio=Audio.offline()), wav("sound.wav", 48_000)
    sounds = "".join(f'sounds.s{n} = {{ file = "{path}", volume = 0.5 }}\n' for n in range(10_000))
    handlers = '{ type = "kick" },' * 10_000
    feel.load(data_file(f"{sounds}responses.wide.handlers = [{handlers}]"))
    feel.audio.play("s9999")
    assert level(feel.audio) == -0.5
    assert len(feel.play("wide").timeline) == 10_000


@edge("many_mistakes")
def many_mistakes():
    responses = "".join(f"responses.step_{n}_end.handlers = []\n" for n in range(10_000))
    typos = ["step_1234_ned", "tsep_1234_end"] * 50
    chains = "".join(f'{{ type = "chain", name = "{typo}" }},' for typo in typos)
    problems = Feel().check(data_file(f"{responses}responses.a.handlers = [{chains}]"))
    assert len(problems) == 100
    assert all("did you mean 'step_1234_end'" in str(problem) for problem in problems)


@edge("long_names")
def long_names():
    letters = np.random.default_rng(1).integers(0x4E00, 0x4E96, (2, 200_000))
    known, wrong = ("".join(map(chr, row)) for row in letters)
    feel = Feel()
    feel.register(known, Response([]))
    with error("unknown response"):
        feel.play(wrong)


@edge("long_comment")
def long_comment():
    for comment in ('."' + "a" * 4_000_000, ',"' + ',\\"' * 1_000_000, "," + " " * 4_000_000):
        assert Feel().check(data_file(f"# {comment}")) == []


@edge("many_of_everything")
def many_of_everything():
    audio, cues = Audio.offline(), []
    audio.on(Cue, cues.append)
    audio.register("song", np.zeros(48_000 * 20), cues={str(n): n / 1000 for n in range(20_000)})
    audio.play("song")
    for _ in range(2000):
        audio.render(480)
        audio.update(0.01)
    assert [cue.name for cue in cues] == [str(n) for n in range(20_000)]

    for n in range(20_000):
        audio.reverb_zone(Sphere((10 * n + 10, 0, 0), 1), "cave")
    audio.listener.position = (10, 0, 0)
    audio.update(0.01)
    assert audio.current_reverb == Reverb.preset("cave")

    feel = Feel()
    responses = [
        Response([], cooldown=1, choreography=Choreography(f"g{n}")) for n in range(15_000)
    ]
    assert all(feel.play(response) for response in responses)
    assert feel.play(responses[0]).reason == "cooldown"
