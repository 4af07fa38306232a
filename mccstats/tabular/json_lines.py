"""JSON Lines, a JSON list of records, or a JSON object of columns."""

import json
import re
from dataclasses import replace

import pandas as pd

from mccstats.errors import InputError
from mccstats.limits import MAX_CELLS, within
from mccstats.tabular.request import Request
from mccstats.tabular.sheet import Sheet, sheet_of_frame


def is_json(head: str) -> bool:
    return re.match(r'\s*(\[\s*)?\{\s*"', head) is not None


def read_json(request: Request, text: str) -> Sheet:
    name, decoder = request.name, json.JSONDecoder()
    values, lines, place, line = [], [], 0, 1
    try:
        while start := re.compile(r"\S").search(text, place):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
            lines.append(line := line + text.count("\n", place, start.start()))
            line, place = line + text.count("\n", start.start(), end), end
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, row {error.lineno}: this is not JSON ({error.msg}). Mend or delete it.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{name}, row {line}: the JSON is nested too deeply, or holds a huge number.") from None
    if len(values) == 1 and isinstance(values[0], list):
        values, lines = values[0], list(range(1, len(values[0]) + 1))
    if others := [line for line, value in zip(lines, values, strict=True) if not isinstance(value, dict)]:
        raise InputError(
            f'{name}, row {others[0]}: a record must be an object such as {{"method": "svm", "mcc": 0.7}}.'
        )
    if len(values) == 1 and all(isinstance(column, list | dict) for column in values[0].values()):
        frame = pd.DataFrame({key: pd.Series(column, dtype=object) for key, column in values[0].items()})
        return sheet_of_frame(
            frame.reset_index(drop=all(str(key).isdigit() for key in frame.index), names=""), name, request.stem
        )
    records = [_flat(record) for record in values]
    within(len(records) * len(set().union(*records)), MAX_CELLS, "cells", name, "Save the table as CSV.")
    sheet = sheet_of_frame(pd.DataFrame(records, dtype=object), name, request.stem)
    return replace(sheet, cells=sheet.cells.set_axis(pd.Index(lines)[sheet.cells.index]))


def _flat(record: dict[str, object]) -> dict[str, object]:
    """{"metrics": {"mcc": 0.7}} gives the column 'metrics.mcc'."""
    flat: dict[str, object] = {}
    for key, value in record.items():
        flat |= {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value}
    return flat
