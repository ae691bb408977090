"""What every adapter shares. Each one's `attach` returns a subclass of `EngineFeel`."""

from oomph.engines.common.engine_feel import AttachOptions, EngineFeel

__all__ = ["AttachOptions", "EngineFeel"]
