"""The mixing desk: buses, ducks and the reverb.

Start at `connection`, through which everything reaches the C mixer.
"""
