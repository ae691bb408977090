"""The voices that are playing.

Start at `voice`. The `pool` starts and collects them, within its `budget` and each sound's `rules`,
and `steering` changes them. The `feeder` gives each its samples, which a `stream` may decode ahead.
`cues` finds the marks of `tempo` that a voice has passed, and `moments` those still to come.
"""
