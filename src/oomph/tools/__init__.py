"""The `oomph` command."""
