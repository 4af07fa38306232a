"""How the data were split, which sets the correction of the t-test."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto

import numpy as np

from mccstats.analysis.scores.grid import Grid
from mccstats.analysis.scores.row_variance import can_score_rows, known_errors, units_of
from mccstats.arrays import Bools, Floats
from mccstats.errors import InputError
from mccstats.metrics.catalog import Metric
from mccstats.reading.dataset_facts import per_dataset
from mccstats.results import Results, TestSet, sd_column
from mccstats.stats.moments import count_and_mean, divide

_ASSUMED_RATIO = 1.0  # half-and-half splits, the most cautious usual ones
_MOST_FOLDS = 20  # more, with no repeats, are more likely repeats of fewer
_FORMS = "cv, cv:10 (folds to a repeat), holdout:0.3 (the test share) or fixed-split"


class Kind(StrEnum):
    CV = "cv"
    HOLDOUT = "holdout"
    FIXED_SPLIT = "fixed-split"
    SIZES = "sizes"
    ASSUMED = "assumed"
    MEANS = "means"
    TEST_SET = "test-set"
    ERRORS = "standard-errors"


class Basis(Enum):
    """Where the knowledge of some datasets' splits comes from."""

    STATED = auto()
    SIZES = auto()
    FOLDS = auto()
    ASSUMED = auto()


@dataclass(frozen=True)
class Span:
    """The least and the most that a figure is over the datasets."""

    low: float
    high: float

    @classmethod
    def of(cls, values: np.ndarray) -> "Span":
        return cls(float(values.min()), float(values.max()))


@dataclass(frozen=True)
class Splits:
    """The resamples of the datasets that share a `basis`. `kept_together` has an entry for each that has groups."""

    basis: Basis
    n_datasets: int
    resamples: Span
    repeats: Span
    folds: Span
    test_share: Span
    by_time: bool = False
    kept_together: tuple[str, ...] = ()


@dataclass(frozen=True)
class Design:
    """`ratio` is each dataset's n_test / n_train. `test_rows` has each dataset's number of test rows, or NaN.

    With known test rows, `n_subjects` counts their subjects, and `n_runs` is the most seeds that a method has.
    `n_positive` counts the rows of the positive class, where there is one test set of two classes.

    Where it is `summarised`, the input has the mean and SD of each cell's resamples, and not the resamples.
    `repeated` names the datasets whose resamples were given several times over, and count once.
    """

    kind: Kind
    ratio: Floats
    splits: tuple[Splits, ...] = ()
    test_rows: Floats = field(default_factory=lambda: np.full(1, np.nan))
    n_subjects: int = 0
    n_runs: int = 1
    summarised: bool = False
    repeated: tuple[str, ...] = ()
    n_positive: int = 0

    @property
    def assumed(self) -> bool:
        return self.kind is Kind.ASSUMED

    @property
    def resampled(self) -> bool:
        return self.kind is not Kind.MEANS and not self.of_test_rows

    @property
    def of_test_rows(self) -> bool:
        """Whether the error of a score comes from its test rows, and not from resamples."""
        return self.kind in (Kind.TEST_SET, Kind.ERRORS)

    @property
    def one_split(self) -> bool:
        """Whether all runs on a dataset share one split, so that each counts whatever its label."""
        return self.kind is Kind.FIXED_SPLIT or self.of_test_rows

    @property
    def test_within(self) -> str:
        """The name of the test within a dataset; empty where there is none."""
        names = {Kind.MEANS: "", Kind.TEST_SET: "t-test of the test rows", Kind.ERRORS: "unpaired t-test"}
        names[Kind.FIXED_SPLIT] = "t-test of the reruns"
        return names.get(self.kind, "corrected t-test")


def find_design(grid: Grid, metric: Metric, given: str | None, test_rows: dict[str, int]) -> Design:
    """Use the test rows where the runs share them, or else each score's known error, or else the resamples."""
    results = grid.results
    design = _of_resamples(grid, metric.name, given)
    if design.kind is Kind.FIXED_SPLIT and results.splits_differ:
        raise InputError(
            "the rows' IDs show that the runs have different test rows.", "Drop --design fixed-split.", [results.name]
        )
    n_runs = int(np.count_nonzero(~np.isnan(grid.flat(metric.name)), axis=-1).max())
    none = np.zeros(grid.shape[0])
    if can_score_rows(results.test_sets, metric):
        test_sets = test_sets_in_order(results)
        n_subjects = sum(int(units_of(own).max()) + 1 for own in test_sets if own.subjects is not None)
        first, sizes = test_sets[0], np.array([1.0 * own.n_rows for own in test_sets])
        is_binary = len(test_sets) == 1 and len(first.classes) == 2
        n_positive = int(np.count_nonzero(first.truth == first.positive)) if is_binary else 0
        return Design(Kind.TEST_SET, none, (), sizes, n_subjects, n_runs, n_positive=n_positive)
    sizes = np.array([test_rows.get(name, np.nan) for name in results.datasets])
    if design.kind is Kind.MEANS and "n_test" in results.frame:
        stated = np.fmin.reduce(grid.spread("n_test").reshape(grid.shape[0], -1), axis=1)
        sizes = np.where(np.isnan(sizes) & (stated > 1), stated, sizes)
    if design.kind in (Kind.MEANS, Kind.ASSUMED, Kind.FIXED_SPLIT) and known_errors(grid, metric, sizes) is not None:
        return Design(Kind.ERRORS, none, (), sizes, n_runs=n_runs, summarised=design.summarised)
    if test_rows:
        raise InputError(
            "--test-rows gives the error of an accuracy or an error rate on one test set, which this is not.",
            "Drop it, or give the predictions, the confusion counts or a column of standard errors.",
        )
    return design


def test_sets_in_order(results: Results) -> list[TestSet]:
    by_name = {own.dataset: own for own in results.test_sets}
    return [by_name[name] for name in results.datasets]


def _of_resamples(grid: Grid, metric: str, given: str | None) -> Design:
    """From --design, else from what the input says, from n_train and n_test, or from the folds; else assumed."""
    resampled = np.count_nonzero(~np.isnan(grid.flat(metric)), axis=-1).max() > 1
    runs = None if resampled else summarised_runs(grid, metric)
    if runs is not None:
        most = np.nan_to_num(np.fmax.reduce(runs, axis=1), nan=1).astype(np.intp)
        grid = replace(grid, n_repeats=most, n_resamples=most)
    given = given or grid.results.design
    stated = _stated(grid, given.strip().casefold()) if given else None
    if not resampled and runs is None:
        return Design(Kind.MEANS, np.full(grid.shape[0], np.nan))
    return replace(stated or _from_input(grid), summarised=runs is not None)


def summarised_runs(grid: Grid, metric: str) -> Floats | None:
    """The number of runs behind each mean ± SD, as datasets × methods; None where no cell has both."""
    if not {"n_runs", sd_column(metric)} <= set(grid.results.frame):
        return None
    runs, sds = (np.fmax.reduce(grid.flat(column), axis=-1) for column in ("n_runs", sd_column(metric)))
    usable = (runs > 1) & ~np.isnan(sds)
    return np.where(usable, runs, np.nan) if usable.any() else None


def _from_input(grid: Grid) -> Design:
    from_sizes = _ratio_of_sizes(grid)
    sized = ~np.isnan(from_sizes)
    folded = ~sized & (grid.n_folds > 1) & ((grid.n_folds <= _MOST_FOLDS) | (grid.n_repeats > 1))
    unknown = ~sized & ~folded & (grid.n_resamples > 1)
    ratio = np.select([sized, folded], [from_sizes, _ratio_of_folds(grid.n_folds)], _ASSUMED_RATIO)
    bases = {Basis.SIZES: sized, Basis.FOLDS: folded, Basis.ASSUMED: unknown}
    splits = tuple(_splits(grid, basis, rows, ratio, grid.n_folds) for basis, rows in bases.items() if rows.any())
    if unknown.any():
        return Design(Kind.ASSUMED, ratio, splits)
    return Design(Kind.CV if folded.any() else Kind.SIZES, ratio, splits)


def _ratio_of_folds(folds: np.ndarray) -> Floats:
    return divide(np.ones(1), folds - 1.0)


def _ratio_of_sizes(grid: Grid) -> Floats:
    if not {"n_train", "n_test"} <= set(grid.results.frame):
        return np.full(grid.shape[0], np.nan)
    test, train = (count_and_mean(grid.spread(c).reshape(grid.shape[0], -1))[1] for c in ("n_test", "n_train"))
    if ((test < 1) != (train < 1))[~np.isnan(test + train)].any():
        raise InputError(
            f"{grid.results.name}: one split size is a share and the other a count. "
            "Give both as counts, or state the design with --design."
        )
    return divide(test, train)


def _splits(grid: Grid, basis: Basis, rows: Bools, ratio: Floats, folds: np.ndarray) -> Splits:
    spans = (Span.of(values[rows]) for values in (grid.n_resamples, grid.n_repeats, folds, ratio / (1 + ratio)))
    resamples, repeats, n_folds, test_share = spans
    designs, kept = (per_dataset(grid.results, fact, check=False)[rows] for fact in ("split_design", "kept_together"))
    by_time = set(designs) == {"time"}
    return Splits(basis, int(rows.sum()), resamples, repeats, n_folds, test_share, by_time, tuple(kept.dropna()))


def _stated(grid: Grid, given: str) -> Design:
    everywhere, folds = np.ones(grid.shape[0], dtype=bool), grid.n_folds
    ratio: Floats
    if given == Kind.FIXED_SPLIT:
        kind, ratio = Kind.FIXED_SPLIT, np.zeros(grid.shape[0])
    elif (match := re.fullmatch(r"holdout:([0-9]?\.[0-9]+)", given)) and 0 < (share := float(match[1])) < 1:
        kind, ratio = Kind.HOLDOUT, np.full(grid.shape[0], share / (1 - share))
    elif (match := re.fullmatch(r"cv(?::([0-9]{1,9}))?", given)) and int(match[1] or 2) > 1:
        folds = int(match[1]) * everywhere if match[1] else np.where(grid.n_folds > 1, grid.n_folds, grid.n_resamples)
        if not match[1] and (unclear := (folds > _MOST_FOLDS) & (folds == grid.n_resamples)).any():
            n = folds[unclear].max()
            raise InputError(
                f"--design cv: the {n:,} resamples could be one cross-validation or repeats of a smaller one. "
                f"Give the number of folds, such as --design cv:10, or cv:{n} for a single one."
            )
        kind, ratio = Kind.CV, _ratio_of_folds(folds)
    else:
        raise InputError(f"--design takes {_FORMS}; got '{given}'.")
    return Design(kind, ratio, (_splits(grid, Basis.STATED, everywhere, ratio, folds),))
