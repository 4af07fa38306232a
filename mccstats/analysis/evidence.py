"""Every number of a comparison, before any words are put to it."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from mccstats.analysis.design import Design
from mccstats.analysis.workings import Workings
from mccstats.display.numbers import decimals_for, percent
from mccstats.metrics.catalog import Metric
from mccstats.results.model import Results
from mccstats.stats.signrank import fewest_pairs


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Evidence:
    """Tidy, unrounded tables. Each pair appears once, every difference is a − b, and outcomes are a's.

    `test` names the rows of `pairwise` on which the conclusions rest. `family_size` is the number of pairs
    that Holm's method allows for. `groups` are the bars of the critical-difference diagram.
    `rope` is the half-width of practical equivalence, and `detect` the difference that sample sizes are given for.
    """

    results: Results
    metrics: tuple[Metric, ...]
    alpha: float
    reference: str | None
    design: Design
    test: str | None
    family_size: int
    rope: float | None
    detect: float | None
    workings: Workings
    options: dict[str, object]
    datasets: pd.DataFrame
    summary: pd.DataFrame
    ranking: pd.DataFrame
    per_dataset: pd.DataFrame
    win_tie_loss: pd.DataFrame
    omnibus: pd.DataFrame
    pairwise: pd.DataFrame
    groups: tuple[tuple[str, ...], ...]
    by_imbalance: pd.DataFrame
    imbalance_windows: pd.DataFrame
    imbalance_trend: pd.DataFrame
    by_metric: pd.DataFrame
    metric_agreement: pd.DataFrame
    winners: pd.DataFrame

    @property
    def metric(self) -> Metric:
        """The main metric."""
        return self.metrics[0]

    @cached_property
    def methods(self) -> list[str]:
        """Best first."""
        return list(self.ranking["method"])

    @property
    def focus(self) -> str:
        """The reference, or else the method that ranks first. It is method a in all of its pairs."""
        return self.reference or self.methods[0]

    @property
    def rivals(self) -> list[str]:
        """All methods but the focus, best first."""
        return [method for method in self.methods if method != self.focus]

    @property
    def n_ranked(self) -> int:
        """How many datasets every method has."""
        return int(self.datasets["complete"].sum())

    @property
    def resampled(self) -> bool:
        return self.design.kind not in ("means", "test-set")

    @property
    def all_pairs(self) -> bool:
        k = len(self.methods)
        return len(self.verdicts) == k * (k - 1) // 2

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """The rows of `pairwise` for the deciding test. They come first, so their index is the pair's number."""
        return self.pairwise[self.pairwise["test"] == self.test]

    @cached_property
    def focus_verdicts(self) -> pd.DataFrame:
        return self.verdicts[self.verdicts["method_a"] == self.focus]

    @cached_property
    def focus_per_dataset(self) -> pd.DataFrame:
        return self.per_dataset[self.per_dataset["method_a"].isin([self.focus])]

    @cached_property
    def decimals(self) -> int:
        return decimals_for(self.summary["mean"])

    @property
    def level(self) -> str:
        """The intervals' confidence level, such as '95%'."""
        return percent(1 - self.alpha)

    @property
    def too_few_datasets(self) -> bool:
        """Whether even a win on every dataset could not reach significance."""
        n = self.verdicts["n"].max()
        return self.test == "wilcoxon" and bool(n < fewest_pairs(self.alpha / self.family_size))

    def label_of(self, metric: str) -> str:
        return next(m.label for m in self.metrics if m.name == metric)
