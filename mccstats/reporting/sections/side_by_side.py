"""The numbers from which the HTML report sets any two methods side by side."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.pairs import OUTCOMES
from mccstats.display.numbers import decimals_for
from mccstats.metrics.catalog import Metric
from mccstats.reporting.wording.terms import terms

MOST_CELLS = 400_000  # means, over all metrics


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
