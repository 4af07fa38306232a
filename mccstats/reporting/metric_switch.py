"""The comparisons behind the HTML report's switch between metrics, as far as they are quick to make."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mccstats.analysis.analyse import Analysis, analyse
from mccstats.analysis.options import Options
from mccstats.metrics.catalog import Metric
from mccstats.metrics.confusion import FORMULAS

# Work is counted in tests of one pair on one dataset, so that the same input gives the same report on any machine.
MOST_WORK = 300_000
_PER_KIND_OF_ROW, _PER_ROW = 500, 50  # a pair's bootstrap of labels, and of scores
_ROWS_TO_A_TEST = 5  # predictions that can be paired in that time
_PER_SCORE = 5  # to show it
_NO_BOOTSTRAP = ("accuracy", "roc_auc")
_KEPT_OPTIONS = ("reference", "alpha", "ir_bins", "design", "independent")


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
