"""A table as its author typed it, and the reading of its cells as numbers, labels and failures."""
