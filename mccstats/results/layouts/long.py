"""The long layout: a row for each method and resample, and a column for each metric."""

import numpy as np
import pandas as pd

from mccstats.display.words import count, listing
from mccstats.metrics.catalog import known_metric, match_metric, names_a_metric
from mccstats.results.cells import Numbers, constant, is_text, mostly_numbers, read_labels, read_numbers, rows_labelled
from mccstats.results.model import KEYS, sd_column
from mccstats.results.names import is_setting, is_spread, is_unnamed, role_of, squash, stem_of, summary_kind
from mccstats.results.options import ReadOptions
from mccstats.results.part import Part, describe_roles, quoted, read_keys
from mccstats.results.roles import Roles
from mccstats.results.sheet import Sheet

_GENERIC = {"score", "scores", "value", "result", "mean", "performance", "testscore", "meanscore", "avg", "average"}


def is_generic(column: str) -> bool:
    """'score', 'value' and the like: a metric, but not which one."""
    return squash(column) in _GENERIC


def other_columns(sheet: Sheet, roles: Roles) -> list[str]:
    """The columns that have no role, and no name that belongs to one."""
    taken = {column for columns in roles.values() for column in columns}
    return [c for c in sheet.columns if c not in taken and not role_of(c) and not is_unnamed(c)]


def read_long(sheet: Sheet, roles: Roles, options: ReadOptions) -> Part:
    others = other_columns(sheet, roles)
    asked = match_metric(options.metric, others) if options.metric else None
    candidates = [c for c in others if c == asked or _may_be_metric(sheet, c)]
    sheet, notes = _without_summaries(sheet, roles, candidates)
    keys = read_keys(sheet, roles)
    keys.setdefault("method", constant(sheet.stem or "method", len(sheet.cells)))
    sure = [c for c in candidates if c == asked or is_generic(c) or names_a_metric(c)]
    scores = {c: read_numbers(sheet, [c]) for c in sure}
    unsure = {c: read_numbers(sheet, [c]) for c in candidates if c not in sure and mostly_numbers(sheet, c)}
    measured = {c: numbers for c, numbers in unsure.items() if not _looks_set(numbers, keys)}
    scores |= measured if scores or measured else unsure
    scores = {c: scores[c] for c in sorted(scores) if not np.isnan(scores[c].values).all()}
    if not scores:
        raise sheet.refuse(
            f"no column holds scores; the columns are {quoted(sheet.columns)}. "
            "Add one such as 'mcc', or name it with --metric."
        )
    columns = {metric: numbers.values for metric, numbers in scores.items()}
    spreads = {metric: c for metric in scores for c in others if is_spread(c) and _spread_of(c, metric, scores)}
    for metric, numbers in scores.items():
        sds = read_numbers(sheet, [spreads[metric]]).values if metric in spreads else numbers.sds
        if sds is not None:
            columns[sd_column(metric)] = sds
    used = {*scores, *spreads.values(), *(c for named in roles.values() for c in named)}
    unused = sorted(c for c in sheet.columns if c not in used and not is_unnamed(c))
    found = "; ".join(filter(None, [describe_roles(roles), f"scores from {quoted(list(scores))}"]))
    notes = [f"Long table: {found}.", *notes, *([f"Columns not used: {quoted(unused)}."] if unused else [])]
    frame = pd.DataFrame(keys | columns, index=sheet.cells.index, copy=False)
    return Part(sheet, frame, list(scores), notes, metric_unnamed=len(scores) == 1 and is_generic(next(iter(scores))))


def _may_be_metric(sheet: Sheet, column: str) -> bool:
    if is_spread(column) or is_setting(column) or squash(column) in ("tp", "fp", "fn", "tn", "confusion"):
        return False
    metric = known_metric(column)
    # 'error' may hold messages and 'time' dates, but text under 'mcc' is a fault to report.
    return bool(metric and metric.higher_is_better) or not is_text(sheet, column)


def _looks_set(numbers: Numbers, keys: dict[str, pd.Categorical]) -> bool:
    """Whole numbers, or one value for each method or dataset, suggest a setting and not a measurement."""
    values = numbers.values[:100_000]
    if (np.nan_to_num(values) % 1 == 0).all():
        return True
    for key in ("method", "dataset"):
        grouped = pd.Series(values).groupby(keys[key].codes[: values.size])
        if grouped.count().max() > 1 and grouped.nunique().max() <= 1:
            return True
    return False


def _spread_of(column: str, metric: str, scores: dict[str, Numbers]) -> bool:
    return stem_of(column) == stem_of(metric) or (not stem_of(column) and len(scores) == 1)


def _without_summaries(sheet: Sheet, roles: Roles, scores: list[str]) -> tuple[Sheet, list[str]]:
    """Leave out rows such as 'Mean', and remarks: rows that have neither a whole key nor a score."""
    summary, keyless = np.zeros((2, len(sheet.cells)), dtype=bool)
    names: set[str] = set()
    for role in roles.keys() & KEYS:
        labels = read_labels(sheet, roles[role])
        keyless |= labels.codes < 0 if len(labels.categories) else False
        found = {label for label in labels.categories[:1000] if role != "method" and summary_kind(label)}
        if found and len(found) < len(labels.categories):
            summary |= rows_labelled(labels, found.__contains__)
            names |= found
    remark = keyless & ~summary
    remark[remark] = sheet.cells.loc[remark, scores].isna().all(axis="columns")
    notes = [f"Summary rows not used: {quoted(sorted(names))}."] if names else []
    if remark.any():
        rows = sheet.cells.index[remark]
        notes.append(f"Not used, for want of a key and a score: {count(len(rows), 'row')} ({listing(rows)}).")
    return sheet.rows(~(summary | remark)), notes
