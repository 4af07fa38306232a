"""Lines of a wide table that are not on the scale of its scores: settings, sizes and times under unknown names."""

import numpy as np
import pandas as pd

from mccstats.arrays import Bools, Floats
from mccstats.display.numbers import typed_decimals
from mccstats.results.familiar_names import is_like_a_dataset, is_like_a_method
from mccstats.results.lines.table import Lines

_FAR = 5  # times the typical score, or that many times less
_NEAR = 2
_FEWEST_DATASETS = 5  # that show what scale is usual
CHANCE_LEVELS = (0, 0.5, 1, 50, 100)
_PERCENT = (30, 300)  # times a fraction; the checks report such a line


def find_strangers(lines: Lines, body: Bools) -> list[int]:
    """They are looked for only where the scores stay in one range, as a time or an RMSE need not."""
    scores = lines.scores
    places = np.flatnonzero(body & ~np.isnan(scores).all(axis=1))
    if places.size < 3:
        return []
    usual = _most_central(scores, places)
    typical = pd.DataFrame(scores[usual]).median().to_numpy()
    ratios = np.abs(scores) / np.where(typical > 0, typical, np.nan)
    near = (ratios[usual] > 1 / _NEAR) & (ratios[usual] < _NEAR)
    bound = next((top for top in (1, 100) if np.nanmax(scores[usual]) <= top), None)
    if bound is None or near.sum() < 0.7 * np.count_nonzero(~np.isnan(ratios[usual])):
        return []
    is_familiar = is_like_a_method if lines.role == "method" else is_like_a_dataset
    found = []
    for line in places:
        filled = ~np.isnan(scores[line])
        own, ratio = scores[line, filled], np.nan_to_num(ratios[line, filled], nan=1)
        beyond = 3 * (own > bound).sum() >= own.size > 1 and not _PERCENT[0] < np.median(ratio) < _PERCENT[1]
        if beyond or (not is_familiar(lines.labels[line]) and _is_unlike(lines, int(line), usual, own, ratio)):
            found.append(int(line))
    if lines.role == "dataset":  # a hard dataset can score anything, but what is none stands at the edge
        rest = np.setdiff1d(places, found)
        found = [line for line in found if rest.size and not rest[0] < line < rest[-1]]
    return found if len(found) < places.size - 1 else []


def _most_central(scores: Floats, places: np.ndarray) -> np.ndarray:
    """The larger half of the lines whose size is closest to that of the others."""
    sizes = np.log(np.nanmedian(np.abs(scores[places]), axis=1) + 1e-9)
    half = places.size // 2 + 1
    order = np.argsort(sizes)
    widths = sizes[order][half - 1 :] - sizes[order][: places.size - half + 1]
    return np.asarray(places[order[widths.argmin() :][:half]])


def _is_unlike(lines: Lines, line: int, usual: np.ndarray, own: Floats, ratio: Floats) -> bool:
    """Far from the others, or with few and round values, or without the ± that they have."""
    if own.size < 2 or (lines.role == "dataset" and (line in usual or len(lines.names) < _FEWEST_DATASETS)):
        return False
    others = lines.scores[np.setdiff1d(usual, [line])]
    far = (
        (own > 0).all() and not 1 / _FAR < np.median(ratio) < _FAR and not _PERCENT[0] < np.median(ratio) < _PERCENT[1]
    )
    without_sds = np.isnan(lines.sds[line]).all() and np.isnan(lines.sds[usual]).mean() < 0.2
    apart = not 1 / 1.5 < np.median(ratio) < 1.5
    distinct = np.unique(own)
    at_chance = np.isin(distinct, CHANCE_LEVELS).all()
    coarse = own.size >= 4 and typed_decimals(own) < typed_decimals(others) and not at_chance
    few = 2 * distinct.size <= own.size + 2 * apart and np.unique(others).size > 0.6 * others.size
    very_coarse = typed_decimals(own) + 2 <= typed_decimals(others)
    return bool(
        far or (without_sds and apart) or (coarse and lines.role == "method" and (few or (very_coarse and apart)))
    )
