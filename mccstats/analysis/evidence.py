"""The tables of a comparison, before any conclusion is drawn from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.analysis.procedures.base import Procedure, Scope
from mccstats.analysis.procedures.margins import Margins
from mccstats.analysis.scores.design import Design
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.paired import Contest
from mccstats.analysis.scores.sources import Sources
from mccstats.analysis.scores.units import gap_of
from mccstats.analysis.verdicts.widest_claim import Judgement
from mccstats.arrays import Bools
from mccstats.display.numbers import decimals_for, percent
from mccstats.metrics.catalog import Metric
from mccstats.results.model import Results
from mccstats.stats.moments import count_and_mean
from mccstats.stats.ties import differences, magnitude, noise_at, snap

MOST_SHOWN = 8  # methods on page one
_ALL_PAIRS_SHOWN = 4  # methods


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Evidence:
    """Tidy, unrounded tables. Each pair appears once, every difference is a − b, and outcomes are a's.

    `groups` are the bars of the critical-difference diagram.
    `rope` is the half-width of practical equivalence, and `detect` the difference that sample sizes are given for.
    `all_scores` has the main metric first.
    """

    contest: Contest
    judgement: Judgement
    all_scores: list[Scores]
    rope: float | None
    detect: float | None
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
    def results(self) -> Results:
        return self.contest.grid.results

    @property
    def alpha(self) -> float:
        return self.contest.alpha

    @property
    def design(self) -> Design:
        return self.contest.design

    @property
    def reference(self) -> str | None:
        return self.contest.pairs.reference

    @property
    def family_size(self) -> int:
        """The number of pairs that Holm's method allows for."""
        return self.contest.pairs.family_size

    @property
    def procedure(self) -> Procedure | None:
        """The leading one; None where nothing can be tested."""
        return self.judgement.lead

    @property
    def sources(self) -> Sources | None:
        return self.contest.sources

    def as_gap(self, size: float | None) -> float | None:
        """A size that the user gave, on the scale of the differences."""
        return gap_of(size) if size and self.contest.scores.ratio_scale else size

    @property
    def margin(self) -> float | None:
        return self.as_gap(self.rope)

    @cached_property
    def margins(self) -> Margins | None:
        """For each of the focus's pairs, the tests against the rope by the procedure that gave its verdict."""
        if not (self.procedure and self.margin):
            return None
        own = self.contest.pairs.of_focus
        chosen, fields = self.judgement.chosen[own], np.full((3, own.size), np.nan)
        for place in np.unique(chosen):
            if margins := self.judgement.procedures[place].sure_margins(self.margin):
                fields[:, chosen == place] = list(vars(margins.take(own[chosen == place])).values())
        return None if np.isnan(fields).all() else Margins(*fields)

    @property
    def test(self) -> str | None:
        """The leading test: the first in `pairwise`."""
        return self.procedure.test.key if self.procedure else None

    @property
    def scope(self) -> Scope | None:
        return self.procedure.scope if self.procedure else None

    @cached_property
    def metrics(self) -> tuple[Metric, ...]:
        return tuple(scores.metric for scores in self.all_scores)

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
    def focus_failed(self) -> bool:
        """On some whole dataset, which its rank then leaves out."""
        failures = self.contest.failures
        return failures is not None and bool((failures.a[self.contest.pairs.of_focus] == 1).any())

    @property
    def n_ranked(self) -> int:
        """How many datasets every method has."""
        return int(self.contest.scores.complete.sum())

    @property
    def resampled(self) -> bool:
        return self.design.resampled

    @property
    def all_pairs(self) -> bool:
        k = len(self.methods)
        return len(self.verdicts) == k * (k - 1) // 2

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """Each pair's widest claim; the index is its number. `equivalent` where it is shown to lie within the rope."""
        verdicts = self.judgement.verdicts
        equivalent = np.zeros(len(verdicts), dtype=bool)
        if self.margins:
            equivalent[self.contest.pairs.of_focus] = self.margins.tost(self.family_size)[1] <= self.alpha
        return verdicts.assign(equivalent=equivalent)

    @cached_property
    def opposed_by_mean(self) -> Bools:
        """The pairs in which the method that is typically the better has the worse mean over the datasets."""
        sample, outcomes = self.contest.sample, self.verdicts["outcome"].to_numpy()
        lead = count_and_mean(differences(sample.a, sample.b)[0])[1][: outcomes.size]
        lead = snap(lead, noise_at(magnitude(sample.a))[: outcomes.size])
        opposed = ((outcomes == "win") & (lead < 0)) | ((outcomes == "loss") & (lead > 0))
        return np.asarray(opposed & (self.verdicts["scope"] == Scope.GENERAL))

    @property
    def leading(self) -> pd.DataFrame:
        """Each pair's row under the leading test alone."""
        return self.pairwise[: len(self.verdicts)]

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

    def label_of(self, metric: str) -> str:
        return next(m.label for m in self.metrics if m.name == metric)

    def shown_methods(self, most: int | None) -> list[str]:
        """The best methods, and the reference wherever it ranks."""
        others = self.rivals[: None if most is None else most - 1]
        return [method for method in self.methods if method == self.focus or method in others]

    def shown_verdicts(self, most: int | None) -> pd.DataFrame:
        """Those on page one: all of a few methods, else the focus's against the best."""
        if len(self.methods) <= min(_ALL_PAIRS_SHOWN, most or _ALL_PAIRS_SHOWN):
            return self.verdicts
        return self.focus_verdicts[self.focus_verdicts["method_b"].isin(self.shown_methods(most))]
