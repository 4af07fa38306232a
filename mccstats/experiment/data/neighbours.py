"""The test for leaks: is a row's nearest neighbour linked to it far more often than chance allows?

If so, a split that parts linked rows lets a model look its test rows up. The test is made on a sample of the rows, and
is seeded, so the same data always get the same answer.
"""

import math

import numpy as np
import pandas as pd
from scipy import special
from scipy.spatial import KDTree

from mccstats.arrays import Bools, Floats, Ints
from mccstats.experiment.data.grouping import Link, connected

_ODDS_RATIO = 10  # "far more often" is with this many times the odds,
_LEAST_EXCESS = 0.15  # for this share of the rows beyond chance,
_FLUKE = 1e-4  # and with a p-value below this

_PROBES = 300  # rows whose nearest neighbour is looked up
_SAMPLE = 1_500  # rows among which it is looked for
_MOST_OF_A_GROUP = 30  # rows in the sample
_MOST_FEATURES = 100
_NEXT_IN_TIME = 0.01  # of the sample's times, on either side

_FEW_VALUES = 20  # a feature with no more is no measurement, and copies may differ in it, as in a batch's number
_MOST_MEASUREMENTS = 8  # a k-d tree is slow with more
_MOST_COPIES = 32  # of a row
_CLEAR_GAP = 6  # how many times farther than a row's near copies the next row is, to show that there are any
_GAP = 3  # and to find the rest of them


def _beyond_chance(hits: Bools, chance: float) -> bool:
    """Whether the share of hits is clearly above chance.

    Two rows are often each other's nearest neighbour, so two count as one trial of the binomial test.
    """
    share = float(hits.mean())
    if share * (1 - chance) < _ODDS_RATIO * chance * (1 - share) or share < chance + _LEAST_EXCESS:
        return False
    return bool(special.bdtrc(hits.sum() // 2 - 1, hits.size // 2, max(chance, 1 / _SAMPLE)) < _FLUKE)


def neighbours_are_linked(link: Link, X: Floats, features: list[str], y: Ints, groups: Ints) -> bool:
    """Whether the link leaks, though each of `groups` is kept on one side of a split already.

    Rows count as linked in time if they are among each other's nearest hundredth of the sample's times.

    Chance is the larger of two rates. One is that of a random row of the neighbour's class, since rows of a class are
    alike anyway. The other is how often the neighbour is just beyond the link: a row of age 40 has a neighbour of 41
    about as often as one of 40, but patient 41 is no closer to patient 40 than anyone else is.
    """
    rows = _sample(link.codes)
    codes, y, groups = link.codes[rows], y[rows], groups[rows]
    points = _standardised(X[rows[:, None], _other_features(features, link.column)])
    if not link.in_time:
        points = _without_recodings(points, codes)
    apart = groups[:_PROBES, None] != groups
    steps = np.abs(codes[:_PROBES, None] - codes)
    reach = math.ceil(_NEXT_IN_TIME * codes.max()) if link.in_time else 0
    linked = apart & (steps <= reach)
    probes = np.flatnonzero(linked.any(axis=1))
    if not probes.size or not points.size:
        return False
    distances = (points**2).sum(axis=1) - 2 * points[probes] @ points.T  # squared, less a constant for each probe
    nearest = np.where(apart[probes], distances, np.inf).argmin(axis=1)
    same_class = apart[probes] & (y[nearest, None] == y)
    at_random = np.mean((same_class & linked[probes]).sum(axis=1) / same_class.sum(axis=1))
    just_beyond = np.mean(steps[probes, nearest] == reach + 1)
    return _beyond_chance(linked[probes, nearest], float(max(at_random, just_beyond)))


def _sample(codes: Ints) -> Ints:
    """Draw a sample of rows with consecutive codes, so that linked rows come together.

    Their order is random, so that ties in distance fall by lot.
    """
    rng = np.random.default_rng(0)
    taken = np.minimum(np.bincount(codes[codes >= 0]), _MOST_OF_A_GROUP)
    last = np.searchsorted(np.cumsum(taken), _SAMPLE)
    rows = rng.permutation(np.flatnonzero((codes >= 0) & (codes <= last)))
    place_in_group = pd.Series(rows).groupby(codes[rows]).cumcount().to_numpy()
    return rng.permutation(rows[place_in_group < _MOST_OF_A_GROUP])


def _other_features(features: list[str], column: str) -> Ints:
    others = np.flatnonzero(np.array(features) != column)
    return others[:: others.size // _MOST_FEATURES + 1]


def _standardised(values: Floats) -> Floats:
    """Scale each column to mean 0 and SD 1. Constant columns are dropped, and a missing value gets the mean."""
    table = pd.DataFrame(values)
    sd = table.std().to_numpy()
    return np.nan_to_num((values - table.mean().to_numpy())[:, sd > 0] / sd[sd > 0])


def _without_recodings(points: Floats, codes: Ints) -> Floats:
    """Drop the features that the code fixes, as a town fixes its latitude, unless they are most of the features.

    Neighbours in those would only find the code again.
    """
    _, first, group = np.unique(codes, return_index=True, return_inverse=True)
    fixed = (points == points[first[group]]).all(axis=0)
    return points if 2 * fixed.sum() > fixed.size else points[:, ~fixed]


def near_copies(X: Floats, y: Ints, groups: Ints) -> Ints | None:
    """A number for each set of rows that are all but the same; None unless `groups` leaves far more than chance does.

    No column links such rows. They show by a gap: the next row is many times farther away than they are. Where the rows
    fill m dimensions, chance gives a gap of g times to a share g⁻ᵐ of them (Facco et al., 2017).
    """
    rng = np.random.default_rng(0)
    points, resolution = _measurements(X, rng.permutation(len(X))[:_SAMPLE])
    if points.shape[1] < 2:
        return None
    most = min(_MOST_COPIES, len(points) // 4)
    tree = KDTree(points, balanced_tree=False)
    classes = np.unique(y)  # as many probes of each, since often only a rare class is augmented
    probes = np.concatenate([rng.permutation(np.flatnonzero(y == k))[: _PROBES // classes.size + 1] for k in classes])
    distances, neighbours = _nearest(tree, points[probes], 2 * most, resolution, np.inf)
    is_copy = _before_gap(distances[:, : most + 1], _CLEAR_GAP)
    hits = (is_copy & (groups[neighbours[:, :most]] != groups[probes, None])).any(axis=1)
    growth = np.median(distances[:, -1] / distances[:, most - 1])  # 2^(1/m), as twice the rows lie within it
    dimensions = max(1 / np.log2(growth), 1) if growth > 1 else 1
    if not _beyond_chance(hits, _CLEAR_GAP**-dimensions):
        return None

    n_copies = is_copy[hits].sum(axis=1)
    usual_distance = np.median(distances[hits, n_copies - 1])
    distances, neighbours = _nearest(tree, points, int(n_copies.max()) + 2, resolution, _CLEAR_GAP * usual_distance)
    rows, places = np.nonzero(_before_gap(distances, _GAP))
    return connected(len(points), rows, neighbours[rows, places])


def _nearest(tree: KDTree, points: Floats, k: int, least: float, most: float) -> tuple[Floats, Ints]:
    """Find each point's k nearest rows, its own included, and their distances clipped to `least` and `most`."""
    distances, rows = tree.query(points, k, distance_upper_bound=most)
    return np.clip(distances, least, most), np.asarray(rows, dtype=np.intp)


def _measurements(X: Floats, sample: Ints) -> tuple[Floats, float]:
    """The features with the most values, standardised, and the distance of one step in each of them."""
    n_values = np.array([np.unique(column).size for column in X[sample].T])
    finest = np.argsort(-n_values, kind="stable")[:_MOST_MEASUREMENTS]
    points = _standardised(X[:, finest[n_values[finest] > _FEW_VALUES]])
    steps = [np.diff(np.unique(column)).min() for column in points[sample].T]
    return points, float(np.linalg.norm(steps))


def _before_gap(distances: Floats, gap: float) -> Bools:
    """Mark each row's neighbours, the nearest first, that come before a jump in distance by the factor `gap`."""
    gap_follows = distances[:, 1:] >= gap * distances[:, :-1]
    gap_follows[:, 0] = False  # the first neighbour is the row itself
    return np.logical_or.accumulate(gap_follows[:, ::-1], axis=1)[:, ::-1]
