"""Runs the post shader over what the game has drawn so far.

The picture is copied out of the game's own framebuffer and drawn back. So the game clears, draws
and antialiases as it always did, and a frame at rest makes no call at all.
"""

import numpy as np
from pyglet import gl

from oomph.engines.glsl import post
from oomph.engines.glsl.passes import SCENE, Pass, Size
from oomph.engines.pyglet.canvas import Offscreen, Program, borrowed_state, integers

_COVER = np.array([(-1, -1, 0), (3, -1, 0), (-1, 3, 0)], np.float32)
_MOST_SAMPLERS = 4


class Post:
    def __init__(self) -> None:
        self._programs = {source: Program(source, {"vertex": 3}) for source in post.PROGRAMS}
        self._targets: dict[tuple[str, Size], Offscreen] = {}

    def run(self, passes: list[Pass], viewport: list[int]) -> None:
        size = passes[-1].size
        if (SCENE, size) not in self._targets:
            self._delete_targets()
        [screen] = integers(gl.GL_DRAW_FRAMEBUFFER_BINDING)
        [reading] = integers(gl.GL_READ_FRAMEBUFFER_BINDING)
        with borrowed_state(textures=_MOST_SAMPLERS):
            for switch in (gl.GL_BLEND, gl.GL_DEPTH_TEST, gl.GL_SCISSOR_TEST):
                gl.glDisable(switch)
            drawn = {SCENE: self._target(SCENE, size)}
            gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, screen)
            gl.glBindTexture(gl.GL_TEXTURE_2D, drawn[SCENE].texture)
            gl.glCopyTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, 0, *viewport)
            gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, reading)
            for step in passes[:-1]:
                drawn[step.name] = self._target(step.name, step.size)
                self._draw(step, drawn, drawn[step.name].framebuffer, [0, 0, *step.size])
            self._draw(passes[-1], drawn, screen, viewport)

    def delete(self) -> None:
        self._delete_targets()
        for program in self._programs.values():
            program.delete()

    def _draw(
        self, step: Pass, drawn: dict[str, Offscreen], into: int, viewport: list[int]
    ) -> None:
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, into)
        gl.glViewport(*viewport)
        uniforms, textures = dict(step.uniforms), {}
        for sampler, name in step.inputs.items():
            width, height = drawn[name].size
            textures[sampler] = drawn[name].texture
            uniforms[f"{sampler}_area"] = (1.0, 1.0, 1 / width, 1 / height)
        self._programs[step.source].draw(_COVER, uniforms, textures)

    def _target(self, name: str, size: Size) -> Offscreen:
        if (name, size) not in self._targets:
            self._targets[name, size] = Offscreen(size)
        return self._targets[name, size]

    def _delete_targets(self) -> None:
        while self._targets:
            self._targets.popitem()[1].delete()
