"""The options that act on a finished table: which methods, under which names, and the metric's name."""

from dataclasses import replace

from mccstats.display.words import choices, listing
from mccstats.errors import InputError
from mccstats.metrics.catalog import describe_metric, match_metric
from mccstats.results.dataset_facts import with_dataset_file
from mccstats.results.model import Results, rename_metric
from mccstats.results.options import Names, ReadOptions, as_assignments, split_names
from mccstats.tabular.cells import categorical, rows_labelled
from mccstats.tabular.sheet import clean_text


def refine(results: Results, options: ReadOptions) -> Results:
    if options.metric and results.unnamed:
        results = _name_metric(results, results.unnamed, clean_text(options.metric))
    results = _rename(_select(results, options), options)
    return results if options.datasets is None else with_dataset_file(results, options.datasets)


def find_method(wanted: str, methods: list[str], flag: str) -> str:
    """The method that a user named, in any letter case where that leaves no doubt."""
    matches = [m for m in methods if m == wanted] or [m for m in methods if m.casefold() == wanted.casefold()]
    if len(matches) != 1:
        raise InputError(f"{flag}: there is no method '{wanted}'. {choices(wanted, methods)}")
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
    return replace(results, frame=frame, metrics=metrics, notes=notes, unnamed=None, levels=levels)


def _select(results: Results, options: ReadOptions) -> Results:
    def found(names: Names, flag: str) -> set[str]:
        return {find_method(name, results.methods, flag) for name in split_names(names, results.methods)}

    kept = (found(options.include, "--include") or set(results.methods)) - found(options.exclude, "--exclude")
    if len(kept) == len(results.methods):
        return results
    if not kept:
        raise InputError("--exclude leaves no method. Leave at least one in.")
    return _keeping(
        results, kept, f"Left out on request: {listing([m for m in results.methods if m not in kept], 12)}."
    )


def _keeping(results: Results, kept: set[str], note: str) -> Results:
    frame = results.frame[rows_labelled(results.frame["method"].array, kept.__contains__)].reset_index(drop=True)
    for column in frame.select_dtypes("category"):
        frame[column] = frame[column].cat.remove_unused_categories()
    levels = {name: _keeping(level, kept, note) for name, level in results.levels.items()}
    return replace(results, frame=frame, notes=(*results.notes, note), stated=(), levels=levels)


def _rename(results: Results, options: ReadOptions) -> Results:
    pairs = as_assignments(options.rename, "--rename", "OLD=NEW")
    new = {find_method(old, results.methods, "--rename"): clean_text(name) for old, name in pairs}
    if not new:
        return results
    names = [new.get(method, method) for method in results.methods]
    if "" in names or len(set(names)) < len(names):
        raise InputError("--rename must leave each method a name of its own.")
    return _renamed(results, new)


def _renamed(results: Results, new: dict[str, str]) -> Results:
    names = [new.get(method, method) for method in results.methods]
    frame = results.frame.assign(method=categorical(results.frame["method"].cat.codes.to_numpy(), names))
    stated = tuple(replace(s, method=new.get(s.method, s.method)) for s in results.stated)
    predictions = {new.get(method, method): own for method, own in results.predictions.items()}
    levels = {name: _renamed(level, new) for name, level in results.levels.items()}
    return replace(results, frame=frame, stated=stated, predictions=predictions, levels=levels)
