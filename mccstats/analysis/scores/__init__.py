"""The scores that are compared: their grid, design, units and sources, the runs that are missing, and the pairs."""
