"""Test rows that a metric cannot tell apart are of one kind, so a resample is a count for each kind."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mccstats.arrays import Floats, Ints
from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.metrics.catalog import FROM_SCORES, describe_metric
from mccstats.metrics.confusion import Confusion, formula_for
from mccstats.metrics.labels import encode, positive_class
from mccstats.metrics.sweep import weighted_areas
from mccstats.stats.one_test_set import as_scores, scored_rows

Function = Callable[[Any, Any], float]

_MOST_DENSE = 2**12  # entries of a tally; a larger one is sparse


class Kinds(ABC):
    """Test rows, grouped into kinds that a metric cannot tell apart. `of_row` gives each row's kind.

    A set of resamples is an array of counts, resamples × kinds. Predictions are `swappable` between two models only if
    they are labels. Scoring one resample holds `n_sums` further numbers in memory, which limits how many are scored at
    a time.
    """

    label: str
    of_row: Ints
    swappable = False
    n_sums = 0

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.of_row)

    @abstractmethod
    def scores(self, drawn: Ints) -> Floats:
        """Score each model on each resample, and return the scores as models × resamples."""

    def differences(self, drawn: Ints) -> Floats:
        """Return metric(a) − metric(b) on each resample."""
        a, b = self.scores(drawn)
        return np.asarray(a - b)

    def after_swaps(self, swapped: Ints) -> Floats:
        """Return metric(a) − metric(b) after each random swap.

        `swapped` says, for each swap, how many rows of each kind exchange the two models' predictions.
        """
        raise NotImplementedError


def kinds_of_rows(metric: str | Function, y: ArrayLike, outputs: Sequence[ArrayLike], pos_label: Any) -> Kinds:
    if callable(metric):
        return _Rows(metric, y, outputs)
    kind = _Ranked if describe_metric(metric).key in FROM_SCORES else _Cells
    return kind(metric, y, outputs, pos_label)


class _Cells(Kinds):
    """A kind is a true class with each model's prediction. A confusion matrix's margins are sums over the kinds."""

    swappable = True

    def __init__(self, metric: str, y: ArrayLike, outputs: Sequence[ArrayLike], pos_label: Any) -> None:
        self.label, self._formula = describe_metric(metric).label, formula_for(metric)
        classes, codes = encode(y, *outputs, flat=True)
        self._k = k = max(len(classes), 2)
        self._positive = positive_class(classes, np.bincount(codes[0], minlength=k), pos_label)
        self.of_row = codes[0]
        for predicted in codes[1:]:
            _, first, self.of_row = np.unique(self.of_row * k + predicted, return_index=True, return_inverse=True)
        truth, *called = (labels[first] for labels in codes)
        self._tally = self._make_tally(truth, called)
        self.n_sums = self._tally.shape[0]
        self._whole = self._margins(self.counts[None])

    def _make_tally(self, truth: Ints, called: list[Ints]) -> Any:
        """Build the 0/1 matrix that turns counts of kinds into the margins of the confusion matrices.

        Its rows come in blocks with a row for each class. The first block counts the true labels. Then each model has a
        block for its misses and one for its false alarms.
        """
        places, kinds = [truth], [np.arange(truth.size)]
        for predicted in called:
            wrong = np.flatnonzero(predicted != truth)
            places, kinds = [*places, truth[wrong], predicted[wrong]], [*kinds, wrong, wrong]
        entries = np.concatenate([own + i * self._k for i, own in enumerate(places)]), np.concatenate(kinds)
        shape = len(places) * self._k, truth.size
        exact = np.float32 if self.of_row.size < 2**24 else np.float64
        if shape[0] * shape[1] <= _MOST_DENSE:
            tally = np.zeros(shape, dtype=exact)
            tally[entries] = 1
            return tally
        from scipy.sparse import csc_array

        return csc_array((np.ones(entries[0].size, dtype=exact), entries), shape=shape)

    def _margins(self, counts: Ints) -> tuple[Floats, Floats, Floats]:
        """Count each class's true labels, right predictions and all predictions on each resample.

        The first result is classes × resamples. The other two are models × classes × resamples.
        """
        sums = self._tally @ counts.T.astype(self._tally.dtype, order="C")
        sums = sums.reshape(-1, self._k, len(counts)).astype(float)
        actual, misses, false_alarms = sums[0], sums[1::2], sums[2::2]
        right = actual - misses
        return actual, right, right + false_alarms

    def scores(self, drawn: Ints) -> Floats:
        actual, right, called = self._margins(drawn)
        models = zip(right, called, strict=True)
        return np.array([self._formula(Confusion(own, actual, said, self._positive)) for own, said in models])

    def after_swaps(self, swapped: Ints) -> Floats:
        (actual, right, called), (_, right_there, called_there) = self._whole, self._margins(swapped)
        right_here, called_here = right - right_there, called - called_there

        def score(own: int, other: int) -> Floats:
            hits, calls = right_here[own] + right_there[other], called_here[own] + called_there[other]
            return self._formula(Confusion(hits, actual, calls, self._positive))

        return score(0, 1) - score(1, 0)


class _Ranked(Kinds):
    """For a metric of scores, each row is its own kind."""

    def __init__(self, metric: str, y: ArrayLike, outputs: Sequence[ArrayLike], pos_label: Any) -> None:
        self.label, self._key = describe_metric(metric).label, describe_metric(metric).key
        positive = scored_rows(y, pos_label)
        scores = [as_scores("Each prediction", values, positive.size) for values in outputs]
        order = np.lexsort([*scores, positive])  # so that the draws do not depend on the order of the rows
        self.of_row, self._areas = order.argsort(), [weighted_areas(positive[order], own[order]) for own in scores]

    def scores(self, drawn: Ints) -> Floats:
        return np.array([areas(drawn)[self._key] for areas in self._areas])


class _Rows(Kinds):
    """For a function, each row is its own kind."""

    def __init__(self, metric: Function, y: ArrayLike, outputs: Sequence[ArrayLike]) -> None:
        self.label, self._metric = getattr(metric, "__name__", "the metric"), metric
        self._truth, *self._outputs = (np.atleast_1d(values) for values in (y, *outputs))
        sizes = [len(values) for values in (self._truth, *self._outputs)]
        if not min(sizes) == max(sizes) > 0:
            raise InputError(f"Give two predictions for each row; got {listing(sizes)} values.")
        self.of_row = np.arange(len(self._truth))
        self.swappable = all(own.ndim == 1 and np.isin(own, self._truth).all() for own in self._outputs)

    def scores(self, drawn: Ints) -> Floats:
        samples = (self.of_row.repeat(times) for times in drawn)
        return np.array([[self._metric(self._truth[rows], own[rows]) for own in self._outputs] for rows in samples]).T

    def after_swaps(self, swapped: Ints) -> Floats:
        def score(rows: Ints, own: int, other: int) -> float:
            return self._metric(self._truth, np.where(rows, self._outputs[other], self._outputs[own]))

        return np.array([score(rows, 0, 1) - score(rows, 1, 0) for rows in swapped])
