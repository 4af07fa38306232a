"""The contract of a procedure. Every verdict comes through one, also those for other metrics and for robustness."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import ClassVar

import pandas as pd

from mccstats.analysis.check import Check
from mccstats.analysis.contest import Contest
from mccstats.analysis.design import Design
from mccstats.analysis.equivalence import Equivalence
from mccstats.analysis.named_test import NamedTest
from mccstats.analysis.pairs import MAX_METHODS_ALL_PAIRS
from mccstats.analysis.sample import SampleTest
from mccstats.analysis.scores import Scores
from mccstats.analysis.verdicts import Decision
from mccstats.stats.power import detectable_from_interval
from mccstats.stats.result import Batch


class Scope(StrEnum):
    """How far a claim reaches."""

    GENERAL = "general"
    THESE_DATASETS = "these_datasets"
    TEST_SET = "test_set"


@dataclass(frozen=True)
class Power:
    """The true difference that would have been found, and the datasets that a smaller one would need."""

    detectable: float = math.nan
    datasets_needed: float = math.nan


class Procedure(ABC):
    """How one kind of evidence is judged. A subclass gives `scope`, `applies` and `run`; the rest is optional.

    `most_methods` are compared in all pairs.
    """

    scope: ClassVar[Scope]
    most_methods: ClassVar[int] = MAX_METHODS_ALL_PAIRS

    def __init__(self, contest: Contest) -> None:
        self.contest = contest

    @staticmethod
    @abstractmethod
    def applies(scores: Scores, design: Design) -> bool:
        """Whether this is the kind of evidence. It may look at the shape of the input, never at who wins."""

    @abstractmethod
    def run(self) -> dict[NamedTest, Batch]:
        """A result for each pair, by the deciding test and then by those that stand beside it."""

    @cached_property
    def results(self) -> dict[NamedTest, Batch]:
        return self.run()

    @property
    def test(self) -> NamedTest:
        """The deciding one."""
        return next(iter(self.results))

    @property
    def sample_test(self) -> SampleTest | None:
        """The deciding test on any choice of datasets, if its verdict can rest on some of them."""
        return None

    def decision(self, test: NamedTest) -> Decision:
        return Decision.of(self.results[test], self.contest.scores.metric.sign)

    def on_metric(self, contest: Contest) -> Decision | None:
        """The deciding test on another metric of the same input; None where it does not apply."""
        if not self.applies(contest.scores, contest.design):
            return None
        if self.sample_test:
            return contest.decide(self.sample_test, contest.sample)
        other = type(self)(contest)
        return other.decision(other.test)

    @property
    def rival_tests(self) -> list[NamedTest]:
        """Those among `results` that answer the deciding test's question in another way."""
        return list(self.results)[1:]

    def other_tests(self) -> Iterator[tuple[NamedTest, Decision]]:
        """Each other reasonable test of the same question."""
        return ((test, self.decision(test)) for test in self.rival_tests)

    def power(self, pair: int, detect: float | None) -> Power:
        """For an undecided pair, at the level of Holm's first step. By default, from the deciding test's interval."""
        batch = self.results[self.test]
        width = float(batch.conf_high.flat[pair] - batch.conf_low.flat[pair])
        return power_from_interval(width, float(batch.df.flat[pair]), self.contest)

    def equivalence(self, rope: float) -> Equivalence:
        return Equivalence()

    @property
    def too_few_datasets(self) -> bool:
        """Whether even a win on every dataset could not reach significance."""
        return False

    def limits(self, verdicts: pd.DataFrame) -> Iterator[Check]:
        """How far its conclusions can go."""
        return iter(())


def power_from_interval(width: float, df: float, contest: Contest) -> Power:
    """Differences that do not vary give nothing to go by."""
    if not width > 0:
        return Power()
    return Power(detectable_from_interval(width, df, contest.alpha, contest.strictest_level))
