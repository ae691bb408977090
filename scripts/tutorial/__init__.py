"""Makes the tutorial's pictures and music. Start at `__main__`."""
