"""A writer for each kind of file. `registry.py` has them by suffix."""
