"""Kernel ridge models, averaged by their leave-one-out scores, under a decision rule that is tuned for MCC."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np
from scipy.linalg import blas, lapack
from scipy.spatial.distance import cdist
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from mccstats.arrays import Floats, Ints
from mccstats.classifiers.base import ScoringClassifier, is_count
from mccstats.classifiers.groups import checked_groups
from mccstats.classifiers.leave_out import groups_of_one_size, left_out_residuals
from mccstats.classifiers.offsets import tuned_offsets
from mccstats.classifiers.threshold import smoothed_threshold
from mccstats.metrics.labels import positive_class

# Distance → the kernel's γ, over the mean distance between landmarks: Laplacian kernels, then Gaussian ones.
_GAMMAS: dict[Any, tuple[float, ...]] = {"cityblock": (0.25, 1.0, 3.0), "sqeuclidean": (0.1, 0.4, 1.6)}
_N_KERNELS = sum(map(len, _GAMMAS.values()))
_SHARPNESS = 15  # a model with 5% more loss than the best gets half its weight
_BLOCK = 2**19  # kernel values at a time
_JITTER = 1e-13
_MOST_LEVERAGE = 1 - 1e-9  # keeps a leverage of 1 from dividing by zero


class KernelMCCClassifier(ScoringClassifier):
    """A fast non-linear classifier for imbalanced classes, which needs no tuning and no scaling.

    It fits kernel ridge regressions to each class's 0/1 labels, for six kernels and each penalty, with a row weighted
    by 1/√(its class's size). A row with label y, fit f and leverage h has the leave-one-out score (f − hy) / (1 − h).
    The models are averaged by the loss of those scores. For two classes a threshold then maximises a smoothed MCC of
    the average; for more, each class gets an offset as in `MCCClassifier`. Time and memory are linear in the rows.

    Parameters
    ----------
    n_landmarks : int, optional
        The number of rows on which the kernels are centred (Nyström), drawn equally from the classes as far as they
        have rows. By default 7·√rows, from 200 to 500.
    penalties : sequence of float, default (0.02, 1.0)
        The ridge penalties.
    pos_label : label, optional
        Of two classes, the one whose scores `threshold_` applies to; by default the minority.
    random_state : int, default 0
        Seeds the choice of landmarks.

    Attributes
    ----------
    weights_ : ndarray
        Each model's share of the average, as kernels × penalties.
    loo_scores_ : ndarray
        The average's leave-one-out score of each training row, with a column for each of more than two classes.
    threshold_ : float
        For two classes. A row is positive where its score is above this.
    offsets_ : ndarray
        For more classes, what is added to each one's score.

    Examples
    --------
    >>> X = [[x] for x in range(-10, 11)]
    >>> y = ["in" if abs(x) < 4 else "out" for [x] in X]
    >>> KernelMCCClassifier().fit(X, y).predict([[-8.5], [0.5], [8.5]]).tolist()
    ['out', 'in', 'out']
    """

    def __init__(
        self,
        *,
        n_landmarks: int | None = None,
        penalties: Sequence[float] = (0.02, 1.0),
        pos_label: Any = None,
        random_state: Any = 0,
    ) -> None:
        self.n_landmarks = n_landmarks
        self.penalties = penalties
        self.pos_label = pos_label
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit on the rows X and their labels y, and return the classifier.

        With `groups`, such as each row's patient, a whole group is left out at a time.
        """
        self._require("n_landmarks", lambda n: n is None or is_count(n, 2), "None, or 2 or more")
        self._require("penalties", lambda values: min(values) > 0, "a list of positive numbers")
        X, y = validate_data(self, X, y, dtype=np.float64)
        codes = self._encode(y)
        positive = positive_class(self.classes_, np.bincount(codes), self.pos_label)
        self.pos_label_ = None if positive is None else self.classes_[positive]
        # Two classes need one regression, on the positive class. More classes need one each.
        self._targets = np.array([positive]) if len(self.classes_) == 2 else np.arange(len(self.classes_))
        member = codes == self._targets[:, None]
        self._base = member.mean(axis=1, keepdims=True)
        weight = self._row_weights(codes)
        inner = self._place_landmarks(X, codes)
        coefficients, loo = self._fit_models(X, member - self._base, weight, checked_groups(groups, codes), inner)
        loo += self._base

        squared_hinge = np.maximum(np.where(member, 1 - loo, loo), 0) ** 2
        loss = squared_hinge.sum(axis=2) @ weight + np.finfo(float).tiny
        self.weights_ = (loss.min() / loss) ** _SHARPNESS
        self.weights_ /= self.weights_.sum()
        self._coefficients = np.einsum("kp,kptm->ktm", self.weights_, coefficients)
        scores = np.einsum("kp,kptn->tn", self.weights_, loo)
        if len(self.classes_) == 2:
            self.loo_scores_ = scores[0]
            self.threshold_ = smoothed_threshold(member[0], self.loo_scores_)
        else:
            self.loo_scores_ = scores.T
            self.offsets_ = tuned_offsets(codes, self.loo_scores_).offsets
        return self

    def _row_weights(self, codes: Ints) -> Floats:
        """Each row's weight is inverse to the square root of its class's size, and their mean is 1."""
        if len(self.classes_) == 2:
            weight = np.where(codes == self._targets, np.sqrt(1 / self._base[0] - 1), 1.0)
        else:
            weight = 1 / np.sqrt(self._base[codes, 0])
        return np.asarray(weight / weight.mean())

    def _place_landmarks(self, X: Floats, codes: Ints) -> list[Floats]:
        """Set the features' scales, the landmarks and the kernels' widths. Return the kernels between landmarks."""
        indicator = ((X == 0) | (X == 1)).all(axis=0)
        spread = np.where(indicator, 1, X.std(axis=0))  # scaling would inflate a rare category
        self._centre, self._spread = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, spread, np.inf)
        self._landmarks = (X[self._choose_landmarks(codes)] - self._centre) / self._spread
        between = {name: cdist(self._landmarks, self._landmarks, name) for name in _GAMMAS}
        self._units = {name: distances.mean() or 1.0 for name, distances in between.items()}
        return list(self._kernels(between))

    def _choose_landmarks(self, codes: Ints) -> Ints:
        """Draw equally many rows from each class. What a small class cannot supply is shared among the larger ones."""
        size = self.n_landmarks or min(max(round(7 * codes.size**0.5), 200), 500)
        if size >= codes.size:
            return np.arange(codes.size)
        rng = check_random_state(self.random_state)
        targets_first = [*self._targets, *np.setdiff1d(codes, self._targets)]
        shuffled = [rng.permutation(np.flatnonzero(codes == code)) for code in targets_first]
        chosen: list[int] = []
        for done, rows in enumerate(sorted(shuffled, key=len)):
            share = (size - len(chosen)) // (len(shuffled) - done)
            chosen.extend(rows[:share])
        return np.array(chosen)

    def _kernels(self, distances: Mapping[str, Floats]) -> Iterator[Floats]:
        for name, gammas in _GAMMAS.items():
            for gamma in gammas:
                exponent = distances[name] * (-gamma / self._units[name])
                yield np.exp(np.maximum(exponent, -200, out=exponent), out=exponent)  # subnormal numbers are slow

    def _blocks(self, X: Floats) -> Iterator[tuple[int, slice, Floats]]:
        """Yield the kernel values between X and the landmarks in blocks, each with its kernel's number and rows."""
        step = max(_BLOCK // len(self._landmarks), 1)
        for start in range(0, len(X), step):
            rows = slice(start, start + step)
            yield from ((k, rows, values) for k, values in enumerate(self._kernels_at(X[rows])))

    def _kernels_at(self, X: Floats) -> Iterator[Floats]:
        rows = (X - self._centre) / self._spread
        return self._kernels({name: cdist(rows, self._landmarks, name) for name in _GAMMAS})

    def _fit_models(
        self, X: Floats, target: Floats, weight: Floats, groups: Ints | None, inner: list[Floats]
    ) -> tuple[Floats, Floats]:
        """Fit every model, and return the coefficients and leave-one-out scores by kernel, penalty and target.

        `target` is targets × rows, and `inner` has the kernels between landmarks. With A = K′WK + λ·inner and
        leverage hᵢ = wᵢ kᵢ′A⁻¹kᵢ, row i's score without it is (fᵢ − hᵢyᵢ) / (1 − hᵢ). All targets share A.
        """
        m, shape = len(self._landmarks), (_N_KERNELS, len(self.penalties))
        held = None  # the kernel values are needed twice, and are kept where they take little room
        if m == len(X):
            held = [(k, slice(None), values) for k, values in enumerate(inner)]
        elif len(X) * m <= _BLOCK:
            held = list(self._blocks(X))
        grams, moments = [np.zeros((m, m), order="F") for _ in inner], np.zeros((_N_KERNELS, len(target), m))
        for k, rows, values in held or self._blocks(X):
            weighted = np.asarray(values.T * np.sqrt(weight[rows]), np.float64)
            blas.dsyrk(1.0, weighted, beta=1.0, c=grams[k], lower=True, overwrite_c=True)
            moments[k] += np.einsum("nm,tn->tm", values, weight[rows] * target[:, rows])
        roots, coefficients = {}, np.empty((*shape, len(target), m))
        for k, p in np.ndindex(shape):
            system = grams[k] + self.penalties[p] * inner[k].T
            system[np.diag_indices(m)] += _JITTER * np.trace(system)
            factor = lapack.dpotrf(system, lower=True, overwrite_a=True, clean=False)[0]
            coefficients[k, p] = lapack.dpotrs(factor, moments[k].T, lower=True)[0].T
            roots[k, p] = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
        if groups is not None:
            return coefficients, self._scores_without_groups(X, target, weight, groups, roots, coefficients)
        loo = np.empty((*shape, *target.shape))
        for k, rows, values in held or self._blocks(X):
            for p in range(shape[1]):
                whitened = _whitened(roots[k, p], values)
                leverage = np.minimum(weight[rows] * np.einsum("mn,mn->n", whitened, whitened), _MOST_LEVERAGE)
                fitted = np.einsum("nm,tm->tn", values, coefficients[k, p])
                loo[k, p, :, rows] = (fitted - leverage * target[:, rows]) / (1 - leverage)
        return coefficients, loo

    def _scores_without_groups(
        self, X: Floats, target: Floats, weight: Floats, groups: Ints, roots: Mapping[Any, Floats], coefficients: Floats
    ) -> Floats:
        """Score each row by the models fitted without its group. `roots` has the inverse of A's Cholesky factor."""
        scores = np.empty((*coefficients.shape[:2], *target.shape))
        for members in groups_of_one_size(groups, _BLOCK // len(self._landmarks)):
            wanted = target.T[members]  # groups × rows × targets
            for k, values in enumerate(self._kernels_at(X[members.ravel()])):
                for p in range(len(self.penalties)):
                    whitened = _whitened(roots[k, p], values).T.reshape(*members.shape, -1)
                    residuals = wanted - (values @ coefficients[k, p].T).reshape(wanted.shape)
                    scores[k, p].T[members] = wanted - left_out_residuals(whitened, weight[members], residuals)
        return scores

    def decision_function(self, X: Any) -> Floats:
        """How far each row's score lies past the threshold, where above 0 means `classes_[1]`.

        For more than two classes it has a column for each: the class's score plus its offset.
        """
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        offsets = -self.threshold_ if len(self.classes_) == 2 else self.offsets_
        margins = np.tile(self._base.T + offsets, (len(X), 1))
        for k, rows, values in self._blocks(X):
            margins[rows] += np.einsum("nm,tm->nt", values, self._coefficients[k])
        if len(self.classes_) > 2:
            return margins
        return margins[:, 0] if self._targets[0] == 1 else -margins[:, 0]


def _whitened(root: Floats, values: Floats) -> Floats:
    """Multiply the transposed kernel values by a lower triangular matrix."""
    return blas.dtrmm(1.0, np.asarray(root, np.float64), np.asarray(values.T, np.float64), lower=True)
