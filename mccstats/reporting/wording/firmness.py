"""How firm the findings are, in plain sentences."""

import math
from collections.abc import Iterator

from mccstats.analysis.conclusions import Analysis
from mccstats.analysis.findings import Alternative, Finding, Subject, Varied
from mccstats.display.numbers import probability
from mccstats.display.words import count, listing
from mccstats.reporting.wording.design import describe_sources
from mccstats.reporting.wording.terms import (
    reach,
    size_given,
    size_of,
    terms,
    unit_name,
)

_MOST_NAMED = 3


def firmness(a: Analysis) -> Iterator[str]:
    """A sentence for each finding that page one puts into words."""
    by_pair = {f.pair: f for f in a.firm_findings if f.subject is Subject.DIFFERENCE}
    told = [by_pair[f.pair] for f in a.told]
    for f in [*told, *(f for f in a.firm_findings if f.subject is Subject.TREND)]:
        if f.decided and (sentence := _decided(a, f)):
            yield sentence
    for f in [f for f in told if not (f.decided or f.equivalent or f.lost_by_failing)][:1]:
        if sentences := [*_missed(a, f), *_elsewhere(a, f)]:
            yield " ".join(sentences)
    if len(a.rank_intervals) and not (a.reference or a.focus_failed):
        often = probability(a.rank_intervals["share_first"][0], under="under ", over="over ")
        yield f"When the {unit_name(a)}s are resampled, {a.focus} ranks {terms(a.metric).first} {often} of the time."


def name_of(a: Analysis, alternative: Alternative) -> str:
    """The test, the metric or the grouping."""
    if alternative.test:
        return alternative.test.name
    if alternative.metric:
        return a.label_of(alternative.metric)
    assert a.contest.sources
    return describe_sources(a.contest.sources)


def _decided(a: Analysis, f: Finding) -> str | None:
    clauses = []
    if units := f.rests_on_units:
        named = f" ({listing(units)})" if len(units) <= _MOST_NAMED and not f.by_count else ""
        how_many = f"{'any ' * f.by_count}{len(units)} of the {f.n_units} {unit_name(a)}s"
        clauses.append(
            f"would no longer be shown without {how_many}{named}{', as that leaves too little evidence' * f.by_count}"
        )
    tests, metrics = f.under(Varied.TEST), f.under(Varied.METRIC)
    if len(tests) > 1 and len(metrics) > 1:
        clauses.append(f"holds under {_tally(a, f, tests)} and {_tally(a, f, metrics)}")
    elif tests or metrics:
        clauses.append(" and ".join(_verdict(a, f, others) for others in (tests, metrics) if others))
    winner, loser = f.winner_first
    lead = f"The gap between {winner} and {loser}" if a.metric.assumed else f"The lead of {winner} over {loser}"
    subject = lead + reach(a, f.scope, f.n) if f.subject is Subject.DIFFERENCE else "The trend with imbalance"
    return f"{subject} {'; it '.join(clauses)}." if clauses else None


def _verdict(a: Analysis, f: Finding, others: list[Alternative]) -> str:
    if len(others) > 1:
        return f"holds under {_tally(a, f, others)}"
    verb = {f.outcome: "holds", "tie": "is not shown"}.get(others[0].outcome, "is reversed")
    return f"{verb} {'under the' if others[0].test else 'on'} {name_of(a, others[0])}"


def _tally(a: Analysis, f: Finding, others: list[Alternative]) -> str:
    holding = sum(other.outcome == f.outcome for other in others)
    turned = [name_of(a, other) for other in others if other.metric and other.outcome not in (f.outcome, "tie")]
    reversal = f" (it is reversed on {listing(turned, _MOST_NAMED)})" if turned else ""
    return f"{holding or 'none'} of {count(len(others), f'other {others[0].varied}')}{reversal}"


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
        more = f"; finding one of {size_given(a, a.detect)} takes about {count(rounded(needed), unit_name(a))}"
    yield (
        f"Between {f.method} and {f.rival}, this experiment could well have missed a difference "
        f"under about {size_of(a, f.power.detectable)}{more}."
    )


def rounded(needed: float) -> int:
    """Up, to two significant digits."""
    step = 10 ** max(len(str(int(needed))) - 2, 0)
    return int(math.ceil(needed / step) * step)
