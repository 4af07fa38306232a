"""How firm the findings are, in plain sentences."""

import math
from collections.abc import Iterator

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.findings import Alternative, Finding, Subject, Varied, told_differences
from mccstats.analysis.robustness.alternatives import firm_findings
from mccstats.display.numbers import probability
from mccstats.display.words import count, listing
from mccstats.metrics.catalog import is_one_sided
from mccstats.once import once
from mccstats.reporting.wording.design import describe_sources
from mccstats.reporting.wording.terms import (
    reach,
    size_given,
    size_of,
    terms,
    unit_name,
)

_MOST_NAMED = 3


@once
def firmness_of(a: Analysis) -> tuple[str, ...]:
    """Say what each finding of page one rests on."""
    return tuple(_firmness(a))


def _firmness(a: Analysis) -> Iterator[str]:
    by_pair = {f.pair: f for f in firm_findings(a) if f.subject is Subject.DIFFERENCE}
    told = [by_pair[f.pair] for f in told_differences(a)]
    for f in [*told, *(f for f in firm_findings(a) if f.subject is Subject.TREND)]:
        if f.decided and (sentence := _decided(a, f)):
            yield sentence
    for f in [f for f in told if not (f.decided or f.equivalent or f.lost_by_failing)][:1]:
        if sentences := [*_missed(a, f), *_elsewhere(a, f)]:
            yield " ".join(sentences)
    if len(a.rank_intervals) and not (a.reference or a.focus_failed):
        often = probability(a.rank_intervals["share_first"][0], under="under ", over="over ")
        yield f"When the {unit_name(a)}s are resampled, {a.focus} ranks {terms(a.metric).first} {often} of the time."


def name_of(a: Analysis, alternative: Alternative) -> str:
    """Name the test, the metric or the grouping of datasets under which a finding was tried again."""
    if alternative.test:
        return alternative.test.name
    if alternative.metric:
        return a.label_of(alternative.metric)
    assert a.paired.sources
    return describe_sources(a.paired.sources)


def _decided(a: Analysis, f: Finding) -> str | None:
    """Say what a decided finding rests on: first what would overturn it, and then what supports it."""
    claims = [*_reversals(a, f), *_without(a, f)]
    claims += [claim for varied in (Varied.TEST, Varied.METRIC) for claim in _support(a, f, f.under(varied))]
    if not claims:
        return None
    first, *rest = claims
    after_reversal = "The lead itself" if any(_reversals(a, f)) and f.subject is Subject.DIFFERENCE else "It"
    subjects = [after_reversal, *["It"] * len(rest)]
    return " ".join([f"{_subject(a, f)} {first}.", *map("{} {}.".format, subjects, rest)])


def _subject(a: Analysis, f: Finding) -> str:
    winner, loser = f.winner_first
    lead = f"The gap between {winner} and {loser}" if a.metric.assumed else f"The lead of {winner} over {loser}"
    return lead + reach(a, f.scope, f.n) if f.subject is Subject.DIFFERENCE else "The trend with imbalance"


def _reversals(a: Analysis, f: Finding) -> Iterator[str]:
    opposite = "loss" if f.outcome == "win" else "win"
    turned = [str(other.metric) for other in f.under(Varied.METRIC) if other.outcome == opposite]
    if not all(map(is_one_sided, turned)):
        yield f"is reversed on {listing(map(a.label_of, sorted(turned, key=is_one_sided)), _MOST_NAMED)}"


def _without(a: Analysis, f: Finding) -> Iterator[str]:
    units = f.rests_on_units
    if f.by_count and len(units) == 1:
        yield f"rests on {count(f.n_units, unit_name(a))}, the fewest that could show it"
    elif f.by_count and units:
        yield f"holds whichever {unit_name(a)}s are left out, as long as {f.n_units - len(units) + 1} remain"
    elif units:
        counted = f"its {len(units)} most favourable {unit_name(a)}s, of {f.n_units}"
        which = f"the {unit_name(a)}{'s' * (len(units) > 1)} {listing(units)}" if len(units) <= _MOST_NAMED else counted
        yield f"is no longer significant without {which}"


def _support(a: Analysis, f: Finding, others: list[Alternative]) -> Iterator[str]:
    if not others:
        return
    n, holding = len(others), sum(other.outcome == f.outcome for other in others)
    by, kind = "by" if others[0].test else "on", f"other {others[0].varied}s"
    if not others[0].test and n < len(a.metric_agreement):
        kind += " that were tested"
    if n > 1 and holding == n:
        yield f"is also shown {by} {'both' if n == 2 else f'all {n}'} {kind}"
    elif n > 1 and not holding:
        yield f"is not shown {by} {'either' if n == 2 else 'any'} of the {n} {kind}"
    elif n > 1:
        yield f"is confirmed {by} {'only ' * (2 * holding < n)}{holding} of the {n} {kind}"
    elif not any(_reversals(a, f)) or others[0].test:
        yield f"is {'also' if holding else 'not'} shown {by} {'the ' * bool(others[0].test)}{name_of(a, others[0])}"


def reversal(a: Analysis, f: Finding) -> str | None:
    """Say that another metric decides the pair the other way, or return None if none does."""
    return next((f"{_subject(a, f)} {claim}." for claim in _reversals(a, f)), None)


def fragility(a: Analysis, f: Finding) -> str | None:
    """Say that a finding rests on a single dataset or source, or return None if it does not."""
    return f"{_subject(a, f)} {next(_without(a, f))}." if len(f.rests_on_units) == 1 else None


def _elsewhere(a: Analysis, f: Finding) -> Iterator[str]:
    for outcome, winner, loser in (("win", f.method, f.rival), ("loss", f.rival, f.method)):
        found = {other.metric for other in f.under(Varied.METRIC) if other.outcome == outcome}
        if metrics := [metric for metric in a.metrics if metric.name in found]:
            labels = listing([metric.label for metric in metrics], _MOST_NAMED)
            better = " or ".join(sorted({terms(metric).better for metric in metrics}))
            yield f"On {labels}, the same test finds {winner} {better} than {loser}."


def _missed(a: Analysis, f: Finding) -> Iterator[str]:
    if not math.isfinite(f.power.detectable):
        return
    needed = f.power.datasets_needed
    more = ""
    if needed > f.n_units:
        more = f". Finding one of {size_given(a, a.detect)} takes about {count(rounded(needed), unit_name(a))}"
    test = f"a test that allows for {a.family_size:,} pairs" if a.family_size > 1 else "this experiment"
    yield (
        f"Between {f.method} and {f.rival}, {test} could well have missed a difference "
        f"under about {size_of(a, f.power.detectable)}{more}."
    )


def rounded(needed: float) -> int:
    """Round a count up to two significant digits."""
    step = 10 ** max(len(str(int(needed))) - 2, 0)
    return int(math.ceil(needed / step) * step)
