"""Each entry is read through the public API alone, so that any version can be scored."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import mccstats as ms
from benchmarks.corpus.clones import AbsentError, find_clones, take_files
from benchmarks.corpus.entries import Entry

MOST_OFFERS = 3
ROUNDING = 1e-4
# A reader may give a percentage as a share or the reverse, and may restore the sign of a negated loss.
SCALES = (1, 100, 0.01, -1)


class Outcome(Enum):
    """An entry has exactly one of these outcomes."""

    RIGHT = "right"
    OFFERED = "offered"
    REFUSED = "refused"
    MISREAD = "misread"
    ABSENT = "absent"


@dataclass(frozen=True)
class Score:
    """A score gives an entry's outcome, and in `detail` what was read or why nothing was."""

    entry: Entry
    outcome: Outcome
    detail: str = ""


@dataclass(frozen=True)
class Reading:
    """A reading holds what is checked against a label."""

    metric: str
    means: list[float]
    n_datasets: int
    n_levels: int

    def __str__(self) -> str:
        return f"{len(self.means)} methods, {self.n_datasets} datasets, {self.n_levels} levels, by {self.metric}"

    def is_right(self, entry: Entry) -> bool:
        """Tell whether the counts are the labelled ones, and the means are those of one labelled metric."""
        return (self.n_datasets, self.n_levels) == (entry.n_datasets, len(entry.levels)) and any(
            len(self.means) == (entry.n_methods or len(labelled))
            and _holds_all([mean * scale for mean in self.means], labelled.values())
            for labelled in entry.metrics.values()
            for scale in SCALES
        )


def score_entries(entries: Iterable[Entry], folder: Path) -> Iterator[Score]:
    """Score the entries on the clones in the folder."""
    with TemporaryDirectory() as target:
        for entry, source in sources_of(entries, folder, Path(target)):
            yield score_source(entry, source, {})


def sources_of(entries: Iterable[Entry], folder: Path, target: Path) -> Iterator[tuple[Entry, Any]]:
    """Give each entry its files or its table, or the error that kept them from us. Each paper is parsed once."""
    clones = find_clones(folder)
    by_file = defaultdict(list)
    for entry in entries:
        by_file[entry.repository.lower(), entry.commit, entry.paths].append(entry)
    for place, ((repository, commit, paths), group) in enumerate(by_file.items()):
        try:
            if repository not in clones:
                raise AbsentError(f"there is no clone of {repository}")
            files = take_files(clones[repository], commit, paths, target / str(place))
            if group[0].is_paper:
                tables = ms.find_tables(files[0])
                sources = [_pick_table(tables, entry) for entry in group]
            else:
                sources = [files[0] if len(files) == 1 else files] * len(group)
        except Exception as error:
            sources = [error] * len(group)
        yield from zip(group, sources, strict=True)


def read(source: Any, **keywords: Any) -> Reading:
    """Read the source, and take each method's mean over resamples, then levels, then datasets."""
    comparison = ms.compare(source, **keywords)
    results, metric = comparison.results, comparison.metric.name
    keys = ["method", "dataset"]
    by_level = [
        level.frame.groupby(keys, observed=True)[metric].mean() for level in results.levels.values() or [results]
    ]
    by_dataset = pd.concat(by_level).groupby(keys, observed=True).mean().dropna()
    means = by_dataset.groupby("method", observed=True).mean()
    return Reading(metric, means.tolist(), by_dataset.index.get_level_values("dataset").nunique(), len(results.levels))


def score_source(entry: Entry, source: Any, keywords: dict[str, Any]) -> Score:
    """Score one entry. A crash counts as a refusal, and is never right."""
    if isinstance(source, AbsentError):
        return Score(entry, Outcome.ABSENT, str(source))
    try:
        if isinstance(source, Exception):
            raise source
        reading = read(source, **keywords)
    except ms.InputError as error:
        if not entry.metrics:
            return Score(entry, Outcome.RIGHT)
        for place, offered in enumerate(error.readings[:MOST_OFFERS], start=1):
            if _is_right_offer(entry, source, offered):
                return Score(entry, Outcome.OFFERED, f"offer {place}")
        return Score(entry, Outcome.REFUSED, str(error).partition("\n")[0])
    except Exception as error:
        return Score(entry, Outcome.REFUSED, f"crashed with {error!r}")
    return Score(entry, Outcome.RIGHT if reading.is_right(entry) else Outcome.MISREAD, str(reading))


def _pick_table(tables: list[Any], entry: Entry) -> Any:
    """Pick the table by its number, and by its page where several have that number. Give an error if none has."""
    numbered = [table for table in tables if str(table.number).lower() == str(entry.table).lower()]
    if not numbered:
        return ms.InputError(f"Table {entry.table} was not found.")
    return next((table for table in numbered if table.page == entry.page), numbered[0])


def _is_right_offer(entry: Entry, source: Any, keywords: dict[str, Any]) -> bool:
    try:
        return read(source, **keywords).is_right(entry)
    except Exception:
        return False


def _holds_all(means: list[float], labelled: Iterable[float]) -> bool:
    """Tell whether each labelled mean equals a mean of its own, within rounding."""
    rising = iter(sorted(means))
    return all(
        any(math.isclose(mean, value, rel_tol=ROUNDING, abs_tol=1e-9) for mean in rising) for value in sorted(labelled)
    )
