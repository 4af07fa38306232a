"""From a path, a folder, standard input or a DataFrame to a `Sheet`."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from mccstats.display.words import listing, natural_order, printable
from mccstats.errors import InputError
from mccstats.limits import MAX_BYTES, MAX_FILES, within
from mccstats.tabular.detect import read_content
from mccstats.tabular.request import Request
from mccstats.tabular.sheet import Sheet, sheet_of_frame

STANDARD_INPUT = "-"
_TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xls", ".ods", ".parquet", ".jsonl", ".ndjson", ".arff", ".dat")
_MAYBE_TABLES = (".txt", ".json", ".tex", ".md")


@dataclass(frozen=True)
class Origin:
    """An input. `name` has no folder, so that a report gives away no path."""

    name: str
    sha256: str
    path: Path | None = None


Source: TypeAlias = str | PathLike[str] | pd.DataFrame


def stem_of_path(path: Path) -> str:
    """'svm.csv.gz' → 'svm'."""
    if path.is_dir():
        return path.resolve().name
    return "stdin" if str(path) == STANDARD_INPUT else Path(path.name.removesuffix(".gz")).stem


def files_in(folder: Path) -> list[Path]:
    """The tables in a folder and below it. Text, JSON, LaTeX and Markdown count only where there is nothing else."""
    files = [
        path
        for path in folder.rglob("*")
        if not any(part.startswith((".", "~$", "__")) for part in path.relative_to(folder).parts)
        and not path.name.casefold().startswith(("readme", "licen"))
    ]
    for kinds in (_TABLES, _MAYBE_TABLES):
        if found := [
            path for path in files if path.name.casefold().removesuffix(".gz").endswith(kinds) and path.is_file()
        ]:
            within(len(found), MAX_FILES, "files", str(folder), "Name a folder further down.")
            return sorted(found, key=lambda path: natural_order(str(path)))
    raise InputError(f"{folder} holds no table. Its files should end in {listing(_TABLES, 20, 'or')}.")


def open_source(
    source: Source,
    text_columns: Callable[[Sequence[str]], set[int]],
    *,
    header_optional: bool = False,
    worksheet: str | None = None,
) -> tuple[Sheet, Callable[[], Origin]]:
    """The table, and a function that takes its checksum."""
    if isinstance(source, pd.DataFrame):
        return sheet_of_frame(source), lambda: Origin("DataFrame", "")
    if not isinstance(source, str | PathLike):
        raise InputError(f"A table comes from a path or a DataFrame; got {type(source).__name__}.")
    path, mend = Path(source), "Split the file by dataset or by metric."
    piped = str(path) == STANDARD_INPUT
    name = "standard input" if piped else printable(path.name)
    try:
        if piped:
            content = sys.stdin.buffer.read(MAX_BYTES + 1)
        else:
            within(path.stat().st_size, MAX_BYTES, "bytes", name, mend)
            with path.open("rb") as file:
                content = file.read(-1 if path.is_file() else MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    within(len(content), MAX_BYTES, "bytes", name, mend)
    on_disk = path.resolve() if not piped and path.is_file() else None
    request = Request(name, printable(stem_of_path(path)), text_columns, header_optional, worksheet, on_disk)
    return read_content(request, content), lambda: Origin(name, hashlib.sha256(content).hexdigest(), on_disk)
