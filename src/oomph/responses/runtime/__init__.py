"""From a play to running handlers.

Start at `director`. A play becomes a `request`, a `plan` and then a `session`, in which each
handler has a `run` that the `scheduler` steps.
"""
