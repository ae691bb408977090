"""Pixels out of Panda3D: those of an image, and those of a target as the camera sees it."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from panda3d import core

from oomph.engines.panda3d.boxes import Box
from oomph.engines.panda3d.buffers import Buffers
from oomph.engines.panda3d.camera import SceneCamera
from oomph.engines.panda3d.glaze import tone_mapped
from oomph.engines.panda3d.meshes import NodePath
from oomph.engines.panda3d.sight import lens_round, twin
from oomph.stage.particles.images import Pixels

Portrait: TypeAlias = tuple[Pixels, tuple[float, ...], tuple[float, float]]
"""A picture, its middle in the world, and its width and height there."""
CLEAR: Portrait = np.zeros((1, 1, 4), np.uint8), (0.0, 0.0, 0.0), (0.0, 0.0)
_PORTRAIT = (256, 256)


def read_image(source: Any) -> Pixels | None:
    """The RGBA bytes of a `Texture`, a `PNMImage` or a file. None for anything else."""
    image = core.PNMImage()
    if isinstance(source, core.PNMImage):
        image.copy_from(source)
    elif isinstance(source, core.Texture):
        source.get_ram_image() and source.store(image)
    elif isinstance(source, Path):
        image.read(core.Filename.from_os_specific(str(source)))
    else:
        return None
    if not image.is_valid():
        raise ValueError("Panda3D has no pixels for it")
    opaque = not image.has_alpha()
    image.set_color_type(image.CT_four_channel)
    if opaque:
        image.alpha_fill(1.0)
    image.set_maxval(255)
    texture = core.Texture()
    texture.auto_texture_scale = core.ATS_none
    texture.load(image)
    return _pixels(texture)


def photograph(body: NodePath, box: Box, camera: SceneCamera, buffers: Buffers) -> Portrait | None:
    """A scene of one target as the camera sees it, and the middle and size of that picture where
    it passes through the target's box. None if it is out of view."""
    distance = camera.forward.dot(box.centre - camera.position)
    if distance <= camera.lens.get_near() or (lens := lens_round(camera, [box])) is None:
        return None
    with ExitStack() as undo:
        eye = twin(camera, body, undo)
        eye.node().set_lens(lens)
        pixels = _render(eye, buffers, undo).astype(np.float32) / 255
    opacity = pixels[..., 3:]
    color = np.minimum(pixels[..., :3] / np.maximum(opacity, 1e-3), 1.0)
    if tone_mapped(camera) and not buffers.window.get_fb_properties().srgb_color:
        color **= 1 / 2.2  # its shaders gave linear light
    scale = camera.span(distance).y / camera.lens.get_film_size().y
    (width, height), (across, up) = lens.get_film_size() * scale, lens.get_film_offset() * scale
    facing = camera.path.get_quat(camera.world)
    middle = camera.position + facing.xform(core.LVector3.rfu(across, distance, up))
    return (
        (np.dstack([color, opacity]) * 255 + 0.5).astype(np.uint8),
        tuple(middle),
        (width, height),
    )


def _render(eye: NodePath, buffers: Buffers, undo: ExitStack) -> Pixels:
    """Panda3D can only render a whole frame, so all else is switched off and the clock is held."""
    engine, clock = buffers.window.get_engine(), core.ClockObject.get_global_clock()
    buffer = buffers.get("portrait", _PORTRAIT, depth=True)
    for output in engine.windows:
        if output.is_active():
            output.set_active(False)
            undo.callback(output.set_active, True)
    if clock.mode != clock.M_slave:
        undo.callback(clock.set_mode, clock.mode)
        clock.mode = clock.M_slave
    buffer.draw([eye], 0, undo)
    # With threads, a frame takes a turn in each stage before it is drawn.
    for _ in range(1 + engine.threading_model.get_draw_stage()):
        engine.render_frame()
    engine.sync_frame()
    engine.extract_texture_data(buffer.color, buffers.window.get_gsg())
    return _pixels(buffer.color)


def _pixels(texture: Any) -> Pixels:
    rows = np.frombuffer(texture.get_ram_image_as("RGBA"), np.uint8)
    return rows.reshape(texture.y_size, texture.x_size, 4)[::-1].copy()
