"""The report's tables and figures. `registry.py` has them by name."""
