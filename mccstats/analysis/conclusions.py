"""`Analysis`: the evidence with its findings and checks."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from mccstats.analysis.check import Check, by_severity
from mccstats.analysis.checks.agreement import check_agreement, check_requested
from mccstats.analysis.checks.bold import check_bold
from mccstats.analysis.checks.copies import check_copies
from mccstats.analysis.checks.gains import check_gains
from mccstats.analysis.checks.joint_scores import check_joint_scores
from mccstats.analysis.checks.limits import check_assumptions, check_reach
from mccstats.analysis.checks.missing import check_missing, check_split_sizes
from mccstats.analysis.checks.ranges import check_ranges
from mccstats.analysis.checks.run_doubts import check_run_doubts
from mccstats.analysis.checks.spreads import check_spreads
from mccstats.analysis.checks.summary_rows import check_summary_rows
from mccstats.analysis.checks.weak_scores import check_weak_scores
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.findings import Finding, clearest_trend, told_differences
from mccstats.analysis.options import ClassSizes
from mccstats.analysis.procedures.these_datasets import cv5x2_table
from mccstats.analysis.robustness.alternatives import firm_findings, robustness_table
from mccstats.analysis.robustness.other_metrics import OnMetrics, metric_verdicts_table, on_other_metrics
from mccstats.analysis.summaries.metrics import stacked_by_metric
from mccstats.analysis.summaries.ranks import rank_intervals_table, summary_table
from mccstats.analysis.verdicts.equivalence import Equivalence, equivalence_of
from mccstats.analysis.verdicts.levels import Levels
from mccstats.analysis.verdicts.requested_tests import Requested, further_table
from mccstats.arrays import Floats

_OF_PRINT = (check_summary_rows, check_gains, check_bold, check_spreads)
_OF_INPUT = (check_run_doubts, *_OF_PRINT, check_split_sizes, check_weak_scores, check_missing)


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Analysis(Evidence):
    """The evidence with its findings and checks. What only a report needs is computed when first used."""

    requested: tuple[Requested, ...]
    levels: Levels | None
    class_sizes: ClassSizes = field(default_factory=dict)

    @cached_property
    def told(self) -> list[Finding]:
        """The differences that page one puts into words."""
        return told_differences(self)

    @cached_property
    def trend(self) -> Finding | None:
        return clearest_trend(self)

    @cached_property
    def firm_findings(self) -> tuple[Finding, ...]:
        """The findings of page one, each with what it rests on."""
        return firm_findings(self, self.told, self._on_other_metrics)

    @cached_property
    def _of_input(self) -> list[Check]:
        """In a paper's table, we had to work out what the columns hold, so that is no ground for a fault."""
        by_meaning = [*check_ranges(self), *check_copies(self)]
        if self.results.caption:
            by_meaning = [replace(one, severity="warning") if one.severity == "fault" else one for one in by_meaning]
        others = [one for check in _OF_INPUT for one in check(self)]
        return [*by_meaning, *check_joint_scores(self, self.class_sizes), *others]

    @property
    def found_in_input(self) -> tuple[Check, ...]:
        """What the checks find in the input itself."""
        return by_severity(self._of_input)

    @cached_property
    def found(self) -> tuple[Check, ...]:
        """What all the checks find."""
        later = [*check_reach(self), *check_agreement(self), *check_requested(self, self.requested)]
        return by_severity([*check_assumptions(self), *self._of_input, *later])

    @cached_property
    def further(self) -> pd.DataFrame:
        """The tests and adjustments asked for with `also`."""
        return further_table(self.requested)

    @cached_property
    def robustness(self) -> pd.DataFrame:
        """For each finding of page one: the datasets it rests on, or the difference that could have been detected."""
        return robustness_table(self.firm_findings)

    @cached_property
    def rank_intervals(self) -> pd.DataFrame:
        """Bootstrap intervals of the mean ranks and the places."""
        return rank_intervals_table(self.contest)

    @cached_property
    def _on_other_metrics(self) -> OnMetrics:
        return on_other_metrics(self, self.judgement.on_metric) if self.procedure else {}

    @cached_property
    def metric_verdicts(self) -> pd.DataFrame:
        """Each pair's outcome on each metric."""
        return metric_verdicts_table(self, self._on_other_metrics)

    @cached_property
    def summary_by_metric(self) -> pd.DataFrame:
        """As `summary`, for every metric."""
        return stacked_by_metric(self.all_scores, summary_table)

    @cached_property
    def as_good(self) -> Equivalence:
        if not (self.procedure and self.rope and self.margin and self.margins):
            return Equivalence()
        return equivalence_of(self.contest, self.rope, self.margins, self.procedure.posterior(self.margin))

    @property
    def equivalence(self) -> pd.DataFrame:
        """The Bayesian test and TOST of the reference, or the best, against each other method."""
        return self.as_good.table

    @property
    def posterior_draws(self) -> dict[str, Floats]:
        """For each of those methods, draws of the masses of 'the focus is better', the rope and 'it is better'."""
        return self.as_good.draws

    @cached_property
    def cv5x2(self) -> pd.DataFrame:
        """The 5×2cv t and F tests on each dataset, where that is the design."""
        return cv5x2_table(self.contest)

    @property
    def by_level(self) -> pd.DataFrame:
        """With `within`, each pair's verdict at each level."""
        return self.levels.by_level if self.levels else self.pairwise[:0].assign(level="")

    @property
    def interaction(self) -> pd.DataFrame:
        """With `within`, whether a pair's difference at one level differs from that at another."""
        return self.levels.interaction if self.levels else self.pairwise[:0].assign(level_a="", level_b="")
