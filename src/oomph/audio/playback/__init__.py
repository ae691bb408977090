"""The voices that are playing.

Start at `voice`. The `pool` starts and collects them, within its `budget` and each sound's `rules`,
and `steering` changes them. `stream` decodes ahead of a voice, and `cues` finds what a voice has
passed, at the places that `tempo` gives.
"""
