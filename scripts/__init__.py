"""Builds and slow checks. Run each from the project's folder: `python -m scripts.NAME`."""
