"""From a call of `play` to effects in a frame. Start at `runtime`.

A response is `compiled` once. For each play, `plan` makes a `Session` and decides which handlers
take part, and `explain` prints that plan. The `scheduler` starts a `Run` for each handler, and
`frames` has it move them on in each update. `lasting` keeps held sessions in line with the game,
`targets` remembers what they play on, and an `observer` is told of it all.
"""
