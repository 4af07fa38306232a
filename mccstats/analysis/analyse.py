"""From results and options to an `Analysis`."""

from dataclasses import replace
from typing import TypeVar

import pandas as pd

from mccstats.analysis import across_metrics, imbalance
from mccstats.analysis.class_sizes import class_sizes_of
from mccstats.analysis.conclusions import Analysis
from mccstats.analysis.contest import Contest
from mccstats.analysis.design import Design, Kind, find_design
from mccstats.analysis.grid import Grid, make_grid
from mccstats.analysis.judgement import judge
from mccstats.analysis.levels import find_levels
from mccstats.analysis.omnibus import omnibus_table
from mccstats.analysis.options import Options, choose_metrics
from mccstats.analysis.pairs import MAX_METHODS_ALL_PAIRS, choose_pairs
from mccstats.analysis.percent_scale import default_rope
from mccstats.analysis.procedures.choice import choose_procedures
from mccstats.analysis.repeats import surplus_rows
from mccstats.analysis.requested_tests import run_requested
from mccstats.analysis.scores import Scores, make_scores, ranking_table, summary_table
from mccstats.analysis.sources import find_sources
from mccstats.analysis.test_rows import shared_test_set
from mccstats.analysis.verdicts import undecided_groups
from mccstats.analysis.within_datasets import per_dataset_table, win_tie_loss_table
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
        by_imbalance=imbalance.bins_table(contest, options.edges),
        imbalance_windows=imbalance.windows_table(contest),
        imbalance_trend=imbalance.trend_table(contest),
        by_metric=across_metrics.stacked_by_metric(all_scores, ranking_table),
        metric_agreement=across_metrics.agreement_table(all_scores),
        winners=across_metrics.winners_table(all_scores),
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
