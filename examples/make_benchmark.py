"""Make up `benchmark.csv`: 30 methods on 20 datasets, with times and a few failed runs. No model is fitted."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special

# Each family's skill, in logits of accuracy, and its seconds for a fit.
FAMILIES = {
    "boost": (0.50, 4),
    "forest": (0.36, 2),
    "mlp": (0.28, 20),
    "attention": (0.38, 90),
    "svm": (0.22, 9),
    "gam": (0.15, 6),
    "linear": (0.00, 0.2),
    "knn": (-0.08, 0.5),
    "tree": (-0.20, 0.1),
    "bayes": (-0.35, 0.03),
}
VARIANTS = {"": (0.0, 1), "-tuned": (0.10, 30), "-bagged": (0.16, 120)}  # the gain in skill, and the factor in time
DATASETS = """apples bridges clouds dunes engines ferries glaciers harbours islands jetties kites lakes meadows nests
orchards ponds quarries rivers storms tides"""
N_FOLDS = 3

rng, rows = np.random.default_rng(0), []
for dataset in DATASETS.split():
    ease, size = rng.normal(1.3, 0.5) + rng.normal(0, 0.05, N_FOLDS), rng.lognormal(0, 1)
    for family, (skill, seconds) in FAMILIES.items():
        suits = rng.normal(0, 0.15)
        for variant, (gain, factor) in VARIANTS.items():
            accuracy = special.expit(ease + skill + suits + gain + rng.normal(0, 0.05) + rng.normal(0, 0.05, N_FOLDS))
            times = size * seconds * factor * rng.lognormal(0, 0.2, N_FOLDS)
            if family == "attention" and dataset == "storms":
                accuracy[0] = np.nan  # a failed run
            rows += [(dataset, family + variant, i, accuracy[i].round(4), f"{times[i]:.3g}") for i in range(N_FOLDS)]
table = pd.DataFrame(rows, columns=["dataset", "method", "fold", "accuracy", "fit_time"])
table.to_csv(Path(__file__).with_name("benchmark.csv"), index=False)
