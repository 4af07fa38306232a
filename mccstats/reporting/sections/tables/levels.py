"""Tables for a second factor."""

import pandas as pd

from mccstats.analysis.analyse import Analysis
from mccstats.display.table import Column, Table, text_column
from mccstats.reporting.sections.tables.columns import gap_columns, here_note, p_values, pair_columns, verdict_column


def _columns(a: Analysis, rows: pd.DataFrame, levels: list[Column], heading: str) -> list[Column]:
    numbers = [*gap_columns(a, rows, heading), p_values(a, "Holm p", rows["p_adjusted"])]
    return [*pair_columns(a, rows), *levels, *numbers, verdict_column(a, rows)]


def by_level_table(a: Analysis) -> Table:
    rows, factor = a.by_level, a.results.options["within"]
    note = f"The first method minus the second. p is adjusted for all {len(rows):,} rows.{here_note(a, rows)}"
    return Table(
        f"At each level of '{factor}'", _columns(a, rows, [text_column("With", rows["level"])], "Difference"), note
    )


def interaction_table(a: Analysis) -> Table:
    rows, factor = a.interaction, a.results.options["within"]
    levels = [text_column("With", rows["level_a"]), text_column("Than with", rows["level_b"])]
    note = (
        "How much larger the first method minus the second is with one level than with the other. "
        f"p is adjusted for all {len(rows):,} rows.{here_note(a, rows)}"
    )
    return Table(f"Whether a difference depends on '{factor}'", _columns(a, rows, levels, "Change"), note)
