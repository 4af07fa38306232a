"""Kernel ridge models, averaged by their leave-one-out scores, under a threshold that maximises MCC."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np
from scipy.linalg import blas, lapack
from scipy.spatial.distance import cdist
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from mccstats.arrays import Bools, Floats, Ints
from mccstats.classifiers.base import ThresholdClassifier, is_count
from mccstats.classifiers.groups import checked_groups
from mccstats.classifiers.leave_out import groups_of_one_size, left_out_residuals
from mccstats.classifiers.threshold import smoothed_threshold
from mccstats.metrics.labels import positive_class

# Distance → the kernel's γ, over the mean distance between landmarks: Laplacian kernels, then Gaussian ones.
_GAMMAS: dict[Any, tuple[float, ...]] = {"cityblock": (0.25, 1.0, 3.0), "sqeuclidean": (0.1, 0.4, 1.6)}
_N_KERNELS = sum(map(len, _GAMMAS.values()))
_SHARPNESS = 15  # a model with 5% more loss than the best gets half its weight
_BLOCK = 2**19  # kernel values at a time
_JITTER = 1e-13


class KernelMCCClassifier(ThresholdClassifier):
    """A fast non-linear classifier for two imbalanced classes, which needs no tuning and no scaling.

    It fits kernel ridge regressions to the 0/1 labels, with the minority weighted by √IR, for six kernels and each
    penalty. Each gives its leave-one-out scores in closed form. The models are averaged by the loss of those scores,
    and the threshold maximises a smoothed MCC of the average. Time and memory are linear in the rows.

    Parameters
    ----------
    n_landmarks : the rows on which the kernels are centred (Nyström), up to half of them from the minority.
        By default 7·√rows, from 200 to 500.
    penalties : the ridge penalties.
    pos_label : the class whose scores `threshold_` applies to; by default the minority.
    random_state : seeds the choice of landmarks.

    Attributes
    ----------
    weights_ : each model's share of the average, as kernels × penalties.
    loo_scores_ : the average's leave-one-out score of each training row.
    threshold_ : a row is positive where its score is above this.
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
        """With `groups`, such as each row's patient, a whole group is left out at a time."""
        self._require("n_landmarks", lambda n: n is None or is_count(n, 2), "None, or 2 or more")
        self._require("penalties", lambda values: min(values) > 0, "a list of positive numbers")
        X, y = validate_data(self, X, y, dtype=np.float64)
        codes = self._encode(y)
        self._positive = positive_class(self.classes_, np.bincount(codes), self.pos_label) or 0
        self.pos_label_, positive = self.classes_[self._positive], codes == self._positive
        spread, indicator = X.std(axis=0), ((X == 0) | (X == 1)).all(axis=0)  # scaling would inflate a rare category
        self._centre, self._spread = (
            X.mean(axis=0),
            np.where(np.ptp(X, axis=0) > 0, np.where(indicator, 1, spread), np.inf),
        )
        chosen = self._choose_landmarks(positive)
        self._landmarks = (X[chosen] - self._centre) / self._spread
        between = {name: cdist(self._landmarks, self._landmarks, name) for name in _GAMMAS}
        self._units = {name: distances.mean() or 1.0 for name, distances in between.items()}
        self._base = positive.mean()
        weight = np.where(positive, np.sqrt(1 / self._base - 1), 1.0)
        weight /= weight.mean()
        inner, whole = list(self._kernels(between)), chosen.size == len(X)
        coefficients, loo = self._fit_models(
            X, positive - self._base, weight, checked_groups(groups, codes), inner, whole
        )
        loo += self._base
        loss = np.maximum(np.where(positive, 1 - loo, loo), 0) ** 2 @ weight + np.finfo(float).tiny  # the squared hinge
        self.weights_ = (loss.min() / loss) ** _SHARPNESS
        self.weights_ /= self.weights_.sum()
        self._coefficients = np.einsum("kp,kpm->km", self.weights_, coefficients)
        self.loo_scores_ = np.einsum("kp,kpn->n", self.weights_, loo)
        self.threshold_ = smoothed_threshold(positive, self.loo_scores_)
        return self

    def _choose_landmarks(self, positive: Bools) -> Ints:
        size = self.n_landmarks or min(max(round(7 * positive.size**0.5), 200), 500)
        if size >= positive.size:
            return np.arange(positive.size)
        rng = check_random_state(self.random_state)
        rare, common = sorted((rng.permutation(np.flatnonzero(rows)) for rows in (positive, ~positive)), key=len)
        return np.concatenate([rare[: size // 2], common])[:size]

    def _kernels(self, distances: Mapping[str, Floats]) -> Iterator[Floats]:
        for name, gammas in _GAMMAS.items():
            for gamma in gammas:
                exponent = distances[name] * (-gamma / self._units[name])
                yield np.exp(np.maximum(exponent, -200, out=exponent), out=exponent)  # subnormal numbers are slow

    def _blocks(self, X: Floats) -> Iterator[tuple[int, slice, Floats]]:
        """A kernel's number, some rows, and its values between those rows and the landmarks."""
        step = max(_BLOCK // len(self._landmarks), 1)
        for start in range(0, len(X), step):
            rows = slice(start, start + step)
            yield from ((k, rows, values) for k, values in enumerate(self._kernels_at(X[rows])))

    def _kernels_at(self, X: Floats) -> Iterator[Floats]:
        rows = (X - self._centre) / self._spread
        return self._kernels({name: cdist(rows, self._landmarks, name) for name in _GAMMAS})

    def _fit_models(
        self, X: Floats, target: Floats, weight: Floats, groups: Ints | None, inner: list[Floats], whole: bool
    ) -> tuple[Floats, Floats]:
        """Coefficients and leave-one-out scores, by kernel and penalty. `inner` has the kernels between landmarks.

        With A = K′WK + λ·inner and leverage hᵢ = wᵢ kᵢ′A⁻¹kᵢ, row i's score without it is (fᵢ − hᵢyᵢ) / (1 − hᵢ).
        """
        m, shape = len(self._landmarks), (_N_KERNELS, len(self.penalties))
        held = [(k, slice(None), values) for k, values in enumerate(inner)] if whole else None
        held = held or (list(self._blocks(X)) if len(X) * m <= _BLOCK else None)
        grams, moments = [np.zeros((m, m), order="F") for _ in inner], np.zeros((_N_KERNELS, m))
        for k, rows, values in held or self._blocks(X):
            blas.dsyrk(1.0, values.T * np.sqrt(weight[rows]), 1.0, grams[k], lower=True, overwrite_c=True)
            moments[k] += np.einsum("nm,n->m", values, weight[rows] * target[rows])
        roots, coefficients = {}, np.empty((*shape, m))
        for k, p in np.ndindex(shape):
            system = grams[k] + self.penalties[p] * inner[k].T
            system[np.diag_indices(m)] += _JITTER * np.trace(system)
            factor = lapack.dpotrf(system, lower=True, overwrite_a=True, clean=False)[0]
            coefficients[k, p] = lapack.dpotrs(factor, moments[k], lower=True)[0]
            roots[k, p] = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
        if groups is not None:
            return coefficients, self._scores_without_groups(X, target, weight, groups, roots, coefficients)
        loo = np.empty((*shape, len(X)))
        for k, rows, values in held or self._blocks(X):
            for p in range(shape[1]):
                whitened = blas.dtrmm(1.0, roots[k, p], values.T, lower=True)
                leverage = np.minimum(weight[rows] * np.einsum("mn,mn->n", whitened, whitened), 1 - 1e-9)
                loo[k, p, rows] = (np.einsum("nm,m->n", values, coefficients[k, p]) - leverage * target[rows]) / (
                    1 - leverage
                )
        return coefficients, loo

    def _scores_without_groups(
        self, X: Floats, target: Floats, weight: Floats, groups: Ints, roots: Mapping[Any, Floats], coefficients: Floats
    ) -> Floats:
        """Each row's score from the models fitted without its group. `roots` has the inverse of A's Cholesky factor."""
        scores = np.empty((*coefficients.shape[:2], len(X)))
        for members in groups_of_one_size(groups, _BLOCK // len(self._landmarks)):
            for k, values in enumerate(self._kernels_at(X[members.ravel()])):
                for p in range(len(self.penalties)):
                    whitened = blas.dtrmm(1.0, roots[k, p], values.T, lower=True).T.reshape(*members.shape, -1)
                    residuals = target[members] - (values @ coefficients[k, p]).reshape(members.shape)
                    scores[k, p, members] = target[members] - left_out_residuals(whitened, weight[members], residuals)
        return scores

    def decision_function(self, X: Any) -> Floats:
        """How far each row's score lies past the threshold; above 0 means `classes_[1]`."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        margins = np.full(len(X), self._base - self.threshold_)
        for k, rows, values in self._blocks(X):
            margins[rows] += np.einsum("nm,m->n", values, self._coefficients[k])
        return np.asarray(margins * (2 * self._positive - 1))
