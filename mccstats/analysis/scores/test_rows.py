"""The predictions that several methods made for one test set, paired row by row."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.analysis.scores.means import Scores
from mccstats.arrays import Floats, Ints
from mccstats.metrics.catalog import FROM_SCORES
from mccstats.metrics.confusion import FORMULAS
from mccstats.results.model import Results
from mccstats.stats.clusters import as_clusters
from mccstats.stats.contributions import Contributions, of_average_precision, of_labels, of_mean, of_roc_auc
from mccstats.stats.one_test_set import fewest_units


@dataclass(frozen=True)
class TestSet:
    """Class numbers for the same rows, in the order of `Scores.methods`."""

    truth: Ints
    predicted: list[Ints]
    scores: list[Floats | None]
    positive: int | None
    subjects: Ints | None
    probabilities: list[Floats | None]

    def contributions(self, method: int, metric: str) -> Contributions:
        """How much each row, or subject, moves this method's score."""
        if metric == "accuracy":
            return of_mean(1.0 * (self.truth == self.predicted[method]), self.subjects)
        if metric in FORMULAS:
            return of_labels(FORMULAS[metric], self.truth, self.predicted[method], self.positive, self.subjects)
        of_scores = of_roc_auc if metric == "roc_auc" else of_average_precision
        return of_scores(self.truth == self.positive, np.asarray(self.scores[method]), self.subjects)

    def n_kinds(self, methods: Iterable[int]) -> int:
        """How many combinations of the truth and these methods' predictions occur."""
        kinds = self.truth
        for method in methods:
            kinds = pd.factorize(kinds * (self.predicted[method].max() + 1) + self.predicted[method])[0]
        return int(kinds.max()) + 1


def shared_test_set(results: Results, scores: Scores) -> TestSet | None:
    """None unless every method predicts the same rows: by ID where all have one, else in the same order."""
    key, single = scores.metric.key, len(scores.datasets) == 1 and not scores.resampled
    if len(scores.methods) < 2 or not single or not set(scores.methods) <= results.predictions.keys():
        return None
    own = [results.predictions[method] for method in scores.methods]
    first = own[0]
    if first.ids is not None and all(p.ids is not None for p in own):
        places = [pd.Index(np.asarray(p.ids)).get_indexer(pd.Index(first.ids)) for p in own]
        if any(p.truth.size != first.truth.size or (rows < 0).any() for p, rows in zip(own, places, strict=True)):
            return None
        own = [p.take(rows) for p, rows in zip(own, places, strict=True)]
    if not all(np.array_equal(p.truth, first.truth) for p in own):
        return None
    codes, classes = pd.factorize(np.concatenate([first.truth, *(p.predicted for p in own)]), sort=True)
    truth, *predicted = codes.reshape(len(own) + 1, -1)
    labels = next((p.subjects for p in own if p.subjects is not None), None)
    subjects = None if labels is None else as_clusters("subjects", labels, truth.size)
    rankable = len(classes) == 2 and np.bincount(truth).min() > 1 and fewest_units(truth, subjects) > 1
    given = [p.scores if rankable else None for p in own]
    if key not in FORMULAS and (key not in FROM_SCORES or any(s is None for s in given)):
        return None
    positive = None if first.positive is None else list(classes).index(first.positive)
    return TestSet(truth, predicted, given, positive, subjects, [p.probabilities for p in own])
