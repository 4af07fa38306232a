"""Figures. Each function draws a `Comparison` on a matplotlib `Axes`."""
