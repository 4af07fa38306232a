"""A pair's verdict in a sentence or two."""

import math
from dataclasses import dataclass

from mccstats.analysis.evidence import Evidence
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


def _lead(e: Evidence, f: Finding) -> _Lead:
    t, (low, high) = terms(e.metric), sorted([lead_of(e, f.low), lead_of(e, f.high)])
    record = f"{t.leads} on {f.leads} of {count(f.n_shared, 'dataset')} and {t.trails} on {f.trails}"
    return _Lead(lead_of(e, f.estimate), lead_of(e, f.mean), low, high, record)


def difference_sentence(e: Evidence, f: Finding, *, brief: bool = False, drawn: bool = False) -> str:
    """Always from the side of its first method. Beside the `drawn` table and figures, it leaves some facts to them."""
    brief = brief or f.method != e.focus
    if f.decided:
        return _decided(e, f, _lead(e, f), brief=brief, drawn=drawn)
    return _undecided(e, f, _lead(e, f), brief=brief, drawn=drawn)


def _decided(e: Evidence, f: Finding, lead: _Lead, *, brief: bool, drawn: bool) -> str:
    p, general, side = p_text(f.p, e.alpha), f.scope is Scope.GENERAL, -1 if f.outcome == "loss" else 1
    claim = f"{f.method} is {terms(e.metric).of(f.outcome)} than {f.rival}"
    if general and side * lead.size <= 0:  # most datasets tie
        return (
            f"{claim} where they differ ({p}). It {lead.record}. They tie on the rest, so the mean difference is "
            f"{amount(e, side * lead.mean)}."
        )
    low, high = (amount(e, end) for end in sorted([side * lead.low, side * lead.high]))
    by = f"{e.judgement.procedure_of(f.pair).test.amount} {amount(e, side * lead.size)}".lstrip()
    where = reach(e, f.scope, f.n)
    sentences = [f"{claim}{where}, by {by} ({e.level} interval {low} to {high}; {p})."]
    several = len(e.datasets) > 1
    if where and several and not (brief or drawn) and f.n <= _MOST_LISTED:
        sentences.append(_each_dataset(e, f))
    elif several and not brief:
        sentences.append(f"It {lead.record}.")
    if e.opposed_by_mean[f.pair]:
        opposite = terms(e.metric).of("win" if f.outcome == "loss" else "loss")
        sentences.append(f"But its mean over these datasets is {opposite}, by {amount(e, abs(lead.mean))}.")
    if where and not brief:
        others = "test rows" if f.scope is Scope.THIS_SPLIT else "datasets"
        sentences.append(f"That is not shown for other {others}.")
    if f.equivalent:
        sentences.append(f"The {kind_of_difference(f.scope)} is shown to be under {size_given(e, e.rope)}.")
    return " ".join(sentences)


def _each_dataset(e: Evidence, f: Finding) -> str:
    rows, t, parts = dataset_leads(e, str(f.rival)), terms(e.metric), []
    for word, way in ((t.better, 1), (t.worse, -1))[:: -1 if f.outcome == "loss" else 1]:
        own = rows[way * rows["lead"] > 0].sort_values("lead", ascending=way < 0, kind="stable")
        sizes = [f"{amount(e, abs(lead))} on {name}" for name, lead in zip(own["dataset"], own["lead"], strict=True)]
        parts += [f"{word} by {listing(sizes, _MOST_LISTED)}"] if sizes else []
    return f"Its mean is {', and '.join(parts)}."


def _undecided(e: Evidence, f: Finding, lead: _Lead, *, brief: bool, drawn: bool) -> str:
    p, low, high, t = p_text(f.p, e.alpha), lead.low, lead.high, terms(e.metric)
    if not f.leads and not f.trails and math.isnan(low):
        what = "mean on every dataset" if len(e.datasets) > 1 else "scores"
        return f"{f.method} and {f.rival} have the same {what} here ({p}). That does not show that they are equal."
    if f.equivalent:
        assert e.margins
        tost = e.margins.tost(e.family_size)[1][list(e.contest.pairs.of_focus).index(f.pair)]
        return (
            f"{f.method} is {as_good_as(e, f.rival, f.scope, f.n)}. "
            f"A larger {kind_of_difference(f.scope)} either way is ruled out ({p_text(tost, e.alpha)})."
        )
    opening = f"The evidence does not decide between {f.method} and {f.rival} ({p})."
    if f.lost_by_failing:
        ahead = f.method if lead.mean > 0 else f.rival
        runs = "failed or missing runs" if e.contest.omissions else "failed runs"
        return f"{opening} {ahead} looks {t.better} only as long as its {runs} are left out."
    if math.isinf(low):
        return f"{opening} {f.method} {lead.record}. That is too few to bound the difference."
    worst = f"{amount(e, abs(low))} {t.worse}" if low else "level"
    best = f"{amount(e, high)} {t.better}" if high else "level"
    if math.isnan(low):
        return f"{opening} {f.method} {lead.record}. They tie on the rest."
    span = f"could be anywhere from {worst} to {best}"
    span += reach(e, f.scope, f.n)
    if drawn and not brief:
        record = f"{lead.record}. It " if len(e.datasets) > 1 else ""
        return f"Against {f.rival}, {f.method} {record}{span}. “Undecided” does not mean equal."
    span += f" ({e.level} interval)."
    if brief:
        return f"{opening} {f.method} {span}"
    subject = f"{f.method} {lead.record}. It" if len(e.datasets) > 1 else f.method
    return f"{opening} {subject} {span} That does not show that they are equal."
