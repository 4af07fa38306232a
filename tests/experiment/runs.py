"""What the tests of the runner share."""

import pandas as pd
from sklearn.datasets import make_classification

import mccstats as ms

X, Y = make_classification(120, 5, weights=[0.8], flip_y=0.1, random_state=0)
FRAME = pd.DataFrame(X, columns=list("abcde")).assign(label=Y)
QUIET = {"jobs": 1, "progress": False, "holdout": "3x0.3"}


def scores(results):
    frame = results.frame if isinstance(results, ms.Results) else pd.read_csv(results)
    frame = frame.drop(columns=["fit_time", "predict_time"], errors="ignore").astype({"dataset": str, "method": str})
    return frame.sort_values(["dataset", "method", "repeat", "fold"], ignore_index=True)
