"""What only the HTML report has: a comparison for each metric, and any two methods side by side."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mccstats.analysis.analyse import Analysis, analyse
from mccstats.analysis.findings import difference
from mccstats.analysis.options import Options
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.pairs import OUTCOMES
from mccstats.arrays import Ints
from mccstats.display.numbers import decimals_for
from mccstats.metrics.catalog import Metric
from mccstats.reporting.sections.tables.overview import count_names
from mccstats.reporting.wording.differences import difference_sentence
from mccstats.reporting.wording.terms import interval_cell, lead_of, terms

# Work is counted in tests of one pair on one dataset, so that the same input gives the same report on any machine.
MOST_WORK = 300_000
_ROWS_TO_A_TEST = 20  # predictions that can be scored in that time
_PER_SCORE = 5  # to show it
_PER_PAIR = 10  # to word its verdict
_KEPT_OPTIONS = ("reference", "alpha", "ir_bins", "design", "independent")
MOST_CELLS = 400_000  # means, over all metrics


def on_each_metric(a: Analysis) -> Iterator[tuple[Metric, Analysis | None]]:
    """Yield each other metric with an analysis of it alone.

    The analysis is None once the work would pass `MOST_WORK`, or where the reference lacks the metric.
    """
    left = MOST_WORK
    kept: dict[str, Any] = {name: a.options[name] for name in _KEPT_OPTIONS if name in a.options}
    for scores in a.all_scores[1:]:
        metric, work = scores.metric, _work(a)
        if work > left or (a.reference and a.reference not in scores.methods):
            yield metric, None
            continue
        left -= work
        known = {} if metric.assumed else {metric.name: metric.higher_is_better}
        results = replace(a.results, metrics=(metric.name,), directions=known)
        yield metric, analyse(results, Options(metric=metric.name, **kept))


def _work(a: Analysis) -> int:
    n_levels = len(a.levels.names) if a.levels else 0
    rows = sum(own.n_rows * len(runs) for own in a.results.test_sets for runs in own.runs.values())
    tests = len(a.datasets) * (len(a.paired.pairs) * (1 + n_levels**2) + _PER_SCORE * len(a.methods))
    return tests + _PER_PAIR * len(a.paired.pairs) + rows // _ROWS_TO_A_TEST


def side_by_side(a: Analysis, views: Mapping[Metric, Analysis | None]) -> dict[str, Any]:
    """Gather the numbers from which the HTML page sets any two methods side by side.

    `metrics` has an entry for each view, which is None past `MOST_CELLS`. Its arrays are methods × datasets.
    """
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
        "tests": _tests(view) if view and view.tested_within else {},
        "test": view.design.test_within if view else "",
        "verdicts": _verdicts(view) if view and view.procedure else {},
        "focus": view.focus if view else "",
        "records": _records(view) if view else {},
    }


def _tests(view: Analysis) -> dict[str, str]:
    """Map each pair's key, such as '0,1', to a digit for each dataset: the outcome of the corrected test there."""
    pairs, digits = view.paired.pairs, _digits(view.paired.within.outcomes["corrected"])
    return {f"{a},{b}": own for a, b, own in zip(pairs.a, pairs.b, digits, strict=True)}


def _records(view: Analysis) -> dict[str, dict[str, str]]:
    """Give the focus's outcomes on each dataset, by way of counting and by rival, so that a filter can count anew."""
    own, names = view.paired.pairs.of_focus, count_names(view)
    rivals = [view.methods[rival] for rival in view.paired.pairs.b[own]]
    return {
        names[test]: dict(zip(rivals, _digits(codes[:, own]), strict=True))
        for test, codes in view.paired.within.outcomes.items()
    }


def _digits(codes: Ints) -> list[str]:
    """Turn outcomes, as datasets × pairs, into a text for each pair."""
    return [row.tobytes().decode() for row in (codes.T + ord("0")).astype(np.uint8)]


def _verdicts(view: Analysis) -> dict[str, str]:
    """Map the key of each pair that was tested to its verdict in words, with its interval."""
    pairs, said = view.paired.pairs, {}
    for pair, row in enumerate(view.verdicts.to_dict("records")):
        if row["outcome"] == "untested":
            continue
        f = difference(view, pair, row)
        words = difference_sentence(view, f, brief=True)
        if f.equivalent and not f.decided:
            ends = interval_cell(view, *sorted([lead_of(view, f.low), lead_of(view, f.high)]))
            words += f" The {view.level} interval of its lead is {ends}."
        said[f"{pairs.a[pair]},{pairs.b[pair]}"] = words
    return said
