"""All cases, in the order of the table."""

from benchmarks import analysis, learning  # noqa: F401 - importing registers them
from benchmarks.harness import CASES, measure

__all__ = ["CASES", "measure"]
