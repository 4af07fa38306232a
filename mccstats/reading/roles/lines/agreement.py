"""Whether a line's values are a statistic of other lines."""

from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from mccstats.arrays import Bools, Floats
from mccstats.reading.roles.lines.table import Lines
from mccstats.reading.roles.names import summary_kind
from mccstats.sheets.headings import squash

OTHER = "other"  # a summary that no check looks at

_NEARLY = 0.01  # of a score, for a line that is named as a mean
_MOST_RIVALS = 30
_MOST_PAIRS = 10**6  # of scores, for ranks
_PICKS: dict[str, list[Callable[..., Floats]]] = {
    "median": [np.nanmedian],
    "min": [np.nanmin],
    "max": [np.nanmax],
    "best": [np.nanmin, np.nanmax],
    "worst": [np.nanmin, np.nanmax],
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
    for kind, statistic in chain(_statistics(others, lines.role), _rarer_statistics(own, others)):
        gap = np.abs(own - statistic)[filled].max()
        if gap <= slack:
            width = 2 * (gap + rounding)
            chance = float((width / np.fmax(spreads * np.sqrt(2 * np.pi), width)).prod())
            best = min(best, (kind, chance), key=lambda pair: pair[1])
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
    gaps = others[:, None] - rivals
    with np.errstate(divide="ignore", invalid="ignore"):
        shares, share_slack = gaps / rivals, slack * np.maximum(others[:, None], rivals) / rivals**2
    gains = [(gaps, slack), (shares, share_slack), (100 * shares, 100 * share_slack)]
    return any(_agrees_beyond_rounding(own, gain, own_slack + np.asarray(room)) for gain, room in gains)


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
