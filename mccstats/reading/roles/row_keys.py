"""What a table with a row for each test row says of those rows: their run, ID, subject and subgroup."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from mccstats.arrays import Bools, Floats, Ints
from mccstats.files import command_line
from mccstats.limits import MAX_LEVELS, within
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.key_columns import read_keys
from mccstats.reading.roles.named_columns import SUBJECT
from mccstats.reading.roles.names import method_in
from mccstats.reading.roles.sheet_results import quoted
from mccstats.reading.roles.view import View
from mccstats.results import KEYS, RunOutput, TestSet
from mccstats.sheets.cells import class_label, constant, read_labels, read_numbers
from mccstats.sheets.headings import squash
from mccstats.sheets.numbers import is_missing
from mccstats.sheets.sheet import Sheet
from mccstats.sheets.subject_names import is_subject_word, names_subjects

_ENOUGH_SUBJECTS = 6  # swapping g subjects gives p ≥ 2/2^g, which first falls below 0.05 here
_FEWEST_ROWS_EACH = 1.2  # to a subject, on average, for the subjects to matter
_MARKED_EFFECT, _BY_CHANCE = 1.25, 1e-4  # a design effect, and its p
_YES_OR_NO = {"0", "1", "yes", "no", "y", "n", "true", "false"}
ITEM_IDS = {
    f"{noun}{tag}" for noun in ("doc", "item", "question", "example", "prompt", "query") for tag in ("id", "idx")
}
ITEM_IDS |= {"item", "qid"}
_ROW_IDS = {"id", "rowid", "rowids", "row", "rowindex", "index", "sampleid", "sample", "instance", "instanceid"}


@dataclass(frozen=True, eq=False)
class Subjects:
    """A column's labels. `count` is the most subjects that a fit has; a blank row is a subject of its own."""

    column: str
    labels: pd.Categorical
    count: int
    repeat: bool

    def names(self, fits: Ints, ids: np.ndarray | None) -> np.ndarray:
        """A label for every row. That of a blank row is the same for each method."""
        names: np.ndarray = np.array([*self.labels.categories, ""], dtype=object)[self.labels.codes]
        blank = self.labels.codes < 0
        places = pd.Series(fits[blank]).groupby(fits[blank]).cumcount() + 1
        names[blank] = [f"(blank {row})" for row in (places if ids is None else ids[blank])]
        return names


@dataclass(frozen=True, eq=False)
class RowKeys:
    """The `keys` of each line of the sheet. `fits` numbers the runs, and the arrays have an entry for each line."""

    view: View
    keys: pd.DataFrame
    fits: Ints
    id_column: str | None
    ids: np.ndarray | None
    subjects: np.ndarray | None
    subject_column: str | None
    subgroups: np.ndarray | None

    def test_set(self, lines: Ints, method: str, output: RunOutput) -> TestSet:
        """The rows of one run."""
        ids, subjects, subgroups = (None if v is None else v[lines] for v in (self.ids, self.subjects, self.subgroups))
        dataset = str(self.keys["dataset"].array[lines[0]])
        rows = TestSet(dataset, lines.size, {method: [output]}, ids)
        return replace(rows, subjects=subjects, subject_column=self.subject_column, subgroups=subgroups)

    def unused(self, used: Iterable[str]) -> list[str]:
        """The columns that may yet name subjects."""
        return [c for c in self.view.sheet.columns if c not in {*used, *self.view.taken, self.id_column}]


def read_row_keys(view: View, classes: set[str], ids_in: str | None, options: ReadOptions) -> RowKeys:
    sheet = view.sheet
    keys = pd.DataFrame(read_keys(sheet, view.roles))
    keys["method"] = keys["method"] if "method" in keys else constant(method_in(sheet.stem), len(keys))
    fits = np.asarray(keys.groupby([key for key in KEYS if key in keys], observed=True).ngroup(), dtype=np.intp)
    subjects, choice = find_subjects(view, classes, fits, options)
    ids = _row_ids(sheet, ids_in, fits, subjects) if ids_in else None
    view, subgroups = view.noting(*choice).with_roles(subject=[subjects.column] if subjects else []), None
    if options.within:
        column = sheet.find(options.within, "--within")
        labels = read_labels(sheet, [column])
        if (blank := labels.codes < 0).any():
            mend = f"Fill it in, or leave such rows out with --where {command_line(column + '!=')}."
            raise sheet.refuse("the subgroup is missing.", column, blank, mend)
        within(len(labels.categories), MAX_LEVELS, "levels", f"{sheet.name}, column '{column}'", "Name another column.")
        view, subgroups = view.with_roles(subgroup=[column]), np.asarray(labels, dtype=object)
    names = subjects.names(fits, ids) if subjects else None
    return RowKeys(view, keys, fits, ids_in, ids, names, subjects.column if subjects else None, subgroups)


def subject_columns(view: View, classes: set[str]) -> list[str]:
    """The columns that are named for subjects, and so hold no output. One named for a class holds its scores."""
    named = [column for column in view.others if names_subjects(column) and column not in classes]
    return [column for column in named if not _is_student_model(view.sheet, column, classes)]


def _is_student_model(sheet: Sheet, column: str, classes: set[str]) -> bool:
    """In distillation, 'student' is a model, whose column holds classes or scores."""
    if squash(column) != "student":
        return False
    values = read_labels(sheet, [column], class_label).categories
    return set(values) <= classes or bool(values.str.match(r"-?\d*[.,]\d").any())


def find_subjects(view: View, classes: set[str], fits: Ints, options: ReadOptions) -> tuple[Subjects | None, list[str]]:
    """The subjects, if some have several rows in one of the `fits`, and notes on the choice."""
    if SUBJECT in view.roles:
        return _named_by_flag(view.sheet, view.roles[SUBJECT][0], fits)
    if options.cluster_col:  # 'none'
        return None, []
    found = [_read(view.sheet, column, fits) for column in sorted(subject_columns(view, classes))]
    usable = [subjects for subjects in found if subjects.repeat and subjects.count > 1 and not _is_flag(subjects)]
    if len(usable) <= 1:
        return next(iter(usable), None), []
    if enough := [subjects for subjects in usable if subjects.count >= _ENOUGH_SUBJECTS]:
        chosen, reason = min(enough, key=lambda s: s.count), "is the coarsest with enough subjects to test"
    else:
        chosen, reason = max(usable, key=lambda s: s.count), "has the most subjects"
    columns = quoted([subjects.column for subjects in usable])
    return chosen, [f"Of {columns}, '{chosen.column}' {reason}; --cluster-col chooses another."]


def _named_by_flag(sheet: Sheet, column: str, fits: Ints) -> tuple[Subjects | None, list[str]]:
    subjects = _read(sheet, column, fits)
    if subjects.count == 1:
        problem = "all rows have one subject, and a test needs several. Name another column, or use --cluster-col none."
        raise sheet.refuse(problem, column)
    if not subjects.repeat:
        return None, [f"No two rows of a method have the same '{column}', so each row is a unit."]
    return subjects, []


def _read(sheet: Sheet, column: str, fits: Ints) -> Subjects:
    labels = read_labels(sheet, [column], _subject_label)
    again = pd.DataFrame({"fit": fits, "subject": labels.codes}).duplicated().to_numpy() & (labels.codes >= 0)
    return Subjects(column, labels, int(np.bincount(fits[~again]).max()), bool(again.any()))


def _subject_label(text: str) -> str:
    return "" if is_missing(text) else text.removesuffix(".0")


def _is_flag(subjects: Subjects) -> bool:
    """A column 'patient' may say whether the row is of one."""
    return is_subject_word(subjects.column) and set(subjects.labels.categories.str.casefold()) <= _YES_OR_NO


def refuse_unused_groups(rows: RowKeys, used: list[str], surprises: Floats, n_classes: int) -> None:
    """Ask about a column whose rows are right or wrong together, whatever it is called.

    `surprises` says for each row how much more often it is predicted right than the other rows of its class and fit.
    Summed by subject, they vary more than they would by chance. That ratio is Kish's design effect.
    """
    view, fits = rows.view, rows.fits
    cross_validated = "fold" in rows.keys and len(rows.keys["fold"].cat.categories) > 1
    for column in rows.unused(used) if surprises.any() and not (rows.subject_column or cross_validated) else ():
        first = view.sheet.cells[column][fits == 0]
        if first.nunique() * _FEWEST_ROWS_EACH > first.size:
            continue
        subjects = _read(view.sheet, column, fits)
        if subjects.count < max(_ENOUGH_SUBJECTS, n_classes + 1):
            continue
        named = subjects.labels.codes >= 0
        sums = pd.Series(surprises[named]).groupby([fits[named], subjects.labels.codes[named]]).sum()
        effect = ((sums**2).sum() + (surprises[~named] ** 2).sum()) / (surprises**2).sum()
        if effect > _MARKED_EFFECT and special.chdtrc(subjects.count, effect * subjects.count) < _BY_CHANCE:
            problem = (
                f"rows with the same '{column}' are right or wrong together, as one subject's "
                "rows are. A test must then count each subject once."
            )
            raise UnclearError(
                problem, [Way({"cluster_col": column}, points=1), Way({"cluster_col": "none"})], place=[view.sheet.name]
            )


def rows_of_each(codes: np.ndarray) -> Iterator[Ints]:
    """The rows of each code."""
    order = np.argsort(codes, kind="stable")
    return iter(np.split(order, np.flatnonzero(np.diff(codes[order])) + 1))


def read_scores(sheet: Sheet, column: str, fits: np.ndarray | None) -> Floats:
    """Where there are labels too, one of the `fits` may have no scores at all."""
    scores = read_numbers(sheet, [column]).values
    blank = np.isnan(scores)
    if fits is not None and blank.any():
        blank &= np.isin(fits, fits[~blank])
    if blank.any():
        raise sheet.refuse("the score is missing.", column, blank, mend="Fill it in, or delete the row.")
    return scores


def id_column(view: View) -> str | None:
    """The column that has a usual name for the ID of a test row."""
    free = [column for column in view.sheet.columns if column not in view.roles.get(SUBJECT, [])]
    return next((column for names in (ITEM_IDS, _ROW_IDS) for column in free if squash(column) in names), None)


def _row_ids(sheet: Sheet, column: str, group: np.ndarray, subjects: Subjects | None) -> np.ndarray:
    """Tell which test row each line is for. A row that one run has twice is refused."""
    ids = sheet.cells[column].to_numpy()
    if subjects and _repeated(group, ids).any():  # the rows may be numbered within each subject
        ids = np.asarray(read_labels(sheet, [subjects.column, column]), dtype=object)
    if (again := _repeated(group, ids)).any():
        problem = (
            "this row is predicted twice. Name what tells them apart with --method-col or --repeat-col, or use --where."
        )
        raise sheet.refuse(
            f"{problem} If the column names subjects, add --cluster-col {command_line(column)}.", column, again
        )
    return ids


def _repeated(group: np.ndarray, ids: np.ndarray) -> Bools:
    return pd.DataFrame({"group": group, "id": ids}).duplicated().to_numpy()


def above_their_mean(values: Floats, groups: Ints) -> Floats:
    """Subtract from each value the mean of its group."""
    groups = groups - groups.min()
    return np.asarray(values - (np.bincount(groups, values) / np.maximum(np.bincount(groups), 1))[groups])
