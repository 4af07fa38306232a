"""The figures. Each is drawn on a matplotlib `Axes`, and computes nothing."""
