"""Lines that summarise the others. The values tell, in any language; a name alone counts only at a table's edge."""

import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, takewhile

import numpy as np

from mccstats.arrays import Bools, Floats
from mccstats.display.numbers import rounding_of
from mccstats.reading.roles.familiar_names import is_like_a_method
from mccstats.reading.roles.lines.table import Lines
from mccstats.reading.roles.names import describes_dataset, is_a_cost, is_plainly_a_summary, summary_kind
from mccstats.sheets.headings import squash

MOST_FOOTERS = 4
_MOST_LINES = 100  # among which the means of groups are looked for
_FEWEST_GAINS = 3  # that make a line a gain by its values alone
OTHER = "other"  # a summary that no check looks at

_WEIGHTED = "weighted mean"  # close to the mean, but not within rounding; that alone is never sure
_NEARLY = 0.01  # of a score, for a line that is named as a mean
_MOSTLY = 0.8  # of the cells
_MOST_RIVALS = 30
_MOST_PAIRS = 10**6  # of scores, for ranks
_PICKS: dict[str, list[Callable[..., Floats]]] = {
    "median": [np.nanmedian],
    "min": [np.nanmin],
    "max": [np.nanmax],
    "best": [np.nanmin, np.nanmax],
    "worst": [np.nanmin, np.nanmax],
}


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
    for line in np.flatnonzero(named).tolist():  # an ensemble may be called 'Average', so a near miss counts only last
        above = ~named & (np.arange(last + 1) < line)
        if is_as_named(lines, line, above) and (line == last or closest_statistic(lines, line, above)[0] == "mean"):
            means.append(line)
    return Summaries(dict.fromkeys(means, OTHER))


def _gains(lines: Lines, named: Bools) -> Bools:
    """Mark the methods that are off the scale of those before them, and are the gain of one of these over another."""
    gains, places = np.zeros_like(named), np.arange(named.size)
    enough = np.count_nonzero(~np.isnan(lines.scores), axis=1) >= _FEWEST_GAINS
    for line in places[enough & ~named & ~lines.resampled][-_MOST_LINES:].tolist():
        body = ~named & ~gains & (places < line)
        gains[line] = lines.is_off_scale(line, body) and is_a_difference(lines, line, body)
    return gains


def _by_values(lines: Lines, named: Bools) -> Summaries:
    """Find the gains, and among the last lines and the first, those that are a statistic of the rest."""
    gains = _gains(lines, named) if lines.role == "method" else np.zeros_like(named)
    named = named | gains
    found, places = Summaries(), np.arange(len(lines.names))
    for line in [*places[1:][-MOST_FOOTERS:].tolist(), 0]:
        end = min([line or places.size, *found.kinds])
        body = ~named & (places < end) & (places != line)
        if named[line] or lines.resampled[line] or body.sum() < 2 or lines.is_familiar(line):
            continue
        kind, chance = closest_statistic(lines, line, body)
        if (
            kind in (OTHER, _WEIGHTED) and not found.kinds and not np.isnan(lines.sds[line]).all()
        ):  # a median or a sum has no ±
            continue
        under_a_footer = bool(line and found.kinds) and lines.role == "dataset"
        limits = _UNDER_A_FOOTER if under_a_footer else _limits(lines, line, named, body)
        is_bare_last = lines.role == "dataset" and line == places[-1] and lines.alone_lacks_sds(line, body)
        if chance <= limits.sure and kind != _WEIGHTED and (kind != OTHER or under_a_footer):  # a tie may be a minimum
            found.kinds[line] = kind
        elif under_a_footer and lines.is_off_scale(line, body):
            found.kinds[line] = OTHER
        elif chance <= limits.doubtful or is_bare_last:
            found.doubtful.append(line)
    found.kinds |= dict.fromkeys(np.flatnonzero(gains).tolist(), "gain")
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
    closing = max(found.kinds, default=0)
    footers = [line for line in found.doubtful if last < min(line, closing) and (line < closing or named[line])]
    found.kinds |= dict.fromkeys(footers, OTHER)  # what stands among footers is one
    found.doubtful = [line for line in found.doubtful if line not in footers]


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


def _statistics(own: Floats, scores: Floats, role: str) -> Iterator[tuple[str, Floats]]:
    yield "mean", np.nanmean(scores, axis=0)
    yield OTHER, np.nansum(scores, axis=0)
    yield from ((OTHER, np.nanstd(scores, axis=0, ddof=ddof)) for ddof in (0, 1))
    n, k = scores.shape
    if role == "dataset" and n > 2 and k > 1 and n * k * k < _MOST_PAIRS and np.nanmax(own) >= 1:
        lead = np.sign(np.nan_to_num(scores[:, :, None] - scores[:, None, :])).sum(axis=2).mean(axis=0)
        yield from (("mean_rank", (k + 1 + way * lead) / 2) for way in (-1, 1))


def closest_statistic(lines: Lines, line: int, body: Bools) -> tuple[str, float]:
    """The kind of statistic that all the line's cells agree with, and the chance of that for a line of scores.

    If the widest gap is g, a cell with the SD s comes that close with a chance of about 2g / (s√(2π)). A line's scores
    go together, so after the first, s is that of the cells once each line's own level is taken out.
    """
    own, others = lines.scores[line], lines.scores[body]
    filled = ~np.isnan(own + np.nanmean(others, axis=0))
    rounding, best = lines.rounding(line), (OTHER, 1.0)
    if not filled.any():
        return best
    deviations = (others - np.nanmedian(others, axis=0))[:, filled]
    spreads = np.full(filled.sum(), _pooled_sd(deviations))
    spreads[1:] = _pooled_sd(deviations - np.nanmean(deviations, axis=1, keepdims=True))
    slack = rounding + lines.rounding(body)
    for kind, statistic in chain(_statistics(own, others, lines.role), _rarer_statistics(own, others)):
        gap = np.abs(own - statistic)[filled].max()
        if gap <= slack or kind == "mean":
            width = 2 * (gap + rounding)
            chance = float((width / np.fmax(spreads * np.sqrt(2 * np.pi), width)).prod())
            best = min(best, (kind if gap <= slack else _WEIGHTED, chance), key=lambda pair: pair[1])
    return best


def _pooled_sd(deviations: Floats) -> float:
    """From the median deviation too, as errors and times have a few huge values."""
    return float(min(np.sqrt(np.nanmean(deviations**2)), 2 * np.nanmedian(np.abs(deviations))))


def _rarer_statistics(own: Floats, others: Floats) -> Iterator[tuple[str, Floats]]:
    """None where the line is simply a copy of another."""
    if not np.isclose(others, own, equal_nan=True).all(axis=1).any():
        yield from ((OTHER, pick(others, axis=0)) for pick in (np.nanmedian, np.nanmin, np.nanmax))
        yield OTHER, np.exp(np.nanmean(np.log(others), axis=0))


def is_a_difference(lines: Lines, line: int, body: Bools) -> bool:
    """Whether a line is the gain of one line over another or over the best of the rest, as it is or in percent."""
    own, others = lines.scores[line], lines.scores[body][-_MOST_RIVALS:]
    filled, own_slack, slack = ~np.isnan(own), lines.rounding(line), 2 * lines.rounding(body)
    if len(others) < 2 or not filled.any():
        return False
    own, others = own[filled], others[:, filled]
    ordered = np.sort(others, axis=0)
    rivals = np.vstack([others, ordered[1], ordered[-2]])
    gains = _kinds_of_gain(others[:, None], rivals, slack)
    return any(_agrees_beyond_rounding(own, gain, own_slack + room) for gain, room in gains)


def are_gains_beside(lines: Lines) -> bool:
    """Whether the numbers beside the scores are their distances from one method's, or from the best other score."""
    scores, beside = lines.scores, lines.sds
    given = beside > 0
    bare = scores[~given.any(axis=1)]
    if given.sum() < 2 or (not bare.size and given.all(axis=0).any()):
        return False
    extremes = [pick.reduce(rivals) for pick in (np.fmax, np.fmin) for rivals in (bare, scores) if rivals.size]
    slack = np.maximum(2 * rounding_of(scores) + rounding_of(beside), 2 * _NEARLY * beside)
    for baseline in (*bare, *extremes, np.vstack([scores[:1], scores[:-1]])):
        for gain, _ in _kinds_of_gain(scores, baseline, 0):
            if (np.abs(np.abs(gain) - beside) <= slack)[given].mean() >= _MOSTLY:
                return True
    return False


def _kinds_of_gain(scores: Floats, rivals: Floats, slack: float) -> list[tuple[Floats, Floats]]:
    """Give the difference and the relative difference, each also in percent, with what rounding may do to each."""
    gaps = scores - rivals
    with np.errstate(divide="ignore", invalid="ignore"):
        kinds = [(gaps, np.full_like(gaps, slack)), (gaps / rivals, slack * np.maximum(scores, rivals) / rivals**2)]
    return [(scale * gain, scale * room) for gain, room in kinds for scale in (1, 100)]


def ends_in_its_mean(scores: Floats) -> bool:
    """Whether the last row is the mean of the others, and hardly by chance."""
    n_rows = len(scores)
    lines = Lines("", [""] * n_rows, scores, np.full_like(scores, np.nan), np.zeros(n_rows, dtype=bool))
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        kind, chance = closest_statistic(lines, n_rows - 1, np.arange(n_rows) < n_rows - 1)
    return kind == "mean" and chance <= _AT_THE_END.doubtful


def _agrees_beyond_rounding(own: Floats, candidates: Floats, slack: Floats) -> bool:
    """Numbers that are hardly larger than the slack would agree with many a candidate."""
    agrees = (np.abs(candidates - own) <= slack).all(axis=-1)
    return bool((agrees & (np.abs(own) > 3 * slack).any(axis=-1)).any())


def is_as_named(lines: Lines, line: int, body: Bools) -> bool:
    """Whether most of a line's cells are the statistic that its name may mean."""
    own, others, label = lines.scores[line], lines.scores[body], lines.labels[line]
    if body.sum() < 2 or not summary_kind(label):
        return False
    if summary_kind(label) == "gain":
        return is_a_difference(lines, line, body)
    slack = np.full(own.size, 2 * lines.rounding(line) + lines.rounding(body))
    if summary_kind(label) == "mean":
        statistics = [np.nanmean(others, axis=0)]
        slack += 0 if lines.resampled[line] else _NEARLY * np.abs(own)
    elif squash(label) in _PICKS:
        statistics = [pick(others, axis=0) for pick in _PICKS[squash(label)]]
    else:
        statistics = [statistic for _, statistic in _statistics(own, others, lines.role)]
    filled = np.count_nonzero(~np.isnan(own))
    return any(2 * (np.abs(own - statistic) <= slack).sum() > filled for statistic in statistics)


def is_mean_of_runs(lines: Lines, line: int) -> bool:
    """Whether it has one row to a cell, which is the mean of another line's resamples, as 'KNN Average' has."""
    own = lines.scores[line]
    if lines.resampled[line] or np.isnan(own).all():
        return False
    close = np.isclose(lines.scores, own, rtol=0, atol=2 * lines.rounding(line), equal_nan=True).all(axis=1)
    return any(lines.names[other] in lines.names[line] for other in np.flatnonzero(close & lines.resampled))
