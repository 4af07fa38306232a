"""The results by split of TabArena, and of TabRepo before it."""

import numpy as np
import pandas as pd

from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.view import View
from mccstats.reading.tools.columns import asked_column, columns_named, has_columns

_FOLDS = 3
_SPLITS = (9, 30)  # 3 repeats on a large dataset, and 10 on a small one


def tabarena(view: View, options: ReadOptions) -> View:
    """Take the test error. TabArena's `fold` counts on through the repeats of a 3-fold cross-validation."""
    if not has_columns(view, "dataset fold method metric_error"):
        return view
    scores = [*columns_named(view, "metric_error time_train_s time_infer_s"), *asked_column(view, options)]
    view = view.only(scores).noting("TabArena: metric_error is the test error, in each dataset's own metric.")
    (fold,) = columns_named(view, "fold")
    splits = pd.to_numeric(view.sheet.cells[fold].astype(object), errors="coerce").to_numpy(dtype=float)
    if splits.max() + 1 not in _SPLITS or "repeat" in view.roles or view.roles.get("fold") != [fold]:
        return view
    repeats, folds = np.divmod(splits.astype(int), _FOLDS)
    return view.with_columns({"repeat": repeats, fold: folds}).with_roles(repeat=["repeat"])
