"""The `Feel` of a game that draws with moderngl."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Unpack

import moderngl

from oomph import Audio, OomphError, Space
from oomph.engines import AttachOptions, EngineFeel
from oomph.engines.moderngl.backend import Matrix, ModernGLBackend


def attach(
    context: moderngl.Context,
    *,
    font: str | os.PathLike[str] | None = None,
    pixel_art: bool = False,
    **options: Unpack[AttachOptions],
) -> "ModernGLFeel":
    """Makes a `Feel` that draws in whichever framebuffer of a context is in use.

    The world may have any `space`: `Space.SCREEN` by default. `font` is a file for floating text.
    With `pixel_art`, particles and text have hard edges. For the rest, see `AttachOptions`.
    """
    if not isinstance(context, moderngl.Context):
        raise OomphError(f"context must be a moderngl.Context, not {context!r}")
    space, audio = options.get("space"), options.get("audio")
    if not isinstance(space, Space):
        space = audio.listener.space if isinstance(audio, Audio) else Space.SCREEN
    backend = ModernGLBackend(context, space, font)
    try:
        feel = ModernGLFeel(backend, **options)
        feel.graphics.pixel_art = pixel_art
    except BaseException:
        backend.close()
        raise
    return feel


class ModernGLFeel(EngineFeel):
    """What `attach` returns. Each frame, call `update`, and draw the world inside `drawing`.

    The sprites are the game's own, so it reads `look(target)` as it draws each one.
    """

    backend: ModernGLBackend

    @contextmanager
    def drawing(self, camera: Any = None) -> Iterator[Matrix]:
        """Draw the world inside this block, and the HUD after it.

        `camera` is the projection times the view, in any form that a `mat4` uniform takes. With
        none, a 2D world is shown pixel for pixel. The block is given the matrix to draw with,
        which in 3D has the camera's shake in it.
        """
        matrix = self.backend.look_through(camera, self.compositor.frame)
        with self.compositor.world():
            yield matrix

    def draw_behind(self) -> None:
        """Draws the particles of the "behind" layer. Call it in the block, after the background.

        In a frame without this call, they are drawn as the block ends, under the other particles.
        """
        self.compositor.behind(in_block=True)

    def finish(self) -> None:
        """Draws a change of scene and captions. Call it after the HUD, in every frame.

        Without it, those are drawn as the block ends, under the HUD.
        """
        self.compositor.finish()
