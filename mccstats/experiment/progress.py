"""What a run tells the person who waits for it."""

import math
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from sklearn.svm import SVC, NuSVC

from mccstats.classifiers import ImbalancedSVC
from mccstats.classifiers.groups import groups_by_class
from mccstats.display.words import count, listing
from mccstats.experiment.checkpoint import Plan
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.data.doubts import RunDoubts
from mccstats.experiment.fitting.preparation import coded_by_shares
from mccstats.experiment.methods import Method, parts_of
from mccstats.experiment.records import Key, Record, key_of
from mccstats.experiment.splits import Scheme, Split
from mccstats.files import command_line

_MOST_DESCRIBED = 12
_MANY_FOR_AN_SVM = 15_000  # rows
_SECONDS_BETWEEN_LINES = 10


def introduction(
    first_splits: Mapping[Dataset, Split], n_methods: int, scheme: Scheme, done: int, preprocess: bool
) -> Iterator[str]:
    """Yield the lines that say how the data were understood and what will be run."""
    datasets = list(first_splits)
    yield from map(repr, datasets) if len(datasets) <= _MOST_DESCRIBED else _in_brief(datasets)
    for dataset in datasets if preprocess else ():
        if shared := coded_by_shares(dataset):
            yield f"{dataset.name}: to save memory, each category of {listing(shared)} is coded by its classes' shares."
    for dataset, split in first_splits.items():
        if dataset.n_test and (n := dataset.y.size - dataset.n_test - split.train.size):
            yield f"{dataset.name}: the test set has copies, so the training leaves out {count(n, 'row')}."
    resumed = f" Resuming after {count(done, 'finished fit')}." if done else ""
    yield f"{count(len(datasets), 'dataset')} × {count(n_methods, 'method')}, {scheme}, seed {scheme.seed}.{resumed}"
    if small := [dataset.name for dataset, split in first_splits.items() if _may_lack_a_class(dataset, split)]:
        yield f"Some test sets may lack a class, which distorts MCC: {listing(small, 4)}. Larger test sets avoid that."


def _in_brief(datasets: Sequence[Dataset]) -> Iterator[str]:
    targets = listing([f"'{name}'" for name in dict.fromkeys(dataset.target for dataset in datasets)], last="or")
    ratios = [dataset.imbalance_ratio for dataset in datasets]
    yield f"Class in {targets}; IR {min(ratios):.1f} to {max(ratios):.1f}."
    if guessed := [dataset.name for dataset in datasets if dataset.target_guessed]:
        yield f"The class is a guess, the last column, in {listing(guessed, 4)}. --target names another."
    copied = [d for d in datasets if d.grouping and d.grouping.subjects is None]
    if copied:
        yield f"Copies of a row stay on one side of each split, in {listing([d.name for d in copied], 4)}."
    yield from (repr(d) for d in datasets if d.left_out or d.weighted or (d.grouping and d not in copied))


def _may_lack_a_class(dataset: Dataset, split: Split) -> bool:
    expected = groups_by_class(dataset.y, dataset.groups).min() * split.test.size / dataset.y.size
    return bool(expected < 1 or np.unique(dataset.y[split.test]).size < len(dataset.classes))


def repeated_splits(n_splits: Mapping[Dataset, int], scheme: Scheme) -> list[str]:
    return [
        f"{dataset.name}: only {n:,} of the {asked:,} splits differ, and each is fitted once."
        for dataset, n in n_splits.items()
        if n < (asked := math.prod(scheme.shape(dataset)))
    ]


def doubt_lines(doubts: Mapping[str, RunDoubts]) -> Iterator[str]:
    """Yield the warnings of giveaway features and ignored links, from the doubts by dataset.

    A guessed class is left to the dataset's own description.
    """
    for name, own in doubts.items():
        if own.giveaway:
            features, flag = listing(map(repr, own.giveaway), last="or"), command_line("--drop", own.giveaway[0])
            yield (
                f"{name}: the feature {features} alone all but gives the class away. "
                f"If it is not known before the class is, leave it out with {flag}."
            )
    if linked := [f"{name} ({listing(own.ungrouped)})" for name, own in doubts.items() if own.ungrouped]:
        yield f"The splits ignore rows that belong together, so scores may be too high: {listing(linked, 4)}."


def method_lines(due: Sequence[tuple[Dataset, Method]], preprocess: bool) -> Iterator[str]:
    """Yield warnings of the methods that will fail on some datasets, or be slow.

    Those that should fail are still tried, as scikit-learn's tags may be wrong.
    """
    unfit = defaultdict(list)
    for dataset, method in due:
        if reason := _why_unfit(method, dataset, preprocess):
            unfit[method.name, reason].append(dataset.name)
    for (name, reason), datasets in unfit.items():
        yield f"{name} cannot take {listing(datasets, 4)}, and its fits there will fail: {reason}."
    if slow := [f"{method.name} on {dataset.name}" for dataset, method in due if _is_slow(method, dataset)]:
        yield (
            f"An SVM's time grows with the square of the rows or faster, so each fit of {listing(slow, 4)} may take "
            "minutes or more. kernel-mcc takes seconds."
        )


def _is_slow(method: Method, dataset: Dataset) -> bool:
    is_svm = any(isinstance(part, SVC | NuSVC | ImbalancedSVC) for part in parts_of(method.estimator))
    return is_svm and dataset.y.size >= _MANY_FOR_AN_SVM


def _why_unfit(method: Method, dataset: Dataset, preprocess: bool) -> str | None:
    """Say why a method cannot take a dataset, by its scikit-learn tags, or return None if it can."""
    if (tags := method.tags) is None:
        return None
    if len(dataset.classes) > 2 and tags.classifier_tags and not tags.classifier_tags.multi_class:
        return "it takes only two classes. Wrap it in OneVsRestClassifier"
    if tags.input_tags.positive_only and preprocess and not dataset.categorical.all():
        return "it takes no negative numbers, which scaling makes. Use --no-preprocess, or a MinMaxScaler before it"
    if tags.input_tags.positive_only and (dataset.X < 0).any():
        return "it takes no negative numbers. Put a MinMaxScaler before it"
    # This tag is off by default, so it says nothing of a pipeline or of the user's own class.
    declared = not method.identity.own_code and len(list(parts_of(method.estimator))) == 1
    if declared and not tags.input_tags.allow_nan and not preprocess and dataset.has_missing_numbers:
        return "it takes no missing values. Leave out --no-preprocess, or put an imputer before it"
    return None


def changes(earlier: Sequence[Record], kept: Mapping[Key, Record], plan: Plan, methods: Sequence[Method]) -> list[str]:
    """What becomes of the checkpoint's fits that this run does not use."""
    unused = [record for record in earlier if key_of(record) not in kept]
    opaque = [method.name for method in methods if method.identity.digest is None]
    again = [name for name in dict.fromkeys(r["method"] for r in unused if plan.of(r)) if name not in opaque]
    gone = [r[kind] for r in unused for kind in ("dataset", "method") if r[kind] not in getattr(plan, f"{kind}s")]
    lines = {
        "Fitted again, since the method, what it uses, the data or the need for predictions has changed: {}.": again,
        "Fitted again by every run, since a part such as an open file cannot be shown to be the same: {}.": opaque,
        "Not in this run, and so not in its results; the checkpoint keeps the fits: {}.": list(dict.fromkeys(gone)),
    }
    return [line.format(listing(names)) for line, names in lines.items() if names]


def problems(records: Iterable[Record], kind: str) -> list[str]:
    """A line for each method and type of failure or warning, with one example."""
    tally: Counter[tuple[str, str]] = Counter()
    examples: dict[tuple[str, str], Record] = {}
    for record in records:
        if kind in record:
            tally[group := (record["method"], record[kind].partition(":")[0])] += 1
            examples.setdefault(group, record)
    verb = "failed" if kind == "failure" else "warned"
    return [
        f"{group[0]}: {count(n, 'fit')} {verb}, first on {examples[group]['dataset']}: {examples[group][kind]}"
        for group, n in tally.items()
    ]


@contextmanager
def progress_bar(done: int, total: int, shown: bool) -> Iterator[Callable[[], None]]:
    """A bar with the time left; in a log file, a line now and then. Yields the function that advances it."""
    console = Console(stderr=True)
    live = console.is_terminal or console.is_jupyter
    columns = "Fitting", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "left"
    with Progress(*columns, console=console, disable=not (shown and live), speed_estimate_period=600) as bar:
        task, last = bar.add_task("", total=total, completed=done), time.monotonic()

        def advance() -> None:
            nonlocal last
            bar.advance(task)
            if shown and not live and time.monotonic() - last > _SECONDS_BETWEEN_LINES:
                last, state = time.monotonic(), bar.tasks[0]
                print(
                    f"{state.completed:.0f}/{total} fits, about {state.time_remaining or 0:.0f} s left", file=sys.stderr
                )

        yield advance
