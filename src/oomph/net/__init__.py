"""Sounds and responses that a server triggers on its clients."""
