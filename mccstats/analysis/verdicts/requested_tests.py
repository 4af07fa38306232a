"""Tests and adjustments that a user asks for. They stand beside the conclusions and do not change them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mccstats.analysis.procedures.base import Procedure
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.procedures.mean_ranks import BONFERRONI_DUNN, FRIEDMAN_Z, NEMENYI, rank_gaps
from mccstats.analysis.scores.paired import PairedScores
from mccstats.analysis.scores.pairs import OUTCOMES, significance_codes
from mccstats.arrays import Floats
from mccstats.display.words import choices
from mccstats.errors import InputError
from mccstats.reading.options import Names, split_names
from mccstats.stats.adjust import ADJUSTMENTS, FOR_ALL_PAIRS, MAX_METHODS_BERGMANN_HOMMEL, adjust_p
from mccstats.stats.posthoc import critical_difference, nemenyi_p

_RANK_TESTS = (FRIEDMAN_Z.key, NEMENYI.key, BONFERRONI_DUNN.key)
_ALWAYS_RUN = ("quade", "aligned_ranks")
_COLUMNS = ["method_a", "method_b", "test", "adjustment", "estimate", "statistic", "p_value", "p_adjusted", "outcome"]


@dataclass(frozen=True, eq=False)
class Requested:
    """One test under one adjustment, with a row for each pair. A test with a `critical_difference` has its own."""

    test: NamedTest
    adjustment: str
    rows: pd.DataFrame
    of_ranks: bool
    critical_difference: float | None = None


def requested_names(also: Names) -> list[str]:
    names = [name.casefold().replace("-", "_") for name in split_names(also, ())]
    known = [*_RANK_TESTS, *ADJUSTMENTS, *_ALWAYS_RUN, "all"]
    if unknown := [name for name in names if name not in known]:
        spelled = [name.replace("_", "-") for name in known]
        raise InputError(f"--also: there is no test or adjustment '{unknown[0]}'. {choices(unknown[0], spelled, 20)}")
    return names


def _obstacle(paired: PairedScores, procedure: Procedure | None, name: str) -> str | None:
    k = len(paired.scores.methods)
    if procedure is None:
        return "there is nothing to test"
    if name in _RANK_TESTS and paired.scores.complete.sum() < 2:
        return "it needs two datasets that every method has"
    if name == BONFERRONI_DUNN.key and not paired.pairs.reference:
        return "it needs a method that was chosen beforehand. Name it with --reference"
    if name in FOR_ALL_PAIRS and len(paired.pairs) < k * (k - 1) // 2:
        return "it needs all pairs of methods. Drop --reference, or compare fewer methods"
    if name == "bergmann_hommel" and k > MAX_METHODS_BERGMANN_HOMMEL:
        return f"it takes up to {MAX_METHODS_BERGMANN_HOMMEL} methods. Use shaffer"
    return None


def run_requested(paired: PairedScores, procedure: Procedure | None, asked: Sequence[str]) -> tuple[Requested, ...]:
    """The deciding test under each adjustment asked for, and the tests of mean ranks. 'all' takes what applies."""
    for name in asked:
        if name not in ("all", *_ALWAYS_RUN) and (obstacle := _obstacle(paired, procedure, name)):
            raise InputError(f"--also {name.replace('_', '-')} cannot be used here: {obstacle}.")
    possible = [name for name in (*ADJUSTMENTS, *_RANK_TESTS) if not _obstacle(paired, procedure, name)]
    names = [name for name in possible if name in asked or "all" in asked]
    adjustments = list(dict.fromkeys(["holm", *(name for name in names if name in ADJUSTMENTS)]))
    found = []
    if procedure and len(adjustments) > 1:
        test, own = procedure.test, procedure.results[procedure.test]
        numbers = _Numbers(
            own.estimate.ravel(), own.statistic.ravel(), own.p_value.ravel(), procedure.decision(test).advantage
        )
        found += [Requested(test, name, _rows(paired, test, name, numbers), of_ranks=False) for name in adjustments]
    if set(names) & set(_RANK_TESTS):
        found += _of_ranks(paired, names, adjustments)
    return tuple(found)


@dataclass(frozen=True)
class _Numbers:
    estimate: Floats
    statistic: Floats
    p: Floats
    advantage: Floats


def _of_ranks(paired: PairedScores, names: list[str], adjustments: list[str]) -> Iterator[Requested]:
    ranks, (n, k) = rank_gaps(paired), paired.scores.ranks.shape
    numbers = _Numbers(ranks.gap, ranks.z, ranks.p, -ranks.gap)
    for name in adjustments if FRIEDMAN_Z.key in names else ():
        yield Requested(FRIEDMAN_Z, name, _rows(paired, FRIEDMAN_Z, name, numbers), of_ranks=True)
    for test, name in ((NEMENYI, "nemenyi"), (BONFERRONI_DUNN, "bonferroni")):
        if test.key in names:
            cd = critical_difference(k, n, alpha=paired.alpha, against_reference=test is BONFERRONI_DUNN).cd
            yield Requested(test, name, _rows(paired, test, name, numbers), of_ranks=True, critical_difference=cd)


def _rows(paired: PairedScores, test: NamedTest, adjustment: str, numbers: _Numbers) -> pd.DataFrame:
    if test is NEMENYI:
        adjusted = nemenyi_p(numbers.statistic, len(paired.scores.methods))
    else:  # the pairs stand in the order of itertools.combinations, as the adjustments for all pairs need
        adjusted = adjust_p(np.append(numbers.p, np.ones(paired.pairs.unseen)), method=adjustment)[: numbers.p.size]
    outcome = OUTCOMES[significance_codes(adjusted, paired.alpha, numbers.advantage)]
    names = paired.pairs.names(paired.scores.methods).values()
    values = [*names, test.key, adjustment, numbers.estimate, numbers.statistic, numbers.p, adjusted, outcome]
    return pd.DataFrame(dict(zip(_COLUMNS, values, strict=True)))


def further_table(requested: Sequence[Requested]) -> pd.DataFrame:
    if not requested:
        return pd.DataFrame(columns=_COLUMNS)
    return pd.concat([one.rows for one in requested], ignore_index=True)
