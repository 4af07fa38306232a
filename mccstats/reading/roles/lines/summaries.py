"""Lines that summarise the others. The values tell, in any language; a name alone counts only at a table's edge."""

import re
import warnings
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np

from mccstats.arrays import Bools
from mccstats.reading.roles.familiar_names import is_like_a_method
from mccstats.reading.roles.lines.agreement import (
    OTHER,
    closest_statistic,
    is_a_difference,
    is_as_named,
    is_mean_of_runs,
)
from mccstats.reading.roles.lines.table import Lines
from mccstats.reading.roles.names import describes_dataset, is_a_cost, is_plainly_a_summary, summary_kind

MOST_FOOTERS = 4
_MOST_LINES = 100  # among which the means of groups are looked for
_FEWEST_GAINS = 3  # that make a line a gain by its values alone


@dataclass(frozen=True)
class _Chances:
    """How rarely a line of real scores may agree with a statistic so closely, for it to be a summary or in doubt."""

    sure: float
    doubtful: float


_UNDER_A_FOOTER = _Chances(sure=0.02, doubtful=1)
_AT_THE_END = _Chances(sure=5e-4, doubtful=5e-3)
_ELSEWHERE = _Chances(sure=1e-7, doubtful=1e-4)  # among methods too, which seldom have their mean beside them


@dataclass
class Summaries:
    """`kinds` has the summaries by their place, and `doubtful` the lines that may be."""

    kinds: dict[int, str] = field(default_factory=dict)
    doubtful: list[int] = field(default_factory=list)


def find_summaries(lines: Lines, *, any_numbers: bool, by_name_only: bool) -> Summaries:
    """A column of methods lists only methods and their means, but headings may stand over `any_numbers`."""
    is_other = describes_dataset if lines.role == "method" else is_a_cost
    named = np.array(
        [bool(summary_kind(label) or (is_other(label) and not is_like_a_method(label))) for label in lines.labels]
    )
    if named.all():
        return Summaries()
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a method may have no score
        if lines.role == "method" and not any_numbers:
            return _means_among_methods(lines, named)
        found = Summaries() if by_name_only else _by_values(lines, named)
        _add_by_names(found, lines, named)
        if lines.role == "dataset" and not by_name_only and len(lines.names) <= _MOST_LINES:
            _add_means_of_groups(found, lines, named)
    return found


def _means_among_methods(lines: Lines, named: Bools) -> Summaries:
    last = len(lines.names) - 1
    means = [line for line in range(last + 1) if lines.resampled.any() and is_mean_of_runs(lines, line)]
    if is_as_named(lines, last, ~named):
        means.append(last)
    return Summaries(dict.fromkeys(means, OTHER))


def _by_values(lines: Lines, named: Bools) -> Summaries:
    """Among the last lines and the first, those that are a statistic of the rest."""
    found, places = Summaries(), np.arange(len(lines.names))
    for line in [*places[1:][-MOST_FOOTERS:].tolist(), 0]:
        end = min([line or places.size, *found.kinds])
        body = ~named & (places < end) & (places != line)
        if named[line] or lines.resampled[line] or body.sum() < 2:
            continue
        if line and _may_be_a_gain(lines, line, body) and is_a_difference(lines, line, body):
            found.kinds[line] = "gain"
            continue
        if lines.is_familiar(line):
            continue
        kind, chance = closest_statistic(lines, line, body)
        if kind == OTHER and not found.kinds and not np.isnan(lines.sds[line]).all():  # a median or a sum has no ±
            continue
        under_a_footer = bool(line and found.kinds) and lines.role == "dataset"
        limits = _UNDER_A_FOOTER if under_a_footer else _limits(lines, line, named, body)
        is_bare_last = lines.role == "dataset" and line == places[-1] and lines.alone_lacks_sds(line, body)
        if chance <= limits.sure and (kind != OTHER or under_a_footer):  # a tie can pass for a minimum
            found.kinds[line] = kind
        elif under_a_footer and lines.is_off_scale(line, body):
            found.kinds[line] = OTHER
        elif chance <= limits.doubtful or is_bare_last:
            found.doubtful.append(line)
    return found


def _add_means_of_groups(found: Summaries, lines: Lines, named: Bools) -> None:
    """A line may be the mean of some lines right before or after it, as a suite's is of its tasks."""
    body = ~named & ~lines.resampled
    body[[*found.kinds, *found.doubtful]] = False
    places = np.flatnonzero(body)
    slack = 2 * lines.rounding(body)
    for at, line in enumerate(places.tolist()):
        for beside in (places[:at][::-1], places[at + 1 :]):
            means = np.cumsum(lines.scores[beside], axis=0) / np.arange(1, beside.size + 1)[:, None]
            sizes = 1 + np.flatnonzero((np.abs(means - lines.scores[line]) <= slack).all(axis=1))
            for size in sizes[sizes > 1][:1]:
                kind, chance = closest_statistic(lines, line, np.isin(np.arange(body.size), beside[:size]))
                if kind == "mean" and chance * places.size**2 <= _AT_THE_END.sure:  # so many groups were tried
                    found.kinds[line] = OTHER
            if line not in found.kinds and _heads_its_subtasks(lines, line, beside):
                found.doubtful.append(line)


def _heads_its_subtasks(lines: Lines, line: int, beside: np.ndarray) -> bool:
    """'algebra' may be a weighted mean of 'algebra_rings' and its other neighbours, if it lies among their scores."""
    pattern = re.compile(rf"{re.escape(lines.names[line])}_[^\W\d]+")
    subtasks = lines.scores[list(takewhile(lambda other: pattern.fullmatch(lines.names[other]), beside))]
    own = lines.scores[line]
    return len(subtasks) > 2 and bool(((subtasks.min(axis=0) < own) & (own < subtasks.max(axis=0))).all())


def _may_be_a_gain(lines: Lines, line: int, body: Bools) -> bool:
    n_scores = int(np.count_nonzero(~np.isnan(lines.scores[line])))
    return lines.role == "method" and n_scores >= _FEWEST_GAINS and lines.is_off_scale(line, body)


def _limits(lines: Lines, line: int, named: Bools, body: Bools) -> _Chances:
    if line == 0 or lines.role == "method":
        return _ELSEWHERE
    later = [place for place in range(line + 1, named.size) if not named[place]]
    return _AT_THE_END if all(lines.is_off_scale(place, body) for place in later) else _ELSEWHERE


def _add_by_names(found: Summaries, lines: Lines, named: Bools) -> None:
    body = ~named
    body[[*found.kinds, *found.doubtful]] = False
    if not body.any():
        return
    first, last = np.flatnonzero(body)[[0, -1]]
    for line in np.flatnonzero(named).tolist():
        kind = summary_kind(lines.labels[line]) or OTHER
        block = body.copy()
        block[: max((place for place in found.kinds if place < line), default=0)] = block[line:] = False
        if is_as_named(lines, line, body):
            found.kinds[line] = kind
        elif kind == "mean" and is_as_named(lines, line, block):
            found.kinds[line] = OTHER  # of a part of the table
        elif lines.role == "method" and _is_no_method(lines, line, body):
            found.kinds[line] = kind
        elif lines.role == "dataset" and not lines.resampled[line]:
            _add_named_dataset(found, lines, line, body, at_edge=not first < line < last)
    if any(place > last for place in found.kinds):  # what stands among footers is one
        found.kinds |= {line: OTHER for line in found.doubtful if line > last}
        found.doubtful = [line for line in found.doubtful if line <= last]


def _is_no_method(lines: Lines, line: int, body: Bools) -> bool:
    """'Average', 'Max', 'DELTA' and 'Feat' are also methods' names."""
    label, own, others = lines.labels[line], lines.scores[line], lines.scores[body]
    if lines.is_off_scale(line, body) or (summary_kind(label) in ("gain", "mean_rank") and is_plainly_a_summary(label)):
        return True
    far = (own > 2 * np.fmax.reduce(others)) | (own < np.fmin.reduce(others) / 2)
    whole = not (np.nan_to_num(own) % 1).any()
    return describes_dataset(label) and bool(far.any() or whole or lines.alone_lacks_sds(line, body))


def _add_named_dataset(found: Summaries, lines: Lines, line: int, body: Bools, *, at_edge: bool) -> None:
    """A line that is named as a summary, and is not the statistic of that name."""
    kind = summary_kind(lines.labels[line]) or OTHER
    plainly, off_scale = is_plainly_a_summary(lines.labels[line]), lines.is_off_scale(line, body)
    if at_edge and (plainly or off_scale):
        of_all = sum(summary_kind(label) == kind for label in lines.labels) == 1
        found.kinds[line] = kind if of_all and kind != "gain" else OTHER
    elif plainly and off_scale:
        found.kinds[line] = OTHER
    elif at_edge or plainly:
        found.doubtful.append(line)
