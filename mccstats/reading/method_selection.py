"""The options that act on a finished table: which methods, under which names, and the metric's name."""

from dataclasses import replace
from typing import TypeVar

from mccstats.display.words import choices, listing
from mccstats.errors import InputError
from mccstats.metrics.catalog import describe_metric, match_metric
from mccstats.reading.dataset_facts import with_dataset_file
from mccstats.reading.options import Names, ReadOptions, as_assignments, split_names
from mccstats.reading.roles.lines.non_results import KEEP_ALL, without_rows
from mccstats.results import Results, RunOutput, TestSet, rename_metric
from mccstats.sheets.cells import categorical, rows_labelled
from mccstats.sheets.sheet import clean_text

T = TypeVar("T")


def refine(results: Results, options: ReadOptions) -> Results:
    if options.metric and results.unnamed:
        results = _name_metric(results, results.unnamed, clean_text(options.metric))
    results = _rename(_select(_without_datasets(results, options), options), options)
    results = _without_absent_methods(results)
    return results if options.datasets is None else with_dataset_file(results, options.datasets)


def absent_methods(results: Results) -> dict[str, str]:
    """Give each method that has no scores at some level, with one such level."""
    absent: dict[str, str] = {}
    for name, level in results.levels.items():
        present = set(level.frame["method"][level.frame[list(level.metrics)].notna().any(axis="columns")].unique())
        absent |= {method: name for method in results.methods if method not in present}
    return absent


def _without_absent_methods(results: Results) -> Results:
    """A method that lacks a level has no mean over the levels. The others are compared, if there are two."""
    absent = absent_methods(results)
    if not absent or len(results.methods) - len(absent) < 2:
        return results
    frame = without_rows(results.frame, rows_labelled(results.frame["method"].array, absent.__contains__))
    gaps = listing([f"{method} at '{level}'" for method, level in absent.items()])
    warning = f"A method with no scores at some level is not compared: {gaps}. Select levels with --where."
    return replace(results, frame=frame.reset_index(drop=True), warnings=(*results.warnings, warning))


def find_method(wanted: str, methods: list[str], flag: str, kind: str = "method") -> str:
    """The method that a user named, in any letter case where that leaves no doubt."""
    matches = [m for m in methods if m == wanted] or [m for m in methods if m.casefold() == wanted.casefold()]
    if len(matches) != 1:
        raise InputError(f"{flag}: there is no {kind} '{wanted}'. {choices(wanted, methods)}")
    return matches[0]


def _name_metric(results: Results, old: str, new: str) -> Results:
    if match_metric(new, [metric for metric in results.metrics if metric != old]):
        return results
    metrics = tuple(new if metric == old else metric for metric in results.metrics)
    frame, notes = rename_metric(results.frame, old, new), results.notes
    if "test" in old and not describe_metric(new).higher_is_better and frame[new].max() <= 0:
        frame, notes = (
            frame.assign(**{new: -frame[new]}),
            (*notes, "scikit-learn negates a loss; its sign is restored."),
        )
    levels = {name: _name_metric(level, old, new) for name, level in results.levels.items()}
    bold = frozenset((new if own == old else own, dataset, method) for own, dataset, method in results.bold)
    test_sets = tuple(_with_metric_renamed(own, {old: new}) for own in results.test_sets)
    results = replace(results, frame=frame, metrics=metrics, notes=notes, unnamed=None, levels=levels, bold=bold)
    return replace(results, test_sets=test_sets)


def _with_metric_renamed(test_set: TestSet, new: dict[str, str]) -> TestSet:
    def renamed(run: RunOutput) -> RunOutput:
        return replace(run, item_scores=_with_keys(run.item_scores, new))

    return replace(test_set, runs={method: list(map(renamed, runs)) for method, runs in test_set.runs.items()})


def _named(names: Names, known: list[str], flag: str, role: str) -> set[str]:
    return {find_method(name, known, flag, role) for name in split_names(names, known) if name != KEEP_ALL}


def _select(results: Results, options: ReadOptions) -> Results:
    methods = results.methods
    kept = _named(options.include, methods, "--include", "method") or set(methods)
    left_out = set(methods) - kept | _named(options.exclude, methods, "--exclude", "method")
    if len(left_out) == len(methods):
        raise InputError("--exclude leaves no method. Leave at least one in.")
    return _leaving_out(results, "method", [method for method in methods if method in left_out])


def _without_datasets(results: Results, options: ReadOptions) -> Results:
    datasets = results.datasets
    left_out = _named(options.exclude_datasets, datasets, "--exclude-datasets", "dataset")
    if len(left_out) == len(datasets):
        raise InputError("--exclude-datasets leaves no dataset. Leave at least one in.")
    return _leaving_out(results, "dataset", [dataset for dataset in datasets if dataset in left_out])


def _leaving_out(results: Results, role: str, names: list[str]) -> Results:
    """What the table states or prints in bold was of all its lines, and so is dropped too."""
    if not names:
        return results
    apart = rows_labelled(results.frame[role].array, set(names).__contains__)
    frame = without_rows(results.frame, apart).reset_index(drop=True)
    levels = {name: _leaving_out(level, role, names) for name, level in results.levels.items()}
    notes = (*results.notes, f"Left out on request: {listing(names, 12)}.")
    return replace(results, frame=frame, notes=notes, stated=(), bold=frozenset(), levels=levels)


def _rename(results: Results, options: ReadOptions) -> Results:
    pairs = as_assignments(options.rename, "--rename", "OLD=NEW")
    new = {find_method(old, results.methods, "--rename"): clean_text(name) for old, name in pairs}
    if not new:
        return results
    names = [new.get(method, method) for method in results.methods]
    if "" in names or len(set(names)) < len(names):
        raise InputError("--rename must leave each method a name of its own.")
    return with_methods_renamed(results, new)


def with_methods_renamed(results: Results, new: dict[str, str]) -> Results:
    names = [new.get(method, method) for method in results.methods]
    frame = results.frame.assign(method=categorical(results.frame["method"].cat.codes.to_numpy(), names))
    stated = tuple(replace(s, method=new.get(s.method, s.method)) for s in results.stated)
    bold = frozenset((metric, dataset, new.get(method, method)) for metric, dataset, method in results.bold)
    test_sets = tuple(replace(own, runs=_with_keys(own.runs, new)) for own in results.test_sets)
    levels = {name: with_methods_renamed(level, new) for name, level in results.levels.items()}
    return replace(results, frame=frame, stated=stated, test_sets=test_sets, levels=levels, bold=bold)


def _with_keys(values: dict[str, T], new: dict[str, str]) -> dict[str, T]:
    return {new.get(key, key): value for key, value in values.items()}
