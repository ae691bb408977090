"""The few OpenGL calls that oomph makes in a pyglet or arcade window.

Both engines, and games too, rely on state that they set earlier. So all drawing happens inside
`borrowed_state`, which puts back whatever it found.
"""

import ctypes
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeAlias

import numpy as np
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from oomph.engines.glsl.dialect import ShaderSource
from oomph.engines.glsl.passes import Size, Uniform
from oomph.stage.particles import Floats

Bytes: TypeAlias = np.ndarray[tuple[int, ...], np.dtype[np.uint8]]

_SWITCHES = (
    gl.GL_BLEND,
    gl.GL_CULL_FACE,
    gl.GL_DEPTH_TEST,
    gl.GL_FRAMEBUFFER_SRGB,
    gl.GL_SCISSOR_TEST,
)
_BLENDING = (gl.GL_BLEND_SRC_RGB, gl.GL_BLEND_DST_RGB, gl.GL_BLEND_SRC_ALPHA, gl.GL_BLEND_DST_ALPHA)
_SET_VECTOR = {1: gl.glUniform1fv, 2: gl.glUniform2fv, 3: gl.glUniform3fv, 4: gl.glUniform4fv}


def integers(name: int, count: int = 1) -> list[int]:
    """A piece of OpenGL's state."""
    values = (gl.GLint * count)()
    gl.glGetIntegerv(name, values)
    return list(values)


def attachment(name: int) -> int:
    """A fact about the picture that is being drawn into."""
    [where], found = integers(gl.GL_DRAW_BUFFER0), gl.GLint()
    where = {gl.GL_BACK: gl.GL_BACK_LEFT, gl.GL_FRONT: gl.GL_FRONT_LEFT}.get(where, where)
    gl.glGetFramebufferAttachmentParameteriv(gl.GL_DRAW_FRAMEBUFFER, where, name, found)
    return found.value


def draws_linear_light() -> bool:
    """Whether what the game's shaders write is encoded to sRGB on its way to the picture."""
    encoding = gl.GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING
    return bool(gl.glIsEnabled(gl.GL_FRAMEBUFFER_SRGB)) and attachment(encoding) == gl.GL_SRGB


def is_smooth(texture: int) -> bool:
    """Whether a texture is magnified by blending its pixels. Games set that behind its back."""
    [bound], scaling = integers(gl.GL_TEXTURE_BINDING_2D), gl.GLint()
    gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
    gl.glGetTexParameteriv(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAG_FILTER, scaling)
    gl.glBindTexture(gl.GL_TEXTURE_2D, bound)
    return scaling.value == gl.GL_LINEAR


@contextmanager
def borrowed_target() -> Iterator[None]:
    """Lends out the framebuffers that are drawn to and read from, and the viewport."""
    [drawn] = integers(gl.GL_DRAW_FRAMEBUFFER_BINDING)
    [read] = integers(gl.GL_READ_FRAMEBUFFER_BINDING)
    viewport = integers(gl.GL_VIEWPORT, 4)
    try:
        yield
    finally:
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, drawn)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, read)
        gl.glViewport(*viewport)


@contextmanager
def borrowed_state(*off: int, textures: int = 1) -> Iterator[None]:
    """Lends out blending, the program, the vertex array and the first few texture units.

    Inside, colours are premultiplied and written as displayed, and the switches in `off` are off.
    """
    switches = [gl.glIsEnabled(switch) for switch in _SWITCHES]
    blending = [integers(factor)[0] for factor in _BLENDING]
    [program] = integers(gl.GL_CURRENT_PROGRAM)
    [array] = integers(gl.GL_VERTEX_ARRAY_BINDING)
    [buffer] = integers(gl.GL_ARRAY_BUFFER_BINDING)
    [active] = integers(gl.GL_ACTIVE_TEXTURE)
    bound = {}
    for unit in reversed(range(gl.GL_TEXTURE0, gl.GL_TEXTURE0 + textures)):
        gl.glActiveTexture(unit)
        [bound[unit]] = integers(gl.GL_TEXTURE_BINDING_2D)
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
    for switch in (gl.GL_CULL_FACE, gl.GL_FRAMEBUFFER_SRGB, *off):
        gl.glDisable(switch)
    try:
        yield
    finally:
        # What was bound may have been the game's garbage, and collected meanwhile.
        for unit, texture in bound.items():
            gl.glActiveTexture(unit)
            gl.glBindTexture(gl.GL_TEXTURE_2D, gl.glIsTexture(texture) and texture)
        gl.glActiveTexture(active)
        gl.glBindVertexArray(gl.glIsVertexArray(array) and array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, gl.glIsBuffer(buffer) and buffer)
        gl.glUseProgram(gl.glIsProgram(program) and program)
        gl.glBlendFuncSeparate(*blending)
        for switch, on in zip(_SWITCHES, switches, strict=True):
            (gl.glEnable if on else gl.glDisable)(switch)


class Program:
    """A shader, and the buffer that its triangles stream through."""

    def __init__(
        self, source: ShaderSource, attributes: dict[str, int], *, srgb: bool = False
    ) -> None:
        vertex, fragment = source.stages(srgb=srgb)
        self._program = ShaderProgram(Shader(vertex, "vertex"), Shader(fragment, "fragment"))
        self._locations: dict[str, int] = {}
        self._array, self._buffer = gl.GLuint(), gl.GLuint()
        gl.glGenVertexArrays(1, self._array)
        gl.glGenBuffers(1, self._buffer)
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        stride, start = 4 * sum(attributes.values()), 0
        for name, floats in attributes.items():
            if used := self._program.attributes.get(name):
                gl.glEnableVertexAttribArray(used["location"])
                gl.glVertexAttribPointer(
                    used["location"], floats, gl.GL_FLOAT, False, stride, start
                )
            start += 4 * floats

    def draw(
        self, triangles: Floats, uniforms: Mapping[str, Uniform], textures: dict[str, int]
    ) -> None:
        """`triangles` has a row for each vertex. A uniform of 16 floats is a matrix."""
        gl.glUseProgram(self._program.id)
        for name, value in uniforms.items():
            self._set(self._location(name), value)
        for unit, (name, texture) in enumerate(textures.items()):
            gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
            gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
            gl.glUniform1i(self._location(name), unit)
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        data = triangles.ctypes.data_as(ctypes.c_void_p)
        gl.glBufferData(gl.GL_ARRAY_BUFFER, triangles.nbytes, data, gl.GL_STREAM_DRAW)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, len(triangles))

    def delete(self) -> None:
        gl.glDeleteVertexArrays(1, self._array)
        gl.glDeleteBuffers(1, self._buffer)
        self._program.delete()

    def _location(self, name: str) -> int:
        if name not in self._locations:
            self._locations[name] = gl.glGetUniformLocation(self._program.id, name.encode())
        return self._locations[name]

    @staticmethod
    def _set(location: int, value: Uniform) -> None:
        if isinstance(value, list):
            floats = [part for vector in value for part in vector]
            gl.glUniform4fv(location, len(value), (gl.GLfloat * len(floats))(*floats))
        elif len(value) == 16:
            gl.glUniformMatrix4fv(location, 1, False, (gl.GLfloat * 16)(*value))
        else:
            _SET_VECTOR[len(value)](location, 1, (gl.GLfloat * len(value))(*value))


def upload(texture: int, pixels: Bytes, *, smooth: bool) -> None:
    """Fills a texture with rows of RGBA, and leaves it bound."""
    height, width, _ = pixels.shape
    _allocate(texture, (width, height), gl.GL_RGBA8, np.ascontiguousarray(pixels), smooth)


def _allocate(texture: int, size: Size, storage: int, rows: Bytes | None, smooth: bool) -> None:
    kind, data = gl.GL_TEXTURE_2D, None if rows is None else rows.ctypes.data
    gl.glBindTexture(kind, texture)
    gl.glTexImage2D(kind, 0, storage, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data)
    for scaling in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
        gl.glTexParameteri(kind, scaling, gl.GL_LINEAR if smooth else gl.GL_NEAREST)
    for axis in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
        gl.glTexParameteri(kind, axis, gl.GL_CLAMP_TO_EDGE)


class Offscreen:
    """A texture to draw into. Making one leaves that texture bound."""

    def __init__(self, size: Size, storage: int = gl.GL_RGBA8, *, smooth: bool = True) -> None:
        self.size = size
        texture, framebuffer = gl.GLuint(), gl.GLuint()
        gl.glGenTextures(1, texture)
        gl.glGenFramebuffers(1, framebuffer)
        self.texture, self.framebuffer = texture.value, framebuffer.value
        _allocate(self.texture, size, storage, None, smooth)
        kind, draw = gl.GL_TEXTURE_2D, gl.GL_DRAW_FRAMEBUFFER
        with borrowed_target():
            gl.glBindFramebuffer(draw, framebuffer)
            gl.glFramebufferTexture2D(draw, gl.GL_COLOR_ATTACHMENT0, kind, texture, 0)

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """Clears it, and makes it what is drawn to and read from."""
        with borrowed_target(), borrowed_state(gl.GL_DEPTH_TEST, gl.GL_SCISSOR_TEST):
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.framebuffer)
            gl.glViewport(0, 0, *self.size)
            gl.glClearBufferfv(gl.GL_COLOR, 0, (gl.GLfloat * 4)())
            yield

    def delete(self) -> None:
        gl.glDeleteFramebuffers(1, gl.GLuint(self.framebuffer))
        gl.glDeleteTextures(1, gl.GLuint(self.texture))
