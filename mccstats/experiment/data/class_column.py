"""Which column holds the class, and its labels."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Ints
from mccstats.display.words import listing
from mccstats.files import command_line
from mccstats.limits import MAX_CLASSES
from mccstats.metrics.catalog import words_of
from mccstats.sheets.cells import class_label, read_labels
from mccstats.sheets.headings import squash
from mccstats.sheets.numbers import is_missing
from mccstats.sheets.sheet import Sheet, clean_text, distinct_cells

_TARGETS = ["class", "target", "label", "y", "outcome", "classlabel"]
_FEW_CLASSES = 10
_WHOLE = re.compile(r"[+-]?[0-9]{1,18}")
_BOOLEANS = {"false": False, "true": True}


@dataclass(frozen=True)
class ClassColumn:
    """The class column. It is `guessed` where nothing but its place says that it holds the class."""

    name: str
    guessed: bool


def target_place(header: Sequence[str], wanted: str | None) -> int:
    """Find the class column's place: the first name in `wanted`, or without that a usual name, and else the last."""
    names = [squash(name) for name in header]
    known = map(squash, [wanted, *wanted.split(",")]) if wanted else _TARGETS
    return next((names.index(name) for name in known if name in names), len(names) - 1)


def filled_columns(sheet: Sheet) -> list[str]:
    """The columns that hold any value."""
    return [column for column in sheet.columns if _is_filled(sheet, column)]


def _is_filled(sheet: Sheet, column: str) -> bool:
    cells = sheet.cells[column]
    if pd.api.types.is_numeric_dtype(cells):
        return bool(cells.notna().any())
    declared = set(sheet.nominal.get(column, ())) - {"?"}
    return any(text in declared or not is_missing(text) for text in map(clean_text, cells.dropna()))


def find_class(sheet: Sheet, target: str | None) -> ClassColumn:
    if not target and sheet.output:
        return ClassColumn(sheet.output, False)
    columns = sheet.columns if target else filled_columns(sheet) or sheet.columns
    column = columns[target_place(columns, target)]
    if not target:
        return ClassColumn(column, not _sounds_like_class(column))
    if target in sheet.columns or squash(column) not in map(squash, target.split(",")):
        column = sheet.find(target, "--target")
    return ClassColumn(column, False)


def _sounds_like_class(column: str) -> bool:
    return squash(column) in _TARGETS or (len(words := words_of(column)) > 1 and bool({*words} & {*_TARGETS} - {"y"}))


def unless_declared(sheet: Sheet, column: str, tidy: Callable[[str], str]) -> Callable[[str], str]:
    """Wrap `tidy`, which blanks missing values, so that it keeps those that the file declares, such as 'none'."""
    declared = set(sheet.nominal.get(column, ())) - {"?"}
    return lambda text: tidy(text) or (text if text in declared else "")


def read_classes(sheet: Sheet, column: ClassColumn) -> tuple[list[str], Ints]:
    """The sorted classes, and each row's place among them."""
    labels = read_labels(sheet, [column.name], unless_declared(sheet, column.name, class_label))
    classes, y = list(labels.categories), labels.codes.astype(np.intp)
    guess = " The class is only a guess, as this is the last column; --target names another." * column.guessed
    if (blank := y < 0).any():
        raise sheet.refuse(f"the class is missing. Fill it in, or delete the row.{guess}", column.name, blank)
    if len(classes) > MAX_CLASSES or (len(classes) > _FEW_CLASSES and 2 * len(classes) > y.size):
        problem = f"{len(classes):,} different values are not classes. Name the class with --target."
        raise sheet.refuse(problem, column.name)
    if len(classes) < 2:
        raise sheet.refuse(f"every row has the class '{classes[0]}'. Name the class column with --target.", column.name)
    if (counts := np.bincount(y)).min() < 2:
        problem = f"class '{classes[counts.argmin()]}' has only this row, and cannot be both learnt and tested."
        raise sheet.refuse(f"{problem} Mend or delete it.{guess}", column.name, y == counts.argmin())
    return classes, y


def read_test_classes(test: Sheet, column: str, classes: list[str]) -> Ints:
    """Each test row's place among the classes of the training rows."""
    labels = read_labels(test, [column], lambda text: text if text in classes else class_label(text))
    if (blank := labels.codes < 0).any():
        raise test.refuse("the class is missing. Fill it in, or delete the row.", column, blank)
    y: Ints = pd.Index(classes).get_indexer(labels.categories)[labels.codes]
    if (unknown := y < 0).any():
        problem = f"'{labels[int(unknown.argmax())]}' is none of the training rows' classes, {listing(classes)}."
        raise test.refuse(f"{problem} Spell both alike, or delete the row.", column, unknown)
    if len(labels.categories) < 2:
        raise test.refuse(f"every row has the class '{labels[0]}'. A test set needs two classes or more.", column)
    return y


def refuse_doubtful(sheet: Sheet, column: ClassColumn, features: Sequence[str]) -> None:
    """Stop if the last column was taken as the class, but another fits as well.

    That is a feature with a name such as 'risk_class', or a first column that is one of few with just two values.
    """
    if not column.guessed or sheet.nominal:  # ARFF puts the class last
        return
    n_values = {name: len(distinct_cells(sheet.cells[name])[1]) for name in [*features, column.name]}
    rivals = [name for name in features if _sounds_like_class(name) and 2 <= n_values[name] <= _FEW_CLASSES]
    two_valued = [name for name in features if n_values[name] == 2]
    first_stands_out = two_valued[:1] == features[:1] and 2 * len(two_valued) <= len(features) + 1
    if two_valued and first_stands_out and n_values[column.name] > 2:
        rivals.append(features[0])
    if rivals:
        raise sheet.refuse(
            f"no column is named 'class', and the last one, '{column.name}', is a doubtful guess: the class may as "
            f"well be '{rivals[0]}'. Say which, with {command_line('--target', rivals[0])} or "
            f"{command_line('--target', column.name)}."
        )


def own_labels(cells: "pd.Series[Any]", classes: list[str], y: Ints, *, typed: bool) -> np.ndarray:
    """Give the classes as the user's own values, such as 0 and 1.

    A file has only text, which is read as pandas would read it.
    """
    given = np.array(cells.iloc[np.unique(y, return_index=True)[1]].tolist())
    if typed:
        usable = given.dtype.kind in "biu" or (given.dtype.kind == "f" and not (given % 1).any())
        return given if usable or (given.dtype.kind == "U" and len(set(given)) == len(classes)) else np.array(classes)
    if all(map(_WHOLE.fullmatch, classes)) and len(set(map(int, classes))) == len(classes):
        return np.array(list(map(int, classes)))
    if sorted(map(str.casefold, classes)) == list(_BOOLEANS):
        return np.array([_BOOLEANS[label.casefold()] for label in classes])
    return np.array(classes)
