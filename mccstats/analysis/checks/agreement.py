"""Where another test tells another story than the deciding one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mccstats.analysis.analyse import MOST_SHOWN, Analysis
from mccstats.analysis.check import Check
from mccstats.analysis.procedures.base import Scope
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.analysis.verdicts.requested_tests import Requested


@dataclass(frozen=True)
class TestsDisagree(Check):
    """Another usual `test` gives another outcome for the focus against a rival, the best one for which it does."""

    kind = "tests_disagree"
    test: NamedTest
    method_a: str
    method_b: str
    outcome: str
    p: float


@dataclass(frozen=True)
class OmnibusDisagrees(Check):
    kind = "omnibus_disagrees"
    test: str
    p: float


@dataclass(frozen=True)
class RequestedDisagree(Check):
    kind = "further_disagree"
    n_pairs: int
    requested: list[Requested]


def check_agreement(a: Analysis) -> Iterator[Check]:
    if not a.procedure:
        return
    outcomes = a.procedure.verdicts["outcome"].to_numpy()
    told = a.procedure.verdicts["method_b"].isin(a.shown_methods(MOST_SHOWN)).to_numpy()
    told = told & (a.procedure.verdicts["method_a"] == a.focus).to_numpy() & ~a.procedure.lost_by_failing
    for test in a.procedure.rival_tests:
        rows = a.procedure.rows[test]
        differs = told & (rows["outcome"].to_numpy() != outcomes) & (rows["outcome"].to_numpy() != "untested")
        if differs.any():
            row = rows[differs].iloc[0]
            yield TestsDisagree(test, row["method_a"], row["method_b"], row["outcome"], row["p_adjusted"])
            break
    if len(a.omnibus) and a.scope is Scope.GENERAL and not a.sources and not a.procedure.lost_by_failing.any():
        name, p = a.omnibus["test"][0], a.omnibus["p_value"][0]
        in_general, at_all = is_decided(a.procedure.verdicts).any(), is_decided(a.verdicts).any()
        if in_general if p > a.alpha else not at_all:
            yield OmnibusDisagrees(name, p)


def check_requested(a: Analysis, requested: Sequence[Requested]) -> Iterator[Check]:
    leading = a.leading["outcome"].to_numpy()
    differs = [one.rows["outcome"].to_numpy() != leading for one in requested]
    if dissenting := [one for one, pairs in zip(requested, differs, strict=True) if pairs.any()]:
        yield RequestedDisagree(int(np.count_nonzero(np.any(differs, axis=0))), dissenting)
