"""oomph for pyglet: `feel = attach(window)`, and draw the world inside `with feel.drawing():`."""

from oomph.engines.pyglet.adapter import PygletFeel, attach

__all__ = ["PygletFeel", "attach"]
