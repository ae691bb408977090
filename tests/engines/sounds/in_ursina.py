import pytest
import ursina
from support.stand_in import heard
from support.waves import run, settled

import oomph
from oomph.engines.ursina import attach, sound

app, audio = ursina.Ursina(size=(200, 200)), oomph.Audio.offline(space=oomph.Space.Y_UP_LEFT)
assert heard(audio, "short") == heard(audio, "sfx/level.wav") == 0.25
assert heard(audio, ursina.Audio("short", autoplay=False)) == 0.125  # Ursina halves every volume
assert audio.duration("sine") > 0, "one of Ursina's own"
for wrong in "shrot", "*", "/short":
    with pytest.raises(oomph.OomphError, match="unknown sound"):
        audio.play(wrong)

sound.install()
hum = ursina.Audio("short", loop=True)  # on an Audio of its own, until there is another
attach(audio=audio)
assert run(audio, 0.3)[-1, 0] == 0.125
hum.volume, hum.balance = 2, -0.5
assert settled(audio) == pytest.approx((0.25 * 2**0.5, 0), abs=1e-4)
hum.pause()
assert (settled(audio), hum.playing) == ((0, 0), False)
hum.resume()
assert run(audio, 0.3)[-1] == pytest.approx((0.25 * 2**0.5, 0), abs=1e-4)
hum.fade_out(duration=0.1)
while hum.playing:
    app.step()
assert settled(audio) == (0, 0)

thrice = ursina.Audio("short", loops=3)
assert (run(audio, 0.5)[:, 0] > 0.1).sum() == 14_400
assert (thrice.playing, thrice.length, heard(audio, thrice)) == (False, 0.1, 0.125)

ramp = ursina.Audio("ramp", pitch=2, autoplay=False, group="music")
ramp.play(0.5)
assert run(audio, 0.1)[-1, 0] == pytest.approx(0.35 / 2, abs=0.005)
assert ramp.time == pytest.approx(0.7, abs=0.01)
audio.set_bus_volume("music", 0, fade=0)
assert settled(audio) == (0, 0)

missing = ursina.Audio("gone")
missing.play()
assert not missing.playing
