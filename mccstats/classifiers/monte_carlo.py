"""Monte Carlo sampling of prototypes (Skalak 1994), the learner of the OAERP study."""

from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from mccstats.arrays import Floats, Ints
from mccstats.classifiers.base import Classifier, is_count
from mccstats.metrics.confusion import Confusion, formula_for
from mccstats.metrics.labels import positive_class

_BLOCK = 2**16  # distances at a time
_TIE = 1e-10  # in squared distance on the unit cube


class MonteCarloClassifier(Classifier):
    """Classify by the nearest of a few training rows, the best of many random sets (Skalak 1994).

    It draws sets of prototypes, classifies the training rows by the nearest of each set, and keeps the set with the
    best metric, as in Hossin et al. (2011). Features are min-max scaled, distances are Euclidean, and the earlier
    prototype wins a tie.

    Parameters
    ----------
    metric : str, default "accuracy"
        The confusion-matrix metric that picks the set. The sets drawn do not depend on it.
    n_candidates : int, default 500
        How many sets to draw.
    n_prototypes : int, optional
        The rows in a set, every class among them. By default one more than there are classes.
    random_state : int, optional
        Seeds the draws.

    Attributes
    ----------
    candidates_, candidate_scores_ : ndarray
        Each set's row numbers, and its metric on the training rows.
    best_index_ : int
        The first set with the best score.
    prototypes_, prototype_labels_ : ndarray
        That set's rows, unscaled, and their classes.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [8], [9]], ["a", "a", "a", "b", "b"]
    >>> MonteCarloClassifier("oaerp", random_state=0).fit(X, y).predict([[3], [7]]).tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        metric: str = "accuracy",
        *,
        n_candidates: int = 500,
        n_prototypes: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.metric = metric
        self.n_candidates = n_candidates
        self.n_prototypes = n_prototypes
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        formula = formula_for(self.metric)
        self._require("n_candidates", lambda n: is_count(n, 1), "1 or more")
        X, y = validate_data(self, X, y, dtype=np.float64)
        codes = self._encode(y)
        k = len(self.classes_)
        self._require("n_prototypes", lambda n: n is None or is_count(n, k), f"None, or at least the {k} classes")
        self._low = X.min(axis=0)
        self._span = np.where((span := X.max(axis=0) - self._low) > 0, span, np.inf)
        self.candidates_ = self._draw(codes, min(self.n_prototypes or k + 1, len(X)))
        scaled = self._scale(X)
        prototypes, labels = scaled[self.candidates_.T], codes[self.candidates_.T]
        matrices = np.zeros((self.n_candidates, k, k))
        step = max(_BLOCK // self.n_candidates, 16)
        for actual in range(k):
            rows, won = scaled[codes == actual], np.zeros(labels.shape)
            for start in range(0, len(rows), step):
                nearest = _nearest(prototypes, rows[start : start + step])
                won += [(nearest == place).sum(axis=0, dtype=np.int32) for place in range(len(labels))]
            np.add.at(matrices[:, actual], (np.arange(self.n_candidates), labels), won)
        positive = positive_class(self.classes_, np.bincount(codes))
        self.candidate_scores_ = formula(Confusion.of_matrices(matrices, positive))
        self.best_index_ = int(self.candidate_scores_.round(12).argmax())
        best = self.candidates_[self.best_index_]
        self.prototypes_, self.prototype_labels_ = X[best], self.classes_[codes[best]]
        return self

    def _draw(self, codes: Ints, size: int) -> Ints:
        """Draw each candidate's row numbers: one row of each class, and then other rows without replacement.

        Each set is then shuffled, so that ties in distance favour no class.
        """
        rng, n = check_random_state(self.random_state), self.n_candidates
        drawn = np.column_stack([rng.choice(np.flatnonzero(codes == k), n) for k in range(len(self.classes_))])
        while drawn.shape[1] < size:
            extra = rng.randint(codes.size - drawn.shape[1], size=n)
            for taken in np.sort(drawn, axis=1).T:
                extra += extra >= taken
            drawn = np.column_stack([drawn, extra])
        return np.take_along_axis(drawn, rng.random_sample(drawn.shape).argsort(axis=1), axis=1)

    def _scale(self, X: Floats) -> Floats:
        return np.asarray((X - self._low) / self._span)

    def predict(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        rows = self._scale(validate_data(self, X, dtype=np.float64, reset=False))
        return np.asarray(self.prototype_labels_[_nearest(self._scale(self.prototypes_)[:, None], rows)[:, 0]])


def _nearest(prototypes: Floats, rows: Floats) -> np.ndarray:
    """Return the place of the nearest prototype for each row and set. `prototypes` is places × sets × features."""
    lengths = np.einsum("psf,psf->ps", prototypes, prototypes) / 2
    closeness = rows @ prototypes[0].T - lengths[0]  # half of |row|² − distance²
    nearest = np.zeros(closeness.shape, dtype=np.min_scalar_type(len(prototypes)))
    for place in range(1, len(prototypes)):
        rival = rows @ prototypes[place].T
        rival -= lengths[place] + place * _TIE
        np.maximum(nearest, (rival > closeness) * nearest.dtype.type(place), out=nearest)
        np.maximum(closeness, rival, out=closeness)
    return nearest
