"""Which pairs of methods are compared, and how a test's result becomes an outcome."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.analysis.scores.means import Scores
from mccstats.arrays import Bools, Floats, Ints
from mccstats.errors import InputError
from mccstats.limits import within
from mccstats.reading.method_selection import find_method

MAX_METHODS_ALL_PAIRS = 100
MAX_PAIR_CELLS = 1_000_000  # pairs × datasets
MAX_PAIR_SCORES = 2_000_000_000  # pairs × datasets × resamples
OUTCOMES = pd.Index(["win", "tie", "loss", "untested"])
WIN, TIE, LOSS, UNTESTED = range(4)
DECIDED = ("win", "loss")


@dataclass(frozen=True)
class Pairs:
    """Places in `Scores.methods`. Method a is the reference, or else the better ranked of the two.

    `unseen` counts the pairs that were skipped for size. The best method was picked from the data,
    so they still belong to the family for Holm's method.
    """

    a: Ints
    b: Ints
    reference: str | None
    unseen: int = 0

    def __len__(self) -> int:
        return self.a.size

    @property
    def family_size(self) -> int:
        """The number of pairs that Holm's method allows for."""
        return len(self) + self.unseen

    @property
    def of_focus(self) -> Ints:
        """The pairs of the reference, or else of the method that ranks first."""
        return np.flatnonzero(self.a == self.a[:1])

    def names(self, methods: pd.Index, times: int = 1) -> dict[str, pd.Index]:
        return {"method_a": methods[np.tile(self.a, times)], "method_b": methods[np.tile(self.b, times)]}


def choose_pairs(scores: Scores, reference: str | None, n_resamples: int, all_methods: list[str]) -> Pairs:
    """All pairs; or those of the reference; or, where all are too many, those of the best method."""
    n_datasets, k = scores.n.shape
    most = min(MAX_PAIR_CELLS // n_datasets, MAX_PAIR_SCORES // (n_datasets * n_resamples))
    n_pairs = k * (k - 1) // 2
    if reference is None and k <= MAX_METHODS_ALL_PAIRS and n_pairs <= most:
        return Pairs(*np.triu_indices(k, 1), None)
    within(k - 1, most, "pairs of methods", f"With {n_datasets:,} datasets", "Choose methods with --include.")
    if reference is None:
        return Pairs(np.zeros(k - 1, dtype=np.intp), np.arange(1, k), None, n_pairs - (k - 1))
    name = find_method(reference, all_methods, "--reference")
    if name not in scores.methods:
        raise InputError(f"--reference: '{name}' has no {scores.metric.label} scores. Choose another method.")
    chosen = scores.methods == name
    return Pairs(np.full(k - 1, chosen.argmax()), np.flatnonzero(~chosen), name)


def outcome_codes(tested: Bools, decided: Bools, advantage: Floats) -> Ints:
    """Places in OUTCOMES, for method a."""
    return np.select([~tested, decided & (advantage > 0), decided & (advantage < 0)], [UNTESTED, WIN, LOSS], TIE)


def significance_codes(p: Floats, alpha: float, advantage: Floats) -> Ints:
    return outcome_codes(~np.isnan(p), p <= alpha, advantage)
