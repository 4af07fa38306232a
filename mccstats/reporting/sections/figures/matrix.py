"""The matrix of pairs: every verdict, with nothing implied by the order."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from mccstats.analysis.analyse import Analysis
from mccstats.display.numbers import p_text
from mccstats.reporting.drawing.chart import BETTER, PALE, WORSE, Boxes, Chart, Dots, Label, Mark, Pen, segments
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.drawing.lettering import LINE, labels_for, n_lines, text_width
from mccstats.reporting.wording.terms import gap_cell, narrower_claims, reach, terms

_CELL_WITH_NUMBERS, _WIDEST_CELL, _WIDEST_MARK = 46.0, 90.0, 24.0
_HEAD, _NUMBER_SIZE = 12.0, 7.0
_NAME_SHARES = {True: 0.2, False: 0.4}  # of the width, with and without numbers
_MOST_ON_TWO_LINES = 20  # methods


def matrix_chart(a: Analysis, width: float) -> Chart:
    """Lay out the matrix in which each cell compares the method of its row with that of its column."""
    k = len(a.methods)
    numbers = k * _CELL_WITH_NUMBERS <= (1 - _NAME_SHARES[True]) * width
    places = [f"{i + 1}." for i in range(k)]
    indent = text_width(places[-1]) + 3
    labels = labels_for(a.methods, _NAME_SHARES[numbers] * width, 2 if k <= _MOST_ON_TWO_LINES else 1)
    left = indent + max(map(text_width, labels)) + 4
    across = min((width - left - 1) / k, _WIDEST_CELL if numbers else _WIDEST_MARK)
    down = 3 * LINE + 4 if numbers else max(n_lines(labels) * LINE + 1, min(across, 14))
    xs, ys = left + across * np.arange(k + 1), _HEAD + down * np.arange(k + 1)

    def boxes(rows: np.ndarray, columns: np.ndarray, color: str) -> Boxes:
        return Boxes(np.column_stack([xs[columns], ys[rows], xs[columns + 1], ys[rows + 1]]), color)

    marks: list[Mark] = [boxes(np.arange(k), np.arange(k), "#dddddd")]
    for i, label in enumerate(labels):
        marks += [Label(0, ys[i] + down / 2, places[i], "start"), Label(indent, ys[i] + down / 2, label, "start")]
    step = math.ceil(indent / across)
    marks += [Label(xs[i] + across / 2, _HEAD / 2, str(i + 1)) for i in range(0, k, step)]
    one, other = a.paired.pairs.a, a.paired.pairs.b
    rows, columns = np.r_[one, other], np.r_[other, one]
    won, lost = ((a.verdicts["outcome"] == outcome).to_numpy() for outcome in ("win", "loss"))
    narrow = np.tile([bool(reach(a, scope)) for scope in a.verdicts["scope"]], 2)
    dx, dy = (5, 6) if numbers else (across / 2, down / 2)
    for where, fill, color, marker in (
        (np.r_[won, lost], "#cfe0f2", BETTER, "^"),
        (np.r_[lost, won], "#fdf0e4", WORSE, "v"),
    ):
        marks.append(boxes(rows[where], columns[where], fill))
        for own, hollow in ((where & ~narrow, False), (where & narrow, True)):
            pen = Pen(color, marker=marker, size=min(4.5, 0.7 * across), hollow=hollow)
            marks += [Dots(xs[columns[own]] + dx, ys[rows[own]] + dy, pen)] if own.any() else []
    marks += [segments(xs[0], ys, xs[-1], ys, Pen(PALE, 0.4)), segments(xs, ys[0], xs, ys[-1], Pen(PALE, 0.4))]
    for row, column, text in _numbers(a) if numbers else ():
        marks.append(Label(xs[column] + across / 2 + 1.5, ys[row] + down / 2, text, size=_NUMBER_SIZE))
    return Chart(width, ys[-1] + 1, marks)


def _numbers(a: Analysis) -> Iterator[tuple[int, int, str]]:
    counts = a.win_tie_loss[a.win_tie_loss["test"] == "means"]
    pairs = a.verdicts.merge(counts.drop(columns="test")).to_dict("records")
    for i, j, row in zip(a.paired.pairs.a.tolist(), a.paired.pairs.b.tolist(), pairs, strict=True):
        for own, other, way in ((i, j, 1), (j, i, -1)) if row["outcome"] != "untested" else ():
            record = "/".join(str(n) for n in (row["wins"], row["ties"], row["losses"])[::way])
            p = p_text(row["p_adjusted"], a.alpha).replace(" ", "")
            yield own, other, f"{gap_cell(a, way * row['estimate'])}\n{record}\n{p}"


def pair_matrix(a: Analysis, most: int | None) -> Iterator[Drawing]:
    if not 2 < len(a.methods) <= (most or len(a.methods)):
        return
    t = terms(a.metric)
    note = "Columns are numbered like the rows. "
    note += f"▲ the method in the row is significantly {t.better} than the one in the column. ▼ it is {t.worse}."
    if narrower_claims(a, a.verdicts):
        note += " A hollow mark holds on these datasets, but is not shown in general."
    note += " Where there is room, a cell gives the difference, wins/ties/losses by means, and the adjusted p."
    yield Drawing("matrix", "Matrix of pairs", note, partial(matrix_chart, a))
