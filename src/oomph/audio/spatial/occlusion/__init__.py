"""Providers say how much of the world lies between the listener and a sound.

A provider is any `callable(listener, source)` that takes two positions, as tuples of the space's
dimensions, and gives 0 for a clear way and 1 for a solid wall.

Start at `providers`. `query_scheduler` asks them about the voices that are playing, and spreads
the searches of a `router` over frames.
"""
