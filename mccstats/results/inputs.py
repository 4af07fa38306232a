"""The tables that a call names: files, folders, lists and dicts."""

from collections import Counter
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from mccstats.errors import InputError
from mccstats.results.sklearn_objects import as_source
from mccstats.tabular.sources import Source, files_in, stem_of_path


def list_sources(given: Any) -> list[tuple[Source, str | None]]:
    """Each table to read, with a name where its file's own will not do."""
    if isinstance(given, Mapping) and all(
        isinstance(item, Mapping | pd.DataFrame | str | PathLike) for item in given.values()
    ):
        found: list[tuple[Any, str | None]] = [(as_source(item), str(name)) for name, item in given.items()]
    else:
        items = [as_source(item) for item in (given if isinstance(given, list | tuple) else [given])]
        files = [f for item in items for f in (files_in(item) if isinstance(item, Path) and item.is_dir() else [item])]
        stems = Counter(stem_of_path(path) for path in {f.resolve() for f in files if isinstance(f, Path)})
        found = [
            (f, f.resolve().parent.name if isinstance(f, Path) and stems[stem_of_path(f)] > 1 else None) for f in files
        ]
    if not found:
        raise InputError("No input was given. Pass a results file.")
    return found
