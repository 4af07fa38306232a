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


def predictions(rng, n_rows, n_methods, n_classes):
    """Labels from methods that get 70% to 80% right. Hard rows are hard for all, and errors go to any class."""
    shares = np.geomspace(4, 1, n_classes)
    truth, hardness = rng.choice(n_classes, n_rows, p=shares / shares.sum()), rng.normal(size=n_rows)
    frames = []
    for i, limit in enumerate(np.linspace(0.75, 1.2, n_methods)):
        wrong = (truth + rng.integers(1, n_classes, n_rows)) % n_classes
        predicted = np.where(hardness + rng.normal(size=n_rows) < limit, truth, wrong)
        frames.append(pd.DataFrame({"method": f"method{i}", "y_true": truth, "y_pred": predicted}))
    return pd.concat(frames, ignore_index=True)
