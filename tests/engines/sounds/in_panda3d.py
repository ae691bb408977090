import pytest
from direct.showbase.ShowBase import ShowBase
from panda3d import core
from support.stand_in import heard

from oomph import Audio, OomphWarning

app, audio = ShowBase(windowType="none"), Audio.offline()
core.get_model_path().append_directory("assets")
assert heard(audio, "sfx/level.wav") == 0.25

pack = core.Multifile()
pack.open_read_write("pack.mf")
pack.add_subfile("packed.wav", core.Filename.binary_filename("assets/sfx/level.wav"), 6)
pack.flush()
core.VirtualFileSystem.get_global_ptr().mount(pack, "/pack", 0)
assert heard(audio, "/pack/packed.wav") == 0.25

# Two files have this name, and Panda3D remembers no more of either than that.
deep, shallow = app.loader.loadSfx("sfx/level.wav"), app.loader.loadSfx("level.wav")
shallow.set_volume(0.5)
assert (heard(audio, deep), heard(audio, shallow)) == (0.25, -0.25)
with pytest.warns(OomphWarning, match="silent"):
    assert heard(audio, app.loader.loadSfx("gone.wav")) == 0
