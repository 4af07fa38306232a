"""Whether a table's bold marks the best scores.

Bold can mean other things: the paper's own method, the best of each block, or all that are not significantly worse
than the best. So a cell is reported only where the rest of the table shows that bold means best.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check, Severity
from mccstats.analysis.checks.rounding import ALMOST, rounding_by_method
from mccstats.analysis.checks.summary_rows import turned
from mccstats.analysis.scores.means import Scores
from mccstats.arrays import Bools, Floats
from mccstats.metrics.catalog import Metric

_RULE_TO_EXCEPTION = 3  # so many datasets must follow a rule for each that breaks it
_ABOUT_BOLD = re.compile(r"bold|highlight|emphasi", re.IGNORECASE)
_BEST = re.compile(r"\b(best|highest|lowest|largest|smallest|top|winn\w+|max\w*|min(im\w+)?)\b", re.IGNORECASE)
_ALL_METHODS = (  # as in 'among all six compared methods', but not 'among the methods that use no labels'
    r"(them|all|((all|of|the|these|compar\w+|compet\w+|tested|evaluated|\d+|two|three|four|five|six|seven|eight|nine"
    r"|ten) )*(methods|algorithms|approaches|models|classifiers))(?=$|[.,)]| (is|are|(on|for) (each|every))\b)"
)
_QUALIFIED = re.compile(
    r"signific|statistic|\btest\b(?! (set|acc|err))|within|overlap|group|block|categor|section|exclud|except"
    r"|outperform|improve|better|top[- ]?(two|three|[2-9])|(two|three) best|best (two|three)"
    rf"|among(?!(st)? {_ALL_METHODS})",
    re.IGNORECASE,
)


class Beaten(NamedTuple):
    """A score in bold, and the best one beside it."""

    metric: Metric
    dataset: str
    method: str
    value: float
    best: str
    best_value: float
    is_worst: bool
    best_is_bold: bool


@dataclass(frozen=True)
class WrongBold(Check):
    """Some scores in bold are not the best. In `n_right` other places, the bold is on the best score alone."""

    kind = "wrong_bold"
    cells: list[Beaten]
    n_right: int


@dataclass(frozen=True)
class BoldThroughout(Check):
    """All `n` scores of one method are bold, also those that are not the best."""

    kind = "bold_throughout"
    cells: list[Beaten]
    n: int


@dataclass(frozen=True)
class UnexplainedBold(Check):
    """On most datasets with bold, the best score has none.

    It `fits_swapped` if the bold marks each method's best dataset in place of each dataset's best method.
    """

    kind = "unexplained_bold"
    example: Beaten
    n_missed: int
    n: int
    fits_swapped: bool


@dataclass(frozen=True)
class ReversedBold(Check):
    """The bold marks the worst scores, so the metric's direction may be the other one."""

    kind = "reversed_bold"
    metric: Metric


@dataclass(frozen=True)
class _Marked:
    """One metric's scores and their bold, as datasets × methods. `values` is NaN for a method that is left out."""

    scores: Scores
    values: Floats
    bold: Bools

    @cached_property
    def beaten(self) -> Bools:
        """Whether another score on the dataset is better than each one, by more than their rounding."""
        good, rounding = self.scores.metric.sign * self.values, ALMOST * rounding_by_method(self.scores)
        surely_reached = np.fmax.reduce(good - rounding, axis=1, keepdims=True)
        return np.asarray(good + rounding < surely_reached)

    @property
    def telling(self) -> Bools:
        """The datasets on which bold sets some scores apart."""
        return np.asarray(self.bold.any(axis=1) & (~self.bold & ~np.isnan(self.values)).any(axis=1))

    @property
    def exact(self) -> Bools:
        return np.asarray(self.telling & ~(self.bold & self.beaten).any(axis=1))

    @property
    def missed(self) -> Bools:
        return np.asarray(self.telling & ~(self.bold & ~self.beaten).any(axis=1))

    @property
    def fits_swapped(self) -> bool:
        good = self.scores.metric.sign * self.values
        is_best = (good == np.fmax.reduce(good, axis=0))[self.bold]
        return bool(len(good) > 1 and is_best.sum() >= max(_RULE_TO_EXCEPTION * (~is_best).sum(), 2))

    def turned(self) -> "_Marked":
        return replace(self, scores=turned(self.scores))

    def without(self, methods: set[str]) -> "_Marked":
        out = self.scores.methods.isin(methods)
        return _Marked(self.scores, np.where(out, np.nan, self.values), self.bold & ~out)

    def cells(self, where: Bools) -> Iterator[Beaten]:
        scores = self.scores
        for row, column in np.argwhere(where & self.bold & self.beaten).tolist():
            values, good = self.values[row], scores.metric.sign * self.values[row]
            best, is_worst = int(np.nanargmax(good)), good[column] == np.nanmin(good)
            both = bool((self.bold[row] & ~self.beaten[row]).any())
            own = scores.datasets[row], scores.methods[column], values[column]
            yield Beaten(scores.metric, *own, scores.methods[best], values[best], bool(is_worst), both)


def said_of_bold(caption: str) -> str:
    """The sentences of a caption that speak of its bold."""
    return " ".join(filter(_ABOUT_BOLD.search, re.split(r"[.;]\s", caption)))


def check_bold(a: Analysis) -> Iterator[Check]:
    if not a.results.bold:
        return
    said = said_of_bold(a.results.caption)
    says_best, qualified = bool(_BEST.search(said)), bool(_QUALIFIED.search(said))
    if qualified and not says_best:
        return
    single = (scores for scores in a.all_scores if not scores.resampled)  # a bold fold says nothing of its mean
    marks = [marked for scores in single if (marked := _marked(scores, a.results.bold)).bold.any()]
    severity: Severity = "warning" if says_best and not qualified else "note"
    throughout = list(_bold_throughout(marks))
    yield from (replace(found, severity=severity) for found in throughout)
    kept = []
    for marked in (marked.without({found.cells[0].method for found in throughout}) for marked in marks):
        if _fits_other_direction(marked):
            yield ReversedBold(marked.scores.metric)
        elif 2 * marked.missed.sum() > marked.telling.sum() > 1:
            yield _unexplained([marked], severity)
        else:
            kept.append(marked)
    if 2 * sum(marked.missed.sum() for marked in kept) > sum(marked.telling.sum() for marked in kept):
        yield _unexplained(kept, severity)
    else:
        yield from _against_best(kept, qualified=qualified)


def _marked(scores: Scores, bold: frozenset[tuple[str, str, str]]) -> _Marked:
    name = scores.metric.name
    marks = np.array([[(name, dataset, method) in bold for method in scores.methods] for dataset in scores.datasets])
    return _Marked(scores, scores.mean, marks & ~np.isnan(scores.mean))


def _bold_throughout(marks: list[_Marked]) -> Iterator[BoldThroughout]:
    for method in dict.fromkeys(method for marked in marks for method in marked.scores.methods):
        own = [(marked, marked.scores.methods == method) for marked in marks]
        bold = np.concatenate([marked.bold[~np.isnan(marked.values) & column] for marked, column in own])
        known = [(marked, column) for marked, column in own if not marked.scores.metric.assumed]
        if bold.all() and (cells := [cell for marked, column in known for cell in marked.cells(column)]):
            yield BoldThroughout(cells, bold.size)


def _fits_other_direction(marked: _Marked) -> bool:
    """Whether on most datasets the bold would be right only if the other direction were better.

    That takes two datasets, or one if the direction is only assumed.
    """
    only_turned = (marked.missed & ~marked.turned().missed).sum()
    return bool(2 * only_turned > marked.telling.sum() and (only_turned > 1 or marked.scores.metric.assumed))


def direction_by_bold(a: Analysis) -> bool | None:
    """Whether higher is better on the main metric, where the bold clearly marks one end."""
    marked = _marked(a.paired.scores, a.results.bold)
    for one in (marked, marked.turned()) if not a.resampled else ():
        if one.exact.sum() >= max(_RULE_TO_EXCEPTION * int(one.missed.sum()), 2):
            return one.scores.metric.higher_is_better
    return None


def _missed(marks: list[_Marked]) -> list[Beaten]:
    return [cell for marked in marks for cell in marked.cells(marked.missed[:, None])]


def _unexplained(marks: list[_Marked], severity: Severity) -> UnexplainedBold:
    n_missed, n = sum(int(marked.missed.sum()) for marked in marks), sum(int(marked.telling.sum()) for marked in marks)
    swapped = all(marked.fits_swapped for marked in marks)
    return UnexplainedBold(_missed(marks)[0], n_missed, n, swapped, severity="warning" if swapped else severity)


def _against_best(marks: list[_Marked], *, qualified: bool) -> Iterator[Check]:
    n_exact, n = sum(int(marked.exact.sum()) for marked in marks), sum(int(marked.telling.sum()) for marked in marks)
    missed = _missed(marks)
    is_rule = n_exact >= _RULE_TO_EXCEPTION * (n - n_exact) and not qualified
    # A method that is never bold may not be competing, as an upper bound is not.
    contenders = {method for marked in marks for method in marked.scores.methods[np.nonzero(marked.bold)[1]]}
    pointed = {m.scores.metric for m in marks if not m.scores.metric.assumed or m.exact.sum() >= _RULE_TO_EXCEPTION}
    sure = [cell for cell in missed if is_rule and cell.best in contenders and cell.metric in pointed]
    by_block = 2 * (n_exact + sum(marked.missed.sum() for marked in marks)) < n  # mostly, others are bold too
    doubtful = [cell for cell in missed if cell not in sure and (cell.best in contenders or not by_block)]
    if is_rule:
        doubtful += [cell for marked in marks for cell in marked.cells((marked.telling & ~marked.missed)[:, None])]
    if sure:
        yield WrongBold(sure, n_exact, severity="fault")
    if doubtful:
        yield WrongBold(doubtful, n_exact)
