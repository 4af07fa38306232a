"""Timings beside a peer. Run `python -m benchmarks --help` in the checkout."""
