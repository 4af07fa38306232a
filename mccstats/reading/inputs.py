"""The tables that a call names: files, folders, lists and dicts."""

from codecs import BOM_UTF8
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from mccstats.errors import InputError
from mccstats.limits import MAX_FILES, within
from mccstats.metrics.catalog import known_metric
from mccstats.reading.formats.sources import Source, files_in, is_paper_folder, stem_of_path
from mccstats.reading.roles.prediction_columns import find_outputs
from mccstats.reading.roles.view import View
from mccstats.reading.tools.logs import Harness, table_of_logs
from mccstats.reading.tools.registry import HARNESSES
from mccstats.reading.tools.scikit_learn import as_source, is_score_array, is_search, sources_by_method
from mccstats.sheets.headings import role_of
from mccstats.sheets.sheet import sheet_of_frame

_LOG_SUFFIXES = (".json", ".jsonl", ".eval")
_HEAD = 200_000  # bytes, by which a log is known


def list_sources(given: Any, *, is_paper: bool) -> list[tuple[Source, str | None]]:
    """Each table to read, with a name where its file's own will not do."""
    found: Sequence[tuple[Any, str | None]]
    if isinstance(given, Mapping) and _is_by_method(given):
        found = [(_log_of_method(source, name), name) for source, name in sources_by_method(given)]
    else:
        items = [as_source(item) for item in (given if isinstance(given, list | tuple) else [given])]
        logs, items = ([], items) if is_paper else _with_logs_apart(items)
        files = [f for item in items for f in (files_in(item) if _is_folder_of_results(item, is_paper) else [item])]
        stems = Counter(stem_of_path(path) for path in {f.resolve() for f in files if isinstance(f, Path)})
        found = logs + [
            (f, f.resolve().parent.name if isinstance(f, Path) and stems[stem_of_path(f)] > 1 else None) for f in files
        ]
    if not found:
        raise InputError("No input was given. Pass a results file.")
    return list(found)


def _with_logs_apart(items: list[Any], method: str | None = None) -> tuple[list[tuple[Any, str | None]], list[Any]]:
    """Make one table of each harness's logs, and return the items that hold none. A folder of logs is only that."""
    paths, others = defaultdict[Harness, dict[Path, None]](dict), []
    for item in items:
        logs = list(_logs_in(item)) if isinstance(item, Path) else []
        within(len(logs), MAX_FILES, "files", "The folder of logs", "Name a folder further down.")
        for harness, path in logs:
            paths[harness][path.absolute()] = None
        if not logs:
            others.append(item)
    return [(table_of_logs(tool, list(own), method), f"{tool.name} logs") for tool, own in paths.items()], others


def _log_of_method(source: Any, method: str) -> Any:
    logs, _ = _with_logs_apart([source], method)
    return logs[0][0] if logs else source


def _logs_in(item: Path) -> Iterator[tuple[Harness, Path]]:
    """Find the logs at a path or below it. A file that cannot be opened is left to the reader of tables to name."""
    below = item.rglob("*") if _is_folder_of_results(item, is_paper=False) else []
    visible = sorted(path for path in below if not any(part[0] == "." for part in path.relative_to(item).parts))
    for path in [path for path in [item, *visible] if path.suffix.lower() in _LOG_SUFFIXES and path.is_file()]:
        with suppress(OSError), path.open("rb") as file:
            head = file.read(_HEAD).removeprefix(BOM_UTF8)
            yield from [(harness, path) for harness in HARNESSES if harness.wrote(path, head)][:1]


def _is_folder_of_results(item: object, is_paper: bool) -> bool:
    return isinstance(item, Path) and item.is_dir() and not is_paper and not is_paper_folder(item)


def _is_by_method(given: Mapping[Any, Any]) -> bool:
    """Whether a dict's keys are methods, and not the columns of one table."""
    others = [item for item in given.values() if not is_score_array(item)]
    if any(isinstance(item, Mapping | pd.DataFrame) or is_search(item) for item in others):
        return all(isinstance(item, Mapping | pd.DataFrame | str | PathLike) or is_search(item) for item in others)
    if others or not given:  # beside columns, a text is a constant column and not a path
        return all(isinstance(item, str | PathLike) for item in given.values())
    names = [str(name) for name in given]
    if any(map(role_of, names)) or "fit_time" in names or all(map(known_metric, names)):
        return False
    return len({len(item) for item in given.values()}) > 1 or not _holds_predictions(as_source(given))


def _holds_predictions(frame: pd.DataFrame) -> bool:
    return find_outputs(View(sheet_of_frame(frame), {})) is not None
