"""The compiled library. This package is the only one that knows cffi."""
