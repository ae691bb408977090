"""oomph for Ursina: `feel = attach()`. Hit stops and slow motion arrive in `time.dt`."""

from oomph.engines.ursina.adapter import UrsinaFeel, attach

__all__ = ["UrsinaFeel", "attach"]
