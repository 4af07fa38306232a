"""Seeded inputs."""

import numpy as np
import pandas as pd


def results(rng, n_datasets, n_methods, n_folds, decimals=4):
    """A long table of MCC. Rounding, as in real files, makes ties."""
    levels = [[f"data{i}" for i in range(n_datasets)], [f"method{i}" for i in range(n_methods)]]
    levels += [range(max(n_folds // 10, 1)), range(min(n_folds, 10))]
    frame = pd.MultiIndex.from_product(levels, names=["dataset", "method", "repeat", "fold"]).to_frame(index=False)
    level = rng.uniform(0.3, 0.75, (n_datasets, 1, 1)) + rng.normal(0, 0.01, (1, n_methods, 1))
    scores = (
        level + rng.normal(0, 0.02, (n_datasets, n_methods, 1)) + rng.normal(0, 0.03, (n_datasets, n_methods, n_folds))
    )
    ratios = np.exp(rng.uniform(0, 4, n_datasets)).round(2).repeat(n_methods * n_folds)
    return frame.assign(mcc=scores.ravel().round(decimals), imbalance_ratio=ratios)


def rows(rng, n):
    """Standardised features and imbalanced labels."""
    from sklearn.datasets import make_classification

    X, y = make_classification(
        n, 10, n_informative=6, weights=[0.9], flip_y=0.03, random_state=int(rng.integers(2**31))
    )
    return (X - X.mean(axis=0)) / X.std(axis=0), y
