"""Checks for what limits the findings: assumptions, too little data, and tests that disagree."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mccstats.analysis.across_datasets import TEST_NAMES
from mccstats.analysis.checks import Check
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.groups import MARKED, groups_of
from mccstats.analysis.predictions import n_resamples
from mccstats.display.numbers import p_text
from mccstats.display.words import count, listing
from mccstats.metrics.catalog import Partition
from mccstats.stats.signrank import fewest_pairs

_USUAL_MOST_FOLDS = 20
_FEW_ROWS = 20


def check_assumptions(e: Evidence) -> Iterator[Check]:
    if e.metric.assumed:
        said, other = ("higher", "lower") if e.metric.higher_is_better else ("lower", "higher")
        message = (
            f"The input does not say which way “{e.metric.label}” points. {said.title()} is assumed to be better; "
            f"if not, every finding is reversed. Use --direction {other}, or name the metric with --metric."
        )
        yield Check("warning", "assumed_direction", message)
    if others := [f"{m.label} ({m.direction})" for m in e.metrics[1:] if m.assumed]:
        yield Check("note", "assumed_direction", f"Set with --direction METRIC=lower: {listing(others)}.")
    if e.metric.partition is Partition.TRAINING:
        message = f"“{e.metric.label}” looks like a score on training rows, which rewards overfitting."
        yield Check("warning", "training_score", message)
    if len(e.methods) < 2:
        return
    if e.design.assumed:
        message = (
            "The input does not say how the data were split, so the corrected test assumes random 70/30 splits. "
            "State it with --design cv, holdout:0.3 or fixed-split."
        )
        yield Check("warning", "assumed_design", message)
    elif e.design.kind == "fixed-split":
        message = "All runs share one split, so a win on a dataset speaks of that split alone, not of new data."
        yield Check("warning", "fixed_split", message)
    elif e.design.kind == "cv" and "design" not in e.options:
        if (folds := round(1 + 1 / np.nanmin(e.design.ratio))) > _USUAL_MOST_FOLDS:
            message = (
                f"The folds are read as one {folds}-fold cross-validation. If they are repeats of, say, 10 folds, "
                "the per-dataset tests are too bold: use --design cv:10."
            )
            yield Check("warning", "many_folds", message)
    elif e.test is None and e.results.predictions and len(e.datasets) == 1 and not e.resampled:
        message = (
            "The predictions cannot be tested in pairs. That needs the same rows for all methods, under the same IDs "
            "or in the same order, and a metric of the labels or of two-class scores."
        )
        yield Check("warning", "unpaired", message)
    elif e.design.kind == "means" and e.test:
        message = (
            "The input has one value for each method and dataset, so nothing can be tested within a dataset. "
            "Wins are counted by the better mean, however small the gap."
        )
        yield Check("warning", "means_only", message)


def check_reach(e: Evidence) -> Iterator[Check]:
    """How far the conclusions can go."""
    if e.test == "corrected_t":
        yield Check("warning", "one_dataset", "There is one dataset, so the findings say nothing of others.")
    if e.design.kind == "test-set":
        yield from _one_test_set(e)
    if e.too_few_datasets:
        needed = fewest_pairs(e.alpha / e.family_size)
        message = (
            f"With {count(e.verdicts['n'].max(), 'dataset')} and "
            f"{count(e.family_size, 'pair')} of methods, even a win on "
            f"every dataset cannot be significant at α = {e.alpha:g}; that takes {needed} datasets."
        )
        fewer = " --reference METHOD tests fewer pairs." if e.family_size >= len(e.methods) else ""
        yield Check("warning", "too_few_datasets", message + fewer)
    elif e.test == "wilcoxon":
        rows = e.focus_verdicts
        if len(swept := rows[(rows["outcome"] == "tie") & (rows["effect_size"].abs() == 1)]):
            message = (
                f"{e.focus} differs from {listing(swept['method_b'], 3)} on too few datasets for a significant result "
                f"at α = {e.alpha:g}, even though every difference points the same way."
            )
            yield Check("warning", "too_few_datasets", message)
    if e.test and e.family_size > len(e.verdicts):
        message = (
            f"{count(len(e.methods), 'method')} are too many to compare in all pairs, so each is compared with the "
            f"best. As that was picked from these data, the p-values still allow for all {e.family_size:,} pairs."
        )
        yield Check("warning", "best_only", message)
    flat = e.per_dataset[np.isinf(e.per_dataset["statistic"])]
    if len(flat := flat[flat["test"] == "corrected"]):
        message = (
            f"In {count(len(flat), 'case')} two methods differ by the same amount on every resample of a dataset "
            f"({listing(flat['dataset'].unique(), 3)}). That counts as a win, with p = 0; if the resamples are "
            "copies of one run, it is no evidence."
        )
        yield Check("warning", "constant_difference", message)
    yield from _related_datasets(e)


def _one_test_set(e: Evidence) -> Iterator[Check]:
    message = "The findings are about these fitted models, on data like this test set. Training again may change them."
    yield Check("warning", "one_test_set", message)
    if (
        rare := int(pd.Series(e.results.predictions[e.focus].truth).value_counts().min())
    ) < _FEW_ROWS and e.test != "mcnemar":
        message = f"The rarest class has only {count(rare, 'test row')}, so the intervals may be too narrow."
        yield Check("warning", "few_test_rows", message)
    if e.test == "bootstrap" and 2 * e.family_size / n_resamples(e.family_size, e.alpha) > e.alpha:
        message = (
            "The bootstrap cannot give p-values small enough for so many pairs. Use --reference, or a larger --alpha."
        )
        yield Check("warning", "too_few_resamples", message)


def _related_datasets(e: Evidence) -> Iterator[Check]:
    groups = groups_of(e.datasets)
    if e.test and groups and len(groups.names) <= MARKED * len(e.datasets):
        sizes = pd.Series(np.bincount(groups.codes), groups.names).sort_values(ascending=False, kind="stable")
        shared = sizes[sizes > 1]
        basis = "Judging by their names" if groups.guessed else "By their groups"
        message = (
            f"{basis}, {shared.sum()} of the {len(e.datasets)} datasets come from {count(len(shared), 'source')} "
            f"({listing([f'{name}: {n}' for name, n in shared.items()], 4)}). The tests treat them as independent, "
            "so the p-values may be too small."
        )
        yield Check("warning", "related_datasets", message)


def check_agreement(e: Evidence) -> Iterator[Check]:
    """Where another test, or the mean, tells another story than the deciding test."""
    if e.test != "wilcoxon":
        return
    verdicts = e.verdicts.reset_index(drop=True)
    sentences, disputed = [], np.zeros(len(verdicts), dtype=bool)
    for test in ("paired_t", "sign"):
        other = e.pairwise[e.pairwise["test"] == test].reset_index(drop=True)
        differs = (other["outcome"] != verdicts["outcome"]) & (other["outcome"] != "untested")
        disputed |= differs.to_numpy()
        if differs.any():
            row = other[differs].iloc[0]
            a, b = row["method_a"], row["method_b"]
            says = {"win": f"finds {a} better than {b}", "loss": f"finds {b} better than {a}"}
            said = says.get(row["outcome"], f"does not separate {a} and {b}")
            sentences.append(f"the {TEST_NAMES[test]} {said} ({p_text(row['p_adjusted'], e.alpha)})")
    if sentences:
        lead = f"The tests disagree on {disputed.sum()} of {count(len(verdicts), 'pair')}."
        example = "For one," if disputed.sum() > len(sentences) else "Unlike the Wilcoxon test used here,"
        told = sentences[0] if disputed.sum() > len(sentences) else ", and ".join(sentences)
        yield Check("warning", "tests_disagree", f"{lead} {example} {told}.")
    if len(e.omnibus) and verdicts["outcome"].isin(["win", "loss"]).any() == ((p := e.omnibus["p_value"][0]) > e.alpha):
        message = (
            f"Friedman's test finds no difference among the methods as a whole ({p_text(p, e.alpha)}), though "
            "a pairwise test does."
            if p > e.alpha
            else f"Friedman's test finds that the methods differ ({p_text(p, e.alpha)}), but no pair can be named."
        )
        yield Check("warning", "omnibus_disagrees", message)
