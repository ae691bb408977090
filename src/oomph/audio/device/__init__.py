"""The output, and its recovery when a device goes away.

Start at `output`, which makes one `attempt` after another until a device is playing.
"""
