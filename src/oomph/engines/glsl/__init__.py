"""The shaders that pyglet, arcade, Panda3D and Ursina share, and what to feed them.

Nothing here knows an engine. The sources are Python strings, so a frozen game needs no data files.
"""
