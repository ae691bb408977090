"""oomph for arcade: `feel = attach(window)`, and draw the world inside `with feel.drawing():`."""

from oomph.engines.arcade.adapter import ArcadeFeel, attach

__all__ = ["ArcadeFeel", "attach"]
