"""Films the presets in 2D, pixel art and 3D, for the gallery. Start at `__main__`."""
