"""The words for what is missing from the input."""

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.checks import missing
from mccstats.display.words import count, listing
from mccstats.files import command_line
from mccstats.reporting.wording.remark import Place, places, say

_MOST_TALLIED = 3  # methods
_ALL_RERUNS = "As the runs share one split, each of them counts, whether or not the other methods have it."


@say.register
def _(check: missing.EmptyMethods, a: Analysis) -> str:
    return f"Left out, with no {a.metric.label} score at all: {listing(check.methods, 4)}."


@places.register
def _(check: missing.EmptyMethods, a: Analysis) -> list[Place]:
    return [Place(None, method, f"{method} has no {a.metric.label} score.") for method in check.methods]


@say.register
def _(check: missing.MissingCells, a: Analysis) -> tuple[str, ...]:
    used = f"Ranks and overall means use the {a.n_ranked} of {len(a.datasets)} datasets that every method has"
    return (
        f"There is no score for {listing([f'{m} on {d}' for d, m in check.cells], 3)}.",
        f"{used if a.n_ranked else 'No dataset has every method'}; each pair is tested on what that pair has.",
    )


@places.register
def _(check: missing.MissingCells, a: Analysis) -> list[Place]:
    return [Place(d, m, f"{m} has no score on {d}.") for d, m in check.cells]


@say.register
def _(check: missing.PatchyMethod, a: Analysis) -> str:
    return (
        f"{check.method} alone keeps {count(check.n, 'dataset')} out of the ranking. "
        f"--exclude {command_line(check.method)} leaves it out instead."
    )


@places.register
def _(check: missing.PatchyMethod, a: Analysis) -> list[Place]:
    return [Place(None, check.method, str(say(check, a)))]


@say.register
def _(check: missing.PartialCells, a: Analysis) -> tuple[str, ...]:
    gist = f"Some resamples are missing for {listing([f'{m} on {d}' for d, m in check.cells], 3)}."
    if a.design.one_split:
        return gist, _ALL_RERUNS
    n = a.paired.scores.n
    patchiest = min(check.cells, key=lambda cell: check.cells[cell]).method
    return (
        gist,
        f"Means and ranks use those that all methods have, if any (as few as {n[n > 0].min():g}), "
        "and a pair's tests those that both have.",
        f"--exclude {command_line(patchiest)} would use more." if len(a.methods) > 2 else "",
    )


@places.register
def _(check: missing.PartialCells, a: Analysis) -> list[Place]:
    return [Place(d, m, f"{m} has {n} of {most} resamples on {d}.") for (d, m), (n, most) in check.cells.items()]


@say.register
def _(check: missing.MissingSpreads, a: Analysis) -> str:
    cells = listing([f"{m} on {d}" for d, m in check.cells], 3)
    return f"There is no SD, or no number of runs, for {cells}. Those means are not tested within their datasets."


@say.register
def _(check: missing.NearNames, a: Analysis) -> str:
    names = listing([f"'{name}'" for name in check.names])
    return f"{names} count as different names. If they are one, spell them alike."


@say.register
def _(check: missing.UnpairedResamples, a: Analysis) -> tuple[str, ...]:
    other_way = ", or --design fixed-split for reruns on one split" * a.design.assumed
    return (
        f"In {count(len(check.datasets), 'case')} two methods share fewer than two resamples of a dataset, such as "
        f"{listing(check.example)} on {check.datasets[0]}, so there is no paired test.",
        f"Use the same splits and labels for all{other_way}.",
    )


@places.register
def _(check: missing.UnpairedResamples, a: Analysis) -> list[Place]:
    return [Place(d, None, f"Some methods on {d} cannot be paired.") for d in dict.fromkeys(check.datasets)]


@say.register
def _(check: missing.FailedFits, a: Analysis) -> str:
    n = sum(check.by_method.values())
    return f"{count(n, 'fit')} failed, with no scores ({_tally(check.by_method)})."


@say.register
def _(check: missing.ReaderWarning, a: Analysis) -> str:
    return check.warning


@say.register
def _(check: missing.UndefinedScores, a: Analysis) -> str:
    cause = ", as when a classifier predicts one class" if check.metric.key == "mcc" else ""
    return (
        f"In {sum(check.by_method.values()):,} of {count(check.n_scores, 'score')}, {check.metric.label} divides by "
        f"zero{cause}. Those scores count as 0 ({_tally(check.by_method)})."
    )


def _tally(by_method: dict[str, int]) -> str:
    """Word the counts by method, as '3 for A and 2 for B'. Where they are many, the last are added together."""
    if len(by_method) == 1:
        return f"all for {next(iter(by_method))}"
    parts = [f"{n:,} for {method}" for method, n in by_method.items()]
    if len(parts) > _MOST_TALLIED:
        rest = list(by_method.values())[_MOST_TALLIED - 1 :]
        parts[_MOST_TALLIED - 1 :] = [f"{sum(rest):,} for {len(rest)} other methods"]
    return listing(parts)


@say.register
def _(check: missing.Selection, a: Analysis) -> str:
    return f"Only part of the input is compared, chosen with {listing(f'--{name}' for name in check.options)}."


@say.register
def _(check: missing.MissingRatios, a: Analysis) -> str:
    return (
        f"The results by imbalance leave out {count(len(check.datasets), 'dataset')} with no imbalance ratio: "
        f"{listing(check.datasets, 3)}."
    )


@places.register
def _(check: missing.MissingRatios, a: Analysis) -> list[Place]:
    return [Place(dataset, None, f"{dataset} has no imbalance ratio.") for dataset in check.datasets]
