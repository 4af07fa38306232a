"""Which columns hold scores, and which only number, describe or set up the rows."""

import re
from functools import lru_cache
from itertools import filterfalse

import numpy as np
import pandas as pd

from mccstats.arrays import Floats
from mccstats.metrics.catalog import known_metric, names_a_metric, words_of
from mccstats.reading.roles.familiar_names import HEADING_WORDS, is_like_a_method, is_moment_or_code
from mccstats.reading.roles.keys import is_unique, labels_of
from mccstats.reading.roles.lines.settings import CHANCE_LEVELS
from mccstats.reading.roles.model import CONDITION
from mccstats.reading.roles.names import describes_dataset, is_generic, is_setting, stem_of, summary_kind
from mccstats.reading.roles.view import View
from mccstats.results import KEYS
from mccstats.sheets.cells import is_text, read_numbers
from mccstats.sheets.headings import RUN_COUNTS, is_spread, squash, statistic_of
from mccstats.sheets.numbers import is_missing, looks_like_a_score, looks_numeric
from mccstats.sheets.sheet import Sheet, clean_text

ROW_NUMBERS = {"", "id", "no", "nr", "index"}
_COMPANIONS = {"rank", "se", "sem", "ci", "p", "n", "var", "stderr"}
_PARAMETER = re.compile(r"(?:params?|config|hparams?)[._/]", re.IGNORECASE)
_FEW, _SAMPLE = 20, 2_000  # rows


def number_columns(view: View) -> list[str]:
    """The columns that are meant to hold numbers, whatever these are."""
    sheet = view.sheet
    return [c for c in view.others if _holds_numbers(sheet, c) or _meant_as_scores(sheet, c)]


def _holds_numbers(sheet: Sheet, column: str) -> bool:
    """Whole numbers among other texts, as in '2020' and '2021-22', are names. So are numbers beside 'Avg.'."""
    cells = sheet.cells[column]
    if is_text(sheet, column):
        return False
    return pd.api.types.is_numeric_dtype(cells) or _are_numbers(tuple(map(str, cells.head(_SAMPLE).dropna().tolist())))


@lru_cache(maxsize=2**8)  # several steps ask about the same columns
def _are_numbers(cells: tuple[str, ...]) -> bool:
    texts = list(filterfalse(is_missing, map(clean_text, cells)))
    words = list(filterfalse(looks_numeric, texts))
    if 2 * len(words) > len(texts) or any(statistic_of(word) == "mean" for word in words):
        return False
    return not words or any(map(looks_like_a_score, texts))


def _meant_as_scores(sheet: Sheet, column: str) -> bool:
    """Cells that start with a decimal and cannot be read are to be refused, not passed over as text."""
    if is_setting(column) or summary_kind(column) or any(map(statistic_of, map(str, sheet.cells[column].head(100)))):
        return False
    return bool(sheet.cells[column].head(100).astype(str).str.match(r"[^\w\[({]*\d+\.\d+(?! ?[.\w])").mean() > 0.5)


def score_columns(view: View) -> tuple[list[str], dict[str, str]]:
    """The columns of scores, and for each the column with its SD, if it has one."""
    numeric = [c for c in number_columns(view) if not _is_named_as_a_label(c)]
    by_stem = {" ".join(stem_of(c)): c for c in numeric if not is_spread(c)}
    spreads = {by_stem[stem]: c for c in numeric if is_spread(c) and (stem := " ".join(stem_of(c))) in by_stem}
    numeric = [c for c in numeric if c not in spreads.values() and not _is_companion(c, by_stem)]
    sample = view.sheet.rows(np.arange(len(view.sheet.cells)) % (1 + len(view.sheet.cells) // _SAMPLE) == 0)
    values = {c: read_numbers(sample, [c]).values for c in numeric}
    values = {c: own[~np.isnan(own)] for c, own in values.items()}
    measured = [own for c, own in values.items() if (own % 1).any() and not summary_kind(c) and not is_setting(c)]
    top = float(np.median([np.median(own) for own in measured])) if measured else None
    in_a_key = not _has_whole_key(view)
    set_up = {c for c, own in values.items() if not _has_signs(sample, c) and _is_set(c, own, top, in_a_key=in_a_key)}
    if len(values) == 2 and len(measured) == 1 and all(map(_may_be_percentages, values.values())):
        set_up = set()
    if in_a_key and len(values) > 1 and _is_balanced(values[leading := next(iter(values))]):
        set_up.add(leading)
    return [column for column in values if column not in set_up], spreads


def _is_balanced(values: Floats) -> bool:
    """Whether several values each occur equally often, and more than once, as a condition's do."""
    counts = np.unique(values, return_counts=True)[1]
    return bool(counts.size > 1 and counts.min() == counts.max() > 1)


def _has_whole_key(view: View) -> bool:
    """Whether the columns with a role, or a first column of names, already tell the rows apart."""
    sheet, first = view.sheet, view.sheet.columns[0]
    keys = [[column for role in (*KEYS, CONDITION) for column in view.roles.get(role, [])]]
    if is_text(sheet, first) and not is_moment_or_code(clean_text(sheet.cells[first].iloc[0])):
        keys.append([first])
    return any(is_unique([labels_of(sheet, column) for column in key]) for key in keys if key)


def _may_be_percentages(values: Floats) -> bool:
    """One method's beside another's fractions are for the checks to report."""
    return bool((values <= 100).all() and np.unique(values).size == values.size and not _counts_up(values))


def _has_signs(sheet: Sheet, column: str) -> bool:
    """No count or setting has a ± or a percent sign."""
    cells = sheet.cells[column].head(_FEW)
    return not pd.api.types.is_numeric_dtype(cells) and any(re.search("[±%]", str(cell)) for cell in cells)


def _is_named_as_a_label(column: str) -> bool:
    is_a_size = describes_dataset(column) and not is_like_a_method(column)  # 'Majority' may be either
    is_a_condition = squash(column) in HEADING_WORDS["condition"]
    return squash(column) in ROW_NUMBERS or is_a_size or is_a_condition or bool(_PARAMETER.match(column))


def _is_companion(column: str, by_stem: dict[str, str]) -> bool:
    """'SVM rank' or 'SVM_se', beside 'SVM'."""
    words = words_of(column)
    return len(words) > 1 and words[-1] in _COMPANIONS and " ".join(words[:-1]) in by_stem


def _is_set(column: str, values: Floats, typical: float | None, *, in_a_key: bool) -> bool:
    """Whether the values are surely counts, codes or settings, beside scores of the `typical` size.

    Whole numbers are far likelier to be where they may be needed `in_a_key`. What is less sure is asked about later.
    """
    if not values.size or summary_kind(column) or is_generic(column) or known_metric(column):
        return False
    whole, distinct = not (values % 1).any(), np.unique(values)
    numbers_the_rows = _counts_up(values) and (in_a_key or distinct.size == values.size)
    if whole and (squash(column) in RUN_COUNTS or numbers_the_rows):
        return True
    if typical is None or (is_like_a_method(column) and not in_a_key):
        return False
    highest, few = 1 if typical <= 1 else 100, 2 * distinct.size <= values.size
    if is_setting(column) and not names_a_metric(column) and not is_like_a_method(column):
        return (few and in_a_key) or not typical / 2 <= np.median(values) <= highest
    if in_a_key:
        unlike_scores = values.max() > highest >= typical or (few and not np.isin(distinct, CHANCE_LEVELS).all())
        return whole and bool(unlike_scores)
    return whole and bool(values.max() > 1 >= typical)


def _counts_up(values: Floats) -> bool:
    """0, 1, 2, … or 1, 2, 3, …, once or repeatedly."""
    distinct = np.unique(values)
    return values.size > 3 and distinct.size > 1 and distinct[0] in (0, 1) and bool((np.diff(distinct) == 1).all())
