"""LIBSVM's datasets: on each line a label, then 'index:value' for each feature that is not 0."""

import io
import re
from dataclasses import replace

import pandas as pd

from mccstats.errors import InputError
from mccstats.limits import MAX_CELLS, MAX_COLUMNS, within
from mccstats.reading.formats.file import File
from mccstats.reading.formats.request import Request
from mccstats.sheets.sheet import Sheet, make_sheet

_ROW = re.compile(r"[ \t]*[+-]?[0-9.]+[ \t]+(qid|[0-9]+):[^\s:]+(?>([ \t]+[0-9]+:[^\s:]+)*)[ \t]*(#.*)?")
_LABEL_ALONE = re.compile(r"[ \t]*([+-]?[0-9.]+)?[ \t]*(#.*)?")
_CLASS = "class"


def is_libsvm(file: File) -> bool:
    if not file.is_dataset:
        return False
    head = file.head
    lines = (line for line in head.splitlines() if not _LABEL_ALONE.fullmatch(line))
    first = next(lines, "")
    return _ROW.fullmatch(first) is not None or (len(first) == len(head) and _ROW.match(first) is not None)


def read_libsvm(request: Request, text: str) -> Sheet:
    from sklearn.datasets import load_svmlight_file

    name = request.name
    try:
        X, y = load_svmlight_file(io.BytesIO(text.encode()))
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"{name} cannot be read as LIBSVM data ({error}). Write each line as in '+1 1:0.5 3:2'."
        ) from None
    within(X.shape[1], MAX_COLUMNS, "columns", name, "Select fewer features.")
    within(X.shape[0] * X.shape[1], MAX_CELLS, "cells", name, "Select fewer rows or features.")
    features = [f"x{j + 1}" for j in range(X.shape[1])]
    cells = pd.DataFrame(X.toarray(), index=pd.RangeIndex(1, y.size + 1)).assign(label=y)
    sheet = make_sheet(name, request.stem, [*features, _CLASS], cells)
    return replace(sheet, output=_CLASS, bare=True)
