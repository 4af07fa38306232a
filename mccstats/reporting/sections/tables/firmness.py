"""Tables of how firm the findings are, and of practical equivalence."""

import math

from mccstats.analysis.conclusions import Analysis
from mccstats.analysis.findings import Finding, Subject, Varied
from mccstats.analysis.procedures.base import Scope
from mccstats.analysis.rank_intervals import N_RESAMPLES
from mccstats.display.numbers import ABSENT, percent, probability, visible
from mccstats.display.table import Column, Table, text_column
from mccstats.display.words import listing
from mccstats.reporting.sections.tables.columns import intervals, numbers, p_values
from mccstats.reporting.wording.firmness import name_of, rounded
from mccstats.stats.power import POWER

_MOST_NAMED = 12


def _claim(f: Finding) -> str:
    a, b = f.winner_first
    match f.subject:
        case Subject.FIRST:
            return f"{a} ranks first"
        case Subject.TREND:
            return f"{a} gains on {b} with imbalance" if f.decided else f"{a} and {b}: no trend shown"
        case Subject.DIFFERENCE:
            return f"{a} is better than {b}" if f.decided else f"{a} and {b}: undecided"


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
    return Column(heading, cells, group="Holds under")


def robustness_table(c: Analysis) -> Table:
    found = c.firm_findings
    tests = (name_of(c, other) for f in found if f.subject is not Subject.FIRST for other in f.under(Varied.TEST))
    needed = [ABSENT if math.isnan(n := f.power.datasets_needed) else f"{rounded(n):,}" for f in found]
    explained = [
        (text_column("Finding", map(_claim, found)), ""),
        (
            numbers("Falls without", c.robustness["n_to_drop"], 0),
            "how many of its most favourable datasets would have to go.",
        ),
        (
            _holding(found, "Other tests", Varied.TEST),
            f"{listing(dict.fromkeys(tests))}; for first place, the order of the means.",
        ),
        (_holding(found, "Other metrics", Varied.METRIC), ""),
        (_holding(found, "Grouping", Varied.GROUPS), "related datasets count as one, which also costs power."),
        (
            Column("Detectable", [visible(f.power.detectable, c.decimals) for f in found]),
            f"the true difference (or slope) that would be found {percent(POWER)} of the time, "
            "if the differences are normal.",
        ),
        (Column("Datasets needed", needed), f"for a difference of {c.detect or 0:g}."),
    ]
    explained = [(column, note) for column, note in explained if set(column.cells) != {ABSENT}]
    notes = " ".join(f"{column.heading}: {note}" for column, note in explained if note)
    return Table("How firm each finding is", [column for column, _ in explained], notes)


def exceptions_table(c: Analysis) -> Table:
    """What is behind the counts of `robustness_table`."""
    rows = []
    for f in c.firm_findings:
        others = [*f.under(Varied.TEST), *f.under(Varied.METRIC)]
        names = [name_of(c, other) for other in others if other.outcome != f.outcome]
        if names or f.rests_on:
            rows.append((_claim(f), listing(f.rests_on, _MOST_NAMED), listing(names, _MOST_NAMED)))
    headings = ("Finding", "Falls without", "Another verdict by")
    columns = [text_column(heading, (row[i] or ABSENT for row in rows)) for i, heading in enumerate(headings)]
    return Table("What each finding rests on", columns)


def rank_intervals_table(c: Analysis) -> Table:
    rows = c.rank_intervals
    places = zip(rows["place_low"], rows["place_high"], strict=True)
    columns = [
        text_column("Method", rows["method"]),
        numbers("Mean rank", rows["mean_rank"], 2),
        intervals(c, rows, 2, sign=False),
        Column("Place", [f"{low}" if low == high else f"{low} to {high}" for low, high in places]),
        Column("Ranks first", list(map(probability, rows["share_first"]))),
    ]
    note = f"From {N_RESAMPLES:,} bootstrap resamples of the datasets. Overlap of two intervals is no test of the pair."
    return Table("How the ranking would vary", columns, note)


def equivalence_table(c: Analysis) -> Table:
    assert c.as_good.test
    rows, test = c.equivalence, c.as_good.test.name
    sides = (("Better", "p_b_better"), ("As good", "p_rope"), ("Worse", "p_a_better"))
    columns = [
        text_column("Method", rows["method_b"]),
        numbers("n", rows["n"], 0),
        *(Column(heading, list(map(probability, rows[column])), group=test) for heading, column in sides),
        p_values(c, "Holm p", rows["tost_p_adjusted"], group="TOST"),
        Column(
            "Equivalence",
            ["shown" if p <= c.alpha else "not shown" for p in rows["tost_p_adjusted"]],
            text=True,
            group="TOST",
        ),
    ]
    what = "is the likeliest outcome on a new dataset" if c.scope is Scope.GENERAL else "holds on this dataset"
    margin = f"“As good” means within ±{c.rope:g} in {c.metric.label}"
    rest = (
        f"The percentages are the probability that each {what}; they do not allow for the number of methods. TOST "
        "tests whether the mean difference lies within that margin. The findings rest on neither."
    )
    return Table(f"Each method against {c.focus}", columns, f"{margin} (set with --rope). {rest}", f"{margin}. {rest}")
