"""The matrix of pairs: every verdict, with nothing implied by the order."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from mccstats.analysis.conclusions import Analysis
from mccstats.display.numbers import p_text
from mccstats.reporting.sections.figures.style import (
    BETTER,
    FONT_SIZE,
    NAME,
    WIDTH,
    WORSE,
    Plot,
    n_lines,
    text_width,
    width_of,
    wrapped,
)
from mccstats.reporting.wording.terms import (
    gap_cell,
    narrower_claims,
    reach,
    terms,
)

_MOST_WITH_NUMBERS = 8
_TALLEST = 620
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def _label_size(c: Analysis) -> float:
    return FONT_SIZE if len(c.methods) <= 20 else 6.5


def _has_numbers(c: Analysis, width: float) -> bool:
    return len(c.methods) <= _MOST_WITH_NUMBERS * min(width / WIDTH, 1) + 0.1


def _layout(c: Analysis, width: float) -> tuple[list[str], float, float, float]:
    """The row labels, the room for them, and a cell's width and height."""
    k, size = len(c.methods), _label_size(c)
    numbers = _has_numbers(c, width)
    names = [f"{i + 1}. {method}" for i, method in enumerate(c.methods)]
    labels = wrapped(names, (0.2 if numbers else 0.53) * width, size)
    left = max(text_width(label, size) for label in labels) + 6
    across = min((width - left - 1) / k, 90 if numbers else 24)
    return labels, left, across, max(n_lines(labels) * 1.2 * size + 2, 31 if numbers else min(across, 16))


def plot_matrix(c: Analysis, ax: Axes) -> Axes:
    """Each row's method against each column's: ▲ significantly better, ▼ significantly worse."""
    width, k = width_of(ax), len(c.methods)
    labels, left, across, down = _layout(c, width)
    shrink = min(_TALLEST / (k * down), 1)
    spare = (width - left - k * across) / 2
    ax.set_axis_off()
    ax.set(xlim=(-(left + spare) / across, k + spare / across), ylim=(k + 0.05, -14 / (down * shrink)))
    for i, label in enumerate(labels):
        ax.text(-4 / across, i + 0.5, label, ha="right", va="center", size=_label_size(c) * shrink, **NAME)
        if across >= 8 or i % 5 == 4 or not i:
            ax.text(i + 0.5, -4 / down, str(i + 1), ha="center", size=min(8.5, max(across - 3, 6)))
    place = {method: i for i, method in enumerate(c.methods)}
    counts = c.win_tie_loss[c.win_tie_loss["test"] == "means"]
    pairs = c.verdicts.merge(counts.drop(columns="test"))
    a, b = (pairs[side].map(place).to_numpy() for side in ("method_a", "method_b"))
    cells = np.concatenate([np.c_[b, a], np.c_[a, b]])
    won, lost = ((pairs["outcome"] == outcome).to_numpy() for outcome in ("win", "loss"))
    numbers, narrow = _has_numbers(c, width), np.tile([bool(reach(c, scope)) for scope in pairs["scope"]], 2)
    for where, fill, color, marker in (
        (np.r_[won, lost], "#cfe0f2", BETTER, "^"),
        (np.r_[lost, won], "#fdf0e4", WORSE, "v"),
    ):
        ax.add_collection(PolyCollection(list(cells[where][:, None] + _SQUARE), facecolors=fill, linewidths=0))
        for own, face, edge in ((where & ~narrow, color, 0), (where & narrow, "white", 0.6)):
            if own.any():
                x, y = (cells[own] + ((5 / across, 0.2) if numbers else (0.5, 0.5))).T
                ax.plot(x, y, ls="none", marker=marker, color=color, mfc=face, ms=min(4, across / 2), mew=edge)
    diagonal = np.arange(k)[:, None, None] + _SQUARE
    ax.add_collection(PolyCollection(list(diagonal), facecolors="#dddddd", linewidths=0))
    rules = [line for i in range(k + 1) for line in ([(0, i), (k, i)], [(i, 0), (i, k)])]
    ax.add_collection(LineCollection(rules, colors="#bbbbbb", linewidths=0.4))
    for i, j, row in zip(a.tolist(), b.tolist(), pairs.to_dict("records"), strict=True) if numbers else ():
        if row["outcome"] != "untested":
            for x, y, way in ((j, i, 1), (i, j, -1)):
                record = "/".join(str(n) for n in (row["wins"], row["ties"], row["losses"])[::way])
                gap = gap_cell(c, way * row["estimate"])
                lines = f"{gap}\n{record}\n{p_text(row['p_adjusted'], c.alpha)}"
                ax.text(x + 0.5, y + 0.52, lines, ha="center", va="center", size=7.5, linespacing=1.1)
    return ax


def pair_matrix(c: Analysis, most: int) -> Iterator[Plot]:
    if not 2 < len(c.methods) <= most:
        return
    t = terms(c.metric)
    note = "Each row's method against each column's, which bears its number: "
    note += f"▲ significantly {t.better}, ▼ {t.worse}."
    if narrower_claims(c, c.verdicts):
        note += " A hollow mark holds on these datasets, but is not shown in general."
    if _has_numbers(c, WIDTH):
        note += " Cells give the difference, wins/ties/losses by means, and the adjusted p."
    height = min(len(c.methods) * _layout(c, WIDTH)[3], _TALLEST) + 16
    yield Plot("matrix", "Matrix of pairs", note, partial(plot_matrix, c), height)
