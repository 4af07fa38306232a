"""Tests and adjustments that a user asks for. They stand beside the conclusions and do not change them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mccstats.analysis.across_datasets import TEST_NAMES
from mccstats.analysis.checks import Check
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.pairs import OUTCOMES, significance_codes
from mccstats.arrays import Floats
from mccstats.display.words import choices, count, listing
from mccstats.errors import InputError
from mccstats.results.options import Names, split_names
from mccstats.stats.adjust import ADJUSTMENTS, FOR_ALL_PAIRS, MAX_METHODS_BERGMANN_HOMMEL, adjust_p
from mccstats.stats.cv5x2 import cv5x2
from mccstats.stats.posthoc import nemenyi_p, rank_z

ADJUSTMENT_NAMES = {name: name.title().replace("_", "–") for name in ADJUSTMENTS} | {"bh": "Benjamini–Hochberg"}
_RANK_TESTS = ("friedman_z", "nemenyi", "bonferroni_dunn")
_ALWAYS_RUN = ("quade", "aligned_ranks")
_COLUMNS = ["method_a", "method_b", "test", "adjustment", "estimate", "statistic", "p_value", "p_adjusted", "outcome"]


def requested(also: Names) -> list[str]:
    names = [name.casefold().replace("-", "_") for name in split_names(also, ())]
    known = [*_RANK_TESTS, *ADJUSTMENTS, *_ALWAYS_RUN, "all"]
    if unknown := [name for name in names if name not in known]:
        spelled = [name.replace("_", "-") for name in known]
        raise InputError(f"--also: there is no test or adjustment '{unknown[0]}'. {choices(unknown[0], spelled, 20)}")
    return names


def _obstacle(e: Evidence, name: str) -> str | None:
    if e.test is None:
        return "there is nothing to test"
    if name in _RANK_TESTS and e.n_ranked < 2:
        return "it needs two datasets that every method has"
    if name == "bonferroni_dunn" and not e.reference:
        return "it needs a method that was chosen beforehand. Name it with --reference"
    if name in FOR_ALL_PAIRS and not e.all_pairs:
        return "it needs all pairs of methods. Drop --reference, or compare fewer methods"
    if name == "bergmann_hommel" and len(e.methods) > MAX_METHODS_BERGMANN_HOMMEL:
        return f"it takes up to {MAX_METHODS_BERGMANN_HOMMEL} methods. Use shaffer"
    return None


def rank_gaps(e: Evidence) -> tuple[Floats, Floats, Floats]:
    """For each pair: the difference of mean ranks, Friedman's z, and its p."""
    ranks, pairs = e.ranking["mean_rank"].to_numpy(), e.workings.pairs
    gap = ranks[pairs.a] - ranks[pairs.b]
    return gap, *rank_z(gap, len(ranks), e.n_ranked)


def further_table(e: Evidence, asked: list[str]) -> pd.DataFrame:
    """The deciding test under each adjustment asked for, and the tests of mean ranks. 'all' takes what applies."""
    for name in asked:
        if name not in ("all", *_ALWAYS_RUN) and (obstacle := _obstacle(e, name)):
            raise InputError(f"--also {name.replace('_', '-')} cannot be used here: {obstacle}.")
    names = [n for n in (*ADJUSTMENTS, *_RANK_TESTS) if n in asked or ("all" in asked and not _obstacle(e, n))]
    pairs, k = e.workings.pairs, len(e.methods)
    adjustments = list(dict.fromkeys(["holm", *(name for name in names if name in ADJUSTMENTS)]))

    def adjusted(p: Floats, name: str) -> Floats:
        if name in FOR_ALL_PAIRS:  # in the order of itertools.combinations, as the pairs are
            return adjust_p(p, method=name)
        return adjust_p(np.append(p, np.ones(pairs.unseen)), method=name)[: p.size]

    def rows(test: str, name: str, numbers: tuple[Floats, ...], p_adjusted: Floats, advantage: Floats) -> pd.DataFrame:
        outcome = OUTCOMES[significance_codes(p_adjusted, e.alpha, advantage)]
        values = [*pairs.names(e.workings.scores.methods).values(), test, name, *numbers, p_adjusted, outcome]
        return pd.DataFrame(dict(zip(_COLUMNS, values, strict=True)))

    frames = []
    if e.test and len(adjustments) > 1:
        own = tuple(e.verdicts[column].to_numpy() for column in ("estimate", "statistic", "p_value"))
        advantage = e.metric.sign * e.verdicts["effect_size"].to_numpy()
        frames += [rows(e.test, name, own, adjusted(own[2], name), advantage) for name in adjustments]
    if set(names) & set(_RANK_TESTS):
        gap, z, p = ranked = rank_gaps(e)
        if "friedman_z" in names:
            frames += [rows("friedman_z", name, ranked, adjusted(p, name), -gap) for name in adjustments]
        if "nemenyi" in names:
            frames.append(rows("nemenyi", "nemenyi", ranked, nemenyi_p(z, k), -gap))
        if "bonferroni_dunn" in names:
            frames.append(rows("bonferroni_dunn", "bonferroni", ranked, adjusted(p, "bonferroni"), -gap))
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=_COLUMNS)


def procedure_name(test: str, adjustment: str) -> str:
    """'Nemenyi test', 'Friedman z-test with Hommel'."""
    own = test in ("nemenyi", "bonferroni_dunn")
    return TEST_NAMES[test] if own else f"{TEST_NAMES[test]} with {ADJUSTMENT_NAMES[adjustment]}"


def check_further(e: Evidence, further: pd.DataFrame) -> Iterator[Check]:
    if not len(further):
        return
    outcomes = further["outcome"].to_numpy().reshape(-1, len(e.verdicts))
    differs = np.not_equal(outcomes, e.verdicts["outcome"].to_numpy())
    if differs.any():
        rows = further.take(np.flatnonzero(differs.any(axis=1)) * len(e.verdicts))
        names = [f"the {procedure_name(*row)}" for row in zip(rows["test"], rows["adjustment"], strict=True)]
        message = (
            f"Of the further tests asked for, {listing(names, 3)} give{'s' if len(names) == 1 else ''} another "
            "verdict on "
            f"{count(int(np.count_nonzero(differs.any(axis=0))), 'pair')}. The findings rest on the "
            f"{procedure_name(str(e.test), 'holm')}."
        )
        yield Check("warning", "further_disagree", message)


def cv5x2_table(e: Evidence) -> pd.DataFrame:
    """Dietterich's t and Alpaydin's F for the focus on each dataset, where the design is 5 × 2-fold."""
    grid, scores = e.workings.grid, e.workings.scores
    columns = ["dataset", "method_a", "method_b", "estimate", "t", "t_p", "f", "f_p"]
    if grid.shape[2:] != (5, 2) or e.design.kind in ("fixed-split", "holdout"):
        return pd.DataFrame(columns=columns)
    values, focus = e.workings.resamples(), scores.methods == e.focus
    whole = ~np.isnan(values.sum(axis=-1))
    dataset, rival = np.nonzero(whole & whole[:, focus] & ~focus)
    names = {"dataset": scores.datasets[dataset], "method_a": e.focus, "method_b": scores.methods[rival]}
    return pd.DataFrame(names | cv5x2(values[dataset, focus.argmax()], values[dataset, rival]))
