"""The posterior of the Bayesian signed-rank test, on the triangle of its three outcomes."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.display.numbers import probability
from mccstats.display.words import count
from mccstats.reporting.drawing.chart import BETTER, GREY, Chart, Label, Line, Mark, Pen, segments
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.drawing.lettering import LINE, labels_for, n_lines
from mccstats.reporting.wording.terms import terms

_MOST_SHOWN = 3
_CORNERS = np.array([(-0.5, np.sqrt(0.75)), (0, 0), (0.5, np.sqrt(0.75))])  # the rival is worse, as good, better
_SIDE, _LEAST_ROOM, _DOT = 116.0, 140.0, 1.0


def simplex_chart(a: Analysis, rivals: Sequence[str], width: float) -> Chart:
    """A triangle for each rival. A dot is a draw; the nearest corner is the outcome that it makes likeliest."""
    columns = max(min(int(width // _LEAST_ROOM), len(rivals)), 1)
    room, t = width / columns, terms(a.metric)
    labels = labels_for(rivals, room - 12)
    above = (n_lines(labels) + 1.3) * LINE
    height = above + _SIDE * _CORNERS[0, 1] + 2 * LINE
    rows = a.as_good.table.set_index("method_b").to_dict("index")
    marks: list[Mark] = []
    for i, (rival, label) in enumerate(zip(rivals, labels, strict=True)):
        middle, top, row = (i % columns + 0.5) * room, i // columns * height, rows[rival]
        corners = _CORNERS * _SIDE + (middle, top + above)
        x, y = (a.as_good.draws[rival] @ corners).T
        sides, centre = (corners + np.roll(corners, 1, axis=0)) / 2, corners.mean(axis=0)
        (left, floor), _, (right, _) = corners
        marks += [
            segments(x - _DOT / 2, y, x + _DOT / 2, y, Pen(BETTER, _DOT)),  # one path, where dots would be a thousand
            segments(sides[:, 0], sides[:, 1], centre[0], centre[1], Pen(GREY, 0.6)),
            Line(corners[[0, 1, 2, 0], 0], corners[[0, 1, 2, 0], 1]),
            Label(middle, top + n_lines(labels) * LINE / 2, label),
            Label(middle, top + above - 0.7 * LINE, f"{t.same} {probability(row['p_rope'])}"),
            Label(left, floor + 0.7 * LINE, f"{t.worse} {probability(row['p_a_better'])}", "start"),
            Label(right, floor + 0.7 * LINE, f"{t.better} {probability(row['p_b_better'])}", "end"),
        ]
    return Chart(width, -(-len(rivals) // columns) * height, marks)


def simplex_plot(a: Analysis, most: int | None) -> Iterator[Drawing]:
    rivals = list(a.as_good.draws)[:_MOST_SHOWN]
    part = f", the best {count(len(rivals), 'method')}" if len(rivals) < len(a.as_good.draws) else ""
    note = "Each dot is a draw from the posterior. It lies nearest to the outcome that it makes the likeliest."
    yield Drawing("simplex", f"Against {a.focus}{part}", note, partial(simplex_chart, a, rivals))
