"""From the p-values of many pairs to each pair's outcome, and to intervals that agree with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mccstats.analysis.scores.means import Scores
from mccstats.analysis.scores.paired import PairedScores, Sample
from mccstats.analysis.scores.pairs import DECIDED, LOSS, OUTCOMES, TIE, WIN, Pairs, significance_codes
from mccstats.arrays import Bools, Floats, Ints
from mccstats.stats.adjust import holm
from mccstats.stats.result import Batch

PRange = tuple[float, float]
ANY_P: PRange = (0, 1)


@dataclass(frozen=True)
class Decision:
    """Each pair's unadjusted p, and a number that is positive where method a is the better."""

    p: Floats
    advantage: Floats

    @classmethod
    def of(cls, batch: Batch, sign: int) -> "Decision":
        return cls(batch.p_value.ravel(), sign * batch.effect_size.ravel())

    def adjusted(self, paired: PairedScores) -> Floats:
        """Adjust the p-values by Holm's method, except for a method that is better than every other.

        That is one claim, whose p is the largest of its pairs'. For a reference it is the intersection–union test
        (Berger, 1982), and for a leader found in the data it is rank verification (Hung and Fithian, 2019).
        A secondary test shares its family with the other secondary ones, and has no such exception.
        """
        pairs = paired.pairs
        if paired.secondary is not None:
            return holm(np.concatenate([self.p, paired.secondary]), pairs.unseen)[: self.p.size]
        adjusted = holm(self.p, pairs.unseen)
        shown = (self.p <= paired.alpha) & (self.advantage != 0)
        winners, k = np.where(self.advantage > 0, pairs.a, pairs.b), len(paired.scores.methods)
        for leader in np.flatnonzero(np.bincount(winners[shown], minlength=k) == k - 1):
            own = winners == leader
            adjusted[own] = np.minimum(adjusted[own], self.p[own].max(initial=0))
        return adjusted

    def outcomes(self, paired: PairedScores) -> Ints:
        """Give each pair's place in `OUTCOMES`."""
        return significance_codes(self.adjusted(paired), paired.alpha, self.advantage)


def empty_rows(scores: Scores, pairs: Pairs) -> pd.DataFrame:
    numbers = dict.fromkeys([*Batch.__annotations__, "p_adjusted"], np.empty(0))
    none = OUTCOMES[:0]
    return pd.DataFrame({**pairs.names(scores.methods, 0), "test": none, **numbers, "outcome": none, "scope": none})


def is_decided(rows: pd.DataFrame) -> Bools:
    return rows["outcome"].isin(DECIDED).to_numpy()


def _too_narrow(low: Floats, high: Floats, tie: Bools) -> Bools:
    return tie & ((low > 0) | (high < 0))


def too_narrow(rows: pd.DataFrame) -> Bools:
    """The undecided pairs whose interval leaves out 0."""
    return _too_narrow(rows["conf_low"].to_numpy(), rows["conf_high"].to_numpy(), (rows["outcome"] == "tie").to_numpy())


def _agreeing(low: Floats, high: Floats, effect: Floats, outcomes: Ints) -> dict[str, Floats]:
    tie, decided = outcomes == TIE, (outcomes == WIN) | (outcomes == LOSS)
    low, high = np.where(tie & (low == 0) & (high == 0), np.nan, [low, high])  # no variation bounds nothing
    return {
        "conf_low": np.select([tie, decided & (effect > 0)], [np.minimum(low, 0), np.maximum(low, 0)], low),
        "conf_high": np.select([tie, decided & ~(effect > 0)], [np.maximum(high, 0), np.minimum(high, 0)], high),
    }


def agreeing(rows: pd.DataFrame) -> pd.DataFrame:
    """With intervals that hold 0 where the outcome is a tie, and do not cross it where it is decided."""
    low, high, effect = (rows[name].to_numpy() for name in ("conf_low", "conf_high", "effect_size"))
    return rows.assign(**_agreeing(low, high, effect, OUTCOMES.get_indexer(pd.Index(rows["outcome"]))))


@dataclass(frozen=True)
class Tested:
    """One test's result for each pair, with its adjusted p-value and the outcome for method a."""

    test: str
    batch: Batch
    p_adjusted: Floats
    outcomes: Ints
    scope: str = ""

    @classmethod
    def of(cls, paired: PairedScores, test: str, batch: Batch, scope: str = "") -> "Tested":
        flat = Batch(*map(np.ravel, vars(batch).values()))
        decision = Decision.of(flat, paired.scores.metric.sign)
        adjusted = decision.adjusted(paired)
        return cls(test, flat, adjusted, significance_codes(adjusted, paired.alpha, decision.advantage), scope)

    @property
    def too_narrow(self) -> Bools:
        return _too_narrow(self.batch.conf_low, self.batch.conf_high, self.outcomes == TIE)

    def agreeing(self, low: Floats, high: Floats) -> "Tested":
        """With these intervals, made to agree with the outcomes."""
        return replace(self, batch=replace(self.batch, **_agreeing(low, high, self.batch.effect_size, self.outcomes)))


def tidy_rows(tests: Sequence[Tested], scores: Scores, pairs: Pairs, **more: Floats) -> pd.DataFrame:
    """A row for each test and pair. Tests are kept as arrays until here, since a frame is slow to make."""
    results = [{**one.batch.columns(), "p_adjusted": one.p_adjusted} for one in tests]
    scopes = {"scope": pd.Index([one.scope for one in tests]).repeat(len(pairs))} if tests[0].scope else {}
    return pd.DataFrame(
        {
            **pairs.names(scores.methods, len(tests)),
            "test": pd.Index([one.test for one in tests]).repeat(len(pairs)),
            **{name: np.concatenate([result[name] for result in results]) for name in results[0]},
            "outcome": OUTCOMES[np.concatenate([one.outcomes for one in tests])],
            **scopes,
            **more,
        }
    )


# A test on a sample. Its p-values need be exact only within the range; outside it, a bound on the same side will do.
SampleTest = Callable[[Sample, PRange], Decision]


def run_on(test: SampleTest, sample: Sample, matters: PRange = ANY_P) -> Decision:
    if not sample.ratios.size:
        return Decision(np.full(len(sample.a), np.nan), np.zeros(len(sample.a)))
    return test(sample, matters)


def outcomes_on(paired: PairedScores, test: SampleTest, sample: Sample) -> Ints:
    """Give each pair's outcome on a sample of the datasets."""
    return run_on(test, sample, (paired.strictest_level, paired.alpha)).outcomes(paired)


def outcome_on(paired: PairedScores, test: SampleTest, sample: Sample, pair: int) -> int:
    """Give one pair's outcome on a sample of the datasets, with fewer exact tests than all outcomes take.

    Holm's method does not look at p-values above the pair's own, so lower bounds serve for those. Only the exception
    for a leader does, and where the bounds would grant it, the family is tested in full.
    """
    own_p = run_on(test, sample.pair(pair)).p[0]
    least = paired.strictest_level
    bounded = run_on(test, sample, (least, float(np.clip(own_p, least, paired.alpha))))
    outcome = bounded.outcomes(paired)[pair]
    if outcome in (WIN, LOSS) and holm(bounded.p, paired.pairs.unseen)[pair] > paired.alpha:
        outcome = outcomes_on(paired, test, sample)[pair]
    return int(outcome)
