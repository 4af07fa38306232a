"""Tables of the tests and adjustments that a user asked for."""

from collections.abc import Iterator
from itertools import groupby

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.verdicts.requested_tests import Requested
from mccstats.display.table import Table
from mccstats.display.words import capital
from mccstats.reporting.sections.tables.columns import MARKS, numbers, p_values, pair_columns

_SHORT_ADJUSTMENTS = {"bh": "BH", "bergmann_hommel": "Bergmann"}
_RANK_DECIMALS = 3


def requested_tables(a: Analysis) -> Iterator[Table]:
    """For each test: its pairs, with a column for each adjustment."""
    return (_table(a, list(own)) for _, own in groupby(a.requested, key=lambda one: one.test))


def _table(a: Analysis, adjusted: list[Requested]) -> Table:
    first, rows = adjusted[0], adjusted[0].rows
    decimals = _RANK_DECIMALS if first.of_ranks else a.decimals
    columns = [*pair_columns(a, rows), numbers("Difference", rows["estimate"], decimals, sign=True)]
    note = "▲ the first method is significantly better, ▼ worse. The findings do not rest on this table."
    if first.of_ranks:
        columns.append(numbers("z", rows["statistic"], 2))
        note += " Differences are of mean ranks, which depend on the other methods in the comparison."
    columns.append(p_values(a, "Raw p", rows["p_value"]))
    for one in adjusted:
        heading = _SHORT_ADJUSTMENTS.get(one.adjustment, one.adjustment.title())
        marks = [MARKS.get(outcome, "") for outcome in one.rows["outcome"]]
        columns.append(p_values(a, heading, one.rows["p_adjusted"], group="Adjusted p", marks=marks))
    if first.critical_difference:
        note += f" Critical difference: {first.critical_difference:.3f}."
    if any(one.adjustment == "bh" for one in adjusted):
        note += " BH (Benjamini–Hochberg) limits the share of false findings, not the chance of any."
    return Table(f"{capital(first.test.name)}, as asked for", columns, note)
