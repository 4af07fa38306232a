"""What the run that made the results doubted about its datasets."""

from collections.abc import Iterator
from dataclasses import dataclass

import orjson

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.check import Check
from mccstats.errors import InputError
from mccstats.reading.dataset_facts import per_dataset


@dataclass(frozen=True)
class RunDoubt(Check):
    """The run that made the results had a doubt about its data. `columns` has the columns in doubt, by dataset."""

    columns: dict[str, list[str]]


class GiveawayFeature(RunDoubt):
    kind = "giveaway"


class UngroupedRows(RunDoubt):
    kind = "ungrouped"


class GuessedClass(RunDoubt):
    kind = "guessed_class"


def check_run_doubts(a: Analysis) -> Iterator[Check]:
    """Read the column `run_doubts`, which holds a JSON object from the kind of doubt to its columns."""
    texts = per_dataset(a.results, "run_doubts", check=False).set_axis(a.results.datasets).dropna()
    for doubt in (GiveawayFeature, UngroupedRows, GuessedClass):
        try:
            found = {str(name): list(map(str, orjson.loads(text).get(doubt.kind, ()))) for name, text in texts.items()}
        except (orjson.JSONDecodeError, AttributeError, TypeError):
            problem = "the column 'run_doubts' is not as 'mccstats run' writes it. Restore it, or delete it."
            raise InputError(f"{a.results.name}: {problem}") from None
        if columns := {dataset: names for dataset, names in found.items() if names}:
            yield doubt(columns)
