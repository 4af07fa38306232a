"""The words for what is wrong with the input: impossible values, copies, unequal splits and weak scores."""

import math

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.checks import copies, missing, ranges, run_doubts, weak_scores
from mccstats.display.numbers import plain
from mccstats.display.words import count, listing
from mccstats.reporting.wording import printed_tables  # noqa: F401 - it registers the words for a table's own claims
from mccstats.reporting.wording.design import span
from mccstats.reporting.wording.remark import Place, places, say

_MISREAD = "The table may hold another metric, scale or spread than we took it to."
_RUN_DOUBTS = {
    "giveaway": "{columns} alone all but gives the class away. If it is not known in time, the scores are too high.",
    "ungrouped": "the splits ignore that rows belong together by {columns}, so the scores may be too high.",
    "guessed_class": "the run guessed that {columns} is the class.",
}
_UPSHOTS = {
    "n_test": "so they were not tested on the same rows, and paired tests do not apply",
    "n_train": "so they did not learn from the same rows, unless by resampling them",
}


def _problem_and_mend(check: ranges.ImpossibleValues) -> tuple[str, str]:
    if isinstance(check, ranges.MixedScale):
        odd = "a fraction among percentages" if check.among_percentages else "a percentage among fractions"
        return f"looks like {odd}", "Put all on one scale."
    if isinstance(check, ranges.OutOfRange):
        negative = check.low == 0 and math.isinf(check.high)
        problem = "is negative" if negative else f"lies outside [{plain(check.low)}, {plain(check.high)}]"
        return problem, "Check that the column holds what its name says."
    return (
        f"has an SD that is impossible for that mean and range (with up to {ranges.MOST_RUNS} runs)",
        "Check the SDs.",
    )


def _impossible(check: ranges.ImpossibleValues, typed: ranges.Typed) -> str:
    value = plain(typed.value) + ("" if math.isnan(typed.sd) else f" ± {plain(typed.sd)}")
    return f"The {check.metric.label} of {typed.method} on {typed.dataset}, {value}, {_problem_and_mend(check)[0]}."


@say.register
def _(check: ranges.ImpossibleValues, a: Analysis) -> tuple[str, ...]:
    others = f"The same goes for {count(check.n - 1, 'more value')}." if check.n > 1 else ""
    mend = _MISREAD if a.results.caption else _problem_and_mend(check)[1]
    return _impossible(check, check.examples[0]), others, mend


@places.register
def _(check: ranges.ImpossibleValues, a: Analysis) -> list[Place]:
    return [Place(typed.dataset, typed.method, _impossible(check, typed)) for typed in check.examples]


def _same_throughout(methods: list[str], a: Analysis) -> str:
    return f"{listing(methods, 4)} have the same {a.metric.label} throughout."


@say.register
def _(check: copies.CopiedMethods, a: Analysis) -> str:
    first, *rest = check.sets
    more = f" So do {count(len(rest), 'more set')} of methods." if rest else ""
    mend = "One may be a copy." if a.results.caption else "If one is a copy, mend it or leave it out with --exclude."
    return f"{_same_throughout(first, a)}{more} {mend}"


@places.register
def _(check: copies.CopiedMethods, a: Analysis) -> list[Place]:
    return [Place(None, method, _same_throughout(methods, a)) for methods in check.sets for method in methods[1:]]


@say.register
def _(check: copies.CopiedDatasets, a: Analysis) -> str:
    return (
        f"The datasets {listing(check.datasets, 4)} have the same {a.metric.label} for every method. "
        "If they are one dataset, it counts more than once."
    )


@say.register
def _(check: copies.CopiedColumn, a: Analysis) -> str:
    by_labels = "That happens where AUC is computed from labels and not from scores."
    cause = by_labels if check.from_labels else "One may be a copy."
    return f"The columns {listing(metric.label for metric in check.metrics)} hold the same values. {cause}"


@say.register
def _(check: copies.TimesLikeScores, a: Analysis) -> str:
    names = listing(metric.label for metric in check.metrics)
    return f"The columns {names} are nearly the same numbers (r = {check.r:.3f}), so the times look like scores."


@say.register
def _(check: missing.UnequalSplits, a: Analysis) -> str:
    return (
        f"On {listing(check.datasets, 3)}, the methods' {check.column} differ for the same resample, "
        f"{_UPSHOTS[check.column]}."
    )


@places.register
def _(check: missing.UnequalSplits, a: Analysis) -> list[Place]:
    return [
        Place(d, None, f"On {d}, the methods' {check.column} differ for the same resample.") for d in check.datasets
    ]


@say.register
def _(check: missing.UnequalResamples, a: Analysis) -> str:
    return f"The datasets have from {span(check.resamples)} resamples; each counts once."


@say.register
def _(check: weak_scores.AccuracyOnly, a: Analysis) -> tuple[str, ...]:
    n = check.n_imbalanced
    return (
        f"The only metric is {a.metric.label}, and {count(n, 'dataset')} of {len(a.datasets)} "
        f"{'is' if n == 1 else 'are'} imbalanced (up to {check.largest_ratio:.3g} to 1).",
        "There, ignoring the rare class scores well.",
        "Add MCC or balanced accuracy.",
    )


@say.register
def _(check: weak_scores.NoBetterThanMajority, a: Analysis) -> str:
    first, *rest = places(check, a)
    return first.message + (f" The same goes for {listing([place.method for place in rest], 3)}." if rest else "")


@places.register
def _(check: weak_scores.NoBetterThanMajority, a: Analysis) -> list[Place]:
    proviso = " (if there are two classes)" if check.metric.key in ("accuracy", "balanced_accuracy") else ""
    weak = f"does no better than always predicting the majority class{proviso}"
    return [
        Place(None, method, f"By {check.metric.label}, {method} {weak}, on {n} of {count(total, 'dataset')}.")
        for method, (n, total) in check.methods.items()
    ]


@say.register
def _(check: run_doubts.RunDoubt, a: Analysis) -> str:
    first, *rest = places(check, a)
    return first.message + (f" The same goes for {listing([place.dataset for place in rest], 3)}." if rest else "")


@places.register
def _(check: run_doubts.RunDoubt, a: Analysis) -> list[Place]:
    found = []
    for dataset, names in check.columns.items():
        columns = listing([f"'{name}'" for name in names], 3, "or")
        found.append(Place(dataset, None, f"In {dataset}, {_RUN_DOUBTS[check.kind].format(columns=columns)}"))
    return found
