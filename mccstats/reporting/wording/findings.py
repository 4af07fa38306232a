"""The sentences under the headline."""

from collections.abc import Iterable, Iterator

import pandas as pd

from mccstats.analysis.conclusions import Analysis
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.findings import Finding, by_usual_count
from mccstats.analysis.procedures.multiplicity import is_decided
from mccstats.analysis.scores.sources import FEWEST_DATASETS
from mccstats.display.numbers import fixed, p_text, visible
from mccstats.display.words import count, listing
from mccstats.reporting.wording.differences import difference_sentence
from mccstats.reporting.wording.levels import level_sentences
from mccstats.reporting.wording.terms import (
    narrower_claims,
    reach,
    size_of,
    terms,
    unit_name,
)


def findings(a: Analysis) -> Iterator[str]:
    if a.procedure is None:
        yield description(a)
        return
    yield from (difference_sentence(a, finding) for finding in a.told)
    if bolder := by_usual_count(a):
        yield _usual_count(a, bolder)
    if a.levels:
        yield from level_sentences(a)
    rest = a.verdicts[a.verdicts["method_a"] != a.focus]
    if len(rest) > 1:
        yield _other_pairs(a, rest)
    if a.resampled and len(a.datasets) > 1:
        yield _counts_sentence(a, a.rivals[0])
    if a.trend:
        yield trend_sentence(a, a.trend)
    if len(a.metric_agreement):
        yield metrics_sentence(a)


def _usual_count(e: Evidence, bolder: list[Finding]) -> str:
    assert e.sources
    winner, loser = bolder[0].winner_first
    more = f" It would also decide {count(len(bolder) - 1, 'more pair')}." if len(bolder) > 1 else ""
    basis = ", judging by their names" if e.sources.guessed else ""
    return (
        f"The {bolder[0].n} datasets come from only {count(bolder[0].n_units, 'source')}{basis}. Counting them as "
        f"independent would call {winner} {terms(e.metric).better} than {loser} in general "
        f"({p_text(bolder[0].p, e.alpha)}), which overstates the evidence.{more}"
    )


def _other_pairs(e: Evidence, rest: pd.DataFrame) -> str:
    n, narrow, where = int(is_decided(rest).sum()), narrower_claims(e, rest), ""
    if narrow:
        here = reach(e, e.judgement.procedures[-1].scope)
        where = here if narrow == n else f", {narrow} of them only{here}"
    verb = "is" if n < 2 else "are"
    return f"Among the other methods, {n or 'none'} of the {len(rest):,} pairs {verb} shown to differ{where}."


def description(e: Evidence) -> str:
    top, bottom = e.ranking.iloc[0], e.ranking.iloc[-1]
    value = fixed(top["mean"], e.decimals)
    if len(e.methods) == 1:
        return (
            f"Its mean {e.metric.label} is {value}, over {count(e.n_ranked, 'dataset')}. A test needs a second method."
        )
    return (
        f"The {e.metric.label} runs from {value} ({top['method']}) to {fixed(bottom['mean'], e.decimals)} "
        f"({bottom['method']}). A test needs several datasets, scores for each fold, or SDs with --runs."
    )


def _counts_sentence(e: Evidence, rival: str) -> str:
    table = e.win_tie_loss
    row = table[(table["method_a"] == e.focus) & (table["method_b"] == rival) & (table["test"] == "corrected")].iloc[0]
    tested = row["wins"] + row["ties"] + row["losses"]
    if not tested:
        return f"{e.focus} and {rival} share too few resamples to be tested dataset by dataset."
    return (
        f"Tested dataset by dataset against {rival}, {e.focus} is significantly {terms(e.metric).better} on "
        f"{row['wins']} of {tested} and {terms(e.metric).worse} on {row['losses']}. "
        f"Chance alone would give about {visible(row['chance_wins'], 1)} of each."
    )


def trend_sentence(e: Evidence, trend: Finding) -> str:
    p = p_text(trend.p, e.alpha)
    if not trend.decided:
        return f"No difference between methods is shown to change with the imbalance ratio (smallest {p})."
    others = int((e.imbalance_trend["outcome"] != "tie").sum()) - 1
    more = f" There is also a trend in {count(others, 'other pair')}." if others else ""
    gaining, other = trend.winner_first
    size = size_of(e, trend.estimate)
    return (
        f"As imbalance grows, {gaining} gains on {other}: by {size} for each "
        f"doubling of the imbalance ratio ({p}).{more}"
    )


def windows_sentence(e: Evidence) -> str:
    """Where another method leads than the one that leads overall, and on how many datasets."""
    windows = e.imbalance_windows
    top = windows[windows["method"] == e.methods[0]]
    lost = top[~top["best"]]
    if not len(lost):
        return f"{e.methods[0]} has the {terms(e.metric).best} mean in every window."
    leaders = windows[windows["best"] & windows["ir_low"].isin(lost["ir_low"])]["method"].unique()
    thin = int((~lost["enough"]).sum())
    return (
        f"{listing(leaders, 3, 'or')} has a {terms(e.metric).better} mean than {e.methods[0]} "
        f"in {len(lost)} of the {len(top)} windows; "
        f"{'all' if thin == len(lost) else thin or 'none'} of these hold fewer than {FEWEST_DATASETS} {unit_name(e)}s"
        f"{', too few for a conclusion' if thin else ''}."
    )


def metrics_sentence(e: Evidence, *, opening: bool = True) -> str:
    rows = e.metric_agreement
    other = rows[~rows["same_leader"]]
    if not len(other):
        labels = [e.label_of(name) for name in rows["metric"]]
        which = listing(labels) if len(labels) <= 3 else f"all {len(labels)} other metrics"
        return f"The same method ranks {_top(e, rows['metric'])} on {which}."
    first = other.iloc[0]
    more = f" The leader changes on {len(other)} of {len(rows)} other metrics." if len(other) > 1 else ""
    top, label = _top(e, [first["metric"]]), e.label_of(first["metric"])
    return f"{'The ranking depends on the metric. ' * opening}{first['leader']} ranks {top} on {label}.{more}"


def _top(e: Evidence, names: Iterable[str]) -> str:
    wanted = set(names)
    return " or ".join(sorted({terms(metric).first for metric in e.metrics if metric.name in wanted}))
