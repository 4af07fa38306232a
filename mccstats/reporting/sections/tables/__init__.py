"""The tables. Those that can be wide come as a series of blocks."""
