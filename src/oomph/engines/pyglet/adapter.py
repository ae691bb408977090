"""The `Feel` of a pyglet game, and the part of it that arcade's shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Unpack

from pyglet.math import Mat4
from pyglet.window import BaseWindow

from oomph.core import checks
from oomph.engines import AttachOptions, EngineFeel
from oomph.engines.pyglet.backend import PygletBackend
from oomph.engines.versions import check_version


def attach(
    window: BaseWindow,
    *,
    font: str | None = None,
    pixel_art: bool = False,
    **options: Unpack[AttachOptions],
) -> "PygletFeel":
    """Makes a `Feel` for a window. Presets are sized to fit what its present view shows.

    `font` is a family for floating text. With `pixel_art`, particles have hard edges and lie on
    whole units of the world. For the rest, see `AttachOptions`.
    """
    check_version("pyglet")
    return PygletFeel(PygletBackend(window, font), pixel_art, **options)


class WindowFeel(EngineFeel):
    """A `Feel` that draws in a pyglet window."""

    backend: PygletBackend

    def __init__(
        self, backend: PygletBackend, pixel_art: bool, /, **options: Unpack[AttachOptions]
    ) -> None:
        checks.instance("pixel_art", pixel_art, bool)
        super().__init__(backend, **options)
        self.graphics.pixel_art = pixel_art
        backend.connect(self.compositor)

    def update(self, dt: float) -> float:
        """Moves on by `dt` real seconds, and returns the game's own: 0 during a hit stop."""
        game_dt = EngineFeel.update(self, dt)
        self.backend.begin_frame()
        return game_dt

    def draw_behind(self) -> None:
        """Draws the particles of the "behind" layer. Call it in the block, after the background.

        In a frame without this call, they are drawn as the block ends, under the other particles.
        """
        self.compositor.behind(in_block=True)


class PygletFeel(WindowFeel):
    """What `attach` returns. Each frame, call `update`, and draw the world inside `drawing`.

    Sprites, shapes, labels and widgets serve as targets and as positions.
    """

    @contextmanager
    def drawing(self, view: Mat4 | None = None) -> Iterator[None]:
        """Draw the world inside this block, and the HUD after it.

        `view` becomes `window.view` for the length of the block. With none, the listener and the
        particles go by whatever `window.view` is as the block ends.
        """
        window = self.backend.window
        own = window.view
        if view is not None:
            window.view = checks.instance("view", view, Mat4)
        try:
            with self.backend.world():
                yield
        finally:
            if view is not None:
                window.view = own
