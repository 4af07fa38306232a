"""Which columns say what a row is about, and which rows the user wants."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np

from mccstats.display.words import choices
from mccstats.metrics.catalog import names_a_metric
from mccstats.reading.options import ReadOptions, as_assignments, split_names
from mccstats.reading.roles.familiar_names import is_like_a_method, is_moment_or_code, is_partition, share_of
from mccstats.reading.roles.model import CONDITION
from mccstats.reading.roles.names import is_generic
from mccstats.results import ANNOTATIONS, FACTS, KEYS
from mccstats.sheets.cells import is_text, read_labels, resample_label, rows_labelled
from mccstats.sheets.headings import SPELLINGS, role_of, squash
from mccstats.sheets.sheet import Sheet, clean_text, distinct_cells
from mccstats.sheets.subject_names import is_subject_id

Roles = dict[str, list[str]]

SUBJECT = "subject"  # the role of the column that --cluster-col names
ROW_ORDER = "row order"  # a column that flags may name: the place of each row among those with the same key
HEADER = "header"  # likewise the headings over the scores; 'header 1' and so on where they have several levels
_MADE_LATER = re.compile(rf"{ROW_ORDER}|{HEADER}( [1-9])?")
_SAMPLE = 10_000  # rows


def find_roles(sheet: Sheet, options: ReadOptions) -> Roles:
    """Role → columns: those that the user named, else the one with the most usual name that its values bear out."""
    roles = named_roles(sheet, options)
    taken = {column for columns in roles.values() for column in columns}
    if name := named_subject_column(options):
        roles[SUBJECT] = [find_free_column(sheet, name, "--cluster-col", roles)]
        taken.update(roles[SUBJECT])
    if options.item_col:
        taken.add(find_free_column(sheet, options.item_col, "--item-col", roles))
    for role, spellings in SPELLINGS.items():
        fitting = [c for c in sheet.columns if c not in taken and role_of(c) == role]
        fitting = [c for c in fitting if _bears_out(sheet, c, role)]
        if role == "method" and CONDITION in roles:  # one such as 'SMOTE + SVM' names whole combinations
            fitting = [c for c in fitting if _occurs_at_several_levels(sheet, c, roles[CONDITION])]
        if fitting and role not in roles and role not in options.named_columns:
            fitting.sort(key=lambda column: (spellings.index(squash(column)), column))
            roles[role] = [max(fitting, key=partial(_fitness, sheet, role)) if len(fitting) > 1 else fitting[0]]
    if CONDITION in roles and not options.dataset_col and "dataset" not in roles:
        for column in (column for column in roles[CONDITION] if role_of(column) == "dataset"):
            problem = "--within needs a second factor, but this names the datasets."
            raise sheet.refuse(problem, column, mend="Name another column.")
    if "repeat" in roles and "repeat" not in options.named_columns and _is_stray_seed(sheet, roles):
        del roles["repeat"]
    if "repeat" in roles and CONDITION not in options.named_columns:
        taken = {column for columns in roles.values() for column in columns}
        if kinds := [c for c in sheet.columns if c not in taken and _names_kinds_of_split(sheet, c)]:
            roles[CONDITION] = kinds[:1]
    return roles


def _names_kinds_of_split(sheet: Sheet, column: str) -> bool:
    """Beside the resamples, a 'split' of 'random' and 'scaffold' is a condition."""
    if squash(column) != "split":
        return False
    labels = _first_labels(sheet, column)
    return len(labels) > 1 and all(label.isalpha() and not is_partition(label) for label in labels)


def _occurs_at_several_levels(sheet: Sheet, column: str, condition: list[str]) -> bool:
    n_labels, n_levels, n_pairs = (
        len(read_labels(sheet, own).categories) for own in ([column], condition, [column, *condition])
    )
    return n_levels == 1 or n_pairs > n_labels


def _bears_out(sheet: Sheet, column: str, role: str) -> bool:
    """A 'split' that says train or test counts no resamples, 'data' may be a date, and 'imbalance' a remedy."""
    if role in FACTS:
        return not is_text(sheet, column)
    if role not in ("dataset", "repeat"):
        return True
    labels = _first_labels(sheet, column)
    if role == "repeat":
        return squash(column) != "split" or not any(map(is_partition, labels))
    return squash(column) != "data" or share_of(labels, is_moment_or_code) < 0.5


def _fitness(sheet: Sheet, role: str, column: str) -> tuple[bool, bool, bool]:
    """Of several columns with a usual name, the key is the one that is filled in and varies."""
    labels = _first_labels(sheet, column)
    filled = bool(sheet.cells[column].head(_SAMPLE).notna().all())
    return len(labels) > 1, filled, role == "method" and share_of(labels, is_like_a_method) >= 0.5


def _first_labels(sheet: Sheet, column: str) -> list[str]:
    cells = sheet.cells[column]
    return [clean_text(cell) for cell in distinct_cells(cells.iloc[:: max(len(cells) // _SAMPLE, 1)])[1]]


def is_made_later(name: str, sheet: Sheet) -> bool:
    """Whether a flag names a column that reading has yet to make."""
    return bool(_MADE_LATER.fullmatch(name.casefold())) and squash(name) not in map(squash, sheet.columns)


def named_roles(sheet: Sheet, options: ReadOptions) -> Roles:
    roles: Roles = {}
    for role, given in options.named_columns.items():
        names = [name for name in split_names(given, sheet.columns) if not is_made_later(name, sheet)]
        if names:
            others = roles if role == CONDITION else {}
            roles[role] = [find_free_column(sheet, name, _flag_of(role), others) for name in names]
    return roles


def columns_in_flags(options: ReadOptions) -> list[str]:
    named = [name for names in options.named_columns.values() for name in split_names(names, ())]
    return [name.casefold() for name in (*named, *(column.removesuffix("!") for column, _ in conditions(options)))]


def named_subject_column(options: ReadOptions) -> str | None:
    name = options.cluster_col
    return None if name is None or name.casefold() == "none" else name


def find_free_column(sheet: Sheet, name: str, flag: str, named: Roles) -> str:
    """The column that a flag names, which no other flag may name too."""
    column = sheet.find(name, flag)
    for role, columns in named.items():
        if column in columns:
            raise sheet.refuse(
                f"{flag} and {_flag_of(role)} both name it.", column, mend="Give each a column of its own."
            )
    return column


def _flag_of(role: str) -> str:
    return {"imbalance_ratio": "--ir-col", CONDITION: "--within"}.get(role, f"--{role}-col")


def _is_stray_seed(sheet: Sheet, roles: Roles) -> bool:
    """Beside a fold column, a seed counts repeats only if the folds occur more than once."""
    keys = [column for role in ("dataset", "method", "fold", CONDITION) for column in roles.get(role, [])]
    is_seed = squash(roles["repeat"][0]) in ("seed", "randomseed", "randomstate")
    return is_seed and "fold" in roles and not sheet.cells.duplicated(keys).any()


def text_columns(header: Sequence[str], options: ReadOptions) -> set[int]:
    """The places in a header of the columns that hold names."""
    named = [name for names in options.named_columns.values() for name in names]
    named = [*named, *split_names(named, header), *(column for column, _ in conditions(options))]
    named += filter(None, [named_subject_column(options), options.truth_col])
    squashed = {squash(name) for name in named}
    labels = (*KEYS, *ANNOTATIONS)
    places = {i for i, name in enumerate(header) if role_of(name) in labels or squash(name) in squashed}
    places |= {i for i, name in enumerate(header) if is_subject_id(name)}
    if options.within and not options.method_col:  # any column of words may turn out to name the methods
        places |= {
            i for i, name in enumerate(header) if not (role_of(name) or names_a_metric(name) or is_generic(name))
        }
    has_keys = {"method", "dataset"} & {role_of(name) for name in header}
    return places if has_keys else places | {0}


def conditions(options: ReadOptions) -> list[tuple[str, str]]:
    return as_assignments(options.where, "--where", "COLUMN=VALUE", cut=str.partition)


def select_rows(sheet: Sheet, options: ReadOptions, *, by_header: bool = False) -> tuple[Sheet, list[str]]:
    """Apply --where: COLUMN=VALUE keeps rows, several values for a column keep any, and != drops rows.

    The conditions on headings apply `by_header`, once these are a column.
    """
    tests = defaultdict(list)
    for column, value in conditions(options):
        name = column.removesuffix("!")
        if bool(_MADE_LATER.fullmatch(name.casefold())) if by_header else not is_made_later(name, sheet):
            tests[sheet.find(name, "--where"), column.endswith("!")].append(value)
    if not tests:
        return sheet, []
    keep = np.ones(len(sheet.cells), dtype=bool)
    for (column, negated), values in tests.items():
        labels = read_labels(sheet, [column])
        wanted = split_names(values, labels.categories)
        for value in wanted:
            if _comparable(value) not in map(_comparable, [*labels.categories, ""]):
                raise sheet.refuse(f"no row has '{value}'.", column, mend=choices(value, labels.categories))
        accepted = set(map(_comparable, wanted))
        keep &= rows_labelled(read_labels(sheet, [column], _comparable), accepted.__contains__) != negated
    if not keep.any():
        raise sheet.refuse("no row meets all of --where.", mend="Drop one of the conditions.")
    return sheet.rows(keep), [f"--where keeps {keep.sum():,} of {keep.size:,} rows."]


def _comparable(label: str) -> str:
    return (resample_label(label) or label).casefold()
