"""Adapters that draw the stage in each game engine. Import the one that you use.

The names here are for writing another: subclass `Backend`, and give one to `EngineFeel`.
"""

from oomph.core.lazy import collector_paused as _collector_paused

with _collector_paused():
    from oomph.engines.common.compositor import Compositor
    from oomph.engines.common.engine_feel import AttachOptions, EngineFeel
    from oomph.stage.backend import Backend
    from oomph.stage.graphics import Texture
    from oomph.stage.labels.text import TextRun
    from oomph.stage.look import LookLayer
    from oomph.stage.screen import Screen

__all__ = [
    "AttachOptions",
    "Backend",
    "Compositor",
    "EngineFeel",
    "LookLayer",
    "Screen",
    "TextRun",
    "Texture",
]
