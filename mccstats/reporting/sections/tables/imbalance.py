"""Tables by imbalance ratio."""

import math
from collections.abc import Iterator

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.scores.sources import FEWEST_DATASETS
from mccstats.analysis.verdicts.trend import SLOPE
from mccstats.display.table import Table, text_column
from mccstats.reporting.sections.tables.columns import blocks, intervals, numbers, test_columns, widened_note
from mccstats.reporting.wording.terms import (
    unit_name,
)

_TRENDS = {"win": "gains", "loss": "falls back", "tie": "undecided"}


def bin_name(low: float, high: float) -> str:
    return f"{low:g} and over" if math.isinf(high) else f"[{low:g}, {high:g})"


def bin_tables(a: Analysis) -> Iterator[Table]:
    bins = [rows for _, rows in a.by_imbalance.groupby("ir_low")]
    note = "Intervals are for the mean over the bin's n datasets. "
    note += f"† fewer than {FEWEST_DATASETS} {unit_name(a)}s: no conclusion."
    for block, part in blocks(bins, 4):
        columns = [text_column("Method", a.methods)]
        for rows in block:
            first = rows.iloc[0]
            group = f"IR {bin_name(first['ir_low'], first['ir_high'])}, n = {first['n_datasets']}"
            group += "" if first["enough"] else " †"
            columns.append(numbers("Mean", rows["mean"], a.decimals, group=group))
            ends = rows[["conf_low", "conf_high"]].where(rows["enough"])
            columns.append(intervals(a, ends, a.decimals, sign=False, group=group))
        yield Table(f"Mean {a.metric.label} by imbalance ratio{part}", columns, note)


def trend_table(a: Analysis) -> Table:
    rows = a.imbalance_trend
    columns = [*test_columns(a, rows, "Slope", SLOPE), text_column("Verdict", rows["outcome"].map(_TRENDS))]
    note = "Slope: how the first method minus the second changes when the imbalance ratio doubles. Effect: Pearson's r."
    return Table("Whether a difference changes with imbalance", columns, note + widened_note(rows))
