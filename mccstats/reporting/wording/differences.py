"""A pair's verdict in a sentence or two."""

import math
from dataclasses import dataclass

import numpy as np

from mccstats.analysis.evidence import Evidence
from mccstats.analysis.findings import Finding
from mccstats.analysis.procedures.base import Scope
from mccstats.display.numbers import p_text
from mccstats.display.words import count, listing
from mccstats.reporting.wording.terms import (
    advantage,
    reach,
    size_given,
    terms,
)

_MOST_LISTED = 6  # datasets


@dataclass(frozen=True)
class _Lead:
    """A finding from the side of the method that is named first, in numbers that are positive where it is ahead."""

    first: str
    second: str
    size: float
    mean: float
    low: float
    high: float
    record: str


def _lead(e: Evidence, f: Finding) -> _Lead:
    turned = f.outcome == "loss"
    sign = -e.metric.sign if turned else e.metric.sign
    leads, trails = (f.trails, f.leads) if turned else (f.leads, f.trails)
    low, high = sorted([sign * f.low, sign * f.high])
    t = terms(e.metric)
    record = f"{t.leads} on {leads} of {count(f.n_shared, 'dataset')} and {t.trails} on {trails}"
    return _Lead(*f.winner_first, sign * f.estimate, sign * f.mean, low, high, record)


def difference_sentence(e: Evidence, f: Finding) -> str:
    """A pair without the focus gets the brief form."""
    say = _decided if f.decided else _undecided
    return say(e, f, _lead(e, f), brief=f.method != e.focus)


def _decided(e: Evidence, f: Finding, lead: _Lead, *, brief: bool) -> str:
    p, general, better = p_text(f.p, e.alpha), f.scope is Scope.GENERAL, terms(e.metric).better
    if general and lead.size <= 0:  # most datasets tie
        return (
            f"{lead.first} is {better} than {lead.second} where they differ ({p}): it {lead.record}. They tie on the "
            f"rest, and the mean difference is {advantage(e, lead.mean)}."
        )
    size, low, high = (advantage(e, value) for value in (lead.size, lead.low, lead.high))
    by, where = f"{e.judgement.procedure_of(f.pair).test.amount} {size}".lstrip(), reach(e, f.scope, f.n)
    sentences = [
        f"{lead.first} is {better} than {lead.second}{where}, by {by} ({e.level} interval {low} to {high}; {p})."
    ]
    if where and not brief and f.n <= _MOST_LISTED:
        sentences.append(_each_dataset(e, f))
    elif (general or where) and not brief:
        sentences.append(f"It {lead.record}.")
    if where and not brief:
        sentences.append("That is not shown for other datasets.")
    if f.equivalent:
        sentences.append(f"The mean difference is shown to be under {size_given(e, e.rope)}.")
    return " ".join(sentences)


def _each_dataset(e: Evidence, f: Finding) -> str:
    sample, side = e.contest.sample, -1 if f.outcome == "loss" else 1
    leads, t = side * (sample.a[f.pair] - sample.b[f.pair]), terms(e.metric)
    parts = []
    for word, way in ((t.better, 1), (t.worse, -1)):
        own = [i for i in np.argsort(-way * leads, kind="stable") if way * leads[i] > 0]
        sizes = [f"{advantage(e, leads[i]).lstrip('−')} on {e.contest.scores.datasets[i]}" for i in own]
        parts += [f"{word} by {listing(sizes, _MOST_LISTED)}"] if sizes else []
    return f"Its mean is {', and '.join(parts)}."


def _undecided(e: Evidence, f: Finding, lead: _Lead, *, brief: bool) -> str:
    p, low, high, t = p_text(f.p, e.alpha), lead.low, lead.high, terms(e.metric)
    if not f.leads and not f.trails and low == high:
        what = "mean on every dataset" if len(e.datasets) > 1 else "scores"
        return f"{lead.first} and {lead.second} have the same {what} here ({p})."
    if f.equivalent:
        assert e.margins
        tost = e.margins.tost(e.family_size)[1][list(e.contest.pairs.of_focus).index(f.pair)]
        return (
            f"{lead.first} is {t.as_good} {lead.second}{reach(e, f.scope, f.n)}, within {size_given(e, e.rope)}: "
            f"a larger mean difference either way is ruled out ({p_text(tost, e.alpha)})."
        )
    opening = f"The evidence does not decide between {lead.first} and {lead.second} ({p})"
    if f.lost_by_failing:
        ahead = lead.first if lead.mean > 0 else lead.second
        return f"{opening}: {ahead} looks {t.better} only as long as its failed runs are left out."
    if math.isinf(low):
        return f"{opening}: {lead.first} {lead.record}, too few to bound the difference."
    worst = f"{advantage(e, low).lstrip('−')} {t.worse}" if low else "level"
    best = f"{advantage(e, high)} {t.better}" if high else "level"
    span = f"could be anywhere from {worst} to {best}" if low or high else f"is typically level with {lead.second}"
    caution = "" if brief else " That does not show that they are equal."
    return f"{opening}: {lead.first} {span}{reach(e, f.scope, f.n)} ({e.level} interval).{caution}"
