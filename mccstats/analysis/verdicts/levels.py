"""A second factor: each pair's verdict at each level, and whether the levels differ in it."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from mccstats.analysis.scores.grid import Grid, make_grid
from mccstats.analysis.scores.means import make_scores
from mccstats.analysis.scores.paired import PairedScores
from mccstats.analysis.scores.pairs import MAX_PAIR_CELLS
from mccstats.analysis.verdicts.widest_claim import widest_claims
from mccstats.arrays import Floats, Ints
from mccstats.limits import within
from mccstats.metrics.catalog import Metric
from mccstats.results.keys import KEYS


@dataclass(frozen=True)
class Levels:
    """Each table is one family for Holm's method in each scope.

    `interaction` compares a pair's difference at `level_a` with that at `level_b`; a win means that method a gains
    more at `level_a`.
    """

    by_level: pd.DataFrame
    interaction: pd.DataFrame


def find_levels(paired: PairedScores) -> Levels | None:
    levels, pairs = np.array(list(paired.grid.results.levels)), paired.pairs
    if not levels.size or not len(pairs):
        return None
    first, second = np.array(list(combinations(range(levels.size), 2))).T
    most = MAX_PAIR_CELLS // len(paired.scores.datasets)
    within(len(pairs) * first.size, most, "comparisons of levels", "--within", "Use --reference, or --where.")
    names, grid, metric = pd.DataFrame(pairs.names(paired.scores.methods)), _crossed(paired), paired.scores.metric
    a, b = ((side[:, None] * levels.size + np.arange(levels.size)).ravel() for side in (pairs.a, pairs.b))
    start = np.arange(len(pairs))[:, None] * levels.size
    gains, plain = _gains(paired, grid, a, b), replace(metric, in_units=False)
    by_level = _verdicts(paired, grid, metric, a, b)
    interaction = _verdicts(paired, gains, plain, (start + first).ravel(), (start + second).ravel())
    contrasts = pd.DataFrame({"level_a": levels[first], "level_b": levels[second]})
    return Levels(
        names.merge(pd.DataFrame({"level": levels}), how="cross").join(by_level),
        names.merge(contrasts, how="cross").join(interaction),
    )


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


def _verdicts(paired: PairedScores, grid: Grid, metric: Metric, a: Ints, b: Ints) -> pd.DataFrame:
    """Of the given pairs of numbered methods. Those without scores are untested."""
    scores = make_scores(grid, metric, paired.design)
    a, b = (pd.Index(scores.columns).get_indexer(pd.Index(side)) for side in (a, b))
    there = (a >= 0) & (b >= 0)
    pairs = replace(paired.pairs, a=a[there], b=b[there], unseen=paired.pairs.unseen * (a.size // len(paired.pairs)))
    verdicts = widest_claims(replace(paired, grid=grid, scores=scores, pairs=pairs)).verdicts
    verdicts = verdicts.set_axis(np.flatnonzero(there)[: len(verdicts)]).reindex(range(there.size))
    return verdicts.drop(columns=["method_a", "method_b"]).fillna({"outcome": "untested"})
