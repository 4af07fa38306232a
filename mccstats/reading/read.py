"""`read_results`."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, Unpack

import pandas as pd

from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.keywords import spelled_out
from mccstats.metrics.catalog import match_metric
from mccstats.metrics.risks import Threshold
from mccstats.reading.combine import checksum, combine, keyed_by_file
from mccstats.reading.formats.sources import Source, open_source
from mccstats.reading.inputs import list_sources
from mccstats.reading.layouts import read_layout
from mccstats.reading.levels import across_levels, names_subgroups, refuse_absent_methods
from mccstats.reading.method_selection import refine
from mccstats.reading.offers import read_or_offer
from mccstats.reading.options import ReadKeywords, ReadOptions
from mccstats.reading.roles.main_metric import main_of
from mccstats.reading.roles.named_columns import text_columns
from mccstats.reading.roles.other_tables import refuse_other_tables
from mccstats.reading.roles.sheet_results import Part
from mccstats.reading.row_pairing import with_rows_paired
from mccstats.reading.tools.scorer_directions import with_scorer_directions
from mccstats.results import Origin, Results
from mccstats.sheets.sheet import Sheet, clean_text

Sources: TypeAlias = Results | Source | Sequence[Source] | Mapping[str, Any]

_REFINING = {"metric", "datasets", "include", "exclude", "exclude_datasets", "rename"}


@spelled_out(ReadOptions)
def read_results(source: Sources, **options: Unpack[ReadKeywords]) -> Results:
    """Read results in any layout, without comparing them. Print them to see how they were understood.

    Parameters
    ----------
    source : path, list of paths, DataFrame or dict
        A file, a folder, "-" for standard input, a DataFrame, a table from `find_tables`, a fitted search, the output
        of `cross_validate`, a list of these, or a dict of these by method.
    **options
        These mirror the flags:

        - `method_col`, `dataset_col`, `repeat_col`, `fold_col` and `ir_col` name columns;
        - `layout` ("long" or "wide") and `transpose` settle the shape, `sheet` picks one of a workbook,
          and `table` one of a paper;
        - `truth_col` and `positive` name the true class and the positive class of per-row predictions, and
          `item_col` the test item that a row scores;
        - `threshold` is where predicted scores become labels, as 0.15, "specificity:0.9" or "sensitivity:0.9";
        - `cluster_col` names the subject of each predicted row, and `within` a second factor;
        - `runs` and `spread` ("sd", "se" or "ci95") say what stands behind a ±;
        - `where={"split": "test"}` selects rows;
        - `include`, `exclude` and `rename={"old": "new"}` choose methods, and `exclude_datasets` datasets;
        - `metric` names the metric of a table that does not;
        - `datasets` is a second table, with each dataset's imbalance ratio or group.

    Returns
    -------
    Results
        One row for each dataset, method and resample.

    Raises
    ------
    InputError
        A `ValueError` with the place and the mend. Where the input can be read in several ways, its `readings` has
        the keywords for each.

    Examples
    --------
    >>> import mccstats as ms
    >>> results = ms.read_results({"dataset": ["glass", "yeast"], "A": [0.61, 0.40], "B": [0.55, 0.42]}, metric="mcc")
    >>> results.methods, results.datasets
    (['A', 'B'], ['glass', 'yeast'])
    """
    known = [field.name for field in fields(ReadOptions)]
    if unknown := options.keys() - known:
        raise TypeError(f"There is no option '{min(unknown)}'. {choices(min(unknown), known)}")
    given: dict[str, Any] = {name: value for name, value in options.items() if _is_given(name, value)}
    settings = ReadOptions(**given)
    if not isinstance(source, Results):
        inputs = _Inputs(source, is_paper=settings.table is not None)
        results = read_or_offer(lambda keywords: _read(inputs, ReadOptions(**keywords)), given, inputs.paths)
    elif late := given.keys() - _REFINING:
        raise InputError(f"'{min(late)}' says how to read a file, so give it to read_results with the file.")
    else:
        results = refine(source, settings)
    shown = {name: _without_path(name, value) for name, value in given.items()}
    levels = {name: replace(level, options=level.options | shown) for name, level in results.levels.items()}
    return replace(results, options=results.options | shown, levels=levels)


def _is_given(name: str, value: object) -> bool:
    return value is not None and (
        name in ("datasets", "positive", "runs", "table", "threshold") or value == "" or bool(value)
    )


class _Inputs:
    """The tables that a call names, each opened once."""

    def __init__(self, given: Any, *, is_paper: bool) -> None:
        sources = list_sources(given, is_paper=is_paper)
        self.given, self.sources = given, sources
        self.opened = cache(lambda place: open_source(sources[place][0]))  # a cycle through self would keep the bytes
        items = given if isinstance(given, list | tuple) else [given]
        self.paths = [str(item) for item in items] if all(isinstance(item, str | PathLike) for item in items) else []


def _read(inputs: _Inputs, options: ReadOptions) -> Results:
    if options.within and names_subgroups(_sheet(inputs, 0, options), options):
        results = _read_whole(inputs, options, subgroups=True)
        if results.test_sets:
            return results
    return _read_whole(inputs, options, subgroups=False)


def _sheet(inputs: _Inputs, place: int, options: ReadOptions) -> Sheet:
    names = partial(text_columns, options=options)
    return inputs.opened(place).sheet(names, worksheet=options.sheet, table=options.table)


def _read_whole(inputs: _Inputs, options: ReadOptions, *, subgroups: bool) -> Results:
    parts, origins = _read_sources(inputs, options, partial(read_layout, options=options, subgroups=subgroups))
    if options.threshold is not None and not _thresholds(parts):
        raise InputError(
            "--threshold turns each test row's score into a label, and there are no such scores here.",
            "Drop it, or give the predictions.",
            [parts[0].sheet.name],
        )
    conditions = [part.condition for part in parts if part.condition]
    if not conditions:
        return with_rows_paired(refine(_combined(inputs.given, parts, origins), options), options)
    if len(conditions) < len(parts):
        raise InputError(
            f"Only some files have the levels of '{conditions[0]}'.", "Name the columns with --method-col."
        )
    levels = {}
    for name in dict.fromkeys(part.level for part in parts):
        level = _combined(inputs.given, [part for part in parts if part.level == name], origins)
        levels[name] = replace(level, test_sets=())
    results = refine(across_levels(levels, conditions[0]), options)
    refuse_absent_methods(results, conditions[0])
    return results


def _read_sources(
    inputs: _Inputs, options: ReadOptions, read: Callable[[Sheet], list[Part]]
) -> tuple[list[Part], list[Origin]]:
    parts, origins = [], []
    with ThreadPoolExecutor(1) as aside:  # takes each checksum while the layout is read
        for place, (one, name) in enumerate(inputs.sources):
            opened = inputs.opened(place)
            sheet = replace(_sheet(inputs, place, options), one_of_several=len(inputs.sources) > 1)
            refuse_other_tables(sheet, options)
            pending = aside.submit(opened.describe)
            if name is not None:
                shown = name if isinstance(one, pd.DataFrame) else f"{name}/{sheet.name}"
                sheet = replace(sheet, stem=clean_text(name), name=clean_text(shown))
            own = [with_scorer_directions(part, sheet) for part in read(sheet)]
            own = [replace(part, notes=[*sorted(opened.notes), *part.notes]) for part in own]
            origin = (
                pending.result() if name is None and not sheet.printed else replace(pending.result(), name=sheet.name)
            )
            parts += own
            origins.append(origin if origin.sha256 else replace(origin, sha256=checksum(own)))
    return parts, origins


def _combined(source: Any, parts: list[Part], origins: list[Origin]) -> Results:
    results, refit = combine(keyed_by_file(parts), origins), getattr(source, "refit", None)
    results = replace(results, thresholds=_thresholds(parts))
    if isinstance(refit, str):
        return replace(results, preferred=match_metric(f"test_{refit}", list(results.metrics)))
    metrics = sorted((metric for metric in results.metrics if results.frame[metric].notna().any()), key=str.casefold)
    if parts[0].sheet.printed:  # a paper's order means something, and that of a file's columns should not matter
        printed = [*parts[0].sheet.columns, *(metric for part in parts for metric in part.metrics), *metrics]
        metrics.sort(key=printed.index)
    return replace(results, preferred=main_of(metrics, results.frame)) if len(metrics) > 1 else results


def _thresholds(parts: list[Part]) -> tuple[Threshold, ...]:
    runs = (run for part in parts for own in part.test_sets for runs in own.runs.values() for run in runs)
    return tuple(sorted({run.threshold for run in runs if run.threshold}))


def _without_path(name: str, value: object) -> object:
    if name != "datasets":
        return value
    return Path(value).name if isinstance(value, str | PathLike) else "DataFrame"
