"""The long layout: a row for each method and resample, and a column for each metric."""

import numpy as np
import pandas as pd

from mccstats.display.words import listing
from mccstats.metrics.catalog import describe_metric, known_metric, match_metric, names_a_metric
from mccstats.results.key_columns import read_keys
from mccstats.results.layouts.by_metric import copied_from
from mccstats.results.layouts.view import View, failure_column, without_summaries
from mccstats.results.model import sd_column
from mccstats.results.names import is_generic, is_setting, method_in, metric_in, stem_of
from mccstats.results.options import ReadOptions
from mccstats.results.sheet_results import Part, describe_roles, quoted
from mccstats.tabular.cells import Numbers, constant, is_text, mostly_numbers, read_numbers
from mccstats.tabular.headings import is_spread
from mccstats.tabular.sheet import Sheet


def read_long(view: View, options: ReadOptions) -> Part:
    asked = match_metric(options.metric, view.others) if options.metric else None
    candidates = [c for c in view.others if c == asked or _may_be_metric(view.sheet, c)]
    view = without_summaries(view, candidates)
    sheet = view.sheet
    keys = read_keys(sheet, view.roles)
    found = describe_roles(view.roles)
    if "method" not in keys:
        keys["method"] = constant(method_in(sheet.stem), len(sheet.cells))
        found = ", ".join(filter(None, ["method from the file's name" if sheet.stem else "", found]))
    scores = _scores(sheet, candidates, asked, keys)
    mixed = _mixed(sheet, scores, asked)
    scores = {c: numbers for c, numbers in scores.items() if c not in mixed}
    columns = {metric: numbers.values for metric, numbers in scores.items()}
    spreads = {m: c for c in view.others if is_spread(c) for m in scores if _spread_of(c, m, scores)}
    for metric, numbers in scores.items():
        sds = read_numbers(sheet, [spreads[metric]]).values if metric in spreads else numbers.sds
        if sds is not None:
            columns[sd_column(metric)] = sds
    layout = f"Long table: {'; '.join(filter(None, [found, f'scores from {quoted(list(scores))}']))}."
    notes = [*view.notes, layout, *filter(None, mixed.values()), *view.unused_note([*scores, *spreads.values()])]
    failed = failure_column(keys, [sheet.failures[c] for c in scores if c in sheet.failures])
    frame = pd.DataFrame(keys | columns | failed, index=sheet.cells.index, copy=False)
    part = Part(sheet, frame, list(scores), notes, view.warnings)
    main = [c for c in scores if describe_metric(c).kind == "quality" and "train" not in c.casefold()]
    if len(main) == 1 and is_generic(main[0]):
        hint = metric_in(sheet.stem) if len(scores) == 1 else None
        return part.renaming(main[0], hint or main[0], unnamed=True)
    return part


def _may_be_metric(sheet: Sheet, column: str) -> bool:
    if is_spread(column) or (is_setting(column) and not is_generic(column)):
        return False
    metric = known_metric(column)
    # 'error' may hold messages and 'time' dates, but text under 'mcc' is a fault to report.
    return bool(metric and metric.higher_is_better) or not is_text(sheet, column)


def _scores(
    sheet: Sheet, candidates: list[str], asked: str | None, keys: dict[str, pd.Categorical]
) -> dict[str, Numbers]:
    """The columns named like a metric, and those others that behave like one."""
    sure = [c for c in candidates if c == asked or is_generic(c) or names_a_metric(c)]
    scores = {c: read_numbers(sheet, [c]) for c in sure}
    unsure = {c: read_numbers(sheet, [c]) for c in candidates if c not in sure and mostly_numbers(sheet, c)}
    measured = {c: numbers for c, numbers in unsure.items() if not _looks_set(numbers, keys)}
    scores |= measured if scores or measured else unsure
    filled = [c for c in scores if not np.isnan(scores[c].values).all()]
    scores = {c: scores[c] for c in sorted(filled or scores.keys() & sheet.failures)}
    if not scores:
        raise sheet.refuse(
            f"no column holds scores; the columns are {quoted(sheet.columns)}. "
            "Add one such as 'mcc', or name it with --metric."
        )
    return scores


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


def _mixed(sheet: Sheet, scores: dict[str, Numbers], asked: str | None) -> dict[str, str]:
    """Columns such as 'result' that only repeat named metrics, with a note for those that mix several."""
    named = {c: numbers.values for c, numbers in scores.items() if not is_generic(c)}
    copies = {}
    for column in sorted(scores.keys() - named.keys()):
        sources = sorted(copied_from(scores[column].values, named))
        mix = f"'{column}' mixes {listing(sources)}" if len(sources) > 1 else ""
        if mix and column == asked:
            raise sheet.refuse(f"{mix}, which cannot be averaged. Choose one, as in --metric {sources[0]}.")
        if sources and column != asked:
            copies[column] = mix and f"{mix}, so it is not used."
    return copies


def _spread_of(column: str, metric: str, scores: dict[str, Numbers]) -> bool:
    return stem_of(column) == stem_of(metric) or (not stem_of(column) and len(scores) == 1)
