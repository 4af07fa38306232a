"""Whether another threshold would change the winner, where we turned scores into labels."""

from dataclasses import dataclass, replace

import numpy as np

from mccstats.analysis.analyse import MOST_SHOWN, Analysis
from mccstats.analysis.scores.design import test_sets_in_order
from mccstats.analysis.scores.row_variance import RowScores, row_scores
from mccstats.metrics.confusion import FORMULAS
from mccstats.metrics.risks import Threshold
from mccstats.once import once
from mccstats.stats.pooled import Estimates, pool

_TRIED = (0.01, 0.02, *(step / 20 for step in range(1, 20)))


@dataclass(frozen=True)
class OtherWinner:
    """At this `threshold`, a `method` has a `score` that is clearly better than that of the focus."""

    threshold: Threshold
    method: str
    score: float
    of_focus: float


def thresholds_behind(a: Analysis) -> tuple[Threshold, ...]:
    """Give the thresholds that the main metric rests on. ROC AUC or the Brier score has none."""
    return a.results.thresholds if a.metric.key in (*FORMULAS, "net_benefit") else ()


@once
def other_winner(a: Analysis) -> OtherWinner | None:
    """Find the threshold at which one of the best rivals has its largest significant lead over the focus.

    Against a rival that the focus was shown to beat, this raises a doubt, for which the plain level is enough. Against
    any other it would suggest a winner, so the level allows for all the thresholds that were tried.
    """
    methods, thresholds = [a.focus, *a.rivals[: MOST_SHOWN - 1]], thresholds_behind(a)
    runs = [run for own in a.results.test_sets for method in methods for run in own.runs.get(method, ())]
    if len(thresholds) != 1 or len(methods) == 1 or not runs:
        return None
    if not thresholds[0].rate and any(run.probabilities is None for run in runs):
        return None
    outcomes = a.focus_verdicts.set_index("method_b")["outcome"].reindex(methods[1:]).to_numpy()
    levels = np.where(outcomes == "win", a.alpha, a.alpha / len(_TRIED))
    rivals, found, largest = np.arange(1, len(methods)), None, 0.0
    for value in _TRIED:
        threshold = replace(thresholds[0], value=value)
        each = _scores_at(a, threshold, methods)
        leads = pool(Estimates.stacked([own.differences(rivals, 0 * rivals) for own in each], axis=1), None)
        p_values = leads.test(np.ones(rivals.size), 1 - a.alpha).p_value
        clear = np.where((p_values <= levels) & (outcomes != "loss"), leads.difference, 0)
        if clear.max() > largest:
            largest, rival = clear.max(), rivals[clear.argmax()]
            means = np.array([own.means[[rival, 0]] for own in each])
            score, of_focus = means[~np.isnan(means).any(axis=1)].mean(axis=0)
            found = OtherWinner(threshold, methods[rival], score, of_focus)
    return found


def _scores_at(a: Analysis, threshold: Threshold, methods: list[str]) -> list[RowScores]:
    each = []
    for own in test_sets_in_order(a.results):
        runs = {method: list(own.runs.get(method, ())) for method in methods}
        for of_method in runs.values():
            for place, run in enumerate(of_method):
                if run.threshold and own.truth is not None and own.positive is not None:
                    of_method[place] = run.at(threshold, own.truth, own.positive)
        each.append(row_scores(replace(own, runs=runs), a.metric, methods))
    return each
