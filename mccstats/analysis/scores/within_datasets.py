"""The tests within each dataset, on its resamples or its test rows, and the win/tie/loss counts."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mccstats.analysis.scores.design import Design, Kind, summarised_runs, test_sets_in_order
from mccstats.analysis.scores.grid import Grid
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.pairs import OUTCOMES, UNTESTED, Pairs, outcome_codes, significance_codes
from mccstats.analysis.scores.row_variance import can_score_rows, known_errors, row_scores, unpaired_differences
from mccstats.arrays import Floats, Ints
from mccstats.display.numbers import rounding_of
from mccstats.stats.moments import Moments, count_and_mean, divide, moments
from mccstats.stats.pooled import Estimates, paired_estimates, unpaired_estimates
from mccstats.stats.result import Batch
from mccstats.stats.ties import differences, snap
from mccstats.stats.ttest import standardised

_BLOCK = 2**16  # differences at a time, to stay in the processor's cache


@dataclass(frozen=True)
class DatasetTests:
    """Test → results and outcomes, as arrays of datasets × pairs.

    `a` and `b` are the pair's means, moved so that a − b is the difference on the resamples that both have.
    The test to rely on is called "corrected", whatever the design, and `estimates` are its own.
    """

    a: Floats
    b: Floats
    batches: dict[str, Batch]
    outcomes: dict[str, Ints]
    estimates: Estimates | None = None


def run_dataset_tests(grid: Grid, scores: Scores, pairs: Pairs, design: Design, alpha: float) -> DatasetTests:
    sign, a, b = scores.metric.sign, scores.mean[:, pairs.a], scores.mean[:, pairs.b]
    if scores.resampled and design.resampled:
        estimates, batches = _of_resamples(grid, scores, pairs, design, 1 - alpha)
        shared = batches["corrected"].n
        uneven = (shared > 0) & ((shared != scores.n[:, pairs.a]) | (shared != scores.n[:, pairs.b]))
        b = np.where(uneven, a - estimates.difference, b)
    elif (found := _of_test_rows(grid, scores, pairs, design)) is not None:
        estimates = found
        n = np.where(np.isnan(found.error), 0, np.nan_to_num(design.test_rows, nan=1)[:, None])
        batches = {"corrected": replace(found.test(n, 1 - alpha), effect_size=np.full_like(found.error, np.nan))}
    elif design.summarised and (runs := summarised_runs(grid, scores.metric.name)) is not None:
        estimates, batches = _of_summaries(grid, scores, pairs, runs[:, scores.columns], design, 1 - alpha)
    else:
        gap, outcome = _by_means(a, b, sign)
        none = np.full_like(gap, np.nan)
        batch = Batch(gap, none, none, none, none, none, none, 1.0 * ~np.isnan(gap))
        return DatasetTests(a, b, {"means": batch}, {"means": outcome})
    outcomes = {test: significance_codes(t.p_value, alpha, sign * t.estimate) for test, t in batches.items()}
    return DatasetTests(a, b, batches, outcomes | {"means": _by_means(a, b, sign)[1]}, estimates)


def _of_test_rows(grid: Grid, scores: Scores, pairs: Pairs, design: Design) -> Estimates | None:
    if design.kind is Kind.TEST_SET and can_score_rows(grid.results.test_sets, scores.metric):
        each = (row_scores(own, scores.metric, list(scores.methods)) for own in test_sets_in_order(grid.results))
        return Estimates.stacked([own.differences(pairs.a, pairs.b) for own in each])
    if design.kind is not Kind.ERRORS or (errors := known_errors(grid, scores.metric, design.test_rows)) is None:
        return None
    summarised = summarised_runs(grid, scores.metric.name) if design.summarised else None
    runs = scores.n if summarised is None else np.nan_to_num(summarised[:, scores.columns], nan=1)
    seeds = np.where(runs > 1, np.nan_to_num(divide(scores.sd**2, runs)), 0), runs
    rounding = 0.0 if scores.resampled else rounding_of(scores.mean)
    return unpaired_differences(scores.mean, errors[:, scores.columns], seeds, pairs.a, pairs.b, rounding)


def _of_resamples(
    grid: Grid, scores: Scores, pairs: Pairs, design: Design, level: float
) -> tuple[Estimates, dict[str, Batch]]:
    resamples, records = _difference_moments(grid, scores, pairs)
    noise = np.maximum(scores.noise[:, pairs.a], scores.noise[:, pairs.b])
    estimates, n = paired_estimates(resamples, noise, design.ratio[:, None]), resamples.n
    effect = standardised(estimates.difference, snap(resamples.sd, noise))
    if design.kind is Kind.FIXED_SPLIT:  # reruns are independent, so those that are not all shared get Welch's test
        a, b = _sides(scores.n, scores, pairs)
        unshared, welch = n < np.maximum(a.n, b.n), unpaired_estimates(a, b, 0.0)
        estimates = Estimates(*np.where(unshared, list(vars(welch).values()), list(vars(estimates).values())))
        n = np.where(unshared, np.minimum(a.n, b.n), n)
        effect = np.where(unshared, standardised(welch.difference, np.hypot(a.sd, b.sd)), effect)
    classic = paired_estimates(records, noise, 0.0)
    plain_effect = standardised(classic.difference, snap(records.sd, noise))
    return estimates, {
        "corrected": replace(estimates.test(n, level), effect_size=effect),
        "classic": replace(classic.test(records.n, level), effect_size=plain_effect),
    }


def _sides(runs: Floats, scores: Scores, pairs: Pairs) -> tuple[Moments, Moments]:
    a, b = (Moments(runs[:, side], scores.mean[:, side], scores.sd[:, side]) for side in (pairs.a, pairs.b))
    return a, b


def _of_summaries(
    grid: Grid, scores: Scores, pairs: Pairs, runs: Floats, design: Design, level: float
) -> tuple[Estimates, dict[str, Batch]]:
    def rounding(values: Floats) -> Floats:
        """Datasets with their own units have their own decimals."""
        return np.array([[rounding_of(row)] for row in (values if scores.ratio_scale else [values])])

    (a, b), sd_slack = _sides(runs, scores, pairs), rounding(scores.sd)
    if "sd_rounding" in grid.results.frame:
        sd_slack = np.fmax(sd_slack, np.fmax.reduce(grid.flat("sd_rounding"), axis=(1, 2))[:, None])
    estimates = unpaired_estimates(a, b, design.ratio[:, None], rounding(scores.mean), sd_slack)
    batch = estimates.test(np.nan_to_num(np.minimum(a.n, b.n)), level)
    return estimates, {"corrected": replace(batch, effect_size=standardised(batch.estimate, np.hypot(a.sd, b.sd)))}


def _by_means(a: Floats, b: Floats, sign: int) -> tuple[Floats, Ints]:
    gap = differences(a.reshape(-1, 1), b.reshape(-1, 1))[0].reshape(a.shape)
    return gap, outcome_codes(~np.isnan(gap), gap != 0, sign * gap)


def _difference_moments(grid: Grid, scores: Scores, pairs: Pairs) -> tuple[Moments, Moments]:
    """Of a − b over the resamples, and over the trial records: repeat means where there are repeats of folds."""
    n_datasets, n_methods, n_repeats, n_folds = grid.shape
    values = grid.flat(scores.metric.name).reshape(n_datasets * n_methods, -1)
    first = np.arange(n_datasets)[:, None] * n_methods
    a, b = ((first + scores.columns[side]).ravel() for side in (pairs.a, pairs.b))
    nested = (grid.n_repeats > 1) & (grid.n_folds > 1)
    fields: Floats = np.full((2, 3, a.size), np.nan)
    step = max(_BLOCK // values.shape[1], 1)
    for start in range(0, a.size, step):
        block = slice(start, start + step)
        d = values.take(a[block], axis=0)
        d -= values.take(b[block], axis=0)
        fields[0, :, block] = list(vars(moments(d)).values())
        if nested.any():
            repeat_means = count_and_mean(d.reshape(-1, n_repeats, n_folds))[1]
            fields[1, :, block] = list(vars(moments(repeat_means)).values())
    resamples, repeats = fields.reshape(2, 3, n_datasets, len(pairs))
    return Moments(*resamples), Moments(*np.where(nested[:, None], repeats, resamples))


def per_dataset_table(tests: DatasetTests, scores: Scores, pairs: Pairs) -> pd.DataFrame:
    """A row for each test, dataset and pair that both methods have scores on."""
    dataset, pair = np.nonzero(tests.outcomes["means"] != UNTESTED)
    cells, names = dataset * len(pairs) + pair, list(tests.batches)
    results = [batch.columns() for batch in tests.batches.values()]
    dataset, pair = np.tile(dataset, len(names)), np.tile(pair, len(names))
    return pd.DataFrame(
        {
            "dataset": scores.datasets[dataset],
            "method_a": scores.methods[pairs.a[pair]],
            "method_b": scores.methods[pairs.b[pair]],
            "test": pd.Index(names).repeat(cells.size),
            **{column: np.concatenate([result[column][cells] for result in results]) for column in results[0]},
            "outcome": OUTCOMES[np.concatenate([tests.outcomes[name].ravel()[cells] for name in names])],
        },
        copy=False,
    )


def win_tie_loss_table(tests: DatasetTests, scores: Scores, pairs: Pairs, alpha: float) -> pd.DataFrame:
    """`chance_wins` is what two equal methods would give: α/2 of the datasets for a test that keeps its level."""
    codes = np.hstack(list(tests.outcomes.values()))
    wins, ties, losses, untested = ((codes == code).sum(axis=0) for code in range(len(OUTCOMES)))
    test = pd.Index(list(tests.outcomes)).repeat(len(pairs))
    return pd.DataFrame(
        {
            **pairs.names(scores.methods, len(tests.outcomes)),
            "test": test,
            "wins": wins,
            "ties": ties,
            "losses": losses,
            "untested": untested,
            "chance_wins": np.where(test == "means", (wins + losses) / 2, (wins + ties + losses) * alpha / 2),
        }
    )
