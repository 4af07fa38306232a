"""Each model's own numbers on a test set: its score with an interval, and the curves of its scores."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from mccstats.analysis.scores.design import test_sets_in_order
from mccstats.analysis.scores.paired import PairedScores
from mccstats.analysis.scores.row_variance import CALIBRATION_INTERCEPT, CALIBRATION_SLOPE, row_scores
from mccstats.analysis.scores.units import scale_of
from mccstats.arrays import Bools, Floats, Ints
from mccstats.metrics.catalog import Metric, bounds_of, describe_metric
from mccstats.metrics.confusion import FORMULAS
from mccstats.metrics.risks import net_benefit
from mccstats.metrics.sweep import Sweep, sweep
from mccstats.results import TestSet
from mccstats.stats.contributions import wilson_interval

N_BINS, FEWEST_IN_BIN = 10, 5
_MOST_POINTS = 300  # of a curve
_RISKS = np.arange(1, 100) / 100  # at which a decision curve is drawn
_OF_RISKS = (describe_metric("roc_auc"), describe_metric("brier"), CALIBRATION_INTERCEPT, CALIBRATION_SLOPE)


@dataclass(frozen=True)
class Curve:
    x: Floats
    y: Floats

    def thinned(self) -> "Curve":
        """Keep only points at even steps along the curve's length, which draw the same line."""
        if self.x.size <= _MOST_POINTS:
            return self
        steps = np.hypot(np.diff(self.x) / (np.ptp(self.x) or 1), np.diff(self.y))
        length = np.concatenate([[0], steps.cumsum()])
        reached: Ints = np.searchsorted(length, np.linspace(0, length[-1], _MOST_POINTS // 2))
        kept = np.union1d(reached, np.maximum(reached - 1, 0))  # both ends of a long step
        return Curve(self.x[kept], self.y[kept])


@dataclass(frozen=True)
class Curves:
    """One method's curves on a test set of two classes.

    `roc` has the true against the false positive rate, and `precision` the precision against the recall. `mcc` has
    the MCC where each score from x up is called positive. `calibration` has the share of positives against the mean
    score, in equal bins, and `decision` the net benefit of acting from each risk up. Both are None, and the Brier score
    NaN, unless the scores are probabilities. `auc` is the area under the ROC curve; for several seeds it is the
    mean of theirs.
    """

    roc: Curve
    precision: Curve
    mcc: Curve
    calibration: Curve | None
    decision: Curve | None
    brier: float
    auc: float


def curves_of(positive: Bools, scores: Floats, probabilities: Floats | None, n_runs: int = 1) -> Curves:
    """Draw the curves of the pooled rows of `n_runs` seeds, which stand one after another."""
    runs = map(sweep, np.split(positive, n_runs), np.split(scores, n_runs))
    cuts = sweep(positive, scores if probabilities is None else probabilities)
    recall, finite = cuts.tp / cuts.tp[-1], np.isfinite(cuts.scores)
    precision = cuts.tp[1:] / (cuts.tp + cuts.fp)[1:]
    return Curves(
        roc=Curve(cuts.fp / cuts.fp[-1], recall).thinned(),
        precision=Curve(recall.repeat(2)[1:-1], precision.repeat(2)).thinned(),  # in steps: its area is the AP
        mcc=Curve(cuts.scores[finite].repeat(2)[1:], cuts.curve(FORMULAS["mcc"])[1:][finite].repeat(2)[:-1]).thinned(),
        calibration=None if probabilities is None else _calibration(positive, probabilities),
        decision=None if probabilities is None else _decision_curve(cuts),
        brier=math.nan if probabilities is None else float(np.mean((probabilities - positive) ** 2)),
        auc=float(np.mean([np.trapezoid(run.tp / run.tp[-1], run.fp / run.fp[-1]) for run in runs])),
    )


def _decision_curve(cuts: Sweep) -> Curve:
    n_reached, n_rows = np.searchsorted(-cuts.scores, -_RISKS, side="right"), cuts.tp[-1] + cuts.fp[-1]
    return Curve(_RISKS, net_benefit(cuts.tp[n_reached], cuts.fp[n_reached], _RISKS) / n_rows)


def _calibration(positive: Bools, scores: Floats) -> Curve:
    bins = np.searchsorted(np.linspace(0, 1, N_BINS + 1)[1:-1], scores)
    sizes = np.bincount(bins)
    filled = sizes >= FEWEST_IN_BIN
    return Curve(*(np.bincount(bins, values)[filled] / sizes[filled] for values in (scores, positive)))


def curves_by_method(paired: PairedScores) -> dict[str, Curves]:
    """Draw the curves of each method that gave scores for a single test set, the best first. Seeds are pooled."""
    if len(paired.scores.datasets) > 1 or not paired.grid.results.test_sets:
        return {}
    (rows,), found = test_sets_in_order(paired.grid.results), {}
    for method in paired.scores.methods if len(rows.classes) == 2 else ():
        scores, probabilities = (
            [getattr(run, name) for run in rows.runs[method]] for name in ("scores", "probabilities")
        )
        if all(own is not None for own in scores):
            positive = np.tile(np.asarray(rows.truth) == rows.positive, len(scores))
            bounded = all(own is not None for own in probabilities)
            found[method] = curves_of(
                positive, np.concatenate(scores), np.concatenate(probabilities) if bounded else None, len(scores)
            )
    return found


def own_scores_table(paired: PairedScores, methods: list[str], rows: Ints | None = None) -> pd.DataFrame:
    """Give each method's score with its interval, on a single test set or on some of its `rows`."""
    (test_set,) = test_sets_in_order(paired.grid.results)
    return _with_intervals(test_set, paired.scores.metric, methods, 1 - paired.alpha, rows)


def calibration_table(paired: PairedScores) -> pd.DataFrame:
    """Give what a report on a clinical model needs, for each test set of two classes and each model of probabilities.

    That is the number of rows and of events, and the ROC AUC, the Brier score, and the calibration intercept and slope.
    """
    results, tables = paired.grid.results, []
    for own in test_sets_in_order(results) if results.test_sets else ():
        has_risks = {method: all(run.probabilities is not None for run in runs) for method, runs in own.runs.items()}
        methods = [method for method in paired.scores.methods if has_risks.get(method)]
        for metric in _OF_RISKS if methods and len(own.classes) == 2 else ():
            found = _with_intervals(own, metric, methods, 1 - paired.alpha)
            n_events = np.count_nonzero(own.truth == own.positive)
            tables.append(found.assign(dataset=own.dataset, n=own.n_rows, events=n_events, metric=metric.name))
    columns = ["dataset", "n", "events", "method", "metric", "score", "conf_low", "conf_high"]
    return pd.concat(tables, ignore_index=True)[columns] if tables else pd.DataFrame(columns=columns)


def _with_intervals(
    test_set: TestSet, metric: Metric, methods: list[str], level: float, rows: Ints | None = None
) -> pd.DataFrame:
    """For a bounded metric the interval is Wilson's, for as many trials as would give a share the score's variance."""
    own, bounds, found = row_scores(test_set, metric, methods, rows), bounds_of(metric), []
    variances = np.maximum((own.of_units**2).sum(axis=1), own.unseen) + own.seeds[0]
    graded = not own.unseen.any() and test_set.truth is None
    df = max(own.n_informative - 1, 1) if graded or test_set.subjects is not None else np.inf
    scale = scale_of(metric, own.means)
    low, width = scale * bounds.low, scale * (bounds.high - bounds.low)
    for method, score, variance in zip(methods, own.means.tolist(), variances.tolist(), strict=True):
        if math.isfinite(width) and 0 <= (share := (score - low) / width) <= 1:
            n = 1 + share * (1 - share) * width**2 / variance if variance and 0 < share < 1 else own.n_informative
            ends = [low + width * end for end in wilson_interval(share, n, df, level)]
        else:
            ends = [score + side * special.stdtrit(df, (1 + level) / 2) * math.sqrt(variance) for side in (-1, 1)]
        found.append((method, score, *ends))
    return pd.DataFrame(found, columns=["method", "score", "conf_low", "conf_high"])


def subgroup_scores_table(paired: PairedScores, names: list[str]) -> pd.DataFrame:
    """Give each method's own score in these subgroups of a single test set, each of `n` rows."""
    columns, tables = ["level", "n", "method", "score", "conf_low", "conf_high"], []
    for name in names:
        rows = np.flatnonzero(test_sets_in_order(paired.grid.results)[0].subgroups == name)
        tables.append(own_scores_table(paired, list(paired.scores.methods), rows).assign(level=name, n=rows.size))
    return pd.concat(tables, ignore_index=True)[columns] if tables else pd.DataFrame(columns=columns)
