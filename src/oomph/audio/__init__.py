"""The audio engine. Python decides what plays; the C mixer keeps time."""
