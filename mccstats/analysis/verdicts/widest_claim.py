"""Each pair's verdict: the widest claim that holds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mccstats.analysis.procedures.base import Procedure
from mccstats.analysis.procedures.multiplicity import empty_rows, tidy_rows
from mccstats.analysis.procedures.registry import choose_procedures
from mccstats.analysis.scores.paired import PairedScores
from mccstats.analysis.scores.pairs import LOSS, UNTESTED, WIN
from mccstats.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class WidestClaims:
    """`procedures` has one for each scope that the input allows, the widest first. It is empty without any test."""

    paired: PairedScores
    procedures: list[Procedure]

    @cached_property
    def lead(self) -> Procedure | None:
        """The widest that could decide anything. Pairs that no procedure decides get its result."""
        able = [p for p in self.procedures if not p.too_few_datasets and (p.outcomes != UNTESTED).any()]
        return next(iter(able or self.procedures), None)

    @cached_property
    def chosen(self) -> Ints:
        """For each pair, the place of the procedure that its verdict comes from."""
        assert self.lead
        return widest([p.outcomes for p in self.procedures], self.procedures.index(self.lead))

    @cached_property
    def lost_by_failing(self) -> Bools:
        """The pairs that only the leader's failures leave undecided."""
        lost = np.any([procedure.lost_by_failing for procedure in self.procedures], axis=0)
        return np.asarray(lost & (self.verdicts["outcome"] == "tie"))

    def procedure_of(self, pair: int) -> Procedure:
        return self.procedures[int(self.chosen[pair])]

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """A row for each pair, in their order."""
        if not self.procedures:
            return empty_rows(self.paired.scores, self.paired.pairs)
        used, place = np.unique(self.chosen, return_inverse=True)
        rows = tidy_rows([self.procedures[i].decided for i in used], self.paired.scores, self.paired.pairs)
        return rows if used.size == 1 else rows.take(place * place.size + np.arange(place.size)).reset_index(drop=True)

    @cached_property
    def pairwise(self) -> pd.DataFrame:
        """Every test of every procedure, the leading one's first."""
        in_order = sorted(self.procedures, key=lambda procedure: procedure is not self.lead)
        tests = [one for procedure in in_order for one in procedure.tested.values()]
        return tidy_rows(tests, self.paired.scores, self.paired.pairs) if tests else self.verdicts

    def on_metric(self, paired: PairedScores) -> tuple[Ints, Ints] | None:
        """The outcomes on another metric, and the places of their procedures; None where there is no test."""
        assert self.lead
        lead, untested = self.procedures.index(self.lead), np.full(len(paired.pairs), UNTESTED)
        found: list[Ints | None] = []
        for procedure in self.procedures:
            settled = any(codes is not None and np.isin(codes, [WIN, LOSS]).all() for codes in found)
            decision = None if settled else procedure.on_metric(paired)
            found.append(None if decision is None else decision.outcomes(paired))
        if all(codes is None for codes in found):
            return None
        outcomes = [untested if codes is None else codes for codes in found]
        chosen = widest(outcomes, lead)
        return np.choose(chosen, outcomes), chosen


def widest_claims(paired: PairedScores) -> WidestClaims:
    return WidestClaims(paired, [procedure(paired) for procedure in choose_procedures(paired.scores, paired.design)])


def widest(outcomes: list[Ints], lead: int) -> Ints:
    """The first procedure that decides each pair; else the leading one; else the first that tests it."""
    codes = np.array(outcomes)
    decided, tested = np.isin(codes, [WIN, LOSS]), codes != UNTESTED
    otherwise = np.where(tested[lead] | ~tested.any(axis=0), lead, tested.argmax(axis=0))
    return np.where(decided.any(axis=0), decided.argmax(axis=0), otherwise)
