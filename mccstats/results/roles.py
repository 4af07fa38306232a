"""Which columns say what a row is about, and which rows the user wants."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from mccstats.display.words import choices
from mccstats.metrics.catalog import names_a_metric
from mccstats.results.model import ANNOTATIONS, KEYS
from mccstats.results.names import is_generic
from mccstats.results.options import ReadOptions, as_assignments, split_names
from mccstats.tabular.cells import read_labels, resample_label, rows_labelled
from mccstats.tabular.headings import SPELLINGS, role_of, squash
from mccstats.tabular.sheet import Sheet
from mccstats.tabular.subject_names import is_subject_id

Roles = dict[str, list[str]]

SUBJECT = "subject"  # the role of the column that --cluster-col names

_PARTITIONS = {"train", "training", "test", "testing", "val", "valid", "validation", "dev"}


def find_roles(sheet: Sheet, options: ReadOptions) -> Roles:
    """Role → columns: those that the user named, else the one with the most usual name."""
    roles = named_roles(sheet, options)
    taken = {column for columns in roles.values() for column in columns}
    if name := named_subject_column(options):
        roles[SUBJECT] = [find_free_column(sheet, name, "--cluster-col", roles)]
        taken.update(roles[SUBJECT])
    for role, spellings in SPELLINGS.items():
        fitting = [c for c in sheet.columns if c not in taken and role_of(c) == role]
        fitting = [c for c in fitting if role != "repeat" or not _names_partitions(sheet, c)]
        if fitting and role not in roles:
            roles[role] = [min(fitting, key=lambda column: (spellings.index(squash(column)), column))]
    if "repeat" in roles and "repeat" not in options.named_columns and _is_stray_seed(sheet, roles):
        del roles["repeat"]
    return roles


def named_roles(sheet: Sheet, options: ReadOptions) -> Roles:
    return {
        role: [sheet.find(name, _flag_of(role)) for name in split_names(names, sheet.columns)]
        for role, names in options.named_columns.items()
    }


def named_subject_column(options: ReadOptions) -> str | None:
    name = options.cluster_col
    return None if name is None or name.casefold() == "none" else name


def find_free_column(sheet: Sheet, name: str, flag: str, named: Roles) -> str:
    """The column that a flag names, which no other flag may name too."""
    column = sheet.find(name, flag)
    for role, columns in named.items():
        if column in columns:
            raise sheet.refuse(f"{flag} and {_flag_of(role)} both name it. Give each a column of its own.", column)
    return column


def _flag_of(role: str) -> str:
    return "--ir-col" if role == "imbalance_ratio" else f"--{role}-col"


def _is_stray_seed(sheet: Sheet, roles: Roles) -> bool:
    """Beside a fold column, a seed counts repeats only if the folds occur more than once."""
    keys = [column for role in ("dataset", "method", "fold") for column in roles.get(role, [])]
    is_seed = squash(roles["repeat"][0]) in ("seed", "randomseed", "randomstate")
    return is_seed and "fold" in roles and not sheet.cells.duplicated(keys).any()


def _names_partitions(sheet: Sheet, column: str) -> bool:
    """A 'split' column that says train or test does not count resamples."""
    return squash(column) == "split" and not _PARTITIONS.isdisjoint(read_labels(sheet, [column], squash).categories)


def text_columns(header: Sequence[str], options: ReadOptions) -> set[int]:
    """The places in a header of the columns that hold names."""
    named = [name for names in options.named_columns.values() for name in names]
    named = [*named, *split_names(named, header), *(column for column, _ in conditions(options))]
    named += filter(None, [named_subject_column(options), options.within])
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


def select_rows(sheet: Sheet, options: ReadOptions) -> tuple[Sheet, list[str]]:
    """Apply --where: COLUMN=VALUE keeps rows, several values for a column keep any, and != drops rows."""
    tests = defaultdict(list)
    for column, value in conditions(options):
        tests[sheet.find(column.removesuffix("!"), "--where"), column.endswith("!")].append(value)
    if not tests:
        return sheet, []
    keep = np.ones(len(sheet.cells), dtype=bool)
    for (column, negated), values in tests.items():
        labels = read_labels(sheet, [column])
        wanted = split_names(values, labels.categories)
        for value in wanted:
            if _comparable(value) not in map(_comparable, [*labels.categories, ""]):
                raise sheet.refuse(f"no row has '{value}'. {choices(value, labels.categories)}", column)
        accepted = set(map(_comparable, wanted))
        keep &= rows_labelled(read_labels(sheet, [column], _comparable), accepted.__contains__) != negated
    if not keep.any():
        raise sheet.refuse("no row meets all of --where. Drop one of the conditions.")
    return sheet.rows(keep), [f"--where keeps {keep.sum():,} of {keep.size:,} rows."]


def _comparable(label: str) -> str:
    return (resample_label(label) or label).casefold()
