"""The conclusions in plain sentences. They say what was shown, and never that two methods are equal."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from mccstats.analysis.evidence import Evidence
from mccstats.analysis.imbalance import FEWEST_DATASETS
from mccstats.display.numbers import fixed, p_text, visible
from mccstats.display.words import count, listing

_SIZE_WORDS = {"wilcoxon": "typically ", "corrected_t": "a mean of "}
_NAME_ROOM = 90  # characters of names in one list; beyond it they are counted


def headline(e: Evidence) -> str:
    on = f"on {e.metric.label}"
    if len(e.methods) == 1:
        return f"There is only one method, {e.focus}, so there is nothing to test."
    if e.test is None:
        return "There is one value for each method, so no difference can be tested."
    rows = e.focus_verdicts
    beaten, ahead, open_ = (
        list(rows["method_b"][rows["outcome"].isin(outcomes)]) for outcomes in (["win"], ["loss"], ["tie", "untested"])
    )
    if not beaten and not ahead:
        if e.too_few_datasets:
            return f"There are too few datasets to show that any method is better in general {on}."
        if not e.reference and not e.verdicts["outcome"].isin(["win", "loss"]).any():
            return f"No method is shown to be better than another {on}."
    if ahead and not e.reference and e.n_ranked:
        return (
            f"There is no clear winner {on}: {e.focus} ranks first, but head to head "
            f"it is worse than {_names(e, ahead)}."
        )
    clauses = [f"is {word} than {_names(e, names)}" for word, names in (("better", beaten), ("worse", ahead)) if names]
    if e.reference or not e.n_ranked:
        opening, verb = f"{on[0].upper()}{on[1:]}, {e.focus} ", "to differ from"
    else:
        shared = (e.ranking["mean_rank"] == e.ranking["mean_rank"].min()).sum() > 1
        opening = f"{e.focus} ranks {'joint first' if shared else 'first'} {on} {'and' if clauses else 'but'} "
        verb = "to be better than"
    undecided = [f"is not shown {verb} {_names(e, open_, 'or', bool(clauses))}"] if open_ else []
    return opening + ", but ".join(filter(None, [" and ".join(clauses), *undecided])) + "."


def _names(e: Evidence, names: list[str], last: str = "and", rest: bool = False) -> str:
    others = len(e.methods) - 1
    if len(names) == 1 or (len(names) <= 3 and sum(map(len, names)) <= _NAME_ROOM):
        return listing(names, last=last)
    if len(names) == others:
        return f"{'any of the' if last == 'or' else 'all'} {others} other methods"
    return f"the remaining {len(names)}" if rest else f"{len(names)} of the {others} other methods"


def told_pairs(e: Evidence) -> pd.DataFrame:
    """The verdicts that get a sentence: the focus's closest loss, win and tie, and the third pair of three methods."""
    rows, rest = e.focus_verdicts, e.verdicts[e.verdicts["method_a"] != e.focus]
    closest = [rows[rows["outcome"] == outcome].head(1) for outcome in ("loss", "win", "tie")]
    return pd.concat([*closest, rest[rest["outcome"] != "untested"] if len(rest) == 1 else rest[:0]])


def winner_first(row: "Mapping[Any, Any] | pd.Series[Any]") -> tuple[str, str]:
    """A pair's two methods, turned round where method a lost."""
    return (row["method_b"], row["method_a"]) if row["outcome"] == "loss" else (row["method_a"], row["method_b"])


def told_trend(e: Evidence) -> "pd.Series[Any] | None":
    """The pair with the clearest trend."""
    trends = e.imbalance_trend
    return trends.iloc[int(trends["p_value"].argmin())] if len(trends) else None


def findings(e: Evidence) -> Iterator[str]:
    """The sentences under the headline."""
    if e.test is None:
        yield _description(e)
        return
    rows = e.focus_verdicts
    for row in told_pairs(e).to_dict("records"):
        yield _pair_sentence(e, row, brief=row["method_a"] != e.focus)
    rest = e.verdicts[e.verdicts["method_a"] != e.focus]
    if len(rest) > 1:
        n = rest["outcome"].isin(["win", "loss"]).sum()
        yield (
            f"Among the other methods, {n or 'none'} of the {len(rest):,} pairs "
            f"{'is' if n < 2 else 'are'} shown to differ."
        )
    if e.resampled and e.test == "wilcoxon" and len(rows):
        yield _counts_sentence(e, rows["method_b"].iloc[0])
    if len(e.imbalance_trend):
        yield trend_sentence(e)
    if len(e.metric_agreement):
        yield metrics_sentence(e)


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


def _counts(e: Evidence, a: str, b: str, test: str) -> "pd.Series[Any]":
    table = e.win_tie_loss
    return table[(table["method_a"] == a) & (table["method_b"] == b) & (table["test"] == test)].iloc[0]


def _pair_sentence(e: Evidence, row: dict[Any, Any], brief: bool = False) -> str:
    turned = row["outcome"] == "loss"
    a, b = winner_first(row)
    sign = -e.metric.sign if turned else e.metric.sign
    lead, (low, high) = sign * row["estimate"], sorted([sign * row["conf_low"], sign * row["conf_high"]])
    p = p_text(row["p_adjusted"], e.alpha)
    counts = _counts(e, row["method_a"], row["method_b"], "means")
    wins, losses = (counts["losses"], counts["wins"]) if turned else (counts["wins"], counts["losses"])
    record = f"leads on {wins} of {count(row['n'], 'dataset')} and trails on {losses}"

    def number(value: float) -> str:
        return visible(value, e.decimals)

    if row["outcome"] != "tie" and e.test == "wilcoxon" and lead <= 0:  # most datasets tie
        means = e.pairwise[e.pairwise["test"] == "paired_t"].set_index(["method_a", "method_b"])["estimate"]
        return (
            f"{a} is better than {b} where they differ ({p}): it {record}. They tie on the rest, "
            f"and the mean difference is {number(sign * means[row['method_a'], row['method_b']])}."
        )
    if row["outcome"] != "tie":
        size = f"by {_SIZE_WORDS.get(str(e.test), '')}{number(lead)}"
        more = f" It {record}." if e.test == "wilcoxon" and not brief else ""
        return f"{a} is better than {b}, {size} ({e.level} interval {number(low)} to {number(high)}; {p}).{more}"
    if not wins and not losses and low == high:
        return f"{a} and {b} have the same {'mean on every dataset' if e.test == 'wilcoxon' else 'scores'} here ({p})."
    opening = f"The evidence does not decide between {a} and {b} ({p})"
    if math.isinf(low):
        return f"{opening}: the first {record}, too few to bound the difference."
    if low > 0 or high < 0:
        ahead, (near, far) = a if low > 0 else b, sorted([abs(low), abs(high)])
        allowance = f" once the {e.family_size:,} pairs tested are allowed for" if e.family_size > 1 else ""
        return (
            f"{opening}: {ahead} looks {number(near)} to {number(far)} better, but chance is not ruled out{allowance}."
        )
    worst, best = f"{number(-low)} worse" if low else "level", f"{number(high)} better" if high else "level"
    span = f"could be anywhere from {worst} to {best}" if low or high else "is typically level with the second"
    return (
        f"{opening}: the first {span} "
        f"({e.level} interval).{'' if brief else ' That does not show that they are equal.'}"
    )


def _counts_sentence(e: Evidence, rival: str) -> str:
    row = _counts(e, e.focus, rival, "corrected")
    tested = row["wins"] + row["ties"] + row["losses"]
    if not tested:
        return f"{e.focus} and {rival} share too few resamples to be tested dataset by dataset."
    return (
        f"Tested dataset by dataset against {rival}, {e.focus} is significantly better on {row['wins']} of {tested} "
        f"and worse on {row['losses']}; chance alone would give about {visible(row['chance_wins'], 1)} of each."
    )


def trend_sentence(e: Evidence) -> str:
    trends = e.imbalance_trend
    found, row = trends[trends["outcome"] != "tie"], told_trend(e)
    if row is None or not len(found):
        p = p_text(trends["p_adjusted"].min(), e.alpha)
        return f"No difference between methods is shown to change with the imbalance ratio (smallest {p})."
    a, b = winner_first(row)
    more = f" There is also a trend in {count(len(found) - 1, 'other pair')}." if len(found) > 1 else ""
    return (
        f"As imbalance grows, {a} gains on {b}: by {visible(abs(row['estimate']), e.decimals)} for each doubling of "
        f"the imbalance ratio ({p_text(row['p_adjusted'], e.alpha)}).{more}"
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
