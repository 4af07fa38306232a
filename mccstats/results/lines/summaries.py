"""Lines that summarise the others. The values tell, in any language; a name alone counts only at a table's edge."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from mccstats.arrays import Bools, Floats
from mccstats.results.lines.table import Lines
from mccstats.results.names import describes_dataset, is_a_cost, is_plainly_a_summary, summary_kind
from mccstats.tabular.headings import squash

_MOST_FOOTERS = 4
_SURE, _POSSIBLE = 1e-3, 0.02  # the chance that a line of real scores would agree so closely
_NEARLY = 0.01  # of a score, for a line that is named as a summary
_AGREEING = 0.75  # of a line's cells
OTHER = "other"
# These repeat one of the scores, as a tie does too, so they count only under their name.
_PICKS: dict[str, list[Callable[..., Floats]]] = {
    "median": [np.nanmedian],
    "min": [np.nanmin],
    "max": [np.nanmax],
    "best": [np.nanmin, np.nanmax],
}


@dataclass
class Summaries:
    """`kinds` has the summaries by their place, and `doubtful` the lines that may be."""

    kinds: dict[int, str] = field(default_factory=dict)
    doubtful: list[int] = field(default_factory=list)


def find_summaries(lines: Lines, *, any_numbers: bool) -> Summaries:
    """A column of methods lists only methods and their mean, but headings may stand over `any_numbers`."""
    named = np.array([_is_named(label, lines.role) for label in lines.labels])
    found = Summaries()
    if named.all():
        return found
    if lines.role == "method" and not any_numbers and not np.isnan(lines.scores).any():
        means = [i for i in np.flatnonzero(named) if summary_kind(lines.labels[i]) == "mean" and i == len(named) - 1]
        return Summaries({int(line): "mean" for line in means if _nearly_agrees(lines, int(line), ~named)})
    if lines.role == "method" and not any_numbers:
        return found
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a method may have no score
        _find_by_values(lines, named, found)
        _find_by_names(lines, named, found)
    return found


def _find_by_names(lines: Lines, named: Bools, found: Summaries) -> None:
    body = ~named
    body[[*found.kinds, *found.doubtful]] = False
    first, last = np.flatnonzero(body)[[0, -1]]
    for line in np.flatnonzero(named):
        after_one = any(last < place < line for place in found.kinds)
        _judge_named(lines, int(line), body, found, at_edge=not first < line < last, after_one=after_one)
    footers = [place for place in found.kinds if place > last]
    found.kinds |= {line: OTHER for line in found.doubtful if footers and line > last}
    found.doubtful = [line for line in found.doubtful if line not in found.kinds]


def _is_named(label: str, role: str) -> bool:
    if role == "method":
        return bool(summary_kind(label) or describes_dataset(label))
    return bool(summary_kind(label) or is_a_cost(label))


def _find_by_values(lines: Lines, named: Bools, found: Summaries) -> None:
    """Among the last lines and the first, those that are a statistic of the rest."""
    n = len(lines.names)
    for line in [*range(max(n - _MOST_FOOTERS, 0), n), 0]:
        footers = [place for place in found.kinds if place]
        body = ~named & (np.arange(n) < min([line or n, *footers])) & (np.arange(n) != line)
        if named[line] or lines.resampled[line] or body.sum() < 2 or line in found.kinds:
            continue
        kind, chance = _closest_statistic(lines, line, body)
        later = [place for place in range(line + 1, n) if line and not named[place] and not footers]
        others_follow = not all(lines.is_off_scale(place, body) for place in later)
        if chance <= _SURE * (_SURE if others_follow else 1) or (footers and line and chance <= _POSSIBLE):
            found.kinds[line] = kind
        elif line == n - 1 and _alone_without_sds(lines, line, body) and not footers:
            found.doubtful += [line] * (lines.role == "dataset")
        elif footers and line and lines.is_off_scale(line, body):
            found.kinds[line] = OTHER
        elif chance <= _POSSIBLE / (1 + 9 * (others_follow or line == 0)) or (footers and line):
            found.doubtful.append(line)


def _alone_without_sds(lines: Lines, line: int, body: Bools) -> bool:
    others = lines.sds[body][~np.isnan(lines.scores[body])]
    return bool(
        np.isnan(lines.sds[line]).all() and not np.isnan(lines.scores[line]).all() and not np.isnan(others).any()
    )


def _closest_statistic(lines: Lines, line: int, body: Bools) -> tuple[str, float]:
    """The kind of statistic that the line agrees with, and the chance of that for a line like the others."""
    own, others = lines.scores[line], lines.scores[body]
    span = np.fmax.reduce(others) - np.fmin.reduce(others)
    rounding, best = lines.rounding(line), (OTHER, 1.0)
    for kind, statistic in _statistics(others, lines.role):
        gaps = np.abs(own - statistic)
        close = gaps <= 2 * rounding + lines.rounding(body)
        if close.any() and close.sum() >= _AGREEING * np.count_nonzero(~np.isnan(own)):
            widths = 2 * np.maximum(gaps[close], rounding)
            chances = np.minimum(widths / np.maximum(span[close], widths), 1)
            if not lines.is_off_scale(line, body):  # methods' scores go together, so one cell says most of it
                apart = np.nanmedian(np.nanstd(others - np.nanmean(others, axis=1, keepdims=True), axis=0))
                chances[1:] = np.maximum(chances[1:], widths[1:] / np.maximum(4 * apart, widths[1:]))
            best = min(best, (kind, float(chances.prod())), key=lambda pair: pair[1])
    return best


def _statistics(scores: Floats, role: str) -> list[tuple[str, Floats]]:
    found = [("mean", np.nanmean(scores, axis=0)), (OTHER, np.nansum(scores, axis=0))]
    found += [(OTHER, np.nanstd(scores, axis=0, ddof=ddof)) for ddof in (0, 1)]
    for good in (scores, -scores) if role == "dataset" and scores.size * scores.shape[1] < 10**6 else ():
        ahead, behind = (test(good[:, None, :], good[:, :, None]).sum(axis=2) for test in (np.greater, np.less))
        ranks = (1 + ahead + good.shape[1] - behind) / 2
        found += [("mean_rank", ranks.mean(axis=0))] if good.shape[1] > 1 and scores.shape[0] > 2 else []
    return found


def _judge_named(lines: Lines, line: int, body: Bools, found: Summaries, *, at_edge: bool, after_one: bool) -> None:
    label = lines.labels[line]
    kind, plainly = summary_kind(label) or OTHER, is_plainly_a_summary(label)
    before = max((place for place in found.kinds if place < line), default=-1)
    block = body & (np.arange(body.size) > before) & (np.arange(body.size) < line)
    if _nearly_agrees(lines, line, body):
        found.kinds[line] = kind
    elif kind == "mean" and _nearly_agrees(lines, line, block):
        found.kinds[line] = OTHER  # of a part of the table
    elif lines.resampled[line]:
        return
    elif lines.role == "method":  # 'Average' and 'Max' are also rules for combining classifiers
        describes = describes_dataset(label) and _is_unlike_scores(lines, line, body)
        if lines.is_off_scale(line, body) or describes or (kind in ("gain", "mean_rank") and at_edge):
            found.kinds[line] = kind
    elif at_edge and (plainly or after_one or lines.is_off_scale(line, body)):
        several = sum(summary_kind(other) == kind for other in lines.labels) > 1
        found.kinds[line] = OTHER if several or kind == "gain" else kind
    elif plainly and lines.is_off_scale(line, body):
        found.kinds[line] = OTHER
    elif at_edge or plainly:
        found.doubtful.append(line)


def _is_unlike_scores(lines: Lines, line: int, body: Bools) -> bool:
    """Whether it has whole numbers alone, or any far from the scores of its dataset, or lacks their ±."""
    own, others = lines.scores[line], lines.scores[body]
    far = (own > 2 * np.fmax.reduce(others)) | (own < np.fmin.reduce(others) / 2)
    return bool(far.any() or not (np.nan_to_num(own) % 1).any() or _alone_without_sds(lines, line, body))


def _nearly_agrees(lines: Lines, line: int, body: Bools) -> bool:
    """Whether a line is the statistic that its name may mean."""
    own, others, label = lines.scores[line], lines.scores[body], lines.labels[line]
    if body.sum() < 2 or not summary_kind(label):
        return False
    slack = 2 * lines.rounding(line) + lines.rounding(body)
    statistics = [statistic for _, statistic in _statistics(others, lines.role)]
    if summary_kind(label) == "mean":
        slack, statistics = slack + _NEARLY * np.abs(own) * (not lines.resampled[line]), statistics[:1]
    elif squash(label) in _PICKS:
        statistics = [pick(others, axis=0) for pick in _PICKS[squash(label)]]
    filled = np.count_nonzero(~np.isnan(own))
    return any(2 * (np.abs(own - statistic) <= slack).sum() > filled for statistic in statistics)
