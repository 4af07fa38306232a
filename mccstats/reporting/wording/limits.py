"""The words for what limits the findings: assumptions, too little data, and tests that disagree."""

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.checks import agreement, limits
from mccstats.analysis.procedures import across_datasets, new_rows, these_datasets
from mccstats.analysis.procedures.citations import NamedTest
from mccstats.analysis.scores.design import Kind
from mccstats.display.numbers import p_text
from mccstats.display.words import count, listing
from mccstats.reporting.wording.remark import say
from mccstats.reporting.wording.terms import (
    terms,
    unit_name,
)


@say.register
def _(check: limits.AssumedDirection, a: Analysis) -> tuple[str, ...]:
    cause = f"The input does not say which way “{a.metric.label}” points"
    if a.metric.key and a.metric.name == a.results.unnamed:
        cause = f"Only the file's name suggests that the metric is {a.metric.label}"
    return (
        f"{cause}, so the findings say only which scores are {terms(a.metric).better}.",
        "Use --direction higher or --direction lower, or name the metric with --metric.",
    )


@say.register
def _(check: limits.OtherDirectionsAssumed, a: Analysis) -> str:
    return f"Set with --direction METRIC=lower: {listing(f'{m.label} ({m.direction})' for m in check.metrics)}."


@say.register
def _(check: limits.TrainingScore, a: Analysis) -> str:
    return f"“{a.metric.label}” looks like a score on training rows, which rewards overfitting."


@say.register
def _(check: limits.AssumedDesign, a: Analysis) -> tuple[str, ...]:
    names = {Kind.CV: "10-fold cross-validation", Kind.FIXED_SPLIT: "reruns on one split"}
    gains = [f"as {names[kind]}, {count(n, 'more pair')} would be decided" for kind, n in check.gains.items() if n]
    adds = f"Read {'; '.join(gains)}." if gains else "A stated design would make the tests within datasets sharper."
    return (
        "The input does not say how the data were split, so the tests assume the most cautious usual way, random "
        "half-and-half splits.",
        adds,
        "State it with --design cv:10, holdout:0.3 or fixed-split.",
    )


@say.register
def _(check: limits.FixedSplit, a: Analysis) -> str:
    return "All runs share one split, so a win on a dataset speaks of that split alone, not of new data."


@say.register
def _(check: limits.RepeatedResamples, a: Analysis) -> str:
    where = f" of {listing(a.design.repeated, 3)}" if len(a.datasets) > 1 else ""
    return f"The resamples{where} repeat the same scores several times over. Identical resamples count once."


@say.register
def _(check: limits.UnpairedPredictions, a: Analysis) -> str:
    return f"With more than two classes, {a.metric.label} cannot be tested on the rows. Choose a metric of the labels."


@say.register
def _(check: limits.MeansOnly, a: Analysis) -> tuple[str, ...]:
    return (
        "The input has one value for each method and dataset, so nothing can be tested within a dataset.",
        f"Wins are counted by the {terms(a.metric).better} mean, however small the gap.",
        "With the number of runs (--runs N), the SDs would be used too." if a.summary["sd"].notna().any() else "",
    )


@say.register
def _(check: these_datasets.OnlyOneDataset, a: Analysis) -> str:
    return "There is one dataset, so the findings say nothing of others."


@say.register
def _(check: new_rows.OnlyTheseModels, a: Analysis) -> str:
    return "The findings are about these fitted models. Training again may change them."


@say.register
def _(check: new_rows.FewTestRows, a: Analysis) -> str:
    unit = "subject" if a.design.n_subjects else "test row"
    return f"The rarest class has only {count(check.n, unit)}, so only a large difference can be shown."


@say.register
def _(check: new_rows.NoRowsToPair, a: Analysis) -> tuple[str, ...]:
    return (
        "The standard errors are assumed to be those of sampling the test rows.",
        "Each row's prediction would allow a stronger, paired test.",
    )


@say.register
def _(check: across_datasets.TooFewDatasets, a: Analysis) -> tuple[str, ...]:
    have, unit = count(check.n, unit_name(a)), unit_name(a)
    if check.n >= check.for_leader:
        return (
            f"With {have}, only a method that beats every other can be shown better in general.",
            f"For any other of the {count(a.family_size, 'pair')}, that takes {check.needed} {unit}s.",
        )
    return (
        f"With {have}, even a win on every dataset cannot show a difference in general at α = {a.alpha:g}; "
        f"that takes {check.for_leader} {unit}s.",
    )


@say.register
def _(check: across_datasets.SweptButUndecided, a: Analysis) -> str:
    return (
        f"{a.focus} differs from {listing(check.rivals, 3)} on too few {unit_name(a)}s for a general claim "
        f"at α = {a.alpha:g}, even though every difference points the same way."
    )


@say.register
def _(check: limits.BestOnly, a: Analysis) -> str:
    return (
        f"{count(len(a.methods), 'method')} are too many to compare in all pairs, so each is compared with the "
        f"best. Unless it beats them all, the p-values still allow for all {a.family_size:,} pairs."
    )


@say.register
def _(check: limits.ConstantDifference, a: Analysis) -> tuple[str, ...]:
    return (
        f"In {count(len(check.datasets), 'case')} two methods differ by the same amount on every resample of a dataset "
        f"({listing(dict.fromkeys(check.datasets), 3)}).",
        "Such a dataset is left untested, as its resamples may be copies of one run.",
    )


@say.register
def _(check: across_datasets.RelatedDatasets, a: Analysis) -> str:
    basis = "Judging by their names" if check.guessed else "By the input's column of groups"
    return (
        f"{basis}, {sum(check.sizes.values())} of the {len(a.datasets)} datasets come from "
        f"{count(len(check.sizes), 'source')} ({listing([f'{name}: {n}' for name, n in check.sizes.items()], 4)}). "
        "Each source counts once towards a general claim; --independent counts every dataset."
    )


@say.register
def _(check: limits.LostByFailing, a: Analysis) -> str:
    leads = listing([f"{leader} over {other}" for leader, other in check.pairs], 3)
    if a.paired.omissions:
        return f"The lead of {leads} is not shown once the leader's failed or missing runs count against it."
    return f"The lead of {leads} is not shown once the leader's failed runs count as losses."


@say.register
def _(check: agreement.TestsDisagree, a: Analysis) -> str:
    assert a.procedure
    deciding = a.procedure.test
    return f"Unlike the {deciding.short_name or deciding.name} used here, {_dissent(check, a)}."


def _dissent(dissent: agreement.TestsDisagree, a: Analysis) -> str:
    one, other = dissent.method_a, dissent.method_b
    better = terms(a.metric).better
    says = {"win": f"finds {one} {better} than {other}", "loss": f"finds {other} {better} than {one}"}
    said = says.get(dissent.outcome, f"does not separate {one} and {other}")
    return f"the {dissent.test.name} {said} ({p_text(dissent.p, a.alpha)})"


@say.register
def _(check: agreement.OmnibusDisagrees, a: Analysis) -> str:
    p, name = p_text(check.p, a.alpha), "Friedman's test" if check.test == "friedman" else "The Skillings–Mack test"
    if check.p > a.alpha:
        return f"{name} finds no difference among the methods as a whole ({p}), though a pairwise test does."
    return f"{name} finds that the methods differ ({p}), but no pair can be named."


@say.register
def _(check: agreement.RequestedDisagree, a: Analysis) -> str:
    assert a.procedure
    names = [
        f"the {one.test.name if one.critical_difference else _adjusted(one.test, one.adjustment)}"
        for one in check.requested
    ]
    return (
        f"Of the further tests asked for, {listing(names, 3)} {'gives' if len(names) == 1 else 'give'} another verdict "
        f"on {count(check.n_pairs, 'pair')}. The findings rest on the {a.procedure.test.name}."
    )


def _adjusted(test: NamedTest, adjustment: str) -> str:
    name = "Benjamini–Hochberg" if adjustment == "bh" else adjustment.title().replace("_", "–")
    return f"{test.name} with {name}"
