"""A fitted search and the output of `cross_validate`, as tables."""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from mccstats.errors import InputError
from mccstats.metrics.scorers import Scorer
from mccstats.results.splitters import tested_share


def as_source(item: Any) -> Any:
    """A fitted search and the dict from `cross_validate` become DataFrames."""
    if hasattr(item, "cv_results_"):
        share = tested_share(item)
        name = _scoring_name(item)
        columns = {re.sub(r"(?<=_test_)score$", name, key): value for key, value in item.cv_results_.items()}
        item = {**columns, **({"n_train": 1 - share, "n_test": share} if share else {})}
    if isinstance(item, Mapping):
        try:
            return pd.DataFrame({key: value for key, value in item.items() if key not in ("estimator", "indices")})
        except ValueError as error:
            raise InputError(f"A dict must map names to tables, or to columns of one length: {error}.") from None
    return Path(item) if isinstance(item, str | PathLike) else item


def _scoring_name(search: Any) -> str:
    scoring = getattr(search, "scoring", None)
    name = scoring.metric if isinstance(scoring, Scorer) else scoring
    return name if isinstance(name, str) else "score"
