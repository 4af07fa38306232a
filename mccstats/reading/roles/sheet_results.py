"""What every layout gives: one sheet in the columns of `Results`, and a note of how it was read."""

from dataclasses import dataclass, field, replace

import pandas as pd

from mccstats.display.words import listing
from mccstats.reading.roles.named_columns import HEADER, Roles
from mccstats.results import ANNOTATIONS, Stated, TestSet, rename_metric
from mccstats.sheets.sheet import Sheet

AS_PRINTED = " as printed"  # ends the name of a column that has a metric's cells as a paper prints them
OTHER_BRACKETS = "The numbers in brackets are no SDs, and are not used."


@dataclass(frozen=True)
class Part:
    """One sheet in the columns of `Results`. The frame's index holds each row's number in the sheet."""

    sheet: Sheet
    frame: pd.DataFrame
    metrics: list[str]
    notes: list[str]
    warnings: tuple[str, ...] = ()
    stated: list[Stated] = field(default_factory=list)
    unnamed: str | None = None
    test_sets: tuple[TestSet, ...] = ()  # one for each run, as they are not yet paired
    directions: dict[str, bool] = field(default_factory=dict)
    design: str | None = None
    idle_flag: str | None = None  # a flag that speaks of a ±, where this part has none
    from_headings: bool = False  # whether its methods or datasets were headings, as any column of numbers can be
    bold: frozenset[tuple[str, str, str]] = frozenset()
    condition: str | None = None  # the name of the second factor, if there is one
    level: str = ""

    def negating(self, metric: str) -> "Part":
        """With the sign of a metric restored."""
        note = f"The file negates {metric}; its sign is restored."
        return replace(self, frame=self.frame.assign(**{metric: -self.frame[metric]}), notes=[*self.notes, note])

    def renaming(self, old: str, new: str, *, unnamed: bool = False) -> "Part":
        """With a metric under another name."""
        metrics = [new if metric == old else metric for metric in self.metrics]
        frame = rename_metric(self.frame, old, new).rename(columns={old + AS_PRINTED: new + AS_PRINTED})
        return replace(
            self,
            frame=frame,
            bold=frozenset((new if own == old else own, d, m) for own, d, m in self.bold),
            metrics=metrics,
            unnamed=new if unnamed else None,
        )


def describe_roles(roles: Roles) -> str:
    """ "method from 'clf', dataset from 'task'"."""
    return ", ".join(
        f"{role.replace('_r', ' r')} from {_source(role, columns)}"
        for role, columns in roles.items()
        if role not in (*ANNOTATIONS[1:], "n_runs")
    )


def _source(role: str, columns: list[str]) -> str:
    return "the headings" if columns in ([heading_key(role)], [HEADER]) else quoted(columns)


def heading_key(role: str) -> str:
    """The column that holds a key which the file has in its headings."""
    return f"{role} in the header"


def quoted(names: list[str], most: int = 12) -> str:
    return listing([f"'{name}'" for name in names], most)
