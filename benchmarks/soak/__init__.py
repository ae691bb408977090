"""Hours of a busy game, offline, to find what leaks or drifts: `python run.py soak --help`."""
