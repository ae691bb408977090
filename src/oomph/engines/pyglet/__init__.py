"""oomph for pyglet: `feel = attach(window)`, and draw the world inside `with feel.drawing():`.

arcade is built on pyglet, so its adapter uses most of this package. Start at `window_feel.py`.
`wardrobe.py` decides who wears which look, `looks.py` puts one on pyglet's own objects, and
`painter.py` draws what those cannot. `billboards.py` draws particles, `text.py` floating text and
`post.py` the screen's effects, all through `canvas.py` and `state.py`.
"""

from oomph.engines.versions import importing

with importing("pyglet"):
    from oomph.engines.pyglet.adapter import PygletFeel, attach

__all__ = ["PygletFeel", "attach"]
