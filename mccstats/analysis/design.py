"""How the data were split, which sets the correction of the t-test."""

import re
from dataclasses import dataclass

import numpy as np

from mccstats.analysis.grid import Grid
from mccstats.arrays import Bools, Floats
from mccstats.display.words import count, listing
from mccstats.errors import InputError
from mccstats.results.dataset_facts import per_dataset
from mccstats.stats.moments import count_and_mean, divide

_ASSUMED_RATIO = 3 / 7
_FORMS = "cv, cv:10 (folds to a repeat), holdout:0.3 (the test share) or fixed-split"


@dataclass(frozen=True)
class Design:
    """`kind` is cv, holdout, fixed-split, sizes, assumed, means or test-set; `ratio` each dataset's n_test/n_train."""

    kind: str
    description: str
    ratio: Floats

    @property
    def assumed(self) -> bool:
        return self.kind == "assumed"


def find_design(grid: Grid, given: str | None, resampled: bool) -> Design:
    """From --design, else from n_train and n_test, else from the folds, else 70/30 splits."""
    stated = _stated(grid, given.strip().casefold()) if given else None
    if not resampled:
        return Design("means", "one value for each method and dataset", np.full(grid.shape[0], np.nan))
    if stated:
        return stated
    from_sizes = np.full(grid.shape[0], np.nan)
    if {"n_train", "n_test"} <= set(grid.results.frame):
        test, train = (count_and_mean(grid.spread(c).reshape(grid.shape[0], -1))[1] for c in ("n_test", "n_train"))
        if ((test < 1) != (train < 1))[~np.isnan(test + train)].any():
            raise InputError(
                f"{grid.results.name}: one split size is a share and the other a count. "
                "Give both as counts, or state the design with --design."
            )
        from_sizes = divide(test, train)
    sized = ~np.isnan(from_sizes)
    folded = ~sized & (grid.n_folds > 1)
    unknown = ~sized & ~folded & (grid.n_resamples > 1)
    ratio = np.select([sized, folded], [from_sizes, divide(np.ones(1), grid.n_folds - 1.0)], _ASSUMED_RATIO)
    parts = []
    if sized.any():
        shares = _span(np.round(100 * ratio[sized] / (1 + ratio[sized])))
        parts.append((sized, f"{_sized(grid, sized, shares)}, from the split sizes"))
    if folded.any():
        parts.append((folded, f"{_resamples(grid, folded)}, from the fold column"))
    if unknown.any():
        parts.append((unknown, f"{_resamples(grid, unknown)}, assumed to be random 70/30 splits"))
    words = [text if len(parts) == 1 else f"{text} ({count(rows.sum(), 'dataset')})" for rows, text in parts]
    return Design("assumed" if unknown.any() else "cv" if folded.any() else "sizes", listing(words), ratio)


def _sized(grid: Grid, rows: Bools, shares: str) -> str:
    """With what a runner's columns say of the splits."""
    text = f"{_resamples(grid, rows)} with {shares}% of the rows tested"
    if set(per_dataset(grid.results, "split_design", check=False)[rows]) == {"time"}:
        text = f"{_span(grid.n_resamples[rows])} splits by time, each tested on rows later than those it trains on"
    kept = per_dataset(grid.results, "kept_together", check=False)[rows].dropna()
    units = ["copies of a row" if name == "copies" else f"rows with the same {name}" for name in sorted(set(kept))]
    where = f" in {count(len(kept), 'dataset')}" if len(kept) < rows.sum() else ""
    return f"{text}, keeping {listing(units, 3)} together{where}" if units else text


def _stated(grid: Grid, given: str) -> Design:
    everywhere = np.ones(grid.shape[0], dtype=bool)
    n = _span(grid.n_resamples)
    if given == "fixed-split":
        return Design("fixed-split", f"{n} reruns on one fixed split, as stated", 0.0 * everywhere)
    if (match := re.fullmatch(r"holdout:([0-9]?\.[0-9]+)", given)) and 0 < (share := float(match[1])) < 1:
        text = f"{n} random {100 * (1 - share):.4g}/{100 * share:.4g} splits, as stated"
        return Design("holdout", text, share / (1 - share) * everywhere)
    if (match := re.fullmatch(r"cv(?::([0-9]{1,9}))?", given)) and int(match[1] or 2) > 1:
        folds = int(match[1]) * everywhere if match[1] else np.where(grid.n_folds > 1, grid.n_folds, grid.n_resamples)
        text = f"{n} folds of {_span(folds)}-fold cross-validation, as stated"
        return Design("cv", text, divide(np.ones(1), folds - 1.0))
    raise InputError(f"--design takes {_FORMS}; got '{given}'.")


def _resamples(grid: Grid, rows: Bools) -> str:
    if grid.n_folds[rows].max() == 1:
        return f"{_span(grid.n_resamples[rows])} resamples"
    repeats = f"{_span(grid.n_repeats[rows])} × " if grid.n_repeats[rows].max() > 1 else ""
    return f"{repeats}{_span(grid.n_folds[rows])}-fold cross-validation"


def _span(values: np.ndarray) -> str:
    low, high = values.min(), values.max()
    return f"{low:g}" if low == high else f"{low:g} to {high:g}"
