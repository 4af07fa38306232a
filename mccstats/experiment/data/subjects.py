"""Which column names the subject of each row, such as the patient."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mccstats.arrays import Bools, Floats, Ints
from mccstats.display.words import listing
from mccstats.experiment.data.column_kinds import FEWEST_IDS, Column, Kind, is_row_id
from mccstats.experiment.data.grouping import repeats, row_patterns
from mccstats.tabular.headings import is_unnamed
from mccstats.tabular.sheet import Sheet

_ALIKE = 0.5  # rows of one subject differ this much as others do, or less, in the typical feature
_UNLIKE = 0.7  # while rows of neighbouring subjects differ this much, or more
_SAME_CLASS = 0.1  # of the changes of class that chance would give within a subject
_FEWEST_PAIRS = 20
_FEWEST_CHANGES = 5  # by chance, for their absence to mean anything
_MOST_ROWS, _MOST_FEATURES = 5_000, 30  # that are looked at


def find_subjects(sheet: Sheet, columns: Sequence[Column], X: Floats, features: list[str], y: Ints) -> dict[str, Ints]:
    """The codes of the columns whose rows belong together. Stops where that is unclear."""
    codes = {c.name: c.codes for c in columns if c.codes is not None and not is_unnamed(c.name) and repeats(c.codes)}
    repeating = [column for column in columns if column.name in codes]
    ids = [column for column in repeating if column.kind in (Kind.SUBJECT, Kind.ID)]
    seldom = [c.name for c in ids if c.nearly_unique]  # keeping a few rows together costs nothing
    named = [c.name for c in ids if c.name not in seldom and c.kind is Kind.SUBJECT]
    others = [c.name for c in ids if c.name not in (*seldom, *named) and c.n_values >= FEWEST_IDS]

    def alike(names: Sequence[str]) -> list[str]:
        likeness = _Likeness(X, features, y) if names else None
        return [name for name in names if likeness and likeness.marks_subjects(name, codes[name])]

    if not named and len(others) == 1 and (is_row_id(others[0]) or alike(others)):
        named, others = others, []
    if named:
        widest = min(named, key=lambda name: codes[name].max())
        rivals = [name for name in named if not _within(codes[name], codes[widest])]
        rivals += [n for n in others if not (_within(codes[n], codes[widest]) or _within(codes[widest], codes[n]))]
        if not rivals:
            return {name: codes[name] for name in [widest, *seldom]}
        candidates = [widest, *rivals]
    else:
        unnamed = [
            c.name for c in repeating if c not in ids and c.n_values >= FEWEST_IDS and c.name not in sheet.inputs
        ]
        candidates = others or [c.name for c in repeating if c.suspect] or alike(unnamed)
    if candidates:
        flags = listing([f"--groups '{name}'" for name in candidates], last="or")
        raise sheet.refuse(
            f"{listing([repr(name) for name in candidates], last='or')} may name a subject, such as a patient, with "
            "several rows. Scores are too high if a subject's rows are both learnt and tested. "
            f"Keep them together with {flags}, or split the rows freely with --groups none."
        )
    return {name: codes[name] for name in seldom}


def _within(inner: Ints, outer: Ints) -> bool:
    """Whether rows that share an `inner` code always share the `outer` one, as a patient's visits share the patient."""
    pairs = pd.DataFrame({"inner": inner, "outer": outer})[(inner >= 0) & (outer >= 0)].drop_duplicates()
    return bool(pairs["inner"].is_unique)


class _Likeness:
    """Compares the rows that share a code with those whose codes are neighbours.

    Rows of one age are about as alike as rows one year apart. Rows of one patient are far more alike than those of
    the patient with the next number, who is as unlike them as anyone.
    """

    def __init__(self, X: Floats, features: list[str], y: Ints) -> None:
        distinct = np.unique(row_patterns(X), return_index=True)[1]  # copies would look like subjects in any column
        self._rows = np.random.default_rng(0).permutation(distinct)
        self._features, self._y = features[:_MOST_FEATURES], y
        ranks = pd.DataFrame(X[:, :_MOST_FEATURES]).rank(pct=True)
        self._ranks = ranks.fillna(0.5).to_numpy()
        self._usual = 2 * self._ranks.var(axis=0)  # the squared difference of any two rows

    def marks_subjects(self, name: str, codes: Ints) -> bool:
        rows = self._rows[codes[self._rows] >= 0]
        rows = rows[np.argsort(codes[rows], kind="stable")][:_MOST_ROWS]
        same = np.diff(codes[rows]) == 0
        if same.sum() < _FEWEST_PAIRS or (~same).sum() < FEWEST_IDS - 1:
            return False
        telling = (self._usual > 0) & (np.array(self._features) != name)
        if telling.sum() > 1:
            gaps = np.diff(self._ranks[rows][:, telling], axis=0) ** 2 / self._usual[telling]
            within, between = (np.median(gaps[pairs].mean(axis=0)) for pairs in (same, ~same))
            if between < _UNLIKE:
                return False  # a measurement, whose order means something
            if within <= _ALIKE * min(between, 1):
                return True
        return _fixes_class(self._y[rows], same)


def _fixes_class(y: Ints, same: Bools) -> bool:
    """Whether the class holds within a code, and changes between neighbouring codes as between any two rows."""
    changes, chance = np.diff(y) != 0, 1 - ((np.bincount(y) / y.size) ** 2).sum()
    if chance * min(same.sum(), (~same).sum()) < _FEWEST_CHANGES:
        return False
    return bool(changes[same].mean() <= _SAME_CLASS * chance and changes[~same].mean() >= _UNLIKE * chance)
