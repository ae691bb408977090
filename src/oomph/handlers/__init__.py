"""The built-in effects, one module per family."""
