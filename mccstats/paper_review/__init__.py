"""A whole paper: each table read, tested and checked, then questions for its authors."""
