"""What a run tells the person who waits for it."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from mccstats.display.words import count, listing
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.evaluate import Record
from mccstats.experiment.splits import Scheme

_MOST_DESCRIBED = 12
_SECONDS_BETWEEN_LINES = 10


def introduction(datasets: Sequence[Dataset], n_methods: int, scheme: Scheme, done: int) -> Iterator[str]:
    """How the data were understood."""
    if len(datasets) <= _MOST_DESCRIBED:
        yield from map(repr, datasets)
    else:
        targets = listing([f"'{name}'" for name in dict.fromkeys(dataset.target for dataset in datasets)], last="or")
        ratios = [dataset.imbalance_ratio for dataset in datasets]
        yield f"Class in {targets}; IR {min(ratios):.1f} to {max(ratios):.1f}."
        yield from (repr(dataset) for dataset in datasets if dataset.dropped)
    resumed = f" Resuming after {count(done, 'finished fit')}." if done else ""
    yield f"{count(len(datasets), 'dataset')} × {count(n_methods, 'method')}, {scheme}, seed {scheme.seed}.{resumed}"
    if small := [d.name for d in datasets if d.counts.min() * (scheme.test_share or 1 / scheme.folds) < 1]:
        yield f"Some test sets may lack a class, which makes MCC 0: {listing(small, 4)}. Larger test sets avoid that."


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
def progress_bar(done: int, total: int, shown: bool) -> Iterator[Callable[[int], None]]:
    """A bar with the time left; in a log file, a line now and then. Yields the function that advances it."""
    console = Console(stderr=True)
    live = console.is_terminal or console.is_jupyter
    columns = "Fitting", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "left"
    with Progress(*columns, console=console, disable=not (shown and live), speed_estimate_period=600) as bar:
        task, last = bar.add_task("", total=total, completed=done), time.monotonic()

        def advance(n: int) -> None:
            nonlocal last
            bar.advance(task, n)
            if shown and not live and time.monotonic() - last > _SECONDS_BETWEEN_LINES:
                last, state = time.monotonic(), bar.tasks[0]
                print(
                    f"{state.completed:.0f}/{total} fits, about {state.time_remaining or 0:.0f} s left", file=sys.stderr
                )

        yield advance
