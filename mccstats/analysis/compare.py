"""`compare`, and the shortcuts to two of its tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mccstats.analysis import across_datasets, across_metrics, imbalance
from mccstats.analysis.caveats import check_agreement, check_assumptions, check_reach
from mccstats.analysis.checks import SEVERITIES, checks_table
from mccstats.analysis.comparison import Comparison
from mccstats.analysis.design import find_design
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.findings import findings, headline
from mccstats.analysis.gaps import check_gaps
from mccstats.analysis.grid import make_grid
from mccstats.analysis.options import bin_edges, check_alpha, choose_metrics
from mccstats.analysis.pairs import choose_pairs
from mccstats.analysis.per_dataset import per_dataset_table, run_dataset_tests, win_tie_loss_table
from mccstats.analysis.scores import make_scores, ranking_table, summary_table
from mccstats.errors import InputError
from mccstats.results.dataset_facts import per_dataset
from mccstats.results.options import Assignments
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
    **reading: Any,
) -> Comparison:
    """Compare the methods in `results`: a `Results`, or anything that `read_results` takes.

    - `metric`: the main metric; MCC where there is one.
    - `reference`: compare this method with each other one, in place of all pairs.
    - `alpha`: the significance level of every test; intervals have the level 1 − alpha.
    - `ir_bins`: the lower edges of the imbalance bins, such as `[1, 9, 20]`.
    - `design`: "cv", "cv:10", "holdout:0.3" or "fixed-split".
    - `direction`: "higher" or "lower" for the main metric, or a mapping such as `{"cost": "lower"}`.

    Other keywords go to `read_results`.
    """
    check_alpha(alpha)
    edges = bin_edges(ir_bins)
    results = read_results(results, metric=metric, **reading)
    metrics = choose_metrics(results, metric, direction)
    grid = make_grid(results)
    all_scores = [make_scores(grid, one) for one in metrics]
    scores = all_scores[0]
    splits = find_design(grid, design, scores.resampled)
    pairs = choose_pairs(scores, reference, grid.shape[2] * grid.shape[3], results.methods)
    ratios = per_dataset(results, "imbalance_ratio").to_numpy(dtype=float)
    within = run_dataset_tests(grid, scores, pairs, splits, alpha)
    ranking, test = ranking_table(scores), across_datasets.deciding_test(scores)
    pairwise = across_datasets.pairwise_table(scores, pairs, within, alpha)
    given = {"reference": pairs.reference, "design": design, "direction": direction}
    evidence = Evidence(
        results=results,
        metrics=tuple(metrics),
        alpha=alpha,
        reference=pairs.reference,
        design=splits,
        test=test,
        family_size=len(pairs) + pairs.unseen,
        options=results.options
        | {"metric": metrics[0].name, "alpha": alpha, "ir_bins": list(edges)}
        | {name: value for name, value in given.items() if value},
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
        by_metric=across_metrics.by_metric_table(all_scores),
        metric_agreement=across_metrics.agreement_table(all_scores),
        winners=across_metrics.winners_table(all_scores),
    )
    found = [*check_assumptions(evidence), *check_gaps(evidence, scores, grid), *check_reach(evidence)]
    found = sorted([*found, *check_agreement(evidence)], key=lambda check: SEVERITIES.index(check.severity))
    return Comparison(
        **{name: getattr(evidence, name) for name in Evidence.__annotations__},
        headline=headline(evidence),
        findings=tuple(findings(evidence)),
        limits=tuple(check.message for check in found if check.severity != "note"),
        checks=checks_table(found),
    )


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
