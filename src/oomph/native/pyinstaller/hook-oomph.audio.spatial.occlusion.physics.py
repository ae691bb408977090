"""oomph can cast rays through these, but only a game that imports one itself should carry it."""

excludedimports = ["panda3d", "pymunk"]
