"""oomph for Panda3D: `feel = attach(base)`, and move the world by `feel.dt`."""

from oomph.engines.panda3d.adapter import PandaFeel, attach

__all__ = ["PandaFeel", "attach"]
