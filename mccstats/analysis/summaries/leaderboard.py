"""The leaderboard: Elo, win rate and normalised score with their intervals, and which methods are worth their time.

On each resample, every method meets every other. Each dataset weighs the same, however many resamples it has.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.analysis.scores.means import shared_resamples
from mccstats.analysis.scores.paired import PairedScores
from mccstats.analysis.scores.sources import FEWEST_DATASETS
from mccstats.arrays import Bools, Floats
from mccstats.metrics.catalog import Metric
from mccstats.stats.bradley_terry import elo_ratings
from mccstats.stats.moments import count_and_mean, divide
from mccstats.stats.ties import differences, midranks, noise_at

N_DRAWS = 1_000
MOST_RATED = 200  # methods; each draw solves systems of that size
_WITH_INTERVALS = ("elo", "win_rate", "score", "iqm")
COLUMNS = [
    "method",
    *(name + end for name in _WITH_INTERVALS for end in ("", "_low", "_high")),
    *("missing", "time", "frontier"),
]
_BLOCK = 2**15  # runs at a time, to stay in the processor's cache
_TRIMMED = 4  # the interquartile mean drops one in this many at each end
_DECIMALS = 9  # of a win rate or a log of time; what differs beyond them is float noise


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """The figures of each method, in the order of `paired.scores`. `times` are the metrics that are durations."""

    paired: PairedScores
    times: list[Metric]

    @cached_property
    def _runs(self) -> Floats:
        """The scores as datasets × methods × resamples, turned so that higher is better.

        A run with a row but no score has failed and is −∞, as is each run of a dataset that the method lacks. The
        resamples count that all of a dataset's methods ran, or on one split, that any ran. The others are NaN.
        """
        grid, scores = self.paired.grid, self.paired.scores
        runs = np.full(grid.shape, np.nan)
        runs.reshape(-1)[grid.places] = (scores.metric.sign * grid.results.frame[scores.metric.name]).fillna(-np.inf)
        runs = runs.reshape(*grid.shape[:2], -1)[:, scores.columns]
        ran = ~np.isnan(runs)
        if ran.all():
            return runs
        counted = ran.any(axis=1, keepdims=True)
        if not self.paired.design.one_split:
            counted = counted & shared_resamples(ran)
        return np.where(counted, _without_gaps(runs), np.nan)

    @cached_property
    def _played(self) -> Bools:
        """The datasets on which any method has a score."""
        return np.asarray(self.paired.scores.had.any(axis=1))

    def _by_dataset(self, values: Floats) -> Floats:
        """Average a figure of each run over the resamples that count, which gives datasets × methods."""
        return count_and_mean(np.where(np.isnan(self._runs), np.nan, values))[1][self._played]

    @cached_property
    def win_rates(self) -> Floats:
        """The share of its meetings that each method won on each dataset. A tie counts half."""
        blocks = np.array_split(self._runs, math.ceil(self._runs.size / _BLOCK))
        return self._by_dataset(np.concatenate([_shares_beaten(block) for block in blocks]))

    @cached_property
    def normalised(self) -> Floats:
        """Each method's mean on each dataset, where a resample's best score is 1, and its worst or a failure is 0."""
        lost = np.isinf(self._runs)
        runs = np.where(lost, np.nan, self._runs)
        best, worst = np.fmax.reduce(runs, axis=1, keepdims=True), np.fmin.reduce(runs, axis=1, keepdims=True)
        span = differences(best.swapaxes(1, 2), worst.swapaxes(1, 2))[0].swapaxes(1, 2)
        return self._by_dataset(np.where(lost, 0, divide(runs - worst, span, 1.0)))

    @cached_property
    def missing(self) -> Floats:
        """The share of each method's runs that failed, or are of a dataset that it lacks."""
        return np.asarray(self._by_dataset(np.isinf(self._runs).astype(float)).mean(axis=0))

    @cached_property
    def _counts(self) -> Floats:
        """How often each dataset counts: once in the first row, and then in each bootstrap draw of whole sources."""
        sources = self.paired.unit_names[self.paired.sample.units[self._played]]
        source, names = pd.factorize(sources, sort=True)  # by name, so that the order of the rows changes nothing
        n = len(names)
        drawn = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), N_DRAWS if n >= FEWEST_DATASETS else 0)
        return np.vstack([np.ones(n), drawn])[:, source]

    @property
    def has_intervals(self) -> bool:
        return len(self._counts) > 1

    def _means(self, by_dataset: Floats) -> Floats:
        return np.asarray(self._counts @ by_dataset / self._counts.sum(axis=1, keepdims=True))

    def _with_interval(self, name: str, draws: Floats) -> pd.DataFrame:
        """Make the columns of a figure and its percentile interval, from its value under each row of `_counts`."""
        tail, low, high = self.paired.alpha / 2, np.nan, np.nan
        if self.has_intervals:
            low, high = np.quantile(draws[1:], [tail, 1 - tail], axis=0)
        return pd.DataFrame({name: draws[0], f"{name}_low": low, f"{name}_high": high}, self.paired.scores.methods)

    @cached_property
    def elo(self) -> pd.DataFrame:
        """Each method's `elo`, `elo_low` and `elo_high`, indexed by its name."""
        return self._with_interval("elo", elo_ratings(self._means(self.win_rates), self._counts.sum(axis=1)))

    @cached_property
    def merit(self) -> Floats:
        """The win rates without float noise. They order the methods exactly as Elo does."""
        return np.asarray(self.win_rates.mean(axis=0).round(_DECIMALS))

    def time(self, metric: Metric) -> Floats:
        """Give each method's geometric mean of a time, or NaN if it has none.

        A run that failed, or has no time to go by, is charged as the slowest run of its dataset. A time of 0 counts as
        half of the dataset's least.
        """
        times = -metric.sign * self.paired.grid.flat(metric.name)[:, self.paired.scores.columns]
        least = np.fmin.reduce(np.where(times > 0, times, np.nan), axis=(1, 2), keepdims=True)
        speeds = -np.log(np.maximum(times, least / 2))
        slowest = np.fmin.reduce(speeds, axis=(1, 2), keepdims=True)
        charged = np.maximum(_without_gaps(np.where(np.isinf(self._runs), -np.inf, speeds)), slowest)
        means = count_and_mean(self._by_dataset(charged).T)[1]
        return np.where(np.isnan(speeds).all(axis=(0, 2)), np.nan, np.exp(-means))

    def frontier(self, time: Floats) -> Bools:
        """Mark the methods for which no other is as good and as fast, and ahead on one of the two."""
        gain = self.merit - self.merit[:, None]
        saving = np.log(time[:, None] / time).round(_DECIMALS)
        beaten = (gain >= 0) & (saving >= 0) & (gain + saving > 0)
        return np.asarray(~beaten.any(axis=1) & ~np.isnan(time))

    @cached_property
    def table(self) -> pd.DataFrame:
        """All figures, with the highest Elo first. The time is the first of `times`."""
        draws = {
            "win_rate": self._means(self.win_rates),
            "score": self._means(self.normalised),
            "iqm": _interquartile_means(self.normalised, self._counts),
        }
        table = pd.concat([self.elo, *(self._with_interval(name, own) for name, own in draws.items())], axis=1)
        time = self.time(self.times[0]) if self.times else np.full(len(table), np.nan)
        table = table.assign(method=table.index, missing=self.missing, time=time, frontier=self.frontier(time))
        table = table.assign(merit=self.merit).sort_values(["merit", "method"], ascending=[False, True])
        return table[COLUMNS].reset_index(drop=True)


def _shares_beaten(runs: Floats) -> Floats:
    """Give for each run the share of the other methods that it beats. Failed runs tie with each other."""
    by_resample = np.ascontiguousarray(runs.swapaxes(1, 2))
    lost = np.isinf(by_resample)
    scored, n_lost = np.where(lost, np.nan, by_resample), lost.sum(axis=2, keepdims=True)
    beaten = np.where(lost, (n_lost - 1) / 2, n_lost + midranks(scored, noise_at(np.abs(scored))) - 1)
    return np.asarray(beaten.swapaxes(1, 2) / (runs.shape[1] - 1))


def _without_gaps(runs: Floats) -> Floats:
    """Fill each NaN with the method's median on that dataset, or with −∞ where it has no run there."""
    gaps = np.isnan(runs)
    typical = np.full(runs.shape[:2], -np.inf)
    patchy = gaps.any(axis=2) & ~gaps.all(axis=2)
    if patchy.any():
        typical[patchy] = np.nanmedian(runs[patchy], axis=1)
    return np.where(gaps, typical[..., None], runs)


def _interquartile_means(values: Floats, counts: Floats) -> Floats:
    """Average the middle half of each column of `values`, once for each row of `counts`, which repeats its rows."""
    by_row, total = np.ascontiguousarray(counts.T, dtype=np.int32), counts.sum(axis=1).astype(np.int32)
    cut, sums = total // _TRIMMED, []
    for column in values.T:
        order = np.argsort(column)
        reached = np.clip(by_row[order].cumsum(axis=0, dtype=np.int32), cut, total - cut)
        sums.append(column[order] @ np.diff(reached, axis=0, prepend=cut[None]))
    return np.asarray((sums / (total - 2 * cut)).T)
