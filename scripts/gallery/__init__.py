"""Films the presets in 2D, pixel art and 3D, for docs/gallery.md. Start at `__main__`."""
