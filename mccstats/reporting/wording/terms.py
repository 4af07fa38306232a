"""The words and units in which a difference is told."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.procedures.base import Scope
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.analysis.robustness.other_thresholds import thresholds_behind
from mccstats.analysis.scores.units import PERCENT, scale_of
from mccstats.display.numbers import fixed, interval, percent, visible
from mccstats.display.words import count, listing
from mccstats.metrics.catalog import Metric
from mccstats.metrics.risks import Threshold
from mccstats.results import UNNAMED_METRIC

_NARROW_UNITS: dict[str, str] = {Scope.THIS_SPLIT: "fixed split", Scope.TEST_SET: "test set"}
_PERCENT_DECIMALS = 1


@dataclass(frozen=True)
class Terms:
    """The words for comparing on a metric. One of unknown direction gets words that are true either way."""

    better: str = "better"
    worse: str = "worse"
    best: str = "best"
    first: str = "first"
    same: str = "as good"
    leads: str = "leads"
    trails: str = "trails"

    def of(self, outcome: str) -> str:
        """Give the word for method a's outcome, such as 'better' for a win."""
        return {"win": self.better, "loss": self.worse, "tie": "undecided"}.get(outcome, outcome)

    @property
    def by(self) -> str:
        """The heading of a lead, in a table or on an axis."""
        return f"{self.better.title()} by"


def terms(metric: Metric) -> Terms:
    if not metric.assumed:
        return Terms()
    up, down = ("higher", "lower")[:: metric.sign]
    top = "highest" if metric.higher_is_better else "lowest"
    return Terms(up, down, top, top, "the same", f"is {up}", f"is {down}")


def in_units(a: Analysis, gap: float) -> float:
    """A difference of two scores as it is shown: in percent where they are compared by ratios."""
    scale = a.paired.scores.ratio_scale
    return scale.percent(gap) if scale else gap


def _style(a: Analysis) -> tuple[int, str]:
    return (_PERCENT_DECIMALS, "%") if a.paired.scores.ratio_scale else (a.decimals, "")


def amount(a: Analysis, size: float) -> str:
    """Write a size for a sentence, with its unit. It must have been through `in_units`."""
    decimals, unit = _style(a)
    return visible(size, decimals) + unit


def size_of(a: Analysis, gap: float) -> str:
    """Write a difference of two scores for a sentence, with its unit and without its sign."""
    return amount(a, abs(in_units(a, gap)))


def lead_of(a: Analysis, gap: float) -> float:
    """Turn a − b into a's lead, which is positive where a is the better. A percentage is always of b's score."""
    return a.metric.sign * in_units(a, gap)


def size_cell(a: Analysis, size: float) -> str:
    """Write a size for a table, with its sign and unit. It must have been through `in_units`."""
    decimals, unit = _style(a)
    text = fixed(size, decimals, sign=True)
    return text + unit if text[-1].isdigit() else text


def gap_cell(a: Analysis, gap: float) -> str:
    return size_cell(a, in_units(a, gap))


def interval_cell(a: Analysis, low: float, high: float) -> str:
    """Write an interval for a table, with its unit. Its ends must have been through `in_units`."""
    decimals, unit = _style(a)
    return interval(low, high, decimals, unit=unit)


def size_given(a: Analysis, size: float | None) -> str:
    """Write a size that the user can set, such as the rope, with its unit."""
    if scale_of(a.metric, a.paired.scores.mean) == PERCENT:
        return f"{size or 0:g} {'point' if size == 1 else 'points'}"
    return f"{size or 0:g}{_style(a)[1]}"


def unit_name(a: Analysis) -> str:
    return "source" if a.sources else "dataset"


def reach(a: Analysis, scope: str, n: "int | pd.Series[int] | None" = None) -> str:
    """Give words such as ' on these 4 datasets' for a claim that is not general.

    `n` counts the datasets behind each claim.
    """
    if scope == Scope.THIS_SPLIT and len(a.datasets) == 1:
        return " on this split"
    if scope == Scope.GENERAL or len(a.datasets) == 1:
        return ""
    noun = _NARROW_UNITS.get(scope, "dataset")
    if n is None or np.all(n == len(a.datasets)):
        return f" on these {count(len(a.datasets), noun)}"
    return f" on the {noun}s tested" if np.ptp(n) else f" on the {count(int(np.max(n)), noun)} tested"


def narrower_claims(a: Analysis, rows: pd.DataFrame) -> int:
    """How many of the verdicts are decided for these datasets alone."""
    return sum(bool(reach(a, scope)) for scope in rows["scope"][is_decided(rows)])


def kind_of_difference(a: Analysis, pair: int) -> str:
    """Name what the test of this pair speaks of."""
    return "typical difference" if a.claims.procedure_of(pair).test.of_ranks else "mean difference"


def as_good_as(a: Analysis, rivals: object, pair: int, n: int | None = None) -> str:
    """Say 'typically as good as B, within 0.01'. A claim about the mean is about these datasets alone."""
    procedure = a.claims.procedure_of(pair)
    claim, where = f"{terms(a.metric).same} as {rivals}", reach(a, procedure.scope, n)
    if procedure.test.of_ranks:
        claim = f"typically {claim}"
    elif where and len(a.datasets) > 1:
        claim += " on average"
    return f"{claim}{where}, within {size_given(a, a.rope)}"


def metric_name(a: Analysis) -> str:
    """Name the main metric after the word 'on', with the threshold where it rests on labels that we made."""
    if a.metric.name == UNNAMED_METRIC and a.results.caption:
        return "this table's scores"
    thresholds = thresholds_behind(a)
    return f"{a.metric.label} at {threshold_name(thresholds)}" if thresholds else a.metric.label


def threshold_name(thresholds: Sequence[Threshold]) -> str:
    """Give words such as 'a threshold of 0.5' or '90% specificity'."""
    first = thresholds[0]
    if first.rate:
        return f"{percent(first.value)} {'sensitivity' if first.rate == 'recall' else first.rate}"
    values = listing(f"{threshold.value:g}" for threshold in thresholds)
    return f"a threshold of {values}" if len(thresholds) == 1 else f"thresholds of {values}"


def adjustment(a: Analysis) -> str:
    """Say how the p-values of the focus allow for the number of methods, to follow the name of a test."""
    if a.focus_beats_all and a.family_size > 1:
        return "; beating all rivals is one claim, so each p is capped at the largest unadjusted one"
    chosen = ", with the reference taken as chosen beforehand" if a.reference else ""
    return f", adjusted for {a.family_size:,} pairs{chosen}" if a.family_size > 1 else ""
