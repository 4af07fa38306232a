"""Lines of a wide table that are not on the scale of its scores: settings, sizes and times under unknown names."""

import numpy as np
import pandas as pd

from mccstats.arrays import Bools, Floats
from mccstats.display.numbers import typed_decimals
from mccstats.reading.roles.lines.table import Lines, top_of_scale
from mccstats.reading.roles.names import is_setting

_FAR = 5  # times the typical score, or that many times less
_NEAR, _APART = 2, 1.5
_FOLLOWING = 0.15  # of the typical score, within which a line stays on every dataset
_ALIKE = 3  # times the least of the datasets' scores, at most, unless they are errors or times
_SHORT = 3  # letters, as in 'LR' and 'C'
_FEWEST_DATASETS = 5  # that show what scale is usual
_FEWEST_TO_CORRELATE = 8  # datasets
_IN_STEP, _OUT_OF_STEP = 0.9, 0.3  # correlations
CHANCE_LEVELS = (0, 0.5, 1, 50, 100)


def find_settings(lines: Lines, body: Bools) -> list[int]:
    """They are looked for only where the scores stay in one range, as a time or an RMSE need not."""
    scores = lines.scores
    places = np.flatnonzero(body & ~np.isnan(scores).all(axis=1))
    if places.size < 3:
        return []
    usual = _most_central(scores, places)
    typical = pd.DataFrame(scores[usual]).median().to_numpy()
    ratios = np.abs(scores) / np.where(typical > 0, typical, np.nan)
    near = (ratios[usual] > 1 / _NEAR) & (ratios[usual] < _NEAR)
    bound = top_of_scale(np.nanmax(scores[usual]))
    if np.isinf(bound) or near.sum() < 0.7 * np.count_nonzero(~np.isnan(ratios[usual])):
        return []
    found = []
    sizes = pd.DataFrame(ratios).median(axis="columns").fillna(1).to_numpy()
    follows = np.count_nonzero(np.abs(ratios - 1) > _FOLLOWING, axis=1) == 0
    filled = np.count_nonzero(~np.isnan(scores), axis=1)
    beyond = (scores > bound).sum(axis=1) >= np.maximum(filled / 3, 2)  # one such score is a fault for the checks
    for line in places[filled[places] > 1].tolist():
        is_beyond = beyond[line] and not _is_in_percent(sizes[line])
        label, familiar = lines.labels[line], lines.is_familiar(line)
        named_as_one = lines.role == "method" and is_setting(label) and len(label) > _SHORT
        trusted = follows[line] or (familiar and label != "lr" and not label.startswith(("+", "vs")))
        if is_beyond or (not trusted and (named_as_one or _is_unlike(lines, line, usual, sizes[line]))):
            found.append(line)
    if lines.role == "method":
        found += [line for line in _leading_on_their_own(lines, places) if line not in found]
    if lines.role == "dataset":  # a hard dataset can score anything, but what is none stands at the edge
        rest = np.setdiff1d(places, found)
        alike = rest.size >= _FEWEST_DATASETS - 1 and sizes[rest].max() <= _ALIKE * sizes[rest].min()
        found = [line for line in found if alike and not rest[0] < line < rest[-1]]
    return found if len(found) < places.size - 1 else []


def _leading_on_their_own(lines: Lines, places: np.ndarray) -> list[int]:
    """Methods find the same datasets hard. A fact about the datasets, such as their density, may not follow them.

    Neither does a poor baseline, so only a line that is above all others throughout is in doubt.
    """
    table = pd.DataFrame(lines.scores[places].T, columns=places).dropna()
    if len(table) < _FEWEST_TO_CORRELATE or (leaders := table.idxmax(axis="columns")).nunique() > 1:
        return []
    line = int(leaders.iloc[0])
    others = table.drop(columns=line)
    if lines.is_familiar(line) or table.nunique().min() < 2:
        return []
    typical = others.median(axis="columns")
    return [line] if others.corrwith(typical).min() > _IN_STEP and table[line].corr(typical) < _OUT_OF_STEP else []


def _most_central(scores: Floats, places: np.ndarray) -> np.ndarray:
    """The larger half of the lines whose size is closest to that of the others."""
    sizes = np.log(np.nanmedian(np.abs(scores[places]), axis=1) + 1e-9)
    half = places.size // 2 + 1
    order = np.argsort(sizes)
    widths = sizes[order][half - 1 :] - sizes[order][: places.size - half + 1]
    return np.asarray(places[order[widths.argmin() :][:half]])


def _is_unlike(lines: Lines, line: int, usual: np.ndarray, ratio: float) -> bool:
    """Far from the others, or some way off and without their ±. `ratio` is its size over theirs."""
    own = lines.scores[line]
    if lines.role == "dataset" and (line in usual or len(lines.names) < _FEWEST_DATASETS):
        return False
    if not np.isnan(lines.sds[line]).all() or (lines.role == "dataset" and ratio > 1):  # an easy one
        return False
    if not 1 / _FAR < ratio < _FAR and not _is_in_percent(ratio) and not (own <= 0).any():
        return True
    apart = not 1 / _APART < ratio < _APART
    if apart and np.isnan(lines.sds[usual]).mean() < 0.2:
        return True
    return lines.role == "method" and _is_set_by_hand(own[~np.isnan(own)], lines.scores[usual[usual != line]], apart)


def _is_in_percent(ratio: float) -> bool:
    """The checks report percentages among fractions."""
    return 30 < ratio < 300


def _is_set_by_hand(own: Floats, others: Floats, apart: bool) -> bool:
    """A setting has rounder values than the scores, and few of them or others in size."""
    distinct = np.unique(own)
    few = 2 * distinct.size <= own.size + 2 * apart
    if own.size < 4 or not (few or apart) or np.isin(distinct, CHANCE_LEVELS).all():
        return False
    rounder_by = typed_decimals(others) - typed_decimals(own)
    return (few and rounder_by >= 1 and np.unique(others).size > 0.6 * others.size) or (apart and rounder_by >= 2)
