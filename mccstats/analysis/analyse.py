"""From results and options to an `Analysis`."""

from dataclasses import replace
from typing import TypeVar

import pandas as pd

from mccstats.analysis.conclusions import Analysis
from mccstats.analysis.options import Options, choose_metrics, class_sizes_of
from mccstats.analysis.procedures.registry import choose_procedures
from mccstats.analysis.scores.design import Design, Kind, find_design
from mccstats.analysis.scores.grid import Grid, make_grid, surplus_rows
from mccstats.analysis.scores.means import Scores, make_scores
from mccstats.analysis.scores.paired import Contest
from mccstats.analysis.scores.pairs import MAX_METHODS_ALL_PAIRS, choose_pairs
from mccstats.analysis.scores.sources import find_sources
from mccstats.analysis.scores.test_rows import shared_test_set
from mccstats.analysis.scores.units import default_rope
from mccstats.analysis.scores.within_datasets import per_dataset_table, win_tie_loss_table
from mccstats.analysis.summaries.imbalance import bins_table, windows_table
from mccstats.analysis.summaries.metrics import agreement_table, stacked_by_metric, winners_table
from mccstats.analysis.summaries.ranks import omnibus_table, ranking_table, summary_table, undecided_groups
from mccstats.analysis.verdicts.levels import find_levels
from mccstats.analysis.verdicts.requested_tests import run_requested
from mccstats.analysis.verdicts.trend import trend_table
from mccstats.analysis.verdicts.widest_claim import judge
from mccstats.results.dataset_facts import per_dataset
from mccstats.results.model import Results

A = TypeVar("A", bound=Analysis)


def analyse(kind: type[A], results: Results, options: Options) -> A:
    """`kind` is `Analysis` or a subclass."""
    grid = make_grid(results)
    metrics = choose_metrics(results, options.metric, options.direction)
    surplus = surplus_rows(grid, metrics[0].name)
    repeated = tuple(results.frame["dataset"][surplus].unique())
    if repeated:
        grid = make_grid(replace(results, frame=results.frame[~surplus]))
    design = replace(find_design(grid, metrics[0].name, options.design), repeated=repeated)
    all_scores = [make_scores(grid, metric, design) for metric in metrics]
    contest = _set_up(grid, all_scores[0], design, options)
    scores, pairs, within, alpha = contest.scores, contest.pairs, contest.within, contest.alpha
    judgement, ranking = judge(contest), ranking_table(scores)
    rope = default_rope(scores.metric, scores.mean) if options.rope is None else options.rope
    return kind(
        contest=contest,
        judgement=judgement,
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
        pairwise=judgement.pairwise,
        groups=undecided_groups(ranking, pairs, judgement.verdicts),
        by_imbalance=bins_table(contest, options.edges),
        imbalance_windows=windows_table(contest),
        imbalance_trend=trend_table(contest),
        by_metric=stacked_by_metric(all_scores, ranking_table),
        metric_agreement=agreement_table(all_scores),
        winners=winners_table(all_scores),
        requested=run_requested(contest, judgement.lead, options.asked),
        levels=find_levels(contest),
        class_sizes=class_sizes_of(options.class_sizes, results.datasets),
    )


def _set_up(grid: Grid, scores: Scores, design: Design, options: Options) -> Contest:
    results = grid.results
    if test_set := shared_test_set(results, scores):
        n_subjects = 0 if test_set.subjects is None else int(test_set.subjects.max()) + 1
        design = replace(design, kind=Kind.TEST_SET, n_rows=test_set.truth.size, n_subjects=n_subjects)
    most = min((chosen.most_methods for chosen in choose_procedures(scores, design)), default=MAX_METHODS_ALL_PAIRS)
    pairs = choose_pairs(scores, options.reference, grid.shape[2] * grid.shape[3], results.methods, most)
    ratios = per_dataset(results, "imbalance_ratio").to_numpy(dtype=float)
    sources = None if options.independent else find_sources(scores.datasets, per_dataset(results, "group"))
    return Contest(grid, scores, pairs, design, options.alpha, ratios, sources, test_set)


def _datasets_table(contest: Contest) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "dataset": contest.scores.datasets,
            "imbalance_ratio": contest.ratios,
            "group": per_dataset(contest.grid.results, "group").to_numpy(),
            "source": contest.unit_names[contest.sample.units],
            "test_train_ratio": contest.design.ratio,
            "complete": contest.scores.complete,
        }
    )
