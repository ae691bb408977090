"""What plays for a long time: music, layers of stems, dialogue and soundscapes.

Each is made of ordinary voices, and none knows of another. Start at `music`.
"""
