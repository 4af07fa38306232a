"""Checks of a table's own gains, such as a row named 'Improvement', against its cells.

A table seldom says whose gain it prints, over whom, or how it is worked out. So a row is held to the method and the
formula that give most of its figures, over any rival. Signs are not compared.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check, fault_if
from mccstats.analysis.checks.rounding import could_print, rounding_by_method, rounding_of_row
from mccstats.analysis.checks.summary_rows import stated_rows
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.units import PERCENT, scale_of
from mccstats.arrays import Bools, Floats
from mccstats.metrics.catalog import Metric
from mccstats.results import Stated
from mccstats.stats.moments import count_and_mean

_MOST_METHODS = 100  # with more, some pair gives any figure
_FEWEST_FITTING = 3  # figures that show how a row is worked out


class GainFormula(StrEnum):
    DIFFERENCE = "difference"
    RELATIVE = "relative"
    RELATIVE_TO_OWN = "relative_to_own"
    OF_ERROR = "of_error"
    RATIO = "ratio"


# From the method's score, the rival's and the top of the scale.
_FORMULAS: dict[GainFormula, Callable[[Floats, Floats, int], Floats]] = {
    GainFormula.DIFFERENCE: lambda own, rival, top: own - rival,
    GainFormula.RELATIVE: lambda own, rival, top: (own - rival) / rival,
    GainFormula.RELATIVE_TO_OWN: lambda own, rival, top: (own - rival) / own,
    GainFormula.OF_ERROR: lambda own, rival, top: (own - rival) / (top - rival),
    GainFormula.RATIO: lambda own, rival, top: own / rival,
}


@dataclass(frozen=True)
class WrongGain:
    """A stated gain that the scores do not give.

    `given` is the gain of `method` over `rival` by the formula that fits the rest of the row. Without a rival it is
    over the other methods' mean.
    """

    stated: Stated
    metric: Metric
    method: str
    rival: str | None
    way: GainFormula
    given: float


@dataclass(frozen=True)
class UnsupportedGains(Check):
    kind = "unsupported_gain"
    figures: list[WrongGain]


@dataclass(frozen=True)
class UnexplainedGains(Check):
    """No usual formula gives most of a row's figures."""

    kind = "unexplained_gain"
    example: Stated


@dataclass(frozen=True)
class _Trial:
    """The gains of one method by one formula, and whether they fit the stated ones, as figures × rivals.

    The last two rivals are the best of the other methods and their mean.
    """

    own: np.ndarray
    way: GainFormula
    given: Floats
    fits: Bools

    @property
    def merit(self) -> tuple[int, int]:
        return int(self.fits.sum(axis=0).max()), int(self.fits.any(axis=1).sum())


def check_gains(a: Analysis) -> Iterator[Check]:
    found = defaultdict(list)
    for scores, figures in stated_rows(a, (stated for stated in a.results.stated if stated.kind == "gain")):
        known = [s for s in figures if s.dataset in scores.datasets and s.method in ("", *scores.methods)]
        if not known or not 1 < len(scores.methods) <= _MOST_METHODS:
            continue
        trial = max(_trials(scores, known), key=lambda trial: trial.merit)
        wrong, n_fitting = np.flatnonzero(~trial.fits.any(axis=1)), trial.merit[0]
        if wrong.size and 2 * n_fitting <= len(known):
            yield UnexplainedGains(known[wrong[0]], severity="note")
            continue
        for i in wrong.tolist():
            gap = np.isnan(scores.mean[scores.datasets.get_loc(known[i].dataset)]).any()
            if not np.isnan((gain := _wrong_gain(scores, known[i], trial, i)).given):
                found[n_fitting >= _FEWEST_FITTING and not gap].append(gain)
    yield from (UnsupportedGains(own, severity=fault_if(sure)) for sure, own in found.items())


def _trials(scores: Scores, figures: list[Stated]) -> Iterator[_Trial]:
    cells = scores.mean[scores.datasets.get_indexer(pd.Index([stated.dataset for stated in figures]))]
    named = scores.methods.get_indexer(pd.Index([stated.method for stated in figures]))
    sizes, printed = np.abs([[stated.value] for stated in figures]), rounding_of_row(figures)[:, None]
    rounding, top = rounding_by_method(scores), scale_of(scores.metric, scores.mean)
    rival_rounding = np.append(rounding, [rounding.max()] * 2)
    for candidate in range(len(scores.methods) if (named < 0).any() else 1):
        columns = np.where(named < 0, candidate, named)
        own, rivals = cells[np.arange(len(cells)), columns][:, None], _rivals(cells, columns, scores.metric.sign)
        corners = [(own + a * rounding[columns, None], rivals + b * rival_rounding) for a in (-1, 1) for b in (-1, 1)]
        for way, formula in _FORMULAS.items():
            with np.errstate(all="ignore"):
                ends, middle = np.array([formula(*corner, top) for corner in corners]), formula(own, rivals, top)
            low, high = np.abs(ends).min(axis=0), np.abs(ends).max(axis=0)
            low[(ends.min(axis=0) < 0) & (ends.max(axis=0) > 0)] = 0
            for scale in (1, PERCENT):
                yield _Trial(columns, way, scale * middle, could_print(sizes, printed, scale * low, scale * high))


def _rivals(cells: Floats, own: np.ndarray, sign: int) -> Floats:
    others = np.where(np.arange(cells.shape[1]) == own[:, None], np.nan, cells)
    return np.column_stack([others, sign * np.fmax.reduce(sign * others, axis=1), count_and_mean(others)[1]])


def _wrong_gain(scores: Scores, stated: Stated, trial: _Trial, i: int) -> WrongGain:
    usual, k = int(trial.fits.sum(axis=0).argmax()), len(scores.methods)
    given = trial.given[i, usual]
    same = np.flatnonzero(trial.given[i, :k] == given)  # which names the best of the others
    rival = scores.methods[usual if usual < k else same[0]] if same.size else None
    return WrongGain(stated, scores.metric, scores.methods[trial.own[i]], rival, trial.way, float(given))
