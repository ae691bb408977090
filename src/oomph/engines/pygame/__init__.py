"""oomph for pygame and pygame-ce: `feel = attach(screen)`, and `feel.apply(screen)` each frame.

Start at `adapter`. `view` maps the world to the surface and `camera` moves it, `sprites` draws the
game's images with their looks, and `screen` and `labels` draw what `apply` adds.
"""

from oomph.engines.pygame.adapter import PygameFeel, attach
from oomph.engines.pygame.overlay import Overlay

__all__ = ["Overlay", "PygameFeel", "attach"]
