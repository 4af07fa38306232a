"""The one table of a paper: its cells and caption, how it is cut to fit a page, and its three formats."""
