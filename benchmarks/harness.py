"""What a benchmark case is."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

CASES = {}
COMMAND = str(Path(sys.executable).with_name("mccstats"))


@dataclass(frozen=True)
class Sides:
    """What to time. Where the peer would take minutes it does `peer_share` of the work, and its time is scaled."""

    ours: Callable
    peer: Callable
    peer_share: float = 1.0


class Skipped(float):
    """What a side returns where it left out work: the seconds which that would have taken."""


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


def within(seconds):
    """A side for a case that has no peer, but a time to keep to."""
    return lambda: Skipped(seconds)
