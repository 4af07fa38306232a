"""The sentences under the headline."""

from collections.abc import Iterable, Iterator

import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.findings import Finding, by_usual_count, clearest_trend, told_differences
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.analysis.robustness.other_thresholds import OtherWinner
from mccstats.analysis.scores.sources import FEWEST_DATASETS
from mccstats.display.numbers import fixed, p_text, visible
from mccstats.display.words import count, listing
from mccstats.metrics.catalog import is_one_sided
from mccstats.once import once
from mccstats.reporting.wording.differences import difference_sentence
from mccstats.reporting.wording.terms import (
    narrower_claims,
    reach,
    size_of,
    terms,
    threshold_name,
    unit_name,
)

_MOST_NAMED = 4


@once
def findings_of(a: Analysis) -> tuple[str, ...]:
    return tuple(_findings(a))


def _findings(a: Analysis) -> Iterator[str]:
    if a.procedure is None:
        yield description(a)
        return
    yield from (difference_sentence(a, finding) for finding in told_differences(a))
    if bolder := by_usual_count(a):
        yield _usual_count(a, bolder)
    if a.levels:
        yield from level_sentences(a)
    rest = a.verdicts[a.verdicts["method_a"] != a.focus]
    if len(rest) > 1:
        yield _other_pairs(a, rest)
    if a.tested_within and len(a.datasets) > 1:
        yield _counts_sentence(a, a.rivals[0])
    if trend := clearest_trend(a):
        yield trend_sentence(a, trend)
    if len(a.metric_agreement):
        yield metrics_sentence(a)


def _usual_count(a: Analysis, bolder: list[Finding]) -> str:
    assert a.sources
    winner, loser = bolder[0].winner_first
    more = f" It would also decide {count(len(bolder) - 1, 'more pair')}." if len(bolder) > 1 else ""
    basis = ", judging by their names" if a.sources.guessed else ""
    return (
        f"The {bolder[0].n} datasets come from only {count(bolder[0].n_units, 'source')}{basis}. Counting them as "
        f"independent would call {winner} {terms(a.metric).better} than {loser} in general "
        f"({p_text(bolder[0].p, a.alpha)}), which overstates the evidence.{more}"
    )


def _other_pairs(a: Analysis, rest: pd.DataFrame) -> str:
    n, narrow, where = int(is_decided(rest).sum()), narrower_claims(a, rest), ""
    if narrow:
        here = reach(a, a.claims.procedures[-1].scope)
        where = here if narrow == n else f", {narrow} of them only{here}"
    verb = "is" if n < 2 else "are"
    return f"Among the other methods, {n or 'none'} of the {len(rest):,} pairs {verb} shown to differ{where}."


def description(a: Analysis) -> str:
    top, bottom = a.ranking.iloc[0], a.ranking.iloc[-1]
    value = fixed(top["mean"], a.decimals)
    if len(a.methods) == 1:
        return (
            f"Its mean {a.metric.label} is {value}, over {count(a.n_ranked, 'dataset')}. A test needs a second method."
        )
    return (
        f"The {a.metric.label} runs from {value} ({top['method']}) to {fixed(bottom['mean'], a.decimals)} "
        f"({bottom['method']}). A test needs several datasets, folds, predictions, standard errors or --test-rows."
    )


def _counts_sentence(a: Analysis, rival: str) -> str:
    table = a.win_tie_loss
    row = table[(table["method_a"] == a.focus) & (table["method_b"] == rival) & (table["test"] == "corrected")].iloc[0]
    tested = row["wins"] + row["ties"] + row["losses"]
    if not tested:
        return f"{a.focus} and {rival} share too few resamples to be tested dataset by dataset."
    return (
        f"Tested dataset by dataset against {rival}, {a.focus} is significantly {terms(a.metric).better} on "
        f"{row['wins']} of {tested} and {terms(a.metric).worse} on {row['losses']}. "
        f"Chance alone would give about {visible(row['chance_wins'], 1)} of each."
    )


def trend_sentence(a: Analysis, trend: Finding) -> str:
    p = p_text(trend.p, a.alpha)
    if not trend.decided:
        return f"No difference between methods is shown to change with the imbalance ratio (smallest {p})."
    others = int((a.imbalance_trend["outcome"] != "tie").sum()) - 1
    more = f" There is also a trend in {count(others, 'other pair')}." if others else ""
    gaining, other = trend.winner_first
    size = size_of(a, trend.estimate)
    return (
        f"As a secondary finding, with growing imbalance {gaining} gains on {other}: by {size} for each "
        f"doubling of the imbalance ratio ({p}).{more}"
    )


def windows_sentence(a: Analysis) -> str:
    """Say in how many windows of the imbalance ratio the best method is not ahead, and how many of them are thin."""
    windows = a.imbalance_windows
    top = windows[windows["method"] == a.methods[0]]
    lost = top[~top["best"]]
    if not len(lost):
        return f"{a.methods[0]} has the {terms(a.metric).best} mean in every range of the ratio."
    leaders = windows[windows["best"] & windows["ir_low"].isin(lost["ir_low"])]["method"].unique()
    thin = int((~lost["enough"]).sum())
    return (
        f"{listing(leaders, 3, 'or')} has a {terms(a.metric).better} mean than {a.methods[0]} "
        f"in {len(lost)} of the {len(top)} overlapping ranges of the ratio; "
        f"{'all' if thin == len(lost) else thin or 'none'} of these hold fewer than {FEWEST_DATASETS} {unit_name(a)}s"
        f"{', too few for a conclusion' if thin else ''}."
    )


def threshold_sentence(a: Analysis, other: OtherWinner) -> str:
    ahead, behind = (fixed(score, a.decimals) for score in (other.score, other.of_focus))
    return (
        f"At {threshold_name([other.threshold])}, {other.method} is ahead of {a.focus}, with {ahead} against {behind}."
    )


def metric_matters(a: Analysis) -> bool:
    """Tell whether another metric has another leader, beyond the usual trade of one kind of error for the other."""
    rows = a.metric_agreement
    return not all(map(is_one_sided, rows["metric"][~rows["same_leader"].astype(bool)]))


def metrics_sentence(a: Analysis, *, opening: bool = True) -> str:
    rows = a.metric_agreement
    other = rows[~rows["same_leader"]]
    if not len(other):
        labels = [a.label_of(name) for name in rows["metric"]]
        which = listing(labels) if len(labels) <= 3 else f"all {len(labels)} other metrics"
        return f"The same method ranks {_top(a, rows['metric'])} on {which}."
    first = other.iloc[int(other["metric"].map(is_one_sided).argmin())]
    more = f" The leader changes on {len(other)} of {len(rows)} other metrics." if len(other) > 1 else ""
    top, label = _top(a, [first["metric"]]), a.label_of(first["metric"])
    return f"{'The ranking depends on the metric. ' * opening}{first['leader']} ranks {top} on {label}.{more}"


def _top(a: Analysis, names: Iterable[str]) -> str:
    wanted = set(names)
    return " or ".join(sorted({terms(metric).first for metric in a.metrics if metric.name in wanted}))


def level_sentences(a: Analysis) -> Iterator[str]:
    factor, rival = a.results.options["within"], a.rivals[0]
    own = a.by_level[(a.by_level["method_a"] == a.focus) & (a.by_level["method_b"] == rival)]
    parts = []
    for (outcome, scope), rows in own[is_decided(own)].groupby(["outcome", "scope"], sort=False):
        parts.append(f"{terms(a.metric).of(str(outcome))}{reach(a, str(scope), rows['n'])} {_at(a)} {_levels(rows)}")
    shown = f"{a.focus} is {' and '.join(parts)}" if parts else ""
    rest = own[~is_decided(own)]
    unshown = f"no difference is shown {_at(a)} {_levels(rest, 'or')}" if len(rest) else ""
    told = "; ".join(filter(None, [shown, unshown]))
    assert a.levels
    if a.levels.subgroups:
        yield f"In the subgroups by '{factor}', against {rival}, {told}. These tests are secondary."
    else:
        yield f"These findings average over '{factor}'. In secondary tests at each level against {rival}, {told}."
    if len(tested := a.interaction[a.interaction["outcome"] != "untested"]):
        yield _interaction(a, tested, str(factor))


def _at(a: Analysis) -> str:
    return "for" if a.levels and a.levels.subgroups else "with"


def _levels(rows: pd.DataFrame, last: str = "and") -> str:
    return listing(list(rows["level"]), _MOST_NAMED, last)


def _interaction(a: Analysis, tested: pd.DataFrame, factor: str) -> str:
    decided = tested[tested["outcome"] != "tie"].sort_values(["scope", "p_value"])
    if not len(decided):
        smallest = p_text(tested["p_adjusted"].min(), a.alpha)
        return f"No difference between methods is shown to depend on '{factor}' (smallest {smallest})."
    row = decided.iloc[0]
    more, less = (row["level_a"], row["level_b"])[:: 1 if row["outcome"] == "win" else -1]
    where = reach(a, row["scope"], row["n"])
    return (
        f"As a secondary finding, the difference depends on '{factor}'{where}. Against {row['method_b']}, "
        f"{row['method_a']} comes out {terms(a.metric).better} {_at(a)} {more} than {_at(a)} {less} "
        f"({p_text(row['p_adjusted'], a.alpha)})."
    )
