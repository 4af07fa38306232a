"""What links a dataset's rows: a subject's column, part of an ID, copies, or the order in time.

A column that is named for subjects is taken at its word. Any other link is proposed here, and tested in `neighbours`.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mccstats.arrays import Ints
from mccstats.classifiers.groups import groups_by_class
from mccstats.display.words import listing
from mccstats.errors import InputError, OffersError
from mccstats.experiment.data.columns import FEWEST_IDS, FEWEST_SUBJECTS, ColumnKind, DataColumn, read_times
from mccstats.experiment.data.dataset import Dataset
from mccstats.experiment.data.grouping import COPIES, NO_GROUPS, Link, exact_copies, group_rows, joined, repeats
from mccstats.experiment.data.neighbours import near_copies, neighbours_are_linked
from mccstats.files import command_line
from mccstats.metrics.catalog import words_of
from mccstats.sheets.headings import is_unnamed
from mccstats.sheets.sheet import Sheet
from mccstats.sheets.subject_names import names_subjects

_MOST_PROPOSED = 12  # features at each end of a wide table, where a subject's column stands
_MOST_FIELDS = 6  # of an ID
_MOST_MERGED = 0.5  # two IDs cut across each other if joining them leaves less than this share of the groups
_SEPARATORS = r"[\s_./\\:|#,;-]+"
_LAST_NUMBER = r"[0-9]+[^0-9]*$"

_SAME_CLASS, _OTHER_CLASS = 0.1, 0.7  # of chance's changes of class: the most within groups, and the least between
_FEWEST_CHANGES = 5  # by chance, for their absence to mean anything


class UnclearLinksError(OffersError):
    """Rows are linked, and only the user can say how to split them. `choices` has the keywords for each way."""

    def __init__(self, question: str, choices: dict[str, dict[str, str]]) -> None:
        self.offers, self.readings = list(choices), list(choices.values())
        self.flags = [[word for key, value in own.items() for word in (f"--{key}", value)] for own in self.readings]
        super().__init__(question, self.offers, [command_line(*flags) for flags in self.flags])


def with_links(dataset: Dataset, sheet: Sheet, columns: Sequence[DataColumn], given: Sequence[Link]) -> Dataset:
    """The dataset with all the `links` of its rows, and the clear ones as its `grouping`.

    `given` are the subjects that the user named. Each link is tested for what it leaks beyond those before it.
    """
    n_rows = dataset.y.size
    exact = exact_copies(dataset.X)
    copies = [] if exact is None else [Link(COPIES, exact)]
    subjects, unclear = _find_subjects(dataset, sheet, columns, given, copies)
    if (near := near_copies(dataset.X, dataset.y, joined([*subjects, *copies], n_rows))) is not None:
        copies = [Link(COPIES, joined([Link(COPIES, near), *copies], n_rows))]

    # Grouping by a feature, or splitting by time, changes the question that a run answers. That is for the user to do.
    groups = joined([*subjects, *copies], n_rows)
    undeclared = [column for column in columns if column.name not in sheet.inputs or names_subjects(column.name)]
    for link in _feature_links(undeclared):
        surrounds = any(subject.within(link) for subject in subjects)  # as a clinic does its patients
        if not surrounds and (names_subjects(link.column) or _leaks(link, dataset, groups)):
            unclear.append(link)
    unclear += [link for link in _time_links(sheet, columns) if _leaks(link, dataset, groups)]
    grouping = group_rows(subjects, copies[0] if copies else None)
    return replace(dataset, links=(*subjects, *copies, *unclear), grouping=grouping)


def _find_subjects(
    dataset: Dataset, sheet: Sheet, columns: Sequence[DataColumn], given: Sequence[Link], copies: Sequence[Link]
) -> tuple[list[Link], list[Link]]:
    """Find the IDs whose rows clearly must stay together, and those that cut across them and so are unclear."""
    named = sorted(_named_subjects(columns), key=lambda link: link.n_codes)
    stated = [link for link in given if repeats(link.codes)] or named[:1]
    subjects, unclear = stated, [link for link in named if not any(map(link.within, stated))]
    for link in sorted(_id_links(sheet, columns), key=lambda link: -link.n_codes):
        if any(subject.within(link) for subject in stated):
            continue
        if not _leaks(link, dataset, joined([*subjects, *copies], dataset.y.size)):
            continue
        n_left = joined([*subjects, link], dataset.y.size).max() + 1
        if stated or n_left < _MOST_MERGED * link.n_codes:
            unclear.append(link)
        else:
            subjects = [*(subject for subject in subjects if not subject.within(link)), link]
    if not given:
        subjects = subjects + [Link(c.name, c.codes) for c in columns if _repeats_seldom(c, dataset)]
    return subjects, unclear


def _leaks(link: Link, dataset: Dataset, groups: Ints) -> bool:
    if neighbours_are_linked(link, dataset.X, dataset.features, dataset.y, groups):
        return True
    return not link.in_time and _fixes_class(link.codes, dataset.y, groups)


def _named_subjects(columns: Sequence[DataColumn]) -> Iterator[Link]:
    for column in columns:
        if column.kind is ColumnKind.SUBJECT and repeats(column.codes) and not column.nearly_unique:
            yield Link(column.name, column.codes)


def _repeats_seldom(column: DataColumn, dataset: Dataset) -> bool:
    """Whether a column is an ID that only a few rows share.

    That is too few repeats to test for a leak, and keeping those rows together costs nothing. With an external test
    set only a subject's ID counts, since that set may well number its rows from 1 again.
    """
    is_id = column.kind is ColumnKind.ID and not is_unnamed(column.name) and not dataset.n_test
    return (is_id or column.kind is ColumnKind.SUBJECT) and column.nearly_unique and repeats(column.codes)


def _could_be_subjects(link: Link) -> bool:
    return link.n_codes >= FEWEST_IDS and repeats(link.codes)


def _id_links(sheet: Sheet, columns: Sequence[DataColumn]) -> Iterator[Link]:
    """Yield a link for each ID that could name subjects, and for each such part of one.

    No column gives the same grouping twice.
    """
    for column in columns:
        if column.kind not in (ColumnKind.ID, ColumnKind.SUBJECT) or not column.codes.size:
            continue
        whole, seen = Link(column.name, column.codes), set()
        for link in (whole, *_parts(whole, sheet.cells[column.name])):
            pattern = pd.factorize(link.codes)[0].tobytes()
            if pattern not in seen and _could_be_subjects(link):
                yield link
            seen.add(pattern)


def _parts(whole: Link, cells: "pd.Series[str]") -> Iterator[Link]:
    """Yield a link for each part of a text ID.

    For 'ward2/p017_s3.png' they are each field, each start such as 'ward2/p017', and all before the last number.
    """
    if pd.api.types.is_numeric_dtype(cells):
        return
    texts = cells.astype("string")
    fields = texts.str.replace(_SEPARATORS, " ", regex=True).str.split(" ", n=_MOST_FIELDS, expand=True)
    start = np.zeros(len(texts), dtype=np.intp)
    groupings = [pd.factorize(texts.str.replace(_LAST_NUMBER, "", regex=True))[0]]
    for _, field in fields.items():
        own = pd.factorize(field)[0]
        start = pd.factorize(start * (own.max() + 2) + own + 1)[0]
        groupings += [start, own]
    for codes in groupings:
        yield Link(whole.column, np.where(whole.codes < 0, -1, codes), is_part=True)


def _feature_links(columns: Sequence[DataColumn]) -> list[Link]:
    """The features, and any free text, whose values could name subjects."""
    links = [Link(c.name, c.codes) for c in columns if c.kind in (ColumnKind.FEATURE, ColumnKind.TEXT) and c.codes.size]
    named = [link for link in links if names_subjects(link.column) and link.n_codes >= FEWEST_SUBJECTS]
    others = [link for link in links if not names_subjects(link.column) and _could_be_subjects(link)]
    if len(others) > 2 * _MOST_PROPOSED:
        del others[_MOST_PROPOSED:-_MOST_PROPOSED]
    return named + others


def _time_links(sheet: Sheet, columns: Sequence[DataColumn]) -> Iterator[Link]:
    for column in columns:
        if column.kind is ColumnKind.DATES or _is_clock(column.name, sheet.cells[column.name]):
            with suppress(InputError):  # dates that cannot be put in order
                places = np.unique(read_times(sheet, column.name), return_inverse=True)[1]
                yield Link(column.name, places, in_time=True)


def _is_clock(name: str, cells: "pd.Series[Any]") -> bool:
    """Whether a column holds times: numbers that rise from row to row, in even steps or under the name 'time'.

    A measurement by which the file is sorted rises too, but in uneven steps.
    """
    if not pd.api.types.is_numeric_dtype(cells) or not cells.is_monotonic_increasing:
        return False
    steps = np.diff(cells.to_numpy(dtype=float))
    even = np.median(steps) > 0 and np.isclose(steps, np.median(steps)).mean() > 0.5
    return bool(even) or "time" in words_of(name)


def _fixes_class(codes: Ints, y: Ints, groups: Ints) -> bool:
    """Whether the class holds within a code, and changes from one code to the next as between any two rows.

    Such a subject need not have like rows. A model can learn its class from the code, or from a single feature.
    """
    rows = np.unique(groups, return_index=True)[1]  # copies would agree in any column
    rows = np.random.default_rng(0).permutation(rows[codes[rows] >= 0])
    rows = rows[np.argsort(codes[rows], kind="stable")]
    same, changes = np.diff(codes[rows]) == 0, np.diff(y[rows]) != 0
    chance = 1 - ((np.bincount(y) / y.size) ** 2).sum()
    if chance * min(same.sum(), (~same).sum()) < _FEWEST_CHANGES:
        return False
    return bool(changes[same].mean() <= _SAME_CLASS * chance and changes[~same].mean() >= _OTHER_CLASS * chance)


def _can_be_kept(link: Link, y: Ints) -> bool:
    return bool(groups_by_class(y, joined([link], y.size)).min() > 1)


def refuse_unclear(dataset: Dataset, ignored: Sequence[Link]) -> None:
    """Stop with the ways to split, if the splits would ignore these links and the user has not chosen that.

    A link with a whole class in one group leaves nothing to choose, since no split could keep it. It stays a doubt.
    """
    ignored = [link for link in ignored if link.in_time or _can_be_kept(link, dataset.y)]
    if not ignored or dataset.groups_chosen:
        return
    grouped = dataset.grouping.columns if dataset.grouping else ()
    subjects = [link for link in dataset.links if link.label in grouped][:1]
    choices = {}
    for link in (*ignored, *subjects):
        if link.in_time:
            choices[f"Train on the past, by {link.column}"] = {"time": link.column}
        else:
            choices[f"Keep rows with the same {link.label} together"] = {"groups": link.column}
    choices["Split the rows freely"] = {"groups": NO_GROUPS}
    ties = [f"are close in '{link.column}'" if link.in_time else f"share '{link.label}'" for link in ignored]
    raise UnclearLinksError(
        f"{dataset.name}: rows that {listing(dict.fromkeys(ties), last='or')} seem to belong together, as those of one "
        "patient or recording do. Scores are too high if some are learnt and the others tested. Choose how to split:",
        choices,
    )
