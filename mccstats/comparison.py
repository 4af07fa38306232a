"""`compare`, the `Comparison` that it gives, and the shortcuts to three of its tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import analyse
from mccstats.analysis.options import Options
from mccstats.errors import InputError
from mccstats.keywords import spelled_out
from mccstats.reporting.formats.summary import for_notebook, for_terminal
from mccstats.reporting.wording.worded import Worded, checks_table
from mccstats.results.options import Assignments, LayoutKeywords, Names, ReadKeywords, ReadOptions
from mccstats.results.read import Sources, read_results


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Comparison(Worded):
    """The result of `compare`. It prints like an R summary and shows as HTML in a notebook.

    `headline`, `findings`, `firmness` and `limits` are the report's sentences. The tables are tidy and unrounded,
    and `tables()` gives them all. Each pair appears once, every difference is a − b, and outcomes are a's.
    """

    def __repr__(self) -> str:
        return for_terminal(self)

    def _repr_html_(self) -> str:
        return for_notebook(self)


class CompareKeywords(ReadKeywords, total=False):
    """The keywords of `compare`, for the functions that pass them on."""

    reference: str | None
    alpha: float
    ir_bins: str | Sequence[float] | None
    design: str | None
    direction: Assignments | None
    rope: float | None
    detect: float | None
    also: Names | None
    independent: bool
    class_sizes: Assignments | None


@spelled_out(ReadOptions)
def compare(
    results: Sources,
    *,
    metric: str | None = None,
    reference: str | None = None,
    alpha: float = 0.05,
    ir_bins: str | Sequence[float] | None = None,
    design: str | None = None,
    direction: Assignments | None = None,
    rope: float | None = None,
    detect: float | None = None,
    also: Names | None = None,
    independent: bool = False,
    class_sizes: Assignments | None = None,
    **reading: Unpack[LayoutKeywords],
) -> Comparison:
    """Compare the methods in `results`: a `Results`, or anything that `read_results` takes.

    - `metric`: the main metric; MCC where there is one.
    - `reference`: compare this method with each other one, in place of all pairs.
    - `alpha`: the significance level of every test; intervals have the level 1 − alpha.
    - `ir_bins`: the lower edges of the imbalance bins, such as `[1, 9, 20]`.
    - `design`: "cv", "cv:10", "holdout:0.3" or "fixed-split".
    - `direction`: "higher" or "lower" for the main metric, or a mapping such as `{"cost": "lower"}`.
    - `rope`: differences up to this size count as practically none; 0.01 for a metric that ends at 1.
      For a metric that is compared by ratios, it is in percent.
    - `detect`: the difference for which undecided pairs get a number of datasets; by default the rope.
    - `also`: further tests and adjustments, such as `["nemenyi", "hommel"]` or "all". They change no finding.
    - `independent`: count every dataset as its own source.
    - `class_sizes`: the positives and negatives of the one test set behind each score, as "54:100" or
      `{"pima": "54:100"}`. The checks then decide whether a confusion matrix gives the scores.

    The other keywords are those of `read_results`.
    """
    options = Options(
        metric=metric,
        reference=reference,
        alpha=alpha,
        ir_bins=ir_bins,
        design=design,
        direction=direction,
        rope=rope,
        detect=detect,
        also=also,
        independent=independent,
        class_sizes=class_sizes,
    )
    return analyse(Comparison, read_results(results, metric=metric, **reading), options)


@spelled_out(Options, ReadOptions)
def check(results: Sources, **options: Unpack[CompareKeywords]) -> pd.DataFrame:
    """The rows of `Comparison.checks` that are about the input itself. Takes what `compare` takes."""
    return checks_table(compare(results, **options).input_checks)


@spelled_out(Options, ReadOptions)
def win_tie_loss(results: Sources, **options: Unpack[CompareKeywords]) -> pd.DataFrame:
    """Each pair's wins, ties and losses over the datasets. Takes what `compare` takes."""
    return compare(results, **options).win_tie_loss


@spelled_out(Options, ReadOptions)
def bin_by_imbalance(results: Sources, **options: Unpack[CompareKeywords]) -> pd.DataFrame:
    """Each method's mean in each bin of the imbalance ratio. Takes what `compare` takes."""
    comparison = compare(results, **options)
    if np.isnan(comparison.datasets["imbalance_ratio"]).all():
        raise InputError(
            f"{comparison.results.name} has no imbalance ratios. Add an 'imbalance_ratio' column, or pass datasets=."
        )
    return comparison.by_imbalance
