"""The rows that must stay on one side of a split: those of one subject, and copies of one row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from mccstats.arrays import Floats, Ints
from mccstats.classifiers.groups import numbered
from mccstats.display.words import count, listing

COPIES = "copies"
NO_GROUPS = "none"
_RARE = 0.05  # a row is rare if chance would give it this many times in the dataset, or fewer
_FLUKE = 0.01  # the chance under which so many repeats of rare rows are no fluke
_UNEVEN_SDS = 5
_MANY_RARE = 0.15  # the share of rare rows that repeat, beyond what related columns explain


@dataclass(frozen=True, eq=False)
class Link:
    """What ties rows together: a column, part of its values, or being `COPIES`.

    Rows with the same code are linked, and −1 links to none. With `in_time` the codes are the rows' order in time.
    """

    column: str
    codes: Ints
    is_part: bool = False
    in_time: bool = False

    @property
    def label(self) -> str:
        return f"part of {self.column}" if self.is_part else self.column

    @property
    def n_codes(self) -> int:
        return int(self.codes.max()) + 1

    def within(self, outer: "Link") -> bool:
        """Whether rows that share this code always share the other, as a patient's visits share the patient."""
        known = (self.codes >= 0) & (outer.codes >= 0)
        outer_code = np.empty(self.n_codes, dtype=np.intp)
        outer_code[self.codes[known]] = outer.codes[known]
        return bool((outer_code[self.codes[known]] == outer.codes[known]).all())

    def crosses(self, train: Ints, test: Ints) -> bool:
        """Whether a split parts linked rows, or learns from rows later than those it tests."""
        learnt, tested = self.codes[train], self.codes[test]
        if self.in_time:
            return bool(learnt.max() > tested.min())
        return bool(np.isin(tested[tested >= 0], learnt).any())


@dataclass(frozen=True, eq=False)
class Grouping:
    """The rows that stay together.

    `subjects` has each row's subject, as `columns` give it. `groups` also joins the copies. Both count from 0.
    """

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


def group_rows(subjects: Sequence[Link], copies: Link | None) -> Grouping | None:
    links = [link for link in (*subjects, copies) if link]
    if not links:
        return None
    n_rows = links[0].codes.size
    n_copies = n_rows - np.unique(joined([copies], n_rows)).size if copies else 0
    of_subjects = joined(subjects, n_rows) if subjects else None
    return Grouping(joined(links, n_rows), of_subjects, tuple(dict.fromkeys(link.label for link in subjects)), n_copies)


def repeats(codes: Ints) -> bool:
    return bool(np.bincount(codes[codes >= 0]).max(initial=0) > 1)


def joined(links: Sequence[Link], n_rows: int) -> Ints:
    """Number the rows so that those which share a code in any link, directly or through other rows, get one number."""
    if not links:
        return np.arange(n_rows)
    rows, partners = [], []
    for codes in (link.codes for link in links):
        linked = np.flatnonzero(codes >= 0)
        one_row_of = np.empty(codes.max() + 1, dtype=np.intp)
        one_row_of[codes[linked]] = linked
        rows.append(linked)
        partners.append(one_row_of[codes[linked]])
    return connected(n_rows, np.concatenate(rows), np.concatenate(partners))


def connected(n_rows: int, rows: Ints, partners: Ints) -> Ints:
    """Number the rows so that those which these pairs connect get one number."""
    graph = sparse.coo_array((np.ones(rows.size), (rows, partners)), shape=(n_rows, n_rows))
    return numbered(connected_components(graph, directed=False)[1])


def row_patterns(X: Floats) -> Ints:
    """Number the rows so that equal rows get one number."""
    return numbered(pd.util.hash_pandas_object(pd.DataFrame(X + 0.0, copy=False), index=False))  # −0 + 0 is 0


def exact_copies(X: Floats) -> Ints | None:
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
