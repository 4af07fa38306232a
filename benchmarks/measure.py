"""The timing of one side of a case."""

import resource
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks import analysis, learning  # noqa: F401 - importing registers their cases
from benchmarks.harness import CASES

_LEAST_SECONDS = 1.5


def measure(name, side, seed, folder):
    """The best time over about 1.5 s of calls, and the peak memory in MB, inputs and imports included."""
    sides = CASES[name].build(np.random.default_rng(seed), Path(folder), CASES[name].size)
    times = []
    while sum(times) < _LEAST_SECONDS or (len(times) < 3 and sum(times) < 12):
        start = time.perf_counter()
        getattr(sides, side)()
        times.append(time.perf_counter() - start)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return min(times) / (sides.peer_share if side == "peer" else 1), peak / (1e6 if sys.platform == "darwin" else 1e3)
