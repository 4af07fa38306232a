"""Which column of a table of predictions names each row's subject."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from mccstats.arrays import Floats, Ints
from mccstats.results.layouts.view import View
from mccstats.results.options import ReadOptions
from mccstats.results.roles import SUBJECT
from mccstats.results.sheet_results import quoted
from mccstats.tabular.cells import class_label, read_labels
from mccstats.tabular.headings import squash
from mccstats.tabular.numbers import is_missing
from mccstats.tabular.sheet import Sheet
from mccstats.tabular.subject_names import is_subject_word, names_subjects
from mccstats.tabular.ways import UnclearError, Way

_ENOUGH_SUBJECTS = 6  # swapping g subjects gives p ≥ 2/2^g, which first falls below 0.05 here
_FEWEST_ROWS_EACH = 1.2  # to a subject, on average, for the subjects to matter
_MARKED_EFFECT, _BY_CHANCE = 1.25, 1e-4  # a design effect, and its p
_YES_OR_NO = {"0", "1", "yes", "no", "y", "n", "true", "false"}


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


def refuse_unused_groups(view: View, columns: list[str], fits: Ints, surprises: Floats, n_classes: int) -> None:
    """Ask about a column whose rows are right or wrong together, whatever it is called.

    `surprises` says for each row how much more often it is predicted right than the other rows of its class and fit.
    Summed by subject, they vary more than they would by chance. That ratio is Kish's design effect.
    """
    for column in columns if surprises.any() else ():
        if view.sheet.cells[column].nunique() * _FEWEST_ROWS_EACH * (fits.max() + 1) > fits.size:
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
