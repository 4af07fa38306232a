"""The leaderboard's figures: the leaders' Elo, Elo against time, and performance profiles.

They only describe. So that none seems to decide, each method's mark is its verdict against the focus.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mccstats.analysis.analyse import Analysis
from mccstats.arrays import Floats
from mccstats.display.words import capital
from mccstats.metrics.catalog import Metric
from mccstats.reporting.drawing.chart import (
    BETTER,
    GAP,
    GREY,
    HALF,
    INK,
    PALE,
    WORSE,
    Axis,
    Chart,
    Dots,
    Label,
    Line,
    Mark,
    Pen,
)
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.drawing.lettering import LINE, clipped, labels_for, text_width
from mccstats.reporting.sections.figures.parts import (
    interval_lines,
    legend,
    row_chart,
    series,
    share_axis,
    shown_note,
    value_axis,
)
from mccstats.reporting.sections.tables.columns import here_note, verdict_cell
from mccstats.reporting.sections.tables.leaderboard import why_elo_differs
from mccstats.reporting.wording.terms import terms, unit_name

_HEIGHT, _NARROW_HEIGHT = 170.0, 115.0
_NAME_SHARE = 0.38  # of the width, for a name in the plot or in its legend
_MOST_NAMED = 8  # methods on the frontier
_TICK_ROOM = 40.0
_FOCUS = Pen(INK, 0, marker="D", size=5)
_UNDECIDED = Pen(GREY, 0, marker="o", size=4, hollow=True)
_DECIDED = {"win": Pen(BETTER, 0, marker="^", size=4.5), "loss": Pen(WORSE, 0, marker="v", size=4.5)}
_RIVALS_OUTCOME = {"win": "loss", "loss": "win"}


def _verdict_marks(a: Analysis, methods: list[str], x: ArrayLike, y: ArrayLike, chart: Chart) -> Chart:
    """Add a mark for each method, which shows how it stands against the focus, and the legend of those marks."""
    kinds = {a.focus: (clipped(a.focus, _NAME_SHARE * chart.width), _FOCUS)}
    for rival, theirs, scope in a.focus_verdicts[["method_b", "outcome", "scope"]].itertuples(False):
        outcome = _RIVALS_OUTCOME.get(theirs, theirs)
        word = verdict_cell(a, terms(a.metric).of(outcome), outcome, scope)
        pen = _DECIDED.get(outcome, _UNDECIDED)
        kinds[rival] = word, replace(pen, hollow=pen.hollow or word != terms(a.metric).of(outcome))
    places: dict[tuple[str, Pen], list[int]] = {}
    for place, method in enumerate(methods):
        places.setdefault(kinds.get(method, ("untested", _UNDECIDED)), []).append(place)
    key = sorted(places, key=lambda kind: kind[1] != _FOCUS)
    dots = [Dots(np.take(x, places[k]), np.take(y, places[k]), k[1], [methods[i] for i in places[k]]) for k in key]
    return replace(chart, marks=[*chart.marks, *reversed(dots)], legend=key)


def _leaders(a: Analysis, most: int | None) -> list[str]:
    """List the methods that are shown, in the order of the ranking. The highest Elo is always among them."""
    shown = {*a.shown_methods(most), a.methods[a.board.merit.argmax()]}
    return [method for method in a.methods if method in shown]


def leaders_chart(a: Analysis, methods: list[str], width: float) -> Chart:
    elo, low, high = a.board.elo.loc[methods].to_numpy().T
    x = value_axis([elo, low, high], f"Elo by {a.metric.label}", width)
    chart = row_chart(width, methods, [interval_lines(low, high, x)], x)
    return _verdict_marks(a, methods, elo, np.arange(len(methods)), chart)


def leaders_plot(a: Analysis, most: int | None) -> Iterator[Drawing]:
    methods = _leaders(a, most)
    note = f"Marks are verdicts against ◆.{here_note(a, a.shown_verdicts(most))} "
    if a.board.has_intervals:
        note += f"Lines are {a.level} intervals; their overlap is no test."
    else:
        note += f"There are too few {unit_name(a)}s for intervals."
    part = f", {len(methods)} of {len(a.methods)} methods" if len(methods) < len(a.methods) else ""
    yield Drawing("leaders", f"Elo{part}", note + why_elo_differs(a, methods), partial(leaders_chart, a, methods))


def _time_axis(logs: Floats, label: str, width: float) -> Axis:
    """Make an axis for the base-10 logs of times, with ticks at round times."""
    axis, most = Axis.around(logs, clipped(f"{capital(label)}, log scale", 0.8 * width)), int(width / _TICK_ROOM)
    powers = np.arange(math.floor(axis.start), math.ceil(axis.end) + 1)
    for factors in ([1], [1, 2, 5], np.arange(1, 10), np.arange(10, 100) / 10):
        ticks = np.add.outer(powers, np.log10(factors)).ravel()
        ticks = ticks[(axis.start <= ticks) & (ticks <= axis.end)]
        if ticks.size > 1:
            break
    return replace(axis, ticks=[(at, f"{10**at:g}") for at in ticks[:: ticks.size // (most + 1) + 1].tolist()])


def frontier_chart(a: Analysis, metric: Metric, width: float, most: int | None = None) -> Chart:
    """Lay out Elo against time. No method lies above and left of the frontier, so that is where its names stand."""
    time, elo = a.board.time(metric), a.board.elo["elo"].to_numpy()
    logs, height = np.log10(time), _NARROW_HEIGHT if width <= HALF else _HEIGHT
    best = np.flatnonzero(a.board.frontier(time))
    best = best[np.argsort(logs[best])]
    chart = Chart(width, height, [], (_time_axis(logs, metric.label, width), Axis.around(elo, "Elo")))
    assert chart.axes
    (x, y), inner = chart.axes, width - chart.margins[0] - 2 * GAP
    evenly = np.linspace(0, best.size - 1, min(most or _MOST_NAMED, _MOST_NAMED))
    named = best[np.unique(evenly.round().astype(int))]
    names = labels_for([a.methods[i] for i in named], _NAME_SHARE * width, most_lines=1)
    shares = (np.array([text_width(name) for name in names]) + 3 * GAP) / inner
    x = replace(x, start=min(x.start, *(logs[named] - shares * x.end) / (1 - shares)))
    gap, line = 2 * GAP * (x.end - x.start) / inner, LINE * (y.end - y.start) / height
    marks: list[Mark] = [Line(logs[best].repeat(2)[1:], elo[best].repeat(2)[:-1], Pen(GREY, 0.8), role="frontier")]
    level = -math.inf
    for i, name in zip(named, names, strict=True):
        level = max(elo[i] + 0.7 * line, level + line)
        marks.append(Line([logs[i] - 0.8 * gap, logs[i]], [level, elo[i]], Pen(PALE, 0.5)))
        marks.append(Label(logs[i] - gap, level, name, "end"))
    taller = replace(y, end=max(y.end, level + line / 2))
    height *= (taller.end - y.start) / (y.end - y.start)
    return _verdict_marks(a, a.methods, logs, elo, Chart(width, height, marks, (x, taller)))


def frontier_plots(a: Analysis, most: int | None) -> Iterator[Drawing]:
    for number, metric in enumerate(a.board.times, start=1):
        timed = np.count_nonzero(~np.isnan(a.board.time(metric)))
        note = "The line joins methods that no other beats on both. That is no test."
        note += f" Shown: the {timed} methods with times." if timed < len(a.methods) else ""
        name = "frontier" if number == 1 else f"frontier-{number}"
        if timed:
            yield Drawing(name, f"Elo against {metric.label}", note, partial(frontier_chart, a, metric, most=most))


def profile_chart(a: Analysis, width: float, most: int | None = None) -> Chart:
    """Lay out the share of the datasets on which each method's normalised score is above each value."""
    pens = {method: replace(pen, marker="") for method, pen in series(a, most).items()}
    scores = np.sort(a.board.normalised, axis=0)
    shares = np.linspace(1, 0, len(scores) + 1).repeat(2)
    marks = []
    for method, pen in reversed(pens.items()):
        marks.append(Line([0, *scores[:, a.methods.index(method)].repeat(2), 1], shares, pen, role=method))
    axes = share_axis(clipped(f"Normalised {a.metric.label}", 0.8 * width)), share_axis("Share of datasets above")
    return Chart(width, _HEIGHT, marks, axes, legend(pens, width))


def profile_plot(a: Analysis, most: int | None) -> Iterator[Drawing]:
    note = f"On each resample, the {terms(a.metric).best} method gets 1 and the last gets 0. The curves test nothing."
    yield Drawing("profile", "Performance profiles", note + shown_note(a, most), partial(profile_chart, a, most=most))
