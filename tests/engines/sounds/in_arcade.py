import arcade
import pyglet
import pytest
from arcade import play_sound
from support.stand_in import heard
from support.waves import run, settled

from oomph import Audio, OomphError, Space, handlers
from oomph.engines.arcade import attach, sound

window, audio = arcade.Window(200, 200), Audio.offline(space=Space.PLANE)
arcade.resources.add_resource_handle("game", __file__.removesuffix("game.py") + "assets")
own = arcade.load_sound(":game:sfx/level.wav")
assert heard(audio, ":game:sfx/level.wav") == heard(audio, own) == 0.25
audio.register("coin", ":resources:sounds/coin1.wav")
assert audio.duration("coin") == pytest.approx(
    arcade.Sound(":resources:sounds/coin1.wav").get_length()
)
for wrong in ":gaem:level.wav", ":game:gone.wav":
    with pytest.raises(OomphError, match="arcade has no"):
        audio.play(wrong)

sound.install()
assert (arcade.Sound, play_sound) == (sound.Sound, sound.play_sound)
level = arcade.load_sound(":game:sfx/level.wav")
early = play_sound(level, 0.5, loop=True)  # on an Audio of its own, until there is another
feel = attach(window, audio=audio)
assert settled(audio) == (0.125, 0.125)
level.set_volume(1, early)
early.position = -1, 0, 0
assert settled(audio) == pytest.approx((0.25 * 2**0.5, 0), abs=1e-4)
early.pause()
assert (settled(audio), level.is_playing(early), level.is_complete(early)) == ((0, 0), False, False)
arcade.stop_sound(early)
assert level.is_complete(early)
assert heard(audio, level) == 0.25

ended = []
player = arcade.Sound(":game:ramp.wav", streaming=True).play(speed=2)
player.push_handlers(on_eos=lambda: ended.append("eos"))
player.seek(0.5)
assert run(audio, 0.1)[-1, 0] == pytest.approx(0.35, abs=0.005)
assert player.time == pytest.approx(0.7, abs=0.01)
player.loop = True
assert run(audio, 0.2)[-1, 0] == pytest.approx(0.05, abs=0.005)
audio.set_bus_volume("music", 0, fade=0)
assert settled(audio) == (0, 0)
player.loop = False
run(audio, 0.6)
pyglet.app.platform_event_loop.dispatch_posted_events()
assert (ended, player.playing) == (["eos"], False)

play_sound(own, pan=1)
assert settled(audio) == pytest.approx((0, 0.25 * 2**0.5), abs=1e-4)
audio.stop_all()
feel.play(handlers.Sound(":game:sfx/level.wav"))
assert settled(audio) == (0.25, 0.25)
assert play_sound(None) is None
with pytest.raises(FileNotFoundError):
    arcade.load_sound("game.py")
with pytest.raises(TypeError):
    play_sound("level.wav")
