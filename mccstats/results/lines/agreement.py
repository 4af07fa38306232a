"""Whether a line's values are a statistic of other lines."""

from collections.abc import Callable, Iterator

import numpy as np

from mccstats.arrays import Bools, Floats
from mccstats.results.lines.table import Lines
from mccstats.results.names import summary_kind
from mccstats.tabular.headings import squash

OTHER = "other"  # a summary that no check looks at

_NEARLY = 0.01  # of a score, for a line that is named as a mean
_AGREEING = 0.75  # of a line's cells
_MOST_PAIRS = 10**6  # of scores, for ranks
# These repeat one of the scores, as a tie does too, so they count only under their name.
_PICKS: dict[str, list[Callable[..., Floats]]] = {
    "median": [np.nanmedian],
    "min": [np.nanmin],
    "max": [np.nanmax],
    "best": [np.nanmin, np.nanmax],
}


def _statistics(scores: Floats, role: str) -> Iterator[tuple[str, Floats]]:
    yield "mean", np.nanmean(scores, axis=0)
    yield OTHER, np.nansum(scores, axis=0)
    yield from ((OTHER, np.nanstd(scores, axis=0, ddof=ddof)) for ddof in (0, 1))
    n, k = scores.shape
    if role == "dataset" and n > 2 and k > 1 and n * k * k < _MOST_PAIRS:
        lead = np.sign(np.nan_to_num(scores[:, :, None] - scores[:, None, :])).sum(axis=2).mean(axis=0)
        yield from (("mean_rank", (k + 1 + way * lead) / 2) for way in (-1, 1))


def closest_statistic(lines: Lines, line: int, body: Bools) -> tuple[str, float]:
    """The kind of statistic that the line agrees with, and the chance of that for a line like those of the body."""
    own, others = lines.scores[line], lines.scores[body]
    rounding, best = lines.rounding(line), (OTHER, 1.0)
    for kind, statistic in _statistics(others, lines.role):
        gaps = np.abs(own - statistic)
        close = gaps <= 2 * rounding + lines.rounding(body)
        if not close.any() or close.sum() < _AGREEING * np.count_nonzero(~np.isnan(own)):
            continue
        widths = 2 * np.maximum(gaps[close], rounding)
        spans = (np.fmax.reduce(others) - np.fmin.reduce(others))[close]
        if not lines.is_off_scale(line, body):  # a line's scores go together, so the first says most of it
            apart = np.nanmedian(np.nanstd(others - np.nanmean(others, axis=1, keepdims=True), axis=0))
            spans[1:] = np.fmin(spans[1:], 4 * apart)
        chance = float((widths / np.fmax(spans, widths)).prod())
        best = min(best, (kind, chance), key=lambda pair: pair[1])
    return best


def is_as_named(lines: Lines, line: int, body: Bools) -> bool:
    """Whether most of a line's cells are the statistic that its name may mean."""
    own, others, label = lines.scores[line], lines.scores[body], lines.labels[line]
    if body.sum() < 2 or not summary_kind(label):
        return False
    slack = np.full(own.size, 2 * lines.rounding(line) + lines.rounding(body))
    if summary_kind(label) == "mean":
        statistics = [np.nanmean(others, axis=0)]
        slack += 0 if lines.resampled[line] else _NEARLY * np.abs(own)
    elif squash(label) in _PICKS:
        statistics = [pick(others, axis=0) for pick in _PICKS[squash(label)]]
    else:
        statistics = [statistic for _, statistic in _statistics(others, lines.role)]
    filled = np.count_nonzero(~np.isnan(own))
    return any(2 * (np.abs(own - statistic) <= slack).sum() > filled for statistic in statistics)


def is_mean_of_runs(lines: Lines, line: int) -> bool:
    """Whether it has one row to a cell, which is the mean of another line's resamples, as 'KNN Average' has."""
    own = lines.scores[line]
    if lines.resampled[line] or np.isnan(own).all():
        return False
    close = np.isclose(lines.scores, own, rtol=0, atol=2 * lines.rounding(line), equal_nan=True).all(axis=1)
    return any(lines.names[other] in lines.names[line] for other in np.flatnonzero(close & lines.resampled))
