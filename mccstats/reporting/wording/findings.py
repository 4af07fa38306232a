"""The sentences under the headline."""

from collections.abc import Iterator

from mccstats.analysis.conclusions import Analysis
from mccstats.analysis.evidence import Evidence
from mccstats.analysis.findings import Finding
from mccstats.analysis.imbalance import FEWEST_DATASETS
from mccstats.display.numbers import fixed, p_text, visible
from mccstats.display.words import count, listing
from mccstats.reporting.wording.differences import difference_sentence


def findings(a: Analysis) -> Iterator[str]:
    if a.procedure is None:
        yield _description(a)
        return
    yield from (difference_sentence(a, finding) for finding in a.told)
    rest = a.verdicts[a.verdicts["method_a"] != a.focus]
    if len(rest) > 1:
        n = rest["outcome"].isin(["win", "loss"]).sum()
        verb = "is" if n < 2 else "are"
        yield f"Among the other methods, {n or 'none'} of the {len(rest):,} pairs {verb} shown to differ."
    if a.resampled and len(a.datasets) > 1:
        yield _counts_sentence(a, a.rivals[0])
    if a.trend:
        yield trend_sentence(a, a.trend)
    if len(a.metric_agreement):
        yield metrics_sentence(a)


def _description(e: Evidence) -> str:
    top, bottom = e.ranking.iloc[0], e.ranking.iloc[-1]
    value = fixed(top["mean"], e.decimals)
    if len(e.methods) == 1:
        return (
            f"Its mean {e.metric.label} is {value}, over {count(e.n_ranked, 'dataset')}. A test needs a second method."
        )
    return (
        f"The {e.metric.label} runs from {value} ({top['method']}) to {fixed(bottom['mean'], e.decimals)} "
        f"({bottom['method']}). A test needs several datasets, or scores for each fold."
    )


def _counts_sentence(e: Evidence, rival: str) -> str:
    table = e.win_tie_loss
    row = table[(table["method_a"] == e.focus) & (table["method_b"] == rival) & (table["test"] == "corrected")].iloc[0]
    tested = row["wins"] + row["ties"] + row["losses"]
    if not tested:
        return f"{e.focus} and {rival} share too few resamples to be tested dataset by dataset."
    return (
        f"Tested dataset by dataset against {rival}, {e.focus} is significantly better on {row['wins']} of {tested} "
        f"and worse on {row['losses']}; chance alone would give about {visible(row['chance_wins'], 1)} of each."
    )


def trend_sentence(e: Evidence, trend: Finding) -> str:
    p = p_text(trend.p, e.alpha)
    if not trend.decided:
        return f"No difference between methods is shown to change with the imbalance ratio (smallest {p})."
    others = int((e.imbalance_trend["outcome"] != "tie").sum()) - 1
    more = f" There is also a trend in {count(others, 'other pair')}." if others else ""
    gaining, other = trend.winner_first
    return (
        f"As imbalance grows, {gaining} gains on {other}: by {visible(abs(trend.estimate), e.decimals)} for each "
        f"doubling of the imbalance ratio ({p}).{more}"
    )


def windows_sentence(e: Evidence) -> str:
    """Where another method leads than the one that leads overall, and on how many datasets."""
    windows = e.imbalance_windows
    top = windows[windows["method"] == e.methods[0]]
    lost = top[~top["best"]]
    if not len(lost):
        return f"{e.methods[0]} has the best mean in every window."
    leaders = windows[windows["best"] & windows["ir_low"].isin(lost["ir_low"])]["method"].unique()
    thin = int((~lost["enough"]).sum())
    return (
        f"{listing(leaders, 3, 'or')} has a better mean than {e.methods[0]} in {len(lost)} of the {len(top)} windows; "
        f"{'all' if thin == len(lost) else thin or 'none'} of these hold fewer than {FEWEST_DATASETS} datasets"
        f"{', too few for a conclusion' if thin else ''}."
    )


def metrics_sentence(e: Evidence) -> str:
    rows = e.metric_agreement
    other = rows[~rows["same_leader"]]
    if not len(other):
        labels = [e.label_of(name) for name in rows["metric"]]
        which = listing(labels) if len(labels) <= 3 else f"all {len(labels)} other metrics"
        return f"The same method ranks first on {which}."
    first = other.iloc[0]
    more = f"; {len(other)} of the {len(rows)} other metrics have another leader" if len(rows) > 1 else ""
    return f"The ranking depends on the metric: {first['leader']} ranks first on {e.label_of(first['metric'])}{more}."
