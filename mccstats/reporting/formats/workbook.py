"""A `Comparison` as an Excel workbook: its sentences, and a sheet of unrounded numbers for each table."""

import io
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from xlsxwriter import Workbook

from mccstats.analysis.analyse import Analysis
from mccstats.reporting.data_tables import data_tables
from mccstats.reporting.outline import Look
from mccstats.reporting.wording.caveats import limits_of
from mccstats.reporting.wording.design import how_read, scope_line
from mccstats.reporting.wording.findings import findings_of
from mccstats.reporting.wording.firmness import firmness_of
from mccstats.reporting.wording.headline import headline_of

_MOST_ROWS = 50_000  # of a sheet
_NO_DATE = datetime(1980, 1, 1)  # so that the same input gives the same file


def of_comparison(a: Analysis, path: Path, look: Look) -> bytes:
    tables = {name: table for name, table in data_tables(a).items() if len(table)}
    notes = how_read(a)
    if len(a.per_dataset) > _MOST_ROWS and len(a.focus_per_dataset) < len(a.per_dataset):
        tables["per_dataset"] = a.focus_per_dataset
        notes.append(f"The sheet per_dataset has the pairs of {a.focus} alone; the JSON report has all.")
    for name, table in tables.items():
        if "metric" not in table and name != "datasets":
            tables[name] = table.assign(metric=a.metric.name)
    notes += [
        f"The sheet {name} has the first {_MOST_ROWS:,} of {len(table):,} rows; the JSON report has all."
        for name, table in tables.items()
        if len(table) > _MOST_ROWS
    ]
    sentences = {
        "scope": [scope_line(a)],
        "headline": [headline_of(a)],
        "finding": findings_of(a),
        "firmness": firmness_of(a),
        "limit": limits_of(a),
        "note": notes,
    }
    first = pd.DataFrame(
        [(kind, text) for kind, texts in sentences.items() for text in texts], columns=["kind", "text"]
    )
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": _NO_DATE})
        bold = book.add_format({"bold": True})
        for name, table in ({"findings": first} | tables).items():
            _fill(book.add_worksheet(name), table.head(_MOST_ROWS), bold)
    return file.getvalue()


def _fill(sheet: Any, table: pd.DataFrame, bold: Any) -> None:
    """Write a table to a worksheet. Text is written as text, so that no name becomes a formula or a link."""
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    for j, (name, column) in enumerate(table.items()):
        sheet.write_string(0, j, name, bold)
        width = len(str(name)) + 3
        for i, value in zip(np.flatnonzero(column.notna()).tolist(), column.dropna().tolist(), strict=True):
            if isinstance(value, bool):
                sheet.write_boolean(i + 1, j, value)
            elif isinstance(value, int | float) and abs(value) != np.inf:
                sheet.write_number(i + 1, j, value)
            else:
                text = ", ".join(value) if isinstance(value, tuple) else str(value)
                sheet.write_string(i + 1, j, text)
                width = max(width, len(text) + 1)
        sheet.set_column(j, j, min(max(width, 10), 120))
