"""Taking the reading that is likely enough, or else naming the options that select each likely one."""

from dataclasses import dataclass, replace

import pandas as pd

from mccstats.display.words import listing
from mccstats.reading.formats.ways import UnclearError, Way
from mccstats.reading.options import ReadOptions
from mccstats.reading.roles.candidates import Candidates
from mccstats.reading.roles.features import facts_of_table
from mccstats.reading.roles.model import METRIC, Features, Reading, shipped_model
from mccstats.reading.roles.named_columns import ROW_ORDER
from mccstats.reading.roles.shapes import Shape
from mccstats.reading.roles.view import View
from mccstats.sheets.headings import is_unnamed

_MOST_CELLS = 50_000  # that are weighed; the reading that wins is then tried on all
_MOST_WAYS = 12


@dataclass(frozen=True)
class Choice:
    """The chosen `shape`, the table in that shape with all its roles, and the column that names the metrics."""

    shape: Shape
    view: View
    metric_column: str | None


def choose(shapes: list[tuple[Shape, View]], options: ReadOptions, metric_column: str | None) -> Choice:
    """Choose among the readings of all the shapes. Raises `UnclearError` where none is likely enough."""
    candidates = [Candidates(_sample(view), options, metric_column) for _, view in shapes]
    readings = _propose([shape for shape, _ in shapes], candidates)
    if not readings:
        return Choice(*shapes[0], metric_column)
    is_guided = options.named_columns or options.layout or options.transpose or shapes[0][1].of_a_tool
    is_guided = is_guided or len({reading.effect for reading in readings}) == 1
    best = decide(readings, None if is_guided else facts_of_table(candidates[0].view))
    if best is None:
        model = shipped_model()
        ranked = model.ranked(readings)[:_MOST_WAYS]
        ways = [Way(reading.options, model.points(reading.features)) for reading in ranked]
        view = shapes[ranked[0].shape][1]
        problem = _open_question(view, ranked[0], len(shapes))
        raise UnclearError(problem, ways, "Name the columns with --method-col.", place=[view.sheet.name])
    shape, view = shapes[best.shape]
    roles = dict(candidates[best.shape].view.roles)
    for column, role in best.roles.items():
        roles[role] = sorted([*roles.get(role, []), column], key=view.sheet.columns.index)
    if METRIC in roles:
        [metric_column] = roles.pop(METRIC)
    return Choice(shape, replace(view, roles=roles), metric_column)


def decide(readings: list[Reading], none_is_right: Features | None) -> Reading | None:
    """Give the best reading if it may be used with no question. Where flags or a tool guide it, some one is right."""
    model = shipped_model()
    ranked = model.ranked(readings)
    alternatives = [reading.features for reading in ranked] + ([none_is_right] if none_is_right else [])
    is_likely = model.probabilities(alternatives)[0] >= model.threshold
    return ranked[0] if is_likely and not ranked[0].needs_consent else None


def _propose(shapes: list[Shape], candidates: list[Candidates]) -> list[Reading]:
    """Every shape but the wide one finds metrics in the headings, so it has their facts in that role."""
    headings = [own.columns[own.view.headers[0]] for own in candidates[1:] if own.view.across]
    as_metrics = {f"{METRIC}: {fact}": value for own in headings for fact, value in own.facts.items()}
    passed_over = {f"passed over: {fact}": value for shape in shapes for fact, value in shape.features.items()}
    readings = []
    for place, (shape, own) in enumerate(zip(shapes, candidates, strict=True)):
        of_shape = (shape.features or passed_over) | ({} if shape.across else as_metrics)
        for reading in own.readings(place, shipped_model()):
            features = reading.features | {
                name: value + reading.features.get(name, 0) for name, value in of_shape.items() if value
            }
            readings.append(replace(reading, features=features, options=reading.options | shape.options))
    return readings


def _sample(view: View) -> View:
    """Take the first rows of the file, with all their cells."""
    if len(view.sheet.cells) <= _MOST_CELLS:
        return view
    rows = pd.factorize(view.sheet.cells.index)[0]
    return view.rows(rows < max(_MOST_CELLS * (int(rows.max()) + 1) // rows.size, 2))


def _open_question(view: View, best: Reading, n_shapes: int) -> str:
    columns = [column for column in best.roles if column not in view.headers and column != ROW_ORDER]
    names = [column if is_unnamed(column) else f"'{column}'" for column in columns]
    if n_shapes > 1 or not view.taken.issuperset(view.headers):
        names.append("the headings")
    return f"it is not clear what to make of {listing(names) or 'the rows'}."
