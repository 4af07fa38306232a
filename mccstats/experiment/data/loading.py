"""From whatever names data to a list of `Dataset`."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mccstats.display.words import choices, listing
from mccstats.errors import InputError
from mccstats.experiment.data.class_column import filled_columns, find_class, target_place
from mccstats.experiment.data.collections import COLLECTIONS, members, source_of
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.data.from_sheet import DataOptions, dataset_of_sheet, regrouped
from mccstats.experiment.data.leaks import refuse_unclear
from mccstats.reading.formats.sources import files_in, open_source, stem_of_path
from mccstats.reading.options import Names
from mccstats.sheets.headings import squash
from mccstats.sheets.sheet import Sheet, clean_text, make_sheet, sheet_of_frame
from mccstats.sheets.subject_names import names_subjects


def load_datasets(
    data: Any,
    *,
    target: str | None = None,
    positive: Any = None,
    drop: Names = (),
    keep: Names = (),
    groups: Any = None,
    time: Any = None,
    sheet: str | None = None,
    test: Any = None,
) -> list[Dataset]:
    """Read datasets as `run` does, to look at them or to choose among them before a run.

    Parameters
    ----------
    data : path, str, DataFrame or (X, y), or a list or dict of these
        Files, folders, or the collections "keel64", "medical" and "multiclass". A dict gives the datasets' names.
    target : str, optional
        The class column. By default it is the one with a name such as "class" or "label", else the last.
    positive : label, optional
        The positive class. By default it is the minority.
    drop : str or list of str
        Columns that are no features.
    keep : str or list of str
        Columns that are features, though they look like IDs or dates.
    groups : str or array_like, optional
        The column of subjects, or each row's subject. By default they are looked for; "none" splits the rows freely.
    time : str or array_like, optional
        The column that orders the rows in time, or each row's time.
    sheet : str, optional
        The worksheet of a workbook.
    test : path, DataFrame or (X, y), optional
        An external test set for a single dataset. Values for `groups` or `time` then go on through its rows.

    Returns
    -------
    list of Dataset
        In the order given. Print one to see how it was understood.

    Raises
    ------
    InputError
        If a table cannot be read, or if its rows belong together in a way that only you can settle. The error's
        `readings` then has the keywords for each choice.

    Examples
    --------
    >>> import pandas as pd
    >>> import mccstats as ms
    >>> visits = pd.DataFrame({"patient": list("AABBCC"), "pulse": [61, 64, 88, 91, 70, 72], "ill": [0, 0, 1, 1, 0, 0]})
    >>> ms.load_datasets({"visits": visits}, target="ill")[0]
    visits: 6 rows, 1 feature; class in 'ill', positive '1', IR 2.0
      Not used as features: patient (a subject's ID).
      Rows with the same patient stay on one side of each split (3 groups).
    """
    options = DataOptions(
        target=target, positive=positive, drop=drop, keep=keep, groups=groups, time=time, sheet=sheet, test=test
    )
    datasets = read_datasets(data, options, dataset_of_sheet)
    for dataset in datasets:
        if not dataset.n_test:  # what a test set shares with the training rows is for the run to say
            refuse_unclear(dataset, dataset.loose_links)
    return datasets


def read_datasets(data: Any, options: DataOptions, read: Callable[[Sheet, str, DataOptions], Dataset]) -> list[Dataset]:
    tables = list(_sheets(data, None, options))
    if not tables:
        raise InputError(
            f"No data was given. Name a file, a folder or a collection ({listing(COLLECTIONS, last='or')})."
        )
    if twice := [name for name, n in Counter(name for name, _ in tables).items() if n > 1]:
        raise InputError(f"Two datasets are named '{twice[0]}'. Rename one of the files, or give it only once.")
    _check_names(options, [found for _, found in tables if isinstance(found, Sheet)])
    if options.test is not None and (len(tables) > 1 or isinstance(tables[0][1], Dataset)):
        raise InputError(
            "--test goes with one table of training rows. In Python, give each test set to its own load_datasets, "
            "and run the list of them."
        )
    datasets = []
    for name, found in tables:
        if isinstance(found, Dataset):
            datasets.append(regrouped(replace(found, name=name), options))
        else:
            settled = found.output and not found.stem  # a pair, or a member of a collection
            own = replace(options, target=None) if settled else options
            if options.test is None:
                dataset = read(found, name, own)
            else:
                dataset = dataset_of_sheet(found, name, own, _test_sheet(found, own))
            datasets.append(replace(dataset, group=source_of(name)))
    return datasets


def _test_sheet(train: Sheet, options: DataOptions) -> Sheet:
    reading = replace(options, target=find_class(train, options.target).name)
    found = [table for _, table in _sheets(options.test, "test", reading)]
    if len(found) != 1 or not isinstance(found[0], Sheet):
        raise InputError("--test takes one file, DataFrame or (X, y) pair.")
    return found[0]


def _check_names(options: DataOptions, sheets: Sequence[Sheet]) -> None:
    """Refuse a named column that no table has, and a table that lacks the column of the time."""
    columns = [column for sheet in sheets for column in sheet.columns]
    known = set(map(squash, columns))
    for option in ("drop", "keep", "groups", "time"):
        if unseen := [name for name in options.names(option, columns) if squash(name) not in known]:
            hint = choices(unseen[0], columns) if columns else "Give it to load_datasets."
            raise InputError(f"--{option}: no dataset has a column '{unseen[0]}'. {hint}")
    for sheet in sheets if options.names("time") else ():
        if len(options.columns("time", sheet.columns)) != 1:
            raise sheet.refuse("--time must name one of its columns. For files that differ, give several with commas.")


def _sheets(data: Any, name: str | None, options: DataOptions) -> Iterator[tuple[str, Sheet | Dataset]]:
    if isinstance(data, Dataset):
        yield name or data.name, data
    elif isinstance(data, pd.DataFrame):
        yield name or "data", replace(sheet_of_frame(_without_index(data, options), name or "DataFrame"), typed=True)
    elif isinstance(data, str | PathLike):
        yield from _files(data, name, options)
    elif isinstance(data, Mapping) and {"data", "target"} <= data.keys():  # scikit-learn's Bunch
        yield from _sheets((data["data"], data["target"]), name, options)
    elif isinstance(data, Mapping):
        for key, item in data.items():
            yield from _sheets(item, clean_text(key), options)
    elif isinstance(data, tuple) and len(data) == 2 and not isinstance(data[1], str | PathLike | tuple):
        yield name or "data", _pair(data[0], data[1], name or "data", options)
    elif isinstance(data, Sequence):
        for i, item in enumerate(data, start=1):
            yield from _sheets(item, None if isinstance(item, str | PathLike | Dataset) else f"data{i}", options)
    else:
        raise InputError(
            f"Data is a path, a DataFrame, an (X, y) pair, or a list or dict of these; got {type(data).__name__}."
        )


def _without_index(frame: pd.DataFrame, options: DataOptions) -> pd.DataFrame:
    """Drop a frame's index, which is no feature. A level that names the subjects or the time becomes a column."""
    names = [name for name in frame.index.names if isinstance(name, str) and name not in frame.columns]
    asked = options.columns("groups", names) + options.columns("time", names)
    levels = [name for name in names if name in asked or names_subjects(name)]
    return (frame.reset_index(levels) if levels else frame).reset_index(drop=True)


def _pair(X: Any, y: Any, name: str, options: DataOptions) -> Sheet:
    if hasattr(X, "toarray"):
        raise InputError(f"{name}: X is sparse. Pass X.toarray().")
    if np.ndim(X) != 2 or np.size(y) != len(X):
        raise InputError(
            f"{name}: X must be a table with a row for each label; got the shapes {np.shape(X)} and {np.shape(y)}."
        )
    table = _without_index(X, options) if isinstance(X, pd.DataFrame) else pd.DataFrame(X).rename(columns="x{}".format)
    labelled = pd.concat([table, pd.DataFrame(np.ravel(y))], axis="columns", ignore_index=True)
    sheet = make_sheet(name, "", [*table.columns, "(y)"], labelled)
    return replace(sheet, output="(y)", typed=True, bare=not isinstance(X, pd.DataFrame))


def _files(source: str | PathLike[str], name: str | None, options: DataOptions) -> Iterator[tuple[str, Sheet]]:
    path = Path(source)
    if source in COLLECTIONS and not path.exists():
        for member in members(str(source)):
            sheets = [_open(file, member.target, None) for file in member.files]
            cells = pd.concat([sheet.cells for sheet in sheets])
            output = member.target or sheets[0].output or sheets[0].columns[-1]
            inputs = frozenset(sheets[0].columns) - {output}
            yield member.name, replace(sheets[0], cells=cells, inputs=inputs, output=output, stem="")
    elif path.is_dir():
        yield from (
            (clean_text(stem_of_path(file)), _open(file, options.target, options.sheet)) for file in files_in(path)
        )
    else:
        yield name or clean_text(stem_of_path(path)), _open(path, options.target, options.sheet)


def _open(path: Path, target: str | None, worksheet: str | None) -> Sheet:
    """Read a file with its class column as text, so that a label such as 'NA' or '01' stays as typed."""
    source = open_source(path, is_dataset=True)

    def read(wanted: str | None) -> Sheet:
        return source.sheet(lambda header: {target_place(header, wanted)}, header_optional=True, worksheet=worksheet)

    sheet = read(target)
    filled = filled_columns(sheet)
    if not target and filled and filled[-1] != sheet.columns[-1]:
        return read(filled[target_place(filled, None)])
    return sheet


def input_files(data: Any) -> list[Path]:
    """The files and folders that `data` names, which an output must leave alone."""
    if isinstance(data, str | PathLike):
        return [Path(data)]
    if isinstance(data, dict):
        data = list(data.values())
    items = data if isinstance(data, list | tuple) else ()
    return [Path(item) for item in items if isinstance(item, str | PathLike)]
