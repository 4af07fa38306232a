"""The posterior of the Bayesian signed-rank test, on the triangle of its three outcomes."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from mccstats.analysis.conclusions import Analysis
from mccstats.display.numbers import probability
from mccstats.display.words import count
from mccstats.reporting.sections.figures.style import (
    BETTER,
    GREY,
    INK,
    LINE,
    NAME,
    WIDTH,
    Plot,
    n_lines,
    width_of,
    wrapped,
)
from mccstats.reporting.wording.terms import (
    terms,
)

_MOST_SHOWN = 3
_CORNERS = np.array([(0, 0), (0.5, np.sqrt(0.75)), (1, 0)])  # the rival is worse, as good, better
_SIDE = 120.0


def plot_simplex(c: Analysis, ax: Axes, rivals: Sequence[str]) -> Axes:
    """A triangle for each rival. A dot is a draw; the nearest corner is the outcome that it makes likeliest."""
    room = width_of(ax) / len(rivals)
    labels = wrapped(rivals, room - 12)
    above = (n_lines(labels) + 1.7) * LINE
    side = max(min(0.78 * room, (ax.bbox.height * 72 / ax.figure.dpi - above - 1.5 * LINE) / _CORNERS[1, 1]), 1)
    ax.set_axis_off()
    ax.set(xlim=(0, width_of(ax)), ylim=(-1.5 * LINE, ax.bbox.height * 72 / ax.figure.dpi - 1.5 * LINE))
    roomy = side > 0.9 * _SIDE
    rows = c.equivalence.set_index("method_b").to_dict("index")
    for i, (rival, label) in enumerate(zip(rivals, labels, strict=True)):
        corners = _CORNERS * side + ((i + 0.5) * room - side / 2, 0)
        dots = np.repeat(c.posterior_draws[rival] @ corners, 3, axis=0)
        dots[1::3, 0] += 0.3  # short strokes make one path, where markers would make a thousand
        dots[2::3] = np.nan
        ax.plot(*dots.round(1).T, color=BETTER, lw=1.1, solid_capstyle="round", snap=False)
        edges = np.stack([corners, np.roll(corners, 1, axis=0)], axis=1)
        borders = [(middle, corners.mean(axis=0)) for middle in edges.mean(axis=1)]
        ax.add_collection(LineCollection([*edges, *borders], colors=[INK] * 3 + [GREY] * 3, linewidths=0.6, zorder=3))
        (left, _), (middle, top), (right, _) = corners
        ax.text(
            left,
            -3,
            f"{terms(c.metric).worse} {probability(rows[rival]['p_a_better'])}",
            va="top",
            ha="left" if roomy else "center",
        )
        ax.text(
            right,
            -3,
            f"{terms(c.metric).better} {probability(rows[rival]['p_b_better'])}",
            va="top",
            ha="right" if roomy else "center",
        )
        ax.text(middle, top + 3, f"as good {probability(rows[rival]['p_rope'])}", ha="center")
        ax.text(middle, top + 1.3 * LINE, label, ha="center", va="bottom", **NAME)
    return ax


def simplex_plot(c: Analysis, most: int | None) -> Iterator[Plot]:
    rivals = list(c.posterior_draws)[:_MOST_SHOWN]
    lines = n_lines(wrapped(rivals, WIDTH / len(rivals) - 12))
    part = f", the best {count(len(rivals), 'method')}" if len(rivals) < len(c.posterior_draws) else ""
    note = "Each dot is a draw from the posterior. It lies nearest to the outcome that it makes the likeliest."
    height = _SIDE * _CORNERS[1, 1] + (lines + 3.2) * LINE
    yield Plot("simplex", f"Against {c.focus}{part}", note, partial(plot_simplex, c, rivals=rivals), height)
