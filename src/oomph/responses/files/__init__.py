"""Data files. Start at `read`; `watch` reloads them, and `schema` describes them to an editor."""
