"""From bytes to a `Sheet` of cells, with a file for each format. Results and datasets both come this way."""
