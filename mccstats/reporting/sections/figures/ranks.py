"""The critical-difference diagram (Demšar 2006), with bars from the report's own pairwise tests."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from mccstats.analysis.analyse import Analysis
from mccstats.display.words import count
from mccstats.reporting.drawing.chart import BETTER, GAP, GREY, KEY, Chart, Dots, Label, Line, Mark, Pen, segments
from mccstats.reporting.drawing.figure import Drawing
from mccstats.reporting.drawing.lettering import LINE, clipped, labels_for, n_lines, text_width
from mccstats.reporting.wording.terms import narrower_claims, terms

_AXIS, _BAR_GAP, _STUB, _TICK_ROOM = 23.0, 5.0, 26.0, 18.0
_NAME_SHARE, _SIDES_SHARE = 0.42, 0.55  # of the width: for one column of names, and for two with their stubs
_BAR, _DOT = Pen(BETTER, 2.2), Pen(BETTER, marker="o", size=4.5)


class _Layout:
    """The places in the diagram, in points from the top left.

    The names stand on both sides of the axis, or all on its left where they are too wide for that.
    """

    def __init__(self, a: Analysis, most: int | None, width: float) -> None:
        self.methods = a.shown_methods(most)
        self.ranks = dict(zip(a.ranking["method"], a.ranking["mean_rank"], strict=True))
        names = [f"{method} (reference)" if method == a.reference else method for method in self.methods]
        two_sided = 2 * (max(map(text_width, names)) + _STUB) <= _SIDES_SHARE * width
        self.labels = labels_for(names, _NAME_SHARE * width)
        self.left = max(map(text_width, self.labels)) + _STUB + 5
        self.right = width - (self.left if two_sided else _TICK_ROOM / 2)
        self.n_left = math.ceil(len(self.methods) / 2) if two_sided else len(self.methods)
        shown = [self.ranks[method] for method in self.methods]
        whole = len(self.methods) == len(a.methods)
        self.first = 1 if whole else math.floor(min(shown))
        self.last = len(a.methods) if whole else max(math.ceil(max(shown)), self.first + 1)
        cut = list(dict.fromkeys(tuple(m for m in group if m in self.methods) for group in a.groups))
        self.groups = [g for g in cut if len(g) > 1 and not any(set(g) < set(other) for other in cut)]
        self.levels: list[int] = []
        ends: list[float] = []
        for group in self.groups:
            level = next((i for i, end in enumerate(ends) if end + 8 < self.x(group[0])), len(ends))
            ends[level : level + 1] = [self.x(group[-1])]
            self.levels.append(level)
        self.row = n_lines(self.labels) * LINE + 2.5
        self.top = _AXIS + 8 + _BAR_GAP * len(ends) + self.row / 2
        self.height = self.top + (self.n_left - 0.5) * self.row + 1

    def at(self, rank: float) -> float:
        return self.left + (rank - self.first) / (self.last - self.first) * (self.right - self.left)

    def x(self, method: str) -> float:
        return self.at(self.ranks[method])


def rank_chart(a: Analysis, width: float, most: int | None = None) -> Chart:
    """Mean ranks on an axis. A bar joins methods among which no difference was shown."""
    layout = _Layout(a, most, width)
    marks = [*_axis(a, layout, width), *_stems(layout, with_ranks=len(a.datasets) > 1)]
    for group, level in zip(layout.groups, layout.levels, strict=True):
        xs, ys = [layout.x(method) for method in group], [_AXIS + 7 + _BAR_GAP * level] * len(group)
        marks += [Line(xs, ys, _BAR, role="group"), Dots(xs, ys, Pen(BETTER, marker="o", size=3.4))]
    if not a.all_pairs:
        rows = a.focus_verdicts
        alike = {a.focus, *rows["method_b"][rows["outcome"].isin(["tie", "untested"])]}
        for hollow in (True, False):
            xs = [layout.x(method) for method in layout.methods if (method in alike) == hollow]
            marks.append(Dots(xs, [_AXIS] * len(xs), replace(_DOT, hollow=hollow)))
    x, y = 0.0, layout.height + LINE
    for text, pen in _key(a, layout, width):
        if x and x + KEY + text_width(text) > width:
            x, y = 0.0, y + LINE
        marks.append(Dots([x + KEY / 2], [y], pen) if pen.marker else Line([x + GAP, x + KEY - GAP], [y, y], pen))
        marks.append(Label(x + KEY, y, text, "start", GREY))
        x += KEY + text_width(text)
    return Chart(width, y + LINE / 2 + 1 if x else layout.height, marks)


def _key(a: Analysis, layout: _Layout, width: float) -> list[tuple[str, Pen]]:
    """Explain the marks inside the diagram, since a saved one has no caption."""
    if a.all_pairs:
        return [("not shown to differ", _BAR)] if layout.groups else []
    differs = f"shown to differ from {clipped(a.focus, _NAME_SHARE * width)}"
    return [(differs, _DOT), ("not shown to differ", replace(_DOT, hollow=True))]


def _axis(a: Analysis, layout: _Layout, width: float) -> Iterator[Mark]:
    step = math.ceil((layout.last - layout.first) * _TICK_ROOM / (layout.right - layout.left))
    ticks = {layout.at(tick): str(tick) for tick in range(layout.first, layout.last + 1, step)}
    yield Line([layout.left, layout.right], [_AXIS, _AXIS])
    yield segments(list(ticks), _AXIS, list(ticks), _AXIS - 3, Pen())
    yield from (Label(x, _AXIS - 8, text) for x, text in ticks.items())
    rank = "Mean rank" if len(a.datasets) > 1 else "Rank"
    title = f"{rank} by {clipped(a.metric.label, _NAME_SHARE * width)} (1 is {terms(a.metric).best})"
    yield Label(min((layout.left + layout.right) / 2, width - text_width(title) / 2 - 1), LINE / 2, title)


def _stems(layout: _Layout, *, with_ranks: bool) -> Iterator[Mark]:
    for i, (method, label) in enumerate(zip(layout.methods, layout.labels, strict=True)):
        left, x, rank = i < layout.n_left, layout.x(method), f"{layout.ranks[method]:.2f}"
        y = layout.top + layout.row * (i if left else len(layout.methods) - 1 - i)
        end, out = (layout.left - _STUB, -1) if left else (layout.right + _STUB, 1)
        yield Line([x, x, end], [_AXIS, y, y], Pen(GREY, 0.6))
        yield Label(end + 3 * out, y, label, "end" if left else "start")
        if with_ranks:
            yield Label(end - out, y - 4.4, rank, "start" if left else "end", GREY, 7)


def _unjoined(a: Analysis, methods: list[str]) -> str:
    ties = a.verdicts[a.verdicts["outcome"] == "tie"]
    joined = {(one, other) for group in a.groups for one in group for other in group}
    pairs = zip(ties["method_a"].tolist(), ties["method_b"].tolist(), strict=True)
    loose = [(one, other) for one, other in pairs if (one, other) not in joined and one in methods and other in methods]
    if len(loose) == 1:
        return f" {loose[0][0]} and {loose[0][1]} have no bar, but are not shown to differ either."
    return f" {len(loose):,} more pairs are undecided, although no bar can join them." if loose else ""


def rank_diagram(a: Analysis, most: int | None) -> Iterator[Drawing]:
    methods = a.shown_methods(most)
    if not a.all_pairs:
        note = f"Only the pairs of {a.focus} were tested."
    elif (a.verdicts["outcome"] == "tie").any():
        note = _unjoined(a, methods)
    else:
        note = "There are no bars: every pair that was tested is shown to differ."
    shown = a.verdicts[a.verdicts["method_a"].isin(methods) & a.verdicts["method_b"].isin(methods)]
    if narrow := narrower_claims(a, shown):
        note += f" For {count(narrow, 'pair')}, a difference is shown only on these datasets."
    part = f", {len(methods)} of {len(a.methods)} methods" if len(methods) < len(a.methods) else ""
    yield Drawing("ranks", f"Ranks by {a.metric.label}{part}", note.strip(), partial(rank_chart, a, most=most))
