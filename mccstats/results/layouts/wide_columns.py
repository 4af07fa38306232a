"""Which columns of a wide table hold scores, and which only describe or summarise them."""

from collections.abc import Callable

import numpy as np

from mccstats.arrays import Floats
from mccstats.metrics.catalog import words_of
from mccstats.results.layouts.view import View
from mccstats.results.names import describes_dataset, stem_of, summary_kind
from mccstats.tabular.cells import is_text, read_numbers
from mccstats.tabular.headings import RUN_COUNTS, is_spread, squash
from mccstats.tabular.sheet import Sheet

ROW_NUMBERS = {"", "id", "no", "nr", "index"}
_COMPANIONS = {"rank", "se", "sem", "ci", "p", "n", "var", "stderr"}
# Also the names of rules for combining classifiers, so the numbers decide.
_ROW_SUMMARIES: dict[str, Callable[..., Floats]] = {
    "mean": np.mean,
    "average": np.mean,
    "avg": np.mean,
    "median": np.median,
    "max": np.max,
    "min": np.min,
    "sum": np.sum,
    "best": np.max,
}


def score_columns(view: View) -> tuple[list[str], dict[str, str]]:
    """The columns of scores, and for each the column with its SD, if it has one."""
    sheet = view.sheet
    named = [c for c in view.others if squash(c) not in ROW_NUMBERS and not describes_dataset(c)]
    numeric = [c for c in named if not is_text(sheet, c) or _meant_as_scores(sheet, c)]
    by_stem = {" ".join(stem_of(c)): c for c in numeric if not is_spread(c)}
    spreads = {by_stem[stem]: c for c in numeric if is_spread(c) and (stem := " ".join(stem_of(c))) in by_stem}
    numeric = [c for c in numeric if c not in spreads.values() and not _is_companion(c, by_stem)]
    values = {c: read_numbers(sheet, [c]).values for c in numeric if not summary_kind(c)}
    values = {c: v for c, v in values.items() if squash(c) not in RUN_COUNTS or (np.nan_to_num(v) % 1).any()}
    fractions = [c for c, column in values.items() if (np.nan_to_num(column) % 1).any() and np.nanmax(column) <= 1]
    if len(fractions) > 1:  # beside those, whole numbers above 1 count something and score nothing
        values = {c: v for c, v in values.items() if (np.nan_to_num(v) % 1).any() or not (v > 1).any()}
    rules = [
        c for c in numeric if "method" not in view.roles and values and _is_a_method(sheet, c, list(values.values()))
    ]
    return [c for c in numeric if c in values or c in rules], spreads


def _meant_as_scores(sheet: Sheet, column: str) -> bool:
    """Cells that start with a decimal and cannot be read are to be refused, not passed over as text."""
    return bool(sheet.cells[column].head(100).astype(str).str.match(r"\W*\d+\.\d+(?![.\w])").mean() > 0.5)


def _is_companion(column: str, by_stem: dict[str, str]) -> bool:
    """'SVM rank' or 'SVM_se', beside 'SVM'."""
    words = words_of(column)
    return len(words) > 1 and words[-1] in _COMPANIONS and " ".join(words[:-1]) in by_stem


def _is_a_method(sheet: Sheet, column: str, scores: list[Floats]) -> bool:
    """Whether a column such as 'Average' is, on most rows, not that summary of the others."""
    if squash(column) not in _ROW_SUMMARIES:
        return False
    stated, table = read_numbers(sheet, [column]).values, np.array(scores)
    summaries = [_ROW_SUMMARIES[squash(column)]] + [np.min] * (squash(column) == "best")
    matches = [np.isclose(stated, summary(table, axis=0), rtol=0.01, atol=0.01) for summary in summaries]
    comparable = ~np.isnan(stated + table.sum(axis=0))
    return bool(2 * max(match.sum() for match in matches) < comparable.sum())
