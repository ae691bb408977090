"""oomph for pygame and pygame-ce: `feel = attach(screen)`, and `feel.apply(screen)` each frame."""

from oomph.engines.pygame.adapter import PygameFeel, attach
from oomph.engines.pygame.overlay import Overlay

__all__ = ["Overlay", "PygameFeel", "attach"]
