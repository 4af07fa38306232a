"""What the names of several files say: the method, the dataset or the repeat."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from mccstats.errors import InputError
from mccstats.metrics.scorers import Scorer
from mccstats.results.model import KEYS, UNNAMED_DATASET
from mccstats.results.names import RESAMPLE
from mccstats.results.part import Part
from mccstats.tabular.cells import constant
from mccstats.tabular.sources import Source, files_in, stem_of_path


def list_sources(given: Any) -> list[tuple[Source, str | None]]:
    """Each table to read, with a name where its file's own will not do."""
    if isinstance(given, Mapping) and all(
        isinstance(item, Mapping | pd.DataFrame | str | PathLike) for item in given.values()
    ):
        found: list[tuple[Any, str | None]] = [(_table(item), str(name)) for name, item in given.items()]
    else:
        items = [_table(item) for item in (given if isinstance(given, list | tuple) else [given])]
        files = [f for item in items for f in (files_in(item) if isinstance(item, Path) and item.is_dir() else [item])]
        stems = Counter(stem_of_path(path) for path in {f.resolve() for f in files if isinstance(f, Path)})
        found = [
            (f, f.resolve().parent.name if isinstance(f, Path) and stems[stem_of_path(f)] > 1 else None) for f in files
        ]
    if not found:
        raise InputError("No input was given. Pass a results file.")
    return found


def _table(item: Any) -> Any:
    """A fitted search and the dict from `cross_validate` become DataFrames."""
    if hasattr(item, "cv_results_"):
        share = _test_share(getattr(item, "cv", None))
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


def _test_share(cv: Any) -> float | None:
    """Of a search's splits, where its `cv` says."""
    if cv is None or isinstance(cv, int):
        return 1 / (cv or 5)
    if type(cv).__name__.endswith("KFold"):
        return 1 / int(getattr(cv, "cvargs", vars(cv))["n_splits"])
    share = getattr(cv, "test_size", None)
    return share if isinstance(share, float) and getattr(cv, "train_size", None) is None else None


def keyed_by_file(parts: Sequence[Part]) -> Sequence[Part]:
    """Files that name no dataset and hold the same rows are each a dataset; or a repeat, if they are only numbered."""
    stems = list(dict.fromkeys(part.sheet.stem for part in parts))
    if len(stems) < 2 or any(list(part.frame["dataset"].cat.categories) != [UNNAMED_DATASET] for part in parts):
        return parts
    firsts = Counter((*part.frame.iloc[0].reindex(KEYS).dropna(), *part.metrics) for part in parts)
    if max(firsts.values()) < 2:
        return parts
    runs = all(RESAMPLE.search(stem) for stem in stems) or len({re.sub(r"\d+", "", stem) for stem in stems}) == 1
    role = "repeat" if runs and not re.match("data", stems[0], re.IGNORECASE) else "dataset"
    if role == "repeat" and any("repeat" in part.frame for part in parts):
        return parts
    return [
        replace(
            part,
            frame=part.frame.assign(**{role: constant(part.sheet.stem, len(part.frame))}),
            notes=[*part.notes, f"Each file is taken as a {role}, under the file's name."],
        )
        for part in parts
    ]
