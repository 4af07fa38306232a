"""What the logs of evaluation harnesses have in common: runs of a model on a task, which become one long table."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mccstats.display.words import count, listing, printable
from mccstats.errors import InputError
from mccstats.limits import MAX_MARKUP_BYTES, within
from mccstats.reading.formats.json_text import json_values

REMARKS = "mccstats.remarks"  # the key of a table's `Remarks` in its `DataFrame.attrs`
_FEWEST_ITEMS = 10  # to a run; fewer are not told from resamples
_SECRET = re.compile(r"(key|token|secret|password|header)s?$(?<!_tokens)", re.IGNORECASE)  # never part of a name
_ROUNDING = 1e-6
_BOOTSTRAP_NOISE = 1.1  # a bootstrapped standard error exceeds the exact one by less than this factor


@dataclass(frozen=True, kw_only=True)
class Run:
    """One model on one task. The first of its `scores` is the main one, and `items` has each metric's score by item.

    `settings` tell apart two runs of a model. `setup` is what all models should share on a task, such as its version.
    """

    method: str
    dataset: str
    scores: Mapping[str, float]
    errors: Mapping[str, float] = field(default_factory=dict)
    n_test: int | None = None
    items: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    directions: Mapping[str, bool] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    setup: Mapping[str, Any] = field(default_factory=dict)
    seed: int | None = None
    started: str = ""  # in a form that sorts by time


@dataclass
class Remarks:
    """What a table cannot hold of the logs that it was made from."""

    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    directions: dict[str, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Harness:
    """A tool that writes logs. `wrote` knows one by its path and first bytes, and `read` finds the runs in several."""

    name: str
    wrote: Callable[[Path, bytes], bool]
    read: Callable[[list[Path], Remarks], Iterator[Run]]


def read_documents(path: Path) -> list[Any]:
    """Parse a file of JSON or JSON Lines."""
    within(path.stat().st_size, MAX_MARKUP_BYTES, "bytes", printable(path.name), "Give a smaller log of the same run.")
    return json_values(printable(path.name), path.read_text(encoding="utf-8-sig"))[0]


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def table_of_logs(harness: Harness, paths: list[Path], method: str | None = None) -> pd.DataFrame:
    """Make the long table of one tool's logs, with a row for each item if every run allows it, else for each run."""
    remarks = Remarks(notes=[f"{harness.name}: {count(len(paths), 'file')}."])
    runs = [replace(run, method=method or run.method) for run in harness.read(paths, remarks) if run.scores]
    if not runs:
        problem = f"no run of {harness.name} in it has a score."
        raise InputError(problem, "Give the logs of a finished run.", [listing([path.name for path in paths], 3)])
    runs = _latest(_with_distinct_names(runs), remarks)
    remarks.warnings += _differences_in_setup(runs)
    remarks.directions = {metric: higher for run in runs for metric, higher in run.directions.items()}
    runs = [replace(run, items={m: own for m, own in run.items.items() if _explain(run, m)}) for run in runs]
    if _can_pair_items(runs, remarks):
        table = pd.concat([pd.DataFrame(run.items).reset_index(names="item").assign(**_key(run)) for run in runs])
        if lost := sorted({metric for run in runs for metric in run.scores.keys() - run.items.keys()}):
            remarks.notes.append(f"Not used, for want of scores by item: {listing(lost)}.")
    else:
        table = pd.DataFrame(map(_summary, runs))
    if len(runs) == len({(run.method, run.dataset) for run in runs}):
        table = table.drop(columns="repeat")
    table = table.dropna(axis="columns", how="all").reset_index(drop=True)
    table.attrs[REMARKS] = remarks
    return table


def each_log(paths: Iterable[Path], read: Callable[[Path], Iterable[Run]]) -> Iterator[Run]:
    """Read the logs in turn, and name the one that is not as its tool writes them."""
    for path in paths:
        try:
            yield from read(path)
        except InputError:
            raise
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            problem = f"this log is damaged, or of an unknown version ({type(error).__name__}: {error})."
            mend = "Check that it was saved in full, or leave it out."
            raise InputError(printable(problem), mend, [printable(path.name)]) from None


def _key(run: Run) -> dict[str, Any]:
    return {"dataset": run.dataset, "method": run.method, "repeat": run.seed or 0}


def _summary(run: Run) -> dict[str, Any]:
    errors = {f"{metric}_stderr": error for metric, error in run.errors.items()}
    return {**_key(run), "n_test": run.n_test, **run.scores, **errors}


def _grouped(runs: Iterable[Run], *fields: str) -> Iterable[list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[tuple(getattr(run, name) for name in fields)].append(run)
    return groups.values()


def _varying(settings: list[Mapping[str, Any]]) -> set[str]:
    names = [name for name in set().union(*settings) if not _SECRET.search(name)]
    return {name for name in names if len({str(own.get(name)) for own in settings}) > 1}


def _with_distinct_names(runs: list[Run]) -> list[Run]:
    """A model that ran a task under several settings is a method for each, such as 'base (revision=step100)'."""
    telling = defaultdict[str, set[str]](set)
    for same in _grouped(runs, "method", "dataset"):
        telling[same[0].method] |= _varying([{**run.setup, **run.settings} for run in same])
    named = []
    for run in runs:
        own = {**run.setup, **run.settings}
        variant = ", ".join(f"{name}={own[name]}" for name in sorted(telling[run.method] & own.keys()))
        named.append(replace(run, method=f"{run.method} ({variant})") if variant else run)
    return named


def _latest(runs: list[Run], remarks: Remarks) -> list[Run]:
    groups = _grouped(runs, "method", "dataset", "seed")
    if again := [f"'{same[0].method}' on '{same[0].dataset}'" for same in groups if len(same) > 1]:
        remarks.warnings.append(f"Only the latest of several runs is used for {listing(again, 3)}.")
    return [max(same, key=lambda run: run.started) for same in groups]


def _differences_in_setup(runs: list[Run]) -> list[str]:
    tasks = defaultdict(list)
    for same in _grouped(runs, "dataset"):
        for name in sorted(_varying([run.setup for run in same])):
            tasks[name].append(f"'{same[0].dataset}'")
    return [f"The runs differ in their {name} on {listing(own, 3)}." for name, own in tasks.items()]


def _explain(run: Run, metric: str) -> bool:
    """Whether the items give the tool's score as their mean, and no smaller an error than the tool's own.

    A perplexity or a BLEU score is no mean, and the items of a clustered standard error are not independent.
    """
    values = np.array(list(run.items[metric].values()))
    if values.size < _FEWEST_ITEMS or not abs(values.mean() - run.scores.get(metric, np.nan)) < _ROUNDING:
        return False
    error = values.std(ddof=1) / math.sqrt(values.size)
    return bool(run.errors.get(metric, 0) <= _BOOTSTRAP_NOISE * error + _ROUNDING)


def _can_pair_items(runs: list[Run], remarks: Remarks) -> bool:
    if not any(run.items for run in runs):
        return False
    for same in _grouped(runs, "dataset"):
        items = [run.items.get(next(iter(run.scores)), {}).keys() for run in same]
        complete = all(own.keys() == items[0] for run in same for own in run.items.values())
        if not (all(items) and complete):
            remarks.notes.append(
                f"Scores by item are not used, as the runs on '{same[0].dataset}' do not all have the same "
                f"{_FEWEST_ITEMS} or more independent items, whose mean is their score."
            )
            return False
    return True
