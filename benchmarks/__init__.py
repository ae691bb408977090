"""oomph beside its peers, in one run: `python run.py bench [name ...]`."""
