"""Responses: what a hit looks and sounds like, and how a play of one becomes running handlers.

This folder has what an author writes, starting at `response` and `handler`. `runtime` plays it,
and `files` reads it from TOML.
"""
