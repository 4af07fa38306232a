"""`Analysis`: the scores of one comparison, with their verdicts and tables. `analyse` makes one from results."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.analysis.options import ClassSizes, Options, choose_metrics, class_sizes_of, test_rows_of
from mccstats.analysis.procedures.base import Procedure, Scope
from mccstats.analysis.procedures.margins import Margins
from mccstats.analysis.procedures.these_datasets import cv5x2_table
from mccstats.analysis.scores.design import Design, Kind, find_design
from mccstats.analysis.scores.grid import Grid, make_grid, surplus_rows
from mccstats.analysis.scores.means import Scores, make_scores
from mccstats.analysis.scores.paired import PairedScores
from mccstats.analysis.scores.pairs import DECIDED, choose_pairs
from mccstats.analysis.scores.sources import Sources, find_sources
from mccstats.analysis.scores.units import default_rope, gap_of
from mccstats.analysis.scores.within_datasets import per_dataset_table, win_tie_loss_table
from mccstats.analysis.summaries.imbalance import bins_table, windows_table
from mccstats.analysis.summaries.leaderboard import COLUMNS, MOST_RATED, Leaderboard
from mccstats.analysis.summaries.metrics import agreement_table, stacked_by_metric, winners_table
from mccstats.analysis.summaries.own_scores import (
    Curves,
    calibration_table,
    curves_by_method,
    own_scores_table,
    subgroup_scores_table,
)
from mccstats.analysis.summaries.ranks import (
    omnibus_table,
    rank_intervals_table,
    ranking_table,
    summary_table,
    undecided_groups,
)
from mccstats.analysis.verdicts.equivalence import Equivalence, equivalence_of
from mccstats.analysis.verdicts.requested_tests import Requested, run_requested
from mccstats.analysis.verdicts.secondary import Levels, Secondary, ask_secondary
from mccstats.analysis.verdicts.widest_claim import WidestClaims, widest_claims
from mccstats.arrays import Bools
from mccstats.display.numbers import decimals_for, percent
from mccstats.metrics.catalog import Metric
from mccstats.reading.dataset_facts import per_dataset
from mccstats.reading.method_selection import with_methods_renamed
from mccstats.results import Results
from mccstats.stats.moments import count_and_mean
from mccstats.stats.ties import differences, magnitude, noise_at, snap

MOST_SHOWN = 8  # methods on page one
MOST_NAMED = 3  # rivals in one claim of the headline; more are counted
_MOST_IN_DIAGRAM = 10  # methods; past it, page one has the leaderboard
_ALL_PAIRS_SHOWN = 4  # methods


@dataclass(frozen=True, repr=False, eq=False)
class Analysis:
    """One comparison of methods. `paired` holds the main metric's scores, and `all_scores` every metric's.

    The tables are tidy and unrounded, and each is made when it is first used. Each pair appears once, every difference
    is a − b, and outcomes are a's.
    """

    paired: PairedScores
    all_scores: list[Scores]
    settings: Options

    @cached_property
    def claims(self) -> WidestClaims:
        return widest_claims(self.paired)

    @cached_property
    def options(self) -> dict[str, object]:
        """The options of the reading and of the comparison, as the provenance shows them."""
        return self.results.options | self.settings.recorded(self.metric.name, self.reference)

    @cached_property
    def rope(self) -> float | None:
        """The half-width of practical equivalence."""
        given = self.settings.rope
        return default_rope(self.metric, self.paired.scores.mean) if given is None else given

    @property
    def detect(self) -> float | None:
        """The difference that sample sizes are given for."""
        return self.settings.detect or self.rope

    @cached_property
    def class_sizes(self) -> ClassSizes:
        return class_sizes_of(self.settings.class_sizes, self.results.datasets)

    @cached_property
    def requested(self) -> tuple[Requested, ...]:
        return run_requested(self.paired, self.procedure, self.settings.asked)

    @cached_property
    def secondary(self) -> Secondary:
        return ask_secondary(self.paired)

    @property
    def levels(self) -> Levels | None:
        return self.secondary.levels if "within" in self.results.options else None

    @cached_property
    def datasets(self) -> pd.DataFrame:
        paired = self.paired
        columns = {
            "dataset": paired.scores.datasets,
            "imbalance_ratio": paired.ratios,
            "group": per_dataset(self.results, "group").to_numpy(),
            "source": paired.unit_names[paired.sample.units],
            "test_train_ratio": paired.design.ratio,
            "complete": paired.scores.complete,
        }
        return pd.DataFrame(columns)

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summary_table(self.paired.scores)

    @cached_property
    def ranking(self) -> pd.DataFrame:
        return ranking_table(self.paired.scores)

    @cached_property
    def per_dataset(self) -> pd.DataFrame:
        return per_dataset_table(self.paired.within, self.paired.scores, self.paired.pairs)

    @cached_property
    def win_tie_loss(self) -> pd.DataFrame:
        return win_tie_loss_table(self.paired.within, self.paired.scores, self.paired.pairs, self.alpha)

    @cached_property
    def omnibus(self) -> pd.DataFrame:
        return omnibus_table(self.paired.scores)

    @property
    def pairwise(self) -> pd.DataFrame:
        return self.claims.pairwise

    @cached_property
    def groups(self) -> tuple[tuple[str, ...], ...]:
        """The bars of the critical-difference diagram."""
        return undecided_groups(self.ranking, self.paired.pairs, self.claims.verdicts)

    @cached_property
    def rank_intervals(self) -> pd.DataFrame:
        return rank_intervals_table(self.paired)

    @cached_property
    def board(self) -> Leaderboard:
        """The parts of the leaderboard, which need a comparison that is `rated`."""
        timed = [scores.metric for scores in self.all_scores if scores.metric.kind == "time" and scores.mean.any()]
        times = [] if self.metric.kind == "time" else timed
        return Leaderboard(self.paired, times)

    @property
    def rated(self) -> bool:
        return 1 < len(self.methods) <= MOST_RATED

    @property
    def wants_leaderboard(self) -> bool:
        """Whether there are too many methods for a diagram of their ranks over the datasets."""
        return self.rated and len(self.methods) > _MOST_IN_DIAGRAM and len(self.datasets) > 1

    @property
    def leaderboard(self) -> pd.DataFrame:
        return self.board.table if self.rated else pd.DataFrame(columns=COLUMNS)

    @cached_property
    def by_imbalance(self) -> pd.DataFrame:
        return bins_table(self.paired, self.settings.edges)

    @cached_property
    def imbalance_windows(self) -> pd.DataFrame:
        return windows_table(self.paired)

    @property
    def imbalance_trend(self) -> pd.DataFrame:
        return self.secondary.trend

    @cached_property
    def by_metric(self) -> pd.DataFrame:
        return stacked_by_metric(self.all_scores, ranking_table)

    @cached_property
    def metric_agreement(self) -> pd.DataFrame:
        return agreement_table(self.all_scores)

    @cached_property
    def winners(self) -> pd.DataFrame:
        return winners_table(self.all_scores)

    @cached_property
    def as_good(self) -> Equivalence:
        if not (self.procedure and self.rope and self.margin and self.margins):
            return Equivalence()
        return equivalence_of(self.paired, self.rope, self.margins, self.procedure.posterior(self.margin))

    @cached_property
    def cv5x2(self) -> pd.DataFrame:
        return cv5x2_table(self.paired)

    @property
    def by_level(self) -> pd.DataFrame:
        return self.levels.by_level if self.levels else self.pairwise[:0].assign(level="")

    @property
    def interaction(self) -> pd.DataFrame:
        return self.levels.interaction if self.levels else self.pairwise[:0].assign(level_a="", level_b="")

    @cached_property
    def curves(self) -> dict[str, Curves]:
        return curves_by_method(self.paired)

    @cached_property
    def calibration(self) -> pd.DataFrame:
        return calibration_table(self.paired)

    @cached_property
    def subgroup_scores(self) -> pd.DataFrame:
        names = self.levels.names if self.levels and self.levels.subgroups and self.one_test_set else []
        return subgroup_scores_table(self.paired, names)

    def own_scores(self, methods: Iterable[str]) -> pd.DataFrame:
        return own_scores_table(self.paired, list(methods))

    @property
    def results(self) -> Results:
        return self.paired.grid.results

    @property
    def alpha(self) -> float:
        return self.paired.alpha

    @property
    def design(self) -> Design:
        return self.paired.design

    @property
    def reference(self) -> str | None:
        return self.paired.pairs.reference

    @property
    def family_size(self) -> int:
        """The number of pairs that Holm's method allows for."""
        return self.paired.pairs.family_size

    @property
    def procedure(self) -> Procedure | None:
        """The leading one; None where nothing can be tested."""
        return self.claims.lead

    @property
    def sources(self) -> Sources | None:
        return self.paired.sources

    def as_gap(self, size: float | None) -> float | None:
        """A size that the user gave, on the scale of the differences."""
        return gap_of(size) if size and self.paired.scores.ratio_scale else size

    @property
    def margin(self) -> float | None:
        return self.as_gap(self.rope)

    @cached_property
    def margins(self) -> Margins | None:
        """For each of the focus's pairs, the tests against the rope by the procedure that gave its verdict."""
        if not (self.procedure and self.margin):
            return None
        own = self.paired.pairs.of_focus
        chosen, fields = self.claims.chosen[own], np.full((3, own.size), np.nan)
        for place in np.unique(chosen):
            if margins := self.claims.procedures[place].sure_margins(self.margin):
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
        return list(self.paired.scores.methods)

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
        failures = self.paired.failures
        return failures is not None and bool((failures.a[self.paired.pairs.of_focus] == 1).any())

    @property
    def n_ranked(self) -> int:
        """How many datasets every method has."""
        return int(self.paired.scores.complete.sum())

    @property
    def resampled(self) -> bool:
        return self.design.resampled

    @property
    def tested_within(self) -> bool:
        """Whether the pairs are tested within each dataset too."""
        return "corrected" in self.paired.within.outcomes

    @property
    def one_test_set(self) -> bool:
        """Whether the evidence is the rows of a single test set."""
        return self.design.kind is Kind.TEST_SET and len(self.datasets) == 1

    @property
    def all_pairs(self) -> bool:
        k = len(self.methods)
        return len(self.verdicts) == k * (k - 1) // 2

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """Each pair's widest claim; the index is its number. `equivalent` where it is shown to lie within the rope."""
        verdicts = self.claims.verdicts
        equivalent = np.zeros(len(verdicts), dtype=bool)
        if self.margins:
            equivalent[self.paired.pairs.of_focus] = self.margins.tost(self.family_size)[1] <= self.alpha
        return verdicts.assign(equivalent=equivalent)

    @property
    def focus_beats_all(self) -> bool:
        """Whether one test shows the focus to be better than each of several rivals, which needs no adjustment."""
        own = self.focus_verdicts
        return len(own) > 1 and bool((own["outcome"] == "win").all()) and own["scope"].nunique() == 1

    @cached_property
    def opposed_by_mean(self) -> Bools:
        """The pairs in which the method that is typically the better has the worse mean over the datasets."""
        sample, outcomes = self.paired.sample, self.verdicts["outcome"].to_numpy()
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

    def with_names(self, names: dict[str, str]) -> "Analysis":
        """The same comparison, with the methods under these other names."""
        renamed = [replace(one, methods=one.methods.map(lambda name: names.get(name, name))) for one in self.all_scores]
        grid = replace(self.paired.grid, results=with_methods_renamed(self.results, names))
        pairs = replace(self.paired.pairs, reference=self.reference and names[self.reference])
        return Analysis(replace(self.paired, grid=grid, scores=renamed[0], pairs=pairs), renamed, self.settings)

    def label_of(self, metric: str) -> str:
        return next(m.label for m in self.metrics if m.name == metric)

    @cached_property
    def key_rivals(self) -> list[str]:
        """The best rival, and those that the headline may name because few others share their verdict."""
        own = self.focus_verdicts
        claims: dict[tuple[object, ...], list[str]] = {}
        for pair, rival, outcome, scope, equivalent in own[["method_b", "outcome", "scope", "equivalent"]].itertuples():
            if outcome not in DECIDED:
                claim: tuple[object, ...] = ("as good", scope) if equivalent else ("undecided",)
            else:
                claim = (outcome, "opposed by the mean" if self.opposed_by_mean[pair] else scope)
            claims.setdefault(claim, []).append(rival)
        named = {rival for rivals in claims.values() if len(rivals) <= MOST_NAMED for rival in rivals}
        return [rival for place, rival in enumerate(self.rivals) if place == 0 or rival in named]

    def shown_methods(self, most: int | None) -> list[str]:
        """Choose `most` methods: the focus, the key rivals, and then the best. They stand in the ranking's order."""
        others = set(list(dict.fromkeys([*self.key_rivals, *self.rivals]))[: None if most is None else most - 1])
        return [method for method in self.methods if method == self.focus or method in others]

    def shown_verdicts(self, most: int | None) -> pd.DataFrame:
        """Those on page one: all of a few methods, else the focus's against the best."""
        if len(self.methods) <= min(_ALL_PAIRS_SHOWN, most or _ALL_PAIRS_SHOWN):
            return self.verdicts
        return self.focus_verdicts[self.focus_verdicts["method_b"].isin(self.shown_methods(most))]


def analyse(results: Results, options: Options) -> Analysis:
    """Pair the scores and find their design. An option that does not suit the input is refused here."""
    analysis = untested_analysis(results, options)
    _ = analysis.class_sizes, analysis.requested, analysis.levels  # each of these checks its option
    return analysis


def untested_analysis(results: Results, options: Options) -> Analysis:
    """Pair the scores and find their design, but test no pair yet, which a table that only describes does not need."""
    grid = make_grid(results)
    metrics = choose_metrics(results, options.metric, options.direction)
    surplus = surplus_rows(grid, metrics[0].name)
    repeated = () if results.test_sets else tuple(results.frame["dataset"][surplus].unique())
    if repeated:
        grid = make_grid(replace(results, frame=results.frame[~surplus]))
    test_rows = test_rows_of(options.test_rows, results.datasets)
    design = replace(find_design(grid, metrics[0], options.design, test_rows), repeated=repeated)
    all_scores = [make_scores(grid, metric, design) for metric in metrics]
    paired = _set_up(grid, all_scores[0], design, options)
    return Analysis(paired, all_scores, options)


def _set_up(grid: Grid, scores: Scores, design: Design, options: Options) -> PairedScores:
    results = grid.results
    pairs = choose_pairs(scores, options.reference, grid.shape[2] * grid.shape[3], results.methods)
    ratios = per_dataset(results, "imbalance_ratio").to_numpy(dtype=float)
    sources = None if options.independent else find_sources(scores.datasets, per_dataset(results, "group"))
    return PairedScores(grid, scores, pairs, design, options.alpha, ratios, sources)
