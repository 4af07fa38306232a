"""Comparisons of mean ranks after Friedman's test (Demšar 2006)."""

import math
from dataclasses import dataclass

from mccstats.errors import InputError
from mccstats.stats.inputs import check_share


@dataclass(frozen=True)
class CriticalDifference:
    """Two mean ranks differ when they lie more than `cd` apart; `q_alpha` is the critical value."""

    q_alpha: float
    cd: float


def critical_difference(n_methods: int, n_datasets: int, *, alpha: float = 0.05) -> CriticalDifference:
    """Nemenyi's CD = q · sqrt(k (k + 1) / 6N), with q the studentised range at infinite df over √2."""
    from scipy.stats import studentized_range

    check_share("alpha", alpha)
    if n_methods < 2 or n_datasets < 1:
        raise InputError(f"Needs at least 2 methods and 1 dataset; got {n_methods} and {n_datasets}.")
    q = float(studentized_range.ppf(1 - alpha, n_methods, math.inf)) / math.sqrt(2)
    return CriticalDifference(q, q * math.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets)))
