"""`read_results`."""

from collections.abc import Sequence
from dataclasses import fields, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.results.combine import combine
from mccstats.results.layouts.detect import read_layout
from mccstats.results.model import Results
from mccstats.results.options import ReadOptions, Source
from mccstats.results.refine import refine
from mccstats.results.roles import select_rows, text_columns
from mccstats.results.sources import open_source

Sources: TypeAlias = Results | Source | Sequence[Source]

_REFINING = {"metric", "datasets", "include", "exclude", "rename"}


def read_results(source: Sources, **options: Any) -> Results:
    """Read a path, a list of paths or a DataFrame. Print the result to see how it was understood.

    The keywords mirror the flags:

    - `method_col`, `dataset_col`, `repeat_col`, `fold_col`, `ir_col` name columns;
    - `layout` ("long" or "wide") and `transpose` settle the shape;
    - `where={"split": "test"}` selects rows;
    - `include`, `exclude` and `rename={"old": "new"}` choose methods;
    - `metric` names the metric of a table that does not;
    - `datasets` is a second table, with each dataset's imbalance ratio or group.

    Raises `InputError`, a `ValueError`, with the place and the mend.
    """
    known = [field.name for field in fields(ReadOptions)]
    if unknown := options.keys() - known:
        raise TypeError(f"There is no option '{min(unknown)}'. {choices(min(unknown), known)}")
    given: dict[str, Any] = {name: value for name, value in options.items() if isinstance(value, pd.DataFrame) or value}
    settings = ReadOptions(**given)
    if not isinstance(source, Results):
        results = _read(source, settings)
    elif late := given.keys() - _REFINING:
        raise InputError(f"'{min(late)}' says how to read a file, so give it to read_results with the file.")
    else:
        results = source
    shown = {name: _without_path(name, value) for name, value in given.items()}
    return replace(refine(results, settings), options=results.options | shown)


def _read(source: Source | Sequence[Source], options: ReadOptions) -> Results:
    sources: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    if not sources:
        raise InputError("No input was given. Pass a results file.")
    parts, origins = [], []
    for one in sources:
        sheet, origin = open_source(one, partial(text_columns, options=options), worksheet=options.sheet)
        sheet, notes = select_rows(sheet, options)
        part = read_layout(sheet, options)
        parts.append(replace(part, notes=[*part.notes, *notes]))
        origins.append(origin)
    return combine(parts, origins)


def _without_path(name: str, value: object) -> object:
    if name != "datasets":
        return value
    return Path(value).name if isinstance(value, str | PathLike) else "DataFrame"
