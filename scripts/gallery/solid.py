"""The Panda3D set. It needs a display, and there can be only one."""

from direct.showbase.ShowBase import ShowBase
from panda3d import core
from PIL import Image

from oomph.engines.panda3d import attach
from scripts.gallery.flat import SIZE

_HEIGHT = 1.4


class SolidSet:
    """The panda that comes with Panda3D, on a floor. It is moved as a `FlatSet`'s actor is."""

    right = (1, 0, 0)

    def __init__(self, *, bright: bool) -> None:
        settings = f"win-size {SIZE[0]} {SIZE[1]}", "audio-library-name null", "sync-video 0"
        core.load_prc_file_data("", "\n".join(settings))
        self._base = base = ShowBase()
        base.disable_mouse()
        base.graphics_engine.auto_flip = True
        base.set_background_color((0.66, 0.86, 0.96) if bright else (0.1, 0.1, 0.19))
        base.camLens.set_fov(46)
        base.camera.set_pos(0, -9.6, 3.6)
        base.camera.look_at(0, 0, 1.25)
        tiles = (
            ((0.44, 0.72, 0.36), (0.5, 0.77, 0.4))
            if bright
            else ((0.17, 0.16, 0.3), (0.2, 0.19, 0.35))
        )
        _floor(base.render, tiles)
        self.actor = base.render.attach_new_node("actor")
        model = base.loader.load_model("models/panda")
        model.set_scale(_HEIGHT / model.get_tight_bounds()[1].z)
        model.set_h(25)
        model.reparent_to(self.actor)
        self.feel = attach(base, audio=False, quality=1, seed=3)
        self._clock = core.ClockObject.get_global_clock()
        self._clock.mode = core.ClockObject.M_slave

    def place(self, across: float, up: float) -> None:
        self.actor.set_pos(self.point(across, up))

    def point(self, across: float, up: float) -> tuple[float, ...]:
        return across * _HEIGHT, 0, up * _HEIGHT

    def step(self, dt: float) -> float:
        self._clock.dt = dt
        self._base.task_mgr.step()
        return self.feel.dt

    def shoot(self) -> Image.Image:
        pixels = bytes(self._base.win.get_screenshot().get_ram_image_as("RGB"))
        return Image.frombytes("RGB", SIZE, pixels).transpose(Image.Transpose.FLIP_TOP_BOTTOM)


def _floor(scene, colors) -> None:
    floor, card = scene.attach_new_node("floor"), core.CardMaker("tile")
    for x in range(-7, 7):
        for y in range(-4, 4):
            card.set_frame(2 * x, 2 * x + 2, 2 * y, 2 * y + 2)
            card.set_color((*colors[(x + y) % 2], 1))
            floor.attach_new_node(card.generate()).set_p(-90)
    floor.flatten_strong()
