"""From whatever names data to a list of `Dataset`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mccstats.display.words import listing
from mccstats.errors import InputError
from mccstats.experiment.data.collections import COLLECTIONS, members, source_of
from mccstats.experiment.data.dataset import Dataset, dataset_of_sheet, target_place
from mccstats.results.names import squash
from mccstats.results.options import Names, split_names
from mccstats.results.sheet import Sheet, clean_text, make_sheet, sheet_of_frame
from mccstats.results.sources import files_in, open_source, stem_of_path


def load_datasets(data: Any, *, target: str | None = None, positive: Any = None, drop: Names = ()) -> list[Dataset]:
    """Load a file, a folder, a collection's name, a DataFrame, an (X, y) pair, or a list or dict of these.

    `target` names the class column, `positive` the positive class, and `drop` columns that are not features.
    """
    datasets, unwanted = [], split_names(drop, ())
    unseen = {squash(name): name for name in unwanted}
    for name, found in _sheets(data, None, target):
        if isinstance(found, Dataset):
            datasets.append(replace(found, name=name))
            continue
        settled = found.output and not found.stem  # a pair, or a member of a collection
        dataset = dataset_of_sheet(found, name, None if settled else target, positive, unwanted)
        datasets.append(replace(dataset, group=source_of(name)))
        unseen = {key: name for key, name in unseen.items() if key not in map(squash, found.columns)}
    if not datasets:
        raise InputError(
            f"No data was given. Name a file, a folder or a collection ({listing(COLLECTIONS, last='or')})."
        )
    if unseen:
        raise InputError(f"--drop: no dataset has a column '{next(iter(unseen.values()))}'. Check the spelling.")
    if twice := [name for name, n in Counter(dataset.name for dataset in datasets).items() if n > 1]:
        raise InputError(f"Two datasets are named '{twice[0]}'. Rename one of the files, or give it only once.")
    return datasets


def _sheets(data: Any, name: str | None, target: str | None) -> Iterator[tuple[str, Sheet | Dataset]]:
    if isinstance(data, Dataset):
        yield name or data.name, data
    elif isinstance(data, pd.DataFrame):
        yield name or "data", sheet_of_frame(data.reset_index(drop=True), name or "DataFrame")
    elif isinstance(data, str | PathLike):
        yield from _files(data, name, target)
    elif isinstance(data, Mapping) and {"data", "target"} <= data.keys():  # scikit-learn's Bunch
        yield from _sheets((data["data"], data["target"]), name, target)
    elif isinstance(data, Mapping):
        for key, item in data.items():
            yield from _sheets(item, clean_text(key), target)
    elif isinstance(data, tuple) and len(data) == 2 and not isinstance(data[1], str | PathLike | tuple):
        yield name or "data", _pair(*data, name or "data")
    elif isinstance(data, Sequence):
        for i, item in enumerate(data, start=1):
            yield from _sheets(item, None if isinstance(item, str | PathLike | Dataset) else f"data{i}", target)
    else:
        raise InputError(
            f"Data is a path, a DataFrame, an (X, y) pair, or a list or dict of these; got {type(data).__name__}."
        )


def _pair(X: Any, y: Any, name: str) -> Sheet:
    if hasattr(X, "toarray"):
        raise InputError(f"{name}: X is sparse. Pass X.toarray().")
    if np.ndim(X) != 2 or np.size(y) != len(X):
        raise InputError(
            f"{name}: X must be a table with a row for each label; got the shapes {np.shape(X)} and {np.shape(y)}."
        )
    table = X.reset_index(drop=True) if isinstance(X, pd.DataFrame) else pd.DataFrame(X).rename(columns="x{}".format)
    labelled = pd.concat([table, pd.DataFrame(np.ravel(y))], axis="columns", ignore_index=True)
    return replace(make_sheet(name, "", [*table.columns, "(y)"], labelled), output="(y)")


def _files(source: str | PathLike[str], name: str | None, target: str | None) -> Iterator[tuple[str, Sheet]]:
    path = Path(source)
    if source in COLLECTIONS and not path.exists():
        for member in members(str(source)):
            sheets = [_open(file, member.target) for file in member.files]
            cells = pd.concat([sheet.cells for sheet in sheets])
            output = member.target or sheets[0].output or sheets[0].columns[-1]
            yield member.name, replace(sheets[0], cells=cells, output=output, stem="")
    elif path.is_dir():
        yield from ((clean_text(stem_of_path(file)), _open(file, target)) for file in files_in(path))
    else:
        yield name or clean_text(stem_of_path(path)), _open(path, target)


def _open(path: Path, target: str | None) -> Sheet:
    return open_source(path, lambda header: {target_place(header, target)}, header_optional=True)[0]


def input_files(data: Any) -> list[Path]:
    """The files and folders that `data` names, which an output must leave alone."""
    if isinstance(data, str | PathLike):
        return [Path(data)]
    items = data.values() if isinstance(data, dict) else data if isinstance(data, list | tuple) else ()
    return [Path(item) for item in items if isinstance(item, str | PathLike)]
