"""Taking the reading that clearly fits, or else naming the options that select each likely one."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from mccstats.display.words import listing
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.familiar_names import is_finished, is_test_partition
from mccstats.reading.roles.labels.candidates import Candidates
from mccstats.reading.roles.labels.keys import combined, labels_of
from mccstats.reading.roles.labels.reading import CHOICE, CLEAR, DATASET, FACTOR, METHOD, METRIC, REPEAT, Reading
from mccstats.reading.roles.labels.weighing import readings_of
from mccstats.reading.roles.named import ROW_ORDER
from mccstats.reading.roles.view import View
from mccstats.results import KEYS
from mccstats.sheets.cells import read_labels
from mccstats.sheets.headings import is_unnamed

_MOST_ROWS = 50_000  # that are weighed; the reading that wins is then tried on all
_MOST_READINGS = 12
_SECOND_VALUE = -0.7  # points


def with_label_roles(view: View, options: ReadOptions, scores: list[str], metric_column: str | None) -> View:
    """The view under the reading that clearly fits. Raises `UnclearError` with the likely ones if none does."""
    candidates = Candidates(_sample(view), options, scores, metric_column)
    readings = sorted(readings_of(candidates, next(iter(scores), None)), key=lambda reading: -reading.points)
    if not readings:
        return view
    best = readings[0]
    rivals = [reading for reading in readings[1:] if not _same_in_effect(reading, best)]
    if best.sure and (not rivals or best.points - rivals[0].points >= CLEAR):
        roles = dict(candidates.view.roles)
        for column, role in best.roles.items():
            roles[role] = sorted([*roles.get(role, []), column], key=view.sheet.columns.index)
        return replace(view, roles=roles)
    readings = sorted((_beside(best, reading) for reading in readings), key=lambda reading: -reading.points)
    ways = [way for reading in readings[:_MOST_READINGS] for way in _ways(candidates, reading)]
    raise UnclearError(
        f"{_open_question(view, best)}.", ways, "Name the columns with --method-col.", place=[view.sheet.name]
    )


def _sample(view: View) -> View:
    """The first rows of the file, with all their cells."""
    if len(view.sheet.cells) <= _MOST_ROWS:
        return view
    rows = pd.factorize(view.sheet.cells.index)[0]
    return view.rows(rows < max(_MOST_ROWS * (rows.max() + 1) // rows.size, 2))


def _same_in_effect(one: Reading, other: Reading) -> bool:
    """Two single columns that each name every row give one comparison under other names."""
    return list(one.roles.values()) == list(other.roles.values()) == [METHOD]


def _beside(best: Reading, other: Reading) -> Reading:
    """Datasets and methods the other way round come next, unless much speaks against it."""
    swapped = {column: {METHOD: DATASET, DATASET: METHOD}.get(role, role) for column, role in best.roles.items()}
    is_swap = other.roles == swapped and {METHOD, DATASET} <= {*swapped.values()}
    if is_swap and best.points - other.points < 2 * CLEAR:
        return replace(other, points=max(other.points, best.points - 1))
    return other


def _open_question(view: View, best: Reading) -> str:
    columns = [column for column in best.roles if column not in view.headers and column != ROW_ORDER]
    names = [column if is_unnamed(column) else f"'{column}'" for column in columns]
    if not view.taken.issuperset(view.headers):
        names.append("the headings")
    return f"it is not clear what to make of {listing(names) or 'the rows'}"


def _ways(candidates: Candidates, reading: Reading) -> Iterator[Way]:
    """The options that select a reading. Where it keeps one value of a column, there may be two."""
    view = candidates.view
    options: dict[str, object] = {}

    def in_file(column: str) -> str:
        return view.in_file.get(column, column)

    for role in (METHOD, DATASET, REPEAT):
        if columns := reading.columns(role):
            by_name = [] if role in candidates.options.named_columns else view.roles.get(role, [])
            options[f"{role}_col"] = list(map(in_file, by_name + columns))
    if factors := reading.columns(FACTOR):
        options["within"] = in_file(factors[0])
    if reading.columns(METRIC):
        options["layout"] = "long"
    conditions = [[f"{in_file(c)}={value}" for value in _likeliest_values(view, c)] for c in reading.columns(CHOICE)]
    for place, where in enumerate(itertools.islice(itertools.product(*conditions), 2)):
        yield Way(options | {"where": list(where)} if where else options, reading.points + _SECOND_VALUE * place)


def _likeliest_values(view: View, column: str) -> list[str]:
    """The test rows, the last of several steps, or the first and the last in the file."""
    labels = read_labels(view.sheet, [column])
    names = list(labels.categories)
    if tests := [name for name in names if is_test_partition(name) or is_finished(name)]:
        return tests[:1]
    if all(map(str.isdecimal, names)):
        return names[-1:]
    in_file = labels.dropna().unique()
    return list(dict.fromkeys([str(in_file[0]), str(in_file[-1])]))


def with_row_order(view: View, metric_column: str | None) -> View:
    """With a column that numbers the rows of each key."""
    keys = [column for role in KEYS for column in view.roles.get(role, [])] + [metric_column or ""]
    codes = combined([labels_of(view.sheet, key) for key in keys if key], len(view.sheet.cells))
    return view.with_columns({ROW_ORDER: pd.Series(codes).groupby(codes).cumcount().to_numpy() + 1})
