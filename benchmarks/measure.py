"""The timing of one side of a case."""

import io
import resource
import sys
import time
from pathlib import Path

import numpy as np

from benchmarks import analysis, commands, learning, reading, review  # noqa: F401 - importing registers their cases
from benchmarks.harness import CASES, Skipped

_LEAST_SECONDS = 1


def measure(name, side, seed, folder):
    """The best time of five or more calls (fewer past 15 s), and the peak memory in MB, inputs and imports included."""
    sys.stdout = io.StringIO()  # some peers print
    sides = CASES[name].build(np.random.default_rng(seed), Path(folder), CASES[name].size)
    times, spent = [], 0
    while spent < _LEAST_SECONDS or (len(times) < 5 and spent < 15):
        start = time.perf_counter()
        result = getattr(sides, side)()
        elapsed = time.perf_counter() - start
        times.append(elapsed + (result if isinstance(result, Skipped) else 0))
        spent += elapsed
        del result
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return min(times) / (sides.peer_share if side == "peer" else 1), peak / (1e6 if sys.platform == "darwin" else 1e3)
