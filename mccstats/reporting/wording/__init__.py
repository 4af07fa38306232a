"""From findings, checks and the design to sentences."""
