"""Whether two methods are as good as each other, within a region of practical equivalence (rope)."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from mccstats.arrays import Floats
from mccstats.display.numbers import percent
from mccstats.errors import InputError
from mccstats.stats.dirichlet import signed_rank_posterior
from mccstats.stats.inputs import as_pairs, check_share
from mccstats.stats.moments import Moments, moments
from mccstats.stats.pooled import Estimates
from mccstats.stats.result import HTest
from mccstats.stats.ties import differences, magnitude, noise_at, snap
from mccstats.stats.ttest import check_ratio, paired_t_test, standard_error, standardised

N_SAMPLES = 50_000
PRIOR = 0.5


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class BayesResult:
    """The posterior probabilities that a is better by more than `rope`, that the two lie within it, and that b is.

    The t-test gives the posterior of a − b: Student's t at `estimate` with `scale` and `df`, and its credible
    interval `conf_int`. The signed-rank test gives `samples`: some draws of the three regions' masses. The
    hierarchical test gives `samples`, `estimate` and `conf_int`, and its chains' `r_hat` and effective size `ess`.
    """

    method: str
    p_a_better: float
    p_rope: float
    p_b_better: float
    rope: float
    n: int
    estimate: float | None = None
    scale: float | None = None
    df: float | None = None
    conf_int: tuple[float, float] | None = None
    conf_level: float | None = None
    samples: Floats = field(default_factory=lambda: np.empty((0, 3)))
    r_hat: float | None = None
    ess: float | None = None

    def to_frame(self) -> pd.DataFrame:
        """One unrounded row."""
        names = ("p_a_better", "p_rope", "p_b_better", "rope", "n", *(("r_hat", "ess") if self.ess else ()))
        return pd.DataFrame([{"test": self.method, **{name: getattr(self, name) for name in names}}])

    def __repr__(self) -> str:
        lines = ["", f"\t{self.method}", "", f"rope = ±{self.rope:g}, n = {self.n}"]
        lines += [
            f"P(a better) = {self.p_a_better:.4f}, P(rope) = {self.p_rope:.4f}, P(b better) = {self.p_b_better:.4f}"
        ]
        if self.conf_int and self.conf_level:
            lines += [
                f"{percent(self.conf_level)} credible interval of a − b:",
                " {:.6g} {:.6g}".format(*self.conf_int),
            ]
        if self.ess:
            lines += [f"R-hat = {self.r_hat:.3f}, effective sample size = {self.ess:.0f}"]
        return "\n".join(lines) + "\n"


def check_rope(rope: float) -> None:
    if not 0 <= rope < np.inf:
        raise InputError(f"The rope is a half-width in the metric's units, 0 or more, such as 0.01; got {rope!r}.")


def beyond_rope(d: Moments, noise: Floats, ratio: Floats | float, rope: float) -> tuple[Floats, Floats]:
    """Return the areas of Student's t around the mean difference that lie above +rope and below −rope.

    They are the two tails of the Bayesian t-test's posterior, and also the two p-values of TOST.
    """
    return tails_beyond(Estimates(d.mean, standard_error(d, noise, ratio), d.n - 1, np.zeros(1)), rope, noise)


def tails_beyond(d: Estimates, rope: float, noise: Floats) -> tuple[Floats, Floats]:
    df = np.where(d.df > 0, d.df, np.nan)
    past = (snap(side * d.difference + d.slack - rope, noise) for side in (1, -1))
    above, below = (special.stdtr(df, standardised(way, d.error)) for way in past)
    return above, below


def _single(a: ArrayLike, b: ArrayLike, ratio: float, rope: float) -> tuple[float, float, float]:
    check_rope(rope)
    check_ratio(ratio)
    x, y = as_pairs(a, b, least=2)
    d, noise = moments(x - y), noise_at(np.maximum(magnitude(x), magnitude(y)))
    above, below = beyond_rope(d, noise, ratio, rope)
    return above.item(), below.item(), standard_error(d, noise, ratio).item()


def bayes_t_test(
    a: ArrayLike, b: ArrayLike, *, rope: float = 0.01, test_train_ratio: float = 0.0, conf_level: float = 0.95
) -> BayesResult:
    """Find how probable it is that a is better on one dataset, that b is, or that they are as good as each other.

    This is the Bayesian correlated t-test (Corani and Benavoli 2015; Benavoli et al. 2017). For d = a − b, the
    posterior of the mean difference is Student's t with n − 1 df:

        location = mean(d),    scale = sqrt((1/n + test_train_ratio) · var(d))

    Higher scores count as better. Base R has no such test; in Python, baycomp has `CorrelatedTTest`.

    Parameters
    ----------
    a, b : array_like
        Paired scores. Pairs with a NaN are left out. Two Series with the same labels are paired by label.
    rope : float
        Half the width of the region of practical equivalence, in the scores' units.
    test_train_ratio : float
        n_test / n_train for resamples of one dataset, such as 1/9 for 10 folds; 0 for independent pairs.
    conf_level : float
        The level of the credible interval.

    Returns
    -------
    BayesResult
        `p_a_better`, `p_rope` and `p_b_better` are the posterior's mass above, within and below ±rope. `estimate`,
        `scale` and `df` describe the posterior, and `conf_int` is its credible interval.

    Examples
    --------
    >>> import mccstats as ms
    >>> a, b = [0.84, 0.79, 0.88, 0.81, 0.86], [0.80, 0.78, 0.83, 0.80, 0.82]  # five folds
    >>> test = ms.bayes_t_test(a, b, rope=0.01, test_train_ratio=1 / 4)
    >>> print(f"a better: {test.p_a_better:.3f}, as good: {test.p_rope:.3f}, b better: {test.p_b_better:.3f}")
    a better: 0.907, as good: 0.076, b better: 0.017
    """
    above, below, error = _single(a, b, test_train_ratio, rope)
    t = paired_t_test(a, b, test_train_ratio=test_train_ratio, conf_level=conf_level)
    return BayesResult(
        method=f"Bayesian {'correlated' if test_train_ratio else 'paired'} t-test",
        p_a_better=above,
        p_rope=max(1 - above - below, 0.0),
        p_b_better=below,
        rope=rope,
        n=t.n,
        estimate=t.estimate,
        scale=error,
        df=t.df,
        conf_int=t.conf_int,
        conf_level=conf_level,
    )


def bayes_signed_rank_test(
    a: ArrayLike, b: ArrayLike, *, rope: float = 0.01, prior: float = PRIOR, n_samples: int = N_SAMPLES, seed: int = 0
) -> BayesResult:
    """Find how probable it is that a is better across datasets, that b is, or that they are as good as each other.

    This is the Bayesian signed-rank test (Benavoli et al. 2017). Each posterior draw gives Dirichlet weights w to the
    differences d = a − b and to a pseudo-observation at 0. A region above, within or below ±rope then has the mass

        Σ wᵢ wⱼ over all i and j for which (dᵢ + dⱼ)/2 lies in the region

    Higher scores count as better. Base R has no such test; in Python, baycomp has `SignedRankTest`.

    Parameters
    ----------
    a, b : array_like
        One score for each dataset. Pairs with a NaN are left out. Series with the same labels are paired by label.
    rope : float
        Half the width of the region of practical equivalence, in the scores' units.
    prior : float
        The weight of the pseudo-observation, where each dataset has the weight 1.
    n_samples, seed : int
        The number of posterior draws, and their seed.

    Returns
    -------
    BayesResult
        `p_a_better`, `p_rope` and `p_b_better` are the shares of the draws in which that region has the most mass.
        `samples` has the three masses of the first 1,000 draws.

    Examples
    --------
    >>> import mccstats as ms
    >>> a = [0.81, 0.66, 0.58, 0.47, 0.93, 0.72, 0.89]
    >>> b = [0.80, 0.61, 0.55, 0.49, 0.87, 0.68, 0.82]
    >>> test = ms.bayes_signed_rank_test(a, b, rope=0.03)
    >>> print(f"a better: {test.p_a_better:.1f}, as good: {test.p_rope:.1f}, b better: {test.p_b_better:.1f}")
    a better: 0.6, as good: 0.4, b better: 0.0
    """
    check_rope(rope)
    if not 0 <= prior < np.inf or n_samples < 1:
        raise InputError(f"prior must be 0 or more and n_samples 1 or more; got {prior!r} and {n_samples!r}.")
    x, y = as_pairs(a, b)
    shares, samples = signed_rank_posterior(*differences(x[None], y[None]), rope, prior, int(n_samples), seed)
    first, within, second = shares[0].tolist()
    return BayesResult(
        method="Bayesian signed-rank test",
        p_a_better=first,
        p_rope=within,
        p_b_better=second,
        rope=rope,
        n=x.size,
        samples=samples[0],
    )


def tost_test(
    a: ArrayLike, b: ArrayLike, *, rope: float = 0.01, test_train_ratio: float = 0.0, alpha: float = 0.05
) -> HTest:
    """Test whether two methods are as good as each other: a small p shows that the mean of a − b lies within ±rope.

    These are Schuirmann's (1987) two one-sided t-tests. With d = a − b and the standard error of `paired_t_test`,

        t₁ = (mean(d) + rope) / error,    t₂ = (mean(d) − rope) / error,    p = max(P(T ≥ t₁), P(T ≤ t₂))

    In R: the larger p of `t.test(a - b, mu = -rope, alternative = "greater")` and
    `t.test(a - b, mu = rope, alternative = "less")`.

    Parameters
    ----------
    a, b : array_like
        Paired scores. Pairs with a NaN are left out. Two Series with the same labels are paired by label.
    rope : float
        Half the width of the region of practical equivalence, in the scores' units.
    test_train_ratio : float
        n_test / n_train for resamples of one dataset, such as 1/9 for 10 folds; 0 for independent pairs.
    alpha : float
        The level of each test, under 0.5. It sets the interval, and does not change p.

    Returns
    -------
    HTest
        `statistic` is the t with the larger p, and `estimate` the mean difference. The interval has the level 1 − 2α,
        so it lies within the rope exactly where p < α.

    Examples
    --------
    >>> import mccstats as ms
    >>> a, b = [0.812, 0.664, 0.581, 0.473, 0.930, 0.722], [0.810, 0.668, 0.575, 0.474, 0.925, 0.724]
    >>> test = ms.tost_test(a, b, rope=0.01)
    >>> print(f"t = {test.statistic:.3f}, p = {test.p_value:.4f}")
    t = -5.511, p = 0.0013
    """
    check_share("2 · alpha", 2 * alpha)
    above, below, error = _single(a, b, test_train_ratio, rope)
    t = paired_t_test(a, b, test_train_ratio=test_train_ratio, conf_level=1 - 2 * alpha)
    mean = np.array(t.estimate)
    statistic = float(standardised(mean - np.copysign(rope, mean), np.array(error)))
    method, alternative = "Two one-sided t-tests (TOST)", f"within ±{rope:g}"
    return replace(t, method=method, statistic=statistic, p_value=max(above, below), alternative=alternative)
