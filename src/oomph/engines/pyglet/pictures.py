"""Turns targets and pyglet's images into arrays: RGBA, not premultiplied, the top row first."""

import math
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyglet.image
from pyglet import gl
from pyglet.math import Mat4

from oomph.engines.pyglet.canvas import Bytes, Offscreen, borrowed_state, borrowed_target
from oomph.engines.pyglet.painter import Figure, Painter
from oomph.engines.pyglet.pose import Box

_LARGEST = 512  # pixels along a side


def picture_of(figures: Iterable[Figure], box: Box, density: float, painter: Painter) -> Bytes:
    """What the figures show inside a box, at about `density` pixels to a unit of the world."""
    density = min(density, _LARGEST / max(box.width, box.height))
    width, height = (max(math.ceil(side * density - 1e-3), 1) for side in box[2:])
    left, bottom = box.x - box.width / 2, box.y - box.height / 2
    camera = Mat4.orthogonal_projection(
        left, left + box.width, bottom, bottom + box.height, -1e9, 1e9
    )
    rows = np.empty((height, width, 4), np.float32)
    with borrowed_target(), borrowed_state(gl.GL_DEPTH_TEST, gl.GL_SCISSOR_TEST):
        canvas = Offscreen((width, height))
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, canvas.framebuffer)
        gl.glViewport(0, 0, width, height)
        gl.glClearBufferfv(gl.GL_COLOR, 0, (gl.GLfloat * 4)())
        painter.draw(figures, camera)
        gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_FLOAT, rows.ctypes.data)
        canvas.delete()
    rows[..., :3] /= np.maximum(rows[..., 3:], 1e-6)
    return np.array(np.rint(np.minimum(rows[::-1], 1) * 255), np.uint8)


def read_image(source: object) -> Bytes | None:
    """The pixels of one of pyglet's images or textures, or of a file. None for anything else."""
    image = pyglet.image.load(str(source)) if isinstance(source, Path) else source
    if not isinstance(image, pyglet.image.AbstractImage):
        return None
    data = image.get_image_data()
    # Asked for RGBA, pyglet fills a channel that the image lacks with red.
    own = data.format.replace("L", "R")
    flat = np.frombuffer(data.get_bytes(data.format, -len(own) * data.width), np.uint8)
    pixels = flat.reshape(data.height, data.width, len(own))
    rgba = pixels[..., [max(own.find(channel), 0) for channel in "RGBA"]]
    if "A" not in own:
        rgba[..., 3] = 255
    return rgba
