"""What a comparison claims, each claim marked as true or false."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import pandas as pd

import mccstats as ms
from benchmarks.verdicts.draw import METHODS, Draw
from mccstats.analysis.gate import run_gate
from mccstats.analysis.procedures.base import Scope
from mccstats.comparison import analysis_of

_SIGNS = {"win": 1, "loss": -1}


class Subject(Enum):
    DIFFERENCE = auto()
    TREND = auto()
    EQUIVALENCE = auto()
    GATE = auto()
    LEVEL = auto()
    INTERACTION = auto()


@dataclass(frozen=True)
class Claim:
    subject: Subject
    scope: Scope
    true: bool

    @property
    def on_page_one(self) -> bool:
        return self.subject is not Subject.GATE


def claims_of(comparison: ms.Comparison, draw: Draw) -> list[Claim]:
    """A verdict is false where the truth in its scope is zero or has the other sign."""
    return [*_differences(comparison, draw), *_trends(comparison, draw), *_as_good(comparison, draw)]


def _differences(comparison: ms.Comparison, draw: Draw) -> Iterator[Claim]:
    """No draw has a lead that depends on the level, so every interaction is false."""
    for subject, table in ((Subject.DIFFERENCE, comparison.verdicts), (Subject.LEVEL, comparison.by_level)):
        for row in _decided(table):
            scope = Scope(row.scope)
            yield Claim(subject, scope, _SIGNS[row.outcome] * _side(row) * _lead(draw, scope) > 0)
    for row in _decided(comparison.interaction):
        yield Claim(Subject.INTERACTION, Scope(row.scope), true=False)


def _trends(comparison: ms.Comparison, draw: Draw) -> Iterator[Claim]:
    for row in _decided(comparison.imbalance_trend):
        yield Claim(Subject.TREND, Scope.GENERAL, _SIGNS[row.outcome] * _side(row) * draw.slope > 0)


def _as_good(comparison: ms.Comparison, draw: Draw) -> Iterator[Claim]:
    """The gate is run where there is a reference, which must be A."""
    analysis = analysis_of(comparison)
    rope, scope, verdicts = analysis.rope, analysis.scope, comparison.verdicts
    if not rope or not scope:
        return
    for row in verdicts[verdicts["equivalent"]].itertuples():
        yield Claim(Subject.EQUIVALENCE, scope, abs(_side(row) * _lead(draw, scope)) < rope)
    if analysis.reference:
        for shown in filter(None, run_gate(analysis, "as-good").shown.values()):
            yield Claim(Subject.GATE, shown, _lead(draw, shown) > -rope)


def _decided(table: pd.DataFrame) -> Iterator[Any]:
    return (row for row in table.itertuples() if row.outcome in _SIGNS)


def _side(row: Any) -> int:
    """1 where A is the pair's first method, −1 where it is the second, else 0."""
    return int(row.method_a == METHODS[0]) - int(row.method_b == METHODS[0])


def _lead(draw: Draw, scope: Scope) -> float:
    if scope is Scope.THESE_DATASETS and draw.lead_here is not None:
        return draw.lead_here
    return draw.lead
