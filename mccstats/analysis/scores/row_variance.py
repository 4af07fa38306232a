"""How uncertain a score is because of its test rows and its seeds: from the rows, or from a known standard error.

Where seeds share their rows, the variance of a difference is that of the rows, for the difference averaged over the
seeds, plus each method's variance between seeds over their number.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.analysis.scores.grid import Grid
from mccstats.analysis.scores.units import PERCENT, RatioScale
from mccstats.arrays import Bools, Floats, Ints
from mccstats.metrics.catalog import Metric, describe_metric, words_of
from mccstats.metrics.confusion import FORMULAS
from mccstats.metrics.labels import count_confusion
from mccstats.results import RunOutput, TestSet, se_column
from mccstats.stats import contributions
from mccstats.stats.contributions import Contributions
from mccstats.stats.moments import count_and_mean, divide, moments
from mccstats.stats.pooled import Estimates, pool

MANY_DF = 1e6  # for a standard error that is taken as known
CALIBRATION_SLOPE = Metric("slope", "", "calibration slope")
CALIBRATION_INTERCEPT = Metric("intercept", "", "calibration intercept")
_OF_SCORES = {"roc_auc": contributions.of_roc_auc, "average_precision": contributions.of_average_precision}
_SHARE_OF_ROWS = {"acc", "accuracy", "match", "pass"}  # words in the name of such a metric


@dataclass(frozen=True, eq=False)
class RowScores:
    """Some methods' scores on some rows of one test set. NaN marks a score that these rows cannot give.

    `of_runs` is methods × runs. `of_units` is methods × `units`, with the contributions averaged over the runs.
    `unseen` has the variance that one more row would add, on which a method differed from the others.
    `n_informative` counts the units that say most about the score, such as those outside the largest class.
    `common` marks the units that have rows of the largest class alone, whose variance is known better.
    """

    of_runs: Floats
    of_units: Floats
    units: Ints
    unseen: Floats
    n_informative: int
    common: Bools

    def __sub__(self, other: "RowScores") -> "RowScores":
        """The scores on these rows less those on the others. A subject may have rows among both."""
        units = np.union1d(self.units, other.units)
        of_units = np.zeros((len(self.of_units), units.size))
        of_units[:, np.searchsorted(units, self.units)] += self.of_units
        of_units[:, np.searchsorted(units, other.units)] -= other.of_units
        n_informative = min(self.n_informative, other.n_informative)
        unseen, none = self.unseen + other.unseen, np.zeros(units.size, dtype=bool)
        return RowScores(self.of_runs - other.of_runs, of_units, units, unseen, n_informative, none)

    def as_logs(self, scale: RatioScale) -> "RowScores":
        """Move to the `scale` of this one test set. Variances follow by the slope of the log at each method's mean."""
        size = np.maximum(np.abs(self.means), scale.floor.item())
        of_runs, of_units = scale.logs(self.of_runs), self.of_units / size[:, None]
        return replace(self, of_runs=of_runs, of_units=of_units, unseen=self.unseen / size**2)

    @cached_property
    def means(self) -> Floats:
        return count_and_mean(self.of_runs)[1]

    @cached_property
    def seeds(self) -> tuple[Floats, Floats]:
        """Each method's variance of the mean over its runs, and the number of runs."""
        runs = moments(self.of_runs)
        return np.nan_to_num(divide(runs.sd**2, runs.n)), runs.n

    def differences(self, a: Ints, b: Ints) -> Estimates:
        """Estimate a − b for each pair of methods."""
        rare, common = (_variance_of_gaps(self.of_units[:, own], a, b) for own in (~self.common, self.common))
        seeds, n_runs = self.seeds
        parts = [
            (rare + self.unseen[a] + self.unseen[b], np.array(self.n_informative - 1.0)),
            (common, np.array(max(self.common.sum() - 1.0, 1))),
            (seeds[a], n_runs[a] - 1),
            (seeds[b], n_runs[b] - 1),
        ]
        return _with_variances(self.means[a] - self.means[b], parts, np.zeros(a.size))


def _variance_of_gaps(of_units: Floats, a: Ints, b: Ints) -> Floats:
    covariance = of_units @ of_units.T
    return np.asarray(np.maximum(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b], 0))


def _with_variances(difference: Floats, parts: Sequence[tuple[Floats, Floats]], slack: Floats) -> Estimates:
    """Add independent variances, each with its df, as Satterthwaite does."""
    variance = np.sum([part for part, _ in parts], axis=0)
    df = divide(variance**2, np.sum([divide(part**2, own, 0.0) for part, own in parts], axis=0), MANY_DF)
    untestable = np.isnan(difference) | ((variance == 0) & (difference != 0))
    return Estimates(difference, np.where(untestable, np.nan, np.sqrt(variance)), df, slack)


def with_common_seeds(each: Estimates, runs: Floats, a: Ints, b: Ints) -> Estimates:
    """Widen the errors of pairs × datasets where a seed that is lucky on one test set is lucky on the others.

    That happens where each seed is one trained model. The covariance of its `runs` (datasets × methods × seeds) between
    the test sets is shared out among them, so that their pooled mean has the right variance and df.
    """
    own = moments(runs)
    deviations = np.nan_to_num((runs - own.mean[..., None]) / np.sqrt(own.n * np.maximum(own.n - 1, 1))[..., None])
    common = np.maximum((deviations.sum(axis=0) ** 2).sum(axis=-1) - (deviations**2).sum(axis=(0, 2)), 0)
    seeds_df = own.n.max(axis=0) - 1
    n, pooled = np.maximum(np.count_nonzero(~np.isnan(each.error), axis=1), 1), pool(each, None)
    parts = [(pooled.error**2, pooled.df), *((common[side] / n**2, seeds_df[side]) for side in (a, b))]
    df_kept = divide(_with_variances(pooled.difference, parts, pooled.slack).df, pooled.df, 1.0)
    error = np.sqrt(each.error**2 + ((common[a] + common[b]) / n)[:, None])
    return replace(each, error=error, df=each.df * np.fmin(df_kept, 1)[:, None])


def units_of(test_set: TestSet) -> Ints:
    """Number each row's subject, or else the row itself."""
    return np.arange(test_set.n_rows) if test_set.subjects is None else pd.factorize(test_set.subjects)[0]


def row_scores(test_set: TestSet, metric: Metric, methods: Sequence[str], rows: Ints | None = None) -> RowScores:
    """Score the methods on a test set, or on some of its `rows`.

    A threshold that holds a rate on the test rows moves with them. So each row also contributes by what it adds to
    that rate, times the slope of the metric against the rate.
    """
    own = _with_labels_as_they_are(test_set, metric, methods, rows)
    rates = {run.threshold.rate for runs in test_set.runs.values() for run in runs if run.threshold} - {""}
    if not rates or metric.key not in FORMULAS:
        return own
    held = _with_labels_as_they_are(test_set, describe_metric(rates.pop()), methods, None)
    slopes = np.zeros(len(methods))
    for i, method in enumerate(methods):
        runs = test_set.runs.get(method, [])
        slopes[i] = sum(_slope(test_set, run, metric, rows) for run in runs) / max(len(runs), 1)
    of_units = -slopes[:, None] * held.of_units
    of_units[:, own.units] += own.of_units
    return replace(own, of_units=of_units, units=held.units, common=held.common)


def _slope(test_set: TestSet, run: RunOutput, metric: Metric, rows: Ints | None) -> float:
    """Give the change in the metric on these `rows`, over that in the rate that the run's threshold holds."""
    assert run.threshold
    assert run.scores is not None
    positive, part = np.asarray(test_set.truth == test_set.positive), slice(None) if rows is None else rows
    truth = positive.astype(np.intp)
    called = np.array([end.calls(positive, run.scores) for end in run.threshold.around(positive)], dtype=np.intp)
    scores = FORMULAS[metric.key](count_confusion(truth[part], called[:, part], 2, 1))
    rates = FORMULAS[run.threshold.rate](count_confusion(truth, called, 2, 1))
    return float(divide(np.diff(scores), np.diff(rates), 0.0).item())


def _with_labels_as_they_are(test_set: TestSet, metric: Metric, methods: Sequence[str], rows: Ints | None) -> RowScores:
    unit_of_row = units_of(test_set)
    if rows is not None:
        test_set, unit_of_row = test_set.take(rows), unit_of_row[rows]
    units, subjects = unit_of_row, None
    if test_set.subjects is not None:
        units, subjects = np.unique(unit_of_row, return_inverse=True)
    n_informative, common = _by_class(test_set, metric, np.arange(units.size) if subjects is None else subjects)
    of_runs = np.full((len(methods), max(map(len, test_set.runs.values()))), np.nan)
    of_units, unseen = np.zeros((len(methods), units.size)), np.zeros(len(methods))
    for i, method in enumerate(methods if n_informative > 1 else ()):
        runs = (_contributions(test_set, run, metric, subjects) for run in test_set.runs.get(method, ()))
        if own := [run for run in runs if run]:
            of_runs[i, : len(own)] = [run.score for run in own]
            of_units[i] = sum(run.of_units for run in own) / len(own)
            unseen[i] = (max(run.step for run in own) / len(own)) ** 2
    return RowScores(of_runs, of_units, units, unseen, n_informative, common)


def _by_class(test_set: TestSet, metric: Metric, unit_of_row: Ints) -> tuple[int, Bools]:
    """Count the informative units and mark the common ones. For a mean over the rows, all units are informative."""
    sizes = np.bincount(unit_of_row)
    if test_set.truth is None or metric.key == "accuracy" or not sizes.size:
        return sizes.size, np.zeros(sizes.size, dtype=bool)
    of_largest = np.bincount(unit_of_row, test_set.truth == np.bincount(test_set.truth).argmax())
    common = of_largest == sizes
    return min(int(np.count_nonzero(of_largest)), int(np.count_nonzero(~common))), common


def _contributions(test_set: TestSet, run: RunOutput, metric: Metric, subjects: Ints | None) -> Contributions | None:
    truth = test_set.truth
    if metric.name in run.item_scores:
        return contributions.of_mean(run.item_scores[metric.name], subjects)
    if truth is None or run.predicted is None:
        return None
    if metric in (CALIBRATION_SLOPE, CALIBRATION_INTERCEPT) and run.probabilities is not None:
        positive = truth == test_set.positive
        return contributions.of_calibration(positive, run.probabilities, subjects, slope=metric == CALIBRATION_SLOPE)
    if metric.key == "accuracy":
        return contributions.of_mean(1.0 * (truth == run.predicted), subjects)
    if metric.key in FORMULAS:
        return contributions.of_labels(FORMULAS[metric.key], truth, run.predicted, test_set.positive, subjects)
    if metric.key in _OF_SCORES and run.scores is not None and len(test_set.classes) == 2:
        return _OF_SCORES[metric.key](truth == test_set.positive, run.scores, subjects)
    return None


def can_score_rows(test_sets: Sequence[TestSet], metric: Metric) -> bool:
    """Whether each row's contribution to this metric can be worked out."""
    given = any(metric.name in run.item_scores for own in test_sets for runs in own.runs.values() for run in runs)
    two_classes = all(len(own.classes) == 2 for own in test_sets)
    return bool(test_sets) and (given or metric.key in FORMULAS or (metric.key in _OF_SCORES and two_classes))


def is_share_of_rows(metric: Metric) -> bool:
    """Whether the metric is the share of test rows that are right, or wrong, so that it is binomial."""
    words = set(words_of(metric.name))
    return metric.key in ("accuracy", "error_rate") or (not metric.key and bool(words & _SHARE_OF_ROWS))


def known_errors(grid: Grid, metric: Metric, test_rows: Floats) -> Floats | None:
    """Give each score's standard error over its test rows as datasets × methods, or None where none is known.

    It is in a column of its own, or follows from an accuracy and each dataset's number of `test_rows`. One right and
    one wrong row are added to those first (Agresti and Caffo, 2000), so that a perfect score has an error too.
    """
    errors = np.full(grid.shape[:2], np.nan)
    if se_column(metric.name) in grid.results.frame:
        errors = np.sqrt(count_and_mean(grid.flat(se_column(metric.name)) ** 2)[1])
    if is_share_of_rows(metric) and not np.isnan(test_rows).all():
        means, n = count_and_mean(grid.flat(metric.name))[1], test_rows[:, None]
        scale = PERCENT if np.nanmax(means) > 1 else 1
        share = (np.clip(means / scale, 0, 1) * n + 1) / (n + 2)
        errors = np.where(np.isnan(errors), scale * np.sqrt(share * (1 - share) / (n + 2)), errors)
    return None if np.isnan(errors).all() else errors


def unpaired_differences(
    means: Floats, errors: Floats, seeds: tuple[Floats, Floats], a: Ints, b: Ints, rounding: float
) -> Estimates:
    """Estimate a − b as datasets × pairs, with no rows to pair. Adding the two variances is then cautious."""
    variances, n_runs = seeds
    parts: list[tuple[Floats, Floats]] = [(errors[:, a] ** 2 + errors[:, b] ** 2, np.array(MANY_DF))]
    parts += [(variances[:, side], n_runs[:, side] - 1) for side in (a, b)]
    return _with_variances(means[:, a] - means[:, b], parts, np.full((len(means), a.size), 2 * rounding))
