"""The tables after page one. Those that can be wide come as a series of blocks."""
