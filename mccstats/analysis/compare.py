"""`compare`, and the shortcuts to three of its tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mccstats.analysis import across_datasets, across_metrics, imbalance, predictions
from mccstats.analysis.caveats import check_agreement, check_assumptions, check_reach
from mccstats.analysis.checks import FAULT, Check, by_severity, checks_table
from mccstats.analysis.comparison import Comparison
from mccstats.analysis.copies import check_copies
from mccstats.analysis.design import Design, find_design
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.fairness import check_fairness
from mccstats.analysis.findings import findings, headline
from mccstats.analysis.further import check_further, further_table, requested
from mccstats.analysis.gaps import check_gaps
from mccstats.analysis.grid import make_grid
from mccstats.analysis.options import bin_edges, check_alpha, check_sizes, choose_metrics
from mccstats.analysis.pairs import MAX_METHODS_ALL_PAIRS, choose_pairs
from mccstats.analysis.per_dataset import per_dataset_table, run_dataset_tests, win_tie_loss_table
from mccstats.analysis.ranges import check_ranges
from mccstats.analysis.scale import default_rope
from mccstats.analysis.scores import make_scores, ranking_table, summary_table
from mccstats.analysis.stated import check_stated
from mccstats.analysis.workings import Workings
from mccstats.errors import InputError
from mccstats.results.dataset_facts import per_dataset
from mccstats.results.options import Assignments, Names
from mccstats.results.read import Sources, read_results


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
    **reading: Any,
) -> Comparison:
    """Compare the methods in `results`: a `Results`, or anything that `read_results` takes.

    - `metric`: the main metric; MCC where there is one.
    - `reference`: compare this method with each other one, in place of all pairs.
    - `alpha`: the significance level of every test; intervals have the level 1 − alpha.
    - `ir_bins`: the lower edges of the imbalance bins, such as `[1, 9, 20]`.
    - `design`: "cv", "cv:10", "holdout:0.3" or "fixed-split".
    - `direction`: "higher" or "lower" for the main metric, or a mapping such as `{"cost": "lower"}`.
    - `rope`: differences up to this size count as practically none; 0.01 for a metric that ends at 1.
    - `detect`: the difference for which undecided pairs get a number of datasets; by default the rope.
    - `also`: further tests and adjustments, such as `["nemenyi", "hommel"]` or "all". They change no finding.

    Other keywords go to `read_results`.
    """
    check_alpha(alpha)
    check_sizes(rope, detect)
    edges, asked = bin_edges(ir_bins), requested(also or ())
    results = read_results(results, metric=metric, **reading)
    metrics = choose_metrics(results, metric, direction)
    grid = make_grid(results)
    all_scores = [make_scores(grid, one) for one in metrics]
    scores = all_scores[0]
    splits = find_design(grid, design, scores.resampled)
    test_set = predictions.shared_test_set(results, scores)
    most = predictions.MAX_METHODS_RESAMPLED if test_set else MAX_METHODS_ALL_PAIRS
    pairs = choose_pairs(scores, reference, grid.shape[2] * grid.shape[3], results.methods, most)
    ratios = per_dataset(results, "imbalance_ratio").to_numpy(dtype=float)
    within = run_dataset_tests(grid, scores, pairs, splits, alpha)
    if test_set:
        splits = Design("test-set", f"predictions for one test set of {test_set.truth.size:,} rows", splits.ratio)
        batches = predictions.run_tests(test_set, scores, pairs, alpha)
    else:
        batches = across_datasets.pair_tests(scores, within, alpha)
    ranking, test = ranking_table(scores), next(iter(batches), None)
    pairwise = across_datasets.pairwise_table(batches, scores, pairs, alpha)
    given = {
        "reference": pairs.reference,
        "design": design,
        "direction": direction,
        "rope": rope,
        "detect": detect,
        "also": also,
    }
    rope = default_rope(scores.metric, scores.mean) if rope is None else rope
    evidence = Evidence(
        results=results,
        metrics=tuple(metrics),
        alpha=alpha,
        reference=pairs.reference,
        design=splits,
        test=test,
        family_size=len(pairs) + pairs.unseen,
        rope=rope,
        detect=detect or rope,
        workings=Workings(grid, all_scores, pairs, within.a.T, within.b.T),
        options=results.options
        | {"metric": metrics[0].name, "alpha": alpha, "ir_bins": list(edges)}
        | {name: value for name, value in given.items() if value or value == 0},
        datasets=pd.DataFrame(
            {
                "dataset": scores.datasets,
                "imbalance_ratio": ratios,
                "group": per_dataset(results, "group").to_numpy(),
                "test_train_ratio": splits.ratio,
                "complete": scores.complete,
            }
        ),
        summary=summary_table(scores),
        ranking=ranking,
        per_dataset=per_dataset_table(within, scores, pairs),
        win_tie_loss=win_tie_loss_table(within, scores, pairs, alpha),
        omnibus=across_datasets.omnibus_table(scores),
        pairwise=pairwise,
        groups=across_datasets.undecided_groups(ranking, pairwise[pairwise["test"] == test]),
        by_imbalance=imbalance.bins_table(scores, ratios, edges, alpha),
        imbalance_windows=imbalance.windows_table(scores, ratios, alpha),
        imbalance_trend=imbalance.trend_table(scores, ratios, pairs, within, alpha),
        by_metric=across_metrics.stacked_by_metric(all_scores, ranking_table),
        metric_agreement=across_metrics.agreement_table(all_scores),
        winners=across_metrics.winners_table(all_scores),
    )
    return _conclude(evidence, further_table(evidence, asked))


def _conclude(e: Evidence, further: pd.DataFrame) -> Comparison:
    of_input = [*check_ranges(e.results.frame, e.metrics), *check_stated(e), *check_copies(e), *check_fairness(e)]
    of_input += check_gaps(e)
    found = by_severity(
        [*check_assumptions(e), *of_input, *check_reach(e), *check_agreement(e), *check_further(e, further)]
    )
    return Comparison(
        **{name: getattr(e, name) for name in Evidence.__annotations__},
        headline=headline(e),
        findings=tuple(findings(e)),
        limits=tuple(_limit(check) for check in found if check.severity != "note"),
        checks=checks_table(found),
        input_checks=tuple(by_severity(of_input)),
        further=further,
    )


def _limit(check: Check) -> str:
    return FAULT + check.message if check.severity == "fault" else check.message


def check(results: Sources, **options: Any) -> pd.DataFrame:
    """The rows of `Comparison.checks` that are about the input itself. Takes what `compare` takes."""
    return checks_table(compare(results, **options).input_checks)


def win_tie_loss(results: Sources, **options: Any) -> pd.DataFrame:
    """Each pair's wins, ties and losses over the datasets. Takes what `compare` takes."""
    return compare(results, **options).win_tie_loss


def bin_by_imbalance(results: Sources, **options: Any) -> pd.DataFrame:
    """Each method's mean in each bin of the imbalance ratio. Takes what `compare` takes."""
    comparison = compare(results, **options)
    if np.isnan(comparison.datasets["imbalance_ratio"]).all():
        raise InputError(
            f"{comparison.results.name} has no imbalance ratios. Add an 'imbalance_ratio' column, or pass datasets=."
        )
    return comparison.by_imbalance
