"""Tables of how firm the findings are, and of practical equivalence."""

import math
from typing import Any

from mccstats.analysis.across_datasets import TEST_NAMES
from mccstats.analysis.comparison import Comparison
from mccstats.analysis.findings import winner_first
from mccstats.analysis.firmness import alternatives_of, rounded
from mccstats.analysis.rank_intervals import N_RESAMPLES
from mccstats.display.numbers import (
    ABSENT,
    percent,
    probability,
    visible,
)
from mccstats.display.table import Column, Table, text_column
from mccstats.display.words import listing
from mccstats.reporting.tables.columns import intervals, numbers, p_values
from mccstats.stats.power import POWER

_MOST_NAMED = 12


def _finding(row: dict[Any, Any]) -> str:
    a, b = winner_first(row)
    if row["finding"] == "first":
        return f"{a} ranks first"
    if row["outcome"] == "tie":
        return f"{a} and {b}: {'no trend shown' if row['finding'] == 'trend' else 'undecided'}"
    return f"{a} gains on {b} with imbalance" if row["finding"] == "trend" else f"{a} is better than {b}"


def robustness_table(c: Comparison) -> Table:
    rows = c.robustness.to_dict("records")
    others = [alternatives_of(c.alternatives, row) for row in rows]
    columns = [text_column("Finding", map(_finding, rows)), numbers("Falls without", c.robustness["n_to_drop"], 0)]
    for varied, heading in (("test", "Other tests"), ("metric", "Other metrics"), ("groups", "Grouping")):
        holds = [own["holds"][own["varied"] == varied] for own in others]
        cells = [
            ABSENT if not len(h) else ("no", "yes")[h.sum()] if varied == "groups" else f"{h.sum()} of {len(h)}"
            for h in holds
        ]
        columns.append(Column(heading, cells, group="Holds under"))
    needed = [ABSENT if math.isnan(n) else f"{rounded(n):,}" for n in c.robustness["datasets_needed"]]
    columns += [
        Column("Detectable", [visible(gap, c.decimals) for gap in c.robustness["detectable"]]),
        Column("Datasets needed", needed),
    ]
    columns = [column for column in columns if set(column.cells) != {ABSENT}]
    tests = c.alternatives["name"][(c.alternatives["varied"] == "test") & (c.alternatives["finding"] != "first")]
    notes = {
        "Falls without": "how many of its most favourable datasets would have to go.",
        "Other tests": f"{listing(map(TEST_NAMES.get, tests.unique()))}; for first place, the order of the means.",
        "Grouping": "related datasets count as one, which also costs power.",
        "Detectable": f"the true difference (or slope) that would be found {percent(POWER)} of the time, "
        "if the differences are normal.",
        "Datasets needed": f"for a difference of {c.detect or 0:g}.",
    }
    note = " ".join(f"{column.heading}: {notes[column.heading]}" for column in columns if column.heading in notes)
    return Table("How firm each finding is", columns, note)


def exceptions_table(c: Comparison) -> Table:
    """What is behind the counts of `robustness_table`."""
    rows = []
    for row in c.robustness.to_dict("records"):
        others = alternatives_of(c.alternatives, row)
        others = others[~others["holds"] & (others["varied"] != "groups")]
        names = [
            TEST_NAMES.get(name, name) if varied == "test" else c.label_of(name)
            for varied, name in zip(others["varied"], others["name"], strict=True)
        ]
        if names or row["datasets_to_drop"]:
            rows.append((_finding(row), listing(row["datasets_to_drop"], _MOST_NAMED), listing(names, _MOST_NAMED)))
    headings = ("Finding", "Falls without", "Another verdict by")
    columns = [text_column(heading, (row[i] or ABSENT for row in rows)) for i, heading in enumerate(headings)]
    return Table("What each finding rests on", columns)


def rank_intervals_table(c: Comparison) -> Table:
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


def equivalence_table(c: Comparison) -> Table:
    rows, test = c.equivalence, "Bayesian signed-rank test" if c.test == "wilcoxon" else "Bayesian correlated t-test"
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
    what = "is the likeliest outcome on a new dataset" if c.test == "wilcoxon" else "holds on this dataset"
    note = (
        f"“As good” means within ±{c.rope:g} in {c.metric.label} (set with --rope). The percentages are the "
        "probability "
        f"that each {what}; they do not allow for the number of methods. TOST tests whether the mean difference lies "
        "within that margin. The findings rest on neither."
    )
    return Table(f"Each method against {c.focus}", columns, note)
