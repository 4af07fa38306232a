"""From results and options to an `Analysis`."""

from typing import TypeVar

import pandas as pd

from mccstats.analysis import across_metrics, imbalance
from mccstats.analysis.conclusions import Analysis
from mccstats.analysis.contest import Contest
from mccstats.analysis.design import find_design
from mccstats.analysis.grid import Grid, make_grid
from mccstats.analysis.omnibus import omnibus_table
from mccstats.analysis.options import Options, choose_metrics
from mccstats.analysis.pairs import MAX_METHODS_ALL_PAIRS, choose_pairs
from mccstats.analysis.percent_scale import default_rope
from mccstats.analysis.procedures.base import Procedure
from mccstats.analysis.procedures.choice import choose_procedure
from mccstats.analysis.requested_tests import run_requested
from mccstats.analysis.scores import Scores, make_scores, ranking_table, summary_table
from mccstats.analysis.sources import find_sources
from mccstats.analysis.test_rows import shared_test_set
from mccstats.analysis.verdicts import pairwise_table, undecided_groups
from mccstats.analysis.within_datasets import per_dataset_table, win_tie_loss_table
from mccstats.results.dataset_facts import per_dataset
from mccstats.results.model import Results

A = TypeVar("A", bound=Analysis)


def analyse(kind: type[A], results: Results, options: Options) -> A:
    """`kind` is `Analysis` or a subclass."""
    grid = make_grid(results)
    all_scores = [make_scores(grid, metric) for metric in choose_metrics(results, options.metric, options.direction)]
    contest, procedure = _set_up(grid, all_scores[0], options)
    scores, pairs, within, alpha, ratios = contest.scores, contest.pairs, contest.within, contest.alpha, contest.ratios
    batches = {test.key: batch for test, batch in procedure.results.items()} if procedure else {}
    ranking, pairwise = ranking_table(scores), pairwise_table(batches, scores, pairs, alpha)
    rope = default_rope(scores.metric, scores.mean) if options.rope is None else options.rope
    return kind(
        contest=contest,
        procedure=procedure,
        all_scores=all_scores,
        rope=rope,
        detect=options.detect or rope,
        options=results.options | options.recorded(scores.metric.name, pairs.reference),
        datasets=_datasets_table(contest),
        summary=summary_table(scores),
        ranking=ranking,
        per_dataset=per_dataset_table(within, scores, pairs),
        win_tie_loss=win_tie_loss_table(within, scores, pairs, alpha),
        omnibus=omnibus_table(scores),
        pairwise=pairwise,
        groups=undecided_groups(ranking, pairwise[: len(pairs)]),
        by_imbalance=imbalance.bins_table(scores, ratios, options.edges, alpha),
        imbalance_windows=imbalance.windows_table(scores, ratios, alpha),
        imbalance_trend=imbalance.trend_table(scores, ratios, pairs, within, alpha),
        by_metric=across_metrics.stacked_by_metric(all_scores, ranking_table),
        metric_agreement=across_metrics.agreement_table(all_scores),
        winners=across_metrics.winners_table(all_scores),
        requested=run_requested(contest, procedure, options.asked),
    )


def _set_up(grid: Grid, scores: Scores, options: Options) -> tuple[Contest, Procedure | None]:
    results = grid.results
    test_set = shared_test_set(results, scores)
    design = find_design(
        grid, options.design, resampled=scores.resampled, n_test_rows=test_set.truth.size if test_set else 0
    )
    chosen = choose_procedure(scores, design)
    most = chosen.most_methods if chosen else MAX_METHODS_ALL_PAIRS
    pairs = choose_pairs(scores, options.reference, grid.shape[2] * grid.shape[3], results.methods, most)
    ratios = per_dataset(results, "imbalance_ratio").to_numpy(dtype=float)
    sources = find_sources(scores.datasets, per_dataset(results, "group"))
    contest = Contest(grid, scores, pairs, design, options.alpha, ratios, sources, test_set)
    return contest, chosen(contest) if chosen else None


def _datasets_table(contest: Contest) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "dataset": contest.scores.datasets,
            "imbalance_ratio": contest.ratios,
            "group": per_dataset(contest.grid.results, "group").to_numpy(),
            "test_train_ratio": contest.design.ratio,
            "complete": contest.scores.complete,
        }
    )
