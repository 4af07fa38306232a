"""A pair's verdict in a sentence or two."""

import math
from dataclasses import dataclass

from mccstats.analysis.evidence import Evidence
from mccstats.analysis.findings import Finding
from mccstats.analysis.procedures.base import Scope
from mccstats.display.numbers import p_text, visible
from mccstats.display.words import count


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
    record = f"leads on {leads} of {count(f.n, 'dataset')} and trails on {trails}"
    return _Lead(*f.winner_first, sign * f.estimate, sign * f.mean, low, high, record)


def difference_sentence(e: Evidence, f: Finding) -> str:
    """A pair without the focus gets the brief form."""
    say = _decided if f.decided else _undecided
    return say(e, f, _lead(e, f), brief=f.method != e.focus)


def _decided(e: Evidence, f: Finding, lead: _Lead, *, brief: bool) -> str:
    assert e.procedure
    p, general = p_text(f.p, e.alpha), f.scope is Scope.GENERAL
    if general and lead.size <= 0:  # most datasets tie
        return (
            f"{lead.first} is better than {lead.second} where they differ ({p}): it {lead.record}. They tie on the "
            f"rest, and the mean difference is {visible(lead.mean, e.decimals)}."
        )
    size, low, high = (visible(value, e.decimals) for value in (lead.size, lead.low, lead.high))
    amount = f"{e.procedure.test.amount} {size}".lstrip()
    more = f" It {lead.record}." if general and not brief else ""
    return f"{lead.first} is better than {lead.second}, by {amount} ({e.level} interval {low} to {high}; {p}).{more}"


def _undecided(e: Evidence, f: Finding, lead: _Lead, *, brief: bool) -> str:
    p, low, high = p_text(f.p, e.alpha), lead.low, lead.high
    if not f.leads and not f.trails and low == high:
        what = "mean on every dataset" if f.scope is Scope.GENERAL else "scores"
        return f"{lead.first} and {lead.second} have the same {what} here ({p})."
    opening = f"The evidence does not decide between {lead.first} and {lead.second} ({p})"
    if math.isinf(low):
        return f"{opening}: the first {lead.record}, too few to bound the difference."
    if low > 0 or high < 0:
        ahead = lead.first if low > 0 else lead.second
        near, far = (visible(end, e.decimals) for end in sorted([abs(low), abs(high)]))
        allowance = f" once the {e.family_size:,} pairs tested are allowed for" if e.family_size > 1 else ""
        return f"{opening}: {ahead} looks {near} to {far} better, but chance is not ruled out{allowance}."
    worst = f"{visible(-low, e.decimals)} worse" if low else "level"
    best = f"{visible(high, e.decimals)} better" if high else "level"
    span = f"could be anywhere from {worst} to {best}" if low or high else "is typically level with the second"
    caution = "" if brief else " That does not show that they are equal."
    return f"{opening}: the first {span} ({e.level} interval).{caution}"
