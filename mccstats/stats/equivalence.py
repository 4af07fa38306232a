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
    interval `conf_int`. The signed-rank test gives `samples`: some draws of the three regions' masses.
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

    def to_frame(self) -> pd.DataFrame:
        """One unrounded row."""
        names = ("p_a_better", "p_rope", "p_b_better", "rope", "n")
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
        return "\n".join(lines) + "\n"


def check_rope(rope: float) -> None:
    if not 0 <= rope < np.inf:
        raise InputError(f"The rope is a half-width in the metric's units, 0 or more, such as 0.01; got {rope!r}.")


def beyond_rope(d: Moments, noise: Floats, ratio: Floats | float, rope: float) -> tuple[Floats, Floats]:
    """Student's t beyond +rope and beyond −rope: the posterior's two tails, and equally the p-values of TOST."""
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
    """The Bayesian correlated t-test (Corani and Benavoli 2015), for resamples of one dataset. Higher is better.

    Pass n_test / n_train as `test_train_ratio`, as for `paired_t_test`: 1/9 for 10-fold cross-validation.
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
    """The Bayesian signed-rank test (Benavoli et al. 2017), for one score on each dataset. Higher is better.

    Each probability is the share of the draws in which its region has the most mass. `prior` is the weight of a
    pseudo-observation at 0.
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
    """Schuirmann's two one-sided t-tests. A small p shows that the mean of a − b lies within ±rope.

    The interval has the level 1 − 2α, so it lies within the rope exactly where p < α.
    """
    check_share("2 · alpha", 2 * alpha)
    above, below, error = _single(a, b, test_train_ratio, rope)
    t = paired_t_test(a, b, test_train_ratio=test_train_ratio, conf_level=1 - 2 * alpha)
    mean = np.array(t.estimate)
    statistic = float(standardised(mean - np.copysign(rope, mean), np.array(error)))
    method, alternative = "Two one-sided t-tests (TOST)", f"within ±{rope:g}"
    return replace(t, method=method, statistic=statistic, p_value=max(above, below), alternative=alternative)
