from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
SHARED = ROOT.parent / "shared" / "data"
TABLE5 = ROOT / "mccstats" / "studies" / "published" / "table5-mcc.csv"
TABLE6 = TABLE5.with_name("table6-training-time.csv")
ODD_NAMES = ["NA", "None", "1e3", "a_b & c%", "$x$", "<b>x</b>", "=1+1"]


def make_results(n_datasets=8, methods="ABC", repeats=1, folds=5, metrics=("mcc",), step=0.02, seed=0):
    """A long table in which each method is `step` worse than the one before."""
    rng = np.random.default_rng(seed)
    levels = [[f"d{i}" for i in range(n_datasets)], list(methods), range(repeats), range(folds)]
    frame = pd.MultiIndex.from_product(levels, names=["dataset", "method", "repeat", "fold"]).to_frame(index=False)
    shape = (n_datasets, len(methods), repeats * folds)
    for metric in metrics:
        level = rng.uniform(0.5, 0.8, (n_datasets, 1, 1)) - step * np.arange(len(methods))[:, None]
        frame[metric] = (level + rng.normal(0, 0.01, (*shape[:2], 1)) + rng.normal(0, 0.02, shape)).ravel()
    frame["imbalance_ratio"] = np.geomspace(1.5, 60, n_datasets).round(2).repeat(shape[1] * shape[2])
    return frame


def wide(**columns):
    """A table of means, with a column for each method."""
    frame = pd.DataFrame(columns)
    return frame.assign(dataset=[f"d{i}" for i in range(len(frame))])


def pick(table, **values):
    """The one row that has these values."""
    rows = table[(table[list(values)] == pd.Series(values)).all(axis="columns")]
    assert len(rows) == 1, rows
    return rows.iloc[0]


def means_of(results, metric=None):
    """(dataset, method) → mean."""
    frame = results.frame
    return frame.groupby(["dataset", "method"], observed=True)[metric or results.metrics[0]].mean().to_dict()
