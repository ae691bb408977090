"""The editor's side inside the game. Start at `game`, which runs the rest from `feel.update`.

`shelf` reads and installs entries, `history` records plays and `player` repeats them, `desk` is the
mixer, and `profiler` times the frames. The editor's thread reads only the plain values that they
publish.
"""
