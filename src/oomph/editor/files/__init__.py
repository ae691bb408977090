"""The data files, as the editor reads and writes them. Start at `folder`.

`rewrite` changes values in a file's text, and `merge` joins two sets of changes.
"""
