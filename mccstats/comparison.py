"""`compare`, the `Comparison` that it gives, and the shortcuts to four of its tables."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any, Unpack

import numpy as np
import pandas as pd

from mccstats.analysis.analyse import Analysis, analyse, untested_analysis
from mccstats.analysis.options import Options
from mccstats.analysis.summaries.leaderboard import MOST_RATED
from mccstats.analysis.summaries.own_scores import Curves
from mccstats.errors import InputError
from mccstats.keywords import spelled_out
from mccstats.metrics.catalog import Metric
from mccstats.reading.options import Assignments, LayoutKeywords, Names, ReadKeywords, ReadOptions
from mccstats.reading.read import Sources, read_results
from mccstats.reporting.data_tables import DATA_TABLES, remarks_table
from mccstats.reporting.formats.summary import for_notebook, for_terminal
from mccstats.reporting.wording.caveats import input_remarks_of, limits_of
from mccstats.reporting.wording.findings import findings_of
from mccstats.reporting.wording.firmness import firmness_of
from mccstats.reporting.wording.headline import headline_of
from mccstats.results import Results


class _Table:
    """An attribute of `Comparison` that makes the table of its name in `DATA_TABLES` when it is first used."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, comparison: "Comparison", owner: type | None = None) -> pd.DataFrame:
        if comparison is None:  # as when `help` looks at the class
            return self
        vars(comparison)[self._name] = table = DATA_TABLES[self._name](analysis_of(comparison))
        return table


class Comparison:
    """The result of `compare`. It prints like an R summary and shows as HTML in a notebook.

    `headline`, `findings`, `firmness` and `limits` are the report's sentences. The tables are tidy and unrounded,
    and `tables()` gives them all. Each pair appears once, every difference is a − b, and outcomes are a's.

    Examples
    --------
    >>> import mccstats as ms
    >>> c = ms.compare({"A": [0.81, 0.84, 0.79, 0.86], "B": [0.70, 0.71, 0.69, 0.72]}, metric="f1", design="cv")
    >>> c.methods, c.verdicts["outcome"].tolist()
    (['A', 'B'], ['win'])
    """

    verdicts = _Table("Each pair's widest claim, with its test, scope, estimate, interval and p.")
    pairwise = _Table("Each pair under every test that was run.")
    ranking = _Table("Each method's mean and mean rank over the datasets, the best first.")
    rank_intervals = _Table("Bootstrap intervals of the mean ranks and the places.")
    leaderboard = _Table("Each method's Elo, win rate and normalised score with intervals, and its time.")
    omnibus = _Table("Friedman's test and its kin, of whether the methods differ at all.")
    summary = _Table("The mean and SD of each method on each dataset.")
    per_dataset = _Table("Each pair's t-tests within each dataset.")
    win_tie_loss = _Table("Each pair's wins, ties and losses over the datasets.")
    cv5x2 = _Table("The 5×2cv t and F tests on each dataset, where that is the design.")
    equivalence = _Table("Whether the reference, or the best method, is as good as each other one.")
    further = _Table("The tests and adjustments that were asked for with `also`.")
    by_level = _Table("With `within`, each pair's verdict at each level.")
    interaction = _Table("With `within`, whether a pair's difference at one level differs from that at another.")
    subgroup_scores = _Table("With `within` on one test set, each method's own score in each subgroup.")
    calibration = _Table(
        "For predicted probabilities: the events, ROC AUC, Brier score, and calibration with intervals."
    )
    datasets = _Table("Each dataset's imbalance ratio, source and ratio of test to training rows.")
    by_imbalance = _Table("Each method's mean in each bin of the imbalance ratio.")
    imbalance_windows = _Table("Each method's mean in sliding windows of the imbalance ratio.")
    imbalance_trend = _Table("How each pair's difference changes when the imbalance ratio doubles.")
    by_metric = _Table("The `ranking` by each metric.")
    summary_by_metric = _Table("The `summary` of each metric.")
    metric_agreement = _Table("How well each other metric's ranking agrees with the main one's.")
    metric_verdicts = _Table("Each pair's outcome on each metric.")
    winners = _Table("The method with the best mean for each dataset and metric.")
    robustness = _Table("The datasets that each finding rests on, or the difference that could have been missed.")
    alternatives = _Table("Each finding under each other test and metric.")
    checks = _Table("Each fault, warning and note, with the cell that it concerns.")

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    @property
    def results(self) -> Results:
        """The input, as it was understood."""
        return self._analysis.results

    @property
    def methods(self) -> list[str]:
        """The methods' names, the best first."""
        return list(self._analysis.methods)

    @property
    def metric(self) -> Metric:
        """The main metric, with its `name`, its `label` in the report and whether it is `higher_is_better`."""
        return self._analysis.metric

    @property
    def headline(self) -> str:
        """The answer, in a sentence or two."""
        return headline_of(self._analysis)

    @property
    def findings(self) -> tuple[str, ...]:
        """The sentences under the headline."""
        return findings_of(self._analysis)

    @property
    def firmness(self) -> tuple[str, ...]:
        """What each finding rests on."""
        return firmness_of(self._analysis)

    @property
    def limits(self) -> tuple[str, ...]:
        """The faults and warnings that qualify the findings."""
        return limits_of(self._analysis)

    @property
    def curves(self) -> dict[str, Curves]:
        """For predictions with scores: each method's ROC, precision–recall, calibration, decision and MCC curves."""
        return self._analysis.curves

    def own_scores(self, methods: Iterable[str] | None = None) -> pd.DataFrame:
        """For predictions: each method's score with its interval."""
        if not self._analysis.one_test_set:
            raise InputError("A model's own interval needs each method's rows of one test set.")
        return self._analysis.own_scores(self.methods if methods is None else methods)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table by name."""
        return {name: getattr(self, name) for name in DATA_TABLES}

    def __repr__(self) -> str:
        return for_terminal(self._analysis)

    def _repr_html_(self) -> str:
        return for_notebook(self._analysis)


def analysis_of(comparison: Comparison) -> Analysis:
    """Unwrap a comparison for the package's own use, and refuse anything else."""
    if not isinstance(comparison, Comparison):
        raise InputError(f"This takes a comparison, but got a {type(comparison).__name__}. Pass compare(results).")
    return comparison._analysis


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
    test_rows: int | Assignments | None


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
    test_rows: int | Assignments | None = None,
    **reading: Unpack[LayoutKeywords],
) -> Comparison:
    """Find which methods in a table of results are really better, and how firm each finding is.

    The input settles the test. Several datasets get Wilcoxon's signed-rank test (Demšar 2006), resamples of one
    dataset the corrected t-test (Nadeau and Bengio 2003), and predictions for one test set a test that pairs their
    rows. All tests are two-sided. Holm's method allows for the number of pairs, except that beating every other
    method is one claim, which is judged by its largest p.

    Parameters
    ----------
    results : Results, path, list of paths, DataFrame or dict
        The scores or predictions, in any form that `read_results` takes.
    metric : str, optional
        The main metric, or the name of a table's only one. By default it is MCC where there is one.
    reference : str, optional
        A method, chosen beforehand, to compare with each other one. By default all pairs are compared.
    alpha : float, default 0.05
        The significance level of every test. Intervals have the level 1 − alpha.
    ir_bins : sequence of float, optional
        The lower edges of the bins of the imbalance ratio; by default 1, 3, 9, 20 and 50.
    design : str, optional
        How the resamples were made: "cv", "cv:10", "holdout:0.3" or "fixed-split".
    direction : str or dict, optional
        Whether "higher" or "lower" is better on the main metric, or a mapping such as `{"cost": "lower"}`.
    rope : float, optional
        Differences up to this size count as practically none; by default 0.01 for a metric that ends at 1.
        For a metric that is compared by ratios, it is in percent.
    detect : float, optional
        An undecided pair is told how many datasets would show a difference of this size; by default the rope.
    also : str or list of str, optional
        Further tests and adjustments, such as `["nemenyi", "hommel"]` or "all". They change no finding.
    independent : bool, default False
        Whether to count every dataset as its own source, even variants such as "ecoli1" and "ecoli2".
    class_sizes : str or dict, optional
        The positives and negatives of the one test set behind each score, as "54:100" or `{"pima": "54:100"}`.
        The checks then decide whether a confusion matrix gives the scores.
    test_rows : int or dict, optional
        The size of the test set behind each accuracy, as 872 or `{"sst2": 872}`.
    **reading
        The keywords of `read_results`, such as `method_col`, `dataset_col`, `where` and `exclude`.

    Returns
    -------
    Comparison
        The findings as sentences, and the numbers behind them as tables.

    Raises
    ------
    InputError
        If the input or an option is refused.

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {
    ...     "dataset": ["ecoli", "glass", "iris", "pima", "wine", "yeast"],
    ...     "A": [0.91, 0.85, 0.80, 0.74, 0.69, 0.62],
    ...     "B": [0.90, 0.82, 0.76, 0.67, 0.61, 0.50],
    ... }
    >>> c = ms.compare(scores, metric="mcc")
    >>> c.headline
    'A ranks first on MCC. It is better than B on datasets like these.'
    >>> c.verdicts["p_value"].item()  # six wins of six: 2 / 2⁶
    0.03125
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
        test_rows=test_rows,
    )
    return Comparison(analyse(read_results(results, metric=metric, **reading), options))


@spelled_out(Options, ReadOptions)
def check(results: Sources, **options: Unpack[CompareKeywords]) -> pd.DataFrame:
    """Look for faults in a table of results, such as impossible, copied or missing values.

    Parameters
    ----------
    results : Results, path, list of paths, DataFrame or dict
        The scores or predictions, in any form that `read_results` takes.
    **options
        The keywords of `compare`. With `class_sizes`, each row's scores must fit a confusion matrix.

    Returns
    -------
    DataFrame
        The rows of `Comparison.checks` that are about the input itself, the gravest first. The columns are
        `severity` ("fault", "warning" or "note"), `kind`, `dataset`, `method` and `message`.

    Examples
    --------
    No F1 can exceed both its precision and its recall, as B's does here.

    >>> import mccstats as ms
    >>> scores = {"method": ["A", "B"], "precision": [0.80, 0.60], "recall": [0.80, 0.70], "f1": [0.80, 0.85]}
    >>> ms.check(scores).dropna(subset="method")[["severity", "kind", "method"]]
      severity                 kind method
    0  warning  impossible_together      B
    """
    return remarks_table(input_remarks_of(analysis_of(compare(results, **options))))


@spelled_out(Options, ReadOptions)
def win_tie_loss(results: Sources, **options: Unpack[CompareKeywords]) -> pd.DataFrame:
    """Count the datasets on which each method of a pair wins, ties and loses.

    The counts are not adjusted, and decide nothing. `compare` says whether a method is better.

    Parameters
    ----------
    results : Results, path, list of paths, DataFrame or dict
        The scores or predictions, in any form that `read_results` takes.
    **options
        The keywords of `compare`, such as `metric`, `reference` and `alpha`.

    Returns
    -------
    DataFrame
        A row for each pair and `test`, with the `wins`, `ties` and `losses` of `method_a`. The test "means" only
        compares the means. Resamples also get the "corrected" and the "classic" t-test, under which a tie is no
        significant difference. `chance_wins` is the number of wins that two equally good methods would give.

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {"dataset": ["ecoli", "glass", "yeast"], "A": [0.91, 0.85, 0.80], "B": [0.88, 0.85, 0.76]}
    >>> ms.win_tie_loss(scores, metric="mcc")[["method_a", "method_b", "test", "wins", "ties", "losses"]]
      method_a method_b   test  wins  ties  losses
    0        A        B  means     2     1       0
    """
    return compare(results, **options).win_tie_loss


@spelled_out(Options, ReadOptions)
def leaderboard(results: Sources, **options: Unpack[CompareKeywords]) -> pd.DataFrame:
    """Rate many methods over many datasets, and mark those that no other beats on both score and time.

    On each resample every method meets every other, and each dataset weighs the same. A tie counts half. A failed or
    imputed run, and a dataset that a method lacks, lose to every score. Elo is the Bradley–Terry (1952) fit of

        P(a beats b) = 1 / (1 + 10^((elo_b − elo_a) / 400))

    with a mean of 1000. The figures describe, and decide nothing. `compare` says whether a method is better.

    Parameters
    ----------
    results : Results, path, list of paths, DataFrame or dict
        The scores of 2 to 200 methods, in any form that `read_results` takes.
    **options
        The keywords of `compare`, such as `metric`, `direction` and `alpha`.

    Returns
    -------
    DataFrame
        A row for each `method`, the highest `elo` first. `win_rate` is the share of its meetings that it won. `score`
        is its mean where each resample's best method gets 1 and the worst 0, and `iqm` the mean of that over the
        middle half of the datasets. Each of these four has an interval, such as `elo_low` to `elo_high`, from 1,000
        bootstrap draws of whole sources; it is NaN with under five sources. `missing` is the share of its runs that
        failed or are lacking. `time` is the geometric mean of the file's first time, and `frontier` says that no other
        method is as good and as fast, and ahead on one of the two.

    Examples
    --------
    A wins three datasets of four, and odds of 3 to 1 are a lead of 400 · log₁₀ 3 = 191.

    >>> import mccstats as ms
    >>> scores = {"dataset": ["ecoli", "glass", "pima", "yeast"], "A": [0.9, 0.8, 0.5, 0.7], "B": [0.8, 0.7, 0.6, 0.6]}
    >>> ms.leaderboard(scores, metric="mcc")[["method", "elo", "win_rate"]].round({"elo": 0})
      method     elo  win_rate
    0      A  1095.0      0.75
    1      B   905.0      0.25
    """
    reading: dict[str, Any] = dict(options)
    settings = Options(**{own.name: reading.pop(own.name) for own in fields(Options) if own.name in reading})
    a = untested_analysis(read_results(results, metric=settings.metric, **reading), settings)
    if not a.rated:
        raise InputError(
            f"A leaderboard needs 2 to {MOST_RATED} methods, but {a.results.name} has {len(a.methods):,}. "
            "Add a method, or choose fewer with include=."
        )
    return a.leaderboard


@spelled_out(Options, ReadOptions)
def bin_by_imbalance(results: Sources, **options: Unpack[CompareKeywords]) -> pd.DataFrame:
    """Give each method's mean score in each bin of the imbalance ratio, to show how it fares as a class gets rarer.

    A dataset's imbalance ratio is the size of its largest class over that of its smallest. A bin holds the ratios
    from `ir_low` up to, but not including, `ir_high`. Only datasets that every method has are counted.

    Parameters
    ----------
    results : Results, path, list of paths, DataFrame or dict
        The scores. The ratios come from their column `imbalance_ratio`, or from a table given as `datasets`.
    **options
        The keywords of `compare`. `ir_bins` has the bins' lower edges; by default 1, 3, 9, 20 and 50.

    Returns
    -------
    DataFrame
        A row for each bin and method, with the `mean`, its interval from `conf_low` to `conf_high`, and the
        `mean_rank`. `enough` says whether the bin has the five sources of data that a conclusion needs.

    Examples
    --------
    >>> import mccstats as ms
    >>> scores = {
    ...     "dataset": ["ecoli", "glass", "iris", "pima", "wine", "yeast"],
    ...     "imbalance_ratio": [2, 4, 8, 16, 32, 64],
    ...     "A": [0.91, 0.85, 0.80, 0.74, 0.69, 0.62],
    ...     "B": [0.90, 0.82, 0.76, 0.67, 0.61, 0.50],
    ... }
    >>> bins = ms.bin_by_imbalance(scores, metric="mcc", ir_bins=[1, 9])
    >>> bins[["ir_low", "method", "n_datasets", "mean"]].round(3)
       ir_low method  n_datasets   mean
    0     1.0      A           3  0.853
    1     1.0      B           3  0.827
    2     9.0      A           3  0.683
    3     9.0      B           3  0.593
    """
    comparison = compare(results, **options)
    if np.isnan(comparison.datasets["imbalance_ratio"]).all():
        raise InputError(
            f"{comparison.results.name} has no imbalance ratios. Add an 'imbalance_ratio' column, or pass datasets=."
        )
    return comparison.by_imbalance
