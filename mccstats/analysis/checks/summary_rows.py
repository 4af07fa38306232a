"""Checks of a table's own summary rows, such as 'Average' and 'Wins', against its cells."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mccstats.analysis.check import Check
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.scores import Scores
from mccstats.arrays import Floats
from mccstats.display.numbers import rounding_of
from mccstats.results.model import Stated
from mccstats.stats.moments import count_and_mean
from mccstats.stats.ties import noise_of


@dataclass(frozen=True)
class Unsupported:
    """A stated figure, and the least and the most that the cells give."""

    stated: Stated
    low: float
    high: float


@dataclass(frozen=True)
class UnsupportedSummary(Check):
    kind = "unsupported_summary"
    figures: list[Unsupported]


@dataclass(frozen=True)
class ReversedSummary(Check):
    """The stated ranks or wins fit only the other direction."""

    kind = "reversed_summary"


def check_summary_rows(e: Evidence) -> Iterator[Check]:
    scores = e.contest.scores
    claims = [s for s in e.results.stated if s.kind != "other" and s.method in scores.methods]
    if not claims or len(e.metrics) > 1 or len(e.results.origins) > 1 or not (wrong := _unsupported(claims, scores)):
        return
    turned = replace(scores, metric=replace(e.metric, higher_is_better=not e.metric.higher_is_better))
    if _unsupported(claims, turned):
        yield UnsupportedSummary(wrong, severity="fault")
    else:
        yield ReversedSummary(severity="warning" if e.metric.assumed else "fault")


def _unsupported(claims: list[Stated], scores: Scores) -> list[Unsupported]:
    wrong = []
    supported = _supported(scores)
    for claim in claims:
        low, high = (float(ends[list(scores.methods).index(claim.method)]) for ends in supported[claim.kind])
        slack = rounding_of([s.value for s in claims if s.label == claim.label])
        cut = claim.kind != "wins"  # an average may be cut off and not rounded
        scales = (1, 100, 0.01) if claim.kind == "mean" else (1,)
        if not any(low * k - (1 + cut) * slack <= claim.value <= high * k + slack * (1 + 1e-9) for k in scales):
            wrong.append(Unsupported(claim, low, high))
    return wrong


def _supported(scores: Scores) -> dict[str, tuple[Floats, Floats]]:
    """The least and the most that each method's figure can be. Rounding may hide the order of tied cells."""
    good = scores.metric.sign * scores.mean
    noise, blank = noise_of(good), np.where(np.isnan(good), np.nan, 0)
    ahead = np.column_stack([(good > (good + noise)[:, [j]]).sum(axis=1) for j in range(good.shape[1])]) + blank
    level = np.column_stack([(good >= (good - noise)[:, [j]]).sum(axis=1) for j in range(good.shape[1])]) + blank
    # A mean may be over the method's own datasets, or over those that all methods have.
    means = [count_and_mean(cells.T)[1] for cells in (scores.mean, scores.mean[scores.complete])]
    rounding = rounding_of(scores.mean)
    gaps = ~scores.complete[:, None]  # a missing score may have been ranked last, or its dataset left out
    best, worst = np.where(gaps, 1, ahead + 1), np.where(gaps, good.shape[1], level)
    return {
        "mean": (np.fmin(*means) - rounding, np.fmax(*means) + rounding),
        "mean_rank": (best.mean(axis=0), worst.mean(axis=0)),
        "wins": (((level == 1) & ~gaps).sum(axis=0), (ahead == 0).sum(axis=0)),
    }
