"""A pair's verdict in a sentence or two."""

import math
from dataclasses import dataclass

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.findings import Finding, dataset_leads
from mccstats.analysis.procedures.base import Scope
from mccstats.display.numbers import p_text
from mccstats.display.words import count, listing
from mccstats.reporting.wording.terms import amount, as_good_as, kind_of_difference, lead_of, reach, size_given, terms

_MOST_LISTED = 6  # datasets


@dataclass(frozen=True)
class _Lead:
    """A finding in numbers that are positive where its first method is ahead, as the table of page one has them."""

    size: float
    mean: float
    low: float
    high: float
    record: str


def _lead(a: Analysis, f: Finding) -> _Lead:
    t, (low, high) = terms(a.metric), sorted([lead_of(a, f.low), lead_of(a, f.high)])
    record = f"{t.leads} on {f.leads} of {count(f.n_shared, 'dataset')} and {t.trails} on {f.trails}"
    return _Lead(lead_of(a, f.estimate), lead_of(a, f.mean), low, high, record)


def difference_sentence(a: Analysis, f: Finding, *, brief: bool = False, drawn: bool = False) -> str:
    """Word a finding from the side of its first method.

    Where the table and figures are `drawn` beside it, it leaves some facts to them.
    """
    brief = brief or f.method != a.focus
    if f.decided:
        return _decided(a, f, _lead(a, f), brief=brief, drawn=drawn)
    return _undecided(a, f, _lead(a, f), brief=brief, drawn=drawn)


def _decided(a: Analysis, f: Finding, lead: _Lead, *, brief: bool, drawn: bool) -> str:
    p, general, side = p_text(f.p, a.alpha), f.scope is Scope.GENERAL, -1 if f.outcome == "loss" else 1
    claim = f"{f.method} is {terms(a.metric).of(f.outcome)} than {f.rival}"
    if general and side * lead.size <= 0:  # most datasets tie
        return (
            f"{claim} where they differ ({p}). It {lead.record}. They tie on the rest, so the mean difference is "
            f"{amount(a, side * lead.mean)}."
        )
    low, high = (amount(a, end) for end in sorted([side * lead.low, side * lead.high]))
    by = f"{a.claims.procedure_of(f.pair).test.amount} by {amount(a, side * lead.size)}".lstrip()
    where = reach(a, f.scope, f.n)
    sentences = [f"{claim}{where}, {by} ({a.level} interval {low} to {high}; {p})."]
    several = len(a.datasets) > 1
    if where and several and not (brief or drawn) and f.n <= _MOST_LISTED:
        sentences.append(_each_dataset(a, f))
    elif several and not brief:
        sentences.append(f"It {lead.record}.")
    if a.opposed_by_mean[f.pair]:
        opposite = terms(a.metric).of("win" if f.outcome == "loss" else "loss")
        sentences.append(f"But its mean over these datasets is {opposite}, by {amount(a, abs(lead.mean))}.")
    if where and not brief:
        others = "test rows" if f.scope is Scope.THIS_SPLIT else "datasets"
        sentences.append(f"That is not shown for other {others}.")
    if f.equivalent:
        sentences.append(f"The {kind_of_difference(a, f.pair)} is shown to be under {size_given(a, a.rope)}.")
    return " ".join(sentences)


def _each_dataset(a: Analysis, f: Finding) -> str:
    rows, t, parts = dataset_leads(a, str(f.rival)), terms(a.metric), []
    for word, way in ((t.better, 1), (t.worse, -1))[:: -1 if f.outcome == "loss" else 1]:
        own = rows[way * rows["lead"] > 0].sort_values("lead", ascending=way < 0, kind="stable")
        sizes = [f"{amount(a, abs(lead))} on {name}" for name, lead in zip(own["dataset"], own["lead"], strict=True)]
        parts += [f"{word} by {listing(sizes, _MOST_LISTED)}"] if sizes else []
    return f"Its mean is {', and '.join(parts)}."


def _undecided(a: Analysis, f: Finding, lead: _Lead, *, brief: bool, drawn: bool) -> str:
    p, low, high, t = p_text(f.p, a.alpha), lead.low, lead.high, terms(a.metric)
    if not f.leads and not f.trails and math.isnan(low):
        what = "mean on every dataset" if len(a.datasets) > 1 else "scores"
        return f"{f.method} and {f.rival} have the same {what} here ({p}). That does not show that they are equal."
    if f.equivalent:
        assert a.margins
        tost = a.margins.tost(a.family_size)[1][list(a.paired.pairs.of_focus).index(f.pair)]
        return (
            f"{f.method} is {as_good_as(a, f.rival, f.pair, f.n)}. "
            f"A larger {kind_of_difference(a, f.pair)} either way is ruled out ({p_text(tost, a.alpha)})."
        )
    opening = f"The evidence does not decide between {f.method} and {f.rival} ({p})."
    if f.lost_by_failing:
        ahead = f.method if lead.mean > 0 else f.rival
        runs = "failed or missing runs" if a.paired.omissions else "failed runs"
        return f"{opening} {ahead} looks {t.better} only as long as its {runs} are left out."
    if math.isinf(low):
        return f"{opening} {f.method} {lead.record}. That is too few to bound the difference."
    if math.isnan(low):
        return f"{opening} {f.method} {lead.record}. They tie on the rest."
    span = f"could be anywhere from {amount(a, abs(low))} {t.worse} to {amount(a, high)} {t.better}"
    if not (low and high):
        word = t.better if high else t.worse
        span = f"could be up to {amount(a, high - low)} {word}, or no {word} at all"
    span += reach(a, f.scope, f.n)
    if drawn and not brief:
        record = f"{lead.record}. It " if len(a.datasets) > 1 else ""
        return f"Against {f.rival}, {f.method} {record}{span}. “Undecided” does not mean equal."
    span += f" ({a.level} interval)."
    if brief:
        return f"{opening} {f.method} {span}"
    subject = f"{f.method} {lead.record}. It" if len(a.datasets) > 1 else f.method
    return f"{opening} {subject} {span} That does not show that they are equal."
