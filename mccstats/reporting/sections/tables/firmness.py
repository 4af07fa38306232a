"""Tables of how firm the findings are, and of practical equivalence."""

import math

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.findings import Finding, Subject, Varied
from mccstats.analysis.procedures.base import Scope
from mccstats.analysis.robustness.alternatives import firm_findings
from mccstats.analysis.summaries.ranks import N_RESAMPLES
from mccstats.display.numbers import ABSENT, percent, probability
from mccstats.display.table import Column, Table, text_column
from mccstats.display.words import count, listing
from mccstats.reporting.sections.tables.columns import intervals, numbers, p_values
from mccstats.reporting.wording.firmness import name_of, rounded
from mccstats.reporting.wording.terms import (
    reach,
    size_given,
    size_of,
    terms,
    unit_name,
)
from mccstats.stats.power import POWER

_MOST_NAMED = 12


def _claim(a: Analysis, f: Finding) -> str:
    (one, other), t = f.winner_first, terms(a.metric)
    match f.subject:
        case Subject.FIRST:
            return f"{one} ranks {t.first}"
        case Subject.TREND:
            return (
                f"{one} gains on {other} with imbalance" if f.decided else f"{one} and {other}: no trend with imbalance"
            )
        case Subject.DIFFERENCE if f.decided:
            return f"{one} is {t.better} than {other}{reach(a, f.scope, f.n)}"
    return f"{one} and {other}: {f'within {size_given(a, a.rope)}' if f.equivalent else 'undecided'}"


def _holding(findings: tuple[Finding, ...], heading: str, varied: Varied) -> Column:
    cells = []
    for f in findings:
        holds = [other.outcome == f.outcome for other in f.under(varied)]
        if not holds:
            cells.append(ABSENT)
        elif varied is Varied.GROUPS:
            cells.append("yes" if all(holds) else "no")
        else:
            cells.append(f"{sum(holds)} of {len(holds)}")
    return Column(heading, cells, group="Same verdict with")


def _detectable(a: Analysis, f: Finding) -> str:
    return ABSENT if math.isnan(size := f.power.detectable) else size_of(a, size)


def robustness_table(a: Analysis) -> Table:
    found = firm_findings(a)
    tests = (name_of(a, other) for f in found if f.subject is not Subject.FIRST for other in f.under(Varied.TEST))
    of_ranking = ["for the ranking, the order of the means"] if any(f.subject is Subject.FIRST for f in found) else []
    needed = [ABSENT if math.isnan(n := f.power.datasets_needed) else f"{rounded(n):,}" for f in found]
    explained = [
        (text_column("Finding", (_claim(a, f) for f in found)), ""),
        (
            numbers("Falls without", [len(f.rests_on_units) or math.nan for f in found], 0),
            f"how many of its most favourable {unit_name(a)}s must be dropped to overturn it.",
        ),
        (
            _holding(found, "Other tests", Varied.TEST),
            "; ".join(filter(None, [listing(dict.fromkeys(tests)), *of_ranking])) + ".",
        ),
        (_holding(found, "Other metrics", Varied.METRIC), ""),
        (_holding(found, "Grouping", Varied.GROUPS), "the datasets of each source are averaged."),
        (
            Column("Detectable", [_detectable(a, f) for f in found]),
            f"the size that would be found {percent(POWER)} of the time, if the differences are normal.",
        ),
        (Column(f"{unit_name(a).title()}s needed", needed), f"for a difference of {size_given(a, a.detect)}."),
    ]
    explained = [(column, note) for column, note in explained if set(column.cells) != {ABSENT}]
    notes = " ".join(f"{column.heading}: {note}" for column, note in explained if note)
    return Table("How firm each finding is", [column for column, _ in explained], notes)


def _dropped(a: Analysis, f: Finding) -> str:
    if f.by_count:
        return f"any {count(len(f.rests_on_units), unit_name(a))}"
    return listing(f.rests_on_units, _MOST_NAMED)


def exceptions_table(a: Analysis) -> Table:
    """Name what `robustness_table` only counts: the datasets, tests and metrics that would change each finding."""
    rows = []
    for f in firm_findings(a):
        others = [*f.under(Varied.TEST), *f.under(Varied.METRIC)]
        names = [name_of(a, other) for other in others if other.outcome != f.outcome]
        if names or f.rests_on:
            rows.append((_claim(a, f), _dropped(a, f), listing(names, _MOST_NAMED)))
    headings = ("Finding", "Falls without", "Another verdict by")
    columns = [text_column(heading, (row[i] or ABSENT for row in rows)) for i, heading in enumerate(headings)]
    return Table("What each finding rests on", columns)


def rank_intervals_table(a: Analysis) -> Table:
    rows = a.rank_intervals
    places = zip(rows["place_low"], rows["place_high"], strict=True)
    columns = [
        text_column("Method", rows["method"]),
        numbers("Mean rank", rows["mean_rank"], 2),
        intervals(a, rows, 2, sign=False),
        Column("Place", [f"{low}" if low == high else f"{low} to {high}" for low, high in places]),
        Column(f"Ranks {terms(a.metric).first}", list(map(probability, rows["share_first"]))),
    ]
    note = f"From {N_RESAMPLES:,} bootstrap resamples of the {unit_name(a)}s. Overlap of two intervals is no test."
    return Table("How the ranking would vary", columns, note)


def equivalence_table(a: Analysis) -> Table:
    rows, test, t = a.as_good.table, a.as_good.test, terms(a.metric)
    same = t.same.capitalize()
    sides = ((t.better.title(), "p_b_better"), (same, "p_rope"), (t.worse.title(), "p_a_better"))
    columns = [
        text_column("Method", rows["method_b"]),
        numbers("n", rows["n"], 0),
        *(Column(side, list(map(probability, rows[column])), group=test.name) for side, column in sides if test),
        p_values(a, "Holm p", rows["tost_p_adjusted"], group="TOST"),
        Column(
            "Equivalence",
            ["shown" if p <= a.alpha else "not shown" for p in rows["tost_p_adjusted"]],
            text=True,
            group="TOST",
        ),
    ]
    what = f"holds{reach(a, str(a.scope)) or ' on this dataset'}"
    if a.scope is Scope.GENERAL:
        what = f"is the likeliest outcome on a new {unit_name(a)}"
    margin = f"“{same}” means within ±{size_given(a, a.rope)} in {a.metric.label}"
    rest = "The findings use two one-sided tests (TOST) of that margin."
    if test:
        rest += f" The percentages are the probability that each {what}; they do not allow for the number of methods."
    return Table(f"Each method against {a.focus}", columns, f"{margin} (set with --rope). {rest}", f"{margin}. {rest}")
