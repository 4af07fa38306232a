"""The rows that must stay on one side of a split: those of one subject, and copies of one row."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from mccstats.arrays import Floats, Ints
from mccstats.classifiers.groups import numbered
from mccstats.display.words import count, listing

COPIES = "copies"
_RARE = 0.05  # a row is rare if chance would give it this many times in the dataset, or fewer
_FLUKE = 0.01  # the chance under which so many repeats of rare rows are no fluke
_UNEVEN_SDS = 5
_MANY_RARE = 0.15  # the share of rare rows that repeat, beyond what related columns explain


@dataclass(frozen=True, eq=False)
class Grouping:
    """`groups` joins the `subjects`, which `columns` name, and the copies. Both are numbered from 0."""

    groups: Ints
    subjects: Ints | None
    columns: tuple[str, ...]
    n_copies: int

    @property
    def name(self) -> str:
        """What is kept together, for the results file."""
        return listing(self.columns) or COPIES

    def remarks(self) -> list[str]:
        said = []
        if self.subjects is not None:
            n = count(int(self.subjects.max()) + 1, "group")
            said.append(f"Rows with the same {listing(self.columns, last='or')} stay on one side of each split ({n}).")
        if self.n_copies:
            said.append(f"Copies of a row stay on one side of each split ({count(self.n_copies, 'copy', 'copies')}).")
        return said


def find_grouping(X: Floats, subjects: Mapping[str, Ints]) -> Grouping | None:
    """`subjects` has the codes of each subject column, with −1 for a row that names none."""
    repeating = {column: codes for column, codes in subjects.items() if repeats(codes)}
    copies = find_copies(X)
    links = [*repeating.values(), *([] if copies is None else [copies])]
    if not links:
        return None
    n_copies = 0 if copies is None else int(np.count_nonzero(copies >= 0)) - np.unique(copies[copies >= 0]).size
    return Grouping(_joined(links), _joined(list(repeating.values())) if repeating else None, (*repeating,), n_copies)


def repeats(codes: Ints) -> bool:
    return bool(np.bincount(codes[codes >= 0]).max(initial=0) > 1)


def _joined(links: list[Ints]) -> Ints:
    """Rows that share a code in any of the arrays, directly or through other rows, get one number."""
    n = links[0].size
    rows = [np.flatnonzero(codes >= 0) for codes in links]
    nodes = [n * (i + 1) + codes[own] for i, (codes, own) in enumerate(zip(links, rows, strict=True))]
    edges, size = (np.concatenate(rows), np.concatenate(nodes)), n * (len(links) + 1)
    graph = sparse.coo_array((np.ones(edges[0].size), edges), shape=(size, size))
    return numbered(connected_components(graph, directed=False)[1][:n])


def row_patterns(X: Floats) -> Ints:
    """One number for each distinct row."""
    return numbered(pd.util.hash_pandas_object(pd.DataFrame(X + 0.0, copy=False), index=False))  # −0 + 0 is 0


def find_copies(X: Floats) -> Ints | None:
    """A code for each set of copies and −1 for other rows; None where chance explains the repeats.

    Chance gives a row n·Πfⱼ times, where fⱼ is how common its value in column j is. Related columns make some rare
    rows repeat too, so there are copies only if most repeats are of rare rows, or if many rare rows repeat.
    """
    if any(pd.Index(column).is_unique for column in X.T[:1]) or not repeats(patterns := row_patterns(X)):
        return None
    times = np.bincount(patterns)
    if _counts_are_uneven(times):
        return np.where(times[patterns] > 1, patterns, -1)
    log_chance = np.zeros(len(X))
    for column in map(numbered, X.T):
        log_chance += np.log(np.bincount(column) / len(X))[column]
    expected = np.empty(patterns.max() + 1)
    expected[patterns] = len(X) * np.exp(log_chance)
    repeated, rare = times > 1, expected <= _RARE
    n_odd = np.count_nonzero(repeated & rare)
    if not n_odd or special.pdtrc(n_odd - 1, expected[rare].sum() / 2) > _FLUKE:
        return None
    if 2 * n_odd <= repeated.sum() and n_odd <= _MANY_RARE * rare.sum():
        return None
    return np.where((repeated & (expected < 1))[patterns], patterns, -1)


def _counts_are_uneven(times: Ints) -> bool:
    """Whether too many rows occur just twice, or just three times, and so on.

    Independent draws from any distribution give a mixture of Poisson counts, for which the numbers fₖ of rows that
    occur k times have k·fₖ² ≤ (k + 1)·fₖ₋₁·fₖ₊₁ (Cauchy–Schwarz). The root of a count has an SD of about ½.
    """
    f = np.bincount(times, minlength=times.max() + 2)
    k = np.arange(2, f.size - 1)
    most = np.sqrt((k + 1) / k * (f[k - 1] + 1.0) * (f[k + 1] + 1.0))
    return bool((np.sqrt(f[k]) - np.sqrt(most) > _UNEVEN_SDS / 2).any())
