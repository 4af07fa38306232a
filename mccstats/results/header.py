"""Finding the header among titles and empty rows."""

from collections import Counter
from collections.abc import Sequence

from mccstats.errors import InputError
from mccstats.results.names import is_familiar
from mccstats.results.numbers import is_missing, looks_numeric

SAMPLE_ROWS = 200


def find_header(name: str, rows: Sequence[Sequence[str]]) -> int:
    """The first row that names most of the columns in use, or a later one with a header's words."""
    filled = {i: {j for j, cell in enumerate(row) if cell} for i, row in enumerate(rows) if any(row)}
    if not filled:
        raise InputError(f"{name} is empty. Check that the file was saved in full.")
    body = [columns for columns in filled.values() if len(columns) > 1] or list(filled.values())
    uses = Counter(j for columns in body for j in columns)
    used = {j for j, n in uses.items() if 2 * n >= len(body)}
    candidates = [
        i
        for i, columns in filled.items()
        if not rows[i][0].startswith("# ") and (2 * len(columns & used) > len(used) or columns == used - {0})
    ]
    if not candidates:
        raise InputError(f"{name}: no row names the columns. Put a header above the results.")
    for i in candidates:
        cells = [cell for cell in rows[i] if cell]
        if any(looks_numeric(cell) or is_missing(cell) for cell in cells):
            break
        if any(map(is_familiar, cells)):
            return i
    first = candidates[0]
    if any(_is_score(cell) for cell in rows[first]) and not any(map(is_familiar, rows[first])) and rows[first][0]:
        raise InputError(
            f"{name}, row {first + 1}: the table starts with scores, not with a header. "
            "Add a first row that names the columns, such as 'dataset,method,mcc'."
        )
    return first


def _is_score(cell: str) -> bool:
    return looks_numeric(cell) and any(mark in cell.removesuffix(".0") for mark in ".,")
