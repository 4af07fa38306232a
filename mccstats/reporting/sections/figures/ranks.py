"""The critical-difference diagram (Demšar 2006), with bars from the report's own pairwise tests."""

import math
from collections.abc import Iterator
from functools import partial

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from mccstats.analysis.conclusions import Analysis
from mccstats.display.words import count
from mccstats.reporting.sections.figures.style import (
    BETTER,
    FONT_SIZE,
    GREY,
    INK,
    NAME,
    NARROW,
    WIDTH,
    Plot,
    n_lines,
    text_width,
    width_of,
    wrapped,
)
from mccstats.reporting.wording.terms import (
    narrower_claims,
    terms,
)

_AXIS, _BAR_GAP, _STUB = 25.0, 5.5, 26.0


class _Layout:
    """Everything's place, in points from the top left."""

    def __init__(self, c: Analysis, most: int | None, width: float) -> None:
        self.methods = c.shown_methods(most)
        self.ranks = dict(zip(c.ranking["method"], c.ranking["mean_rank"], strict=True))
        self.size, share = (FONT_SIZE, 0.3) if len(self.methods) <= 20 and width > NARROW else (6.5, 0.2)
        self.stub = _STUB if width > NARROW else 0.7 * _STUB
        self.labels = wrapped(self.methods, share * width, self.size)
        self.side = max(max(text_width(label, self.size) for label in self.labels) + self.stub + 6, 0.16 * width)
        self.width = width
        shown = [self.ranks[method] for method in self.methods]
        whole = len(self.methods) == len(c.methods)
        self.first = 1 if whole else math.floor(min(shown))
        self.last = len(c.methods) if whole else max(math.ceil(max(shown)), self.first + 1)
        cut = list(dict.fromkeys(tuple(m for m in group if m in self.methods) for group in c.groups))
        self.groups = [g for g in cut if len(g) > 1 and not any(set(g) < set(other) for other in cut)]
        self.levels: list[int] = []
        ends: list[float] = []
        for group in self.groups:
            level = next((i for i, end in enumerate(ends) if end + 8 < self.x(group[0])), len(ends))
            ends[level : level + 1] = [self.x(group[-1])]
            self.levels.append(level)
        self.row = max(n_lines(self.labels) * 1.15 * self.size + 2, 11)
        self.top = _AXIS + 8 + _BAR_GAP * len(ends) + self.row / 2
        self.n_left = math.ceil(len(self.methods) / 2)
        self.height = self.top + (self.n_left - 0.5) * self.row + 2

    def at(self, rank: float) -> float:
        return self.side + (rank - self.first) / (self.last - self.first) * (self.width - 2 * self.side)

    def x(self, method: str) -> float:
        return self.at(self.ranks[method])


def plot_ranks(c: Analysis, ax: Axes, most: int | None = None) -> Axes:
    """Mean ranks on an axis. A bar joins methods among which no difference was shown."""
    layout = _Layout(c, most, width_of(ax))
    ax.set_axis_off()
    ax.set(xlim=(0, layout.width), ylim=(layout.height, 0))
    step = math.ceil((layout.last - layout.first) * 18 / (layout.width - 2 * layout.side))
    ticks = range(layout.first, layout.last + 1, step)
    axis = [[(layout.at(layout.first), _AXIS), (layout.at(layout.last), _AXIS)]]
    axis += [[(layout.at(tick), _AXIS), (layout.at(tick), _AXIS - 3)] for tick in ticks]
    ax.add_collection(LineCollection(axis, colors=INK, linewidths=0.7))
    for tick in ticks:
        ax.text(layout.at(tick), _AXIS - 5, str(tick), ha="center")
    ax.text(layout.width / 2, 8, f"Mean rank (1 is {terms(c.metric).best})", ha="center")
    stems = []
    for i, (method, label) in enumerate(zip(layout.methods, layout.labels, strict=True)):
        left = i < layout.n_left
        y = layout.top + layout.row * (i if left else len(layout.methods) - 1 - i)
        end, out = (layout.side - layout.stub, -1) if left else (layout.width - layout.side + layout.stub, 1)
        stems.append([(layout.x(method), _AXIS), (layout.x(method), y), (end, y)])
        ax.text(end + 3 * out, y, label, ha="right" if left else "left", va="center", size=layout.size, **NAME)
        ax.text(end - out, y - 1.8, f"{layout.ranks[method]:.2f}", ha="left" if left else "right", size=7, color=GREY)
    ax.add_collection(LineCollection(stems, colors=GREY, linewidths=0.6))
    for group, level in zip(layout.groups, layout.levels, strict=True):
        xs = [layout.x(method) for method in group]
        ys = [_AXIS + 7 + _BAR_GAP * level] * len(xs)
        ax.plot(xs, ys, color=BETTER, lw=2.2, marker="o", ms=3, solid_capstyle="butt", label="group")
    if not c.all_pairs:
        rows = c.focus_verdicts
        alike = {c.focus, *rows["method_b"][rows["outcome"].isin(["tie", "untested"])]}
        faces = ["white" if method in alike else BETTER for method in layout.methods]
        xs = [layout.x(method) for method in layout.methods]
        ax.scatter(xs, [_AXIS] * len(xs), s=16, c=faces, edgecolors=BETTER, linewidths=0.8, zorder=3)
    return ax


def rank_diagram(c: Analysis, most: int | None) -> Iterator[Plot]:
    layout = _Layout(c, most, WIDTH)
    if not c.all_pairs:
        note = f"A filled dot marks a method that differs significantly from {c.focus}; "
        note += "other pairs were not tested."
    elif c.groups:
        note = "A bar joins methods among which no difference was shown."
    else:
        note = "A bar would join neighbours among which no difference was shown; there are none."
    if c.all_pairs:
        ties = c.verdicts[c.verdicts["outcome"] == "tie"]
        joined = {(a, b) for group in c.groups for a in group for b in group}
        if loose := sum(pair not in joined for pair in zip(ties["method_a"], ties["method_b"], strict=True)):
            note += f" No bar can show {count(loose, 'further undecided pair')}: see the matrix of pairs."
    if narrow := narrower_claims(c, c.verdicts):
        note += f" For {count(narrow, 'pair')}, a difference is shown on these datasets but not in general."
    part = f", {len(layout.methods)} of {len(c.methods)} methods" if len(layout.methods) < len(c.methods) else ""
    yield Plot("ranks", f"Critical-difference diagram{part}", note, partial(plot_ranks, c, most=most), layout.height)
