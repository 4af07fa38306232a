"""Metrics: their names, directions and ranges."""
