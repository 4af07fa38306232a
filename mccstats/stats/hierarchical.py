"""The Bayesian hierarchical test (Corani et al. 2017), and a sampler for its model."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mccstats.arrays import Floats
from mccstats.errors import InputError
from mccstats.stats.convergence import r_hat_and_ess
from mccstats.stats.dirichlet import KEPT_DRAWS
from mccstats.stats.equivalence import BayesResult, check_rope
from mccstats.stats.inputs import as_floats, check_share, in_order_of
from mccstats.stats.moments import moments
from mccstats.stats.ties import magnitude, noise_at, snap
from mccstats.stats.ttest import check_ratio

_N_CHAINS = 16
_FEWEST_RESAMPLES, _FEWEST_SAMPLES = 3, 1_000
_WIDEST_SPREAD = 1_000  # times the datasets' own: the end of the uniform prior of σ₀
_SHAPES, _RATES = (1.0, 2.0), (0.01, 0.1)  # the ranges of α and β in the gamma prior of ν − 1
_LOG_EXCESS = np.linspace(-12, 8, 400)  # where the prior of log(ν − 1) is tabulated; it has no mass to speak of beyond
_LONGEST_JUMP = 4.0  # the SD of a proposal, on the scale of logs
_MOST_R_HAT = 1.05


@dataclass(frozen=True)
class _Evidence:
    """All that the likelihood needs of each dataset's differences, and the ends of the priors of δ₀ and σ₀.

    `squares` is their sum of squares, scaled so that over n − 1 it is the squared error of the corrected t-test.
    """

    n: Floats
    means: Floats
    squares: Floats
    most_centre: float
    most_spread: float


def bayes_hierarchical_test(
    a: ArrayLike,
    b: ArrayLike,
    *,
    rope: float = 0.01,
    test_train_ratio: float = 0.0,
    conf_level: float = 0.95,
    n_samples: int = 64_000,
    seed: int = 0,
) -> BayesResult:
    """Find how probable it is that a is better on a new dataset, that b is, or that they are as good as each other.

    This is the Bayesian hierarchical test (Corani, Benavoli, Demšar, Mangili and Zaffalon 2017). It uses every
    resample, so a dataset with a noisy mean counts for less. For the differences d = a − b on dataset i,

        d ~ normal, with the mean δᵢ, the SD σᵢ and the correlation n_test / (n_test + n_train)
        δᵢ ~ Student's t, with the centre δ₀, the scale σ₀ and ν degrees of freedom

    The priors are those of baycomp's `HierarchicalTest`: uniform for δ₀, σ₀ and σᵢ, and ν − 1 ~ Gamma(α, β) with α
    uniform on [1, 2] and β on [0.01, 0.1]. Differences that never vary on a dataset get the variance rope² / 3.
    Higher scores count as better, and the datasets must share one unit.

    Parameters
    ----------
    a, b : array_like
        Paired scores, with a row for each dataset and a column for each resample. Pairs with a NaN are left out, and
        so are datasets with under three pairs. DataFrames with the same labels are paired by label.
    rope : float
        Half the width of the region of practical equivalence, in the scores' units.
    test_train_ratio : float
        n_test / n_train, such as 1/9 for 10 folds; 0 for independent pairs.
    conf_level : float
        The level of the credible interval.
    n_samples, seed : int
        The number of posterior draws, from 16 Markov chains, and their seed.

    Returns
    -------
    BayesResult
        `p_a_better`, `p_rope` and `p_b_better` are the shares of the draws in which that region is the likeliest for a
        new dataset's δ, and `samples` has the three probabilities for 1,000 draws. `estimate` and `conf_int` are the
        median and the credible interval of δ₀. `r_hat` is the largest split R-hat of δ₀, σ₀ and ν, and `ess` their
        smallest effective sample size. An R-hat over 1.05 gives a warning.

    Examples
    --------
    >>> import mccstats as ms
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> b = rng.uniform(0.6, 0.9, (12, 1)) + rng.normal(0, 0.02, (12, 10))  # 12 datasets, 10 folds
    >>> a = b + rng.normal(0.03, 0.01, (12, 1)) + rng.normal(0, 0.02, (12, 10))
    >>> test = ms.bayes_hierarchical_test(a, b, rope=0.01, test_train_ratio=1 / 9)
    >>> print(f"a better: {test.p_a_better:.2f}, by {test.estimate:.2f}; R-hat: {test.r_hat:.1f}")
    a better: 1.00, by 0.03; R-hat: 1.0
    """
    check_rope(rope)
    check_ratio(test_train_ratio)
    check_share("conf_level", conf_level)
    if not n_samples >= _FEWEST_SAMPLES:
        raise InputError(f"n_samples must be {_FEWEST_SAMPLES:,} or more; got {n_samples!r}.")
    evidence = _evidence(a, b, rope, test_train_ratio)
    chains = _sample(evidence, math.ceil(n_samples / _N_CHAINS), np.random.default_rng(seed))
    r_hats, sizes = zip(*map(r_hat_and_ess, chains), strict=True)
    if max(r_hats) > _MOST_R_HAT:
        warnings.warn(f"The chains have not converged: R-hat is {max(r_hats):.2f}. Raise n_samples.", stacklevel=2)
    centre, spread, df = chains.reshape(len(chains), -1)
    above, below = special.stdtr(df, (centre - rope) / spread), special.stdtr(df, (-rope - centre) / spread)
    masses = np.column_stack([above, np.maximum(1 - above - below, 0), below])
    first, within, second = (np.bincount(masses.argmax(axis=1), minlength=3) / len(masses)).tolist()
    low, median, high = np.quantile(centre, [(1 - conf_level) / 2, 0.5, (1 + conf_level) / 2]).tolist()
    return BayesResult(
        method="Bayesian hierarchical test",
        p_a_better=first,
        p_rope=within,
        p_b_better=second,
        rope=rope,
        n=evidence.n.size,
        estimate=median,
        conf_int=(low, high),
        conf_level=conf_level,
        samples=masses[:: len(masses) // KEPT_DRAWS][:KEPT_DRAWS],
        r_hat=max(r_hats),
        ess=min(sizes),
    )


def _evidence(a: ArrayLike, b: ArrayLike, rope: float, ratio: float) -> _Evidence:
    x, y = as_floats("a", a, 2), as_floats("b", in_order_of(a, b), 2)
    if x.shape != y.shape:
        raise InputError(f"a and b must be paired, but a has the shape {x.shape} and b has {y.shape}.")
    usable = np.count_nonzero(~np.isnan(x - y), axis=1) >= _FEWEST_RESAMPLES
    if usable.sum() < 2:
        raise InputError(
            f"This test needs at least 2 datasets (rows) with {_FEWEST_RESAMPLES} complete pairs; got {usable.sum()}. "
            "For one dataset use bayes_t_test, and for one score on each dataset bayes_signed_rank_test."
        )
    gaps = (x - y)[usable]
    d = moments(gaps)
    sd = snap(d.sd, noise_at(np.maximum(magnitude(x), magnitude(y))[usable]))
    if not (rope or sd.all()):
        raise InputError("The differences never vary on some dataset, so this test needs a rope above 0.")
    sd = np.where(sd > 0, sd, rope / math.sqrt(3))  # as if they were spread evenly over the rope
    squares = (d.n - 1) * sd**2 * (1 / d.n + ratio)
    largest, spread = float(magnitude(gaps).max()), float(d.mean.std() + sd.min())
    return _Evidence(d.n, d.mean, squares, max(largest, rope), _WIDEST_SPREAD * spread)


def _sample(data: _Evidence, n_steps: int, rng: np.random.Generator) -> Floats:
    """Draw δ₀, σ₀ and ν, as 3 × chains × steps, after a third as many steps of warm-up.

    This is a Gibbs sampler, in which δᵢ is normal with the variance σ₀² / wᵢ, for a gamma-distributed weight wᵢ. δ₀ and
    σ₀ are drawn with the δᵢ integrated out, and ν with the weights integrated out. Otherwise the chains would stick
    where σ₀ is small or ν is large.
    """
    one, each = (_N_CHAINS, 1), (_N_CHAINS, data.n.size)
    metropolis = partial(_metropolis, rng, 1 / math.sqrt(data.n.size))
    centre = rng.choice(data.means, one)
    log_spread: Floats = math.log(data.most_spread / _WIDEST_SPREAD) + rng.normal(size=one)
    log_excess: Floats = rng.uniform(0, 4, one)
    prior = _prior_of_log_excess()
    deltas, weights = np.broadcast_to(data.means, each), np.ones(each)
    draws = []
    for _ in range(n_steps + n_steps // 3):
        errors = (data.squares + (data.means - deltas) ** 2) / rng.chisquare(data.n - 1, each)  # of the means, squared
        log_spread = metropolis(partial(_log_density_of_spread, data, centre, errors, weights), log_spread)
        spread = np.exp(log_spread)
        between = spread**2 / weights
        precision = 1 / (errors + between)
        total = precision.sum(axis=1, keepdims=True)
        drawn = rng.normal((precision @ data.means)[:, None] / total, total**-0.5)
        centre = np.where(np.abs(drawn) <= data.most_centre, drawn, centre)
        trust = between * precision
        deltas = centre + trust * (data.means - centre) + np.sqrt(trust * errors) * rng.standard_normal(each)
        distances = ((deltas - centre) / spread) ** 2
        log_excess = metropolis(partial(_log_density_of_df, prior, distances), log_excess)
        df = 1 + np.exp(log_excess)
        weights = rng.chisquare(df + 1, each) / (df + distances)
        draws.append(np.hstack([centre, spread, df]))
    return np.array(draws[-n_steps:]).T


def _metropolis(
    rng: np.random.Generator, shortest: float, log_density: Callable[[Floats], Floats], x: Floats
) -> Floats:
    """Take a random-walk step in each chain. Its size is random too, so that there is nothing to tune."""
    proposed = x + shortest * (_LONGEST_JUMP / shortest) ** rng.random(x.shape) * rng.standard_normal(x.shape)
    new, old = log_density(np.array([proposed, x]))
    return np.where(new + rng.standard_exponential(x.shape) > old, proposed, x)


def _log_density_of_spread(data: _Evidence, centre: Floats, errors: Floats, weights: Floats, x: Floats) -> Floats:
    """Give the log density of x = log σ₀, up to a constant."""
    variances = errors + np.exp(2 * x) / weights
    misfit = (np.log(variances) + (data.means - centre) ** 2 / variances).sum(axis=-1, keepdims=True)
    return np.where(x < math.log(data.most_spread), x - misfit / 2, -np.inf)


def _log_density_of_df(prior: Floats, distances: Floats, x: Floats) -> Floats:
    """Give the log density of x = log(ν − 1), up to a constant. `distances` are the squares of (δᵢ − δ₀) / σ₀."""
    df = 1 + np.exp(x)
    height = -special.betaln(df / 2, 0.5) - np.log(df) / 2
    tails = (df + 1) / 2 * np.log1p(distances / df).sum(axis=-1, keepdims=True)
    return np.asarray(np.interp(x, _LOG_EXCESS, prior, -np.inf, -np.inf) + distances.shape[1] * height - tails)


def _prior_of_log_excess() -> Floats:
    """Tabulate the log density of log(ν − 1), with β integrated out exactly and α by the trapezoid rule."""
    excess, shapes = np.exp(_LOG_EXCESS), np.linspace(*_SHAPES)[:, None]
    low, high = (special.gammainc(shapes + 1, rate * excess) for rate in _RATES)
    return np.asarray(np.log(np.trapezoid(shapes * (high - low), axis=0) / excess))
