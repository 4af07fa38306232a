"""From a path or a DataFrame to a `Sheet`."""

import hashlib
from functools import partial
from os import PathLike
from pathlib import Path

import pandas as pd

from mccstats.display.words import printable
from mccstats.errors import InputError
from mccstats.results.delimited import encoding_of, read_delimited
from mccstats.results.limits import MAX_BYTES, within
from mccstats.results.model import Origin
from mccstats.results.options import ReadOptions, Source
from mccstats.results.roles import text_columns
from mccstats.results.sheet import Sheet, sheet_of_frame


def open_source(source: Source, options: ReadOptions) -> tuple[Sheet, Origin]:
    if isinstance(source, pd.DataFrame):
        return sheet_of_frame(source), Origin("DataFrame", "")
    if not isinstance(source, str | PathLike):
        raise InputError(f"Results come from a path or a DataFrame; got {type(source).__name__}.")
    path = Path(source)
    name, stem = printable(path.name), printable(path.stem)
    try:
        within(path.stat().st_size, MAX_BYTES, "bytes", name, "Split the file by dataset or by metric.")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    sheet = read_delimited(name, stem, content, encoding_of(name, content), partial(text_columns, options=options))
    return sheet, Origin(name, hashlib.sha256(content).hexdigest(), path.resolve())
