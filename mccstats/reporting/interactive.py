"""What only the HTML report has: a comparison for each metric, and any two methods side by side."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mccstats.analysis.analyse import Analysis, analyse
from mccstats.analysis.options import Options
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.pairs import OUTCOMES
from mccstats.display.numbers import decimals_for
from mccstats.metrics.catalog import Metric
from mccstats.metrics.confusion import FORMULAS
from mccstats.reporting.wording.terms import terms

# Work is counted in tests of one pair on one dataset, so that the same input gives the same report on any machine.
MOST_WORK = 300_000
_PER_KIND_OF_ROW, _PER_ROW = 500, 50  # a pair's bootstrap of labels, and of scores
_ROWS_TO_A_TEST = 5  # predictions that can be paired in that time
_PER_SCORE = 5  # to show it
_NO_BOOTSTRAP = ("accuracy", "roc_auc")
_KEPT_OPTIONS = ("reference", "alpha", "ir_bins", "design", "independent")
MOST_CELLS = 400_000  # means, over all metrics


def on_each_metric(a: Analysis) -> Iterator[tuple[Metric, Analysis | None]]:
    """Each other metric, with its analysis while the work allows. Each is of that metric alone."""
    left = MOST_WORK
    kept: dict[str, Any] = {name: a.options[name] for name in _KEPT_OPTIONS if name in a.options}
    for scores in a.all_scores[1:]:
        metric, work = scores.metric, _work(a, scores.metric)
        if work > left or (a.reference and a.reference not in scores.methods):
            yield metric, None
            continue
        left -= work
        known = {} if metric.assumed else {metric.name: metric.higher_is_better}
        results = replace(a.results, metrics=(metric.name,), directions=known)
        yield metric, analyse(results, Options(metric=metric.name, **kept))


def _work(a: Analysis, metric: Metric) -> int:
    n_pairs, rows = len(a.paired.pairs), a.paired.test_set
    if rows is None:
        return len(a.datasets) * (n_pairs * (1 + len(a.results.levels) ** 2) + _PER_SCORE * len(a.methods))
    of_labels = _PER_KIND_OF_ROW * min((int(rows.truth.max()) + 1) ** 3, rows.truth.size)
    of_labels += _PER_ROW * a.design.n_subjects
    pairing = rows.truth.size * len(a.methods) // _ROWS_TO_A_TEST
    if metric.key in _NO_BOOTSTRAP:
        return pairing + of_labels
    return pairing + n_pairs * (of_labels if metric.key in FORMULAS else _PER_ROW * rows.truth.size)


def side_by_side(a: Analysis, views: Mapping[Metric, Analysis | None]) -> dict[str, Any]:
    """`metrics` has an entry for each view, or None past the limit. Arrays are methods × datasets."""
    by_metric, size = {scores.metric: scores for scores in a.all_scores}, a.paired.scores.mean.size
    return {
        "datasets": list(a.paired.scores.datasets),
        "methods": [a.focus, *a.rivals],
        "outcomes": list(OUTCOMES),
        "metrics": [
            _of_metric(by_metric[metric], view) if i * size <= MOST_CELLS else None
            for i, (metric, view) in enumerate(views.items())
        ],
    }


def _of_metric(scores: Scores, view: Analysis | None) -> dict[str, Any]:
    t, decimals = terms(scores.metric), decimals_for(scores.mean)
    sizes = np.abs(scores.mean[scores.mean != 0])
    kept = decimals_for([np.fmin.reduce(sizes, initial=np.inf)]) + 6  # decimals, enough to sort and to subtract by
    return {
        "label": scores.metric.label,
        "sign": scores.metric.sign,
        "better": t.better,
        "decimals": [decimals_for(row) for row in scores.mean] if scores.ratio_scale else decimals,
        "methods": list(scores.methods),
        "means": np.ascontiguousarray(scores.mean.T.round(kept)),
        "sds": np.ascontiguousarray(scores.sd.T.round(kept)),
        "tests": _tests(view) if view and view.resampled else {},
    }


def _tests(view: Analysis) -> dict[str, str]:
    """'a,b' → the corrected test's outcome on each dataset, as one digit each."""
    pairs, codes = view.paired.pairs, view.paired.within.outcomes["corrected"]
    digits = (codes.T + ord("0")).astype(np.uint8)
    return {f"{a},{b}": row.tobytes().decode() for a, b, row in zip(pairs.a, pairs.b, digits, strict=True)}
