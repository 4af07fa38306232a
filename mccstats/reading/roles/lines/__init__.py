"""A table of datasets by methods, line by line: which lines are summaries or settings, and no results."""
