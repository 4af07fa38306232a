"""JSON: a record to a line, a list of records, an object of columns, or objects nested by method and dataset."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import pandas as pd

from mccstats.errors import InputError
from mccstats.limits import MAX_CELLS, within
from mccstats.metrics.catalog import names_a_metric
from mccstats.reading.formats.request import Request
from mccstats.sheets.headings import is_familiar, statistic_of
from mccstats.sheets.sheet import Sheet, sheet_of_frame

PLACE = "place in the list"
_DEEPEST = 20
_ROUNDING = 1e-3  # of a mean
_LARGEST = 1e100

Record = dict[str, Any]


def is_json(head: str) -> bool:
    return re.match(r'\s*(\[\s*)?\{\s*"', head) is not None


def read_json(request: Request, text: str) -> Sheet:
    name = request.name
    values, lines = json_values(name, text)
    if len(values) == 1 and isinstance(values[0], list):
        values, lines = values[0], list(range(1, len(values[0]) + 1))
    if others := [line for line, value in zip(lines, values, strict=True) if not isinstance(value, dict)]:
        raise InputError(
            f'{name}, row {others[0]}: a record must be an object such as {{"method": "svm", "mcc": 0.7}}.'
        )
    if len(values) == 1 and _is_by_column(values[0]):
        frame = pd.DataFrame({key: pd.Series(column, dtype=object) for key, column in values[0].items()})
        numbered = all(str(key).isdigit() for key in frame.index)
        return sheet_of_frame(frame.reset_index(drop=numbered, names=""), name, request.stem)
    found = list(zip(lines, values, strict=True))
    if {dict, list} & set(map(type, chain.from_iterable(map(dict.values, values)))):
        found = [(line, record) for line, value in found for record in _records(value, {}, 1)]
    records = [record for _, record in found]
    within(len(records) * len(set().union(*records)), MAX_CELLS, "cells", name, "Save the table as CSV.")
    sheet = sheet_of_frame(pd.DataFrame(records, dtype=object), name, request.stem)
    rows = pd.RangeIndex(1, len(found) + 1) if len(found) > len(values) else pd.Index([line for line, _ in found])
    return replace(sheet, cells=sheet.cells.set_axis(rows[sheet.cells.index]))


def json_values(name: str, text: str) -> tuple[list[Any], list[int]]:
    """Each top-level value, and the line on which it starts."""
    decoder = json.JSONDecoder()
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
    return values, lines


def _is_by_column(top: Record) -> bool:
    """Whether it is flat columns, as pandas writes them, and not a record for each method."""
    if not all(isinstance(column, list | dict) for column in top.values()):
        return False
    cells = [cell for column in top.values() for cell in (column.values() if isinstance(column, dict) else column)]
    inner_names = {key for column in top.values() if isinstance(column, dict) for key in column}
    return not any(isinstance(cell, list | dict) for cell in cells) and not any(map(is_familiar, inner_names))


def _records(node: Record, above: Record, depth: int) -> Iterator[Record]:
    """The rows in an object. `above` has the keys that lead to it, as 'level 1' and so on, and its parents' texts."""
    nested = {key: value for key, value in node.items() if isinstance(value, dict | list)}
    if not nested or depth > _DEEPEST:
        yield above | node
        return
    plain = {key: value for key, value in node.items() if key not in nested}
    labels = above | {key: value for key, value in plain.items() if not isinstance(value, float)}
    has_scores = any(isinstance(value, float) and is_familiar(key) for key, value in plain.items())
    if folds := _summarised_lists(nested, plain):
        for place, scores in enumerate(zip(*folds.values(), strict=False)):
            yield labels | {"repeat": place} | dict(zip(folds, scores, strict=True))
        return
    members = {} if has_scores else _members(nested)
    for key, member in members.items():
        own = labels | {f"level {depth}": key} if len(members) > 1 or (not plain and depth > 1) else labels
        if isinstance(member, dict):
            yield from _records(member, own, depth + 1)
            continue
        for place, item in enumerate(member):
            yield from _records(item if isinstance(item, dict) else {"value": item}, own | {PLACE: place}, depth + 1)
    if not members:
        yield above | _flat(node, depth)


def _summarised_lists(nested: Record, plain: Record) -> Record:
    """Lists whose mean stands beside them hold resamples. Any other list may be a curve."""
    means = [value for value in plain.values() if isinstance(value, float)]
    lists = {key: own for key, own in nested.items() if isinstance(own, list) and {*map(type, own)} <= {int, float}}
    lists = {key: own for key, own in lists.items() if len(set(own)) > 1 and max(map(abs, own)) < _LARGEST}
    averages = {key: sum(own) / len(own) for key, own in lists.items()}
    found = [key for key, own in averages.items() if any(abs(own - mean) <= _ROUNDING * abs(mean) for mean in means)]
    return {key if len(found) > 1 or names_a_metric(key) else "value": lists[key] for key in found}


def _members(nested: Record) -> Record:
    """Those children that are several of one kind, or that hold such; none if they are parts of one record."""
    shapes = {key: _shape(value) for key, value in nested.items() if _shape(value)}
    alike = {key: nested[key] for key, own in shapes.items() if _has_a_twin(key, own, shapes)}
    if alike and not all(
        isinstance(v, dict) and is_familiar(k) and any(map(statistic_of, v)) for k, v in alike.items()
    ):
        return alike
    holders = [key for key in shapes if _holds_rows(nested[key])]
    if not holders or alike:
        return {}
    largest = max(holders, key=lambda key: len(nested[key]))
    return {largest: nested[largest]}


def _shape(value: Record | list[Any]) -> frozenset[str]:
    """An object's keys, or what a list holds. Empty for a list of texts or of lists."""
    if isinstance(value, dict):
        return frozenset(value)
    kinds = {type(item) for item in value[:100]}
    return frozenset({"[]"}) if kinds == {dict} or (float in kinds and str not in kinds) else frozenset()


def _has_a_twin(key: str, own: frozenset[str], shapes: dict[str, frozenset[str]]) -> bool:
    return any(other != key and 2 * len(own & shape) >= min(len(own), len(shape)) for other, shape in shapes.items())


def _holds_rows(value: Record | list[Any]) -> bool:
    if isinstance(value, list):
        return isinstance(value[0], dict) or len(value) > 1
    return all(isinstance(child, dict | list) for child in value.values())


def _flat(record: Record, depth: int) -> Record:
    """{"metrics": {"mcc": 0.7}} gives the column 'metrics.mcc'."""
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict) and depth <= _DEEPEST:
            flat |= {f"{key}.{inner}": cell for inner, cell in _flat(value, depth + 1).items()}
        else:
            flat[key] = value
    return flat
