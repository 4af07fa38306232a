"""A part without the lines that are no results, and with what a paper prints about its scores set aside."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from mccstats.arrays import Bools
from mccstats.metrics.catalog import describe_metric
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.options import ReadOptions, split_names
from mccstats.reading.roles.lines.settings import find_settings
from mccstats.reading.roles.lines.summaries import MOST_FOOTERS, are_gains_beside, find_summaries
from mccstats.reading.roles.lines.table import Lines, lines_of
from mccstats.reading.roles.names import plainest, summary_kind
from mccstats.reading.roles.sheet_results import AS_PRINTED, OTHER_BRACKETS, Part, quoted
from mccstats.results import Stated, repeated_keys, sd_column
from mccstats.sheets.cells import categorical, rows_labelled
from mccstats.sheets.sheet import clean_text

KEEP_ALL = ""  # among the names to exclude, it says that no other line is in doubt
_MOST_ROWS = 100_000  # beyond which only a summary's name leads to a look at the values
_OF_BRACKETS = re.compile(r"parenthes|bracket|\([^()]*\b(?:p-values?|time|ranks?|gains?)\b[^()]*\)", re.IGNORECASE)
_OF_SPREADS = re.compile(r"deviation|variance|error|interval|\b(?:std?|sd|se|stdev|ci)\b", re.IGNORECASE)


def without_non_results(parts: list[Part], options: ReadOptions) -> list[Part]:
    """The parts of one sheet, a metric to each. A line that is set apart in most of them is set apart in all."""
    parts = [part if _is_of_fits(part) else with_one_spelling(part) for part in parts]
    kept = [_with_results_alone(part, options) for part in parts]
    for role in ("method", "dataset"):
        before, after = (
            Counter(name for part in own for name in part.frame[role].cat.categories) for own in (parts, kept)
        )
        outvoted = {name for name, count in after.items() if 2 * count < before[name]}
        kept = [_without(part, role, outvoted) for part in kept]
    return [part for part in kept if len(part.frame)] or kept


def _without(part: Part, role: str, names: set[str]) -> Part:
    if not names:
        return part
    return replace(part, frame=without_rows(part.frame, rows_labelled(part.frame[role].array, names.__contains__)))


def _with_results_alone(part: Part, options: ReadOptions) -> Part:
    if _may_have_other_lines(part):
        for role in ("method", "dataset"):
            part = _without_other_lines(part, role, options)
        part = _without_gains_as_sds(part)
    printed = [metric for metric in part.metrics if metric + AS_PRINTED in part.frame]
    bold = frozenset(
        (metric, dataset, method)
        for metric in printed
        for dataset, method, text in part.frame[["dataset", "method", metric + AS_PRINTED]].itertuples(index=False)
        if str(text).startswith("**")
    )
    return replace(part, frame=part.frame.drop(columns=[metric + AS_PRINTED for metric in printed]), bold=bold)


def _is_of_fits(part: Part) -> bool:
    """Each row that has a split's size and number is one fit, under whatever name."""
    return "n_train" in part.frame and "fold" in part.frame


def _may_have_other_lines(part: Part) -> bool:
    """A table with the same resamples throughout needs a name to go by."""
    frame = part.frame
    if _is_of_fits(part):
        return False
    datasets, methods = (frame[role].cat.categories for role in ("dataset", "method"))
    cells = len(datasets) * len(methods)
    if cells > 10 * _MOST_ROWS:
        return False
    evenly_resampled = len(frame) > cells and not len(frame) % cells
    small = len(frame) <= _MOST_ROWS and (part.from_headings or not evenly_resampled)
    return small or any(map(summary_kind, [*datasets, *methods]))


def _main_metric(part: Part) -> str:
    return min(part.metrics, key=lambda name: (describe_metric(name).kind == "time", -part.frame[name].count()))


def _without_other_lines(part: Part, role: str, options: ReadOptions) -> Part:
    keyword = "exclude" if role == "method" else "exclude_datasets"
    names = part.frame[role].cat.categories
    excluded = {name.casefold() for name in split_names(getattr(options, keyword), names)}
    included = {name.casefold() for name in split_names(options.include, names) if role == "method"}
    frame = part.frame[~rows_labelled(part.frame[role].array, lambda name: name.casefold() in excluded)]
    if len(names) < 2 or frame.empty:
        return part
    keeps_all = KEEP_ALL in excluded or bool(included)
    lines = lines_of(_without_named_summaries(frame, role), _main_metric(part), role)
    summaries = find_summaries(lines, any_numbers=part.from_headings, by_name_only=keeps_all)
    body = ~np.isin(np.arange(len(lines.names)), [*summaries.kinds, *summaries.doubtful])
    doubtful = sorted([*summaries.doubtful, *(find_settings(lines, body) if part.from_headings else [])])
    if doubtful and not keeps_all:
        raise _doubt(part, lines, doubtful, keyword)
    if not summaries.kinds:
        return part
    kinds = {lines.names[line]: kind for line, kind in sorted(summaries.kinds.items())}
    apart = rows_labelled(part.frame[role].array, kinds.__contains__)
    stated = [*part.stated, *_stated(part, apart, role, kinds)]
    note = f"Not counted as {role}s: {quoted(list(kinds))}."
    return replace(part, frame=without_rows(part.frame, apart), stated=stated, notes=[*part.notes, note])


def _without_named_summaries(frame: pd.DataFrame, role: str) -> pd.DataFrame:
    """Methods are judged first, and on the datasets whose names raise no doubt."""
    named = rows_labelled(frame["dataset"].array, lambda name: summary_kind(name.split(" / ")[-1]))
    return frame[~named] if role == "method" and not named.all() else frame


def _doubt(part: Part, lines: Lines, doubtful: list[int], keyword: str) -> UnclearError:
    names = [lines.names[line] for line in doubtful]
    what = "a setting, a size or a summary" if len(names) == 1 else "settings, sizes or summaries"
    problem = f"{quoted(names)} may be {what}, and no {lines.role}{'s' * (len(names) > 1)}."
    ways = [Way({keyword: names}, points=1), Way({keyword: [KEEP_ALL]})]
    block = lines.names[doubtful[0] :]
    if len(names) < len(block) <= max(2 * len(names) - 1, MOST_FOOTERS) and doubtful[0]:  # they may close the table
        ways.append(Way({keyword: block}, points=0.5))
    ways += [Way({keyword: [name, KEEP_ALL]}, points=-1) for name in names if len(names) == 2]
    return UnclearError(problem, ways, place=[part.sheet.name])


def without_rows(frame: pd.DataFrame, apart: Bools) -> pd.DataFrame:
    frame = frame[~apart].copy(deep=False)
    for column in frame.select_dtypes("category"):
        frame[column] = frame[column].cat.remove_unused_categories()
    return frame


def _stated(part: Part, apart: Bools, role: str, kinds: dict[str, str]) -> list[Stated]:
    """What the lines that are set apart say of each method, or of the gain on each dataset."""
    stated = []
    rows = part.frame[apart]
    for metric in part.metrics if not {"repeat", "fold"} & set(rows) else ():
        texts = rows.get(metric + AS_PRINTED, pd.Series("", index=rows.index))
        own = metric if len(part.metrics) > 1 else ""
        for dataset, method, value, cell in zip(rows["dataset"], rows["method"], rows[metric], texts, strict=True):
            text = clean_text(cell).replace("**", "")
            if role == "dataset" and not np.isnan(value):
                stated.append(Stated(kinds[dataset], dataset, method, value, text, own))
            elif role == "method" and kinds[method] == "gain" and not np.isnan(value):
                stated.append(Stated("gain", method, "", value, text, own, dataset))
    return stated


def _without_gains_as_sds(part: Part) -> Part:
    columns = [sd_column(metric) for metric in part.metrics if sd_column(metric) in part.frame]
    if not columns:
        return part
    if not _caption_explains_brackets(part):
        columns = [
            c for c in columns if are_gains_beside(lines_of(part.frame, c.removesuffix(sd_column("")), "method"))
        ]
    return replace(part, frame=part.frame.drop(columns=columns), notes=[*part.notes, *[OTHER_BRACKETS] * bool(columns)])


def _caption_explains_brackets(part: Part) -> bool:
    """Whether it says what they hold, and speaks of no spread."""
    caption, typed = part.sheet.caption, part.frame.filter(like=AS_PRINTED).to_numpy().flat
    explains = part.sheet.printed and _OF_BRACKETS.search(caption) and not _OF_SPREADS.search(caption)
    return bool(explains) and not any("±" in str(text) for text in typed)


def with_one_spelling(part: Part) -> Part:
    """Two spellings are one name unless both have a score in the same place. The commoner one stays."""
    for role in ("dataset", "method"):
        labels = part.frame[role].cat
        names, codes = list(labels.categories), labels.codes.to_numpy()
        if len(set(map(plainest, names))) == len(names):
            continue
        usual = {plainest(names[code]): names[code] for code in np.argsort(np.bincount(codes), kind="stable")}
        frame = part.frame.assign(**{role: categorical(codes, [usual[plainest(name)] for name in names])})
        if repeated_keys(frame) is None:
            others = [name for name in names if name not in usual.values()]
            part = replace(part, frame=frame, notes=[*part.notes, f"Taken as other spellings: {quoted(others)}."])
    return part
