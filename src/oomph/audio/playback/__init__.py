"""The voices that are playing.

Start at `voice`. The game holds one through a `handle`. The `pool` starts and collects them, and
its `budget` decides which are heard. `stream` decodes ahead of a voice, and `cues` sends the
`events` that a voice passes, at the places that `tempo` gives.
"""
