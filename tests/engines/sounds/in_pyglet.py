import numpy as np
import pyglet
import pytest
from support.stand_in import heard

from oomph import Audio, OomphError

audio = Audio.offline()
pyglet.resource.path = ["assets/sfx", "pack.zip"]
assert heard(audio, "level.wav") == heard(audio, "packed.wav") == 0.25
for streaming in False, True:
    source = pyglet.resource.media("level.wav", streaming=streaming)
    assert heard(audio, source) == 0.25
    assert audio.duration(source) == 1
    assert pyglet.media.StaticSource(source).duration == 1, "pyglet can still play it"
with pytest.raises(OomphError, match="in use by a player"):
    audio.register("again", source)
audio.play(pyglet.media.synthesis.Sine(0.2, 500))
assert abs(np.fft.rfft(audio.render(4_800)[:, 0])).argmax() == 50
with pytest.raises(OomphError, match=r"unknown sound 'gone\.wav'"):
    audio.play("gone.wav")
