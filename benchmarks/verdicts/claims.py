"""What a comparison claims, each claim marked as true or false."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import pandas as pd

import mccstats as ms
from benchmarks.verdicts.draw import Draw
from mccstats.analysis.gate import run_gate
from mccstats.analysis.procedures.base import Scope
from mccstats.comparison import analysis_of

_SIGNS = {"win": 1, "loss": -1}


class Subject(Enum):
    DIFFERENCE = auto()
    LEADER = auto()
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
    return [claim for kind in (_differences, _leader, _trends, _as_good) for claim in kind(comparison, draw)]


def _leader(comparison: ms.Comparison, draw: Draw) -> Iterator[Claim]:
    """The claim that one method is better than every other, in the narrowest scope of its pairs."""
    wins = defaultdict(list)
    for row in _decided(comparison.verdicts):
        wins[row.method_a if row.outcome == "win" else row.method_b].append(Scope(row.scope))
    for method, scopes in wins.items():
        if len(scopes) == len(comparison.methods) - 1:
            scope = max(scopes, key=list(Scope).index)
            yield Claim(Subject.LEADER, scope, draw.ahead == (method,) and _lead(draw, scope) > 0)


def _differences(comparison: ms.Comparison, draw: Draw) -> Iterator[Claim]:
    """No draw has a lead that depends on the level, so every interaction is false."""
    for subject, table in ((Subject.DIFFERENCE, comparison.verdicts), (Subject.LEVEL, comparison.by_level)):
        for row in _decided(table):
            scope = Scope(row.scope)
            yield Claim(subject, scope, _SIGNS[row.outcome] * _side(row, draw) * _lead(draw, scope) > 0)
    for row in _decided(comparison.interaction):
        yield Claim(Subject.INTERACTION, Scope(row.scope), true=False)


def _trends(comparison: ms.Comparison, draw: Draw) -> Iterator[Claim]:
    for row in _decided(comparison.imbalance_trend):
        yield Claim(Subject.TREND, Scope.GENERAL, _SIGNS[row.outcome] * _side(row, draw) * draw.slope > 0)


def _as_good(comparison: ms.Comparison, draw: Draw) -> Iterator[Claim]:
    """The gate is run where there is a reference, which must be A."""
    analysis = analysis_of(comparison)
    rope, scope, verdicts = analysis.rope, analysis.scope, comparison.verdicts
    if not rope or not scope:
        return
    for row in verdicts[verdicts["equivalent"]].itertuples():
        yield Claim(Subject.EQUIVALENCE, scope, abs(_side(row, draw) * _lead(draw, scope)) < rope)
    if analysis.reference:
        for shown in filter(None, run_gate(analysis, "as-good").shown.values()):
            yield Claim(Subject.GATE, shown, _lead(draw, shown) > -rope)


def _decided(table: pd.DataFrame) -> Iterator[Any]:
    return (row for row in table.itertuples() if row.outcome in _SIGNS)


def _side(row: Any, draw: Draw) -> int:
    """1 where only the pair's first method is ahead, −1 where only its second is, else 0."""
    return int(row.method_a in draw.ahead) - int(row.method_b in draw.ahead)


def _lead(draw: Draw, scope: Scope) -> float:
    if scope is Scope.THESE_DATASETS and draw.lead_here is not None:
        return draw.lead_here
    return draw.lead
