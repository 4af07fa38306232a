"""The small drawings inside a table's cells."""

import numpy as np

from mccstats.display.table import Range, Shares
from mccstats.reporting.drawing.chart import BETTER, GREY, PALE, WORSE, Boxes, Chart, Dots, Line, Mark, Pen

_RANGE_WIDTH, _BAR_WIDTH, _HEIGHT, _INSET = 80.0, 42.0, 8.0, 3.0
_COLORS = {"win": BETTER, "loss": WORSE}


def cell_chart(drawn: Range | Shares) -> Chart:
    return _range(drawn) if isinstance(drawn, Range) else _shares(drawn)


def _range(drawn: Range) -> Chart:
    start, end = drawn.scale
    shares = np.clip((np.array([drawn.low, drawn.estimate, drawn.high, 0]) - start) / (end - start or 1), 0, 1)
    low, estimate, high, zero = _INSET + shares * (_RANGE_WIDTH - 2 * _INSET)
    color, middle = _COLORS.get(drawn.outcome, GREY), _HEIGHT / 2
    marks: list[Mark] = [
        Line([zero, zero], [0, _HEIGHT], Pen(width=0.6)),
        Line([low, high], [middle, middle], Pen(color, 1.2)),
        Dots([estimate], [middle], Pen(color, marker="o", size=5, hollow=drawn.outcome not in _COLORS)),
    ]
    return Chart(_RANGE_WIDTH, _HEIGHT, marks)


def _shares(drawn: Shares) -> Chart:
    counts = np.array([0, drawn.wins, drawn.ties, drawn.losses])
    edges = _BAR_WIDTH * counts.cumsum() / max(counts.sum(), 1)
    parts = zip(edges[:-1], edges[1:], (BETTER, PALE, WORSE), strict=True)
    boxes = [Boxes([left, 1, right, _HEIGHT - 1], color) for left, right, color in parts if right > left]
    return Chart(_BAR_WIDTH, _HEIGHT, boxes)
