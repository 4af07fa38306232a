"""What several figures share: a pen for each method, and named rows of estimates with their intervals."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from mccstats.analysis.analyse import Analysis
from mccstats.reporting.drawing.chart import (
    BETTER,
    GAP,
    GREY,
    HALF,
    KEY,
    PALE,
    PENS,
    WORSE,
    Axis,
    Chart,
    Dots,
    Line,
    Mark,
    Pen,
    segments,
)
from mccstats.reporting.drawing.lettering import LINE, clipped, labels_for, n_lines
from mccstats.reporting.wording.terms import terms

_NAME_SHARE = 0.36  # of the width
_MOST_ON_TWO_LINES = 6  # rows of a panel
_ROW_GAP, _TICK_ROOM = 4.0, 48.0


def row_chart(width: float, names: Sequence[str], marks: Sequence[Mark], x: Axis, least_height: float = 56.0) -> Chart:
    labels = labels_for(names, _NAME_SHARE * width, 1 if width <= HALF and len(names) > _MOST_ON_TWO_LINES else 2)
    height = max(len(labels) * (n_lines(labels) * LINE + _ROW_GAP), least_height)
    return Chart(width, height, marks, (x, Axis.of_rows(labels)))


def value_axis(values: ArrayLike, label: str, width: float, unit: str = "") -> Axis:
    """Make the horizontal axis of a `row_chart`, with as many ticks as its width has room for."""
    return Axis.around(values, clipped(label, 0.62 * width), min(int(width / _TICK_ROOM), 7), unit)


def share_axis(label: str) -> Axis:
    return Axis(-0.02, 1.02, [(0, "0"), (0.5, "0.5"), (1, "1")], label)


def lead_unit(a: Analysis) -> str:
    return "%" if a.paired.scores.ratio_scale else ""


def lead_axis(a: Analysis, values: ArrayLike, width: float) -> Axis:
    return value_axis(np.append(values, 0), f"{terms(a.metric).by} ({a.metric.label})", width, lead_unit(a))


def zero_line(n_rows: int) -> Line:
    return Line([0, 0], [-0.5, n_rows - 0.5], Pen(width=0.6))


def interval_lines(low: ArrayLike, high: ArrayLike, x: Axis) -> Line:
    """Make a line for the interval of each row. An unbounded interval runs to the axis's end."""
    ends = np.clip([low, high], x.start, x.end)
    rows = np.arange(ends.shape[1])
    return segments(ends[0], rows, ends[1], rows, Pen(PALE, 1.6))


def outcome_dots(
    x: ArrayLike, y: ArrayLike, outcomes: ArrayLike, names: Sequence[str], *, tested: bool = True, size: float = 4.5
) -> Iterator[Dots]:
    """Mark each win with ▲, each loss with ▼ and the rest with ○. Without a test, all marks are hollow."""
    for own, pen in (
        (["tie", "untested"], Pen(GREY, marker="o", size=0.85 * size, hollow=True)),
        (["win"], Pen(BETTER, marker="^", size=size, hollow=not tested)),
        (["loss"], Pen(WORSE, marker="v", size=size, hollow=not tested)),
    ):
        if (at := np.flatnonzero(np.isin(outcomes, own))).size:
            yield Dots(np.asarray(x)[at], np.asarray(y)[at], pen, [names[i] for i in at.tolist()])


def series(a: Analysis, most: int | None) -> dict[str, Pen]:
    """Give each method that is shown a pen, for at most as many methods as there are pens."""
    return dict(zip(a.shown_methods(min(most or len(PENS), len(PENS))), PENS, strict=False))


def legend(pens: Mapping[str, Pen], width: float) -> list[tuple[str, Pen]]:
    labels = labels_for(list(pens), 0.8 * width - KEY - GAP, most_lines=1)
    return list(zip(labels, pens.values(), strict=True))


def shown_note(a: Analysis, most: int | None) -> str:
    n = len(series(a, most))
    return f" Shown: {n} of {len(a.methods)} methods." if n < len(a.methods) else ""
