"""How firm the findings are, in plain sentences."""

import math
from collections.abc import Iterator

from mccstats.analysis.conclusions import Analysis
from mccstats.analysis.findings import Alternative, Finding, Subject, Varied
from mccstats.display.numbers import probability, visible
from mccstats.display.words import count, listing
from mccstats.reporting.wording.design import describe_sources

_MOST_NAMED = 3


def firmness(a: Analysis) -> Iterator[str]:
    """A sentence for each finding that page one puts into words."""
    by_pair = {f.pair: f for f in a.firm_findings if f.subject is Subject.DIFFERENCE}
    told = [by_pair[f.pair] for f in a.told]
    for f in [*told, *(f for f in a.firm_findings if f.subject is Subject.TREND)]:
        if f.decided and (sentence := _decided(a, f)):
            yield sentence
    for f in [f for f in told if not f.decided][:1]:
        if sentences := [*_missed(a, f), *_elsewhere(a, f)]:
            yield " ".join(sentences)
    if len(a.rank_intervals) and not a.reference:
        often = probability(a.rank_intervals["share_first"][0], under="under ", over="over ")
        yield f"When the datasets are resampled, {a.focus} ranks first {often} of the time."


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
    if f.rests_on:
        named = f" ({listing(f.rests_on)})" if len(f.rests_on) <= _MOST_NAMED else ""
        clauses.append(f"would no longer be shown without {len(f.rests_on)} of the {f.n} datasets{named}")
    tests, metrics = f.under(Varied.TEST), f.under(Varied.METRIC)
    if len(tests) > 1 and len(metrics) > 1:
        clauses.append(f"holds under {_tally(a, f, tests)} and {_tally(a, f, metrics)}")
    elif tests or metrics:
        clauses.append(" and ".join(_verdict(a, f, others) for others in (tests, metrics) if others))
    for grouping in f.under(Varied.GROUPS):
        verb = {f.outcome: "holds", "tie": "is no longer shown"}.get(grouping.outcome, "is reversed")
        clauses.append(f"{verb} when related datasets count as one ({name_of(a, grouping)})")
    winner, loser = f.winner_first
    subject = f"The lead of {winner} over {loser}" if f.subject is Subject.DIFFERENCE else "The trend with imbalance"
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
        if metrics := [name_of(a, other) for other in f.under(Varied.METRIC) if other.outcome == outcome]:
            yield f"On {listing(metrics, _MOST_NAMED)}, the same test finds {winner} better than {loser}."


def _missed(a: Analysis, f: Finding) -> Iterator[str]:
    if not math.isfinite(f.power.detectable):
        return
    needed = f.power.datasets_needed
    more = f"; finding one of {a.detect:g} takes about {count(rounded(needed), 'dataset')}" if needed > f.n else ""
    yield (
        f"Between {f.method} and {f.rival}, this experiment could well have missed a difference "
        f"under about {visible(f.power.detectable, a.decimals)}{more}."
    )


def rounded(needed: float) -> int:
    """Up, to two significant digits."""
    step = 10 ** max(len(str(int(needed))) - 2, 0)
    return int(math.ceil(needed / step) * step)
