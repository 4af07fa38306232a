"""The words for what limits the findings: assumptions, too little data, and tests that disagree."""

from mccstats.analysis.checks import agreement, assumptions, reach
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.named_test import NamedTest
from mccstats.analysis.procedures import across_datasets, one_dataset, one_test_set
from mccstats.display.numbers import p_text
from mccstats.display.words import count, listing
from mccstats.reporting.wording.remark import say


@say.register
def _(check: assumptions.AssumedDirection, e: Evidence) -> str:
    said, other = ("higher", "lower") if e.metric.higher_is_better else ("lower", "higher")
    return (
        f"The input does not say which way “{e.metric.label}” points. {said.title()} is assumed to be better; "
        f"if not, every finding is reversed. Use --direction {other}, or name the metric with --metric."
    )


@say.register
def _(check: assumptions.OtherDirectionsAssumed, e: Evidence) -> str:
    return f"Set with --direction METRIC=lower: {listing(f'{m.label} ({m.direction})' for m in check.metrics)}."


@say.register
def _(check: assumptions.TrainingScore, e: Evidence) -> str:
    return f"“{e.metric.label}” looks like a score on training rows, which rewards overfitting."


@say.register
def _(check: assumptions.AssumedDesign, e: Evidence) -> str:
    return (
        "The input does not say how the data were split, so the corrected test assumes random 70/30 splits. "
        "State it with --design cv, holdout:0.3 or fixed-split."
    )


@say.register
def _(check: assumptions.FixedSplit, e: Evidence) -> str:
    return "All runs share one split, so a win on a dataset speaks of that split alone, not of new data."


@say.register
def _(check: assumptions.ManyFolds, e: Evidence) -> str:
    return (
        f"The folds are read as one {check.n}-fold cross-validation. If they are repeats of, say, 10 folds, "
        "the per-dataset tests are too bold: use --design cv:10."
    )


@say.register
def _(check: assumptions.UnpairedPredictions, e: Evidence) -> str:
    return (
        "The predictions cannot be tested in pairs. That needs the same rows for all methods, under the same IDs "
        "or in the same order, and a metric of the labels or of two-class scores."
    )


@say.register
def _(check: assumptions.MeansOnly, e: Evidence) -> str:
    return (
        "The input has one value for each method and dataset, so nothing can be tested within a dataset. "
        "Wins are counted by the better mean, however small the gap."
    )


@say.register
def _(check: one_dataset.OnlyOneDataset, e: Evidence) -> str:
    return "There is one dataset, so the findings say nothing of others."


@say.register
def _(check: one_test_set.OnlyTheseModels, e: Evidence) -> str:
    return "The findings are about these fitted models, on data like this test set. Training again may change them."


@say.register
def _(check: one_test_set.FewTestRows, e: Evidence) -> str:
    return f"The rarest class has only {count(check.n, 'test row')}, so the intervals may be too narrow."


@say.register
def _(check: one_test_set.TooFewResamples, e: Evidence) -> str:
    return "The bootstrap cannot give p-values small enough for so many pairs. Use --reference, or a larger --alpha."


@say.register
def _(check: across_datasets.TooFewDatasets, e: Evidence) -> str:
    fewer = " --reference METHOD tests fewer pairs." if e.family_size >= len(e.methods) else ""
    return (
        f"With {count(check.n, 'dataset')} and {count(e.family_size, 'pair')} of methods, even a win on every dataset "
        f"cannot be significant at α = {e.alpha:g}; that takes {check.needed} datasets.{fewer}"
    )


@say.register
def _(check: across_datasets.SweptButUndecided, e: Evidence) -> str:
    return (
        f"{e.focus} differs from {listing(check.rivals, 3)} on too few datasets for a significant result "
        f"at α = {e.alpha:g}, even though every difference points the same way."
    )


@say.register
def _(check: reach.BestOnly, e: Evidence) -> str:
    return (
        f"{count(len(e.methods), 'method')} are too many to compare in all pairs, so each is compared with the "
        f"best. As that was picked from these data, the p-values still allow for all {e.family_size:,} pairs."
    )


@say.register
def _(check: reach.ConstantDifference, e: Evidence) -> str:
    return (
        f"In {count(len(check.datasets), 'case')} two methods differ by the same amount on every resample of a dataset "
        f"({listing(dict.fromkeys(check.datasets), 3)}). That counts as a win, with p = 0; if the resamples are "
        "copies of one run, it is no evidence."
    )


@say.register
def _(check: reach.RelatedDatasets, e: Evidence) -> str:
    basis = "Judging by their names" if check.guessed else "By their groups"
    return (
        f"{basis}, {sum(check.sizes.values())} of the {len(e.datasets)} datasets come from "
        f"{count(len(check.sizes), 'source')} ({listing([f'{name}: {n}' for name, n in check.sizes.items()], 4)}). "
        "The tests treat them as independent, so the p-values may be too small."
    )


@say.register
def _(check: agreement.TestsDisagree, e: Evidence) -> str:
    assert e.procedure
    lead = f"The tests disagree on {check.n_pairs} of {count(len(e.verdicts), 'pair')}."
    told = [_dissent(dissent, e) for dissent in check.dissents]
    if check.n_pairs > len(told):
        return f"{lead} For one, {told[0]}."
    deciding = e.procedure.test
    return f"{lead} Unlike the {deciding.short_name or deciding.name} used here, {', and '.join(told)}."


def _dissent(dissent: agreement.Dissent, e: Evidence) -> str:
    a, b = dissent.method_a, dissent.method_b
    says = {"win": f"finds {a} better than {b}", "loss": f"finds {b} better than {a}"}
    said = says.get(dissent.outcome, f"does not separate {a} and {b}")
    return f"the {dissent.test.name} {said} ({p_text(dissent.p, e.alpha)})"


@say.register
def _(check: agreement.OmnibusDisagrees, e: Evidence) -> str:
    p = p_text(check.p, e.alpha)
    if check.p > e.alpha:
        return f"Friedman's test finds no difference among the methods as a whole ({p}), though a pairwise test does."
    return f"Friedman's test finds that the methods differ ({p}), but no pair can be named."


@say.register
def _(check: agreement.RequestedDisagree, e: Evidence) -> str:
    assert e.procedure
    names = [
        f"the {one.test.name if one.critical_difference else _adjusted(one.test, one.adjustment)}"
        for one in check.requested
    ]
    return (
        f"Of the further tests asked for, {listing(names, 3)} {'gives' if len(names) == 1 else 'give'} another verdict "
        f"on {count(check.n_pairs, 'pair')}. The findings rest on the {_adjusted(e.procedure.test, 'holm')}."
    )


def _adjusted(test: NamedTest, adjustment: str) -> str:
    name = "Benjamini–Hochberg" if adjustment == "bh" else adjustment.title().replace("_", "–")
    return f"{test.name} with {name}"
