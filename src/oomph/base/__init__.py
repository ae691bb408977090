"""What every layer shares: errors, checks, space, curves, events, definitions and parameters.

Start at `definition`, the base of all that an author describes. `convert` and `parsers` check its
options, whose types are in `options`, and `sections` reads a whole data file. `by`, `params` and
`follower` let an option follow the game.
"""
