"""What every layer shares: errors, checks, space, curves, events and data files."""
