"""Proved bounds on P(|S| ≥ s), where S = Σ ±rᵢ with fair, independent signs. They spare exact tests."""

import numpy as np
from scipy import special

from mccstats.arrays import Floats
from mccstats.stats.moments import divide

_GAUSSIAN_FACTOR = 3.18  # Bentkus and Dzindzalieta (2015), Bernoulli 21(2), Theorem 1.1
_BERRY_ESSEEN = 0.56  # Shevtsova (2010), for independent terms that need not be alike
_WINDOWS = np.array([[0.5], [0.9], [1.5]])  # in SDs; each gives a bound, and the best is taken


def upper_bound(r: Floats, s: Floats) -> Floats:
    """P(S ≥ s) is at most 3.18 times the normal tail. Each row of r goes with an entry of s."""
    return np.asarray(2 * _GAUSSIAN_FACTOR * special.ndtr(-divide(s, np.sqrt(np.vecdot(r, r)), 0.0)))


def lower_bound(r: Floats, s: Floats) -> Floats:
    """By a change of measure. Let Q weight each outcome by exp(θS) / M, where M = Π cosh θrᵢ. For any θ, δ ≥ 0,

        P(S ≥ s) ≥ P(s ≤ S ≤ s + δ) ≥ M · exp(−θ(s + δ)) · Q(s ≤ S ≤ s + δ).

    Under Q the terms are still independent, with means rᵢtᵢ for tᵢ = tanh θrᵢ, variances rᵢ²(1 − tᵢ²) and third
    absolute central moments rᵢ³(1 − tᵢ⁴). The Berry–Esseen theorem bounds how far Q is from normal at each end.
    """
    squares = r * r
    theta = divide(s, squares.sum(axis=-1), 0.0)
    t = np.tanh(theta[:, None] * r)
    t_squared = t * t
    log_m = -np.log1p(-np.minimum(t_squared, 1 - np.finfo(float).eps)).sum(axis=-1) / 2
    sd = np.sqrt(np.vecdot(squares, 1 - t_squared))
    error = _BERRY_ESSEEN * divide(np.vecdot(squares * r, 1 - t_squared * t_squared), sd**3, 1.0)
    start = divide(s - np.vecdot(r, t), sd, 0.0)
    window = special.ndtr(start + _WINDOWS) - special.ndtr(start) - 2 * error
    return np.asarray(2 * (np.exp(log_m - theta * (s + _WINDOWS * sd)) * window).max(axis=0).clip(min=0))
