"""The contract of a procedure. Every verdict comes through one, also those for other metrics and for robustness."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from mccstats.analysis.check import Check
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.margins import Margins, Posterior
from mccstats.analysis.procedures.multiplicity import Decision, SampleTest, Tested, run_on, tidy_rows
from mccstats.analysis.scores.design import Design
from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.paired import PairedScores, Sample
from mccstats.analysis.scores.pairs import MAX_METHODS_ALL_PAIRS, TIE
from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.power import detectable_from_interval
from mccstats.stats.result import Batch


class Scope(StrEnum):
    """How far a claim reaches."""

    GENERAL = "general"
    THESE_DATASETS = "these_datasets"
    TEST_SET = "test_set"
    THIS_SPLIT = "this_split"


@dataclass(frozen=True)
class Power:
    """The true difference that would have been found, and the datasets that a smaller one would need."""

    detectable: float = math.nan
    datasets_needed: float = math.nan


class Procedure(ABC):
    """How one kind of evidence is judged. A subclass gives `scope`, `applies` and `run`; the rest is optional.

    `most_methods` are compared in all pairs.
    """

    scope: Scope
    most_methods: ClassVar[int] = MAX_METHODS_ALL_PAIRS

    def __init__(self, paired: PairedScores) -> None:
        self.paired = paired

    @staticmethod
    @abstractmethod
    def applies(scores: Scores, design: Design) -> bool:
        """Whether this is the kind of evidence. It may look at the shape of the input, never at who wins."""

    @abstractmethod
    def run(self) -> dict[NamedTest, Batch]:
        """A result for each pair, by the deciding test and then by those that stand beside it."""

    @cached_property
    def _plain(self) -> dict[NamedTest, Batch]:
        return self.run()

    @cached_property
    def with_failures(self) -> PairedScores:
        """The scores, with the failed and omitted runs of each pair's leader counted against that leader."""
        if not self.paired.lacks_runs:
            return self.paired
        leaders = Decision.of(self._plain[self.test], self.paired.scores.metric.sign).advantage
        return self.paired.with_leaders(np.nan_to_num(leaders))

    @cached_property
    def results(self) -> dict[NamedTest, Batch]:
        """As `run`. A lead must also hold `with_failures`, so it gets the larger p of the two."""
        if not self.paired.lacks_runs:
            return self._plain
        own, strict = self._plain[self.test], self._decide(self.with_failures)
        holds = np.sign(strict.advantage) == np.sign(self.paired.scores.metric.sign * own.effect_size)
        p = np.maximum(own.p_value, np.where(holds, strict.p, 1.0))
        return self._plain | {self.test: replace(own, p_value=p)}

    def _decide(self, paired: PairedScores) -> Decision:
        """The deciding test alone."""
        if self.sample_test:
            return run_on(self.sample_test, self.sample_of(paired))
        return Decision.of(type(self)(paired).run()[self.test], paired.scores.metric.sign)

    @cached_property
    def lost_by_failing(self) -> Bools:
        """The pairs that would be decided but for the leader's failed or omitted runs."""
        plain = Decision.of(self._plain[self.test], self.paired.scores.metric.sign)
        return np.asarray(plain.outcomes(self.paired) != self.outcomes)

    @cached_property
    def tested(self) -> dict[NamedTest, Tested]:
        """Each test is a family of its own for Holm's method."""
        return {test: Tested.of(self.paired, test.key, batch, self.scope.value) for test, batch in self.results.items()}

    @property
    def outcomes(self) -> Ints:
        return self.tested[self.test].outcomes

    @cached_property
    def decided(self) -> Tested:
        """The deciding test, with intervals that agree with the outcomes.

        An undecided pair whose interval leaves out 0 gets the one at the level at which Holm's method stopped.
        """
        own, paired = self.tested[self.test], self.paired
        low, high = own.batch.conf_low.copy(), own.batch.conf_high.copy()
        if (narrow := np.flatnonzero(own.too_narrow)).size:
            left = paired.pairs.unseen + np.count_nonzero(own.outcomes == TIE)
            lower, higher = self.intervals(narrow, paired.alpha / left)
            low[narrow], high[narrow] = np.fmin(low[narrow], lower), np.fmax(high[narrow], higher)
        return own.agreeing(low, high)

    @cached_property
    def rows(self) -> dict[NamedTest, pd.DataFrame]:
        return {test: tidy_rows([one], self.paired.scores, self.paired.pairs) for test, one in self.tested.items()}

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        return tidy_rows([self.decided], self.paired.scores, self.paired.pairs)

    def part(self, places: Ints, alpha: float) -> PairedScores:
        """Some of the pairs, at another level, `with_failures`."""
        leaders = self.with_failures.leaders
        return replace(self.paired.of_pairs(places), alpha=alpha, leaders=None if leaders is None else leaders[places])

    def intervals(self, places: Ints, alpha: float) -> tuple[Floats, Floats]:
        """The deciding test's, for that `part`."""
        batch = type(self)(self.part(places, alpha)).run()[self.test]
        return batch.conf_low.ravel(), batch.conf_high.ravel()

    @property
    def test(self) -> NamedTest:
        """The deciding one."""
        return next(iter(self._plain))

    @property
    def sample_test(self) -> SampleTest | None:
        """The deciding test on any choice of datasets, if its verdict can rest on some of them."""
        return None

    def sample_of(self, paired: PairedScores) -> Sample:
        """What `sample_test` takes."""
        return paired.sample

    def decision(self, test: NamedTest) -> Decision:
        return Decision.of(self.results[test], self.paired.scores.metric.sign)

    def on_metric(self, paired: PairedScores) -> Decision | None:
        """The deciding test on another metric of the same input; None where it does not apply."""
        if not self.applies(paired.scores, paired.design):
            return None
        if self.sample_test and not paired.lacks_runs:
            return run_on(self.sample_test, self.sample_of(paired), (paired.strictest_level, paired.alpha))
        other = type(self)(paired)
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
        return power_from_interval(width, float(batch.df.flat[pair]), self.paired)

    @property
    def usual_test(self) -> NamedTest | None:
        """The one among `results` that papers use on such evidence, where it is too bold for it."""
        return None

    def margins(self, rope: float) -> Margins | None:
        """`rope` is on the scale of the differences."""
        return None

    def sure_margins(self, rope: float) -> Margins | None:
        """As `margins`, but a side is ruled out only if the pair's interval stays short of it too.

        An interval of width zero shows nothing. Neither method may gain by its failed or omitted runs.
        """
        paired, found = self.paired, self.margins(rope)
        if found is None:
            return None
        if paired.omissions:
            a_leads = np.ones(len(paired.pairs))
            a_lower, b_lower = (type(self)(paired.with_leaders(side)).margins(rope) for side in (a_leads, -a_leads))
            assert a_lower and b_lower
            found = Margins(np.maximum(found.above, b_lower.above), np.maximum(found.below, a_lower.below), found.n)
        if failures := paired.failures:
            found = found.keeping(above=failures.b.sum(axis=1) == 0, below=failures.a.sum(axis=1) == 0)
        shown, sign = self.decided.batch, paired.scores.metric.sign
        worst, best = (sign * end for end in (shown.conf_low, shown.conf_high)[::sign])
        return found.keeping(above=(worst < best) & (best < rope), below=(worst < best) & (worst > -rope))

    def posterior(self, rope: float) -> Posterior | None:
        return None

    @property
    def too_few_datasets(self) -> bool:
        """Whether even a win on every dataset could not pass the first step of Holm's method."""
        return False

    def limits(self) -> Iterator[Check]:
        """How far its conclusions can go."""
        return iter(())


def power_from_interval(width: float, df: float, paired: PairedScores) -> Power:
    """Differences that do not vary give nothing to go by."""
    if not width > 0:
        return Power()
    return Power(detectable_from_interval(width, df, paired.alpha, paired.strictest_level))
