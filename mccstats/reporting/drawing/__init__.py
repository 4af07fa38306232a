"""A figure is described once, as a `Chart`. `svg` sets it for a report, and `axes` on matplotlib's axes."""
