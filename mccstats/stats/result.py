"""What a test returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Floats
from mccstats.display.numbers import percent

_RELATIONS = {"two-sided": "not equal to", "greater": "greater than", "less": "less than"}


@dataclass(frozen=True, kw_only=True, repr=False)
class HTest:
    """The result of one test. It prints like R's `htest`, and `to_frame` is like `broom::tidy`.

    A number that a test does not have is None.

    Attributes
    ----------
    method, statistic_name, estimate_name, effect_name : str
        The names under which the test and its numbers are printed.
    statistic, p_value : float
        The test statistic, and its p-value with no adjustment for other tests.
    df, df2 : float or None
        The degrees of freedom, R's `parameter`. Only an F test has `df2`.
    n : int
        The number of pairs, datasets, test rows or values that were used.
    alternative : str or None
        "two-sided", "greater" or "less" than `null_value`, which is 0 unless the test takes a `mu`. An equivalence
        test states its bounds here.
    estimate, effect_size : float or None
        The size of the difference in the scores' units, and free of units.
    conf_int : tuple of float or None
        The ends of the estimate's interval, at the level `conf_level`.

    Examples
    --------
    >>> import mccstats as ms
    >>> a, b = [0.84, 0.79, 0.88, 0.81, 0.86], [0.80, 0.78, 0.83, 0.80, 0.82]
    >>> ms.paired_t_test(a, b)  # doctest: +NORMALIZE_WHITESPACE
        Paired t-test
    t = 3.58569, df = 4, n = 5, p-value = 0.02305
    alternative hypothesis: true mean difference is not equal to 0
    95 percent confidence interval:
     0.00677059 0.0532294
    mean difference: 0.03
    Cohen's dz: 1.60357
    """

    method: str
    statistic: float
    p_value: float
    n: int
    statistic_name: str
    df: float | None = None
    df2: float | None = None
    alternative: str | None = None
    null_value: float = 0.0
    estimate: float | None = None
    estimate_name: str = "difference"
    conf_int: tuple[float, float] | None = None
    conf_level: float | None = None
    effect_size: float | None = None
    effect_name: str = "effect size"

    def to_frame(self) -> pd.DataFrame:
        """One unrounded row, with the same columns for every test."""
        low, high = self.conf_int or (None, None)
        numbers = {
            "estimate": self.estimate,
            "conf_low": low,
            "conf_high": high,
            "statistic": self.statistic,
            "df": self.df,
            "df2": self.df2,
            "p_value": self.p_value,
            "effect_size": self.effect_size,
        }
        row = {name: np.nan if value is None else value for name, value in numbers.items()}
        return pd.DataFrame([{"test": self.method, **row, "n": self.n, "alternative": self.alternative}])

    def __repr__(self) -> str:
        numbers = {self.statistic_name: self.statistic, "df": self.df, "df2": self.df2, "n": self.n}
        stated = ", ".join(f"{name} = {value:.6g}" for name, value in numbers.items() if value is not None)
        lines = ["", f"\t{self.method}", "", f"{stated}, p-value = {self.p_value:.4g}"]
        if self.alternative:
            relation = self.alternative  # an equivalence test states its own, such as "within ±0.01"
            if relation in _RELATIONS:
                relation = f"{_RELATIONS[relation]} {self.null_value:.15g}"
            lines.append(f"alternative hypothesis: true {self.estimate_name} is {relation}")
        if self.conf_int and self.conf_level:
            level = percent(self.conf_level).replace("%", " percent")
            lines += [f"{level} confidence interval:", " {:.6g} {:.6g}".format(*self.conf_int)]
        estimates = {self.estimate_name: self.estimate, self.effect_name: self.effect_size}
        lines += [f"{name}: {value:.6g}" for name, value in estimates.items() if value is not None]
        return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class Batch:
    """Many results of one test, with an array for each field. NaN marks a test that had too little data.

    `effect_size` has the sign of the side that the test favours.
    """

    estimate: Floats
    conf_low: Floats
    conf_high: Floats
    statistic: Floats
    df: Floats
    p_value: Floats
    effect_size: Floats
    n: Floats

    @classmethod
    def of(cls, results: "list[HTest | None]") -> "Batch":
        """Gather single results, where None stands for a test that was not run. Each estimate is its effect size."""
        rows = [
            [r.estimate, *r.conf_int, r.statistic, r.df, r.p_value, r.estimate, r.n]
            if r and r.conf_int
            else [None] * 7 + [0]
            for r in results
        ]
        return cls(*np.array(rows, dtype=float).T)

    def columns(self) -> dict[str, Any]:
        """The fields as flat columns of a tidy table."""
        flat = {name: np.ravel(values) for name, values in vars(self).items()}
        return {**flat, "n": flat["n"].astype(int)}

    def single(self, **labels: Any) -> HTest:
        """The only result of this batch."""
        one = {name: values.item() for name, values in self.columns().items()}
        conf_int = one.pop("conf_low"), one.pop("conf_high")
        df = one.pop("df")
        return HTest(conf_int=conf_int, df=None if np.isnan(df) else df, **one, **labels)


def choose_tail(less: Floats, greater: Floats, alternative: str) -> Floats:
    """The p-value for an alternative, from the two one-sided ones."""
    if alternative == "two-sided":
        return (2 * np.minimum(less, greater)).clip(max=1.0)
    return greater if alternative == "greater" else less


def tail_area(conf_level: float, alternative: str) -> float:
    """The probability beyond each finite end of an interval."""
    return (1 - conf_level) / (2 if alternative == "two-sided" else 1)


def open_end(low: Floats, high: Floats, alternative: str) -> tuple[Floats, Floats]:
    """A one-sided test's interval has one infinite end."""
    return (
        np.full_like(low, -np.inf) if alternative == "less" else low,
        np.full_like(high, np.inf) if alternative == "greater" else high,
    )
