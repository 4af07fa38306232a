"""Cases, and the timing of one side of a case."""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

CASES = {}
COMMAND = str(Path(sys.executable).with_name("mccstats"))
_LEAST_SECONDS = 1.5


@dataclass(frozen=True)
class Sides:
    """What to time. Where the peer would take minutes it does `peer_share` of the work, and its time is scaled."""

    ours: Callable
    peer: Callable
    peer_share: float = 1.0


@dataclass(frozen=True)
class Case:
    """`build(rng, folder, size)` makes the inputs and returns the `Sides`."""

    peer: str
    target: float | None
    build: Callable
    size: object


def case(name, peer, sizes, target=None):
    """Register a builder once for each size. `target` is the least speed-up, or one for each size."""

    def register(build):
        for i, size in enumerate(sizes):
            words = (
                " × ".join(f"{n:,}" for n in size)
                if isinstance(size, tuple)
                else f"{size:,}"
                if isinstance(size, int)
                else size
            )
            CASES[f"{name}, {words}" if words else name] = Case(
                peer, target[i] if isinstance(target, list) else target, build, size
            )
        return build

    return register


def process(*args):
    """A side that is a whole process."""
    return lambda: subprocess.run([str(arg) for arg in args], check=True, capture_output=True)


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
