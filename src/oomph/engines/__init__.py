"""Adapters that draw the stage in each game engine. Import the one that you use."""
