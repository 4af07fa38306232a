"""Values that belong together, such as the datasets of one source or the rows of one subject."""

from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Floats, Ints
from mccstats.errors import InputError
from mccstats.stats.moments import divide


def as_clusters(name: str, labels: Any, n: int) -> Ints:
    """Check that there are n labels, and number their clusters from 0 in the labels' sorted order."""
    values = np.asarray(labels)
    if values.shape != (n,) or pd.isna(values).any():
        raise InputError(f"{name} must have a label for each of the {n:,} values, with none missing.")
    return pd.factorize(values if values.dtype.kind in "biuf" else values.astype(str), sort=True)[0]


def cluster_sums(values: Floats, clusters: Ints) -> Floats:
    """Sum each cluster's values along the last axis, in the order of the clusters' numbers. NaN adds nothing."""
    order = np.argsort(clusters, kind="stable")
    starts = np.unique(clusters[order], return_index=True)[1]
    ordered = np.where(np.isnan(values), 0.0, values).take(order, axis=-1)
    return ordered if starts.size == order.size else np.add.reduceat(ordered, starts, axis=-1)


def cluster_sizes(values: Floats, clusters: Ints) -> Floats:
    """How many values each cluster has."""
    return cluster_sums((~np.isnan(values)).astype(float), clusters)


def cluster_means(values: Floats, clusters: Ints) -> Floats:
    return divide(cluster_sums(values, clusters), cluster_sizes(values, clusters))


def jackknife_error(estimate: Floats, without_each: Floats, present: np.ndarray) -> Floats:
    """Return the jackknife standard error, from the estimates that each leave out one cluster that is `present`."""
    g = present.sum(axis=-1).astype(float)
    squares = np.where(present, (without_each - estimate[..., None]) ** 2, 0.0).sum(axis=-1)
    return np.asarray(np.sqrt(divide(g - 1, g) * squares))
