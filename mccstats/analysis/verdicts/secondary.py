"""The questions beside the main one: trends with imbalance, the levels of a factor, subgroups and interactions.

All of them are one family for Holm's method, and each is tested in one scope: the widest that could decide anything.
"""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from mccstats.analysis.procedures.base import Scope
from mccstats.analysis.procedures.multiplicity import Tested, agreeing, tidy_rows
from mccstats.analysis.procedures.new_rows import named_test
from mccstats.analysis.scores.design import test_sets_in_order
from mccstats.analysis.scores.grid import Grid, make_grid
from mccstats.analysis.scores.means import make_scores
from mccstats.analysis.scores.paired import PairedScores
from mccstats.analysis.scores.pairs import MAX_PAIR_CELLS
from mccstats.analysis.scores.row_variance import row_scores
from mccstats.analysis.verdicts.trend import trend_batch, trend_table
from mccstats.analysis.verdicts.widest_claim import widest_claims
from mccstats.arrays import Floats, Ints
from mccstats.display.words import natural_order
from mccstats.limits import within
from mccstats.metrics.catalog import Metric
from mccstats.results import KEYS
from mccstats.stats.pooled import Estimates, pool
from mccstats.stats.result import Batch


@dataclass(frozen=True)
class Levels:
    """The `names` of the levels of a second factor, or of the `subgroups` of the test rows.

    `interaction` compares a pair's difference at `level_a` with that at `level_b`; a win means that method a gains
    more at `level_a`.
    """

    names: list[str]
    subgroups: bool
    by_level: pd.DataFrame
    interaction: pd.DataFrame


@dataclass(frozen=True)
class Secondary:
    """`of_trend` has the scores with the rest of the trends' family."""

    trend: pd.DataFrame
    of_trend: PairedScores
    levels: Levels | None


@dataclass(frozen=True)
class _Asked:
    """One test's results for each pair of methods, at each level or each pair of levels, before any adjustment."""

    batch: Batch
    test: str
    scope: str


def ask_secondary(paired: PairedScores) -> Secondary:
    names, trend = level_names(paired), trend_batch(paired)
    if len(names) < 2 or not len(paired.pairs):
        alone = replace(paired, secondary=np.empty(0))
        return Secondary(trend_table(alone, trend), alone, None)
    first, second = np.array(list(combinations(range(len(names)), 2))).T
    most = MAX_PAIR_CELLS // len(paired.scores.datasets)
    within(len(paired.pairs) * first.size, most, "comparisons of levels", "--within", "Use --reference, or --where.")
    subgroups = not paired.grid.results.levels
    at_each, between = (_of_subgroups if subgroups else _of_factor)(paired, names, first, second)
    p_at_each, p_between = at_each.batch.p_value, between.batch.p_value
    contrasts = pd.DataFrame({"level_a": np.array(names)[first], "level_b": np.array(names)[second]})
    by_level = _rows(paired, at_each, pd.DataFrame({"level": names}), np.append(p_between, trend.p_value))
    interaction = _rows(paired, between, contrasts, np.append(p_at_each, trend.p_value))
    of_trend = replace(paired, secondary=np.append(p_at_each, p_between))
    return Secondary(trend_table(of_trend, trend), of_trend, Levels(names, subgroups, by_level, interaction))


def level_names(paired: PairedScores) -> list[str]:
    results = paired.grid.results
    subgroups = {name for own in results.test_sets if own.subgroups is not None for name in pd.unique(own.subgroups)}
    return list(results.levels) or sorted(subgroups, key=natural_order)


def _rows(paired: PairedScores, asked: _Asked, levels: pd.DataFrame, others: Floats) -> pd.DataFrame:
    """Make a row for each pair and each of the `levels`, adjusted together with the `others` of the family."""
    pairs, n = paired.pairs, len(levels)
    pairs = replace(pairs, a=pairs.a.repeat(n), b=pairs.b.repeat(n), unseen=pairs.unseen * n)
    tested = Tested.of(replace(paired, pairs=pairs, secondary=others), asked.test, asked.batch, asked.scope)
    rows = agreeing(tidy_rows([tested], paired.scores, pairs))
    labels = pd.concat([levels] * len(paired.pairs), ignore_index=True)
    return pd.concat([rows.iloc[:, :2], labels, rows.iloc[:, 2:]], axis="columns")


def _of_subgroups(paired: PairedScores, names: list[str], first: Ints, second: Ints) -> tuple[_Asked, _Asked]:
    """Score each subgroup's rows on their own, and pool the test sets as the main test does."""
    scores, pairs, at_each, between = paired.scores, paired.pairs, [], []
    for place, test_set in enumerate(test_sets_in_order(paired.grid.results)):
        subgroups = (np.flatnonzero(test_set.subgroups == name) for name in names)
        each = [row_scores(test_set, scores.metric, list(scores.methods), rows) for rows in subgroups]
        if scale := scores.ratio_scale:
            each = [own.as_logs(replace(scale, floor=scale.floor[place])) for own in each]
        at_each.append(Estimates.stacked([own.differences(pairs.a, pairs.b) for own in each], axis=1))
        changes = (each[i] - each[j] for i, j in zip(first, second, strict=True))
        between.append(Estimates.stacked([own.differences(pairs.a, pairs.b) for own in changes], axis=1))

    def pooled(by_dataset: list[Estimates]) -> _Asked:
        stacked = Estimates.stacked(by_dataset, axis=2)
        flat = Estimates(*(field.reshape(-1, len(by_dataset)) for field in vars(stacked).values()))
        n = np.count_nonzero(~np.isnan(flat.error), axis=1).astype(float)
        batch = pool(flat, paired.sample.sources).test(n, 1 - paired.alpha)
        return _Asked(batch, named_test(paired).key, Scope.TEST_SET)

    return pooled(at_each), pooled(between)


def _of_factor(paired: PairedScores, names: list[str], first: Ints, second: Ints) -> tuple[_Asked, _Asked]:
    pairs, n, metric, grid = paired.pairs, len(names), paired.scores.metric, _crossed(paired)
    a, b = ((side[:, None] * n + np.arange(n)).ravel() for side in (pairs.a, pairs.b))
    start = np.arange(len(pairs))[:, None] * n
    gains, plain = _gains(paired, grid, a, b), replace(metric, in_units=False)
    one, other = (start + first).ravel(), (start + second).ravel()
    at_each = _asked(replace(paired, secondary=np.ones(one.size)), grid, metric, a, b)
    return at_each, _asked(replace(paired, secondary=np.ones(a.size)), gains, plain, one, other)


def _asked(paired: PairedScores, grid: Grid, metric: Metric, a: Ints, b: Ints) -> _Asked:
    """Test the given pairs of numbered methods. Those without scores are untested."""
    scores = make_scores(grid, metric, paired.design)
    a, b = (pd.Index(scores.columns).get_indexer(pd.Index(side)) for side in (a, b))
    there, fields = (a >= 0) & (b >= 0), np.full((len(Batch.__annotations__), a.size), np.nan)
    pairs = replace(paired.pairs, a=a[there], b=b[there])
    procedure = widest_claims(replace(paired, grid=grid, scores=scores, pairs=pairs)).lead
    if procedure:
        fields[:, there] = [np.ravel(field) for field in vars(procedure.results[procedure.test]).values()]
    batch = Batch(*fields)
    batch = replace(batch, n=np.nan_to_num(batch.n))
    return _Asked(batch, procedure.test.key, procedure.scope) if procedure else _Asked(batch, "", Scope.THESE_DATASETS)


def _numbered(codes: Ints, n: int) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(codes, pd.RangeIndex(n).astype(str))


def _crossed(paired: PairedScores) -> Grid:
    """Each method at each level as a method of its own, numbered level by level within method."""
    results, methods = paired.grid.results, paired.scores.methods
    frame = pd.concat([level.frame for level in results.levels.values()], ignore_index=True)
    level = np.arange(len(results.levels)).repeat([len(level.frame) for level in results.levels.values()])
    method = methods.get_indexer(pd.Index(frame["method"]))
    frame = frame.assign(**{key: frame[key].astype("category") for key in KEYS if key in frame})
    frame["dataset"] = frame["dataset"].cat.set_categories(results.datasets)
    codes = np.where(method < 0, -1, method * len(results.levels) + level)
    frame["method"] = _numbered(codes, len(methods) * len(results.levels))
    return make_grid(replace(results, frame=frame[(method >= 0) & frame["dataset"].notna()]))


def _gains(paired: PairedScores, crossed: Grid, a: Ints, b: Ints) -> Grid:
    """Each pair's difference at each level as a method of its own."""
    name, scale = paired.scores.metric.name, paired.scores.ratio_scale
    values: Floats = crossed.flat(name)
    if scale:
        values = scale.logs(values.reshape(len(values), -1)).reshape(values.shape)
    gains = values[:, a] - values[:, b]
    places = np.flatnonzero(~np.isnan(gains))
    dataset, method, _ = np.unravel_index(places, gains.shape)
    datasets = pd.Categorical.from_codes(dataset, paired.scores.datasets)
    frame = pd.DataFrame({"dataset": datasets, "method": _numbered(method, a.size), name: gains.ravel()[places]})
    shape = (len(gains), a.size, *crossed.shape[2:])
    return replace(crossed, results=replace(crossed.results, frame=frame), shape=shape, places=places)
