"""Datasets, splits and the runner, which together give `Results`."""
