"""What can be played.

Start at `bank`, which knows each `sound` by name. A sound picks a `variation` for each play, and
that reads a `clip`: the samples of one file or array, which come from `decode`.
"""
